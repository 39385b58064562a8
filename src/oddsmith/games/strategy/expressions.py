"""What the rule itself works out and tests, such as `value(hand)`, is what a player goes by too."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from oddsmith.games.strategy.clues import ClueValues
from oddsmith.games.strategy.decisions import Decisions
from oddsmith.rules.forks import Site
from oddsmith.rules.loops.reading.names import own_names, read
from oddsmith.rules.players import is_number
from oddsmith.rules.states import body_of
from oddsmith.rules.syntax import tree_of
from oddsmith.rules.watchdog import prints_diverted

_MOST_STATES, _MOST_EXPRESSIONS, _LONGEST = 50_000, 4, 60
_HARMLESS_METHODS = ("count", "get", "index", "items", "total", "values")


def expressions_at(decisions: Decisions) -> dict[str, ClueValues]:
    """Those in the choosing function that give a number in every state, and not always the same."""
    states, state_of = np.unique(decisions.states, return_inverse=True)
    graph, site = decisions.values.graph, decisions.fork.site
    first = graph.call(int(states[0]))
    function = body_of(first.rule)
    is_here = hasattr(function, "__code__") and function.__code__.co_filename == site.file
    texts = [*dict.fromkeys(_texts(site, set(first.arguments)))] if is_here else []
    if not texts or len(states) > _MOST_STATES:
        return {}
    rows = [graph.call(state).arguments for state in states.tolist()]
    found = {}
    for text in texts[:_MOST_EXPRESSIONS]:
        if (numbers := _numbers(text, rows, function.__globals__)) and len({*numbers}) > 1:
            found[text] = ClueValues(np.array(numbers)[state_of])
    return found


def _texts(site: Site, variables: set[str]) -> Iterator[str]:
    """Calls and sums that are compared or kept, and that need only these of the variables."""
    around = [
        node
        for node in ast.walk(tree_of(site.file))
        if isinstance(node, ast.FunctionDef) and node.lineno <= site.line <= (node.end_lineno or 0)
    ]
    unknown = {name for function in around for name in own_names(function)} - variables
    for node in ast.walk(around[-1]) if around else ():
        match node:
            case ast.Compare(ast.Call() | ast.BinOp() as part) | ast.Assign(_, ast.Call() as part):
                names, text = read(part), _as_typed(part)
                is_known = names & variables and not names & unknown
                if is_known and len(text) <= _LONGEST and all(map(_is_harmless, ast.walk(part))):
                    yield text


def _as_typed(node: ast.expr) -> str:
    """`ast.unparse` puts a second pair of brackets round a generator."""
    match node:
        case ast.Call(function, [ast.GeneratorExp() as only], []):
            return f"{ast.unparse(function)}{ast.unparse(only)}"
    return ast.unparse(node)


def _is_harmless(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(_, method)):
            return method in _HARMLESS_METHODS
    return True


def _numbers(text: str, rows: list[dict[str, Any]], outside: dict[str, Any]) -> list[float]:
    """Empty if it fails in any state, as it does at once if it rolls."""
    code, names, found = compile(text, "<clue>", "eval"), dict(outside), []
    try:
        with prints_diverted():
            for row in rows:
                if row.keys() != rows[0].keys():
                    return []
                names.update(row)
                if type(value := eval(code, names)) is bool or not is_number(value):
                    return []
                found.append(float(value))
    except Exception:
        return []
    return found if np.isfinite(found).all() else []
