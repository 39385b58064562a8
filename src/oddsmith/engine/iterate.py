"""A board in floating point, and the search for its values. Nothing here proves anything.

Value iteration goes first. Where it is slow, as with a slow leak, policy iteration finishes.
"""

from dataclasses import dataclass
from functools import cached_property, partial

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
        values = np.zeros(self.board.size + 1)
        if self._sweep(values, tolerance):
            return values
        improve = partial(self._improved, tolerance)
        start = self.greedy(np.nan_to_num(values))
        improved: Floats = policy_iteration(start, self.evaluate, improve).values
        return improved

    def _sweep(self, values: Floats, tolerance: float) -> bool:
        board, parts, edges = self.board, self.parts, len(self.gain)
        arrays: tuple[object, ...] = (
            self.kind,
            board.first,
            board.target,
            self.weight,
            self.gain,
            self.bonus,
        )
        arrays += (parts.order, parts.starts, values, np.zeros(board.size), tolerance)
        part, count, spent = 0, len(parts.starts) - 1, 0
        with progress("Solving", count) as reached:
            while part < count and spent < _SWEEPS * edges:
                work = min(max(8 * edges, spent), max(_SLICE, 8 * edges))
                part = run(kernels.sweep, *arrays, part, work, work=work)
                spent += work
                reached(part)
        return part == count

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
