"""Runs an assignment on whole columns, if all of it is arithmetic, short tuples and state calls.

Nothing here runs any of the user's code, so an attempt can be dropped half way.
"""

import ast
import inspect
import operator
from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any

from oddsmith.rules.batches import arithmetic, columns
from oddsmith.rules.batches.arithmetic import (
    NoShortcutError,
    calculated,
    insist,
    is_number,
    kind_of,
    negated,
    where,
)
from oddsmith.rules.batches.columns import (
    VARYING,
    Column,
    Onward,
    field_names,
)
from oddsmith.rules.batches.operations import ColumnOperations
from oddsmith.rules.batches.program.nodes import among
from oddsmith.rules.batches.program.scopes import MISSING, StepScope, listed
from oddsmith.rules.batches.store import Store
from oddsmith.rules.states import first_call, is_state

_REARRANGERS = (enumerate, zip, reversed, range)
_LIST_METHODS = ("append", "extend", "insert", "pop", "reverse", "sort")


class Shortcut(ColumnOperations):
    """One attempt."""

    def __init__(
        self, scope: StepScope, variables: dict[str, Column], size: int, store: Store, spread: bool
    ) -> None:
        super().__init__(size, store, spread)
        self.scope, self.variables = scope, variables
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
                    insist(rest.stop >= at)
                    items[rest] = [self._made(list, items[rest])]
                insist(len(items) == len(targets))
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
        insist(kind_of(sequence := self._opened(self.variables[name])) is list)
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
            case ast.Tuple(parts) | ast.List(parts):
                return self._made(tuple if isinstance(node, ast.Tuple) else list, self._all(parts))
            case ast.ListComp():
                return self._made(list, self._comprehended(node))
            case ast.Subscript(owner, ast.Slice(lower, upper, step)):
                bounds = [bound and self.value(bound) for bound in (lower, upper, step)]
                return self._sliced(self._opened(self.value(owner)), bounds)
            case ast.Subscript(owner, index):
                return self._indexed(self._opened(self.value(owner)), self.value(index))
            case ast.Call():
                return self._call(node)
        return self._operated(node)

    def _operated(self, node: ast.expr) -> Column:
        match node:
            case ast.BinOp(left, op, right):
                return self._binary(op, self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self._binary(ast.Sub(), 0, self.value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                insist(columns.form(number := self.value(operand)) is int)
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
        if call.args[1:] or not among(function, self._CONSUMERS):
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
        if not (
            isinstance(node, ast.Call) and among(function := self._meaning(node.func), _REARRANGERS)
        ):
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
            insist(type(truth := self.truth(ast.BoolOp(ast.And(), loop.ifs))) is bool)
            found += [self.value(node.elt)] if truth else []
        self.variables = outer
        return found

    def _meaning(self, node: ast.expr) -> Any:
        """A comprehension's variable can hide a global."""
        is_hidden = getattr(getattr(node, "value", node), "id", "") in self.variables
        return MISSING if is_hidden else self.scope.meaning(node)


@lru_cache(maxsize=256)
def _state(function: Any) -> tuple[Any, inspect.Signature]:
    return first_call(function, {}).rule, inspect.signature(function)


def _may_share(node: ast.expr) -> bool:
    """Whether an expression can give a list that some variable holds too."""
    return isinstance(node, ast.Name | ast.BoolOp | ast.IfExp | ast.Attribute) or (
        isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("max", "min", "sum")
    )
