"""Checks on the settings that several families take."""

from fractions import Fraction

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import COUNTED_TRIES
from oddsmith.randomizers.definition import rate_text
from oddsmith.report.figures import as_chance, as_whole

Rate = Fraction | float | str

# Rarer than this, rounding to 52 bits could move a chance by more than a part in 10,000.
_RAREST = Fraction(1, 10**12)
_MOST_DIGITS = 100


def as_rate(given: object, what: str = "The rate", rarest: Fraction = _RAREST) -> Fraction:
    rate = as_chance(given, what)
    if 0 < rate < rarest:
        raise OddsmithError(
            f"{what} must be 0% or at least {rate_text(rarest)}, not {quoted(given)}."
        )
    if rate.denominator > 10**_MOST_DIGITS:
        raise OddsmithError(f"{what} has more than {_MOST_DIGITS} digits. Round it.")
    return rate


def as_tries(given: object, what: str, least: int = 1) -> int:
    tries = as_whole(given, what, least)
    COUNTED_TRIES.check(tries, f"This {what} setting", "That is too many states to count.")
    return tries
