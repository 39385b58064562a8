"""What a user should know about how their text was read."""

import re
from collections.abc import Iterator

from oddsmith.errors import LimitError, OddsmithError, quoted
from oddsmith.limits import allow
from oddsmith.notation.evaluate.exact import evaluate
from oddsmith.notation.parse.chat_lines import Parsed, other_readings
from oddsmith.notation.parse.dialects import DIALECTS, OURS, Dialect
from oddsmith.notation.report.reading import reading, step
from oddsmith.notation.tree import Clamp, DiceTerm, Explode, Number, Shift, walk
from oddsmith.report.words import listing

_A_GLANCE = 50_000  # steps of dice arithmetic, or a few thousandths of a second
_FOUNDRY_COUNT = re.compile(r"c[sf](?:[<>]=|[≤≥])", re.IGNORECASE)
_MEANT = {"x": " To multiply, write *.", "!=": " For 'not equal', put a space before !=."}


def notes_on(parsed: Parsed, dialect: Dialect) -> tuple[str, ...]:
    notes = [*parsed.remarks, *_idle_modifiers(parsed)]
    if parsed.comment:
        notes.append(f"{quoted(parsed.comment)} was taken as a comment, and left out.")
    if parsed.borrowed:
        lacking = listing(parsed.borrowed, "or")
        notes.append(f"{dialect.title} itself has no {lacking}, so Oddsmith's meaning was used.")
    if dialect is OURS:
        notes += _other_tools(parsed)
    return tuple(dict.fromkeys(notes))


def _other_tools(parsed: Parsed) -> Iterator[str]:
    ours = reading(parsed.tree)
    readers: dict[str, list[str]] = {}
    for name, other in other_readings(parsed.text, OURS):
        theirs = reading(other.tree)
        if other.comment != parsed.comment or theirs == ours:
            continue
        if other.colours:
            yield from _criticals(parsed, name)
        elif _matters(parsed, other):
            readers.setdefault(theirs, []).append(name)
    for theirs, names in readers.items():
        tools = listing(DIALECTS[name].title for name in names)
        flags = listing((f"--dialect {name}" for name in names), "or")
        yield f"{tools} would read {quoted(parsed.text)} as: {theirs}. For that, pass {flags}."


def _criticals(parsed: Parsed, name: str) -> Iterator[str]:
    """`5d10cs>=8` is plainly a count, where `1d20cs>19` may well be a range of criticals."""
    d20 = any(isinstance(dice, DiceTerm) and dice.sides == Number(20) for dice in walk(parsed.tree))
    if d20 or not _FOUNDRY_COUNT.search(parsed.text):
        tool = DIALECTS[name].title
        yield f"In {tool}, cs and cf only mark criticals. For that, pass --dialect {name}."


def _matters(one: Parsed, other: Parsed) -> bool:
    """Whether two readings have different odds. When it is slow to tell, they are taken to."""
    try:
        with allow(dice_steps=_A_GLANCE):
            return evaluate(one.tree, one.text) != evaluate(other.tree, other.text)
    except OddsmithError as error:
        return isinstance(error, LimitError)


def _idle_modifiers(parsed: Parsed) -> Iterator[str]:
    """Conditions that no face can meet, such as the `x10` of someone who meant times ten."""
    for dice in walk(parsed.tree):
        if not isinstance(dice, DiceTerm) or not dice.modifiers or dice.rolled_sides:
            continue
        from oddsmith.notation.parse.terms import (
            telling_faces,  # a plain roll starts faster without
        )

        faces = telling_faces(dice)
        for modifier in dice.modifiers:
            if isinstance(modifier, Clamp | Shift):
                break
            if modifier.which.conditions and not any(map(modifier.which.matches, faces)):
                term = parsed.text[slice(*dice.span)]
                idle = f'In {quoted(term)}, no face meets the condition of "{step(modifier)}".'
                yield idle + "".join(_MEANT[slip] for slip in _MEANT if slip in term.lower())
            if isinstance(modifier, Explode) and (modifier.compound or modifier.penetrate):
                break
