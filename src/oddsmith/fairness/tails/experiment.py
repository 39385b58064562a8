"""So many rolls of a die, and the whole-number score that stands in for their chi-square."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, gcd, isqrt, lcm
from typing import NamedTuple


class FaceKind(NamedTuple):
    """Faces that behave alike: the chance that each should have, and the chance that it has."""

    fair: Fraction
    actual: Fraction
    faces: int


@dataclass(frozen=True)
class Experiment:
    kinds: tuple[FaceKind, ...]
    rolls: int

    @classmethod
    def honest(cls, weights: Sequence[int], rolls: int) -> "Experiment":
        total = sum(weights)
        shares = [(Fraction(weight, total), faces) for weight, faces in Counter(weights).items()]
        return cls(tuple(FaceKind(share, share, faces) for share, faces in sorted(shares)), rolls)

    @property
    def faces(self) -> int:
        return sum(kind.faces for kind in self.kinds)

    @property
    def is_honest(self) -> bool:
        return all(kind.fair == kind.actual for kind in self.kinds)

    @property
    def divergence(self) -> float:
        """What each roll of the biased die adds to its chi-square, in the long run."""
        return sum(faces * float((actual - fair) ** 2 / fair) for fair, actual, faces in self.kinds)

    @property
    def rarest(self) -> Fraction:
        return min(kind.fair for kind in self.kinds)

    @property
    def largest(self) -> Fraction:
        """The greatest chi-square that there can be: every roll on the rarest face."""
        return self.rolls / self.rarest - self.rolls

    def decisive(self, kind: FaceKind, chi_square: Fraction) -> int:
        """The least high count of one face that gives this chi-square whatever the others do."""
        expected = self.rolls * kind.fair
        square = chi_square * expected * (1 - kind.fair)
        count = max(ceil(expected), floor(expected) + isqrt(floor(square)))
        while (count - expected) ** 2 < square:
            count += 1
        return count

    @cached_property
    def scoring(self) -> "Scoring":
        return Scoring(self)


class Scoring:
    """Gives each face's count a whole score, 0 or more, whose total rises with the chi-square.

    The chi-square is a multiple of the sum of `steepness * count**2`, less a constant. The counts
    have a fixed total, so taking `slope * count` from each changes only the constant, and makes
    the scores small near the expected counts. When every steepness is odd, an odd slope makes
    every score even, and they are halved.
    """

    def __init__(self, experiment: Experiment) -> None:
        fair = [kind.fair for kind in experiment.kinds]
        scale = Fraction(lcm(*(p.numerator for p in fair)), gcd(*(p.denominator for p in fair)))
        self._rolls = experiment.rolls
        self._per_chi_square = scale * self._rolls
        self.steepness = [int(scale / share) for share in fair]
        self.unit = 2 if all(a % 2 for a in self.steepness) else 1
        self.slope = floor(2 * self._per_chi_square) | (self.unit - 1)
        self.centres = [(self.slope + a) // (2 * a) for a in self.steepness]
        self._constant = self.slope * self._rolls + sum(
            kind.faces * (a * centre - self.slope) * centre
            for kind, a, centre in zip(experiment.kinds, self.steepness, self.centres, strict=True)
        )

    def of_count(self, kind: int, count: int) -> int:
        """The score of one face of the kind at this position."""
        centre = self.centres[kind]
        return (
            (count - centre) * (self.steepness[kind] * (count + centre) - self.slope) // self.unit
        )

    def reaching(self, chi_square: Fraction) -> int:
        """The least total score whose chi-square is at least this."""
        squares = (chi_square + self._rolls) * self._per_chi_square
        return max(0, ceil((squares - self._constant) / self.unit))

    def chi_square(self, score: int) -> Fraction:
        return (score * self.unit + self._constant) / self._per_chi_square - self._rolls


def chi_square_of(weights: Sequence[int], counts: Sequence[int]) -> Fraction:
    """Each count's gap from what is expected, squared, over what is expected; all added up."""
    squares: Counter[int] = Counter()
    for weight, count in zip(weights, counts, strict=True):
        squares[weight] += count * count
    rolls = sum(counts)
    weighted = sum(Fraction(square, weight) for weight, square in squares.items())
    return weighted * Fraction(sum(weights), rolls) - rolls
