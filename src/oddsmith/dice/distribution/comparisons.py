"""Comparisons of two independent dice, in one pass over their running totals."""

import operator
from bisect import bisect_left, bisect_right
from itertools import accumulate

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution.arithmetic import pairwise
from oddsmith.dice.distribution.tails import Tail
from oddsmith.dice.distribution.ways import Ways, with_tail
from oddsmith.dice.outcomes import Outcome, all_numbers

Entries = list[tuple[Outcome, int]]

_LOW, _HIGH = 0, 1


def below(left: Ways, right: Ways, *, or_equal: bool) -> Ways:
    """A tail counts wherever even its least favourable end would, so `d6! >= 8` is exact."""
    if not (all_numbers(left.weights) and all_numbers(right.weights)):
        return pairwise(operator.le if or_equal else operator.lt, left, right)
    size = len(left.weights) + len(right.weights)
    afford("Comparing these dice", steps=6 * size * effort(left.bits, right.bits))
    total = left.total * right.total
    yes = _weight_below(_entries(left, _HIGH), _entries(right, _LOW), or_equal)
    if not (left.tail or right.tail):
        return _yes_or_no(yes, total - yes, total)
    no = _weight_below(_entries(right, _HIGH), _entries(left, _LOW), not or_equal)
    return _yes_or_no(yes, no, total)


def equal(left: Ways, right: Ways, *, wanted: bool) -> Ways:
    afford("Comparing these dice", steps=len(left.weights) * effort(left.bits, right.bits))
    same = sum(weight * right.weights.get(x, 0) for x, weight in left.weights.items())
    total = left.total * right.total
    different = total - same - _in_doubt(left, right) - _in_doubt(right, left)
    different -= left.missing * right.missing
    return _yes_or_no(same, different, total) if wanted else _yes_or_no(different, same, total)


def _entries(ways: Ways, end: int) -> Entries:
    """Outcomes and weights in order, with the whole tail put at one of its ends."""
    entries = list(ways.weights.items())
    return sorted([*entries, (ways.tail.certain_span[end], ways.missing)]) if ways.tail else entries


def _weight_below(lows: Entries, highs: Entries, or_equal: bool) -> int:
    outcomes = [outcome for outcome, _ in lows]
    up_to = [0, *accumulate(weight for _, weight in lows)]
    place = bisect_right if or_equal else bisect_left
    return sum(weight * up_to[place(outcomes, outcome)] for outcome, weight in highs)


def _in_doubt(cut: Ways, other: Ways) -> int:
    """The weight with which the tail of one die might equal a listed outcome of the other."""
    if not cut.tail:
        return 0
    low, high = cut.tail.certain_span
    return cut.missing * other.weight_of(lambda x: not all_numbers([x]) or low <= x <= high)


def _yes_or_no(yes: int, no: int, total: int) -> Ways:
    weights = {answer: weight for answer, weight in [(False, no), (True, yes)] if weight}
    return with_tail(weights, total, Tail(False, True))
