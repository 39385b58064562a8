"""The answer for a game that was solved in stages. Its decisions are made a turn at a time."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.games.distribution import percentiles_among
from oddsmith.games.policy import Decision, Policy
from oddsmith.games.solution import Solution
from oddsmith.games.stages.sampling import sampled_results
from oddsmith.games.stages.turns import Turns
from oddsmith.games.stages.windows import assumed, values_at, values_with
from oddsmith.games.view import View
from oddsmith.games.worths import Values
from oddsmith.report.words import listing

_PLAYS, _PLAYS_IF_ASKED, _SEED = 1000, 10_000, 0


class StagedPolicy(Policy):
    """It lists the decisions of one turn, and looks up those of any."""

    def __init__(self, values: Values, turns: Turns) -> None:
        super().__init__(values)
        self._turns, self._shown = turns, values.graph.start.arguments

    def at(self, /, **state: Any) -> list[Decision]:
        """Whatever is carried from turn to turn, and is not given, is as at the start."""
        carried = assumed(self._turns, state) | state
        if all(self._shown.get(name) == carried.get(name) for name in self._turns.carried):
            return super().at(**state)
        values = values_with(self._turns, state)
        return Policy(values).at(**state) if values else []


@dataclass(frozen=True)
class StagedSolution(Solution):
    """`values` and `policy` are those of one turn: the first, or the one that was asked about."""

    turns: Turns = field(repr=False)
    sampled: dict[str, Any] = field(repr=False)  # the percentiles

    @property
    def states(self) -> int:
        return self.turns.states

    @property
    def positions(self) -> int:
        """How many there are between turns."""
        return len(self.turns.positions)

    @property
    def listed(self) -> None:
        return None

    @property
    def percentiles(self) -> dict[str, Any]:
        return self.sampled

    @property
    def is_chance(self) -> bool:
        return self.turns.is_chance

    @property
    def policy_complete(self) -> bool:
        return bool(self.view.at) and super().policy_complete

    @property
    def long_run(self) -> Any:
        raise too_large_for("long_run")

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        return *self._look_up_doubts(), *self._sample_doubts()

    def _sample_doubts(self) -> tuple[Doubt, ...]:
        if self.sampled:
            plays = f"{_plays(self.view):,} plays, with seed {_SEED}"
            return (Doubt(f"The percentiles are estimates from {plays}. The value is not."),)
        words = "A game this large has percentiles only if each turn scores at its end. Sample them"
        return (Doubt(f"{words} with {Option('simulate', 1000)}."),) * bool(self.view.percentiles)

    def _look_up_doubts(self) -> tuple[Doubt, ...]:
        unsaid = assumed(self.turns, self.view.at)
        if not (self.view.at and unsaid):
            return ()
        taken = listing(f"{name}={quoted(value)}" for name, value in unsaid.items())
        words = f"This look-up takes {taken}, as at the start. For a later turn, add"
        return (Doubt(f"{words} {listing(unsaid)} to {Option('at')}."),)


def solved_in_stages(name: str, turns: Turns, view: View) -> StagedSolution:
    values = values_with(turns, view.at) if view.at else values_at(turns, 0)
    if values is None:
        wanted = assumed(turns, view.at) | dict(view.at)
        said = ", ".join(f"{name}={quoted(value)}" for name, value in wanted.items())
        problem = f"The game never reaches a state with {said}. Try other values."
        raise OddsmithError(problem, option="at")
    policy, value = StagedPolicy(values, turns), float(turns.worths[0])
    sampled = _percentiles(turns, view)
    return StagedSolution(name, value, turns.error, 0, policy, values, view, turns, sampled)


def _plays(view: View) -> int:
    return _PLAYS_IF_ASKED if view.percentiles else _PLAYS


def _percentiles(turns: Turns, view: View) -> dict[str, Any]:
    if turns.is_chance and not view.percentiles:
        return {}
    results = sampled_results(turns, _plays(view), _SEED)
    return {} if results is None else percentiles_among(results, view.percentiles)


def too_large_for(option: str) -> OddsmithError:
    problem = (
        "This game is so large that it is solved a turn at a time, which gives its value, its"
        f" best play and its percentiles, and no more. Leave out {Option(option)}."
    )
    return OddsmithError(problem, option=option)
