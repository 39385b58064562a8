"""The answer for a game with several figures, or with players who are each out for themselves."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import isclose
from typing import Any

import numpy as np

from oddsmith.advice import Doubt
from oddsmith.dice import Die
from oddsmith.engine.model import Board
from oddsmith.engine.players.equilibrium import JointPlay, equilibrium, figure_names
from oddsmith.engine.players.ties import Aim
from oddsmith.errors import OddsmithError
from oddsmith.games import scoring
from oddsmith.games.explore.graph import Graph
from oddsmith.games.listings import Listing
from oddsmith.games.policy import Policy, matching_states
from oddsmith.games.rivals import rivals_as_one
from oddsmith.games.solution import check_states, fits_in_json
from oddsmith.games.ties import play_doubts
from oddsmith.games.values import ENDLESS, check_parts, refusals_worded, refuse_endless
from oddsmith.games.view import View
from oddsmith.games.worths import Values, values_in
from oddsmith.report.result import Result

Amount = Fraction | float


@dataclass(frozen=True)
class FigureSolution(Result):
    """`figures` has the average of each figure under one and the same play.

    `value` is that of the `goal`, and None if there is none. Every figure is within `error` of its
    average under this play. `regret` is the most that any player could gain by playing otherwise.
    With a given policy, `best_figures` has the averages under best play, if there is such a thing.
    """

    name: str
    value: Amount | None
    figures: dict[Hashable, Amount]
    goal: Hashable | None
    players: tuple[Hashable, ...]  # those with names of their own
    error: float
    tail: float
    regret: float | None  # None if a policy makes every choice
    joint: JointPlay = field(repr=False)
    listings: dict[Hashable, Listing] = field(repr=False)
    view: View = field(repr=False)
    reading: tuple[Doubt, ...] = field(repr=False)  # doubts about what the rule meant
    policy_name: str | None = None
    best_figures: dict[Hashable, Amount] | None = None
    notes: tuple[str, ...] = field(default=(), repr=False)

    @cached_property
    def values(self) -> Values:
        """The play, with the values of the goal, or else of the first figure."""
        return self.listings[next(iter(self.figures)) if self.goal is None else self.goal].values

    @cached_property
    def policy(self) -> Policy | None:
        """Best play. None when a policy was given."""
        return None if self.policy_name else Policy(self.values)

    @property
    def policy_words(self) -> list[str]:
        return self.policy.words if self.policy else []

    @property
    def simple_play(self) -> Sequence[Any]:
        return self.policy.simple if self.policy else []

    @property
    def policy_complete(self) -> bool:
        return not self.policy or fits_in_json(self.policy, self.view)

    @property
    def states(self) -> int:
        return len(self.values.graph)

    @property
    def chances(self) -> tuple[Hashable, ...]:
        """The figures whose averages are chances."""
        return tuple(name for name, listing in self.listings.items() if listing.values.is_chance)

    @property
    def ties(self) -> dict[Hashable, dict[str, float]]:
        """The `low` and `high` of each figure that depends on how ties are broken."""
        return {name: {"low": low, "high": high} for name, (low, high) in self.joint.ties.items()}

    @property
    def kingmakers(self) -> list[Hashable]:
        """The players whose ties decide how other players fare."""
        whose = self.joint.indifferent
        return [*dict.fromkeys(who for name in self._contenders for who in whose.get(name, ()))]

    @property
    def _contenders(self) -> Sequence[Hashable]:
        """The players, and any who never choose but share the chance of winning with them."""
        is_whole = isclose(sum(float(self.figures[name]) for name in self.chances), 1)
        return [*self.players, *self.chances] if self.players and is_whole else self.players

    @property
    def distributions(self) -> dict[Hashable, Die | None]:
        """Each figure's own. None where there are too many results to list."""
        return {name: x.listed.die if x.listed else None for name, x in self.listings.items()}

    @property
    def distribution(self) -> Die | None:
        listed = None if self.goal is None else self.listings[self.goal].listed
        return listed.die if listed else None

    @property
    def distribution_tail(self) -> float | None:
        return None if self.distribution is None else float(self.distribution.tail)

    @property
    def figure_percentiles(self) -> dict[Hashable, dict[str, Any]]:
        return {name: listing.percentiles for name, listing in self.listings.items()}

    @property
    def percentiles(self) -> dict[str, Any]:
        """Those of the goal, or else of the only figure that is not a player's."""
        lead = scoring.lead_figure(self.figures, self.players, self.goal)
        return {} if lead is None else self.listings[lead].percentiles

    @property
    def at(self) -> list[dict[str, Any]]:
        """The arguments, rule and figures of each state that was asked about."""
        graph = self.values.graph
        rows = []
        for state in matching_states(self.values, self.view.at) if self.view.at else ():
            call, root = graph.call(state), graph.roots[state]
            figures = {name: x.values.of(root) for name, x in self.listings.items()}
            own = {"rule": call.name, "value": figures.get(self.goal), "figures": figures}
            rows.append(call.arguments | own)
        return rows

    @property
    def best(self) -> Amount | None:
        return (self.best_figures or {}).get(self.goal)

    @property
    def loss(self) -> Amount | None:
        """How far a given policy falls short of best play on the goal."""
        if self.best is None or self.value is None:
            return None
        gap = self.value - self.best if self.values.graph.minimize else self.best - self.value
        return 0.0 if self.error and -2 * self.error <= gap <= 2 * self.error else gap

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        sampled = (
            doubt
            for name, listing in self.listings.items()
            for doubt in listing.doubts(f" of {scoring.figure_text(name)}")
        )
        return *self.reading, *play_doubts(self.joint, self._contenders, self.chances), *sampled


