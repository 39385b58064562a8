"""Python's arithmetic and comparisons on columns, wherever 64 bits give just what Python does."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from oddsmith.rules.batches.columns import Column, Record, form, is_sequence
from oddsmith.rules.batches.store import LARGEST

Operator = Callable[[Any, Any], Any]

_BITWISE = (operator.and_, operator.or_, operator.xor)
_BITS = LARGEST.bit_length()


class NoShortcutError(Exception):
    """This is a job for Python itself."""


def is_number(column: Column) -> bool:
    kind = type(column)
    return kind is np.ndarray or kind is bool or (kind is int and -LARGEST <= column <= LARGEST)


def whole(column: Column) -> Column:
    """True and False as 1 and 0."""
    if not is_number(column):
        raise NoShortcutError
    return column.astype(np.int64, copy=False) if type(column) is np.ndarray else int(column)


def calculated(operate: Operator, left: Column, right: Column) -> Column:
    if operate in _BITWISE and form(left) is bool and form(right) is bool:
        return operate(left, right)
    left, right = whole(left), whole(right)
    if operate in (operator.floordiv, operator.mod):
        insist(np.all(right))
    elif operate is operator.mul:
        insist(_size(left) * _size(right) <= LARGEST)
    elif operate in (operator.lshift, operator.rshift, operator.pow):
        insist(np.min(right) >= 0 and (most := _size(right)) < _BITS)
        insist(operate is operator.rshift or operate(_size(left), most) <= LARGEST)
    else:
        insist(operate in (operator.add, operator.sub, *_BITWISE))
        result = operate(left, right)
        insist(_size(result) <= LARGEST)
        return result
    return operate(left, right)


def compared(test: Operator, left: Column, right: Column) -> Column:
    if is_number(left) and is_number(right):
        return test(left, right)
    if test is operator.ne:
        return negated(compared(operator.eq, left, right))
    kinds = kind_of(left), kind_of(right)
    if kinds[0] is not kinds[1] or not is_sequence(kinds[0]):
        raise NoShortcutError
    lefts, rights = items_of(left), items_of(right)
    # The first items that differ decide, and failing those, the lengths.
    result = test(len(lefts), len(rights))
    for pair in reversed(list(zip(lefts, rights, strict=False))):
        result = where(compared(operator.eq, *pair), result, compared(test, *pair))
    return result


def negated(truth: Column) -> Column:
    return ~truth if type(truth) is np.ndarray else not truth


def where(truth: Column, yes: Column, no: Column) -> Column:
    if type(truth) is bool:
        return yes if truth else no
    if is_number(yes) and form(yes) is form(no):
        return np.where(truth, yes, no)
    kind = kind_of(yes)
    insist(kind is tuple and kind_of(no) is tuple and len(items_of(yes)) == len(items_of(no)))
    pairs = zip(items_of(yes), items_of(no), strict=True)
    return Record(kind, [where(truth, *pair) for pair in pairs])


def extreme(beats: Operator, items: Sequence[Column]) -> Column:
    """`max` or `min`: the first item that no other beats."""
    insist(items)
    return reduce(lambda best, item: where(compared(beats, item, best), item, best), items)


def in_order(items: Sequence[Column], beats: Operator) -> list[Column]:
    """Insertion sort as a sorting network. It is stable, as `sorted` is."""
    found = list(items)
    for last in range(1, len(found)):
        for at in range(last, 0, -1):
            first, second = found[at - 1 : at + 1]
            swaps = compared(beats, second, first)
            found[at - 1 : at + 1] = where(swaps, second, first), where(swaps, first, second)
    return found


def places(index: Column, length: int) -> Column:
    """An index into a sequence of this length, counted from its start."""
    index = whole(index)
    insist(-length <= np.min(index) and np.max(index) < length)
    return index % length


def kind_of(column: Column) -> Any:
    return column.kind if type(column) is Record else type(column)


def items_of(column: Column) -> Sequence[Column]:
    return column.items if type(column) is Record else column


def _size(numbers: Column) -> int:
    return abs(numbers) if type(numbers) is int else max(-int(numbers.min()), int(numbers.max()))


def insist(condition: object) -> None:
    if not condition:
        raise NoShortcutError
