"""Numbers that remember what was asked of them, so that one run stands for many positions.

This is concolic execution (Godefroid, Klarlund and Sen, DART). An ability is run at one position,
with each space behind a `WatchedInt`. Sums stay formulas, and each comparison is noted with its
answer. Anything else notes the number's whole value, which is always right. The ability must then
do the same at every position that gives the same answers.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

# A number; `(None, k)` for the k-th space; or an operator and its two operands.
Formula = Any
Answers = dict[Formula, int]

_LARGEST = 2**30  # formulas are worked out in 32 bits
_MOST_TERMS = 64


class WatchedInt:
    """Stands for the whole number `_value`, which is never further from 0 than `_bound`."""

    __slots__ = ("_answers", "_bound", "_formula", "_terms", "_value")
    __array_ufunc__ = None  # NumPy's numbers then leave the arithmetic to us

    def __init__(
        self, value: int, formula: Formula, bound: int, terms: int, answers: Answers
    ) -> None:
        self._value, self._formula, self._answers = value, formula, answers
        self._bound, self._terms = bound, terms

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # for isinstance
        return int

    def __index__(self) -> int:
        self._answers[self._formula] = self._value
        return self._value

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__index__(), name)

    def __bool__(self) -> bool:
        return bool(_compared(operator.ne, self, 0))

    def __neg__(self) -> Any:
        return _combined(operator.sub, 0, self, self._answers)

    def __pos__(self) -> "WatchedInt":
        return self

    def __abs__(self) -> Any:
        return -self if _compared(operator.lt, self, 0) else self


class WatchedSpaces(tuple[int, ...]):
    """Asks whether a space is taken as one question, where a tuple would ask of each rival."""

    def __contains__(self, space: object) -> bool:
        rivals: Any = self
        if type(space) not in (int, WatchedInt) or {*map(type, rivals)} != {WatchedInt}:
            return tuple.__contains__(self, space)
        answers = rivals[0]._answers
        hits = (_combined(_equal, rival, space, answers) for rival in rivals)
        return bool(reduce(operator.add, hits))


def watched(spaces: Sequence[int], track: int, answers: Answers) -> tuple[Any, ...]:
    """The spaces of one position, noting in `answers` what is asked of them."""
    return tuple(WatchedInt(space, (None, k), track, 1, answers) for k, space in enumerate(spaces))


def worked_out(formula: Formula, space: Callable[[int], Any]) -> Any:
    """A formula's value, given the k-th space: as a number, or as an array for many positions."""
    if type(formula) is not tuple:
        return formula
    if formula[0] is None:
        return space(formula[1])
    return formula[0](worked_out(formula[1], space), worked_out(formula[2], space))


def furthest(spaces: Sequence[int]) -> int:
    """As `max`, but as one formula, where `max` would ask which of each two is the larger."""
    most: Any = spaces[0]
    for space in spaces[1:]:
        known: Any = next((each for each in (most, space) if type(each) is WatchedInt), None)
        most = (
            max(most, space) if known is None else _combined(_larger, most, space, known._answers)
        )
    return most  # type: ignore[no-any-return]


def _larger(one: Any, other: Any) -> Any:
    return one + (other - one) * (other > one)


def _equal(one: Any, other: Any) -> Any:
    return (one == other) * 1


def _plain(number: Any) -> Any:
    return number.__index__() if type(number) is WatchedInt else number


def _parts(number: Any, answers: Answers) -> tuple[Any, Formula, Any, int] | None:
    """The value, formula, bound and terms of an operand. None if it cannot be in a formula."""
    if type(number) is WatchedInt and number._answers is answers:
        return number._value, number._formula, number._bound, number._terms
    number = _plain(number)  # one from an earlier run, which the ability had cached
    if type(number) in (int, bool, float) and abs(number) < _LARGEST:
        return number, number, abs(number), 1
    return None


def _compared(test: Callable[[Any, Any], Any], number: WatchedInt, other: Any) -> Any:
    if other is None or type(other) is str:
        return NotImplemented
    if (parts := _parts(other, number._answers)) is None:
        return test(_plain(number), _plain(other))
    answer = number._answers[test, number._formula, parts[1]] = test(number._value, parts[0])
    return answer


def _combined(how: Callable[[Any, Any], Any], left: Any, right: Any, answers: Answers) -> Any:
    if how in (operator.floordiv, operator.mod):
        right = _plain(right)  # at another position it might be 0
    one, other = _parts(left, answers), _parts(right, answers)
    if one and other and type(value := how(one[0], other[0])) is int:
        bound = one[2] * other[2] if how is operator.mul else one[2] + other[2]
        if bound < _LARGEST and (terms := one[3] + other[3]) <= _MOST_TERMS:
            if tuple not in (type(one[1]), type(other[1])):
                return value
            formula = how, one[1], other[1]
            if how is operator.add and type(other[1]) is int and _adds_a_number(one[1]):
                formula, terms = (how, one[1][1], one[1][2] + other[1]), one[3]
            return WatchedInt(value, formula, bound, terms, answers)
    return how(_plain(left), _plain(right))


def _adds_a_number(formula: Formula) -> bool:
    return formula[0] is operator.add and type(formula[2]) is int


def _teach(name: str, method: Callable[..., Any]) -> None:
    setattr(WatchedInt, f"__{name}__", method)


for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    _how = getattr(operator, _name)
    _teach(_name, lambda a, b, how=_how: _compared(how, a, b))
for _name in ("add", "sub", "mul", "floordiv", "mod"):
    _how = getattr(operator, _name)
    _teach(_name, lambda a, b, how=_how: _combined(how, a, b, a._answers))
    _teach(f"r{_name}", lambda a, b, how=_how: _combined(how, b, a, a._answers))
for _name in ("truediv", "pow", "lshift", "rshift", "and", "or", "xor", "divmod"):
    _how = getattr(operator, f"__{_name}__", divmod)
    _teach(_name, lambda a, b, how=_how: how(_plain(a), _plain(b)))
    _teach(f"r{_name}", lambda a, b, how=_how: how(_plain(b), _plain(a)))
for _how in (int, float, hash, str, repr, format, round, math.floor, math.ceil, math.trunc):
    _teach(_how.__name__, lambda a, *more, how=_how: how(_plain(a), *more))
