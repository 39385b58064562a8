"""Text to syntax tree, by top-down operator precedence (Pratt, 1973).

From the loosest binding to the tightest: names given with `;`, `or`, `and`, `not` and `if`,
comparisons, sums, products, a minus sign, powers, and then dice with their modifiers.
"""

import re

from oddsmith.notation.evaluate.operations import constant
from oddsmith.notation.modifiers import SIGNS, Which
from oddsmith.notation.parse import functions, groups, mistakes, names, nodes
from oddsmith.notation.parse.amounts import read_list, read_range
from oddsmith.notation.parse.dialects import OURS
from oddsmith.notation.parse.faces import read_faces
from oddsmith.notation.parse.modifiers import read_modifiers
from oddsmith.notation.parse.scanner import AtSpan, Scanner
from oddsmith.notation.tree import (
    Among,
    Definition,
    DiceTerm,
    FunctionCall,
    If,
    Let,
    Link,
    ListedDie,
    Logic,
    Node,
    Number,
    Word,
    is_question,
)

_COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER = range(1, 6)
_BINDING = {
    **dict.fromkeys(SIGNS, _COMPARISON),
    **dict.fromkeys(["+", "-"], _SUM),
    **dict.fromkeys(["*", "/", "//", "%", "signed %"], _PRODUCT),
    "**": _POWER,
}
_OPERATOR = re.compile(r"\*\*|//|[-+*/%^]")
_FUNCTION = re.compile(r"(?!d\s*\()[a-z_]+(?=\s*\()")
_KEEP = re.compile(r"[kp][hl]?(?![a-z])")
_INLINE_COMMAND = re.compile(r"/[a-z]+\s")
_INLINE_LABEL = re.compile(r"\{[^{}]*\}")
_JOINERS = {"or": re.compile(r"or\b|\|\|"), "and": re.compile(r"and\b|&&")}
_AMONG = re.compile(r"(?:(?:not\s+)?in\b|[!=]?=|≠)(?=\s*(?:\[(?!\[)|-?\w+\s*\.\.))")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_END = re.compile(r"[)}#]|$")


def statements(scanner: Scanner) -> Node:
    """Any named rolls, and then what is made of them. The names end where it does."""
    if "=" not in scanner.folded:
        return expression(scanner)
    outer = dict(scanner.named)
    definitions: list[Definition] = []
    while True:
        start = scanner.next
        if not (name := names.naming(scanner)):
            body = expression(scanner)
            if len(scanner.named) > len(outer) and scanner.sees(";"):
                nodes.end_statements(scanner, start)
            break
        body = nodes.define(scanner, name, start, expression(scanner), definitions)
        if not scanner.take(";") or _END.match(scanner.folded, scanner.next):
            break
    scanner.named = outer
    return Let(tuple(definitions), body) if definitions else body


def expression(scanner: Scanner, joiner: str = "or") -> Node:
    operands: list[Node] = []
    start = scanner.next
    while True:
        first = scanner.next
        operand = expression(scanner, "and") if joiner == "or" else _arithmetic(scanner)
        if scanner.at == len(scanner.text) and not operands:
            return operand
        span = first, scanner.at
        is_comment = scanner.free_words and not (scanner.depth or is_question(operand))
        more = not is_comment and scanner.read(_JOINERS[joiner])
        if not (more or operands):
            return operand
        operands.append(nodes.yes_or_no(scanner, operand, joiner, span))
        if not more:
            return Logic(joiner, tuple(operands), (start, scanner.at))


def _arithmetic(scanner: Scanner, above: int = 0) -> Node:
    """The longest expression whose operators all bind more tightly than `above`."""
    opening = scanner.next
    first = _operand(scanner)
    links: list[Link] = []
    while scanner.at < len(scanner.text):
        before = scanner.at
        if above < _COMPARISON and (among := scanner.read(_AMONG)):
            return _among(scanner, nodes.chained(scanner, first, links), among, opening)
        operation = _comparison(scanner) or _operation(scanner)
        binding = _BINDING.get(operation, 0)
        if binding <= above:
            scanner.at = before
            break
        start = scanner.next
        if binding == _POWER:
            with scanner.deeper():
                operand = _arithmetic(scanner, _PRODUCT)
        else:
            operand = _arithmetic(scanner, binding)
        links.append(Link(operation, operand, (start, scanner.at)))
    return nodes.chained(scanner, first, links)


