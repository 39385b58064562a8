"""Does a bias matter? What it does to the average roll, and to the chance of meeting a target.

The bound on every target at once is the Dvoretzky-Kiefer-Wolfowitz inequality with Massart's
constant. A die with few faces does better with an exact interval for each target.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log, sqrt

import numpy as np
from scipy.special import ndtri

from oddsmith.dice import Die
from oddsmith.dice.outcomes import is_number
from oddsmith.fairness.intervals import chances_of, interval
from oddsmith.fairness.tails.poisson import Floats

_FEW_TARGETS = 7
_LARGEST_FACE = 10**100


@dataclass(frozen=True)
class TargetChance:
    """The chance of rolling `target` or more: an honest die's, as measured, and its range."""

    target: int | Fraction
    fair: float
    measured: float
    low: float
    high: float


@dataclass(frozen=True)
class Impact:
    mean: Fraction
    mean_shift: Fraction
    mean_shift_error: float
    target_bound: float  # no target's chance is further than this from an honest die's
    targets: tuple[TargetChance, ...]


def impact_of(die: Die, counts: Sequence[int], alpha: Fraction) -> Impact | None:
    """Nothing for a die whose faces are not numbers."""
    faces = list(die.weights)
    if not all(is_number(face) and abs(face) < _LARGEST_FACE for face in faces):
        return None
    rolls, chances = sum(counts), chances_of(die)
    mean = Fraction(sum(face * count for face, count in zip(faces, counts, strict=True)), rolls)
    fair, met = _at_least(chances), _at_least(np.array(counts, float))
    low, high = _target_ranges(met, rolls, float(alpha))
    columns = (column.tolist() for column in (fair, met / rolls, low, high))
    values = np.array([float(face - faces[0]) for face in faces])
    # A short run can show no spread at all, so an honest die's is the least that is assumed.
    spread = max(_spread(values, chances), _spread(values, np.array(counts) / rolls))
    return Impact(
        mean=mean,
        mean_shift=mean - Fraction(die.mean),
        mean_shift_error=float(-ndtri(float(alpha) / 2)) * spread / sqrt(rolls),
        target_bound=float(np.maximum(high - fair, fair - low).max()),
        targets=tuple(TargetChance(*row) for row in zip(faces[1:], *columns, strict=True)),
    )


def _at_least(amounts: Floats) -> Floats:
    return np.cumsum(amounts[::-1])[::-1][1:]


def _target_ranges(met: Floats, rolls: int, alpha: float) -> tuple[Floats, Floats]:
    if len(met) <= _FEW_TARGETS:
        return interval(met, rolls, alpha / len(met))
    reach = sqrt(log(2 / alpha) / (2 * rolls))
    return np.maximum(met / rolls - reach, 0), np.minimum(met / rolls + reach, 1)


def _spread(values: Floats, shares: Floats) -> float:
    return sqrt(shares @ (values - shares @ values) ** 2)
