"""Numbers as people read them, and numbers as people type them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import floor, isfinite, log10
from numbers import Integral, Real

from oddsmith.errors import LimitError, OddsmithError, quoted

Number = int | Fraction | float

_TOO_LONG = 10**2000  # Python will not print much longer, so no message could name it
_DECIMAL = r"(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:e[-+]?\d{1,3})?"
_TYPED = re.compile(rf"([-+]?{_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?", re.IGNORECASE)


@dataclass(frozen=True)
class Percent:
    """A chance in a table or a sentence: `16.67%`, or `1/6` when exact figures are asked for."""

    value: Number
    places: int = 2

    def __str__(self) -> str:
        return percent(self.value, self.places)


@dataclass(frozen=True)
class Figure:
    """An amount in a table or a sentence: `4.47`, or `161/36` when exact figures are asked for."""

    value: Number
    places: int = 2
    signed: bool = False

    def __str__(self) -> str:
        return ("+" if self.signed and self.value > 0 else "") + figure(self.value, self.places)


def figure(value: Number, places: int = 2) -> str:
    """`1,234.5`: at most `places` decimals, but a small amount is never rounded to 0."""
    if isinstance(value, float) and not isfinite(value):
        return {"inf": "infinite", "-inf": "minus infinite"}.get(str(value), "undefined")
    if not value or (type(value) is int and abs(value) < 10**15):
        return f"{int(value):,}"
    return _decimal(*value.as_integer_ratio(), places)


def percent(chance: Number, places: int = 1) -> str:
    """`16.7%`. Only the impossible is 0%, and only the certain is 100%."""
    if isinstance(chance, Fraction) and chance:  # a new Fraction costs more than all the rest
        text = _decimal(100 * chance.numerator, chance.denominator, places)
    else:
        text = figure(100 * chance, places)
    if text == "100" and chance < 1:
        return f">{100 - 10**-places:.{places}f}%"
    return text + "%"


def one_in(chance: Number) -> str:
    """`1 in 1,024`, which many read more easily than a small percentage."""
    if not chance:
        return "never"
    return f"1 in {figure(1 / Fraction(chance), 1 if chance > 0.1 else 0)}"


def exact_text(value: int | Fraction) -> str:
    """`161/36` or `5`, however many digits it has."""
    # Decimal is not bound by Python's cap on the digits of a printed integer.
    top = str(Decimal(value.numerator))
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator)}"


def plain_number(value: int | Fraction) -> str:
    """`7`, `3.5` or `1/3`: a decimal where that is short and exact."""
    if abs(value.numerator) >= 10**15 * value.denominator or value.denominator >= 10**15:
        return figure(value)
    is_decimal = value.denominator > 1 and 1000 % value.denominator == 0
    return figure(value, 3) if is_decimal else exact_text(value)


def as_fraction(value: object, what: str = "A number") -> Fraction:
    """The number that a user meant: 0.3 is 3/10, and text may be `25%`, `1/3` or `1e6`."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Integral):
        return Fraction(int(value))
    if isinstance(value, float) and isfinite(value) and len(str(value)) > 15:
        # Nobody types sixteen digits: this came from a division, such as 1 / 6.
        simple = Fraction(value).limit_denominator(10**6)
        if float(simple) == value:
            return simple
    if isinstance(value, Real | Decimal | str) and (typed := _TYPED.fullmatch(str(value).strip())):
        top, is_percent, bottom = typed.groups()
        if divisor := Fraction(bottom or (100 if is_percent else 1)):
            return Fraction(top) / divisor
    raise OddsmithError(f"{what} must be written like 3, 0.25, 25% or 1/3, not {quoted(value)}.")


def as_chance(value: object, what: str = "A chance") -> Fraction:
    """As `as_fraction`, for a number from 0 to 1."""
    chance = as_fraction(value, what)
    if not 0 <= chance <= 1:
        meant = f" For {value} percent, write {value}%." if 1 < chance <= 100 else ""
        hint = "" if "%" in quoted(value) else meant
        raise OddsmithError(f"{what} must be from 0% to 100%, not {quoted(value)}.{hint}")
    return chance


def as_whole(value: object, what: str, least: int = 1) -> int:
    """A whole number of at least `least`. Text may be `1,000,000`, `1_000_000` or `1e6`."""
    plain = value
    if isinstance(value, str) and re.fullmatch(r"\s*\d{1,3}([,_]\d{3})+\s*", value):
        plain = re.sub("[,_]", "", value)
    try:
        number = as_fraction(plain)
    except OddsmithError:
        number = None
    if number is None or isinstance(value, bool) or number.denominator != 1 or number < least:
        raise OddsmithError(f"{what} must be a whole number, {least} or more, not {quoted(value)}.")
    if number >= _TOO_LONG:
        raise LimitError(f"{what} is far too large: the limit is 2,000 digits.")
    return int(number)


def _decimal(top: int, bottom: int, places: int) -> str:
    """Works in whole numbers, so the figure may be far beyond the range of a float."""
    size = floor(log10(abs(top)) - log10(bottom) + 1e-12)  # the power of ten of the first digit
    if not -5 <= size < 15:
        digits = round(float(Fraction(top, bottom) / Fraction(10) ** size), 2)
        return f"{digits / 10:g}e{size + 1}" if abs(digits) >= 10 else f"{digits:g}e{size}"
    places = max(places, 1 - size) if size < 0 else places
    # Halves round up, as at school: 43/40 is 1.08, where its float would give 1.07.
    whole, decimals = divmod((2 * abs(top) * 10**places + bottom) // (2 * bottom), 10**places)
    return f"{'-' * (top < 0)}{whole:,}.{decimals:0{places}}".rstrip("0").rstrip(".")