def _comparison(scanner: Scanner) -> str:
    dialect, touching = scanner.dialect, scanner.touching
    is_lone_equals = scanner.sees("=") and not scanner.sees("==")
    if is_lone_equals and dialect.stops_early and not (scanner.depth or scanner.named):
        return ""
    if sign := scanner.sign():
        scanner.foreign_question |= dialect.questions not in ("any", touching and "touching")
    return sign


def _operation(scanner: Scanner) -> str:
    if not (written := scanner.read(_OPERATOR)):
        return ""
    scanner.borrow(written, scanner.dialect.operators)
    return scanner.dialect.operators.get(written) or OURS.operators[written]


def _among(scanner: Scanner, total: Node, sign: str, start: int) -> Node:
    if scanner.sees("["):
        which = read_list(scanner, _bracketed)
    else:
        which = Which((read_range(scanner, _bracketed),))
    node = Among(total, which, (start, scanner.at))
    return node if sign in ("in", "=", "==") else FunctionCall("not", (node,), node.span)


def _operand(scanner: Scanner) -> Node:
    start = scanner.next
    opener = scanner.folded[start : start + 1]
    if opener in ("-", "+"):
        scanner.take(opener)
        with scanner.deeper():
            node = _arithmetic(scanner, _SIGN)
        if opener == "+":
            return node
        if isinstance(node, Number):
            return Number(-node.value)
        return FunctionCall("negative", (node,), (start, scanner.at))
    if opener == "i" and scanner.keyword("if"):
        return _if(scanner, start)
    if opener == "n" and scanner.keyword("not"):
        with scanner.deeper():
            first, node = scanner.next, _arithmetic(scanner)
        node = nodes.yes_or_no(scanner, node, "not", (first, scanner.at))
        return FunctionCall("not", (node,), (start, scanner.at))
    node = _word(scanner) if opener in ('"', "'") else _term(scanner, start)
    scanner.skip_labels()
    return node


def _if(scanner: Scanner, start: int) -> Node:
    """A condition with no dice is settled here, and the other branch need not be possible."""
    with scanner.deeper():
        first, condition = scanner.next, expression(scanner)
        condition = constant(nodes.yes_or_no(scanner, condition, "if", (first, scanner.at)))
        holds = bool(condition.value) if isinstance(condition, Number) else None
        if not scanner.keyword("then"):
            raise mistakes.no_keyword(scanner, "then")
        scanner.unchecked += holds is False
        then = expression(scanner)
        scanner.unchecked += (holds is True) - (holds is False)
        if scanner.keyword("elif"):
            otherwise = _if(scanner, scanner.at)
        elif scanner.keyword("else"):
            otherwise = expression(scanner)
        else:
            raise mistakes.no_keyword(scanner, "else")
        scanner.unchecked -= holds is True
    if holds is None:
        return If(condition, then, otherwise, (start, scanner.at))
    return then if holds else otherwise


def _word(scanner: Scanner) -> Word:
    start = scanner.next
    if not scanner.read(_QUOTED):
        raise scanner.error('This quotation mark is never closed. Write a word like "miss".')
    if not (text := scanner.text[start + 1 : scanner.at - 1].strip()):
        raise scanner.error(
            'There is nothing between these marks. Write a word like "miss".', start
        )
    return Word(text)


def _term(scanner: Scanner, start: int) -> Node:
    node: Node
    may_be_spaced = not scanner.dialect.stops_early
    if (number := scanner.number()) is not None:
        node = Number(number)
    elif scanner.take("[["):
        node = _inline_roll(scanner, start)
    elif scanner.take("("):
        members = _members(scanner, ")", start)
        if len(members) > 1 or scanner.peek(_KEEP):
            return _group(scanner, members, "(", start)
        node = members[0]
        if scanner.dialect.stops_early and scanner.last_name < start and not scanner.depth:
            return node
    elif scanner.take("{"):
        return _group(scanner, _members(scanner, "}", start), "{", start)
    elif (name := scanner.peek(_FUNCTION)) in OURS.functions:
        node = _call(scanner, name, start)
    elif length := names.leading_name(scanner):
        may_be_spaced = names.is_known(scanner, scanner.typed(length))
        node = names.take_name(scanner, length)
    elif name:
        raise mistakes.no_function(scanner, name)
    elif names.starts_die(scanner, start):
        return _dice(scanner, Number(1), start)
    else:
        raise mistakes.no_operand(scanner)
    scanner.skip_labels()
    is_dice = (may_be_spaced or scanner.touching) and names.starts_die(scanner, scanner.at)
    return _dice(scanner, node, start) if is_dice else node


