"""The results of `fair`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from scipy.special import chdtri

from oddsmith.advice import Doubt
from oddsmith.dice import Die
from oddsmith.dice.outcomes import is_number
from oddsmith.fairness.impact import Impact
from oddsmith.fairness.intervals import FaceCount
from oddsmith.fairness.order import Pattern
from oddsmith.fairness.tails.choice import Method
from oddsmith.report.figures import exact_text
from oddsmith.report.result import Result, Results
from oddsmith.rolls.reading import TableReading

Word = Literal["fair", "slightly_biased", "biased", "undecided"]


@dataclass(frozen=True)
class Verdict(Result):
    """What one die's rolls show. `counts` is None, and `faces` empty, if only the SSE was kept."""

    name: str
    die: str
    rolls: int
    counts: tuple[int, ...] | None
    chi_square: Fraction
    chi_square_limit: float
    sse: Fraction | None  # None unless the faces are equally likely
    sse_limit: float | None
    p_value: Fraction | float
    p_adjusted: Fraction | float
    p_error: float
    exact: bool
    method: Method
    seed: int | None
    verdict: Word
    rank: int
    alpha: Fraction
    tolerance: Fraction
    least_share: float  # every face gets at least this multiple of its fair share
    most_share: float
    more_rolls: int | None
    faces: tuple[FaceCount, ...] = field(repr=False)
    impact: Impact | None = field(repr=False)
    order: tuple[Pattern, ...] | None = field(repr=False)  # None when the order is not known
    honest: Die = field(repr=False)

    @property
    def measured(self) -> Die | None:
        """The die as it rolled, for `odds` and rules."""
        return Die({face.face: face.count for face in self.faces}) if self.faces else None

    @property
    def notation(self) -> str | None:
        """The measured die as text, if its faces are numbers."""
        return notation_of(self.faces)


@dataclass(frozen=True)
class Verdicts(Results[Verdict]):
    """The dice in the order given. `reading` says how each sheet or log was read, as `notes` do
    in words. `hiding` are the doubts behind which there may be a die that was not tested."""

    notes: tuple[str, ...] = ()
    explain: bool = field(default=False, repr=False)
    reading: tuple[TableReading, ...] = field(default=(), repr=False)
    hiding: tuple[Doubt, ...] = field(default=(), repr=False)


def word_for(rejected: bool, shares: tuple[float, float], tolerance: Fraction) -> Word:
    """Joins two questions: is it off at all, and is every face shown to be close?"""
    if 1 - tolerance <= shares[0] and shares[1] <= 1 + tolerance:
        return "slightly_biased" if rejected else "fair"
    return "biased" if rejected else "undecided"


def table_limit(faces: int, alpha: Fraction) -> float:
    """The limit on the chi-square that printed tables give."""
    return float(chdtri(faces - 1, float(alpha)))


def as_sse(chi_square: Fraction, die: Die, rolls: int) -> Fraction | None:
    """The hand method's total, which exists only when the faces are equally likely."""
    weights = set(die.weights.values())
    return chi_square * Fraction(rolls, len(die.weights)) if len(weights) == 1 else None


def sse_limit(die: Die, rolls: int, alpha: Fraction) -> float | None:
    limit = as_sse(Fraction(table_limit(len(die.weights), alpha)), die, rolls)
    return None if limit is None else float(limit)


def notation_of(faces: Sequence[FaceCount]) -> str | None:
    seen = [face for face in faces if face.count]
    if not seen or not all(is_number(face.face) for face in faces):
        return None
    return f"d[{','.join(f'{exact_text(face.face)}:{face.count}' for face in seen)}]"
