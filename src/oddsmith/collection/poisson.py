"""The chance of not having finished after n rolls, by Poissonisation.

If the number of rolls were Poisson with mean z, the needs would be met independently. With p(i)
the chance of a hit on need i, and s(i, j) the chance that j hits fall short of it, all are met at

    F(z) = product over i of (1 - sum over j of s(i, j) Poisson(j; p(i) z)).

F mixes the chances P(n) of finishing in exactly n rolls or fewer: exp(z) F(z) = sum P(n) z^n / n!.
Cauchy's integral formula takes P(n) back out, on a circle z = r exp(i a) whose radius is near n:

    P(n) = (integral of F(z) K da) / (integral of K da),  where K = exp(z - r - i n a).

K is narrow, so the trapezoid rule needs some thirty points, and they serve every n near r.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from oddsmith.collection.outlook import Floats, Runs

Complexes = NDArray[np.complex128]

_RING = 2.0  # one circle serves the n whose square roots lie in a band this wide
_TURNS, _REACH = 13, 12  # points on the circle, and the angle that matters, by the root of r
_SURE = 42.0  # exp(-42) is far below a float's last digit


@dataclass(frozen=True)
class Need:
    """A roll hits at this `chance`, and `short[j]` is the chance that j hits are not enough."""

    chance: Fraction
    short: tuple[float, ...]


class Coupons:
    """The needs of one roll. Those that are alike are counted, not repeated."""

    def __init__(self, needs: Iterable[Need]) -> None:
        kinds: dict[tuple[float, ...], Counter[float]] = defaultdict(Counter)
        for need in needs:
            kinds[need.short][float(need.chance)] += 1
        self._kinds = [
            (np.array(short), np.array(list(chances)), np.array(list(chances.values())))
            for short, chances in kinds.items()
        ]
        self._least = sum(short.count(1.0) * chances.total() for short, chances in kinds.items())
        self._circles: dict[int, tuple[Floats, Complexes, Complexes]] = {}

    def unfinished(self, rolls: Runs) -> Floats:
        chances = np.ones(len(rolls))
        rings = np.where(rolls < self._least, -1, np.sqrt(rolls) // _RING).astype(np.int64)
        for ring in np.unique(rings[rings >= 0]).tolist():
            angles, kernel, unmet = self._circle(ring)
            beyond = rolls[rings == ring] - _radius(ring)
            waves = np.exp(-1j * np.outer(beyond, angles)) * kernel
            chances[rings == ring] = (waves @ unmet).real / waves.sum(axis=1).real
        return np.clip(chances, 0, 1)

    def _circle(self, ring: int) -> tuple[Floats, Complexes, Complexes]:
        """The angles, K at n = r, and 1 - F. The lower half is the mirror of the upper."""
        if ring not in self._circles:
            radius = _radius(ring)
            points = 2 * ceil(_TURNS * sqrt(radius) / 2) + 25
            reach = _REACH / sqrt(radius) if radius > 2 * _SURE else pi
            angles = 2 * pi / points * np.arange(int(reach * points / (2 * pi)) + 1)
            # sin(a) - a by its series, where subtracting would lose the digits.
            series = -(angles**3) / 6 * (1 - angles**2 / 20 * (1 - angles**2 / 42))
            twist = np.where(angles < 0.01, series, np.sin(angles) - angles)
            kernel = np.exp(radius * (-2 * np.sin(angles / 2) ** 2 + 1j * twist))
            kernel[1:] *= 2
            unmet = 1 - self._all_met(np.asarray(radius * np.exp(1j * angles), complex))
            self._circles[ring] = np.asarray(angles, float), kernel, unmet
        return self._circles[ring]

    def _all_met(self, z: Complexes) -> Complexes:
        met = np.ones(len(z), complex)
        for short, chances, alike in self._kinds:
            last = len(short) - 1
            doubtful = chances * z.real.min() < _SURE + last + sqrt(2 * _SURE * last)
            each = 1 - _falling_short(short, np.outer(chances[doubtful], z))
            repeats = alike[doubtful, None]
            met *= (each if alike.max() == 1 else each**repeats).prod(axis=0)
        return met


def _radius(ring: int) -> float:
    return (_RING * (ring + 0.5)) ** 2


def _falling_short(short: Floats, means: Complexes) -> Complexes:
    """The sum over j of short[j] Poisson(j; mean)."""
    if len(short) == 1:
        return np.exp(-means)
    hits = np.arange(len(short))
    log_factorials = np.cumsum(np.log(np.maximum(hits, 1), dtype=np.longdouble)).astype(float)
    total = np.empty_like(means)
    for at, row in enumerate(means[:, :, None]):
        total[at] = np.exp(hits * np.log(row) - row - log_factorials) @ short
    return total
