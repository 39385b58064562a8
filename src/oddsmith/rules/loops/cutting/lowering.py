"""Cuts a function into blocks, at the loops and choices where play is to stop and be merged.

A helper that has such a place is inlined, once for each call of it. Other statements stay whole.
"""

import ast
from collections.abc import Callable, Collection
from copy import deepcopy
from itertools import count
from typing import Any, NamedTuple

from oddsmith.rules.loops.cutting.blocks import BlockJump, CodeBlock, jump, reachable
from oddsmith.rules.loops.cutting.for_loops import steps_of
from oddsmith.rules.loops.cutting.handfuls import pool_handfuls
from oddsmith.rules.loops.cutting.hoisting import Hoisting
from oddsmith.rules.loops.cutting.phases import add_phases
from oddsmith.rules.loops.cutting.tallies import split_tallies
from oddsmith.rules.loops.reading.effects import ANY_LOOP, Effect, Effects
from oddsmith.rules.loops.reading.names import FUNCTIONS, LOOPS, expression, nodes_run, quote
from oddsmith.rules.loops.reading.obstacles import CannotMergeError, first_obstacle
from oddsmith.rules.loops.reading.scopes import UNKNOWN, FunctionScope, Variable

_MOST_INLINED = 200  # calls; any more are run as they stand


class _WaysOut(NamedTuple):
    """Where `continue`, `break` and `return` go. With no `caller`, a return ends the rule."""

    again: CodeBlock | None = None
    out: CodeBlock | None = None
    caller: CodeBlock | None = None
    results: tuple[str, ...] = ()  # the caller's temporaries for what is returned
    unpacks: bool = False


