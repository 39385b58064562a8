"""Cuts an assignment into smaller steps that do the same things in the same order."""

import ast
import inspect
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from oddsmith.rules.batches.program.nodes import (
    among,
    changed,
    contains,
    is_simple,
    written_at,
)
from oddsmith.rules.batches.program.scopes import (
    COMPREHENSIONS,
    StepScope,
    definition_of,
    free_names,
    is_adaptable,
    is_like,
    sort_of,
    stored_names,
)
from oddsmith.rules.batches.program.statements import Statements
from oddsmith.rules.batches.program.steps import (
    Compute,
    Move,
    Return,
    Step,
    StepJump,
    StepList,
)
from oddsmith.rules.states import Rule, _InOrder, parameters_of

_DEEPEST = 6  # helpers inside helpers
_GATHERERS = (sum, min, max, sorted, tuple, list, set, frozenset)  # each uses up its generator
_LAZY = (zip, enumerate, reversed, map, filter, iter)
_VIEWS = ("items", "keys", "values", "elements")


def program_of(rule: Rule, arguments: int) -> StepList:
    """One step that calls the rule, and one that returns what it gives."""
    function = rule.func if isinstance(rule, _InOrder) else rule
    lower = _ExpressionCutter(StepScope(None, None, _rule_=function))
    names = [lower.scope.add() for _ in range(arguments)]
    passed = names if function is rule else map("{}={}".format, parameters_of(rule), names)
    call: Any = ast.parse(f"_rule_({', '.join(passed)})", mode="eval").body
    lower.steps.append(Return(reads=[lower.register(lower.held(call))]))
    return StepList(lower.steps, [lower.scope.registers[name] for name in names])


def smaller_steps(step: Compute, examples: dict[str, Any]) -> list[Step]:
    """Empty if it cannot be cut. `examples` are the values of its inputs in some row."""
    lower = _ExpressionCutter(step.scope, step.walked, step.callers, examples=examples)
    statement: Any = step.statement
    if isinstance(statement, ast.Match):
        return []
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        lower.cut(statement.targets[0].id, statement.value)
    elif not is_simple(statement.value):
        lower.compute(changed(statement, value=lower.held(statement.value)))
    return lower.steps


