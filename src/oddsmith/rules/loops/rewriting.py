"""A rule rewritten, so that each of its plain loops is a @state function."""

import ast
from collections.abc import Collection
from functools import partial
from inspect import signature
from types import CellType, FunctionType, MethodType
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.rules.forks import RIVAL
from oddsmith.rules.loops.cutting.blocks import CodeBlock, reachable
from oddsmith.rules.loops.cutting.lowering import BlockCutter
from oddsmith.rules.loops.liveness import Liveness
from oddsmith.rules.loops.outside import Outside
from oddsmith.rules.loops.pieces import Linker, Pieces, bare_arguments
from oddsmith.rules.loops.reading.effects import ANY_LOOP, Effect, Effects
from oddsmith.rules.loops.reading.names import bound, is_temporary, nodes_run
from oddsmith.rules.loops.reading.obstacles import CannotMergeError, first_obstacle
from oddsmith.rules.loops.reading.scopes import FunctionScope, Variable
from oddsmith.rules.loops.stops import Merging, Stop
from oddsmith.rules.loops.throws import join_throws
from oddsmith.rules.mistakes import placed
from oddsmith.rules.states import Rule, is_state, state


class RewrittenRule:
    """`wanted` are names that a policy or a look-up will ask for, and so must be in the states."""

    def __init__(self, effects: Effects, outside: Outside, wanted: Collection[str]) -> None:
        self._effects = effects
        self.merging = Merging(outside, Linker(self._twin), wanted, pays_numbers=True)
        self.obstacles: list[CannotMergeError] = []  # why some loops were left as they are
        self._rewritten: dict[FunctionType, Rule] = {}
        self._twins: dict[Rule, CellType] = {}

    def rewritten(self, scope: FunctionScope) -> Rule:
        """A function with the same signature, whose loops give placeholders."""
        if obstacle := first_obstacle(scope):
            raise obstacle
        merging, linker = self.merging, self.merging.linker
        if Effect.NAMED_PLAYER in self._effects.of_scope(scope) and RIVAL not in merging.outside:
            merging.pays_numbers = False
        lowering = BlockCutter(scope, self._effects, linker.constant, merging.wanted)
        blocks = [entry := lowering.entry(), *reachable(entry)]
        self.obstacles += lowering.obstacles
        liveness = Liveness(blocks, merging.wanted)
        if join_throws(blocks, liveness, merging):
            liveness = Liveness(blocks, merging.wanted)
        if any(map(_can_end, blocks)):
            _stop_where_paths_meet(blocks, liveness)
        else:
            _refuse_endless_counting(blocks, liveness)
        pieces = Pieces(blocks, liveness, linker)
        for block in [block for block in pieces.names if block is not entry]:
            if block.is_stop:
                piece = Stop(block, pieces, liveness, merging)
            else:
                names = [pieces.label(each, block.scope) for each in pieces.variables(block)]
                piece = linker.function(block.scope, names, pieces.body(block))
            linker.cells[pieces.names[block]].cell_contents = piece
        function = linker.function(scope, bare_arguments(scope.tree), pieces.body(entry))
        function.__defaults__ = scope.function.__defaults__
        function.__kwdefaults__ = scope.function.__kwdefaults__
        return function  # type: ignore[no-any-return]

    def of_state(self, body: FunctionType) -> Rule:
        """The body of a @state function, rewritten once for all its callers."""
        if body not in self._rewritten:
            scope = FunctionScope.of(body, {})
            try:
                rewritten = self.rewritten(scope) if scope else body
            except CannotMergeError as obstacle:
                rewritten = body
                self.obstacles.append(obstacle)
            self._rewritten.setdefault(body, rewritten)
        return self._rewritten[body]

    def _twin(self, scope: FunctionScope, name: str) -> CellType | None:
        """A call to a @state function that leads to a loop must go to its rewritten twin."""
        function: Any = scope.outside.get(name)
        if not is_state(function) or not self._effects.of_state(function, scope) & ANY_LOOP:
            return None
        if function not in self._twins:
            self._twins[function] = cell = CellType()
            cell.cell_contents = state(self.of_state(vars(function)["__wrapped__"]))
        return self._twins[function]


def scope_of(rule: Any) -> FunctionScope | None:
    """The scope of a plain rule that takes no more arguments."""
    values, named = (rule.args, rule.keywords) if isinstance(rule, partial) else ((), {})
    function: Any = rule.func if isinstance(rule, partial) else rule
    if isinstance(function, MethodType):
        values, function = (function.__self__, *values), function.__func__
    if not isinstance(function, FunctionType):
        return None
    try:
        given = signature(function, follow_wrapped=False).bind(*values, **named)
    except TypeError:
        return None
    given.apply_defaults()
    return FunctionScope.of(function, given.arguments)


def _can_end(block: CodeBlock) -> bool:
    nodes = (node for statement in block.body for node in nodes_run(statement))
    return any(isinstance(node, ast.Return | ast.Raise) for node in nodes)


def _stop_where_paths_meet(blocks: list[CodeBlock], liveness: Liveness) -> None:
    """Stop between two forks if something is forgotten on the way, so that their ways add up.

    Otherwise they multiply: a round with two attacks would have 20 x 8 x 20 x 8 paths.
    """
    origins = [block for block in blocks if block.is_stop or block is blocks[0]]
    for origin in origins:
        # Each block on the way, with what would tell the paths to it apart, once they have forked.
        ways: list[tuple[CodeBlock, frozenset[Variable | None] | None]] = [(origin, None)]
        for block, telling in ways:
            if block.forks and telling is not None and not telling <= liveness.needs[block].keys():
                origins += [block] * (not block.is_stop)
                block.is_stop = True
                continue
            if block.forks:
                telling = (telling or frozenset(liveness.needs[origin])) | _results(block)
            onward = ((node.block, telling) for node in block.jumps() if not node.block.is_stop)
            ways += [way for way in dict.fromkeys(onward) if way not in ways]


def _results(block: CodeBlock) -> set[Variable | None]:
    """The variables that a roll is kept in. None stands for one that is used and not kept."""
    match block.body[0]:
        case _ if Effect.WIDE not in block.forks:
            return set()
        case ast.Assign(targets, ast.Call()) if names := bound(*targets):
            return set(map(block.scope.variable, names))
    return {None}


def _refuse_endless_counting(blocks: list[CodeBlock], liveness: Liveness) -> None:
    """A board that goes round for ever has long-run shares, but a total that does has nothing."""
    for block in (block for block in blocks if block.is_stop):
        for variable, need in liveness.needs[block].items():
            if need == 0 and not is_temporary(variable.name):
                problem = (
                    f"This loop never ends, and {variable.name} is added to for ever, so the rule"
                    " has no finite value. Give the loop a way out, with break or return."
                )
                raise OddsmithError(placed(problem, block.scope.site(block.at)))
