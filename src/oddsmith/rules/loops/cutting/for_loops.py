"""How a `for` loop gets its first item and its later ones, without keeping an iterator."""

import ast
from collections.abc import Callable
from itertools import count, cycle
from typing import Any, NamedTuple

from oddsmith.rules.loops.cutting import cursors
from oddsmith.rules.loops.cutting.blocks import CodeBlock, jump
from oddsmith.rules.loops.cutting.hoisting import Hoisting
from oddsmith.rules.loops.reading.names import bound, expression, quote, read
from oddsmith.rules.loops.reading.scopes import Variable

Step = Callable[
    [CodeBlock, CodeBlock], None
]  # writes a jump to the body, or else to the loop's end


class Steps(NamedTuple):
    first: Step
    later: Step
    shown: tuple[Variable, ...] = ()


def steps_of(loop: ast.For, writer: Hoisting) -> Steps:
    loop.iter = writer.value(loop.iter)
    return _counting(loop, writer) or _by_cursor(loop, writer)


def _counting(loop: ast.For, writer: Hoisting) -> Steps | None:
    """Over `range` or `count`, the loop's own variable is all that need be remembered."""
    scope, source = writer.scope, loop.iter
    if not (isinstance(source, ast.Call) and isinstance(loop.target, ast.Name)):
        return None
    name, kind, given = loop.target.id, scope.value(source.func), list(source.args)
    if (
        source.keywords
        or ast.Starred in map(type, given)
        or (kind is not range and kind is not count)
    ):
        return None
    if kind is range and not scope.uses(name) and name not in read(*loop.body):
        name = _rounds_left(writer)
        is_plain = len(given) == 1 and type(scope.value(given[0])) is int
        size = f"{writer.constant(len)}(SOURCE)"
        start = given[0] if is_plain else expression(size, loop, SOURCE=source)
        given = [start, expression("0", loop), expression("-1", loop)]
    elif writer.may_change(name, loop.body):
        return None
    elif len(given) == (kind is range):
        given.insert(0, expression("0", loop))
    if kind is count:
        given.insert(1, expression("None", loop))
    step = scope.value(given[2]) if len(given) == 3 else 1
    if len(given) not in (2, 3) or type(step) is not int or not step:
        return None
    start, stop = (_whole(node, writer) for node in given[:2])
    is_sure = kind is count or (type(start) is type(stop) is int and range(start, stop, step))
    if not is_sure:
        writer.emit(quote(f"{writer.constant(range)}({start}, {stop})", loop))  # for its errors
    within = "True" if kind is count else f"{{}} {'<' if step > 0 else '>'} {stop}"
    return Steps(
        _step(writer, loop, "True" if is_sure else within.format(start), f"{name} = {start}"),
        _step(writer, loop, within.format(f"{name} + {step}"), f"{name} += {step}"),
    )


def _whole(node: ast.expr, writer: Hoisting) -> Any:
    """A bound of a range: its value if that is known, and otherwise a name that holds it."""
    value = writer.scope.value(node)
    return value if type(value) is int or value is None else writer.kept(node).id


def _rounds_left(writer: Hoisting) -> str:
    scope = writer.scope
    taken = {name for each in scope.callers() for name in each.names | read(each.tree)}
    names = (f"rounds_left{f'_{number}' * (number > 1)}" for number in count(1))
    scope.names.add(name := next(name for name in names if name not in taken))
    return name


def _by_cursor(loop: ast.For, writer: Hoisting) -> Steps:
    scope, cursor = writer.scope, writer.temporary()
    known = scope.value(loop.iter)
    is_sure = bool(known) if type(known) in (tuple, range, str) else _is_a_full_list(loop.iter)
    writer.emit(quote(f"{cursor} = CURSOR", loop, CURSOR=_cursor(loop.iter, writer)))
    more = f"{writer.constant(cursors.has_more)}({cursor})"
    take = f"TARGET, {cursor} = {writer.constant(cursors.take)}({cursor})"
    named = (scope.variable(name) for name in bound(loop.target) if not name.startswith("_"))
    return Steps(
        _step(writer, loop, "True" if is_sure else more, take),
        _step(writer, loop, more, take),
        tuple(filter(None, named)),
    )


def _is_a_full_list(node: ast.expr) -> bool:
    return (
        isinstance(node, ast.List | ast.Tuple) and {*map(type, node.elts)} - {ast.Starred} != set()
    )


def _cursor(source: ast.expr, writer: Hoisting) -> ast.expr:
    make: Any = cursors.over
    given = [source]
    if isinstance(source, ast.Call) and ast.Starred not in map(type, source.args):
        kind, inner = writer.scope.value(source.func), source.args
        named = {keyword.arg: keyword.value for keyword in source.keywords}
        method = getattr(source.func, "attr", "")
        if kind is enumerate and inner and named.keys() <= {"start"}:
            make, given = cursors.numbered, [_cursor(inner[0], writer), *inner[1:], *named.values()]
        elif kind is zip and named.keys() <= {"strict"} and not read(*named.values()):
            make, given = cursors.zipped, [_cursor(each, writer) for each in inner]
        elif (kind is reversed or kind is cycle) and len(inner) == 1:
            make, given = cursors.backwards if kind is reversed else cursors.round_and_round, inner
        elif method in ("items", "values") and not inner and not named:
            make, given = cursors.within, [source.func.value, expression(repr(method), source)]  # type: ignore[attr-defined]
    return ast.copy_location(ast.Call(expression(writer.constant(make), source), given, []), source)


def _step(writer: Hoisting, loop: ast.For, test: str, advance: str) -> Step:
    def write(body: CodeBlock, end: CodeBlock) -> None:
        onward = writer.new_block(loop)
        writer.branch(expression(test, loop), onward, end)
        writer.block = onward
        writer.emit(quote(advance, loop, TARGET=loop.target))
        writer.emit(jump(body, loop))

    return write
