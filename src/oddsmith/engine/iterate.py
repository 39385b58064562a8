"""A board in floating point, and the search for its values. Nothing here proves anything.

Value iteration goes first. Where it is slow, as with a slow leak, policy iteration finishes.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oddsmith.engine import kernels
from oddsmith.engine.components import Parts, closed_nodes, parts_of
from oddsmith.engine.linear import OverBudgetError
from oddsmith.engine.model import END, HIGH, LOW, LUCK, Board, Floats, Ints, Mask, offsets
from oddsmith.report.progress import progress

_SWEEPS = 400  # over every edge, before value iteration is given up
_SLICE = 50_000_000  # edges between looks at Ctrl-C
_PLAIN_WORK = 50_000_000  # edges that uncompiled value iteration may visit
_POLICIES = 200
_LEAK = 1e-9  # given to a policy that never ends, so that it still has equations to solve


class _Layer(NamedTuple):
    """The nodes of one kind, with their edges."""

    combine: np.ufunc
    nodes: Ints
    starts: Ints
    gain: Floats
    weight: Floats
    target: Ints

    def backed_up(self, values: Floats) -> Floats:
        worths = values[self.target]
        worths *= self.weight
        worths += self.gain
        return self.combine.reduceat(worths, self.starts)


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

    @cached_property
    def _layers(self) -> list[_Layer]:
        layers, degrees = [], np.diff(self.board.first)
        for kind, combine in ((LUCK, np.add), (HIGH, np.maximum), (LOW, np.minimum)):
            if len(nodes := np.flatnonzero(self.kind == kind)):
                own, starts = self.sign == kind, offsets(degrees[nodes])[:-1]
                edges = self.gain[own], self.weight[own], self.board.target[own].astype(np.intp)
                layers.append(_Layer(combine, nodes, starts, *edges))
        return layers

    def greedy(self, values: Floats) -> Ints:
        """The first of the best edges of each node."""
        picks, choosers = self.board.first[:-1].copy(), np.flatnonzero(self.kind)
        options = np.flatnonzero(self.sign)
        if len(options):
            worths = self.gain[options] + self.weight[options] * values[self.board.target[options]]
            merit, counts = (
                np.nan_to_num(self.sign[options] * worths),
                np.diff(self.board.first)[choosers],
            )
            starts = offsets(counts)[:-1]
            is_best = merit == np.repeat(np.maximum.reduceat(merit, starts), counts)
            picks[choosers] = np.minimum.reduceat(
                np.where(is_best, options, len(self.gain)), starts
            )
        return picks

    def played(self, picks: Ints) -> Mask:
        played: Mask = self.sign == LUCK
        played[picks] = True
        return played

    def settle(self, tolerance: float = 0.0) -> Floats:
        """Values that one more backup hardly changes, if they can be found."""
        values = np.zeros(self.board.size + 1)
        is_big = len(self.gain) >= kernels.BIG and kernels.compiled(kernels.sweep)
        if (self._sweep if is_big else self._iterate)(values, tolerance):
            return values
        return self._improve(np.nan_to_num(values), tolerance)

    def _iterate(self, values: Floats, tolerance: float) -> bool:
        for _ in range(min(max(_PLAIN_WORK // len(self.gain), 30), 1000)):
            before = values.copy()
            for layer in self._layers:
                values[layer.nodes] = layer.backed_up(values) + self.bonus
            if np.abs(values - before).max() <= tolerance + 1e-15 * np.abs(values).max():
                return True
        return False

    def _sweep(self, values: Floats, tolerance: float) -> bool:
        board, parts, sweep = self.board, self.parts, kernels.compiled(kernels.sweep)
        arrays = (self.kind, board.first, board.target, self.weight, self.gain, self.bonus)
        part, count = 0, len(parts.starts) - 1
        with progress("Solving", count) as reached:
            for _ in range(2 + _SWEEPS * len(self.gain) // _SLICE):
                part = sweep(*arrays, parts.order, parts.starts, values, tolerance, part, _SLICE)
                if part == count:
                    return True
                reached(part)
        return False

    def _improve(self, values: Floats, tolerance: float) -> Floats:
        picks = self.greedy(values)
        with progress("Policies tried") as reached:
            for tried in range(_POLICIES):
                reached(tried)
                values = self.evaluate(picks)
                best, worths = self.greedy(values), self.worths(values)
                noise = tolerance + 4e-15 * np.abs(worths[picks])
                better = self.kind * (worths[best] - worths[picks]) > noise
                if not better.any():
                    break
                picks = np.where(better, best, picks)
        return values

    def evaluate(self, picks: Ints) -> Floats:
        """The values when every choice is made by these picks."""
        from oddsmith.engine.sparse import solver

        board, played = self.board, self.played(picks)
        onward = played & (board.target != END)
        rows, columns, weights = board.source[onward], board.target[onward], self.weight[onward]
        if self.can_last:
            stuck = closed_nodes(board, played, parts_of(board.first, board.target, played))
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
