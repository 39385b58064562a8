"""Percentiles: the least outcome that has at least a given chance at or below it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeVar

from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import Number, as_fraction, figure

Result = TypeVar("Result")

_ROUNDING = 1e-12  # a float that reaches the share, but for rounding, has reached it


def read_percentiles(asked: Any, usual: Iterable[object] = ()) -> dict[str, Fraction]:
    """Each percentile's key in JSON and its share, lowest first: `{"99.9": 999/1000}`."""
    several = isinstance(asked, Iterable) and not isinstance(asked, str)
    given = [*asked] if several else [] if asked is None else [asked]
    shares = sorted(set(map(percentile_share, [*usual, *given])))
    return {figure(100 * share, 12): share for share in shares}


def percentile_share(percent: object) -> Fraction:
    """From `90`, `"90"` or `"90%"`."""
    typed = percent.strip().removesuffix("%") if isinstance(percent, str) else percent
    share = as_fraction(typed, "A percentile") / 100
    if not 0 <= share <= 1:
        problem = f"A percentile must be from 0 to 100, not {quoted(percent)}."
        raise OddsmithError(problem, option="percentile")
    return share


def percentile_of(chances: Iterable[tuple[Result, Number]], share: Number) -> Result | None:
    """From outcomes in rising order with their chances. None if it lies in a tail left out."""
    so_far: Number = 0
    for outcome, chance in chances:
        so_far += chance
        if chance and so_far + (_ROUNDING if isinstance(so_far, float) else 0) >= share:
            return outcome
    return None
