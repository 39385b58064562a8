"""Operators, built-in functions and methods, on columns of numbers and of short tuples."""

import ast
import dataclasses
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from oddsmith.rules.batches import arithmetic, columns
from oddsmith.rules.batches.arithmetic import (
    NoShortcutError,
    calculated,
    compared,
    insist,
    is_number,
    items_of,
    kind_of,
    negated,
    where,
    whole,
)
from oddsmith.rules.batches.columns import (
    VARYING,
    WIDEST,
    Coded,
    Column,
    Ints,
    Onward,
    Record,
    Unknown,
    field_names,
    is_sequence,
)
from oddsmith.rules.batches.grouping import grouped
from oddsmith.rules.batches.program.scopes import MISSING, is_like, listed
from oddsmith.rules.batches.store import FLAT, NESTED, Store

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Pow: operator.pow, ast.LShift: operator.lshift, ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_SCALARS = (int, bool, str, float, type(None))


class UnevenError(Exception):
    """There is a shortcut for each group of rows that agree in this array."""

    def __init__(self, by: Ints) -> None:
        self.by = by


class ColumnOperations:
    """With `spread`, coded tuples are taken apart, at some cost for each."""

    def __init__(self, size: int, store: Store, spread: bool) -> None:
        self.size, self.store, self.spread = size, store, spread

    def _truth(self, value: Column) -> Column:
        if is_number(value := self._plain(value)):
            return value != 0
        return bool(value) if type(value) in _SCALARS else bool(self._items(value))

    def _compare(self, op: ast.cmpop, left: Column, right: Column) -> Column:
        left, right = self._plain(left), self._plain(right)
        if isinstance(op, ast.In | ast.NotIn):
            found = reduce(operator.or_, self._matches(right, left), False)
            return found if isinstance(op, ast.In) else negated(found)
        if type(left) in _SCALARS and type(right) in _SCALARS:
            return _OPERATORS[type(op)](left, right)
        return compared(_OPERATORS[type(op)], self._opened(left), self._opened(right))

    def _matches(self, sequence: Column, wanted: Column) -> list[Column]:
        return [self._compare(ast.Eq(), item, wanted) for item in self._items(sequence)]

    def _binary(self, op: ast.operator, left: Column, right: Column) -> Column:
        operate, left, right = _OPERATORS[type(op)], self._plain(left), self._plain(right)
        if is_number(left) and is_number(right):
            return calculated(operate, left, right)
        if (type(left) is Onward) != (type(right) is Onward):
            return self._scaled(operate, left, right)
        left = self._opened(left)
        insist(is_sequence(kind := kind_of(left)))
        if operate is operator.mul:
            insist((times := self._constant(right)) <= WIDEST)
            return self._made(kind, self._items(left) * times)
        insist(operate is operator.add and kind_of(right := self._opened(right)) is kind)
        return self._made(kind, self._items(left) + self._items(right))

    def _scaled(self, operate: Any, left: Column, right: Column) -> Onward:
        """The placeholders' own arithmetic is used, once for each different pair of operands."""
        call = left if type(left) is Onward else right
        pair = [side.terms if side is call else side for side in (left, right)]
        of_row, examples = grouped(columns.arrays(pair), self.size)
        pairs = columns.real_rows(
            [columns.take(x, examples) for x in pair], len(examples), self.store
        )
        results = [operate(*operands) for operands in pairs]
        insist(all(getattr(result, "rule", MISSING) is None for result in results))
        codes = np.array(list(map(self.store.code, results)))
        terms = results[0] if len(results) == 1 else Coded(codes[of_row])
        return Onward(call.rule, call.arguments, terms)

    def _sliced(self, sequence: Column, bounds: Sequence[Column]) -> Column:
        insist(is_sequence(kind := kind_of(sequence)))
        part = slice(*(None if bound is None else self._constant(bound) for bound in bounds))
        return self._made(kind, self._items(sequence)[part])

    def _indexed(self, sequence: Column, index: Column) -> Column:
        items = self._items(sequence)
        at = arithmetic.places(self._plain(index), len(items))
        if type(at) is int:
            return items[at]
        if len(set(map(columns.form, items))) > 1 or not is_number(items[0]):
            raise UnevenError(at) if type(sequence) is Record else NoShortcutError
        if VARYING.isdisjoint(map(type, items)):
            return np.array(items, dtype=np.int64 if type(items[0]) is int else bool)[at]
        return reduce(lambda found, n: where(at == n, items[n], found), range(len(items)), items[0])

    # --- The forms of a column

    def _plain(self, column: Column) -> Column:
        insist(type(column) is not Unknown)
        return columns.decoded(column.codes, self.store) if type(column) is Coded else column

    def _constant(self, column: Column) -> int:
        number = whole(self._plain(column))
        if type(number) is np.ndarray and (number != number[0]).any():
            raise UnevenError(number)
        return int(np.ravel(number)[0])

    def _opened(self, column: Column) -> Column:
        """With a column for each item, if it holds tuples."""
        if type(column := self._plain(column)) is not Coded:
            return column
        insist(
            self.spread and np.frombuffer(self.store.kinds, np.int8)[column.codes].max() < NESTED
        )
        of_row, examples = grouped([column.codes], self.size)
        values = columns.real(columns.take(column, examples), len(examples), self.store)
        if type(opened := columns.column_of(values, self.store, spread=True)) is Record:
            return columns.take(opened, of_row)
        insist(all(is_sequence(type(value)) and len(value) <= WIDEST for value in values))
        raise UnevenError(np.array(list(map(len, values)))[of_row])

    def _items(self, column: Column) -> list[Column]:
        kind = kind_of(column := self._opened(column))
        insist(
            kind in (list, range) or kind is tuple or (field_names(kind) and kind.__base__ is tuple)
        )
        if type(column) is not Record:
            insist(len(column) <= 4 * WIDEST and self.store.kinds[self.store.code(column)] <= FLAT)
        return list(items_of(column))

    def _fields(self, record: Column) -> dict[str, Column]:
        names = field_names(kind_of(record))
        items = record.items if type(record) is Record else [getattr(record, x) for x in names]
        return dict(zip(names, items, strict=True))

    def _made(self, kind: Any, items: Sequence[Column]) -> Column:
        insist(not any(columns.can_change(item, self.store) for item in items))
        if is_sequence(kind) and VARYING.isdisjoint(map(type, items)):
            return kind(items)
        insist(len(items) <= WIDEST)
        return Record(kind, items)

    # --- Built-in functions and methods

    def _sum(self, items: Column, start: Column = 0) -> Column:
        return reduce(lambda a, b: self._binary(ast.Add(), a, b), self._items(items), start)

    def _extreme(self, beats: Any, given: Sequence[Column]) -> Column:
        items = given if len(given) > 1 else self._items(given[0])
        return arithmetic.extreme(beats, list(map(self._opened, items)))

    def _sorted(self, items: Sequence[Column], *, reverse: Column = False) -> list[Column]:
        return arithmetic.in_order(items, operator.gt if self._constant(reverse) else operator.lt)

    def _index(self, sequence: Column, wanted: Column) -> Column:
        found: Column = -1
        for at, is_match in reversed(list(enumerate(self._matches(sequence, wanted)))):
            found = where(is_match, at, found)
        insist(np.min(found) >= 0)
        return found

    def _is_like(self, column: Column, sort: tuple[type, bool]) -> bool:
        insist(type(column := self._plain(column)) is not Coded)
        if type(column) is Record:
            return bool(sort == (column.kind, True))
        return is_like(columns.example(column, self.store), sort)

    def _replaced(self, record: Column, /, **changes: Column) -> Column:
        fields = self._fields(record := self._opened(record))
        insist(fields and fields.keys() >= changes.keys())
        return self._made(kind_of(record), list((fields | changes).values()))

    _BUILTINS: dict[Any, Callable[..., Column]] = {  # noqa: RUF012
        abs: lambda self, x: abs(whole(self._plain(x))),
        int: lambda self, x: whole(self._plain(x)),
        len: lambda self, x: len(self._items(x)),
        sum: _sum,
        max: lambda self, *given: self._extreme(operator.gt, given),
        min: lambda self, *given: self._extreme(operator.lt, given),
        any: lambda self, x: reduce(operator.or_, map(self._truth, self._items(x)), False),
        all: lambda self, x: reduce(operator.and_, map(self._truth, self._items(x)), True),
        list: lambda self, x: self._made(list, self._items(x)),
        tuple: lambda self, x: self._made(tuple, self._items(x)),
        listed: lambda self, x: self._made(tuple, self._items(x)),
        sorted: lambda self, x, **how: self._made(list, self._sorted(self._items(x), **how)),
        divmod: lambda self, a, b: self._made(
            tuple, [self._binary(op, a, b) for op in (ast.FloorDiv(), ast.Mod())]
        ),
        dataclasses.replace: _replaced,
        is_like: _is_like,
    }
    _CONSUMERS = (sum, max, min, any, all, list, tuple, listed, sorted)
    _METHODS: dict[str, Callable[..., Column]] = {  # noqa: RUF012
        "count": lambda self, x, wanted: sum(map(whole, self._matches(x, wanted))),
        "index": _index,
        "_replace": _replaced,
    }
