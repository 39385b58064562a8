"""The chance that one face comes up so often that it settles the test alone.

Far into the tail this is most of the p-value, and it defeats tilting, since the chance of a count
falls more slowly than any exponential of its square. So it is counted apart. For a coin it is all.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import exp, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from oddsmith.fairness.tails.experiment import Experiment
from oddsmith.fairness.tails.poisson import log_chance_of_total, log_chances

Spectrum = NDArray[np.complex128]

# High counts are negatively associated, so chances this small add up to 12 digits.
_DISJOINT = 1e-12


def caps_for(experiment: Experiment, chi_square: Fraction) -> list[int]:
    return [experiment.decisive(kind, chi_square) for kind in experiment.kinds]


def sum_of_chances(experiment: Experiment, caps: Sequence[int]) -> float:
    """Each face's chance of reaching its cap, added up."""
    rolls = experiment.rolls
    return sum(
        kind.faces * float(betainc(float(cap), float(rolls - cap + 1), float(kind.actual)))
        for kind, cap in zip(experiment.kinds, caps, strict=True)
        if cap <= rolls
    )


def dominant_chance(experiment: Experiment, caps: Sequence[int]) -> float:
    """The chance that at least one face reaches its cap."""
    if (added := sum_of_chances(experiment, caps)) < _DISJOINT:
        return added
    rolls = experiment.rolls
    period = min(rolls, int(24 * sqrt(rolls))) + int(12 * sqrt(rolls)) + 60
    split = (np.ones(period, complex), np.zeros(period, complex))
    for kind, cap in zip(experiment.kinds, caps, strict=True):
        first, logs = log_chances(float(rolls * kind.actual))
        counts = first + np.arange(len(logs))
        under, over = (
            np.fft.fft(np.bincount(counts % period, np.exp(logs) * side, period))
            for side in (counts < cap, counts >= cap)
        )
        split = _with_faces(split, (under, over), kind.faces)
    return float(np.fft.ifft(split[1])[rolls % period].real) / exp(log_chance_of_total(rolls))


def _with_faces(
    split: tuple[Spectrum, Spectrum], face: tuple[Spectrum, Spectrum], faces: int
) -> tuple[Spectrum, Spectrum]:
    """Join on so many faces, by squaring. A split is (none reaches its cap, some do)."""
    while faces:
        if faces % 2:
            split = _joined(split, face)
        face, faces = _joined(face, face), faces // 2
    return split


def _joined(
    one: tuple[Spectrum, Spectrum], other: tuple[Spectrum, Spectrum]
) -> tuple[Spectrum, Spectrum]:
    return one[0] * other[0], one[1] * (other[0] + other[1]) + one[0] * other[1]
