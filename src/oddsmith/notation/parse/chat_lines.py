"""Reads a whole line as it is pasted from a chat: a command, the roll, then perhaps some words.

The parser is loaded on first use, since an everyday roll starts faster without it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from oddsmith.errors import OddsmithError, TextError, quoted
from oddsmith.limits import NOTATION_LENGTH
from oddsmith.notation.everyday import everyday_roll
from oddsmith.notation.parse.dialects import DIALECTS, OURS, Dialect
from oddsmith.notation.parse.scanner import Scanner
from oddsmith.notation.tree import (
    DiceTerm,
    Function,
    Keep,
    Node,
    Number,
    Operations,
    Which,
    is_question,
)

_COMMAND = re.compile(
    r"[/!](?:r|roll|gr|gmr|gmroll|br|broll|blindroll|sr|selfroll|pr|publicroll)(?![a-z])"
)
_ADVANTAGE = re.compile(r"(?<!\S)(?:adv|advantage|dis|disadvantage)(?!\S)")
_COMMENT_MARK = re.compile(r"[#\\]")
_WORDS = re.compile(r"[^\W\d]|[\"'(]")


class Parsed(NamedTuple):
    text: str
    tree: Node
    comment: str = ""
    remarks: tuple[str, ...] = ()
    borrowed: tuple[str, ...] = ()  # spellings that the dialect's own tool lacks
    colours: bool = False  # a modifier was read as only colouring the dice


def parse(text: str, dialect: Dialect) -> Parsed:
    """The meaning of a text. A mistake that another dialect could read says so."""
    if not isinstance(text, str):
        raise OddsmithError(f"Dice notation is text, such as '2d6+3', not {quoted(text)}.")
    try:
        return _line(text, dialect)
    except TextError as error:
        problem = error.problem + _advice(error, dialect)
        raise TextError(problem, text, error.start, error.end) from None


def other_readings(text: str, dialect: Dialect) -> Iterator[tuple[str, Parsed]]:
    """The text as read by each other dialect whose own tool can read it."""
    for name, other in DIALECTS.items():
        with suppress(OddsmithError):
            if other is not dialect and not (parsed := _line(text, other)).borrowed:
                yield name, parsed


def _advice(error: TextError, dialect: Dialect) -> str:
    from oddsmith.notation.parse.mistakes import likely_meant

    if meant := likely_meant(error):
        return meant
    for name, other in other_readings(error.text, dialect):
        if not other.comment:
            flag = "leave out --dialect" if DIALECTS[name] is OURS else f"pass --dialect {name}"
            return f" To read it as {DIALECTS[name].title} does, {flag}."
    return ""


def _line(text: str, dialect: Dialect) -> Parsed:
    if tree := everyday_roll(text, dialect):
        return Parsed(text, tree)
    from oddsmith.notation.parse.parser import expression, may_be_fraction

    NOTATION_LENGTH.check(len(text), "This roll")
    scanner = Scanner(text, dialect)
    from_chat = bool(scanner.read(_COMMAND)) or scanner.sees("[[")
    tree = expression(scanner)
    comment = ""
    if scanner.next < len(text):
        tree, comment = _last_words(scanner, tree, from_chat or dialect.free_comments)
    if dialect.whole_total and may_be_fraction(tree) and not is_question(tree):
        tree = Function("trunc", (tree,), (0, len(text)))
    borrowed = tuple(dict.fromkeys(scanner.borrowed))
    return Parsed(text, tree, comment, tuple(scanner.remarks), borrowed, scanner.colours)


def _last_words(scanner: Scanner, tree: Node, free: bool) -> tuple[Node, str]:
    """Acts on `adv` or `dis`, and gives any other words that have no # to make them a comment."""
    mark = _COMMENT_MARK.search(scanner.folded, scanner.at)
    start, end = scanner.at, mark.start() if mark else len(scanner.text)
    words = scanner.text[start:end]
    if found := _ADVANTAGE.search(scanner.folded, start, end):
        if not (doubled := _rolled_twice(tree, found[0].startswith("adv"))):
            problem = f"{found[0]} needs a roll that starts with 1d20. Write it out, as in 2d20kh1."
            raise scanner.error(problem, *found.span())
        tree, words = doubled, scanner.text[start : found.start()] + scanner.text[found.end() : end]
        if found.start() == scanner.next:
            scanner.at = found.end()
    if words.strip() and not (free and not scanner.touching and scanner.peek(_WORDS)):
        from oddsmith.notation.parse.mistakes import left_over

        raise left_over(scanner)
    return tree, " ".join(words.split())


def _rolled_twice(node: Node, keep_higher: bool) -> Node | None:
    """The roll with its leading d20 made into two, as Avrae does it."""
    if isinstance(node, Operations):
        first = _rolled_twice(node.first, keep_higher)
        return first and node._replace(first=first)
    if isinstance(node, DiceTerm) and (node.number, node.sides) == (Number(1), Number(20)):
        keep = Keep(Which(highest=1) if keep_higher else Which(lowest=1))
        return node._replace(number=Number(2), modifiers=(keep, *node.modifiers))
    return None
