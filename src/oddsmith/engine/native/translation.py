"""Writes a kernel out in LLVM's language.

A kernel is `if`, `while` and `for` over numbers and slices of arrays. Whole numbers have 64 bits,
indexes are not checked, and a variable that is ever given a float is a float throughout.
"""

import ast
import inspect
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

TRUTH, WHOLE, FLOAT = _WIDENING = ir.IntType(1), ir.IntType(64), ir.DoubleType()

_ON_FLOATS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_ON_WHOLES = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitOr: "or_"}
_TESTS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


class _Span(NamedTuple):
    """An array, or a slice of one."""

    start: Any
    length: Any
    dtype: np.dtype[Any]


def translated(kernel: Callable[..., int], signature: Sequence[str]) -> str:
    """A function of the same name, which takes each array as its address and its length."""
    tree: Any = ast.parse(inspect.getsource(kernel)).body[0]
    types: dict[Any, Any] = {}
    while True:
        writer = _Writer(module := ir.Module(), tree, signature, kernel.__globals__, types)
        writer.block(tree.body)
        if not writer.has_widened:
            return str(module)


def _stored_type(dtype: np.dtype[Any]) -> Any:
    return FLOAT if dtype.kind == "f" else ir.IntType(8 * dtype.itemsize)


def _widest(*types: Any) -> Any:
    return max(types, key=_WIDENING.index)


