"""What every position of a game is worth, by the best method that its size allows."""

from contextlib import suppress
from dataclasses import replace
from math import inf, nan, ulp

import numpy as np

from oddsmith.engine.bounds import Estimate, estimate
from oddsmith.engine.components import lasting, parts_of
from oddsmith.engine.exact import ROUNDING, ExactSolver, UnsettledError
from oddsmith.engine.linear import Budget, OverBudgetError, to_fraction
from oddsmith.engine.stalls import estimate_with_stalls, idle_edges
from oddsmith.errors import quoted
from oddsmith.games.explore.endings import is_text
from oddsmith.games.explore.graph import Graph
from oddsmith.games.worths import Values
from oddsmith.limits import SOLVER_STEPS
from oddsmith.rules.states import unsigned

# Sizes in edges. A game with loops and choices is solved exactly unasked only when it is small.
_SMALL, _LARGEST_EXACT_LOOP = 6_000, 400_000

_ENDLESS = (
    "The game never ends, or need not, and keeps gaining or losing for ever, so it has no finite"
    " value. Give every loop a way to finish. For a board that is meant to go round for ever, ask"
    " for the share of time in each state with --long-run."
)
_FLIPPING = (
    "The players can keep flipping the sign for ever here, as when both may pass, so the game has"
    " no value. Make each turn move the game on, or end it after two passes in a row."
)
_HARD = (
    "It is large, and it has a loop that hardly leaks, that grows or that never ends. Give the loop"
    " a last round, or estimate the value with --simulate N."
)
_GROWING = (
    "The value of this loop grows for ever or never settles, so the game has no finite value."
    " Look for a call that is multiplied by more than 1, and give the loop a last round."
)


def evaluate(graph: Graph, *, exact: bool = False, endless: bool = False) -> Values:
    """Solve a game. `exact` tries harder for fractions; `endless` allows an infinite value."""
    _check_results(graph)
    solver = _Solver(graph)
    values = solver.solve(exact)
    if 0 in values.drift and not endless:
        looping = values.played & values.closed[graph.board.source]
        raise graph.mistake_in_loop(_ENDLESS, int(next(iter(values.restless), 0)), looping)
    return values


def _check_results(graph: Graph) -> None:
    for place in [at for at, payoff in enumerate(graph.payoffs) if is_text(payoff)][:1]:
        said = f"The rule returned {quoted(graph.payoffs[place].result)}, which is not a number, so"
        if graph.board.kind.any():
            fix = "there is no way to tell which option is best. Return a score, or True for a win."
            raise graph.mistake_at(f"{said} {fix}", place)
        if any(payoff.result is None and payoff[:2] != (1, 0) for payoff in graph.payoffs):
            raise graph.mistake_at(f"{said} it cannot be added to or multiplied.", place)


class _Solver:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.board = graph, (board := graph.board)
        self.parts = parts_of(board.first, board.target)
        inside = self.parts.inside(board)
        self.has_loops = bool(inside.any())
        undiminished = board.payoffs_where(
            [unsigned(payoff.scale) >= 1 for payoff in board.payoffs]
        )
        self.lasting = lasting(board, inside & undiminished)
        flips = self.lasting & board.payoffs_where([payoff.scale < 0 for payoff in board.payoffs])
        if flips.any():
            raise graph.mistake_in_loop(_FLIPPING, int(board.source[flips.argmax()]), self.lasting)

    def solve(self, exact: bool) -> Values:
        values = self._endless_chain() or self._quick_exact(exact) or self._in_floats()
        return replace(values, stalling=frozenset(self.board.source[self.lasting].tolist()))

    def _endless_chain(self) -> Values | None:
        """With no choices, a loop that lasts is entered, so one that pays needs no solving."""
        board = self.board
        if board.kind.any() or not self._is_undiscounted():
            return None
        if not (self.lasting & board.payoffs_where([bool(p.shift) for p in board.payoffs])).any():
            return None
        return Values(self.graph, np.full(board.size + 1, nan), board.first[:-1], drift={0: nan})

    def _quick_exact(self, insisted: bool) -> Values | None:
        edges, has_choices = len(self.board.target), self.board.kind.any()
        if self.has_loops and edges > (
            _SMALL if has_choices and not insisted else _LARGEST_EXACT_LOOP
        ):
            return None
        share = 1 if insisted else 1 / 20 if self.has_loops else 1 / 3
        with suppress(OverBudgetError):
            return self._exact(SOLVER_STEPS.value * share, rounded=False)
        return None

    def _exact(self, steps: float, rounded: bool) -> Values:
        budget = Budget(steps - len(self.board.target))
        budget.spend(0)
        solver = ExactSolver(self.board, self.graph.roots, budget, rounded)
        try:
            solver.solve(self.parts, self.lasting)
        except UnsettledError as unsettled:
            inside = self.parts.inside(self.board)
            raise self.graph.mistake_in_loop(_GROWING, unsettled.node, inside) from None
        drift = {node: inf if g > 0 else -inf if g else nan for node, g in solver.drift.items()}
        picks = np.array(solver.picks)
        if not rounded:
            return Values(self.graph, solver.values, picks, 0, True, drift)
        nodes = np.array([int(value.p) / int(value.q) for value in solver.values])
        error = float(self.board.size * to_fraction(ROUNDING)) + ulp(nodes[0])
        return Values(self.graph, nodes, picks, error, False, drift)

    def _in_floats(self) -> Values:
        found = self._estimate()
        if found is None:
            return self._last_resort()
        values = Values(self.graph, found.values, found.picks, found.error)
        if found.is_good:
            return values
        if self._is_undiscounted() and len(values.restless):
            return replace(values, drift={0: nan})
        return self._last_resort()

    def _is_undiscounted(self) -> bool:
        return all(payoff.scale in (0, 1) for payoff in self.board.payoffs)

    def _estimate(self) -> Estimate | None:
        if (idle := idle_edges(self.board, self.lasting)).any():
            return estimate_with_stalls(self.board, idle)
        return estimate(self.board, self.parts, bool(self.lasting.any()))

    def _last_resort(self) -> Values:
        """Exact arithmetic again, with the whole budget and, where it is safe, short fractions."""
        rounded = all(
            unsigned(payoff.scale) <= 1 and unsigned(payoff.shift) < 1e200
            for payoff in self.board.payoffs
        )
        try:
            return self._exact(SOLVER_STEPS.value, rounded)
        except OverBudgetError:
            raise SOLVER_STEPS.spent("Proving the value of this game", _HARD) from None
