"""Tells names from dice: in `NdSkhK` the capitals are names, and the rest is notation.

A name that has a value wins over any spelling of dice. One that has none is still read, as the
number 1, so that a text's parameters can be listed before anything is known about them.
Capitals matter in the names that a text gives, so that `s` and `S` can differ, but not in settings.
"""

import re

from oddsmith.notation.parse.dialects import OURS, first_spelling
from oddsmith.notation.parse.scanner import WORD, Scanner, TextParameter
from oddsmith.notation.tree import Node, Number

KEYWORDS = ("if", "then", "else", "elif", "and", "or", "not", "in")

_DIE = re.compile(r"dc|\s*d(?![a-eg-z_])")  # 3dc and 4 dF are dice; "damage" and "5 DC" are not
_BEFORE_DICE = re.compile(r"[^\W\d]+?(?=[dD][0-9])|(?:[A-Z]+|[a-z])(?=d[A-Z%(\[])")
_CAPITALS = re.compile(r"[A-Z][A-Z_]*")
_LETTERS = re.compile(r"[a-z_]{0,24}")
_NUMBERED_DIE = re.compile(r"d[0-9%]")
_OPERAND = re.compile(r"\s+(?:\w+|\")")
_NAMING = re.compile(r"([^\W\d]\w*)\s*=(?![=<>])")
_PLAIN_NUMBER = re.compile(r"\s*-?[0-9.]+\s*(?:;\s*)?")
_PUNCTUATION = re.compile(r"""[(){};,#]|"[^"]*"|'[^']*'|\[[^\[\]]*\]""")


def is_known(scanner: Scanner, name: str) -> bool:
    return name in scanner.named or name.casefold() in scanner.given


def take_name(scanner: Scanner, length: int) -> Node:
    """What the next so many characters stand for."""
    name, start = scanner.typed(length), scanner.next
    scanner.last_name, scanner.at = start, start + length
    if name in scanner.named:
        return scanner.named[name]
    value = scanner.setting(name)
    scanner.parameters.setdefault(name, TextParameter(name, (start, scanner.at), value is not None))
    scanner.unchecked += value is None
    return value or Number(1)


def starts_die(scanner: Scanner, at: int) -> bool:
    if _DIE.match(scanner.folded, at):
        return True
    return scanner.folded.startswith("d", at) and bool(joined_name(scanner, at + 1))


def leading_name(scanner: Scanner) -> int:
    """The length of the name that starts a term here, or 0."""
    word, start = scanner.peek(WORD), scanner.next
    end = start + len(word)
    if not word or word in KEYWORDS or scanner.folded.startswith(("d(", "d[", "d%"), start):
        return 0
    if is_known(scanner, scanner.typed(len(word))) or _is_difficulty(scanner, word):
        return len(word)
    for name in sorted([*scanner.named, *scanner.given], key=len, reverse=True):
        size = len(name)
        if (
            word[size:][:1] == "d"
            and is_known(scanner, scanner.typed(size))
            and starts_die(scanner, start + size)
        ):
            return size
    if starts_die(scanner, start) or word in OURS.functions:
        return 0
    if before := _BEFORE_DICE.match(scanner.text, start):
        return len(before[0])
    following = _OPERAND.match(scanner.folded, end)
    is_prose = following and following[0].strip() not in KEYWORDS and not scanner.free_words
    is_alone = word == scanner.folded.strip()
    return 0 if is_prose or is_alone or scanner.folded[end:].lstrip()[:1] == "(" else len(word)


def joined_name(scanner: Scanner, at: int) -> int:
    """The length of a name that is joined to a `d` or a modifier, or 0. Here case matters."""
    text = scanner.text
    if not text[at : at + 1].isalpha():
        return 0
    known = [*scanner.named, *(name for name, _ in scanner.given.values())]
    for name in sorted(known, key=len, reverse=True):
        if text.startswith(name, at) and _ends_name(scanner, at + len(name)):
            return len(name)
    if not (capitals := _CAPITALS.match(text, at)) or text[at - 1].isupper():
        return 0
    if _is_notation(scanner, at):
        return 0
    if _ends_name(scanner, capitals.end()):
        return len(capitals[0])
    word = WORD.match(text, at)
    return len(word[0]) if word and word[0].isalpha() else 0


