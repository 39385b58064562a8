"""The answer for a game in which both players see everything."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsmith.dice import Die
from oddsmith.dice.outcomes import ordered
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.games.distribution import Distribution, distribution
from oddsmith.games.explore.endings import is_text
from oddsmith.games.explore.graph import Graph
from oddsmith.games.policy import Policy, matching_states
from oddsmith.games.shares import LongRun, long_run
from oddsmith.games.values import evaluate
from oddsmith.games.worths import Values
from oddsmith.report.model import Report
from oddsmith.report.result import Result

_RUNAWAY_TAIL = (
    "A roll or a loop here can go on for ever, and the result grows so fast with it that the"
    " average may have no finite value. Cap the result, as in min(result, 1000)."
)


@dataclass(frozen=True)
class View:
    """What the report was asked to show."""

    at: Mapping[str, Any]
    long_run: bool
    explain: bool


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
    _values: Values = field(repr=False)
    _view: View = field(repr=False)

    @property
    def distribution(self) -> Die | None:
        """The result under best play. None if there are too many results to list."""
        return self._distribution.die if self._distribution else None

    def shares(self, argument: str | None = None) -> dict[Any, Fraction | float]:
        """The long-run share of time by one argument, or else by the tuple of all of them."""
        graph = self._values.graph
        totals: dict[Any, Any] = defaultdict(int)
        for state, share in self._long_run.shares.items():
            call = graph.call(state)
            if argument is None or argument in call.arguments:
                totals[call.values if argument is None else call.arguments[argument]] += share
        if argument is not None and not totals:
            raise unknown("state argument", argument, graph.start.arguments)
        return {key: totals[key] for key in ordered(totals)}

    @cached_property
    def _distribution(self) -> Distribution | None:
        return None if 0 in self._values.drift else distribution(self._values)

    @cached_property
    def _long_run(self) -> LongRun:
        return long_run(self._values)

    def _report(self) -> Report:
        from oddsmith.games.report.solution import report

        return report(self)


def solved(name: str, graph: Graph, view: View, exact: bool) -> Solution:
    values = evaluate(graph, exact=exact, endless=view.long_run)
    if view.at and not matching_states(values, view.at):
        wanted = ", ".join(f"{name}={quoted(value)}" for name, value in view.at.items())
        raise OddsmithError(f"The game never reaches a state with {wanted}. Try other values.")
    has_value = 0 not in values.drift and not any(map(is_text, graph.payoffs))
    value = values.value if has_value else None
    solution = Solution(name, value, values.error, values.tail, Policy(values), values, view)
    if values.tail and (listed := solution._distribution) and listed.is_ruled_by_its_tail:
        raise graph.mistake(_RUNAWAY_TAIL, 0)
    return solution
