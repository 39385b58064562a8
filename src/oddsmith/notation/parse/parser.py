"""Text to syntax tree, by top-down operator precedence (Pratt, 1973)."""

import re

from oddsmith.errors import unknown
from oddsmith.notation.parse import mistakes, terms
from oddsmith.notation.parse.dialects import OURS, POOL_FUNCTIONS, Ending, Matches
from oddsmith.notation.parse.faces import read_faces
from oddsmith.notation.parse.modifiers import read_modifiers
from oddsmith.notation.parse.scanner import AtSpan, Scanner
from oddsmith.notation.tree import (
    SIGNS,
    Condition,
    DiceTerm,
    Function,
    Group,
    Keep,
    Link,
    ListedDie,
    Node,
    Number,
    Operations,
    Span,
    Within,
    walk,
)

_COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER = range(1, 6)
_BINDING = {
    **dict.fromkeys(SIGNS, _COMPARISON),
    **dict.fromkeys(["+", "-"], _SUM),
    **dict.fromkeys(["*", "/", "//", "%", "signed %"], _PRODUCT),
    "**": _POWER,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPERATOR = re.compile(r"\*\*|//|[-+*/%^]")
_FUNCTION = re.compile(r"(?!d\s*\()[a-z_]+(?=\s*\()")
_DIE = re.compile(r"dc|\s*d(?![a-eg-z_])")  # 3dc and 4 dF are dice; "damage" and "5 DC" are not
_KEEP = re.compile(r"[kp][hl]?(?![a-z])")
_INLINE_COMMAND = re.compile(r"/[a-z]+\s")
_INLINE_LABEL = re.compile(r"\{[^{}]*\}")


def expression(scanner: Scanner, above: int = 0) -> Node:
    """The longest expression whose operators all bind more tightly than `above`."""
    first = _operand(scanner)
    links: list[Link] = []
    while True:
        before = scanner.at
        operation = scanner.sign() or _operation(scanner)
        binding = _BINDING.get(operation, 0)
        if binding <= above:
            scanner.at = before
            return _chained(scanner, first, links)
        start = scanner.next
        if binding == _POWER:
            with scanner.deeper():
                operand = expression(scanner, _PRODUCT)
        else:
            operand = expression(scanner, binding)
        links.append(Link(operation, operand, (start, scanner.at)))


def _operation(scanner: Scanner) -> str:
    if not (written := scanner.read(_OPERATOR)):
        return ""
    scanner.borrow(written, scanner.dialect.operators)
    return scanner.dialect.operators.get(written) or OURS.operators[written]


def _chained(scanner: Scanner, first: Node, links: list[Link]) -> Node:
    if len(links) < 2 or links[-2].operation not in SIGNS or not scanner.dialect.ranges:
        return Operations(first, tuple(links)) if links else first
    low, high = links[-2:]
    in_order = low.operation[0] == high.operation[0] in "<>"
    last = high.operand
    if len(links) == 2 and in_order and isinstance(first, Number) and isinstance(last, Number):
        start = Condition(_MIRRORED[low.operation], first.value)
        return Within(low.operand, (start, Condition(high.operation, last.value)))
    raise scanner.error(
        "Two comparisons in a row must be a range between numbers, as in 5 <= 2d6 <= 9."
        " To count the dice that reach a target, write 5d10cs>=8 >= 3.",
        low.span[0],
    )


def _operand(scanner: Scanner) -> Node:
    start = scanner.next
    if (negative := scanner.take("-")) or scanner.take("+"):
        with scanner.deeper():
            node = expression(scanner, _SIGN)
        if not negative:
            return node
        if isinstance(node, Number):
            return Number(-node.value)
        return Function("negative", (node,), (start, scanner.at))
    node = _term(scanner, start)
    scanner.skip_labels()
    return node


def _term(scanner: Scanner, start: int) -> Node:
    node: Node
    if (number := scanner.number()) is not None:
        node = Number(number)
    elif scanner.take("[["):
        node = _inline_roll(scanner, start)
    elif scanner.take("("):
        members = _members(scanner, ")", start)
        if len(members) > 1 or scanner.peek(_KEEP):
            return _group(scanner, members, "(", start)
        node = members[0]
    elif scanner.take("{"):
        return _group(scanner, _members(scanner, "}", start), "{", start)
    elif name := scanner.read(_FUNCTION):
        node = _call(scanner, name, start)
    elif _DIE.match(scanner.folded, scanner.next):
        node = Number(1)
    else:
        raise mistakes.no_operand(scanner)
    scanner.skip_labels()
    return _dice(scanner, node, start) if _DIE.match(scanner.folded, scanner.at) else node


def _dice(scanner: Scanner, number: Node, start: int) -> Node:
    scanner.take("d")
    sides = _sides(scanner)
    if scanner.dialect.rounds_counts:
        number = _rounded(number, (start, scanner.at))
        sides = sides if isinstance(sides, ListedDie) else _rounded(sides, (start, scanner.at))
    modifiers, ending = read_modifiers(scanner, of_dice=True)
    dice = DiceTerm(number, sides, modifiers, (start, scanner.at))
    with AtSpan(scanner.text, dice.span):
        return _ended(ending, terms.checked_dice(dice), dice.span)


def _rounded(node: Node, span: Span) -> Node:
    return Function("round", (node,), span) if may_be_fraction(node) else node


def _sides(scanner: Scanner) -> Node | ListedDie:
    start = scanner.next
    if (number := scanner.number()) is not None:
        return Number(number)
    for letter, ours in OURS.dice.items():
        if scanner.take(letter):
            if letter not in scanner.dialect.dice:
                scanner.borrowed.append(f"d{letter.upper()}")
            die = scanner.dialect.dice.get(letter, ours)
            return Number(die) if isinstance(die, int) else die
    if scanner.take("[["):
        return _inline_roll(scanner, start)
    if scanner.take("("):
        return _inside(scanner, ")", start)
    if scanner.take("["):
        if not scanner.dialect.listed_faces:
            scanner.borrowed.append("d[...]")
        return read_faces(scanner, start)
    raise mistakes.no_sides(scanner)


def _inline_roll(scanner: Scanner, start: int) -> Node:
    """`[[2d6]]` is one total, whose dice are out of reach of any group around it."""
    scanner.read(_INLINE_COMMAND)
    node = _inside(scanner, "]]", start)
    if scanner.touching:
        scanner.read(_INLINE_LABEL)
    if scanner.depth and not isinstance(node, Number):
        return terms.group_of_totals([node], (), (start, scanner.at))
    return node


def _inside(scanner: Scanner, closer: str, start: int) -> Node:
    with scanner.deeper():
        node = expression(scanner)
    if not scanner.take(closer):
        raise mistakes.not_closed(scanner, closer, start)
    return node


def _members(scanner: Scanner, closer: str, start: int) -> list[Node]:
    with scanner.deeper():
        members = [expression(scanner)]
        while scanner.take(",") and not scanner.sees(closer):
            members.append(expression(scanner))
    if not scanner.take(closer):
        raise mistakes.not_closed(scanner, closer, start)
    return members


def _group(scanner: Scanner, members: list[Node], opener: str, start: int) -> Node:
    dialect = scanner.dialect
    if opener not in dialect.groups:
        scanner.borrowed.append("{a,b}" if opener == "{" else "(a,b)")
    ends_in_comma = scanner.folded[start : scanner.at - 1].rstrip().endswith(",")
    modifiers, ending = read_modifiers(scanner, of_dice=False)
    span = start, scanner.at
    first, *others = members
    pooled = dialect.pools_dice if opener == "{" else isinstance(first, DiceTerm)
    with AtSpan(scanner.text, span):
        if pooled and not others and not ends_in_comma:
            return _ended(ending, terms.group_of_dice(first, modifiers, span), span)
        return _ended(ending, terms.group_of_totals(members, modifiers, span), span)


def _ended(ending: Ending | None, total: Node, span: Span) -> Node:
    if ending is None:
        return total
    if isinstance(ending, Matches):
        pool = terms.pool_argument(total, "mt", span)
        if ending.which.conditions:
            pool = Group((pool,), True, (Keep(ending.which),), span)
        return Function("matches", (pool,), span, ending.size)
    (condition,) = ending.which.conditions
    target = Number(condition.number)
    ahead, behind = (target, total) if "<" in condition.sign else (total, target)
    return Operations(ahead, (Link("-", behind, span),))


def _call(scanner: Scanner, name: str, start: int) -> Node:
    if name not in OURS.functions:
        raise scanner.error(str(unknown("function", name, OURS.functions)), start)
    scanner.borrow(name, scanner.dialect.functions)
    opened = scanner.next
    scanner.take("(")
    arguments = _members(scanner, ")", opened)
    span = start, scanner.at
    if problem := mistakes.wrong_arguments(name, len(arguments)):
        raise scanner.error(problem, start)
    if name in POOL_FUNCTIONS:
        with AtSpan(scanner.text, span):
            arguments = [terms.pool_argument(argument, name, span) for argument in arguments]
    return Function(name, tuple(arguments), span)


def may_be_fraction(node: Node) -> bool:
    if isinstance(node, Function) and node.function in ("floor", "ceil", "round", "trunc"):
        return False
    for part in walk(node):
        if isinstance(part, Number) and part.value.denominator != 1:
            return True
        if isinstance(part, Operations) and any(
            link.operation in ("/", "**") for link in part.links
        ):
            return True
    return False
