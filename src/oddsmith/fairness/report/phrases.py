"""Phrases and records that verdicts, plans and live tests share."""

from collections.abc import Sequence
from dataclasses import fields
from fractions import Fraction
from math import ceil, floor, log10
from typing import Any

from oddsmith.advice import front_door
from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.intervals import FaceCount
from oddsmith.fairness.tails.choice import SMALLEST, Method
from oddsmith.limits import FRACTION_STEPS
from oddsmith.report.figures import Number, figure, percent
from oddsmith.report.model import Record
from oddsmith.report.words import listing

_NAMED = 6


def p_text(p_value: Number) -> str:
    """`p = 0.0043`. One too small for a float is given as a bound."""
    return f"p {'<' if _is_floor(p_value) else '='} {p_figure(p_value).lstrip('<')}"


def p_figure(p_value: Number) -> str:
    if _is_floor(p_value):
        return f"<{figure(p_value if p_value == SMALLEST else 10 ** ceil(log10(p_value)))}"
    return figure(p_value, 3)


def how_often(chance: Number) -> str:
    """`88% of the time`, `about once in 230 tests`."""
    if chance >= 0.01:
        return f"{percent(chance, 0 if 0.1 <= chance < 0.99 else 1)} of the time"
    if chance < 1e-12:
        return "less than once in a trillion tests"
    return f"about once in {roughly(float(1 / chance))} tests"


def roughly(amount: float) -> str:
    """To two figures: `51,000`."""
    return figure(round(amount, min(0, 1 - floor(log10(amount)))), 0)


def confidence(alpha: Fraction) -> str:
    return f"{percent(1 - alpha, 4)} confidence"


def share_text(share: float) -> str:
    """`2.9 times its fair share`, `14% more than its fair share`."""
    if share == 2:
        return "twice its fair share"
    if share > 2:
        return f"{figure(share, 1 if share < 20 else 0)} times its fair share"
    gap = abs(share - 1)
    amount = percent(gap, 0 if 0.2 <= gap < 0.99 else 1)
    return f"{amount} {'more' if share > 1 else 'less'} than its fair share"


def gap_text(share: float) -> str:
    """`+14%`, `-60%`: how far a multiple of the fair share is from it."""
    gap = abs(share - 1)
    sign = "+" if share > 1 else "-" if share < 1 else ""
    return sign + (percent(gap, 0 if gap >= 0.2 else 1).lstrip(">") if gap > 1e-9 else "0%")


def range_text(least: float, most: float) -> str:
    return f"{gap_text(least)} to {gap_text(most)}"


def furthest(least: float, most: float) -> str:
    """The further of two extremes, as `14% more than its fair share`."""
    return share_text(most if most - 1 >= 1 - least else least)


def faces_off(faces: Sequence[FaceCount]) -> str:
    """A sentence on the faces that stand out, the furthest first; or nothing."""
    off = sorted((f for f in faces if f.off), key=lambda f: -abs(f.count / f.expected - 1))
    named = [f"{outcome_text(f.face)} ({gap_text(f.count / f.expected)})" for f in off]
    if len(named) > _NAMED:
        named[_NAMED - 1 :] = [f"{len(named) - _NAMED + 1:,} more"]
    lead = "The face that is" if len(off) == 1 else "The faces that are"
    return f"{lead} clearly off, against a fair share: {listing(named)}." if off else ""


def method_text(method: Method, error: float, seed: int | None) -> str:
    """How a chance was reached, to follow `is` or `are`."""
    within = _rounded_up(error)
    return {
        "fraction": "exact, counted in whole numbers",
        "binomial": "exact, from the binomial distribution",
        "fourier": f"exact, from the multinomial distribution (rounding error under {within})",
        "rounded": "approximate, from the multinomial distribution with the chi-square rounded to"
        f" a grid, and within {within} of the truth",
        "curve": f"approximate, from the chi-square curve, with an error of about {within} or less",
        "simulated": f"simulated with seed {seed}, give or take {within} (a 99% interval)",
    }[method]


def fraction_notes(names: Sequence[str], chances: Sequence[Fraction | float]) -> list[str]:
    """Says so when fractions were asked for and some were too much work."""
    pairs = zip(names, chances, strict=True)
    if not (missed := [name for name, chance in pairs if not isinstance(chance, Fraction)]):
        return []
    return [
        f"A fraction is too much work for {listing(missed[:_NAMED])}"
        f"{' and others' * (len(missed) > _NAMED)}, so a decimal is given. To try harder,"
        f" {front_door().raise_limit(FRACTION_STEPS.name, 'N')}."
    ]


def record_of(result: Any, *without: str) -> dict[str, object]:
    """A result's fields, which are its JSON keys."""
    names = (field.name for field in fields(result))
    return {n: getattr(result, n) for n in names if n not in without}


def face_records(faces: Sequence[FaceCount]) -> list[Record]:
    return [vars(face) | {"off": face.off} for face in faces]


def _rounded_up(error: float) -> str:
    """To one figure, so that a bound stays a bound."""
    unit = Fraction(10) ** floor(log10(error or 1))
    return figure(ceil(Fraction(error) / unit) * unit)


def _is_floor(p_value: Number) -> bool:
    return isinstance(p_value, float) and p_value < 1e4 * SMALLEST
