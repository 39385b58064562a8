"""The distribution and percentiles of one figure, worked out only when they are looked at."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError
from oddsmith.games.distribution import Distribution, distribution, estimated_percentiles
from oddsmith.games.explore.endings import is_text
from oddsmith.games.worths import Values

_RUNAWAY_TAIL = (
    "A roll or a loop here can go on for ever, and the result grows so fast with it that the"
    " average may have no finite value. Cap the result, as in min(result, 1000)."
)


@dataclass(frozen=True)
class Listing:
    values: Values
    asked: Mapping[str, Fraction]
    exact: bool

    @cached_property
    def listed(self) -> Distribution | None:
        return None if 0 in self.values.drift else distribution(self.values, self.exact)

    @cached_property
    def percentiles(self) -> dict[str, Any]:
        if self.listed:
            return self.listed.percentiles(self.asked)
        return estimated_percentiles(self.values, self.asked) if self.asked else {}

    def doubts(self, of: str = "") -> tuple[Doubt, ...]:
        if not self.asked or self.listed:
            return ()
        why = f"There are too many different results{of} to list"
        if self.percentiles:
            return (Doubt(f"{why}, so the percentiles are estimates, good to about two digits."),)
        advice = f"Sample them with {Option('simulate', 1000)}."
        return (Doubt(f"{why}, and games are too long to estimate the percentiles. {advice}"),)

    def check(self) -> None:
        """Refuse a value that hangs on what was cut short, and percentiles of what has none."""
        if self.asked and any(map(is_text, self.values.board.payoffs)):
            raise no_percentiles("The results are not numbers")
        if self.values.tail and self.listed and self.listed.is_ruled_by_its_tail:
            raise self.values.graph.mistake(_RUNAWAY_TAIL, 0)


def no_percentiles(why: str) -> OddsmithError:
    problem = f"{why}, so there are no percentiles. Leave out {Option('percentile')}."
    return OddsmithError(problem, option="percentile")
