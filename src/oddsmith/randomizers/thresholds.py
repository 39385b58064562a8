"""Chances as whole numbers. All is integer arithmetic, so every platform gets the same ones.

Seeded sequences depend on each rounding here, so none of it may change.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm

from oddsmith.randomizers.mechanism import SCALE

COARSE_SCALE = 2**32

_BITS = 128
_ONE = 1 << _BITS
# The closed form for a mean gap cancels two large terms, so it is worked in many more bits.
_FINE_BITS = 4 * _BITS


def whole_odds(chances: Sequence[Fraction], most: int = SCALE) -> tuple[list[int], int]:
    """The chances over one denominator: exactly if that is at most `most`, else rounded to it."""
    out_of = min(most, lcm(*(chance.denominator for chance in chances)))
    return [_nearest(p.numerator * out_of, p.denominator) for p in chances], out_of


def coarse(chance: Fraction) -> int:
    """The chance out of 2**32, which is too few bits to show where an exploding die was cut off."""
    return _nearest(chance.numerator * COARSE_SCALE, chance.denominator)


@lru_cache(maxsize=4096)
def prd_step(rate: Fraction) -> int:
    """The least C, out of 2**52, at which chances of C, 2C, 3C and so on reach the rate."""
    if not rate:
        return 0
    return _least(lambda step: _prd_tries(step) * rate <= _ONE, int(rate**2 * SCALE / 2), SCALE)


def _prd_tries(step: int) -> int:
    """The mean tries for a hit, times _ONE: the sum of the chances of getting to each try."""
    total, reached, missing = 0, _ONE, SCALE
    while reached > 0:
        total += reached
        missing -= step
        reached = reached * missing // SCALE
    return total


def capped_thresholds(rate: Fraction, longest: int) -> tuple[int, ...]:
    """The chance of a hit after 0 to `longest` misses, out of 2**52, when P(gap g) goes as x**g.

    That is the law of greatest entropy for a given mean. With x above 1 it is the mirror image of
    the law for 1/x, so the search only ever covers 0 to 1.
    """
    gap = 1 / rate - 1
    mirrored = 2 * gap > longest
    wanted = longest - gap if mirrored else gap
    x = _least(lambda x: _mean_gap(x, longest) >= wanted, 0, _ONE)
    top, bottom = (_ONE, x) if mirrored else (x, _ONE)
    chances = [_ONE]
    for _ in range(longest):
        later = chances[-1] * bottom
        chances.append(later * _ONE // (later + top * _ONE))
    return tuple(_nearest(chance * SCALE, _ONE) for chance in reversed(chances))


def _mean_gap(x: int, longest: int) -> Fraction:
    """The mean of 0 to `longest` under weights (x / _ONE) ** g, for x below _ONE."""
    power = fine = 1 << _FINE_BITS
    for bit in f"{longest + 1:b}":
        power = power * power >> _FINE_BITS
        if bit == "1":
            power = power * x >> _BITS
    return Fraction(x, _ONE - x) - Fraction((longest + 1) * power, fine - power)


def _least(enough: Callable[[int], bool], low: int, high: int) -> int:
    """The first number from `low` that is enough, or `high` if none before it is."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle + 1, high)
    return low


def _nearest(top: int, bottom: int) -> int:
    return (2 * top + bottom) // (2 * bottom)
