"""What every node of a board is worth, by the best method that its size allows."""

from contextlib import suppress
from dataclasses import replace
from math import inf, nan, ulp
from typing import Literal

import numpy as np

from oddsmith.engine.bounds import Estimate, estimate
from oddsmith.engine.components import Parts, lasting, parts_of
from oddsmith.engine.exact import ROUNDING, ExactSolver, UnsettledError
from oddsmith.engine.linear import Budget, OverBudgetError, to_fraction
from oddsmith.engine.model import Board, Ints, Mask
from oddsmith.engine.stalls import estimate_with_stalls, idle_edges
from oddsmith.engine.valuation import Valuation
from oddsmith.limits import EXACT_EDGES, EXACT_LOOP_EDGES, SOLVER_STEPS

# Choices in a loop mean solving its equations many times, so only a far smaller board is tried.
_LOOP_COST, _CHOICE_COST = 4, 25
_UNASKED = 1 / 20  # of the steps, for fractions that nobody asked for


class EndlessLoopError(Exception):
    """The loop through this node, by these edges, has no finite value."""

    def __init__(self, why: Literal["flips", "grows"], node: int, edges: Mask) -> None:
        self.why, self.node, self.edges = why, node, edges


def solve_board(
    board: Board,
    *,
    exact: bool = False,
    steps: float | None = None,
    roots: Ints | None = None,
    parts: Parts | None = None,
) -> Valuation:
    """In fractions if the board is small, and otherwise in floats with a proved error.

    `exact` tries fractions on a larger board, and `steps` is how long that try may take. Gains
    that go on for ever are measured per visit to `roots`. Raises `EndlessLoopError`, or
    `OverBudgetError` if nothing can be proved.
    """
    solver = _Solver(board, np.arange(board.size) if roots is None else roots, parts)
    if steps is None:
        steps = SOLVER_STEPS.value * (1 if exact else _UNASKED)
    found = solver.endless_chain() or solver.quick_exact(exact, steps) or solver.in_floats()
    return replace(found, stalling=frozenset(board.source[solver.lasting].tolist()))


class _Solver:
    def __init__(self, board: Board, roots: Ints, parts: Parts | None) -> None:
        self.board, self.roots = board, roots
        self.parts = parts or parts_of(board.first, board.target)
        self.inside = self.parts.inside(board)
        self.is_undiscounted = all(payoff.scale in (0, 1) for payoff in board.payoffs)
        undiminished = board.payoffs_where([not -1 < p.scale < 1 for p in board.payoffs])
        self.lasting = lasting(board, self.inside & undiminished)
        self.can_last = bool(self.lasting.any())
        flips = self.can_last and board.payoffs_where([p.scale < 0 for p in board.payoffs])
        if (flips := self.lasting & flips).any():
            raise EndlessLoopError("flips", int(board.source[flips.argmax()]), self.lasting)

    def endless_chain(self) -> Valuation | None:
        """With no choices, a loop that lasts is entered, so one that pays needs no solving."""
        board = self.board
        if not self.can_last or board.kind.any() or not self.is_undiscounted:
            return None
        pays = board.payoffs_where([bool(payoff.shift) for payoff in board.payoffs])
        if not (self.lasting & pays & self.parts.reached[board.source]).any():
            return None
        return Valuation(board, np.full(board.size + 1, nan), board.first[:-1], drift={0: nan})

    def quick_exact(self, insisted: bool, steps: float) -> Valuation | None:
        edges, has_loops = len(self.board.target), self.inside.any()
        if insisted:
            is_small = not has_loops or edges <= EXACT_LOOP_EDGES.value
        else:
            cost = _CHOICE_COST if self.board.kind.any() else _LOOP_COST
            is_small = edges * (cost if has_loops else 1) <= EXACT_EDGES.value
        with suppress(OverBudgetError):
            return self._exact(steps, rounded=False) if is_small else None
        return None

    def in_floats(self) -> Valuation:
        found = self._estimate()
        if found is None:
            return self._last_resort()
        values = Valuation(self.board, found.values, found.picks, found.error)
        if found.is_good:
            return values
        if self.is_undiscounted and len(values.restless):
            return replace(values, drift={0: nan})
        return self._last_resort()

    def _exact(self, steps: float, rounded: bool) -> Valuation:
        budget = Budget(steps - len(self.board.target))
        budget.spend(0)
        solver = ExactSolver(self.board, self.roots, budget, rounded)
        try:
            solver.solve(self.parts, self.lasting)
        except UnsettledError as unsettled:
            raise EndlessLoopError("grows", unsettled.node, self.inside) from None
        drift = {node: inf if g > 0 else -inf if g else nan for node, g in solver.drift.items()}
        picks = np.array(solver.picks)
        if not rounded:
            return Valuation(self.board, solver.values, picks, 0, True, drift)
        nodes = np.array([int(value.p) / int(value.q) for value in solver.values])
        error = float(self.board.size * to_fraction(ROUNDING)) + ulp(nodes[0])
        return Valuation(self.board, nodes, picks, error, False, drift)

    def _estimate(self) -> Estimate | None:
        if self.can_last and (idle := idle_edges(self.board, self.lasting)).any():
            return estimate_with_stalls(self.board, idle)
        return estimate(self.board, self.parts, self.can_last)

    def _last_resort(self) -> Valuation:
        """Exact arithmetic again, with the whole budget and, where it is safe, short fractions."""
        payoffs = self.board.payoffs
        rounded = all(-1 <= p.scale <= 1 and -1e200 < p.shift < 1e200 for p in payoffs)
        return self._exact(SOLVER_STEPS.value, rounded)
