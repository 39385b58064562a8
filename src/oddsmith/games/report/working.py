"""The working of a solved game, as a teacher would set it out."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import lcm, prod
from textwrap import wrap
from typing import Any

import numpy as np

from oddsmith.engine.model import END, LUCK
from oddsmith.errors import quoted
from oddsmith.games.explore.endings import is_text
from oddsmith.games.explore.graph import Graph
from oddsmith.games.worths import Values
from oddsmith.notation.report.working import grid, ways_times_value
from oddsmith.report.figures import exact_text, figure
from oddsmith.report.model import Block, Text, Verbatim
from oddsmith.rules.forks import Event, option_text, story
from oddsmith.rules.states import Exact, scaled_text
from oddsmith.rules.trees import walk

_MOST_EDGES, _MOST_LINES, _MOST_TERMS = 20_000, 40, 12
_WIDTH = 80
TOO_LARGE = "There is no working to show: it would be too long to follow by hand."

Path = tuple[list[Event], Any]  # the rolls on a path of best play, and its result


def working(values: Values) -> list[Block]:
    graph = values.graph
    blocks: list[Block] = []
    if len(graph.board.target) <= _MOST_EDGES and not graph.unbounded:
        is_one_call = len(graph) == 1 and 0 not in graph.board.target
        blocks = _one_call(values) if is_one_call else _equations(values)
    return blocks or [Text(TOO_LARGE, "quiet")]


def _one_call(values: Values) -> list[Block]:
    paths = list(_paths(values))
    if any(map(is_text, values.graph.payoffs)):
        return _grid(paths)
    totals = [prod(event.fork.total for event in rolls) for rolls, _ in paths]
    ways: Counter[Any] = Counter()
    everything = lcm(*totals)
    for (rolls, result), total in zip(paths, totals, strict=True):
        ways[result + 0] += prod(f.weights[branch] for f, branch in rolls) * everything // total
    return [*_options(values), *_grid(paths), *ways_times_value(dict(sorted(ways.items())))]


def _paths(values: Values) -> Iterator[Path]:
    board = values.graph.board
    for fork, path in walk(values.graph.shape(0)):
        node, edges = 0, []
        for event in path if fork is None else ():
            edges.append(board.first[node] + event.branch)
            node = board.target[edges[-1]]
        if fork is None and values.played[edges].all():
            result = board.payoffs[board.payoff[edges[-1] if edges else 0]].result
            yield [event for event in path if event.fork.by is None], result


def _grid(paths: list[Path]) -> list[Block]:
    """For two rolls of fair dice, of which the second may not always be made."""
    seconds = {rolls[1].fork.options for rolls, _ in paths if len(rolls) > 1}
    if len(seconds) != 1 or not all(1 <= len(rolls) <= 2 for rolls, _ in paths):
        return []
    if any(len(set(event.fork.weights)) > 1 for rolls, _ in paths for event in rolls):
        return []
    results = {tuple(event.result for event in rolls): result for rolls, result in paths}
    return grid(
        paths[0][0][0].fork.options,
        seconds.pop(),
        lambda row, column: _cell(results.get((row, column), results.get((row,)))),
        title="The result for each first roll (down) and second roll (across)",
    )


def _cell(result: Any) -> Any:
    return result if type(result) in (int, Fraction) else option_text(result)


def _options(values: Values) -> list[Block]:
    """Each option that leads to a roll, as an average of what can follow."""
    board, lines = values.graph.board, []
    forks = [(fork, list(path)) for fork, path in walk(values.graph.shape(0)) if fork]
    for node, (fork, path) in enumerate(forks):
        if (
            fork.by is None
            and path
            and path[-1].fork.by is not None
            and len(path[-1].fork.options) > 1
        ):
            terms = [number_text(worth) for worth in values.worths(node)]
            chances = [board.chances[board.chance[edge]] for edge in board.edges(node)]
            lines.append(
                f"{story(path)}: {average(terms, chances)} = {number_text(values.of(node))}"
            )
    if not lines or len(lines) > _MOST_LINES:
        return []
    return [Verbatim("\n".join(lines), "What a gamble is worth: the average of what can follow")]


def _equations(values: Values) -> list[Block]:
    graph, board, lines = values.graph, values.graph.board, []
    widest = np.diff(board.first[graph.roots]).max()
    if len(graph) > _MOST_LINES or widest > 4 * _MOST_TERMS or any(map(is_text, graph.payoffs)):
        return []
    for state, root in enumerate(graph.roots[:-1].tolist()):
        sides = dict.fromkeys(
            [_name(graph, state), _formula(values, root), number_text(values.of(root))]
        )
        lines += wrap(" = ".join(sides), _WIDTH, subsequent_indent="    ")
    title = "One equation for each state, all solved together"
    if len(graph.rules) == 1:
        title += f"; V({', '.join(graph.start.arguments)}) is the value of {graph.start.name}"
    return [Verbatim("\n".join(lines), title)]


def _name(graph: Graph, state: int) -> str:
    call = graph.call(state)
    return f"{'V' if len(graph.rules) == 1 else call.name}({', '.join(map(quoted, call.values))})"


def _formula(values: Values, node: int) -> str:
    board = values.graph.board
    edges = board.edges(node)
    payoffs = [board.payoffs[board.payoff[edge]] for edge in edges]
    shared = payoffs[0].shift if payoffs[0].scale and len(set(payoffs)) == 1 else 0
    terms = [_term(values, edge, shared) for edge in edges]
    if board.kind[node] == LUCK:
        formula = average(terms, [board.chances[board.chance[edge]] for edge in edges])
    else:
        formula = f"{'max' if board.kind[node] > 0 else 'min'}({', '.join(terms)})"
    return f"{number_text(shared)} + {formula}" if shared else formula


def _term(values: Values, edge: int, taken_out: Exact) -> str:
    graph, board = values.graph, values.graph.board
    target, (scale, shift, *_) = board.target[edge], board.payoffs[board.payoff[edge]]
    if target == END:
        return number_text(shift)
    if graph.roots[state := graph.state_at(target)] != target:
        return _formula(values, target)
    return scaled_text(_name(graph, state), scale, shift - taken_out)


def average(terms: list[str], chances: list[Fraction]) -> str:
    """`(2 x 0 + 6 + 7) / 4`: each distinct term, with its number of ways."""
    total = lcm(*(chance.denominator for chance in chances))
    ways: Counter[str] = Counter()
    for term, chance in zip(terms, chances, strict=True):
        ways[term] += int(chance * total)
    if len(ways) == 1:
        return terms[0]
    parts = [
        f"{f'{count} x ' if count > 1 else ''}{_bracketed(term)}" for term, count in ways.items()
    ]
    shown = parts if len(parts) <= _MOST_TERMS else [*parts[: _MOST_TERMS - 2], "...", parts[-1]]
    return f"({' + '.join(shown)}) / {total}"


def _bracketed(term: str) -> str:
    return f"({term})" if term[0] == "-" or any(f" {sign} " in term for sign in "+-/") else term


def number_text(value: int | Fraction | float) -> str:
    if isinstance(value, float) or value.denominator > 10_000:
        return figure(value, 4)
    return exact_text(value)
