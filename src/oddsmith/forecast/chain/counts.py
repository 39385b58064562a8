"""The distribution of a count, kept to a length that can be read and drawn."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count, pairwise

Chance = Fraction | float

Percentiles = tuple[float, ...]  # a whole one is an int
PERCENTILES: Percentiles = (10, 50, 90, 99)

_UNLISTED = 1e-6  # at each end of a long distribution
_SHORT = 24
_TIE = 1e-11  # so that a float which should be exactly a half is taken as one


@dataclass(frozen=True)
class CountDistribution:
    """`distribution` maps a count to the chance of it or of one of the next `step - 1` counts.

    `tail` is the chance of the counts that are too unlikely to list. A percentile is None if that
    share of players never gets there, and so is the mean if any do not, or if it is not known.
    """

    distribution: Mapping[int, Chance]
    step: int
    tail: Chance
    percentiles: Mapping[float, int | None]
    mean: Chance | None = None


def distribution_of(
    at_least: Callable[[int], Chance],
    most: int,
    points: int,
    mean: Chance | None = None,
    asked: Percentiles = PERCENTILES,
) -> CountDistribution:
    """From `at_least`, the chance of each count or more, which is called as seldom as possible."""
    at_least = cache(at_least)
    never = at_least(most + 1)

    def first_with(above: Chance) -> int:
        """The least count that is passed with no more than this chance, else `most + 1`."""
        # Large counts can be dear to ask about, so the search creeps up from below.
        low, high = 0, 1
        while high <= most and at_least(high) > above:
            low, high = high, high + high // 2 + 1
        counts = range(min(high, most + 1))
        return bisect_left(counts, True, low, key=lambda n: at_least(n + 1) <= above)

    cut = _UNLISTED if most > _SHORT else 0
    low, high = first_with(1 - (cut or _TIE)), first_with(never + cut)
    step = _round_step((high - low + 1) / points)
    edges = range(low - low % step, high + step + 1, step) if low <= high else range(low, low + 1)
    distribution = {a: max(at_least(a) - at_least(b), 0 * never) for a, b in pairwise(edges)}
    tail = 1 - at_least(edges[0]) + at_least(edges[-1])
    ranks = {share: first_with(min(1 - share / 100 + _TIE, 1 - _TIE)) for share in asked}
    percentiles = {share: rank if rank <= most else None for share, rank in ranks.items()}
    return CountDistribution(distribution, step, tail, percentiles, mean)


def _round_step(least: float) -> int:
    steps = (digit * int(10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)
