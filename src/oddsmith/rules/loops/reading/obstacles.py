"""Python that cannot safely be cut into pieces, and what to tell its author."""

import ast
from collections.abc import Iterator

from oddsmith.errors import OddsmithError
from oddsmith.rules.forks import Site
from oddsmith.rules.loops.reading.names import FUNCTIONS, body_nodes, nodes_run, read
from oddsmith.rules.loops.reading.scopes import FunctionScope
from oddsmith.rules.mistakes import placed

_SELF_AWARE = frozenset({"dir", "eval", "exec", "locals", "super", "vars"})
_UNSUPPORTED = {
    ast.Await: "await",
    ast.ClassDef: "a class of its own",
    ast.Yield: "yield",
    ast.YieldFrom: "yield",
}


class CannotMergeError(OddsmithError):
    """A loop cannot be merged, though it may still be followed round by round."""


def cannot_merge(reason: str, site: Site | None) -> CannotMergeError:
    return CannotMergeError(placed(f"The loop cannot be merged, because {reason}", site))


def obstacle_in(error: BaseException) -> CannotMergeError | None:
    """The obstacle, if that is what this error is or tells of."""
    found = (each for each in (error.__cause__, error) if isinstance(each, CannotMergeError))
    return next(found, None)


def kept_outside(name: str) -> str:
    return (
        f"it changes {name}, which lives outside the rule. Make {name} a local variable of the"
        " rule, or a fresh copy, and pass it to any helpers. For a cache, use functools.cache."
    )


def first_obstacle(scope: FunctionScope) -> CannotMergeError | None:
    return next((cannot_merge(reason, scope.site(at)) for at, reason in _obstacles(scope)), None)


def _obstacles(scope: FunctionScope) -> Iterator[tuple[ast.AST, str]]:
    for node in body_nodes(scope.tree):
        match node:
            case ast.Global([name, *_]):
                yield node, kept_outside(name)
            case ast.Nonlocal(names):
                yield from ((node, kept_outside(x)) for x in names if not scope.variable(x))
            case ast.Name(name, ast.Del()):
                yield node, f"the variable {name} is deleted. Set it to None instead."
            case ast.Name(name) if name in _SELF_AWARE and not scope.variable(name):
                yield node, f"{scope.name} uses {name}(). Move that into a helper."
            case ast.Attribute(_, name) if name.startswith("__") and not name.endswith("__"):
                yield node, f"{name} is private to its class. Give it just one underscore."
            case ast.Try() | ast.TryStar() | ast.With() if any(map(_leaves, nodes_run(node))):
                word = "with" if isinstance(node, ast.With) else "try"
                yield node, f"this {word} holds a loop, or a way out of one. Make it smaller."
            case _ if type(node) in _UNSUPPORTED:
                yield node, f"{scope.name} has {_UNSUPPORTED[type(node)]}. Move that to a helper."
        if isinstance(node, FUNCTIONS | ast.GeneratorExp):
            yield from _stale_captures(node, scope)


def _leaves(node: ast.AST) -> bool:
    return isinstance(node, ast.Return | ast.Break | ast.Continue | ast.While)


def _stale_captures(node: ast.AST, scope: FunctionScope) -> Iterator[tuple[ast.AST, str]]:
    """Each piece has its own variables, so a function that is kept would miss their changes."""
    if node in scope.helpers.values():
        return
    if not isinstance(node, ast.FunctionDef) and scope.is_used_at_once(node):
        return
    kind = "generator" if isinstance(node, ast.GeneratorExp) else "function"
    for owner, name in sorted(scope.reach(read(node)), key=lambda variable: variable.name):
        if not owner.is_steady(name) and name not in owner.helpers:
            fix = "Make it a list." if kind == "generator" else f"Pass {name} to it as an argument."
            yield node, f"this {kind} is kept for later and reads {name}, which changes. {fix}"
