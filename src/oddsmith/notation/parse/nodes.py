"""Makes nodes from the parts that the parser has read, and refuses those that make no sense."""

import re

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import NAMED_ROLLS
from oddsmith.notation.evaluate.operations import constant
from oddsmith.notation.modifiers import MIRRORED, SIGNS, Condition, Keep, Which, scores
from oddsmith.notation.parse import functions, groups, terms
from oddsmith.notation.parse.dialects import OURS, Ending, Matches
from oddsmith.notation.parse.scanner import WORD, AtSpan, Scanner, TextParameter
from oddsmith.notation.tree import (
    Among,
    Definition,
    DiceTerm,
    FunctionCall,
    Group,
    Link,
    ListedDie,
    Name,
    Node,
    Number,
    Operations,
    Span,
    Word,
    amount_of,
    has_dice,
    is_question,
    walk,
)

_PLAIN_NUMBER = re.compile(r"\s*-?[0-9.]+\s*")
_SIGN = re.compile(r"[<>=≤≥]")
_ALL_KEPT = "Where fewer dice are rolled than are to be kept, dropped or rerolled, all of them are."


def define(
    scanner: Scanner, name: str, start: int, value: Node, definitions: list[Definition]
) -> Node:
    """Gives the name its meaning. A plain number is a default, which a setting replaces."""
    value = constant(value)
    written = scanner.folded[start : scanner.at].partition("=")[2]
    spelling, given = scanner.given.get(name.casefold(), ("", None))
    if spelling != name and spelling in WORD.findall(scanner.text):
        spelling, given = "", None  # that setting is for another name, in other capitals
    if isinstance(value, Number) and _PLAIN_NUMBER.fullmatch(written):
        span = start, start + len(name)
        scanner.parameters[name] = TextParameter(name, span, given is not None, value.value)
        value = given or value
    elif spelling == name:
        raise scanner.error(
            f"{name} is given a value from outside, as by {Option('settings')}, and is also named"
            " here. Give this roll another name.",
            start,
        )
    if not isinstance(value, Number | Word):
        scanner.definitions += 1
        NAMED_ROLLS.check(scanner.definitions, "This roll")
        pool = groups.as_pool(value, (start, scanner.at))
        named = Name(name, start, is_question(value), pool is not None)
        definitions.append(Definition(named, value, pool))
        value = named
    scanner.named[name] = value
    return value


def end_statements(scanner: Scanner, start: int) -> None:
    """Passes over a last semicolon, and refuses any other after what is not a naming."""
    end = scanner.at
    scanner.take(";")
    if scanner.folded[scanner.next : scanner.next + 1] not in ")}#":
        problem = "Only a named roll goes before a semicolon, as in r = d20; r + r."
        raise scanner.error(f"{problem} Ask separate questions as separate rolls.", start, end)


def chained(scanner: Scanner, first: Node, links: list[Link]) -> Node:
    if len(links) < 2 or links[-2].operation not in SIGNS or not scanner.dialect.ranges:
        return Operations(first, tuple(links)) if links else first
    *earlier, low, high = links
    first = Operations(first, tuple(earlier)) if earlier else first
    in_order = low.operation[0] == high.operation[0] in "<>"
    if in_order and not (is_question(first) or has_dice(first) or has_dice(high.operand)):
        start = Condition(MIRRORED[low.operation], amount_of(constant(first)))
        end = Condition(high.operation, amount_of(constant(high.operand)))
        return Among(low.operand, Which((start, end), all_of=True), low.span)
    raise scanner.error(
        "Two comparisons in a row must be a range between numbers, as in 5 <= 2d6 <= 9."
        " To count the dice that reach a target, write 5d10cs>=8 >= 3.",
        low.span[0],
    )


def yes_or_no(scanner: Scanner, node: Node, word: str, span: Span) -> Node:
    """Anything but 0 is yes. So `d6 and d8` and `r = 1 or 2` always hold, and cannot be meant."""
    scanner.borrow(word, (word,) if scanner.dialect is OURS else ())
    written = scanner.text[slice(*span)]
    is_total = (
        isinstance(node, DiceTerm) and isinstance(node.sides, Number) and not scores(node.modifiers)
    )
    if is_total or isinstance(node, Word) or _PLAIN_NUMBER.fullmatch(written):
        advice = {"and": " To add, write +.", "or": " For any of several, write r in [1, 2]."}
        problem = f'"{word}" needs a yes-or-no question, such as d20 >= 10, not {quoted(written)}.'
        raise scanner.error(problem + advice.get(word, ""), *span)
    return node


def dice(scanner: Scanner, term: DiceTerm, ending: Ending | None) -> Node:
    number, sides, modifiers, span = term
    if not isinstance(number, Number) or term.rolled_sides or scanner.dialect.rounds_counts:
        number = _count(scanner, number, span)
        sides = sides if isinstance(sides, ListedDie) else _count(scanner, sides, span)
        term = DiceTerm(number, sides, modifiers, span)
    with AtSpan(scanner.text, span):
        if isinstance(number, Word) or isinstance(sides, Word):
            raise OddsmithError("Dice need a number here, not a word.")
        return ended(scanner, term if scanner.unchecked else terms.checked_dice(term), ending, span)


def ended(scanner: Scanner, total: Node, ending: Ending | None, span: Span) -> Node:
    """Dice or a group, once checked for size, with the margin or count of sets that ends them."""
    if not scanner.unchecked:
        _check_size(scanner, total.first if isinstance(total, Operations) else total, span)
    if ending is None:
        return total
    if isinstance(ending, Matches):
        pool = groups.pool_argument(total, "mt", span)
        if ending.which.conditions:
            pool = Group((pool,), True, (Keep(ending.which),), span)
        return FunctionCall("matches", (pool,), span, ending.size)
    ((sign, target, _),) = ending.which.conditions
    assert not isinstance(target, str)
    goal = target if isinstance(target, tuple) else Number(target)
    ahead, behind = (goal, total) if "<" in sign else (total, goal)
    return Operations(ahead, (Link("-", behind, span),))


def call(scanner: Scanner, name: str, arguments: list[Node], span: Span) -> Node:
    if scanner.unchecked:
        return FunctionCall(name, tuple(arguments), span)
    node = functions.call(name, arguments, span)
    if name == "count" and not node.which.conditions and _SIGN.search(scanner.folded, *span):
        raise OddsmithError(
            "This sign belongs to a modifier, which leaves count with no condition."
            " Put a space before the sign that is meant for count, as in count(5d6! >= 5)."
        )
    return node


def may_be_fraction(node: Node) -> bool:
    if isinstance(node, FunctionCall) and node.function in ("floor", "ceil", "round", "trunc"):
        return False
    for part in walk(node):
        if isinstance(part, Number) and part.value.denominator != 1:
            return True
        if isinstance(part, Operations) and any(
            link.operation in ("/", "**") for link in part.links
        ):
            return True
    return False


def _count(scanner: Scanner, node: Node, span: Span) -> Node:
    """A number of dice or of sides."""
    if scanner.dialect.rounds_counts and may_be_fraction(node):
        node = FunctionCall("round", (node,), span)
    return constant(node)


def _check_size(scanner: Scanner, pool: Node, span: Span) -> None:
    """A pool whose size is a parameter may run short, so that a sweep can start from one die."""
    try:
        terms.check_size(pool)
    except OddsmithError:
        if scanner.last_name < span[0]:
            raise
        scanner.doubts.append(_ALL_KEPT)
