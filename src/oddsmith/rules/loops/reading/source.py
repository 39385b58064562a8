"""The text of a user's function, if it can be found and is what Python really ran."""

import ast
import dis
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType

from oddsmith.rules.forks import is_ours
from oddsmith.rules.loops.reading.names import quote
from oddsmith.rules.syntax import tree_of

_OPERATORS = ("BINARY_OP", "COMPARE_OP", "CONTAINS_OP", "IS_OP")


def is_users(thing: object) -> bool:
    """Whether a function or a class was written by the user, and not by us or for Python."""
    if isinstance(thing, FunctionType):
        module = str(thing.__globals__.get("__name__")).partition(".")[0]
        return not is_ours(thing.__code__.co_filename) and not _is_library(module)
    module = str(getattr(thing, "__module__", "builtins")).partition(".")[0]
    return isinstance(thing, type) and module != "oddsmith" and not _is_library(module)


def _is_library(module: str) -> bool:
    return module in sys.stdlib_module_names or module in ("numpy", "scipy", "pandas")


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    """Its `def`, which is shared and must not be changed. A lambda is given as a `def` too."""
    code = function.__code__
    return _definition(code, tree_of(code.co_filename))


@lru_cache(maxsize=512)
def _definition(code: CodeType, module: ast.Module) -> ast.FunctionDef | None:
    place = code.co_name, code.co_firstlineno
    twins = [other for other in _compiled(module) if (other.co_name, other.co_firstlineno) == place]
    nodes = [node for node in ast.walk(module) if _place(node) == place]
    if len(nodes) != 1 or len(twins) != 1 or _outline(twins[0]) != _outline(code):
        return None
    if isinstance(node := nodes[0], ast.Lambda):
        written: ast.FunctionDef = quote("def rule(): return BODY", node, BODY=node.body)
        written.args = node.args
        return written
    return node if isinstance(node, ast.FunctionDef) else None


def _place(node: ast.AST) -> tuple[str, int] | None:
    if isinstance(node, ast.FunctionDef):
        return node.name, min(part.lineno for part in (node, *node.decorator_list))  # type: ignore[attr-defined]
    return ("<lambda>", node.lineno) if isinstance(node, ast.Lambda) else None


@lru_cache(maxsize=16)
def _compiled(module: ast.Module) -> list[CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # as a notebook's cell may
            return list(codes_in(compile(module, "", "exec", flags, dont_inherit=True)))
    except SyntaxError:
        return []


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _outline(code: CodeType) -> list[object]:
    """What an edit to the file would change. The bytecode itself varies with how it was run."""
    return [
        (
            each.co_names,
            each.co_varnames,
            [constant for constant in each.co_consts if not isinstance(constant, CodeType)],
            [step.argval for step in dis.get_instructions(each) if step.opname in _OPERATORS],
        )
        for each in codes_in(code)
    ]