class _Writer:
    def __init__(
        self,
        module: Any,
        tree: ast.FunctionDef,
        signature: Sequence[str],
        constants: dict[str, Any],
        types: dict[Any, Any],
    ) -> None:
        dtypes = [np.dtype(name.removesuffix("[]")) for name in signature]
        taken = []
        for name, kind in zip(signature, map(_stored_type, dtypes), strict=True):
            taken += [kind.as_pointer(), WHOLE] if name.endswith("[]") else [kind]
        function = ir.Function(module, ir.FunctionType(WHOLE, taken), tree.name)
        self.entry = ir.IRBuilder(function.append_basic_block())
        self.code = ir.IRBuilder(function.append_basic_block())
        self.entry.position_before(self.entry.branch(self.code.block))
        self.constants, self.types = constants, types
        self.has_widened = False  # a variable, so that what was written before is wrong
        self.cells: dict[Any, Any] = {}  # by a variable's name, or by the node that needs one
        self.spans: dict[str, _Span] = {}
        self.loops: list[tuple[Any, Any]] = []  # where `continue` and `break` go
        given = iter(function.args)
        for parameter, name, dtype in zip(tree.args.args, signature, dtypes, strict=True):
            if name.endswith("[]"):
                self.spans[parameter.arg] = _Span(next(given), next(given), dtype)
            else:
                self._set(parameter.arg, next(given))

    # --- Statements

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, ast.IfExp(test, ast.Tuple() as yes, no)):
                then, otherwise = ast.Assign(targets, yes), ast.Assign(targets, no)
                self._statement(ast.If(test, [then], [otherwise]))
            case ast.Assign(targets, value):
                values = list(map(self._value, getattr(value, "elts", [value])))
                for target in targets:
                    for pair in zip(getattr(target, "elts", [target]), values, strict=True):
                        self._assign(*pair)
            case ast.AugAssign(target, op, value):
                self._assign(target, self._binary(op, self._value(target), self._value(value)))
            case ast.If(test, body, orelse):
                self._either(test, lambda: self.block(body), lambda: self.block(orelse))
            case ast.While(test, body, []):
                self._loop(lambda: self._truth(test), lambda: self.block(body))
            case ast.For(target, items, body, []):
                self._for(target, items, body)
            case ast.Continue() | ast.Break():
                self.code.branch(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(ast.expr() as value):
                self.code.ret(self._as(WHOLE, self._value(value)))
            case _ if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                raise NotImplementedError(ast.unparse(node))

    def _assign(self, target: Any, value: Any) -> None:
        if isinstance(value, _Span):
            self.spans[target.id] = value
        elif isinstance(target, ast.Name):
            self._set(target.id, value)
        else:
            span = self._value(target.value)
            value = self._as({"b": TRUTH, "i": WHOLE, "f": FLOAT}[span.dtype.kind], value)
            resize = self.code.zext if value.type == TRUTH else self.code.trunc
            self.code.store(resize(value, _stored_type(span.dtype)), self._item(span, target.slice))

    def _set(self, name: Any, value: Any) -> None:
        kind = self.types[name] = _widest(self.types.get(name, TRUTH), value.type)
        if name not in self.cells or self.cells[name].allocated_type != kind:
            self.has_widened |= name in self.cells
            self.cells[name] = self.entry.alloca(kind)
        self.code.store(self._as(kind, value), self.cells[name])

    def _either(self, test: ast.expr, yes: Callable[[], None], no: Callable[[], None]) -> None:
        with self.code.if_else(self._truth(test)) as ways:
            for way, write in zip(ways, (yes, no), strict=True):
                with way:
                    write()

    def _loop(self, goes_on: Callable[[], Any], body: Callable[[], None]) -> None:
        top, inside, after = (self.code.append_basic_block() for _ in range(3))
        self.code.branch(top)
        self.code.position_at_end(top)
        self.code.cbranch(goes_on(), inside, after)
        self.code.position_at_end(inside)
        self.loops.append((top, after))
        body()
        self.loops.pop()
        if not self.code.block.is_terminated:
            self.code.branch(top)
        self.code.position_at_end(after)

    def _for(self, target: ast.expr, items: ast.expr, body: Sequence[ast.stmt]) -> None:
        match items:
            case ast.Call(ast.Name("range"), [_] | [_, _] as bounds):
                span, (*_, start, stop) = None, (WHOLE(0), *map(self._whole, bounds))
            case _:
                span = self._value(items)
                start, stop = WHOLE(0), span.length
        self._set(items, start)

        def each() -> None:
            at = self.code.load(self.cells[items])
            self._set(items, self.code.add(at, WHOLE(1)))
            self._assign(target, self._read(span, self.code.gep(span.start, [at])) if span else at)
            self.block(body)

        self._loop(lambda: self._compared("<", self.code.load(self.cells[items]), stop), each)

    # --- Expressions

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name) if name in self.spans:
                return self.spans[name]
            case ast.Name(name) if name in self.cells:
                return self.code.load(self.cells[name])
            case ast.Name() | ast.Constant():
                number = self.constants[node.id] if isinstance(node, ast.Name) else node.value
                return {bool: TRUTH, int: WHOLE, float: FLOAT}[type(number)](number)
            case ast.Subscript(owner, ast.Slice(lower, upper, None)):
                span, start = self._value(owner), self._whole(lower) if lower else WHOLE(0)
                length = self.code.sub(self._whole(upper) if upper else span.length, start)
                return _Span(self.code.gep(span.start, [start]), length, span.dtype)
            case ast.Subscript(owner, index):
                return self._read(span := self._value(owner), self._item(span, index))
            case ast.Call(ast.Name(name), arguments, []):
                return self._called(name, *map(self._value, arguments))
        return self._operated(node)

    def _operated(self, node: ast.expr) -> Any:
        match node:
            case ast.BinOp(left, op, right):
                return self._binary(op, self._value(left), self._value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self._binary(ast.Mult(), WHOLE(-1), self._value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return self.code.not_(self._truth(operand))
            case ast.Compare(left, [test], [right]):
                return self._compared(_TESTS[type(test)], self._value(left), self._value(right))
            case ast.BoolOp(op, [first, *rest]):
                ways = ast.BoolOp(op, rest) if rest[1:] else rest[0], first
                return self._chosen(node, first, *(ways if isinstance(op, ast.And) else ways[::-1]))
            case ast.IfExp(test, yes, no):
                return self._chosen(node, test, yes, no)
        raise NotImplementedError(ast.unparse(node))

    def _chosen(self, node: ast.expr, test: ast.expr, yes: ast.expr, no: ast.expr) -> Any:
        place = node.values[-1] if isinstance(node, ast.BoolOp) else node  # the same on each pass
        key = place, type(node)
        self._either(
            test, lambda: self._set(key, self._value(yes)), lambda: self._set(key, self._value(no))
        )
        return self.code.load(self.cells[key])

    def _called(self, name: str, first: Any, *others: Any) -> Any:
        if name == "len":
            return first.length
        if name == "int":
            return self._as(WHOLE, first)
        if name == "abs" and first.type == FLOAT:
            return self.code.call(self.code.module.declare_intrinsic("llvm.fabs", [FLOAT]), [first])
        return reduce(partial(self._better, {"max": ">", "min": "<"}[name]), others, first)

    def _better(self, test: str, held: Any, other: Any) -> Any:
        """As in Python, the first is kept unless it is beaten, which matters for a NaN."""
        kind, beats = _widest(held.type, other.type), self._compared(test, other, held)
        return self.code.select(beats, self._as(kind, other), self._as(kind, held))

    def _binary(self, op: ast.operator, left: Any, right: Any) -> Any:
        least = {ast.Div: FLOAT, ast.BitOr: TRUTH}.get(type(op), WHOLE)
        kind, code = _widest(left.type, right.type, least), self.code
        left, right = self._as(kind, left), self._as(kind, right)
        if kind == FLOAT or type(op) in _ON_WHOLES:
            return getattr(code, (_ON_FLOATS if kind == FLOAT else _ON_WHOLES)[type(op)])(
                left, right
            )
        # Kernels divide only whole numbers that are not negative.
        return {ast.FloorDiv: code.udiv, ast.Mod: code.urem}[type(op)](left, right)

    def _compared(self, test: str, left: Any, right: Any) -> Any:
        kind = _widest(left.type, right.type, WHOLE)
        on_floats = self.code.fcmp_unordered if test == "!=" else self.code.fcmp_ordered
        compare = on_floats if kind == FLOAT else self.code.icmp_signed
        return compare(test, self._as(kind, left), self._as(kind, right))

    def _item(self, span: _Span, index: ast.expr) -> Any:
        """Its address. A negative index counts from the end."""
        at = self._whole(index)
        at = self.code.select(self._compared("<", at, WHOLE(0)), self.code.add(at, span.length), at)
        return self.code.gep(span.start, [at])

    def _read(self, span: _Span, address: Any) -> Any:
        item = self.code.load(address)
        if span.dtype.kind == "b":
            return self.code.trunc(item, TRUTH)
        return self.code.sext(item, WHOLE) if span.dtype.kind == "i" else item

    def _truth(self, node: ast.expr) -> Any:
        return self._as(TRUTH, self._value(node))

    def _whole(self, node: ast.expr) -> Any:
        return self._as(WHOLE, self._value(node))

    def _as(self, kind: Any, value: Any) -> Any:
        if value.type == kind:
            return value
        if kind == TRUTH:
            return self._compared("!=", value, WHOLE(0))
        if value.type == FLOAT:
            return self.code.fptosi(value, WHOLE)
        whole = self.code.zext(value, WHOLE)
        return self.code.sitofp(whole, FLOAT) if kind == FLOAT else whole