def _dice(scanner: Scanner, number: Node, start: int) -> Node:
    scanner.take("d")
    sides = _sides(scanner)
    modifiers, ending = read_modifiers(scanner, _bracketed, of_dice=True)
    return nodes.dice(scanner, DiceTerm(number, sides, modifiers, (start, scanner.at)), ending)


def _sides(scanner: Scanner) -> Node | ListedDie:
    start = scanner.next
    if (number := scanner.number()) is not None:
        return Number(number)
    if scanner.touching and (length := names.joined_name(scanner, start)):
        return names.take_name(scanner, length)
    for letter, ours in OURS.dice.items():
        if scanner.take(letter):
            if letter not in scanner.dialect.dice:
                scanner.borrowed.append(f"d{letter.upper()}")
            die = scanner.dialect.dice.get(letter, ours)
            return Number(die) if isinstance(die, int) else die
    if scanner.take("[["):
        return _inline_roll(scanner, start)
    if scanner.sees("("):
        return _bracketed(scanner)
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
        return groups.group_of_totals([node], (), (start, scanner.at))
    return node


def _bracketed(scanner: Scanner) -> Node:
    start = scanner.next
    scanner.take("(")
    return _inside(scanner, ")", start)


def _inside(scanner: Scanner, closer: str, start: int) -> Node:
    with scanner.deeper():
        node = statements(scanner)
    if not scanner.take(closer):
        raise mistakes.not_closed(scanner, closer, start)
    return node


def _members(scanner: Scanner, closer: str, start: int) -> list[Node]:
    with scanner.deeper():
        members = [statements(scanner)]
        while scanner.take(",") and not scanner.sees(closer):
            members.append(statements(scanner))
    if not scanner.take(closer):
        raise mistakes.not_closed(scanner, closer, start)
    return members


def _group(scanner: Scanner, members: list[Node], opener: str, start: int) -> Node:
    dialect = scanner.dialect
    if opener not in dialect.groups:
        scanner.borrowed.append("{a,b}" if opener == "{" else "(a,b)")
    is_list = len(members) > 1 or scanner.folded[start : scanner.at - 1].rstrip().endswith(",")
    pooled = dialect.pools_dice if opener == "{" else isinstance(members[0], DiceTerm)
    if (
        pooled
        and not is_list
        and "!" in dialect.modifiers
        and scanner.folded.startswith("!=", scanner.at)
    ):
        raise mistakes.explode_or_differ(scanner)
    modifiers, ending = read_modifiers(scanner, _bracketed, of_dice=False)
    span = start, scanner.at
    with AtSpan(scanner.text, span):
        if pooled and not is_list:
            group = groups.group_of_dice(members[0], modifiers, span)
        else:
            group = groups.group_of_totals(members, modifiers, span)
        return nodes.ended(scanner, group, ending, span)


def _call(scanner: Scanner, name: str, start: int) -> Node:
    scanner.take(name)
    scanner.borrow(name, scanner.dialect.functions)
    opened = scanner.next
    scanner.take("(")
    arguments = _members(scanner, ")", opened)
    with AtSpan(scanner.text, span := (start, scanner.at)):
        functions.check_arguments(name, len(arguments))
        if name != "repeat":
            return nodes.call(scanner, name, arguments, span)
        times = arguments[0] if scanner.unchecked else functions.checked_repeat(*arguments)
    modifiers, ending = read_modifiers(scanner, _bracketed, of_dice=False)
    with AtSpan(scanner.text, span := (start, scanner.at)):
        group = groups.group_of_totals(arguments[1:], modifiers, span, times)
        return nodes.ended(scanner, group, ending, span)
