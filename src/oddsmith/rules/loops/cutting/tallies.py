"""A dict of counters that is returned, such as `stats`, becomes one variable for each counter.

A counter that is only added to then makes no states, as it would inside the dict.
"""

import ast
from collections.abc import Collection
from typing import Any

from oddsmith.rules.loops.reading.names import expression, quote, read, replaced
from oddsmith.rules.loops.reading.scopes import FunctionScope
from oddsmith.rules.players import figures


def split_tallies(
    body: list[ast.stmt], scope: FunctionScope, wanted: Collection[str]
) -> list[ast.stmt]:
    """The body must be a copy. `wanted` are the variables that a policy may ask for."""
    for statement in list(body):
        match statement:
            case ast.Assign([ast.Name(name)], ast.Dict(keys, starts)) if name not in wanted:
                labels = [key and scope.value(key) for key in keys]
                counters = {label: f"{name}_{label}" for label in labels if type(label) is str}
                if len(counters) == len(keys) and _is_a_tally(name, counters, starts, scope):
                    scope.names.update(counters.values())
                    pairs = zip(counters.values(), starts, strict=True)
                    at = body.index(statement)
                    body[at : at + 1] = [quote(f"{x} = START", n, START=n) for x, n in pairs]
                    body = _without_the_dict(body, name, counters)
    return body


def _is_a_tally(
    name: str, counters: dict[str, str], starts: list[ast.expr], scope: FunctionScope
) -> bool:
    taken = scope.names | read(scope.tree)
    inner = (node for node in scope.parents if isinstance(node, ast.FunctionDef | ast.Lambda))
    if not scope.is_steady(name) or name in read(*inner):
        return False
    if not all(x.isidentifier() and x not in taken for x in counters.values()):
        return False
    uses = [_use(node, counters, scope) for node in scope.uses(name)]
    return all(type(scope.value(x)) is int for x in starts) and all(uses) and "returned" in uses


def _use(node: ast.AST, counters: Collection[str], scope: FunctionScope) -> str:
    """Empty for any use that needs a real dict."""
    match above := scope.parents[node]:
        case ast.Return():
            return "returned"
        case ast.Call(function) if scope.value(function) is figures:
            return "returned"
        case ast.Subscript(_, ast.Constant(label), ast.Load()) if label in counters:
            return "read"
        case ast.Subscript(_, ast.Constant(label)) if label in counters:
            sign = getattr(scope.parents[above], "op", None)
            return "added to" if isinstance(sign, ast.Add | ast.Sub) else ""
    return ""


def _without_the_dict(body: list[ast.stmt], name: str, counters: dict[str, str]) -> list[ast.stmt]:
    whole = ", ".join(f"{label!r}: {counter}" for label, counter in counters.items())

    def instead(node: Any) -> ast.AST | None:
        match node:
            case ast.Subscript(ast.Name(found), ast.Constant(label), context) if found == name:
                return ast.copy_location(ast.Name(counters[str(label)], context), node)
            case ast.Name(found, ast.Load()) if found == name:
                return expression(f"{{{whole}}}", node)
        return None

    return [replaced(statement, instead) for statement in body]
