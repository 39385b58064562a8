"""A counter that is read as `turn % 3` gets a second variable, which goes 0, 1, 2 and round again.

The counter itself is then only added to, and makes no states.
"""

import ast
from math import lcm
from typing import Any

from oddsmith.rules.loops.reading.names import bound, nodes_run, quote, read
from oddsmith.rules.loops.reading.scopes import FunctionScope


def add_phases(body: list[ast.stmt], scope: FunctionScope) -> list[ast.stmt]:
    """The body, which must be a copy, with a phase for each counter that can have one."""
    whole = ast.Module(body, [])
    nodes = list(nodes_run(whole))
    shadowed = bound(*(node.target for node in nodes if isinstance(node, ast.comprehension)))
    for name in [name for name in scope.bindings if name not in (*shadowed, *scope.nonlocals)]:
        steps = [node for node in nodes if _is_step(node, name, scope)]
        reads = [found for node in nodes if (found := _remainder(node, name, nodes, scope))]
        if name not in scope.names or len(steps) != scope.bindings[name] or not reads:
            continue
        period = lcm(*(divisor for _, divisor in reads))
        if (phase := f"{name}_mod_{period}") in scope.names | read(scope.tree):
            continue
        scope.names.add(phase)
        for counter, _ in reads:
            counter.id = phase
        for node in nodes:
            for field, inner in ast.iter_fields(node):
                if isinstance(inner, list) and any(each in steps for each in inner):
                    pairs = (
                        [x, _echo(x, phase, period, scope)] if x in steps else [x] for x in inner
                    )
                    setattr(node, field, [each for pair in pairs for each in pair])
    return whole.body


def _is_step(node: ast.AST, name: str, scope: FunctionScope) -> bool:
    """`turn = 0` or `turn += 1`."""
    match node:
        case ast.Assign([ast.Name(target)], value) | ast.AugAssign(
            ast.Name(target), ast.Add(), value
        ):
            return target == name and type(scope.value(value)) is int
    return False


def _echo(step: Any, phase: str, period: int, scope: FunctionScope) -> Any:
    before = phase if isinstance(step, ast.AugAssign) else 0
    return quote(f"{phase} = ({before} + {scope.value(step.value)}) % {period}", step)


def _remainder(
    node: ast.AST, name: str, nodes: list[ast.AST], scope: FunctionScope
) -> tuple[ast.Name, int] | None:
    """The counter and the divisor in `turn % 3` or `(turn + 1) % len(players)`."""
    if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.Mod):
        return None
    counter = node.left
    if isinstance(counter, ast.BinOp) and isinstance(counter.op, ast.Add | ast.Sub):
        counter = counter.left
    if not isinstance(counter, ast.Name) or counter.id != name:
        return None
    divisor = scope.value(node.right)
    match node.right:
        case ast.Call(function, [ast.Name() as things], []) if scope.value(function) is len:
            divisor = _fixed_length(things, nodes, scope)
    return (counter, divisor) if type(divisor) is int and divisor > 0 else None


def _fixed_length(things: ast.Name, nodes: list[ast.AST], scope: FunctionScope) -> int | None:
    """Of a tuple from outside, or of a list that is written out once and only ever indexed."""
    if type(known := scope.value(things)) in (tuple, str, range):
        return len(known)
    if not scope.is_steady(things.id) or not all(
        _keeps_size(x, scope) for x in scope.uses(things.id)
    ):
        return None
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(things.id)], ast.List(items) | ast.Tuple(items)):
                return None if ast.Starred in map(type, items) else len(items)
            case ast.Assign([ast.Name(things.id)], ast.BinOp(ast.List([item]), ast.Mult(), times)):
                return None if isinstance(item, ast.Starred) else scope.value(times)
    return None


def _keeps_size(use: ast.Name, scope: FunctionScope) -> bool:
    match above := scope.parents[use]:
        case ast.Subscript(_, place, context):
            return not isinstance(place, ast.Slice) and not isinstance(context, ast.Del)
        case ast.Call(function):
            return any(
                scope.value(function) is f for f in (all, any, enumerate, len, max, min, sum)
            )
        case ast.Attribute(_, method):
            return method in ("count", "index")
    return isinstance(above, ast.comprehension | ast.Compare | ast.For)
