"""Arguments typed on a command line: `goal=20`, and ranges of them such as `bonus=1..6`."""

import ast
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import SWEEP_SETTINGS
from oddsmith.report.figures import as_fraction

_RANGE = re.compile(r"([^.,]*(?:\.\d+%?)?)\s*\.\.\s*([^:,]+)(?::(.+))?")
_SHARE = re.compile(r"[-+]?[\d.]+\s*(%|/\s*[\d.]+)")
_DICE = re.compile(r"[({]?\d*d[\[(%\d]", re.IGNORECASE)
_WORD = re.compile(r"\w[^\[\](){},'\"]*")
_TRUTHS = {"true": True, "false": False}


def parse_settings(texts: Iterable[str], option: str = "settings") -> dict[str, Any]:
    """From `NAME=LITERAL`s. Nothing is run: a value is a number, text or a Python literal."""
    settings: dict[str, Any] = {}
    for text in texts:
        name, value = _split(text, option, "NAME=VALUE, like goal=20")
        if name in settings:
            raise OddsmithError(
                f"{Option(option)} gives {name} twice. Give it once.", option=option
            )
        settings[name] = literal(value)
    return settings


def parse_sweep(text: str) -> tuple[str, tuple[Any, ...]]:
    """From `NAME=1..6`, `NAME=0..1:0.25` with a step, or a list `NAME=1,2,5`."""
    name, given = _split(text, "sweep", "NAME=FROM..TO, like bonus=1..6")
    if ends := _RANGE.fullmatch(given):
        return name, _steps(*ends.groups())
    if ".." in given and not any(mark in given for mark in "'\""):
        raise OddsmithError(f"Write the range like 1..6 or 0..1:0.25, not {quoted(given)}.")
    if any(mark in given for mark in "([{'\""):
        values = literal(f"[{given}]")
    else:
        values = [literal(part.strip()) for part in given.split(",")]
    SWEEP_SETTINGS.check(len(values), "This sweep")
    return name, tuple(values)


def literal(text: str) -> Any:
    """A Python literal; or `1/3` or `25%` as a fraction; or a word or dice as text."""
    if _SHARE.fullmatch(text):
        return as_fraction(text)
    unreadable = suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
    with warnings.catch_warnings(action="ignore"), unreadable:
        return ast.literal_eval(text)
    if _WORD.fullmatch(text) or _DICE.match(text):
        return _TRUTHS.get(text.lower(), text)
    raise OddsmithError(
        f"Cannot read the value {quoted(text)}. Write a number, a word, True or False, or a Python"
        " literal such as (1, 2) or 'two words'."
    )


def _split(text: str, option: str, form: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in str(text).partition("="))
    if not name or not value:
        raise OddsmithError(f"Write {Option(option)} as {form}, not {quoted(text)}.", option=option)
    return name, value


def _steps(start: str, stop: str, stride: str | None) -> tuple[Any, ...]:
    first, last = (as_fraction(end, "Each end of the range") for end in (start, stop))
    if stride is not None:
        step = abs(as_fraction(stride, "The step of the range"))
    elif "%" not in start + stop and first.denominator == last.denominator == 1:
        step = Fraction(1)
    else:
        step = abs(last - first) / 10 or Fraction(1)
    if not step:
        raise OddsmithError("The step of the range cannot be 0. Write it like 0..1:0.25.")
    count = abs(last - first) // step + 1
    SWEEP_SETTINGS.check(count, "This sweep", "Take bigger steps, as in 0..1000:100.")
    values = (first + at * (step if last >= first else -step) for at in range(count))
    return tuple(int(value) if value.denominator == 1 else value for value in values)
