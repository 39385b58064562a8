"""A die's running totals, from which a report reads its many chances without adding up again."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate
from math import inf

from oddsmith.dice.die import Die, ways_of
from oddsmith.dice.distribution.tails import Bound
from oddsmith.dice.outcomes import Outcome, all_numbers

Chance = Fraction | float

# Outcomes times the square of their bits: at this, lowest terms alone take about a second.
_LONGEST_LISTING = 5 * 10**11


class Ladder:
    """A chance is a Fraction where it is exact, and a float where the tail could touch it."""

    def __init__(self, die: Die, *, for_listing: bool = False) -> None:
        self.die = die
        self.outcomes = list(die.weights)
        self.has_numbers = all_numbers(self.outcomes)
        self._ways = ways_of(die)
        self._decimals = for_listing and self.is_too_long(die)
        self._missing = self._ways.missing
        self._span = self._ways.span if self.has_numbers else (-inf, inf)
        self._running: list[int] = []

    @staticmethod
    def is_too_long(die: Die) -> bool:
        return len(die.weights) * die.total.bit_length() ** 2 > _LONGEST_LISTING

    def exactly(self, outcome: Outcome) -> Chance:
        weight = self._ways.weights.get(outcome, 0)
        if self.has_numbers:
            return self._chance(weight, outcome, outcome)
        return self._chance(weight, -inf, inf)

    def at_least(self, low: Bound) -> Chance:
        return self.between(low, inf)

    def at_most(self, high: Bound) -> Chance:
        return self.between(-inf, high)

    def between(self, low: Bound, high: Bound) -> Chance:
        """Both ends count."""
        least, most = self._span
        if low <= least and most <= high:
            return Fraction(1)
        if high < least or most < low:
            return Fraction(0)
        return self._chance(self._weight_between(low, high), low, high)

    def share(self, low: Bound, high: Bound) -> float:
        """As `between`, but only as closely as a chart needs."""
        return self._weight_between(low, high) / self._ways.total

    def _weight_between(self, low: Bound, high: Bound) -> int:
        self._running = self._running or [0, *accumulate(self._ways.weights.values())]
        first, last = bisect_left(self.outcomes, low), bisect_right(self.outcomes, high)
        return self._running[last] - self._running[first]

    def _chance(self, weight: int, low: Bound, high: Bound) -> Chance:
        exact = not self._decimals
        if self._ways.tail:
            least, most = self._ways.tail.certain_span
            if low <= least and most <= high:
                weight += self._missing
            elif low <= most and least <= high:
                exact = False
        return Fraction(weight, self._ways.total) if exact else weight / self._ways.total
