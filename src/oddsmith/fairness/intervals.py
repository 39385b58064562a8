"""How far each face could be from its fair share, for all the faces at once.

Clopper and Pearson's exact binomial intervals, made simultaneous by Bonferroni's rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, ndtr, ndtri

from oddsmith.dice import Die
from oddsmith.dice.outcomes import Outcome
from oddsmith.fairness.search import least
from oddsmith.fairness.tails.poisson import Floats


@dataclass(frozen=True)
class FaceCount:
    """One face's count, its fair `chance`, and the range in which its true chance lies."""

    face: Outcome
    count: int
    expected: float
    chance: float
    low: float
    high: float

    @property
    def off(self) -> bool:
        """Whether the rolls show this face by itself to be off its fair chance."""
        return not self.low <= self.chance <= self.high


def chances_of(die: Die) -> Floats:
    return np.array([weight / die.total for weight in die.weights.values()])


def questions(faces: int) -> int:
    """How many intervals share the risk. A coin's two are the same one."""
    return 1 if faces == 2 else faces


def interval(counts: ArrayLike, rolls: int, risk: float) -> tuple[Floats, Floats]:
    """For each count, a range that misses the true chance at most `risk` of the time."""
    hits, places = np.unique(np.asarray(counts, float), return_inverse=True)
    low = betaincinv(np.maximum(hits, 1), rolls - hits + 1, risk / 2)
    high = 1 - betaincinv(np.maximum(rolls - hits, 1), hits + 1, risk / 2)
    return np.where(hits > 0, low, 0.0)[places], np.where(hits < rolls, high, 1.0)[places]


def faces_of(
    die: Die, counts: Sequence[int], ranges: tuple[Floats, Floats]
) -> tuple[FaceCount, ...]:
    rolls, (lows, highs) = sum(counts), ranges
    columns = (die.weights, counts, chances_of(die).tolist(), lows.tolist(), highs.tolist())
    return tuple(
        FaceCount(face, count, rolls * chance, chance, low, high)
        for face, count, chance, low, high in zip(*columns, strict=True)
    )


def shares_of(faces: Sequence[FaceCount]) -> tuple[float, float]:
    """The least and the most that any face could be getting, as multiples of its fair share."""
    return min(f.low / f.chance for f in faces), max(f.high / f.chance for f in faces)


def usual_counts(chance: float, rolls: int, risk: float) -> tuple[int, int]:
    """The counts whose intervals hold the fair chance: the band of an honest die."""

    def most(chance: float) -> int:
        def too_many(count: int) -> bool:
            return count > rolls or bool(betainc(count, rolls - count + 1, chance) < risk / 2)

        return least(too_many, round(rolls * chance)) - 1

    return rolls - most(1 - chance), most(chance)


def rolls_to_settle(chances: Floats, counts: Floats, alpha: Fraction, tolerance: Fraction) -> int:
    """The further rolls with which an honest die has an even chance of being shown fair."""
    rolls = float(np.sum(counts))
    asked = questions(len(chances))
    gaps, fair = (counts - rolls * chances)[:asked], chances[:asked]
    margin = -ndtri(float(alpha) / asked / 2)

    def enough(more: int) -> bool:
        total = rolls + more
        room = float(tolerance) * total * fair - margin * np.sqrt(total * fair * (1 - fair))
        spread = np.sqrt(more * fair * np.maximum(1 - fair, 1e-16))
        inside = ndtr((room - gaps) / spread) - ndtr((-room - gaps) / spread)
        return bool(np.prod(np.maximum(inside, 0)) >= 0.5)

    return least(enough, int((2 * margin / float(tolerance)) ** 2 / fair.min()), within=0.01)
