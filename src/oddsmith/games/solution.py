"""The answer for a game in which both players see everything."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsmith.advice import Doubt
from oddsmith.dice import Die
from oddsmith.dice.outcomes import ordered
from oddsmith.engine.play.stationary import TimeShares, time_shares
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.games.distribution import Distribution
from oddsmith.games.explore.endings import is_text
from oddsmith.games.explore.graph import Graph
from oddsmith.games.listings import Listing
from oddsmith.games.policy import Policy, matching_states
from oddsmith.games.rivals import rivals_as_one
from oddsmith.games.scoring import chances_of_words
from oddsmith.games.values import evaluate
from oddsmith.games.view import View
from oddsmith.games.worths import Values
from oddsmith.report.result import Result

DECISIONS_IN_JSON = 2000


@dataclass(frozen=True)
class Solution(Result):
    """`value` is the average result under best play, and is within `error` of the truth.

    It is None if the results are not numbers, or if a game asked about with `long_run` gains for
    ever. `tail` is the chance left out by unbounded dice and plain loops.
    """

    name: str
    value: Fraction | float | None
    error: float
    tail: float
    policy: Policy
    values: Values = field(repr=False)
    view: View = field(repr=False)

    @property
    def distribution(self) -> Die | None:
        """The result under best play. None if there are too many results to list."""
        return self.listed.die if self.listed else None

    @property
    def distribution_tail(self) -> float | None:
        return float(self.listed.die.tail) if self.listed else None

    @property
    def percentiles(self) -> dict[str, Any]:
        """The usual ones and those asked for, by keys such as `"90"`."""
        return self._listing.percentiles

    @property
    def figures(self) -> dict[Hashable, Fraction]:
        """Where the results are words, such as the winner's name, the chance of each."""
        return chances_of_words(self.distribution) if self.value is None else {}

    @property
    def is_chance(self) -> bool:
        return self.values.is_chance

    @property
    def states(self) -> int:
        return len(self.values.graph)

    @property
    def policy_words(self) -> list[str]:
        return self.policy.words

    @property
    def simple_play(self) -> Sequence[Any]:
        return self.policy.simple

    @property
    def policy_complete(self) -> bool:
        """Whether JSON has room for every decision. In Python, `policy` always has them all."""
        return fits_in_json(self.policy, self.view)

    @property
    def at(self) -> list[dict[str, Any]]:
        """The arguments, rule and value of each state that was asked about."""
        values, graph = self.values, self.values.graph
        return [
            graph.call(state).arguments
            | {
                "rule": graph.call(state).name,
                "value": None if self.value is None else values.of(graph.roots[state]),
            }
            for state in (matching_states(values, self.view.at) if self.view.at else ())
        ]

    @property
    def per_step(self) -> Fraction | float:
        """What is gained from one state to the next, on average in the long run."""
        return self.long_run.per_step

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        return *rivals_as_one(self.values.graph), *self._listing.doubts()

    def shares(self, argument: str | None = None) -> dict[Any, Fraction | float]:
        """The long-run share of time by one argument, or else by the tuple of all of them."""
        graph = self.values.graph
        totals: dict[Any, Any] = defaultdict(int)
        for state, share in self.long_run.shares.items():
            call = graph.call(state)
            if argument is None or argument in call.arguments:
                totals[call.values if argument is None else call.arguments[argument]] += share
        if argument is not None and not totals:
            raise unknown("state argument", argument, graph.start.arguments)
        return {key: totals[key] for key in ordered(totals)}

    @property
    def listed(self) -> Distribution | None:
        return self._listing.listed

    @cached_property
    def long_run(self) -> TimeShares:
        graph = self.values.graph
        if found := time_shares(self.values.play, graph.roots[:-1], not graph.unbounded):
            return found
        raise OddsmithError(
            "The long-run shares cannot be worked out: the game is large and mixes too slowly."
            " Leave out of the arguments whatever does not affect the next move."
        )

    @cached_property
    def _listing(self) -> Listing:
        return Listing(self.values, self.view.percentiles, self.view.exact)


def solved(name: str, graph: Graph, view: View) -> Solution:
    return solution_of(name, evaluate(graph, exact=view.exact, endless=view.long_run), view)


def solution_of(name: str, values: Values, view: View) -> Solution:
    check_states(values, view.at)
    has_value = 0 not in values.drift and not any(map(is_text, values.board.payoffs))
    value = values.value if has_value else None
    solution = Solution(name, value, values.error, values.tail, Policy(values), values, view)
    solution._listing.check()
    return solution


def fits_in_json(policy: Policy, view: View) -> bool:
    return len(policy.at(**view.at) if view.at else policy) <= DECISIONS_IN_JSON


def check_states(values: Values, at: Mapping[str, Any]) -> None:
    if at and not matching_states(values, at):
        wanted = ", ".join(f"{name}={quoted(value)}" for name, value in at.items())
        problem = f"The game never reaches a state with {wanted}. Try other values."
        raise OddsmithError(problem, option="at")
