"""Small tools for making and searching syntax trees."""

import ast
from collections.abc import Sequence
from copy import copy
from typing import Any


def written_at(place: ast.AST, text: str, *parts: ast.expr) -> Any:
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


def changed(node: Any, **changes: Any) -> Any:
    """A copy of a node with some fields changed. The user's tree is shared, and never altered."""
    new = copy(node)
    vars(new).update(changes)
    return new


def contains(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(node))


def are_paired(*sides: ast.expr) -> bool:
    """As in `a, b = b, a + 1`."""
    items = [side.elts for side in sides if isinstance(side, ast.Tuple)]
    is_starred = any(isinstance(item, ast.Starred) for side in items for item in side)
    return len(items) == 2 and len(items[0]) == len(items[1]) and not is_starred


def is_simple(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Constant)


def among(function: Any, functions: Sequence[Any]) -> bool:
    return any(function is other for other in functions)
