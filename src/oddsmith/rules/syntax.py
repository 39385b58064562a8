"""The syntax tree of a user's code, and the names that it gives to rolls and choices."""

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType

# Where an expression ends: its last line and, unless Python was told to drop them, its column.
End = tuple[int | None, int | None]


def tree_of(file: str) -> ast.Module:
    """The tree of a file or a notebook's cell, which is shared. Empty if the text is lost."""
    text = "".join(linecache.getlines(file))
    if not text and file == "<string>" and sys.argv[:1] == ["-c"]:  # python -c "..."
        text = sys.orig_argv[-len(sys.argv)] if len(sys.orig_argv) > len(sys.argv) else ""
    return _parsed(text)


def end_of_call(code: CodeType, offset: int) -> End:
    """Where the call ends that the instruction at this offset makes."""
    _, line, _, column = next(islice(code.co_positions(), offset // 2, None))
    return line, column


def variable_given(file: str, end: End) -> str:
    """`first` for the call in `first = roll(d(6))`; empty if more is done with its result."""
    return _variables(tree_of(file)).get(end, "")


@lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # they were shown when it was compiled
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


@lru_cache(maxsize=16)
def _variables(tree: ast.Module) -> dict[End, str]:
    found: dict[End, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            found.update(_paired(node.targets[0], node.value))
        elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and node.value:
            found.update(_paired(node.target, node.value))
    return found


def _paired(target: ast.expr, value: ast.expr) -> Iterator[tuple[End, str]]:
    match target, value:
        case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
            for pair in zip(targets, values, strict=True):
                yield from _paired(*pair)
        case ast.Name(name), ast.Call():
            yield (value.end_lineno, value.end_col_offset), name
        case ast.Tuple([ast.Name(name), _]), ast.Call(ast.Name("draw") | ast.Attribute(_, "draw")):
            yield (value.end_lineno, value.end_col_offset), name
