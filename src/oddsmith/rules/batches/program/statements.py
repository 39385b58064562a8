"""Turns statements into steps: `if`, loops and `match` become jumps between assignments."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from oddsmith.rules.batches.program.nodes import (
    among,
    are_paired,
    changed,
    contains,
    written_at,
)
from oddsmith.rules.batches.program.scopes import (
    StepScope,
    stored_names,
)
from oddsmith.rules.batches.program.steps import (
    Compute,
    Delete,
    Move,
    Step,
    StepJump,
    Unfit,
)

_SNAPSHOTS = (range, list, tuple, sorted)


@dataclass
class Statements(ABC):
    """Adds to `steps`."""

    scope: StepScope
    walked: frozenset[str] = frozenset()
    callers: tuple[Any, ...] = ()
    steps: list[Step] = field(default_factory=list)
    result: str = ""  # the register for `return`, and the steps to go to on it and the next two
    returned: Step = field(default_factory=Step)
    broken: Step = field(default_factory=Step)
    continued: Step = field(default_factory=Step)
    counters: frozenset[tuple[str, str]] = frozenset()  # (xs, i) in `for i, x in enumerate(xs)`

    @abstractmethod
    def cut(self, name: str, node: ast.expr) -> None:
        """Add steps for `name = node`, if there are smaller ones than that."""

    @abstractmethod
    def _hoisted(self, node: Any, afresh: bool) -> Any:
        """A part of an expression, worked out beforehand unless it cannot be kept in a register."""

    def register(self, name: ast.Name) -> str:
        return self.scope.registers[name.id]

    def compute(self, statement: ast.stmt, may_change: str = "") -> None:
        scope, registers = self.scope, self.scope.registers
        inputs, outputs = scope.reads(statement), list(dict.fromkeys(stored_names(statement)))
        if not registers.keys() >= set(outputs):
            self.steps.append(Unfit())
            return
        walked = self.walked - {registers.get(may_change)}
        reads, writes = ([registers[name] for name in names] for names in (inputs, outputs))
        details = statement, scope, inputs, outputs, walked, self.callers
        self.steps.append(Compute(*details, reads=reads, writes=writes))

    def assign(self, name: str, value: ast.expr) -> None:
        if self._is_variable(value):
            self.steps.append(Move(reads=self._read(value), writes=[self.scope.registers[name]]))
        elif contains(value, ast.NamedExpr):  # its variable may be read before it has a value
            before = len(self.steps)
            self.cut(name, value)
            self.steps += [Unfit()] * (len(self.steps) == before)
        else:
            self.compute(written_at(value, f"{name} = _0", value))

    def held(self, value: ast.expr, afresh: bool = False) -> ast.Name:
        """A variable that holds the value of an expression."""
        if isinstance(value, ast.Name) and self._is_variable(value) and not afresh:
            return value
        self.assign(name := self.scope.add(), value)
        return ast.copy_location(ast.Name(name, ast.Load()), value)

    def unless(self, test: ast.expr, target: Step) -> None:
        truth = self.held(written_at(test, "_bool_(_0)", test).value)
        self.steps.append(StepJump(target, reads=[self.register(truth)]))

    def either(self, test: ast.expr, yes: Callable[[], None], no: Callable[[], None]) -> None:
        otherwise, after = Step(), Step()
        self.unless(test, otherwise)
        yes()
        self.steps += [StepJump(after), otherwise]
        no()
        self.steps.append(after)

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Return(value) if value:
                self.steps.append(Move(reads=self._read(self.held(value)), writes=[self.result]))
                self.steps.append(StepJump(self.returned))
            case ast.Return():
                self.steps += [Move(writes=[self.result]), StepJump(self.returned)]
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._store(target, value)
            case ast.Assign(targets, value):
                held = self.held(value, afresh=True)
                for target in targets:
                    self._store(target, held)
            case ast.AugAssign():
                self._augment(node)
            case ast.Pass() | ast.AnnAssign() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.held(value)
            case ast.Delete([ast.Name(name)]) if name in self.scope.registers:
                self.steps.append(Delete(writes=[self.scope.registers[name]]))
            case _:
                self._control(node)

    def _control(self, node: ast.stmt) -> None:
        match node:
            case ast.If(test, body, orelse):
                self.either(test, lambda: self.block(body), lambda: self.block(orelse))
            case ast.While(test, body, orelse):
                self._loop(lambda out: self.unless(test, out), lambda x: x.block(body), orelse)
            case ast.For(target, items, body, orelse):
                self._for(target, items, lambda inner: inner.block(body), orelse)
            case ast.Match(subject, cases):
                self._match(self.held(subject, afresh=True), cases)
            case ast.Break() | ast.Continue():
                self.steps.append(
                    StepJump(self.broken if type(node) is ast.Break else self.continued)
                )
            case ast.Assert(test):
                self.either(test, lambda: None, lambda: self.steps.append(Unfit()))
            case ast.Try(
                [ast.Expr(ast.Name() as name)], [ast.ExceptHandler(caught, None, body)], [], []
            ) if self._is_variable(name) and self.scope.meaning(caught or name) is NameError:
                self.steps.append(StepJump(after := Step(), if_set=True, reads=self._read(name)))
                self.block(body)
                self.steps.append(after)
            case _ if node not in self.scope.inner.values():
                self.steps.append(Unfit())

    def _store(self, target: Any, value: Any) -> None:
        if isinstance(target, ast.Name) and target.id in self.scope.registers:
            self.assign(target.id, value)
        elif are_paired(target, value):
            held_values = [self.held(item, afresh=True) for item in value.elts]
            for pair in zip(target.elts, held_values, strict=True):
                self._store(*pair)
        elif isinstance(target, ast.Subscript | ast.Attribute):
            held = self.held(value)
            self._set_part(self._pinned(target), held)
        elif isinstance(target, ast.Tuple | ast.List) and contains(
            target, ast.Subscript, ast.Attribute
        ):
            parts = [ast.Name(self.scope.add(), ast.Load()) for _ in target.elts]
            self.compute(
                written_at(target, f"[{', '.join(part.id for part in parts)}] = _0", value)
            )
            for inner, part in zip(target.elts, parts, strict=True):
                self._store(inner, ast.copy_location(part, target))
        elif isinstance(target, ast.Starred):
            self.steps.append(Unfit())
        else:
            value = self.held(value) if contains(value, ast.NamedExpr) else value
            self.compute(ast.copy_location(ast.Assign([target], value), target))

    def _augment(self, node: ast.AugAssign) -> None:
        if contains(node, ast.NamedExpr) or contains(
            getattr(node.target, "value", node.op), ast.Call
        ):
            self.steps.append(Unfit())
        elif isinstance(node.target, ast.Name):
            self.compute(node)
        else:
            part = self._pinned(node.target)
            held = self.held(changed(part, ctx=ast.Load()))
            self.compute(changed(node, target=changed(held, ctx=ast.Store())))
            self._set_part(part, held)

    def _pinned(self, target: Any) -> Any:
        """`xs[i + 1]` with its index worked out."""
        if isinstance(target, ast.Subscript):
            return changed(target, slice=self._hoisted(target.slice, False))
        return target

    def _set_part(self, part: Any, value: ast.Name) -> None:
        owner, index = (getattr(x, "id", "") for x in (part.value, getattr(part, "slice", None)))
        statement = ast.copy_location(ast.Assign([part], value), part)
        # The item that a loop has just been given can be replaced without disturbing the loop.
        self.compute(statement, owner if (owner, index) in self.counters else "")

    def _loop(
        self,
        begin: Callable[[Step], None],
        body: Callable[[Self], None],
        orelse: Sequence[ast.stmt] = (),
        **within: Any,
    ) -> None:
        top, out, inner = Step(), Step(), replace(self, broken=Step(), continued=Step(), **within)
        self.steps.append(top)
        begin(out)
        body(inner)
        self.steps += [inner.continued, StepJump(top), out]
        self.block(orelse)
        self.steps.append(inner.broken)

    def _for(
        self,
        target: ast.expr,
        items: ast.expr,
        body: Callable[[Self], None],
        orelse: Sequence[ast.stmt] = (),
    ) -> None:
        callee = self.scope.meaning(items.func) if isinstance(items, ast.Call) else None
        is_snapshot = among(callee, _SNAPSHOTS) or isinstance(items, ast.ListComp)
        if not is_snapshot and contains(items, ast.GeneratorExp, ast.Lambda):
            self.steps.append(Unfit())
        walked = [] if is_snapshot else map(self.scope.registers.get, self.scope.reads(items))
        counters = self.counters
        match target, items:
            case ast.Tuple([ast.Name(at), _]), ast.Call(_, [ast.Name(owner)], []):
                counters |= {(owner, at)} if callee is enumerate else set()
        held, at = self.held(written_at(items, "_listed_(_0)", items).value).id, self.scope.add()
        self.steps.append(Move(0, writes=[self.scope.registers[at]]))

        def begin(out: Step) -> None:
            self.unless(written_at(items, f"{at} < _len_({held})").value, out)
            self._store(target, written_at(items, f"{held}[{at}]").value)
            self.compute(written_at(items, f"{at} += 1"))

        self._loop(begin, body, orelse, walked=self.walked.union(walked), counters=counters)

    def _match(self, subject: ast.Name, cases: Sequence[ast.match_case]) -> None:
        after = Step()
        for case in cases:
            fits, following = (
                ast.copy_location(ast.Name(self.scope.add(), ast.Load()), subject),
                Step(),
            )
            test = written_at(case.pattern, "match _0:\n case 0: pass\n case _: pass", subject)
            test.cases[0].pattern = case.pattern
            for arm, outcome in zip(test.cases, (True, False), strict=True):
                arm.body = [written_at(case.pattern, f"{fits.id} = {outcome}")]
            if isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None:
                del test.cases[1]
            self.compute(test)
            # A failed match binds nothing, so it is tried first without keeping its captures.
            captures: Any = self.steps[-1]
            self.steps[-1] = replace(captures, outputs=[fits.id], writes=[self.register(fits)])
            self.steps.append(StepJump(following, reads=[self.register(fits)]))
            self.steps += [captures] * (len(captures.outputs) > 1)
            if case.guard:
                self.unless(case.guard, following)
            self.block(case.body)
            self.steps += [StepJump(after), following]
        self.steps.append(after)

    def _is_variable(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.scope.registers

    def _read(self, name: Any) -> list[str]:
        return [self.register(name)]
