"""Reads a whole line in one dialect, as from a chat: a command, the roll, then some words."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from oddsmith.errors import quoted
from oddsmith.limits import NOTATION_LENGTH
from oddsmith.notation.modifiers import Keep, Which
from oddsmith.notation.parse.dialects import OURS, Dialect
from oddsmith.notation.parse.mistakes import left_over
from oddsmith.notation.parse.nodes import may_be_fraction
from oddsmith.notation.parse.parser import statements
from oddsmith.notation.parse.scanner import Scanner, TextParameter
from oddsmith.notation.tree import (
    DiceTerm,
    FunctionCall,
    Node,
    Number,
    Operations,
    Span,
    is_question,
)

_COMMAND = re.compile(
    r"[/!](?:r|roll|gr|gmr|gmroll|br|broll|blindroll|sr|selfroll|pr|publicroll)(?![a-z])"
)
_COMMENT_MARK = re.compile(r"[#\\]")
_WORDS = re.compile(r"[^\W\d]|[\"'(]")
_UNREAD_TAIL = re.compile(r"=|d[0-9%]")
_WORD = re.compile(r"\S+")
_WORDS_BEFORE_SIGN = re.compile(r"(?:\s+[^\W\d]+)+(?=\s*[-+])")
_MORE_DICE = re.compile(r"[-+]\s*[0-9]*d[0-9%]")
_DICE = re.compile(r"\s*[0-9]*d[0-9%f]")
_MOST_BARE_LABELS = 20


class Parsed(NamedTuple):
    text: str
    tree: Node
    dialect: Dialect
    parameters: tuple[TextParameter, ...]
    comment: str
    doubts: tuple[str, ...]
    borrowed: tuple[str, ...]  # spellings that the dialect's own tool lacks
    foreign_question: bool  # a comparison was read that the tool has no way to ask
    colours: bool  # a modifier was read as only colouring the dice

    @property
    def missing(self) -> list[TextParameter]:
        return [p for p in self.parameters if not p.given and p.default is None]


def parse(
    text: str,
    dialect: Dialect,
    given: Mapping[str, Node | None] | None = None,
    labels: tuple[Span, ...] = (),
) -> Parsed:
    """`given` has the values of parameters. `labels` are bare words to pass over."""
    NOTATION_LENGTH.check(len(text), "This roll")
    scanner = Scanner(text, dialect, given or {}, labels)
    from_chat = bool(scanner.read(_COMMAND)) or scanner.sees("[[")
    scanner.free_words = from_chat or dialect.free_comments
    tree, comment = statements(scanner), ""
    if scanner.next < len(text):
        if (label := _bare_label(scanner)) and len(labels) < _MOST_BARE_LABELS:
            return parse(text, dialect, given, (*labels, label))
        tree, comment = _last_words(scanner, tree)
    if labels:
        first = text[slice(*labels[0])].strip()
        scanner.doubts.append(
            f"{quoted(first)} was taken as a label, and the dice after it were counted. A chat may"
            f" stop at it instead: to be sure, write [{first[:20]}]."
        )
    if scanner.definitions and dialect is not OURS:
        scanner.borrowed.append("names")
    if dialect.whole_total and may_be_fraction(tree) and not is_question(tree):
        tree = FunctionCall("trunc", (tree,), (0, len(text)))
    return Parsed(
        text,
        tree,
        dialect,
        tuple(scanner.parameters.values()),
        comment,
        tuple(scanner.doubts),
        tuple(dict.fromkeys(scanner.borrowed)),
        scanner.foreign_question,
        scanner.colours,
    )


def _bare_label(scanner: Scanner) -> Span | None:
    """The `slashing` of `/r 1d8 slashing + 2d6 fire`: words that more dice follow."""
    if not scanner.free_words or scanner.dialect.stops_early:
        return None
    words = _WORDS_BEFORE_SIGN.match(scanner.folded, scanner.at)
    more = words and _MORE_DICE.search(scanner.folded, words.end(), _comment_start(scanner))
    return words.span() if words and more else None


def _comment_start(scanner: Scanner) -> int:
    mark = _COMMENT_MARK.search(scanner.folded, scanner.at)
    return mark.start() if mark else len(scanner.text)


def _last_words(scanner: Scanner, tree: Node) -> tuple[Node, str]:
    """Acts on `adv` or `dis`, and gives any other words that have no # to make them a comment."""
    dialect, end = scanner.dialect, _comment_start(scanner)
    if isinstance(tree, Number) and _DICE.match(scanner.folded, end + 1):
        roll = scanner.text[end + 1 :].strip()[:40]
        problem = f"# starts a comment. To roll so many times, write repeat({tree.value}, {roll})."
        raise scanner.error(problem, end, end + 1)
    words = list(_WORD.finditer(scanner.text, scanner.at, end))
    is_comment = scanner.free_words and not scanner.touching and scanner.peek(_WORDS)
    is_comment = is_comment or (dialect.stops_early and scanner.peek(_UNREAD_TAIL))
    if dialect is OURS:  # here it is no part of a comment, so it stands alone
        asked = [word for word in words if word[0].lower() in dialect.advantage and len(words) == 1]
    else:
        asked = [word for word in words if word[0] in dialect.advantage]
    if asked and not scanner.touching:
        if doubled := _rolled_twice(tree, asked[0][0].lower().startswith("adv")):
            tree, words = doubled, [word for word in words if word not in asked]
        elif dialect is OURS:
            problem = "needs a roll that starts with 1d20. Write it out, as in 2d20kh1."
            raise scanner.error(f"{asked[0][0]} {problem}", *asked[0].span())
    if words and not is_comment:
        raise left_over(scanner)
    return tree, " ".join(word[0] for word in words)


def _rolled_twice(node: Node, keep_higher: bool) -> Node | None:
    """The roll with its leading d20 made into two, as Avrae does it."""
    if isinstance(node, Operations):
        first = _rolled_twice(node.first, keep_higher)
        return first and node._replace(first=first)
    if isinstance(node, DiceTerm) and (node.number, node.sides) == (Number(1), Number(20)):
        keep = Keep(Which(highest=1) if keep_higher else Which(lowest=1))
        return node._replace(number=Number(2), modifiers=(keep, *node.modifiers))
    return None
