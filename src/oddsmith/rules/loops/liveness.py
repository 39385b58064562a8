"""What the rest of a rule needs each variable for: backward dataflow analysis, as for liveness.

At a point in the rule, a variable x is one of three things:
    dead     it is never read again, and is left out;
    a gain   the result is (something that ignores x) + w * x on every path, for one weight w;
    needed   anything else.
A gain can be paid at once, as w * x, and play can go on with x = 0. So `turns += 1` makes no new
state. Where two paths meet and give x different weights, x is needed.
"""

import ast
from collections.abc import Collection, Iterable
from fractions import Fraction
from math import isfinite
from typing import Any, NamedTuple, TypeVar

from oddsmith.report.figures import as_fraction
from oddsmith.rules.forks import Site
from oddsmith.rules.loops.cutting.blocks import BlockJump, CodeBlock
from oddsmith.rules.loops.reading.names import LOOPS, bound, parameters
from oddsmith.rules.loops.reading.scopes import FunctionScope, Variable
from oddsmith.rules.players import WINNER, Figures, figures, is_name

Weight = int | Fraction | Figures


class Needed(NamedTuple):
    site: Site  # a place that reads it


Needs = dict[Variable, Needed | Weight]
Later = Needs | None  # None where no way to the end has been found yet
Known = TypeVar("Known", Needs, Later)