def solved_for_figures(
    name: str,
    graph: Graph,
    view: View,
    board: Board | None = None,
    seated: Sequence[Hashable] = (),
) -> FigureSolution:
    """`board` is the graph's own, less any choices that policies make for the `seated`."""
    given = board or graph.board
    players = scoring.seating([*seated, *given.players], graph.start)
    try:
        board = scoring.scored(given, players)
    except scoring.ScoringError as error:
        raise graph.mistake_at(error.problem, error.place) from None
    paid = figure_names(board)
    names = scoring.in_order(paid, [who for who in players if seated or who in paid])
    if not names:
        problem = "The rule gives no figure. Return the winner, or figures(name=amount)."
        raise graph.mistake(problem, 0)
    goal = scoring.goal_among(names, view.goal)
    aims = _aims(graph, board, names, goal)
    check_parts(graph)
    with refusals_worded(graph):
        joint = equilibrium(board, aims, names, exact=view.exact)
    plain = {name: values_in(graph, joint.figures[name]) for name in names}
    served = [plain[aims[who].figure if who in aims else names[0]] for who in board.players]
    listings = {
        name: Listing(replace(values, served=served), view.percentiles, view.exact)
        for name, values in plain.items()
    }
    for figure, listing in listings.items():
        about = f"The figure {scoring.figure_text(figure)} has no average. {ENDLESS}"
        refuse_endless(listing.values, about)
        listing.check()
    first = listings[names[0]].values
    check_states(first, view.at)
    figures = {name: values.value for name, values in plain.items()}
    results = (payoff.result for payoff in board.payoffs_on())
    return FigureSolution(
        name=name,
        value=figures.get(goal),
        figures=figures,
        goal=goal,
        players=tuple(name for name in names if name in players),
        error=max(values.error for values in plain.values()),
        tail=first.tail,
        regret=None if seated and not aims else joint.regret,
        joint=joint,
        listings=listings,
        view=view,
        reading=(*scoring.strangers(results, players), *rivals_as_one(graph)),
    )


def _aims(
    graph: Graph, board: Board, names: Sequence[Hashable], goal: Hashable | None
) -> dict[Hashable, Aim]:
    """What each player who has a real choice plays for."""
    aims = {}
    for place, who in enumerate(board.players):
        for node in np.flatnonzero((board.mover == place) & (board.kind != 0))[:1].tolist():
            try:
                aims[who] = scoring.aim_of(who, names, goal, graph.minimize)
            except OddsmithError as error:
                state = graph.state_at(node % graph.board.size)
                forks = [fork for fork in graph.shape(state) if fork]
                site = forks[node % graph.board.size - graph.roots[state]].site
                raise error.saying(f"{site}: {error.problem}") from None
    return aims
