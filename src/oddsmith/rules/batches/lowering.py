"""Cuts an assignment into smaller steps that do the same things in the same order."""

import ast
import inspect
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from oddsmith.rules.batches.scopes import (
    COMPREHENSIONS,
    Scope,
    definition_of,
    free_names,
    is_adaptable,
    is_like,
    sort_of,
    stored_names,
)
from oddsmith.rules.batches.steps import Compute, Delete, Jump, Move, Program, Return, Step, Unfit
from oddsmith.rules.states import Rule, _InOrder, parameters_of

_DEEPEST = 6  # helpers inside helpers
_GATHERERS = (sum, min, max, sorted, tuple, list, set, frozenset)  # each uses up its generator
_SNAPSHOTS = (range, list, tuple, sorted)
_LAZY = (zip, enumerate, reversed, map, filter, iter)
_VIEWS = ("items", "keys", "values", "elements")


def program_of(rule: Rule, arguments: int) -> Program:
    """One step that calls the rule, and one that returns what it gives."""
    function = rule.func if isinstance(rule, _InOrder) else rule
    lower = _Lowering(Scope(None, None, _rule_=function))
    names = [lower.scope.add() for _ in range(arguments)]
    passed = names if function is rule else map("{}={}".format, parameters_of(rule), names)
    call: Any = ast.parse(f"_rule_({', '.join(passed)})", mode="eval").body
    lower.steps.append(Return(reads=[lower.register(lower.held(call))]))
    return Program(lower.steps, [lower.scope.registers[name] for name in names])


def smaller_steps(step: Compute, examples: dict[str, Any]) -> list[Step]:
    """Empty if it cannot be cut. `examples` are the values of its inputs in some row."""
    lower = _Lowering(step.scope, step.walked, step.callers, examples=examples)
    statement: Any = step.statement
    if isinstance(statement, ast.Match):
        return []
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        lower.cut(statement.targets[0].id, statement.value)
    elif not _is_simple(statement.value):
        lower.compute(_but(statement, value=lower.held(statement.value)))
    return lower.steps


