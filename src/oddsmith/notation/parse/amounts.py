"""Reads the numbers in modifiers, and lists of conditions: `3`, `K`, `(10+5)`, `[1, 4..6]`."""

import re
from collections.abc import Callable

from oddsmith.notation.evaluate.operations import constant
from oddsmith.notation.modifiers import Amount, Condition, Which
from oddsmith.notation.parse import mistakes, names
from oddsmith.notation.parse.scanner import WORD, Scanner
from oddsmith.notation.tree import Node, Word, amount_of

Bracketed = Callable[[Scanner], Node]  # reads an expression in round brackets

_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_LISTED = re.compile(r"[-+*/<>=≤≥(),.\s\w]+")


def read_amount(scanner: Scanner, bracketed: Bracketed, joined: bool = False) -> "Amount | None":
    """A number, a name or brackets. `joined` says that it comes straight after a modifier."""
    if (number := scanner.number() if joined else scanner.signed_number()) is not None:
        return number
    if joined and not scanner.touching:
        return None
    start = scanner.next
    if scanner.sees("("):
        node = bracketed(scanner)
    elif (
        length := names.joined_name(scanner, start) if joined else names.name_in_condition(scanner)
    ):
        node = names.take_name(scanner, length)
    else:
        return None
    if isinstance(node, Word):
        raise scanner.error(f"A number is needed here, not the word {node.text!r}.", start)
    return amount_of(constant(node))


def read_condition(scanner: Scanner, bracketed: Bracketed) -> Condition:
    sign = scanner.sign() or "="
    if (target := read_amount(scanner, bracketed)) is None:
        raise scanner.error(
            "A condition on each die needs a plain number, a name or brackets here, as in >=5."
            " To compare the total instead, put a space before the sign."
        )
    return Condition(sign, target)


def sees_list(scanner: Scanner) -> bool:
    """Whether square brackets hold a list, where they could also hold a label such as `[fire]`."""
    found = _BRACKETS.match(scanner.folded, scanner.next)
    if not found or not _LISTED.fullmatch(inside := found[1]):
        return False
    unknown = [
        w for w in WORD.finditer(scanner.text, *found.span(1)) if not names.is_known(scanner, w[0])
    ]
    is_numbers = any(sign in inside for sign in ("..", "<", ">", "=")) or not unknown
    return is_numbers or any(item.strip().isdigit() for item in inside.split(","))


def read_list(scanner: Scanner, bracketed: Bracketed) -> Which:
    start = scanner.next
    scanner.borrow("lists", ("lists",) if scanner.dialect.listed_faces else ())
    scanner.take("[")
    conditions = [read_range(scanner, bracketed)]
    while scanner.take(","):
        conditions.append(read_range(scanner, bracketed))
    if scanner.sees("-"):
        raise scanner.error("A range is written with two dots, as in [2..5].")
    if not scanner.take("]"):
        raise mistakes.not_closed(scanner, "]", start)
    return Which(tuple(conditions))


def read_range(scanner: Scanner, bracketed: Bracketed) -> Condition:
    """`2..5`, or one condition."""
    start = scanner.next
    first = read_condition(scanner, bracketed)
    if first.sign != "=" or not scanner.take(".."):
        return first
    typed = scanner.last_name
    if (last := read_amount(scanner, bracketed)) is None:
        raise scanner.error("A range needs its last number, as in 2..5.")
    is_written = scanner.last_name == typed < start
    if (
        is_written
        and isinstance(last, int)
        and isinstance(first.target, int)
        and last < first.target
    ):
        raise scanner.error("A range runs from its lower number up, as in 2..5.", start)
    return Condition("..", first.target, last)