@dataclass
class _ExpressionCutter(Statements):
    examples: dict[str, Any] = field(default_factory=dict)

    def cut(self, name: str, node: ast.expr) -> None:
        match node:
            case ast.IfExp(test, yes, no):
                self.either(test, lambda: self.assign(name, yes), lambda: self.assign(name, no))
            case ast.BoolOp(op, [first, *rest]):
                held, onward = (
                    self.held(first),
                    rest[0] if len(rest) == 1 else changed(node, values=rest),
                )
                ways = [lambda: self.assign(name, onward), lambda: self.assign(name, held)]
                self.either(held, *(ways if isinstance(op, ast.And) else ways[::-1]))
            case ast.Compare(left, [op, *ops], [middle, *rest]) if ops:
                left, middle = self.held(left, afresh=True), self.held(middle, afresh=True)
                first = changed(node, left=left, ops=[op], comparators=[middle])
                second = changed(node, left=middle, ops=ops, comparators=rest)
                self.assign(name, written_at(node, "_0 and _1", first, second).value)
            case ast.NamedExpr(target, value):
                self._store(target, value)
                self.assign(name, changed(target, ctx=ast.Load()))
            case ast.ListComp() | ast.SetComp():
                maker = "_list_" if isinstance(node, ast.ListComp) else "_set_"
                self._gather(name, node, written_at(node, f"{maker}(0)").value)
            case ast.Call(callee, [ast.GeneratorExp() as items], _) if among(
                self.scope.meaning(callee), (*_GATHERERS, any, all)
            ):
                self._gather(name, items, node)
            case _ if not isinstance(node, (*COMPREHENSIONS, ast.Lambda, ast.Dict, ast.JoinedStr)):
                before = len(self.steps)
                smaller = self._with_parts_held(node, contains(node, ast.NamedExpr))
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
        return changed(node, **parts)

    def _hoisted(self, node: Any, afresh: bool) -> Any:
        if isinstance(node, ast.Starred) and not is_simple(node.value):
            return changed(
                node, value=self.held(written_at(node, "_listed_(_0)", node.value).value)
            )
        if isinstance(node, ast.keyword | ast.Slice) or self._is_lazy(node):
            return self._with_parts_held(node, afresh)
        if not isinstance(node, ast.expr) or isinstance(node, ast.GeneratorExp | ast.Lambda):
            return node
        is_fixed = not self.scope.reads(node) and not contains(node, ast.Call, ast.NamedExpr)
        return node if is_fixed or isinstance(node, ast.Starred) else self.held(node, afresh)

    def _is_lazy(self, node: Any) -> bool:
        if not isinstance(node, ast.Call):
            return False
        is_iterator = among(self.scope.meaning(node.func), _LAZY) or self._is_combinatorial(node)
        return is_iterator or getattr(node.func, "attr", "") in _VIEWS

    def _is_combinatorial(self, node: ast.expr) -> bool:
        callee = self.scope.meaning(node.func) if isinstance(node, ast.Call) else None
        return getattr(callee, "__module__", "") == "itertools"

    def _gather(self, name: str, node: Any, call: ast.Call) -> None:
        """A comprehension as loops, whose items go to the call in place of its first argument."""
        own = [variable for loop in node.generators for variable in stored_names(loop.target)]
        if (
            contains(node, ast.NamedExpr, ast.Lambda)
            or set(free_names(node)) & self.scope.inner.keys()
        ):
            return
        if any(self._is_combinatorial(loop.iter) for loop in node.generators):
            return  # so many rounds of so little are quicker in Python
        outermost = written_at(node, "_listed_(_0)", node.generators[0].iter).value
        if contains(outermost, ast.GeneratorExp):
            return
        first, found, done = self.held(outermost), self.scope.add(), Step()
        scope = copy(self.scope)
        scope.registers = dict(scope.registers)
        for variable in own:
            scope.add(variable)
        callee, register = self.scope.meaning(call.func), [scope.registers[found]]
        searches = callee is any or callee is all
        self.steps.append(Move(callee is all if searches else (), writes=register))

        def nest(lower: _ExpressionCutter, depth: int) -> None:
            for test in node.generators[depth - 1].ifs if depth else ():
                lower.unless(test, lower.continued)
            if depth < len(node.generators):
                loop = node.generators[depth]
                lower._for(loop.target, loop.iter if depth else first, lambda x: nest(x, depth + 1))
            elif searches:
                test = node.elt if callee is any else written_at(node, "not _0", node.elt).value
                lower.unless(test, lower.continued)
                lower.steps += [Move(callee is any, writes=register), StepJump(done)]
            else:
                lower.compute(written_at(node, f"{found} = (*{found}, _0)", lower.held(node.elt)))

        nest(replace(self, scope=scope), 0)
        self.steps.append(done)
        items = written_at(node, found).value
        self.assign(name, items if searches else changed(call, args=[items]))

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
            self.unless(written_at(call, f"{like}({variable}, {sort})").value, unlike)
        self.assign(name, changed(call, func=written_at(call, self.scope.constant(plain)).value))
        self.steps += [StepJump(after), unlike]
        self.assign(name, call)
        self.steps.append(after)

    def _inline(self, name: str, call: ast.Call) -> None:
        function = self.scope.meaning(call.func)
        tree, given = definition_of(function), [*call.args, *(word.value for word in call.keywords)]
        if tree is None or function in self.callers or len(self.callers) > _DEEPEST:
            return
        if not all(self._is_variable(part) or not self.scope.reads(part) for part in given):
            return
        if contains(call, ast.Starred, ast.Lambda, ast.GeneratorExp) or any(
            map(self._is_lazy, given)
        ):
            return
        words = {word.arg or "**": word.value for word in call.keywords}
        signature = inspect.signature(function, follow_wrapped=False)
        bound, scope = signature.bind(*call.args, **words).arguments, StepScope(function, tree)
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
        inner = _ExpressionCutter(scope, self.walked, callers, self.steps, result)
        inner.block([*tree.body, ast.Return(None)])
        self.steps.append(inner.returned)
