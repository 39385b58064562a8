"""What a user should know about how their text was read."""

import re
from collections.abc import Iterator

from oddsmith.advice import Alternative, Doubt
from oddsmith.errors import quoted
from oddsmith.notation.lines import choosing, differ, marked_dialects, native_readings
from oddsmith.notation.parse.chat_lines import Parsed
from oddsmith.notation.parse.dialects import AVRAE, OURS
from oddsmith.notation.report.reading import reading
from oddsmith.notation.slips import likely_slips
from oddsmith.notation.tree import Among, DiceTerm, Number, walk
from oddsmith.report.words import listing

_ADVANTAGE = re.compile(r"(?i)\b(?:adv|dis|(?:dis)?advantage)\b")


def remarks_on(parsed: Parsed, chosen: bool) -> tuple[tuple[Doubt, ...], tuple[str, ...]]:
    """The doubts and the notes. `chosen` says that the user named the dialect."""
    doubts = [
        Doubt(words) for words in (*parsed.doubts, *likely_slips(parsed), *_passed_over(parsed))
    ]
    notes = []
    marked = marked_dialects(parsed.text)
    for other in _other_readings(parsed):
        tool, theirs = other.dialect, reading(other.tree)
        if marked and not chosen and tool is OURS:
            notes.append(
                f"This is marked as a line from {parsed.dialect.title}, and read that way."
            )
        elif tool in marked and parsed.dialect not in marked:
            words = f"{quoted(parsed.text)} is marked as a line from {tool.title}."
            doubts.append(Doubt(words, (Alternative(f"It would {theirs}", (choosing(tool),)),)))
        elif marked or chosen:
            continue
        elif tool is AVRAE:  # its differences are in ordinary rolls, such as d% and 3d6/2
            notes.append(f"Avrae would {theirs}. For that, use {choosing(tool)}.")
        else:
            words = f"{tool.title} reads {quoted(parsed.text)} differently."
            doubts.append(Doubt(words, (Alternative(f"It would {theirs}", (choosing(tool),)),)))
    return tuple(dict.fromkeys(doubts)), tuple(notes)


def _passed_over(parsed: Parsed) -> Iterator[str]:
    if parsed.comment:
        advice = " For advantage write 2d20kh1, and for disadvantage 2d20kl1."
        left_out = f"{quoted(parsed.comment)} was taken as a comment, and left out."
        yield left_out + advice * bool(_ADVANTAGE.search(parsed.comment))
    if parsed.borrowed:
        lacking = listing(parsed.borrowed, "or")
        yield f"{parsed.dialect.title} itself has no {lacking}, so Oddsmith's meaning was used."


def _other_readings(parsed: Parsed) -> Iterator[Parsed]:
    """Those that would give other odds, where the text could have been written for that tool."""
    nodes = list(walk(parsed.tree))
    if parsed.parameters or any(isinstance(node, Among) for node in nodes):
        return
    # 5d10cs>=8 is plainly a count, where 1d20cs>19 may well be a range of criticals.
    has_d20 = any(isinstance(dice, DiceTerm) and dice.sides == Number(20) for dice in nodes)
    for other in native_readings(parsed.text, parsed.dialect):
        if (
            other.comment == parsed.comment
            and (has_d20 or not other.colours)
            and differ(parsed, other)
        ):
            yield other