class Liveness:
    """`needs` has what each block needs as it starts. `unsure` variables may have no value yet."""

    def __init__(self, blocks: list[CodeBlock], wanted: Collection[str]) -> None:
        self.needs: dict[CodeBlock, Needs] = {}
        self.unsure: set[Variable] = set()
        self._wanted = wanted
        self._scope, self._at = blocks[0].scope, blocks[0].at
        self._ways_out: tuple[Later, Later] = None, None  # by `continue` and by `break`
        self._settle(blocks)
        self.needs |= {block: {} for block in blocks if block not in self.needs}  # never return
        self._settle(blocks)

    def _settle(self, blocks: list[CodeBlock]) -> None:
        while sum(map(self._update, reversed(blocks))):
            pass

    def taken_by(self, block: CodeBlock) -> list[Variable]:
        """The variables that a jump must hand over."""
        return [v for v in self.needs[block] if not self._starts_unset(v, block)]

    def needs_after(self, block: CodeBlock, count: int) -> Needs:
        """What is needed once the block's first few statements have run."""
        self._scope, self._at = block.scope, block.at
        return self._before(block.body[count:], None) or {}

    def inputs(self, block: CodeBlock, lines: list[Any], outputs: Iterable[Variable]) -> Needs:
        """What some of a block's statements need, in order to run and to leave these outputs."""
        self._scope, self._at = block.scope, block.at
        return self._before(lines, dict.fromkeys(outputs, self._needed())) or {}

    def _starts_unset(self, variable: Variable, block: CodeBlock) -> bool:
        is_own = block.is_entry and variable.scope is block.scope
        return is_own and variable.name not in parameters(block.scope.tree)

    def _update(self, block: CodeBlock) -> bool:
        self._scope, self._at = block.scope, block.at
        if (needs := self._before(block.body, None)) is None:
            return False
        if block.is_stop:
            asked = (_nearest(block.scope, name) for name in self._wanted)
            needs = needs | dict.fromkeys(filter(None, [*block.shown, *asked]), self._needed())
        before = self.needs.get(block)
        self.needs[block] = needs = self._either(before, needs) or {}
        self.unsure.update(v for v in needs if self._starts_unset(v, block))
        return needs != before

    def _before(self, statements: list[Any], later: Later) -> Later:
        for node in reversed(statements):
            later = self._through(node, later)
        return later

    def _through(self, node: Any, later: Later) -> Later:
        match node:
            case BlockJump():
                return self._jump(node)
            case ast.Return(ast.Dict(names, amounts)) if all(names):
                return self._add_figures({}, list(zip(names, amounts, strict=True)), 1)
            case ast.Return(result):
                return self._add({}, result, 1) if result else {}
            case ast.Raise():
                return self._read({}, node)
            case ast.Continue() | ast.Break():
                return self._ways_out[isinstance(node, ast.Break)]
            case ast.If(test, yes, no):
                ways = self._before(yes, later), self._before(no, later)
                self._at = node
                return self._read(self._either(*ways), test)
            case ast.Match(subject, cases):
                for case in cases:
                    taken = self._read(self._before(case.body, None), case.guard or ast.Pass())
                    later = self._either(later, self._set(taken, case.pattern))
                return self._read(later, subject, *(case.pattern for case in cases))
            case ast.While() | ast.For():
                return self._loop(node, later)
        return None if later is None else self._simple(node, later)

    def _simple(self, node: Any, later: Needs) -> Needs:
        match node:
            case ast.Assign([ast.Name() as target], value):
                return self._assign([(target, value)], later)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if _pair_up(targets, values):
                return self._assign(list(zip(targets, values, strict=True)), later)
            case ast.Assign(targets):
                return self._read(self._set(later, *targets), node)
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub() as sign, value):
                weight = later.get(variable := self._variable(name), 0)
                if isinstance(weight, Needed):
                    return self._read(later, node)
                if not weight:  # it may be an array, which another name sees changing
                    return self._read(later | {variable: 0}, value)
                return self._add(later, value, weight if type(sign) is ast.Add else -weight)
            case ast.FunctionDef() | ast.Import() | ast.ImportFrom():
                later = self._set(later, node)
        return self._read(later, node)

    def _assign(self, pairs: list[tuple[Any, Any]], later: Needs) -> Needs:
        needs: Needs = self._set(later, *(target for target, _ in pairs))
        for target, value in pairs:
            needs = self._add(needs, value, later.get(self._variable(target.id), 0))
        return needs

    def _jump(self, node: BlockJump) -> Later:
        if node.block not in self.needs:
            return None
        theirs = {v: self.needs[node.block][v] for v in self.taken_by(node.block)}
        needs = {v: need for v, need in theirs.items() if v not in node.given}
        for variable, name in node.given.items():
            if variable in theirs:
                given = ast.copy_location(ast.Name(name, ast.Load()), node)
                needs = self._add(needs, given, theirs[variable])
        return needs

    def _loop(self, node: LOOPS, later: Later) -> Later:
        """A loop with no fork in it, which stays a loop."""
        outer, head = self._ways_out, self._before(node.orelse, later)
        while True:
            self._ways_out = head, later
            body = self._before(node.body, head)
            if isinstance(node, ast.For):
                again = self._either(head, self._read(self._set(body, node.target), node.target))
            else:
                again = self._read(self._either(head, body), node.test)
            if again == head:
                break
            head = again
        self._ways_out = outer
        return self._read(head, node.iter) if isinstance(node, ast.For) else head

    def _add(self, needs: Needs, node: Any, weight: Needed | Weight) -> Needs:
        """What is needed if this expression, too, goes into the result with this weight."""
        if isinstance(weight, Needed):
            return self._read(needs, node)
        match node:
            case ast.Name(name) if (
                variable := self._scope.variable(name)
            ) and not self._scope.helper(name):
                before = needs.get(variable, 0)
                return needs if isinstance(before, Needed) else needs | {variable: before + weight}
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                needs = self._add(needs, left, weight)
                return self._add(needs, right, weight if type(sign) is ast.Add else -weight)
            case ast.UnaryOp(ast.USub(), inner):
                return self._add(needs, inner, -weight)
            case ast.BinOp(left, ast.Mult(), right) if factor := self._number(left):
                return self._add(self._read(needs, left), right, weight * factor)
            case ast.BinOp(left, ast.Mult() | ast.Div() as how, right) if factor := self._number(
                right
            ):
                scaled = weight * (factor if type(how) is ast.Mult else 1 / Fraction(factor))
                return self._add(self._read(needs, right), left, scaled)
            case ast.IfExp(test, yes, no):
                ways = self._add(needs, yes, weight), self._add(needs, no, weight)
                self._at = node
                return self._read(self._either(*ways) or {}, test)
            case ast.Call() if not isinstance(weight, Figures) and (named := self._figures(node)):
                return self._add_figures(self._read(needs, node.func), named, weight)
        return self._read(needs, node)

    def _add_figures(
        self, needs: Needs, named: list[tuple[Any, ast.expr]], weight: int | Fraction
    ) -> Needs:
        for name, amount in named:
            label = self._scope.value(name)
            is_known = is_name(label) and label != WINNER
            share = Figures({label: weight}) if is_known else self._needed()
            needs = self._add(self._read(needs, name), amount, weight and share)
        return needs

    def _figures(self, call: ast.Call) -> list[tuple[Any, ast.expr]]:
        """Each name and amount in a call of `figures`, if they are all written out."""
        if self._scope.value(call.func) is not figures:
            return []
        named: list[tuple[Any, ast.expr]] = [
            (keyword.arg and ast.Constant(keyword.arg), keyword.value) for keyword in call.keywords
        ]
        for given in call.args:
            if not isinstance(given, ast.Dict):
                return []
            named += zip(given.keys, given.values, strict=True)
        return named if all(name for name, _ in named) else []

    def _number(self, node: ast.expr) -> int | Fraction | None:
        value = self._scope.value(node)
        if type(value) is float and isfinite(value):
            return as_fraction(value)
        return value if type(value) in (int, Fraction) else None

    def _read(self, needs: Known, *nodes: Any) -> Known:
        """Whatever these nodes read is needed. So is a gain that they might overwrite."""
        if needs is None:
            return None
        self._at = nodes[0] if hasattr(nodes[0], "lineno") else self._at
        overwritten: list[Variable] = [
            v for v in map(self._variable, bound(*nodes)) if needs.get(v)
        ]
        found = sorted([*self._scope.variables_read(*nodes), *overwritten], key=lambda v: v.name)
        return needs | {v: self._needed() for v in found if type(needs.get(v)) is not Needed}

    def _set(self, needs: Known, *targets: ast.AST) -> Known:
        gone = {self._variable(name) for name in bound(*targets)}
        return needs and {v: need for v, need in needs.items() if v not in gone}

    def _either(self, first: Later, second: Later) -> Later:
        if first is None or second is None:
            return second if first is None else first
        joined: Needs = {}
        for variable in first | second:
            ways = first.get(variable, 0), second.get(variable, 0)
            needed = (need for need in ways if isinstance(need, Needed))
            joined[variable] = next(needed, ways[0] if ways[0] == ways[1] else self._needed())
        return joined

    def _needed(self) -> Needed:
        return Needed(self._scope.site(self._at))

    def _variable(self, name: str) -> Variable:
        return self._scope.variable(name) or Variable(self._scope, name)


def _pair_up(targets: list[ast.expr], values: list[ast.expr]) -> bool:
    names = {target.id for target in targets if isinstance(target, ast.Name)}
    return len(names) == len(targets) == len(values) and ast.Starred not in map(type, values)


def _nearest(scope: FunctionScope, name: str) -> Variable | None:
    owners = (each for each in scope.callers() if name in each.names and name not in each.helpers)
    return next((Variable(owner, name) for owner in owners), None)