@dataclass
class _Lowering:
    scope: Scope
    walked: frozenset[str] = frozenset()
    callers: tuple[Any, ...] = ()
    steps: list[Step] = field(default_factory=list)
    result: str = ""  # the register for `return`, and the steps to go to on it and the next two
    returned: Step = field(default_factory=Step)
    broken: Step = field(default_factory=Step)
    continued: Step = field(default_factory=Step)
    counters: frozenset[tuple[str, str]] = frozenset()  # (xs, i) in `for i, x in enumerate(xs)`
    examples: dict[str, Any] = field(default_factory=dict)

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
        elif _has(value, ast.NamedExpr):  # its variable may be read before it has a value
            before = len(self.steps)
            self.cut(name, value)
            self.steps += [Unfit()] * (len(self.steps) == before)
        else:
            self.compute(_like(value, f"{name} = _0", value))

    def held(self, value: ast.expr, afresh: bool = False) -> ast.Name:
        """A variable that holds the value of an expression."""
        if isinstance(value, ast.Name) and self._is_variable(value) and not afresh:
            return value
        self.assign(name := self.scope.add(), value)
        return ast.copy_location(ast.Name(name, ast.Load()), value)

    def unless(self, test: ast.expr, target: Step) -> None:
        truth = self.held(_like(test, "_bool_(_0)", test).value)
        self.steps.append(Jump(target, reads=[self.register(truth)]))

    def either(self, test: ast.expr, yes: Callable[[], None], no: Callable[[], None]) -> None:
        otherwise, after = Step(), Step()
        self.unless(test, otherwise)
        yes()
        self.steps += [Jump(after), otherwise]
        no()
        self.steps.append(after)

    # --- Statements

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Return(value) if value:
                self.steps.append(Move(reads=self._read(self.held(value)), writes=[self.result]))
                self.steps.append(Jump(self.returned))
            case ast.Return():
                self.steps += [Move(writes=[self.result]), Jump(self.returned)]
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._store(target, value)
            case ast.Assign(targets, value):
                held = self.held(value, afresh=True)
                for target in targets:
                    self._store(target, held)
            case ast.AugAssign():
                self._augment(node)
            case ast.If(test, body, orelse):
                self.either(test, lambda: self.block(body), lambda: self.block(orelse))
            case ast.While(test, body, orelse):
                self._loop(lambda out: self.unless(test, out), lambda x: x.block(body), orelse)
            case ast.For(target, items, body, orelse):
                self._for(target, items, lambda inner: inner.block(body), orelse)
            case ast.Match(subject, cases):
                self._match(self.held(subject, afresh=True), cases)
            case ast.Break() | ast.Continue():
                self.steps.append(Jump(self.broken if type(node) is ast.Break else self.continued))
            case ast.Assert(test):
                self.either(test, lambda: None, lambda: self.steps.append(Unfit()))
            case ast.Pass() | ast.AnnAssign() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.held(value)
            case ast.Delete([ast.Name(name)]) if name in self.scope.registers:
                self.steps.append(Delete(writes=[self.scope.registers[name]]))
            case ast.Try(
                [ast.Expr(ast.Name() as name)], [ast.ExceptHandler(caught, None, body)], [], []
            ) if self._is_variable(name) and self.scope.meaning(caught or name) is NameError:
                self.steps.append(Jump(after := Step(), if_set=True, reads=self._read(name)))
                self.block(body)
                self.steps.append(after)
            case _ if node not in self.scope.inner.values():
                self.steps.append(Unfit())

    def _store(self, target: Any, value: Any) -> None:
        if isinstance(target, ast.Name) and target.id in self.scope.registers:
            self.assign(target.id, value)
        elif _are_paired(target, value):
            held_values = [self.held(item, afresh=True) for item in value.elts]
            for pair in zip(target.elts, held_values, strict=True):
                self._store(*pair)
        elif isinstance(target, ast.Subscript | ast.Attribute):
            held = self.held(value)
            self._set_part(self._pinned(target), held)
        elif isinstance(target, ast.Tuple | ast.List) and _has(
            target, ast.Subscript, ast.Attribute
        ):
            parts = [ast.Name(self.scope.add(), ast.Load()) for _ in target.elts]
            self.compute(_like(target, f"[{', '.join(part.id for part in parts)}] = _0", value))
            for inner, part in zip(target.elts, parts, strict=True):
                self._store(inner, ast.copy_location(part, target))
        elif isinstance(target, ast.Starred):
            self.steps.append(Unfit())
        else:
            value = self.held(value) if _has(value, ast.NamedExpr) else value
            self.compute(ast.copy_location(ast.Assign([target], value), target))

    def _augment(self, node: ast.AugAssign) -> None:
        if _has(node, ast.NamedExpr) or _has(getattr(node.target, "value", node.op), ast.Call):
            self.steps.append(Unfit())
        elif isinstance(node.target, ast.Name):
            self.compute(node)
        else:
            part = self._pinned(node.target)
            held = self.held(_but(part, ctx=ast.Load()))
            self.compute(_but(node, target=_but(held, ctx=ast.Store())))
            self._set_part(part, held)

    def _pinned(self, target: Any) -> Any:
        """`xs[i + 1]` with its index worked out."""
        if isinstance(target, ast.Subscript):
            return _but(target, slice=self._hoisted(target.slice, False))
        return target

    def _set_part(self, part: Any, value: ast.Name) -> None:
        owner, index = (getattr(x, "id", "") for x in (part.value, getattr(part, "slice", None)))
        statement = ast.copy_location(ast.Assign([part], value), part)
        # The item that a loop has just been given can be replaced without disturbing the loop.
        self.compute(statement, owner if (owner, index) in self.counters else "")

    def _loop(
        self,
        begin: Callable[[Step], None],
        body: Callable[["_Lowering"], None],
        orelse: Sequence[ast.stmt] = (),
        **within: Any,
    ) -> None:
        top, out, inner = Step(), Step(), replace(self, broken=Step(), continued=Step(), **within)
        self.steps.append(top)
        begin(out)
        body(inner)
        self.steps += [inner.continued, Jump(top), out]
        self.block(orelse)
        self.steps.append(inner.broken)

    def _for(
        self,
        target: ast.expr,
        items: ast.expr,
        body: Callable[["_Lowering"], None],
        orelse: Sequence[ast.stmt] = (),
    ) -> None:
        callee = self.scope.meaning(items.func) if isinstance(items, ast.Call) else None
        is_snapshot = _among(callee, _SNAPSHOTS) or isinstance(items, ast.ListComp)
        if not is_snapshot and _has(items, ast.GeneratorExp, ast.Lambda):
            self.steps.append(Unfit())
        walked = [] if is_snapshot else map(self.scope.registers.get, self.scope.reads(items))
        counters = self.counters
        match target, items:
            case ast.Tuple([ast.Name(at), _]), ast.Call(_, [ast.Name(owner)], []):
                counters |= {(owner, at)} if callee is enumerate else set()
        held, at = self.held(_like(items, "_listed_(_0)", items).value).id, self.scope.add()
        self.steps.append(Move(0, writes=[self.scope.registers[at]]))

        def begin(out: Step) -> None:
            self.unless(_like(items, f"{at} < _len_({held})").value, out)
            self._store(target, _like(items, f"{held}[{at}]").value)
            self.compute(_like(items, f"{at} += 1"))

        self._loop(begin, body, orelse, walked=self.walked.union(walked), counters=counters)

    def _match(self, subject: ast.Name, cases: Sequence[ast.match_case]) -> None:
        after = Step()
        for case in cases:
            fits, following = (
                ast.copy_location(ast.Name(self.scope.add(), ast.Load()), subject),
                Step(),
            )
            test = _like(case.pattern, "match _0:\n case 0: pass\n case _: pass", subject)
            # A failed match binds nothing, so it is tried first without its captures.
            test.cases[0].pattern = case.pattern
            for arm, outcome in zip(test.cases, (True, False), strict=True):
                arm.body = [_like(case.pattern, f"{fits.id} = {outcome}")]
            if isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None:
                del test.cases[1]
            self.compute(test)
            captures: Any = self.steps[-1]
            self.steps[-1] = replace(captures, outputs=[fits.id], writes=[self.register(fits)])
            self.steps.append(Jump(following, reads=[self.register(fits)]))
            self.steps += [captures] * (len(captures.outputs) > 1)
            if case.guard:
                self.unless(case.guard, following)
            self.block(case.body)
            self.steps += [Jump(after), following]
        self.steps.append(after)

    # --- Expressions

    def cut(self, name: str, node: ast.expr) -> None:
        """Add steps for `name = node`, if there are smaller ones than that."""
        match node:
            case ast.IfExp(test, yes, no):
                self.either(test, lambda: self.assign(name, yes), lambda: self.assign(name, no))
            case ast.BoolOp(op, [first, *rest]):
                held, onward = (
                    self.held(first),
                    rest[0] if len(rest) == 1 else _but(node, values=rest),
                )
                ways = [lambda: self.assign(name, onward), lambda: self.assign(name, held)]
                self.either(held, *(ways if isinstance(op, ast.And) else ways[::-1]))
            case ast.Compare(left, [op, *ops], [middle, *rest]) if ops:
                left, middle = self.held(left, afresh=True), self.held(middle, afresh=True)
                first = _but(node, left=left, ops=[op], comparators=[middle])
                second = _but(node, left=middle, ops=ops, comparators=rest)
                self.assign(name, _like(node, "_0 and _1", first, second).value)
            case ast.NamedExpr(target, value):
                self._store(target, value)
                self.assign(name, _but(target, ctx=ast.Load()))
            case ast.ListComp() | ast.SetComp():
                maker = "_list_" if isinstance(node, ast.ListComp) else "_set_"
                self._gather(name, node, _like(node, f"{maker}(0)").value)
            case ast.Call(callee, [ast.GeneratorExp() as items], _) if _among(
                self.scope.meaning(callee), (*_GATHERERS, any, all)
            ):
                self._gather(name, items, node)
            case _ if not isinstance(node, (*COMPREHENSIONS, ast.Lambda, ast.Dict, ast.JoinedStr)):
                before = len(self.steps)
                smaller = self._with_parts_held(node, _has(node, ast.NamedExpr))
                if len(self.steps) > before:
                    self.assign(name, smaller)
                elif isinstance(node, ast.Call) and is_adaptable(self.scope.meaning(node.func)):
                    self._adapt(name, node)
                elif isinstance(node, ast.Call):
                    self._inline(name, node)

    def _with_parts_held(self, node: Any, afresh: bool) -> Any:
        parts: dict[str, Any] = {}
        for name, part in ast.iter_fields(node):
            if isinstance(part, list):
                parts[name] = [self._hoisted(item, afresh) for item in part]
            elif name == "func" and isinstance(part, ast.Attribute):
                parts[name] = self._with_parts_held(part, afresh)
            else:
                parts[name] = self._hoisted(part, afresh)
        return _but(node, **parts)

    def _hoisted(self, node: Any, afresh: bool) -> Any:
        """A part of an expression, worked out beforehand unless it cannot be kept in a register."""
        if isinstance(node, ast.Starred) and not _is_simple(node.value):
            return _but(node, value=self.held(_like(node, "_listed_(_0)", node.value).value))
        if isinstance(node, ast.keyword | ast.Slice) or self._is_lazy(node):
            return self._with_parts_held(node, afresh)
        if not isinstance(node, ast.expr) or isinstance(node, ast.GeneratorExp | ast.Lambda):
            return node
        is_fixed = not self.scope.reads(node) and not _has(node, ast.Call, ast.NamedExpr)
        return node if is_fixed or isinstance(node, ast.Starred) else self.held(node, afresh)

    def _is_lazy(self, node: Any) -> bool:
        if not isinstance(node, ast.Call):
            return False
        callee = self.scope.meaning(node.func)
        is_iterator = _among(callee, _LAZY) or getattr(callee, "__module__", "") == "itertools"
        return is_iterator or getattr(node.func, "attr", "") in _VIEWS

    def _gather(self, name: str, node: Any, call: ast.Call) -> None:
        """A comprehension as loops, whose items go to the call in place of its first argument."""
        own = [variable for loop in node.generators for variable in stored_names(loop.target)]
        if _has(node, ast.NamedExpr, ast.Lambda) or set(free_names(node)) & self.scope.inner.keys():
            return
        outermost = _like(node, "_listed_(_0)", node.generators[0].iter).value
        if _has(outermost, ast.GeneratorExp):
            return
        first, found, done = self.held(outermost), self.scope.add(), Step()
        scope = copy(self.scope)
        scope.registers = dict(scope.registers)
        for variable in own:
            scope.add(variable)
        callee, register = self.scope.meaning(call.func), [scope.registers[found]]
        searches = callee is any or callee is all
        self.steps.append(Move(callee is all if searches else (), writes=register))

        def nest(lower: _Lowering, depth: int) -> None:
            for test in node.generators[depth - 1].ifs if depth else ():
                lower.unless(test, lower.continued)
            if depth < len(node.generators):
                loop = node.generators[depth]
                lower._for(loop.target, loop.iter if depth else first, lambda x: nest(x, depth + 1))
            elif searches:
                test = node.elt if callee is any else _like(node, "not _0", node.elt).value
                lower.unless(test, lower.continued)
                lower.steps += [Move(callee is any, writes=register), Jump(done)]
            else:
                lower.compute(_like(node, f"{found} = (*{found}, _0)", lower.held(node.elt)))

        nest(replace(self, scope=scope), 0)
        self.steps.append(done)
        items = _like(node, found).value
        self.assign(name, items if searches else _but(call, args=[items]))

    def _adapt(self, name: str, call: ast.Call) -> None:
        """Rows whose values are of the same sorts as the examples get the callee's plain form."""
        given = [getattr(argument, "id", "") for argument in call.args]
        if call.keywords or not all(given):
            return
        values = [self.examples.get(x, self.scope.meaning(ast.Name(x))) for x in given]
        if (plain := self.scope.meaning(call.func).as_function(*values)) is None:
            return
        like, unlike, after = self.scope.constant(is_like), Step(), Step()
        for variable, value in self.examples.items():
            sort = self.scope.constant(sort_of(value))
            self.unless(_like(call, f"{like}({variable}, {sort})").value, unlike)
        self.assign(name, _but(call, func=_like(call, self.scope.constant(plain)).value))
        self.steps += [Jump(after), unlike]
        self.assign(name, call)
        self.steps.append(after)

    def _inline(self, name: str, call: ast.Call) -> None:
        function = self.scope.meaning(call.func)
        tree, given = definition_of(function), [*call.args, *(word.value for word in call.keywords)]
        if tree is None or function in self.callers or len(self.callers) > _DEEPEST:
            return
        if not all(self._is_variable(part) or not self.scope.reads(part) for part in given):
            return
        if _has(call, ast.Starred, ast.Lambda, ast.GeneratorExp) or any(map(self._is_lazy, given)):
            return
        words = {word.arg or "**": word.value for word in call.keywords}
        signature = inspect.signature(function, follow_wrapped=False)
        bound, scope = signature.bind(*call.args, **words).arguments, Scope(function, tree)
        assigned, lent = {x for node in tree.body for x in stored_names(node)}, set[str]()
        for parameter in signature.parameters.values():
            writes, value = [scope.registers[parameter.name]], bound.get(parameter.name)
            if value is None:
                self.steps.append(Move(parameter.default, writes=writes))
            elif (source := self.register(self.held(value))) in lent or parameter.name in assigned:
                self.steps.append(Move(reads=[source], writes=writes))
            else:  # so that a list which the helper changes is the caller's own
                lent.add(source)
                scope.registers[parameter.name] = source
        result, callers = self.scope.registers[name], (*self.callers, function)
        inner = _Lowering(scope, self.walked, callers, self.steps, result)
        inner.block([*tree.body, ast.Return(None)])
        self.steps.append(inner.returned)

    def _is_variable(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.scope.registers

    def _read(self, name: Any) -> list[str]:
        return [self.register(name)]


def _like(place: ast.AST, text: str, *parts: ast.expr) -> Any:
    """A statement from text, at the place of a node, with the parts in place of `_0` and `_1`."""
    [statement] = ast.parse(text).body
    holes = {f"_{at}": part for at, part in enumerate(parts)}
    for node in list(ast.walk(statement)):
        ast.copy_location(node, place)
        for name, part in ast.iter_fields(node):
            if isinstance(part, list):
                part[:] = [holes.get(getattr(item, "id", ""), item) for item in part]
            else:
                setattr(node, name, holes.get(getattr(part, "id", ""), part))
    return statement


def _but(node: Any, **changes: Any) -> Any:
    """A copy of a node with some fields changed. The user's tree is shared, and never altered."""
    new = copy(node)
    vars(new).update(changes)
    return new


def _has(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(node))


def _are_paired(*sides: ast.expr) -> bool:
    """As in `a, b = b, a + 1`."""
    items = [side.elts for side in sides if isinstance(side, ast.Tuple)]
    is_starred = any(isinstance(item, ast.Starred) for side in items for item in side)
    return len(items) == 2 and len(items[0]) == len(items[1]) and not is_starred


def _is_simple(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Constant)


def _among(function: Any, functions: Sequence[Any]) -> bool:
    return any(function is other for other in functions)
