"""The working for a game with several figures: one equation for each state that play meets."""

from collections.abc import Iterator
from textwrap import wrap

import numpy as np

from oddsmith.engine.model import END
from oddsmith.games.figure_solution import FigureSolution
from oddsmith.games.report.working import TOO_LARGE, average, number_text
from oddsmith.games.scoring import figure_text
from oddsmith.report.model import Block, Text, Verbatim
from oddsmith.rules.players import Figures
from oddsmith.rules.states import scaled_text

_MOST_STATES, _MOST_EDGES, _WIDTH = 40, 50, 90


def working(solution: FigureSolution) -> Iterator[Block]:
    graph, play = solution.values.graph, solution.values.play
    states = np.flatnonzero(play.parts.reached[graph.roots[:-1]]).tolist()
    widest = np.diff(play.board.first[graph.roots])[states].max()
    if len(states) > _MOST_STATES or widest > _MOST_EDGES or graph.unbounded:
        yield Text(TOO_LARGE, "quiet")
        return
    lines = []
    for state in states:
        root = int(graph.roots[state])
        amounts = {name: listing.values.of(root) for name, listing in solution.listings.items()}
        solved = ", ".join(f"{figure_text(n)}: {number_text(x)}" for n, x in amounts.items() if x)
        equation = f"{graph.call(state)} = {_formula(solution, root)} = {{{solved}}}"
        lines += wrap(equation, _WIDTH, subsequent_indent="    ")
    yield Text(
        "Each chooser takes the option that is best for their own figure, and splits ties evenly."
        " With the choices made, every figure is a plain average of what can follow."
    )
    yield Verbatim("\n".join(lines), "One equation for each state, all solved together")


def _formula(solution: FigureSolution, node: int) -> str:
    board = solution.values.play.board
    edges = board.edges(node)
    chances = [board.chances[board.chance[edge]] for edge in edges]
    return average([_term(solution, edge) for edge in edges], chances)


def _term(solution: FigureSolution, edge: int) -> str:
    graph, board = solution.values.graph, solution.values.play.board
    target, payoff = board.target[edge], board.payoffs[board.payoff[edge]]
    paid = Figures(dict(payoff.figures or {}))
    if target == END:
        return repr(paid)
    if graph.roots[state := graph.state_at(target)] != target:
        return _formula(solution, target)
    return scaled_text(str(graph.call(state)), payoff.scale, paid)
