"""A board in floating point, and the search for its values. Nothing here proves anything.

Value iteration goes first. Where it is slow, as with a slow leak, policy iteration finishes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from oddsmith.engine import kernels
from oddsmith.engine.components import Parts, closed_nodes, parts_of
from oddsmith.engine.fixed_point import policy_iteration
from oddsmith.engine.linear import OverBudgetError
from oddsmith.engine.model import END, LUCK, Board, Floats, Ints, Mask
from oddsmith.engine.native import run
from oddsmith.engine.sparse import solver
from oddsmith.report.progress import progress

_SWEEPS = 400  # over every edge, before value iteration is given up
_LARGE_PART, _ROUND = 2000, 8  # nodes, and sweeps between extrapolations
_SLICE = 50_000_000  # edges between looks at Ctrl-C
_LEAK = 1e-9  # given to a policy that never ends, so that it still has equations to solve


@dataclass(frozen=True)
class Network:
    """An edge is worth `gain + weight * values[target]`; values end with a 0, for END."""

    board: Board
    parts: Parts
    kind: Ints
    weight: Floats
    gain: Floats
    can_last: bool = True  # whether some way of playing never ends
    bonus: float = 0.0  # added to the value of every node

    @cached_property
    def sign(self) -> Ints:
        """For each edge, the kind of its node."""
        return self.kind[self.board.source]

    def worths(self, values: Floats) -> Floats:
        return self.gain + self.weight * values[self.board.target]

    def greedy(self, values: Floats) -> Ints:
        """The first of the best edges of each node."""
        board, picks = self.board, self.board.first[:-1].copy()
        arrays = self.kind, board.first, board.target, self.weight, self.gain
        run(kernels.first_best, *arrays, values, picks, work=len(self.gain))
        return picks

    def played(self, picks: Ints) -> Mask:
        played: Mask = self.sign == LUCK
        played[picks] = True
        return played

    def settle(self, tolerance: float = 0.0) -> Floats:
        """Values that one more backup hardly changes, if they can be found."""
        values, is_settled = self._swept(tolerance)
        if is_settled:
            return values
        improve = partial(self._improved, tolerance)
        start = self.greedy(np.nan_to_num(values))
        improved: Floats = policy_iteration(start, self.evaluate, improve).values
        return improved

    def _swept(self, tolerance: float) -> tuple[Floats, bool]:
        """The values after value iteration, and whether they have settled."""
        board, order, starts = self.board, self.parts.order, self.parts.starts
        arrays: Any = self.kind, board.first, board.target, self.weight, self.gain
        place: Any = slice(None)
        if np.diff(starts).max() >= _LARGE_PART:
            first, target, moved_edges, place = board.in_order(order)
            arrays = self.kind[order], first, target, *(x[moved_edges] for x in arrays[3:])
            order = np.arange(board.size, dtype=order.dtype)
        values, moved = np.zeros(board.size + 1), np.zeros(board.size)
        state = self.bonus, order, starts, values, moved, tolerance

        def sweep(part: int, work: int) -> int:
            return run(kernels.sweep, *arrays, *state, part, work, work=work)

        part, count, spent, edges = 0, len(starts) - 1, 0, len(self.gain)
        with progress("Solving", count) as reached:
            while part < count and spent < _SWEEPS * edges:
                work = min(max(4 * edges, spent), max(_SLICE, 4 * edges))
                part, spent = sweep(part, work), spent + work
                if part < count and starts[part + 1] - starts[part] >= _LARGE_PART:
                    span = slice(starts[part], starts[part + 1])
                    part += _extrapolated(partial(sweep, part, 1), part, values[span], moved[span])
                reached(part)
        return values[place], part == count

    def _improved(self, tolerance: float, picks: Ints, values: Floats) -> Ints | None:
        best, worths = self.greedy(values), self.worths(values)
        noise = tolerance + 4e-15 * np.abs(worths[picks])
        better = self.kind * (worths[best] - worths[picks]) > noise
        return np.where(better, best, picks) if better.any() else None

    def evaluate(self, picks: Ints) -> Floats:
        """The values when every choice is made by these picks."""
        board, played = self.board, self.played(picks)
        onward = played & (board.target != END)
        rows, columns, weights = board.source[onward], board.target[onward], self.weight[onward]
        if self.can_last:
            stuck = closed_nodes(board, parts_of(board.first, board.target, played), played)
            undiminished = np.bincount(rows, np.abs(weights), board.size) > 1 - _LEAK / 2
            weights[(stuck & undiminished)[rows]] *= 1 - _LEAK
        gains = np.add.reduceat(np.where(played, self.gain, 0), board.first[:-1]) + self.bonus
        try:
            solve = solver(board.size, rows, columns, weights)
            values = solve(gains)
            left = gains + np.bincount(rows, weights * values[columns], board.size) - values
            return np.append(values + solve(left), 0.0)
        except (RuntimeError, OverBudgetError):
            return np.full(board.size + 1, np.nan)


def _extrapolated(sweep: Callable[[], int], part: int, values: Floats, moved: Floats) -> bool:
    """Whether one part was settled by reduced rank extrapolation, which stops once it gains little.

    After some sweeps it jumps to the mixture of their values whose moves most nearly cancel.
    """
    found, moves = np.empty((2, _ROUND, len(values)))
    before = np.inf
    while True:
        for at in range(_ROUND):
            if sweep() > part:
                return True
            found[at], moves[at] = values, moved
        if not 0 < (size := np.abs(moved).max()) < 0.7 * before:
            return False
        changes, before = (moves[:-1] - moves[-1]) / size, size
        overlaps = np.einsum("in,jn->ij", changes, changes)
        shares = np.linalg.lstsq(overlaps, np.einsum("in,n->i", changes, -moved / size))[0]
        values[:] = found[-1] + np.einsum("i,in->n", shares, found[:-1] - found[-1])
