"""The total of the best few of many equal dice, by conditioning on the worst die kept.

Faces are listed best first, so "best" serves for highest and lowest alike. The counting is that of
order statistics, summed by Horner's rule.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import comb
from operator import add, sub

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.tails import Tail
from oddsmith.dice.distribution.ways import Ways

_JOB = "Keeping these dice"


def best_one(die: Ways, dice: int, *, lowest: bool) -> Ways:
    """The best die is no better than a face exactly when none of them is."""
    faces, bits = len(die.weights), dice * (die.total - 1).bit_length()
    afford(_JOB, outcomes=faces, bits=bits, steps=4 * faces * effort(bits, bits // 8))
    worst_first = reversed(die.weights.values()) if lowest else die.weights.values()
    up_to = [weight**dice for weight in accumulate(worst_first)]
    rises = list(map(sub, up_to, [0, *up_to]))
    weights = dict(zip(die.weights, rises[::-1] if lowest else rises, strict=True))
    if not die.tail:
        return Ways(weights, die.total**dice)
    # A roll is left out if any die is, and the die kept is then that one or a better one.
    (least, most), (low, high, proven) = die.span, die.tail
    tail = Tail(least, high, proven) if lowest else Tail(low, most, proven)
    return Ways(weights, die.total**dice, tail)


def best_of_even(sides: int, dice: int, kept: int) -> list[int]:
    """The ways for the kept dice to fall short of the best possible total by 0, 1, 2 and so on."""
    length, bits = kept * (sides - 1) + 1, dice * (sides - 1).bit_length()
    dropping = 3 * (dice - kept) * sides
    steps = length * min(kept, dropping) * effort(bits, min(dice, bits // 2))
    afford(
        _JOB,
        outcomes=length,
        bits=bits,
        steps=steps // 2 + 5 * length * effort(bits, bits // 8) // kept,
    )
    if dropping < kept:
        return _dropping_few(sides, dice, dice - kept)[:length]
    return _keeping_few(sides, dice, kept, length)


def best_of_any(weights: Sequence[int], worths: Sequence[int], dice: int, kept: int) -> int:
    """The packed total, given each face's weight and the packed polynomial of its worth."""
    total, better, worse = 0, 0 * worths[0], sum(weights)
    for weight, worth in zip(weights, worths, strict=True):
        worse -= weight
        ties, horner = 1, 0
        for ways in _ways_to_fill(weight, worse, dice, kept):
            ties *= worth
            horner = horner * better + ties * ways
        total, better = total + horner, better + worth * weight
    return total


def _ways_to_fill(weight: int, worse: int, dice: int, kept: int) -> Iterator[int]:
    """For kept - 1 better dice, then one fewer, down to none: the ways to choose those, and for
    the others to fill the kept places with this face, any that are over showing it or worse."""
    dropped = dice - kept
    ways, too_many = (weight + worse) ** dropped, worse ** (dropped + 1)
    choices = comb(dice, kept)
    for others in range(dropped + 1, dice + 1):
        ways = (weight + worse) * ways - too_many
        too_many = too_many * weight * others // (others - dropped)
        choices = choices * (dice - others + 1) // others
        yield choices * ways


def _keeping_few(sides: int, dice: int, kept: int, length: int) -> list[int]:
    """A better die is (1 - x^t) / (1 - x): the top is sparse, and the bottom is a running sum."""
    fillings = [_ways_to_fill(1, sides - 1 - t, dice, kept) for t in range(sides)]
    totals = [0] * length
    for better, row in zip(range(kept - 1, -1, -1), zip(*fillings, strict=True), strict=True):
        signed = [(-1) ** j * comb(better, j) for j in range(better + 1)]
        for t in range(1, sides):
            terms = slice(t * (kept - better), t * kept + 1, t)
            totals[terms] = map(add, totals[terms], map(row[t].__mul__, signed))
        if better:
            totals = list(accumulate(totals))
        else:
            totals[0] += row[0]
    return totals


def _dropping_few(sides: int, dice: int, dropped: int) -> list[int]:
    """Conditions on the best die dropped, which needs only a few powers of smaller dice."""
    margin = dropped * sides
    totals = [0] * (margin + dice * sides)
    for faces in range(1, sides + 1):
        for worse in range(dropped if faces < sides else 1):
            scale = comb(dice, worse) * (sides - faces) ** worse
            terms = [scale * ways for ways in polynomials.power([1] * faces, dice - worse)]
            for t, merge in [(faces - 1, add), (faces, sub)][: 1 + (faces < sides)]:
                start = margin - (dropped - worse) * t
                window = slice(start, start + len(terms))
                totals[window] = map(merge, totals[window], terms)
    return totals[margin:]
