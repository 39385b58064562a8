"""Which names a piece of Python reads and binds, and a way to write new pieces."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
LOOPS = ast.While | ast.For


def nodes_run(node: ast.AST) -> Iterator[ast.AST]:
    """This node and all within it, except the insides of functions that it only defines."""
    yield node
    if not isinstance(node, FUNCTIONS):
        for child in ast.iter_child_nodes(node):
            yield from nodes_run(child)


def body_nodes(function: ast.FunctionDef) -> list[ast.AST]:
    return [node for statement in function.body for node in nodes_run(statement)]


def parameters(function: FUNCTIONS) -> list[str]:
    given = function.args
    every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    return [parameter.arg for parameter in every if parameter]


def bound(*nodes: ast.AST) -> list[str]:
    """The names that are given a value, once for each place that does so."""
    found: list[str] = []
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                found.append(name)
            case ast.alias(name, asname):
                found.append(asname or name.partition(".")[0])
            case ast.comprehension(_, source, tests):
                found += bound(source, *tests)
            case ast.Lambda():
                pass
            case _:
                # `except ... as name`, and the captures of `match`
                caught = getattr(node, "name", None) or getattr(node, "rest", None)
                found += [*filter(None, [caught]), *bound(*ast.iter_child_nodes(node))]
    return found


def own_names(function: FUNCTIONS) -> set[str]:
    """A function's local variables."""
    body = _body(function)
    return {*parameters(function), *bound(*body)} - _shared(body)


def read(*nodes: ast.AST) -> set[str]:
    """The names from outside these nodes that running them may look at."""
    found: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Name):
            found |= {node.id} if isinstance(node.ctx, ast.Load) else set()
        elif isinstance(node, FUNCTIONS):
            inside = (read(*_body(node)) | _shared(_body(node))) - own_names(node)
            found |= inside | read(node.args, *getattr(node, "decorator_list", ()))
        elif isinstance(node, COMPREHENSIONS):
            targets = bound(*(loop.target for loop in node.generators))
            found |= read(*ast.iter_child_nodes(node)).difference(targets)
            found |= read(node.generators[0].iter)
        else:
            found |= read(*ast.iter_child_nodes(node))
            if isinstance(node, ast.AugAssign):
                found.update(bound(node.target))
    return found


def quote(text: str, at: ast.AST, **holes: ast.AST) -> Any:
    """The statement that this text spells, placed at a node, with trees for some of its names."""

    def fill(node: Any) -> ast.AST | None:
        ast.copy_location(node, at)
        return holes.get(node.id) if isinstance(node, ast.Name) else None

    return replaced(ast.parse(text).body[0], fill)


def replaced(node: Any, instead: Callable[[Any], ast.AST | None]) -> Any:
    """The tree, changed in place. A node that `instead` gives takes the old one's place."""
    if not isinstance(node, ast.AST):
        return [replaced(x, instead) for x in node] if isinstance(node, list) else node
    if new := instead(node):
        return new
    for field, value in ast.iter_fields(node):
        setattr(node, field, replaced(value, instead))
    return node


def expression(text: str, at: ast.AST, **holes: ast.AST) -> ast.expr:
    found: ast.expr = quote(text, at, **holes).value
    return found


def is_temporary(name: str) -> bool:
    """Whether it is one of the names that the rewriting makes up, such as `_7_`."""
    return name.startswith("_") and name.endswith("_")


def _body(function: FUNCTIONS) -> list[Any]:
    return function.body if isinstance(function.body, list) else [function.body]


def _shared(body: list[ast.AST]) -> set[str]:
    nodes = (node for statement in body for node in nodes_run(statement))
    return {n for node in nodes if isinstance(node, ast.Nonlocal | ast.Global) for n in node.names}
