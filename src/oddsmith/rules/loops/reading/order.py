"""Whether a rule could tell the order of a list or a dict. If not, it is kept sorted."""

import ast
from collections.abc import Collection

from oddsmith.rules.loops.reading.names import is_temporary
from oddsmith.rules.loops.reading.scopes import FunctionScope

_BLIND_FUNCTIONS = (all, any, bool, frozenset, len, max, min, set, sorted, sum)
_BLIND_METHODS: dict[type, tuple[str, ...]] = {
    list: ("append", "clear", "count", "extend", "remove"),
    dict: ("clear", "get", "pop", "setdefault", "subtract", "total", "update"),
}
_DEEPEST = 8  # calls within calls


def unordered_kinds(scope: FunctionScope, name: str, wanted: Collection[str]) -> list[type]:
    """Which of `list` and `dict` this variable may be sorted as. A policy may ask for `wanted`."""
    if is_temporary(name) or name in wanted:
        return []
    return [kind for kind in _BLIND_METHODS if _ignores_order(scope, name, kind)]


def _ignores_order(scope: FunctionScope, name: str, kind: type) -> bool:
    if len(list(scope.callers())) > _DEEPEST:
        return False
    return all(_is_blind(use, scope, kind) for use in scope.uses(name))


def _is_blind(use: ast.AST, scope: FunctionScope, kind: type) -> bool:
    match above := scope.parents[use]:
        case ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
            return True
        case ast.BoolOp():
            outer = scope.parents[above]
            return isinstance(outer, ast.If | ast.While | ast.UnaryOp)
        case ast.Compare(_, [ast.In() | ast.NotIn()], [container]):
            return container is use
        case ast.Subscript(container):
            return kind is dict and container is use
        case ast.Attribute(_, method) if isinstance(call := scope.parents[above], ast.Call):
            if call.func is above and kind is dict and method in ("items", "keys", "values"):
                return _is_blind(call, scope, list)
            return call.func is above and method in _BLIND_METHODS[kind]
        case ast.comprehension(_, source) if source is use:
            whole = scope.parents[above]
            acts = any(
                isinstance(x, ast.Call | ast.NamedExpr) and x is not use for x in ast.walk(whole)
            )
            is_a_run = isinstance(whole, ast.GeneratorExp | ast.ListComp) and not acts
            return is_a_run and _is_blind(whole, scope, list)
        case ast.Call(function, [only], []) if any(
            scope.value(function) is f for f in _BLIND_FUNCTIONS
        ):
            return only is use
        case ast.Call() if (callee := scope.callee(above)) and not callee.parent:
            given = callee.arguments(above) or {}
            names = [name for name, node in given.items() if node is use]
            return bool(names) and _ignores_order(callee, names[0], kind)
    return False
