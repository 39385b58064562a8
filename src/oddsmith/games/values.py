"""Hands a game to the engine, and says in words why it has no value when it has none."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from oddsmith.advice import Option
from oddsmith.engine.linear import OverBudgetError
from oddsmith.engine.solve import EndlessLoopError, solve_board
from oddsmith.engine.stalls import idle_edges
from oddsmith.errors import quoted
from oddsmith.games.explore.endings import is_text
from oddsmith.games.explore.graph import Graph
from oddsmith.games.worths import Values, values_in
from oddsmith.limits import SOLVER_STEPS
from oddsmith.rules.players import SEVERAL_RESULTS
from oddsmith.rules.states import Part

ENDLESS = (
    "The game never ends, or need not, and keeps gaining or losing for ever, so it has no finite"
    " value. Give every loop a way to finish."
)
_NO_VALUE = {
    "flips": "The players can keep flipping the sign for ever here, as when both may pass, so the"
    " game has no value. Make each turn move the game on, or end it after two passes in a row.",
    "grows": "The value of this loop grows for ever or never settles, so the game has no finite"
    " value. Look for a call that is multiplied by more than 1, and give the loop a last round.",
}


def evaluate(graph: Graph, *, exact: bool = False, endless: bool = False) -> Values:
    """Solve a game. `exact` tries harder for fractions; `endless` allows an infinite value."""
    _check_results(graph)
    check_parts(graph)
    with refusals_worded(graph):
        values = values_in(graph, solve_board(graph.board, exact=exact, roots=graph.roots))
    if not endless:
        refuse_endless(
            values,
            f"{ENDLESS} For a board that is meant to go round for ever, ask for the share of time"
            f" in each state with {Option('long_run', True)}.",
        )
    return values


def check_parts(graph: Graph) -> None:
    """A part that never ends would leave the rest of its sum unplayed, and so uncounted."""
    if not any(type(rule) is Part for rule in graph.rules):
        return
    board = graph.board
    idle = idle_edges(board, np.ones(len(board.target), bool))
    for node in np.unique(board.source[idle]).tolist():
        if type(graph.call(graph.state_at(node)).rule) is Part:
            problem = (
                "A part of f(a) + f(b) may never end, so the other part would never be played."
                " Give this loop a way to finish whatever is chosen."
            )
            raise graph.mistake_in_loop(problem, node, idle)


def refuse_endless(values: Values, problem: str) -> None:
    if 0 in values.drift:
        looping = values.played & values.closed[values.board.source]
        raise values.graph.mistake_in_loop(problem, int(next(iter(values.restless), 0)), looping)


@contextmanager
def refusals_worded(graph: Graph) -> Iterator[None]:
    try:
        yield
    except EndlessLoopError as loop:
        raise graph.mistake_in_loop(_NO_VALUE[loop.why], loop.node, loop.edges) from None
    except OverBudgetError:
        advice = (
            "It is large, and it has a loop that hardly leaks, that grows or that never ends. Give"
            f" the loop a last round, or estimate the value with {Option('simulate', 10_000)}."
        )
        raise SOLVER_STEPS.spent("Proving the value of this game", advice) from None


def _check_results(graph: Graph) -> None:
    payoffs = graph.board.payoffs
    place = next((at for at, payoff in enumerate(payoffs) if is_text(payoff)), None)
    if place is None:
        return
    said = f"The rule returned {quoted(payoffs[place].result)}, which is not a number, so"
    if graph.board.kind.any():
        raise graph.mistake_at(
            f"{said} there is no way to tell which option is best. Return a score, or True for a"
            f" win. {SEVERAL_RESULTS}",
            place,
        )
    if any(payoff.result is None and payoff[:2] != (1, 0) for payoff in payoffs):
        raise graph.mistake_at(f"{said} it cannot be added to or multiplied.", place)
