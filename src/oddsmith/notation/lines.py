"""Reads a line as its writer meant it: in the dialect asked for, or that its own marks point to."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from oddsmith.advice import Alternative, Analysis, Option
from oddsmith.errors import LimitError, OddsmithError, TextError, quoted
from oddsmith.limits import DIGITS, allow
from oddsmith.notation.evaluate.exact import evaluate
from oddsmith.notation.parse.chat_lines import Parsed, parse
from oddsmith.notation.parse.dialects import DIALECTS, FOUNDRY, Dialect, dialect_named
from oddsmith.notation.parse.mistakes import likely_meant
from oddsmith.notation.parse.scanner import folded
from oddsmith.notation.report.reading import reading
from oddsmith.notation.slips import refuse_slips
from oddsmith.notation.tree import Node, Number, Word, simplest
from oddsmith.report.figures import as_fraction
from oddsmith.report.words import listing

_A_GLANCE = 50_000  # steps of dice arithmetic, or a few thousandths of a second
_ANY_MARK = re.compile(r"^\s*[/!]|\[\[")
_HAS_DICE = re.compile(r"(?<![a-z])d[0-9%\[(]|[0-9]d[fc]|^d[fc]$")


class UnsetParameterError(TextError):
    """The text has a parameter that was given no value."""


def read(
    text: str, dialect: str | None = None, settings: Mapping[str, Any] | None = None
) -> Parsed:
    """A text whose parameters all have values. Settings that it does not use are passed over."""
    parsed = draft(text, dialect, settings)
    if missing := parsed.parameters and parsed.missing:
        _refuse_anydice(text)
        names, has = [p.name for p in missing], "has" if len(missing) == 1 else "have"
        in_words = re.search(rf"\b(?:then|else)\s+{re.escape(names[0])}\s*(?:else\b|$)", text)
        error = UnsetParameterError(
            f"{listing(names)} {has} no value."
            + ' A result in words needs quotation marks, as in "miss".' * bool(in_words)
            + " To drop the lowest or highest die, write 4d6dl1 or 4d6dh1."
            * (names[0] in ("L", "H"))
            + f" To give a parameter one, use {Option('settings', {names[0]: 10})}.",
            parsed.text,
            *missing[0].span,
        )
        error.option = "settings"
        raise error
    refuse_slips(parsed)
    return parsed


def draft(
    text: str, dialect: str | None = None, settings: Mapping[str, Any] | None = None
) -> Parsed:
    """As `read`, but a parameter may lack a value. The tree then means nothing."""
    if not isinstance(text, str):
        raise OddsmithError(f"Dice notation is text, such as '2d6+3', not {quoted(text)}.")
    language = dialect_named(dialect)
    given, rolls = _values(settings) if settings else ({}, {})
    if rolls:  # a parameter that is dice is one more named roll
        used = {
            p.name.casefold()
            for p in draft(text, dialect, dict.fromkeys(settings or ())).parameters
        }
        text = (
            "".join(f"{n} = {roll}; " for n, roll in rolls.items() if n.casefold() in used) + text
        )
    if dialect is None and _ANY_MARK.search(text) and (marked := _as_marked(text, given)):
        return marked
    try:
        return parse(text, language, given)
    except TextError as error:
        _refuse_anydice(text)
        raise error.saying(error.problem + _advice(error, language)) from None


def marked_dialects(text: str) -> list[Dialect]:
    """The tools that use this line's command or brackets."""
    line = folded(text)
    tools = [tool for tool in DIALECTS.values() if re.search(tool.marks, line)]
    return [tool for tool in tools if tool is not FOUNDRY or "&{" not in line]


def native_readings(text: str, dialect: Dialect) -> Iterator[Parsed]:
    """The text as read by each other dialect whose own tool can read it."""
    for other in DIALECTS.values():
        with suppress(OddsmithError):
            if other is not dialect and not _foreignness(parsed := parse(text, other)):
                yield parsed


def choosing(dialect: Dialect) -> Option:
    return Option("dialect", dialect.title.lower())


def differ(one: Parsed, other: Parsed) -> bool:
    """Whether two readings have different odds. When it is slow to tell, they are taken to."""
    if reading(one.tree) == reading(other.tree):
        return False
    if one.missing or other.missing:
        return False
    try:
        with allow(dice_steps=_A_GLANCE):
            return evaluate(one.tree, one.text) != evaluate(other.tree, other.text)
    except OddsmithError as error:
        return isinstance(error, LimitError)


def _as_marked(text: str, given: Mapping[str, Node | None]) -> Parsed | None:
    """The reading of the tool that knows most of the line. Two that know it alike must agree."""
    readings = []
    for tool in marked_dialects(text):
        with suppress(TextError):
            readings.append(parse(text, tool, given))
    if not readings:
        return None
    least = min((_foreignness(parsed), len(parsed.comment)) for parsed in readings)
    first, *others = (p for p in readings if (_foreignness(p), len(p.comment)) == least)
    if any(differ(first, other) for other in others):
        raise OddsmithError(
            f"{quoted(text)} could be from {first.dialect.title} or {others[0].dialect.title}, and"
            " they read it differently. Say which it is.",
            option="dialect",
            alternatives=[
                Alternative(f"{p.dialect.title} would {reading(p.tree)}", (choosing(p.dialect),))
                for p in (first, *others)
            ],
        )
    return first


def _foreignness(parsed: Parsed) -> int:
    return len(parsed.borrowed) + parsed.foreign_question + len(parsed.missing)


def _values(settings: Mapping[str, Any]) -> tuple[dict[str, Node | None], dict[str, str]]:
    """The settings that are numbers or words, and those that are dice."""
    if not isinstance(settings, Mapping) or not all(isinstance(name, str) for name in settings):
        problem = f"Give each setting a name, as in {{'AC': 15}}, not {quoted(settings)}."
        raise OddsmithError(problem, option="settings")
    if len({name.casefold() for name in settings}) < len(settings):
        problem = "Two settings differ only in their capitals, which make no difference to a name."
        raise OddsmithError(problem, option="settings")
    given: dict[str, Node | None] = {}
    rolls: dict[str, str] = {}
    for name, value in settings.items():
        if value is None:  # known to be a name, but with no value yet
            given[name] = None
        elif isinstance(value, str) and _HAS_DICE.search(folded(value)):
            rolls[name] = value
        elif isinstance(value, str) and value[:1].isalpha():
            given[name] = Word(value)
        else:
            number = as_fraction(value, f"The value of {name}")
            if max(abs(number.numerator), number.denominator) >= 10**DIGITS.value:
                raise DIGITS.spent(f"The value of {name}")
            given[name] = Number(simplest(number))
    return given, rolls


def _refuse_anydice(text: str) -> None:
    from oddsmith.notation.any_dice_marks import looks_like_anydice  # good text starts faster

    if looks_like_anydice(text):
        raise OddsmithError(
            f"This looks like an AnyDice program. Run it with {Analysis('anydice')}, or give the"
            " dice alone, as in 3d6."
        ) from None


def _advice(error: TextError, dialect: Dialect) -> str:
    if meant := likely_meant(error):
        return meant
    for other in native_readings(error.text, dialect):
        if not other.comment:
            return f" To read it as {other.dialect.title} does, use {choosing(other.dialect)}."
    return ""
