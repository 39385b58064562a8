"""What each operator and function does to dice, for exact odds and for samples alike."""

import math
import operator
from collections.abc import Callable
from functools import reduce

from oddsmith.dice import Die
from oddsmith.limits import DIGITS
from oddsmith.notation.parse.scanner import AtSpan
from oddsmith.notation.tree import Link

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
FUNCTIONS: dict[str, Callable[..., Die]] = {
    "negative": operator.neg,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "trunc": math.trunc,
    "min": lambda *dice: reduce(Die.lower, dice),
    "max": lambda *dice: reduce(Die.higher, dice),
}


def operate(left: Die, link: Link, right: Die, text: str) -> Die:
    with AtSpan(text, link.span):
        result = _OPERATIONS[link.operation](left, right)
    if link.operation in ("*", "/", "//", "**"):
        _check_digits(result)
    return result


def _check_digits(die: Die) -> None:
    outcomes = list(die.weights)
    for end in (outcomes[0], outcomes[-1]):
        if max(abs(end.numerator), end.denominator) >= _TOO_LONG:
            raise DIGITS.spent("A result of this roll")