class BlockCutter(Hoisting):
    """`constant` gives a name to a value that the new code needs."""

    def __init__(
        self,
        scope: FunctionScope,
        effects: Effects,
        constant: Callable[[object], str],
        wanted: Collection[str],
    ) -> None:
        self.scope, self._effects, self._constant, self._wanted = scope, effects, constant, wanted
        self._may_pool = Effect.UNREAD not in effects.of_scope(scope)
        self.block = CodeBlock(scope, scope.tree, is_entry=True)
        self.obstacles: list[CannotMergeError] = []  # why some helpers were not inlined
        self._has_loop = bool(effects.of_scope(scope) & (Effect.LOOP | Effect.HANDFUL))
        self._exits = _WaysOut()
        self._shown: tuple[Variable, ...] = ()
        self._heads: list[CodeBlock] = []  # of the loops, innermost first
        self._serial, self._inlined = count(1), 0

    def entry(self) -> CodeBlock:
        """The first block of the whole function."""
        first = self.block
        self._function()
        for head in self._heads:
            head.is_stop |= head in reachable(head, past_stops=False)
        return first

    def new_block(self, at: ast.AST) -> CodeBlock:
        return CodeBlock(self.scope, at, self._shown)

    def temporary(self) -> str:
        self.scope.names.add(name := f"_{next(self._serial)}_")
        return name

    def constant(self, value: object) -> str:
        return self._constant(value)

    def repeats_a_fork(self, node: ast.AST) -> bool:
        return Effect.LOOP in self._effects.of(node, self.scope)

    def emit(self, statement: ast.stmt) -> None:
        body = self.block.body
        if body and isinstance(body[-1], BlockJump | ast.Return | ast.Raise):
            return
        if self._has_loop and Effect.FORK in (effects := self._effects.of(statement, self.scope)):
            if body or self.block.is_entry:
                self._go_on_in(self.new_block(statement))
            self.block.at, self.block.forks = statement, effects
            # A stop just before a choice gives the policy each variable as the player sees it.
            self.block.is_stop = Effect.CHOICE in effects
        self.block.body.append(statement)

    def lower(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            match node:
                case ast.Nonlocal() | ast.Pass() | ast.AnnAssign(value=None):
                    pass
                case ast.FunctionDef(name) if name in self.scope.helpers:
                    pass  # it is made wherever it is needed
                case ast.While() | ast.For() if self._effects.is_forking_loop(node, self.scope):
                    self._loop(node)
                case ast.If() if not self._stays_whole(node):
                    self._if(node)
                case ast.Match():
                    self._match(node)
                case _:
                    for statement in self._redirected(self._hoisted(node), self._exits):
                        self.emit(statement)

    def inlined(self, call: ast.Call, function: object = UNKNOWN) -> FunctionScope | None:
        callee = self.scope.callee(call, function)
        if not callee or callee.arguments(call) is None or self._inlined > _MOST_INLINED:
            return None
        effects = self._effects.of_scope(callee)
        counts = callee.parent and callee.nonlocals  # a counter in there may be a gain
        may_stop = effects & (Effect.CHOICE | Effect.SEVERAL) or counts
        if not (effects & ANY_LOOP or (self._has_loop and may_stop)):
            return None
        if any(callee.tree is scope.tree for scope in self.scope.callers()):
            return None
        if (obstacle := first_obstacle(callee)) and effects & ANY_LOOP:
            self.obstacles.append(obstacle)
        return None if obstacle else callee

    def inline(self, call: ast.Call, callee: FunctionScope, size: int | None) -> ast.expr:
        self._inlined += 1
        arguments: dict[str, Any] = callee.arguments(call) or {}
        names = {name: self.constant(value) for name, value in callee.defaults.items()}
        names |= {name: node.id for name, node in arguments.items()}
        first, after = (
            CodeBlock(callee, callee.tree, self._shown, is_entry=True),
            self.new_block(call),
        )
        self.emit(jump(first, call, {Variable(callee, name): names[name] for name in names}))
        results = tuple(self.temporary() for _ in range(size or 1))
        before = self.scope, self._exits
        self.scope, self.block = callee, first
        self._exits = _WaysOut(caller=after, results=results, unpacks=bool(size))
        self._function()
        (self.scope, self._exits), self.block = before, after
        return expression(", ".join(results) + "," * bool(size), call)

    def _function(self) -> None:
        scope, wanted = self.scope, self._wanted
        body = split_tallies(add_phases(deepcopy(scope.tree.body), scope), scope, wanted)
        if self._has_loop and self._may_pool:
            body = pool_handfuls(body, scope, self._effects, wanted, self._constant)
        self.lower([*body, quote("return", scope.tree.body[-1])])

    def _go_on_in(self, block: CodeBlock) -> None:
        self.emit(jump(block, block.at))
        self.block = block

    def _stays_whole(self, node: ast.If) -> bool:
        if self._effects.of(node, self.scope) & (ANY_LOOP | Effect.FORK):
            return False
        inner = (part for part in nodes_run(node) if isinstance(part, ast.stmt))
        return not any(isinstance(part, ast.Match) or self.must_hoist(part) for part in inner)

    def _if(self, node: ast.If) -> None:
        yes, no, after = (self.new_block(node) for _ in range(3))
        self.branch(node.test, yes, no)
        for self.block, body in ((yes, node.body), (no, node.orelse)):
            self.lower([*body, jump(after, node)])
        self.block = after

    def _match(self, node: ast.Match) -> None:
        node.subject, after = self.value(node.subject), self.new_block(node)
        ways = [(self.new_block(case.pattern), case.body) for case in node.cases]
        for case, (block, _) in zip(node.cases, ways, strict=True):
            case.body = [jump(block, node)]
        self.emit(node)
        self.emit(jump(after, node))
        for self.block, body in ways:
            self.lower([*body, jump(after, node)])
        self.block = after

    def _loop(self, node: LOOPS) -> None:
        before = self._exits, self._shown
        otherwise, out = self.new_block(node), self.new_block(node)
        if isinstance(node, ast.While):
            head = again = self.new_block(node)
            body = self.new_block(node)
            self._go_on_in(head)
            self.branch(node.test, body, otherwise)
        else:
            steps = steps_of(node, self)
            self._shown += steps.shown
            head = body = self.new_block(node)
            again = self.new_block(node)
            for write, block in ((steps.first, self.block), (steps.later, again)):
                self.block = block
                write(body, otherwise)
        self.block, self._exits = body, self._exits._replace(again=again, out=out)
        self.lower([*node.body, jump(again, node)])
        self._heads.append(head)
        self.block, (self._exits, self._shown) = otherwise, before
        self.lower([*node.orelse, jump(out, node)])
        self.block = out

    def _hoisted(self, node: Any) -> Any:
        """The statement, less what had to be lifted out of its first expression."""
        match node:
            case ast.AnnAssign(target, _, ast.expr() as given):
                return self._hoisted(ast.copy_location(ast.Assign([target], given), node))
            case ast.Assign([ast.Tuple(names)], given) if ast.Starred not in map(type, names):
                node.value = self.value(given, len(names))
            case ast.AugAssign(_, _, given) if self.must_hoist(given):
                return self._augmented(node)
            case ast.Assign() | ast.Expr() | ast.Return() if node.value:
                node.value = self.value(node.value)
            case ast.For(_, source):
                node.iter = self.value(source)
        return node

    def _augmented(self, node: Any) -> Any:
        """Python reads the target of `a[i] += f()` before it calls `f`."""
        target = node.target
        if not isinstance(target, ast.Name):
            target.value = self.kept(target.value)
        if isinstance(target, ast.Subscript):
            target.slice = self.kept(target.slice)
        elif isinstance(target, ast.Name) and not self.may_change(target.id, [node.value]):
            node.value = self.value(node.value)
            return node
        old = deepcopy(target)
        old.ctx = ast.Load()
        name = self.kept(old).id
        node.value, node.target = self.value(node.value), quote(f"{name} = 0", node).targets[0]
        self.emit(node)
        return quote(f"TARGET = {name}", node, TARGET=target)

    def _redirected(self, node: Any, exits: _WaysOut) -> list[Any]:
        """The statement, with jumps for its ways out."""
        match node:
            case ast.Continue() if exits.again:
                return [jump(exits.again, node)]
            case ast.Break() if exits.out:
                return [jump(exits.out, node)]
            case ast.Return(result) if exits.caller:
                names = [self.temporary() for _ in exits.results]
                text = f"{', '.join(names)}{',' * exits.unpacks} = RESULT"
                theirs = (Variable(exits.caller.scope, name) for name in exits.results)
                keep = quote(text, node, RESULT=result or expression("None", node))
                return [keep, jump(exits.caller, node, dict(zip(theirs, names, strict=True)))]
            case ast.Nonlocal():
                return [quote("pass", node)]
        for field in () if isinstance(node, FUNCTIONS) else ("body", "orelse", "cases"):
            is_inside = isinstance(node, LOOPS) and field == "body"
            own = exits._replace(again=None, out=None) if is_inside else exits
            if inner := getattr(node, field, None):
                setattr(node, field, [x for part in inner for x in self._redirected(part, own)])
        return [node]
