"""What each operator and function does to dice and to plain results, in odds and samples alike."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any

from oddsmith.dice.die import Die, die_of, ways_of
from oddsmith.dice.distribution.ways import Ways
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import DIGITS
from oddsmith.notation.modifiers import SIGNS, Value, settled
from oddsmith.notation.parse.scanner import AtSpan
from oddsmith.notation.tree import (
    Among,
    FunctionCall,
    Link,
    Logic,
    Node,
    Number,
    Operations,
    Word,
    children,
    simplest,
)

Sure = Value | str  # a result that is certain, which is much quicker to work with than its die

_TOO_LONG = 10**DIGITS.value


def _signed_remainder(left: Die, right: Die) -> Die:
    """JavaScript's %, which takes the sign of the left side."""
    if left.min is not None and left.min >= 0:
        return left % abs(right)
    return left.map(lambda n: n % abs(right) if n >= 0 else -(-n % abs(right)))


_OPERATIONS: dict[str, Callable[[Die, Die], Die]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "signed %": _signed_remainder,
    "**": operator.pow,
    "=": lambda left, right: +left.equals(right),
    "!=": lambda left, right: +left.differs(right),
    "<": lambda left, right: +(left < right),
    "<=": lambda left, right: +(left <= right),
    ">": lambda left, right: +(left > right),
    ">=": lambda left, right: +(left >= right),
}
_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    **SIGNS,
}
_BY_DIVISOR: dict[str, Callable[[Any, Any], Any]] = {
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
}
_FUNCTIONS: dict[str, Callable[..., Die]] = {
    "negative": operator.neg,
    "not": lambda die: +die.equals(0),
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "trunc": math.trunc,
    "min": lambda *dice: reduce(Die.lower, dice),
    "max": lambda *dice: reduce(Die.higher, dice),
}


_ON_SURE: dict[str, Callable[..., Sure]] = {
    "negative": operator.neg,
    "not": lambda value: int(not value),
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": min,
    "max": max,
}


def as_die(result: Sure | Die) -> Die:
    return result if isinstance(result, Die) else die_of(Ways({result: 1}, 1))


def simplified(die: Die) -> Sure | Die:
    ways = ways_of(die)
    sure: Sure = ways.first
    return sure if len(ways.weights) == 1 and not ways.tail else die


def need_numbers(result: Sure | Die) -> None:
    last = ways_of(result).last if isinstance(result, Die) else result  # words sort last
    if isinstance(last, str):
        raise OddsmithError(
            f"A number is needed here, but this can be the word {quoted(last)}. A word can only be"
            " the result, or be compared with = and !=."
        )


def operate(left: Sure | Die, link: Link, right: Sure | Die, text: str) -> Sure | Die:
    operation = link.operation
    if not isinstance(left, Die | str) and not isinstance(right, Die | str):
        function = _ON_NUMBERS.get(operation) or (right and _BY_DIVISOR.get(operation))
        if function:
            return _checked(simplest(+function(left, right)))
    with AtSpan(text, link.span):
        if operation not in ("=", "!="):
            need_numbers(left)
            need_numbers(right)
        result = _OPERATIONS[operation](as_die(left), as_die(right))
    if operation in ("*", "/", "//", "**"):
        _checked(ways_of(result).first)
        _checked(ways_of(result).last)
    return simplified(result)


def apply(function: str, arguments: list[Sure | Die]) -> Sure | Die:
    for argument in arguments:
        need_numbers(argument)
    if function in _ON_SURE and not any(isinstance(argument, Die) for argument in arguments):
        return _ON_SURE[function](*arguments)
    return simplified(_FUNCTIONS[function](*map(as_die, arguments)))


def constant(node: Node) -> Node:
    """The number that a node comes to if nothing in it is rolled, and otherwise the node."""
    with suppress(OddsmithError):  # it is refused later, with its place, if it is ever needed
        if not isinstance(value := _sure(node), Die | str | None):
            return Number(value)
    return node


def _sure(node: Node) -> Sure | Die | None:
    if isinstance(node, Number | Word):
        return node[0]
    if not isinstance(node, Operations | Logic | Among | FunctionCall):
        return None
    values = []
    for part in children(node):
        if (value := _sure(part)) is None:
            return None
        values.append(value)
    if isinstance(node, Operations):
        for link, value in zip(node.links, values[1:], strict=True):
            values[0] = operate(values[0], link, value, "")
        return values[0]
    if isinstance(node, Logic):
        return int((all if node.operation == "and" else any)(values))
    if isinstance(node, Among):
        is_number = len(values) == 1 and not isinstance(values[0], Die | str)
        return int(node.which.matches(settled(values[0]))) if is_number else None
    return apply(node.function, values) if node.function in _FUNCTIONS else None


def _checked(number: Value) -> Value:
    if not -_TOO_LONG < number.numerator < _TOO_LONG or number.denominator >= _TOO_LONG:
        raise DIGITS.spent("A result of this roll")
    return number
