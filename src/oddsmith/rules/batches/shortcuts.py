"""Runs an assignment on whole columns, if all of it is arithmetic, short tuples and state calls.

Nothing here runs any of the user's code, so an attempt can be dropped half way.
"""

import ast
import dataclasses
import inspect
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from oddsmith.rules.batches import arithmetic, columns
from oddsmith.rules.batches.arithmetic import (
    NoShortcutError,
    calculated,
    compared,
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
from oddsmith.rules.batches.scopes import MISSING, Scope, is_like, listed
from oddsmith.rules.batches.store import FLAT, NESTED, Store
from oddsmith.rules.states import first_call, is_state

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Pow: operator.pow, ast.LShift: operator.lshift, ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_SCALARS = (int, bool, str, float, type(None))
_REARRANGERS = (enumerate, zip, reversed, range)
_LIST_METHODS = ("append", "extend", "insert", "pop", "reverse", "sort")


class UnevenError(Exception):
    """There is a shortcut for each group of rows that agree in this array."""

    def __init__(self, by: Ints) -> None:
        self.by = by


class Shortcut:
    """One attempt. With `spread`, coded tuples are taken apart, at some cost for each."""

    def __init__(
        self, scope: Scope, variables: dict[str, Column], size: int, store: Store, spread: bool
    ) -> None:
        self.scope, self.variables, self.size, self.store = scope, variables, size, store
        self.spread = spread
        self.changed: list[str] = []  # the variables whose lists were changed in place

    def run(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign([target], ast.Call(ast.Attribute(ast.Name(name), method)) as call) if (
                method in _LIST_METHODS and name in self.variables
            ):
                self._assign(target, self._change(name, method, call))
            case ast.Assign([target], value):
                self._assign(target, self.value(value), is_shared=_may_share(value))
            case ast.AugAssign(ast.Name(name), op, value):
                if columns.can_change(self.variables[name], self.store):
                    self.changed.append(name)
                self.variables[name] = self._binary(op, self.variables[name], self.value(value))
            case _:
                raise NoShortcutError

    def _assign(self, target: ast.expr, value: Column, is_shared: bool = False) -> None:
        match target:
            case ast.Name(name) if not (is_shared and columns.can_change(value, self.store)):
                self.variables[name] = value
            case ast.Tuple(targets) | ast.List(targets):
                items = self._items(value)
                for at in [at for at, x in enumerate(targets) if isinstance(x, ast.Starred)]:
                    rest = slice(at, len(items) - len(targets) + at + 1)
                    _insist(rest.stop >= at)
                    items[rest] = [self._made(list, items[rest])]
                _insist(len(items) == len(targets))
                for inner, item in zip(targets, items, strict=True):
                    self._assign(inner.value if isinstance(inner, ast.Starred) else inner, item)
            case ast.Subscript(ast.Name(name), index) if name in self.variables:
                items = self._list(name)
                at = arithmetic.places(self._plain(self.value(index)), len(items))
                items = [where(at == n, value, item) for n, item in enumerate(items)]
                self.variables[name] = self._made(list, items)
            case _:
                raise NoShortcutError

    def _change(self, name: str, method: str, call: ast.Call) -> Column:
        items, (given, words) = self._list(name), self._arguments(call)
        result = None
        if method == "sort":
            items = self._sorted(items, *given, **words)
        else:
            if method == "extend":
                given = list(map(self._items, given))
            elif given and method != "append":
                given[0] = self._constant(given[0])
            result = getattr(items, method)(*given, **words)
        self.variables[name] = self._made(list, items)
        return result

    def _list(self, name: str) -> list[Column]:
        """The items of a list that is about to be changed."""
        _insist(kind_of(sequence := self._opened(self.variables[name])) is list)
        self.changed.append(name)
        return self._items(sequence)

    def value(self, node: ast.expr) -> Column:
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name) if name in self.variables:
                return self.variables[name]
            case ast.Name() | ast.Attribute() if (known := self._meaning(node)) is not MISSING:
                self.store.keep(known)
                return known
            case ast.Attribute(owner, name):
                record = self._opened(self.value(owner))
                return self._fields(record)[name]
            case ast.BinOp(left, op, right):
                return self._binary(op, self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self._binary(ast.Sub(), 0, self.value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                _insist(columns.form(number := self.value(operand)) is int)
                return calculated(operator.sub, -1, number)
            case ast.UnaryOp(ast.Not()) | ast.Compare():
                return self.truth(node)
            case ast.BoolOp(op, [first, *rest]):
                held, more = self.value(first), ast.BoolOp(op, rest) if rest[1:] else rest[0]
                is_final = (
                    self._truth(held) if isinstance(op, ast.Or) else negated(self._truth(held))
                )
                return held if is_final is True else where(is_final, held, self.value(more))
            case ast.IfExp(test, yes, no):
                if type(truth := self.truth(test)) is bool:
                    return self.value(yes if truth else no)
                return where(truth, self.value(yes), self.value(no))
            case ast.Tuple(parts) | ast.List(parts):
                return self._made(tuple if isinstance(node, ast.Tuple) else list, self._all(parts))
            case ast.ListComp():
                return self._made(list, self._comprehended(node))
            case ast.Subscript(owner, index):
                return self._part(self._opened(self.value(owner)), index)
            case ast.Call():
                return self._call(node)
        raise NoShortcutError

    def truth(self, node: ast.expr) -> Column:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return negated(self.truth(operand))
            case ast.BoolOp(op, parts):
                is_or = isinstance(op, ast.Or)
                found: Column = not is_or
                for part in parts:
                    if found is not is_or:
                        found = (operator.or_ if is_or else operator.and_)(found, self.truth(part))
                return found
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [right]):
                return self._compare(op, self.value(left), self._iterated(right))
            case ast.Compare(left, ops, rights):
                sides = [self.value(side) for side in (left, *rights)]
                return reduce(operator.and_, map(self._compare, ops, sides, sides[1:]))
        return self._truth(self.value(node))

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
        _insist(is_sequence(kind := kind_of(left)))
        if operate is operator.mul:
            _insist((times := self._constant(right)) <= WIDEST)
            return self._made(kind, self._items(left) * times)
        _insist(operate is operator.add and kind_of(right := self._opened(right)) is kind)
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
        _insist(all(getattr(result, "rule", MISSING) is None for result in results))
        codes = np.array(list(map(self.store.code, results)))
        terms = results[0] if len(results) == 1 else Coded(codes[of_row])
        return Onward(call.rule, call.arguments, terms)

    def _part(self, sequence: Column, index: ast.expr) -> Column:
        items = self._items(sequence)
        if isinstance(index, ast.Slice):
            bounds = (index.lower, index.upper, index.step)
            part = slice(*(x and self._constant(self.value(x)) for x in bounds))
            _insist(is_sequence(kind_of(sequence)))
            return self._made(kind_of(sequence), items[part])
        at = arithmetic.places(self._plain(self.value(index)), len(items))
        if type(at) is int:
            return items[at]
        if len(set(map(columns.form, items))) > 1 or not is_number(items[0]):
            raise UnevenError(at) if type(sequence) is Record else NoShortcutError
        if VARYING.isdisjoint(map(type, items)):
            return np.array(items, dtype=np.int64 if type(items[0]) is int else bool)[at]
        return reduce(lambda found, n: where(at == n, items[n], found), range(len(items)), items[0])

    def _call(self, node: ast.Call) -> Column:
        function = self._meaning(node.func)
        if function is bool and len(node.args) == 1 and not node.keywords:
            return self.truth(node.args[0])
        if is_state(function):
            given, words = self._arguments(node)
            rule, signature = _state(function)
            (bound := signature.bind(*given, **words)).apply_defaults()
            for default in bound.arguments.values():
                if type(default) not in VARYING:
                    self.store.code(default)
            return Onward(rule, list(bound.arguments.values()), columns.placeholder(None))
        if function is MISSING and isinstance(node.func, ast.Attribute):
            method = self._METHODS[node.func.attr]
            given, words = self._arguments(node)
            return method(self, self.value(node.func.value), *given, **words)
        if isinstance(function, type) and (names := field_names(function)):
            given, words = self._arguments(node)
            (bound := inspect.signature(function).bind(*given, **words)).apply_defaults()
            return self._made(function, [bound.arguments[name] for name in names])
        builtin = self._BUILTINS[function]
        given, words = self._arguments(node)
        return builtin(self, *given, **words)

    def _arguments(self, call: ast.Call) -> tuple[list[Column], dict[str, Column]]:
        words = {word.arg or "**": self.value(word.value) for word in call.keywords}
        function = self._meaning(call.func)
        if call.args[1:] or not any(function is x for x in self._CONSUMERS):
            return self._all(call.args), words
        return [self._iterated(argument) for argument in call.args], words

    def _all(self, nodes: Sequence[ast.expr]) -> list[Column]:
        found: list[Column] = []
        for node in nodes:
            is_starred = isinstance(node, ast.Starred)
            found += self._items(self._iterated(node.value)) if is_starred else [self.value(node)]  # type: ignore[attr-defined]
        return found

    def _iterated(self, node: ast.expr) -> Column:
        """As `value`, for something that is only gone through, so that a tuple can stand for it."""
        if isinstance(node, ast.GeneratorExp):
            return self._made(tuple, self._comprehended(node))
        function = self._meaning(node.func) if isinstance(node, ast.Call) else None
        if not (isinstance(node, ast.Call) and any(function is x for x in _REARRANGERS)):
            return self.value(node)
        given = [self._iterated(argument) for argument in node.args]
        given = [self._constant(x) if is_number(x) else self._items(x) for x in given]
        words = {word.arg or "**": self._constant(self.value(word.value)) for word in node.keywords}
        found = listed(function(*given, **words))
        are_tuples = function is zip or function is enumerate
        return self._made(tuple, [self._made(tuple, x) for x in found] if are_tuples else found)

    def _comprehended(self, node: ast.ListComp | ast.GeneratorExp) -> list[Column]:
        [loop] = node.generators
        outer, found = self.variables, []
        for item in self._items(self._iterated(loop.iter)):
            self.variables = dict(self.variables)
            self._assign(loop.target, item)
            _insist(type(truth := self.truth(ast.BoolOp(ast.And(), loop.ifs))) is bool)
            found += [self.value(node.elt)] if truth else []
        self.variables = outer
        return found

    def _meaning(self, node: ast.expr) -> Any:
        """A comprehension's variable can hide a global."""
        is_hidden = getattr(getattr(node, "value", node), "id", "") in self.variables
        return MISSING if is_hidden else self.scope.meaning(node)

    # --- The forms of a column

    def _plain(self, column: Column) -> Column:
        _insist(type(column) is not Unknown)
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
        _insist(
            self.spread and np.frombuffer(self.store.kinds, np.int8)[column.codes].max() < NESTED
        )
        of_row, examples = grouped([column.codes], self.size)
        values = columns.real(columns.take(column, examples), len(examples), self.store)
        if type(opened := columns.column_of(values, self.store, spread=True)) is Record:
            return columns.take(opened, of_row)
        _insist(all(is_sequence(type(value)) and len(value) <= WIDEST for value in values))
        raise UnevenError(np.array(list(map(len, values)))[of_row])

    def _items(self, column: Column) -> list[Column]:
        kind = kind_of(column := self._opened(column))
        _insist(
            kind in (list, range) or kind is tuple or (field_names(kind) and kind.__base__ is tuple)
        )
        if type(column) is not Record:
            _insist(len(column) <= 4 * WIDEST and self.store.kinds[self.store.code(column)] <= FLAT)
        return list(items_of(column))

    def _fields(self, record: Column) -> dict[str, Column]:
        names = field_names(kind_of(record))
        items = record.items if type(record) is Record else [getattr(record, x) for x in names]
        return dict(zip(names, items, strict=True))

    def _made(self, kind: Any, items: Sequence[Column]) -> Column:
        _insist(not any(columns.can_change(item, self.store) for item in items))
        if is_sequence(kind) and VARYING.isdisjoint(map(type, items)):
            return kind(items)
        _insist(len(items) <= WIDEST)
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
        _insist(np.min(found) >= 0)
        return found

    def _is_like(self, column: Column, sort: tuple[type, bool]) -> bool:
        _insist(type(column := self._plain(column)) is not Coded)
        if type(column) is Record:
            return bool(sort == (column.kind, True))
        return is_like(columns.example(column, self.store), sort)

    def _replaced(self, record: Column, /, **changes: Column) -> Column:
        fields = self._fields(record := self._opened(record))
        _insist(fields and fields.keys() >= changes.keys())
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


@lru_cache(maxsize=256)
def _state(function: Any) -> tuple[Any, inspect.Signature]:
    return first_call(function, {}).rule, inspect.signature(function)


def _may_share(node: ast.expr) -> bool:
    """Whether an expression can give a list that some variable holds too."""
    return isinstance(node, ast.Name | ast.BoolOp | ast.IfExp | ast.Attribute) or (
        isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("max", "min", "sum")
    )


def _insist(condition: object) -> None:
    if not condition:
        raise NoShortcutError