def name_in_condition(scanner: Scanner) -> int:
    """The length of the name after the sign of `cs>=T`, or in a list, or 0."""
    word = scanner.peek(WORD)
    if is_known(scanner, scanner.typed(len(word))) or word == "dc":
        return len(word)
    if word in KEYWORDS or _DIE.match(word):
        return 0
    return joined_name(scanner, scanner.next) or len(word)


def naming(scanner: Scanner) -> str:
    """The name that the text is about to give to a roll, having read up to the roll, or else ""."""
    if not (found := _NAMING.match(scanner.folded, start := scanner.next)):
        return ""
    word, name = found[1], scanner.text[slice(*found.span(1))]
    if not _semicolon_follows(scanner, found.end()):
        # With nothing after it, `damage = 2d6` is a naming, and `d6 = 3` or `AC = 15` a question.
        is_new = name not in scanner.parameters and not is_known(scanner, name)
        is_word = not starts_die(scanner, start) and not _BEFORE_DICE.match(scanner.text, start)
        if (
            scanner.depth
            or not (is_new and is_word)
            or _PLAIN_NUMBER.fullmatch(scanner.folded, found.end())
        ):
            return ""
        if again := re.compile(rf"(?<![\w!]){name}(?!\w)").search(scanner.text, found.end()):
            problem = f"End the roll that is named {name} with a semicolon, as in r = d20; r + r."
            raise scanner.error(problem, *again.span())
    if word in KEYWORDS:
        raise scanner.error(f"{name} is a word of the notation. Use another name.", *found.span(1))
    if name in scanner.named:
        problem = f"{name} already names a roll. Give this one a name of its own."
        raise scanner.error(problem, *found.span(1))
    scanner.at = found.end()
    return name


def _semicolon_follows(scanner: Scanner, at: int) -> bool:
    """Whether one ends this expression, with something more to come."""
    depth = 0
    for mark in _PUNCTUATION.finditer(scanner.folded, at) if ";" in scanner.folded else ():
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if depth < 0 or (not depth and mark[0] in ";,#"):
            return mark[0] == ";" and scanner.folded[mark.end() :].lstrip()[:1] not in ")}#"
    return False


def _is_difficulty(scanner: Scanner, word: str) -> bool:
    """Beside numbered dice, the DC of `d20+5 >= DC` is no coin, even before it has a value."""
    if word != "dc" or not _NUMBERED_DIE.search(scanner.folded):
        return False
    compared = scanner.folded[: scanner.next].rstrip().endswith(tuple("<>=≤≥"))
    return compared or scanner.text.startswith("DC", scanner.next)


def _ends_name(scanner: Scanner, at: int) -> bool:
    """Only modifiers can be joined to the end of a name."""
    if letters := _letters(scanner, at):
        return bool(first_spelling(letters, scanner.dialect))
    return not scanner.folded[at : at + 1].isalnum()


def _is_notation(scanner: Scanner, at: int) -> bool:
    """Whether these capitals only spell dice or modifiers: `4dF`, `2d20kH`, `4d6!KH`."""
    pair = scanner.folded[at - 1 : at + 1]
    if pair in ("df", "dc") or pair in OURS.modifiers:
        return _ends_name(scanner, at + 1) or scanner.folded[at + 1 : at + 2].isdigit()
    return pair[0] == "!" and bool(first_spelling(_letters(scanner, at), scanner.dialect))


def _letters(scanner: Scanner, at: int) -> str:
    found = _LETTERS.match(scanner.folded, at)
    return found[0] if found else ""
