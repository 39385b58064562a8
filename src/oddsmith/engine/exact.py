"""Exact values, one strongly connected part at a time, by policy iteration in fractions.

Play that can last for ever is valued as the limit of a vanishing discount. For a policy with
transitions P and rewards r, its gain g (the reward per step), bias h (the value) and second bias w
solve

    g = P g,    g + h = r + P h,    h + w = P w.

Options are compared by g, then h, then w, which is Veinott's test for bias optimality (Puterman,
Markov Decision Processes, chapter 10). The code calls g `drift`, since an edge's own reward is its
`gain`. If switching every choice at once goes round in a circle, as it can with two players,
Murty's least-index rule takes over.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from math import inf

import numpy as np
from flint import fmpq

from oddsmith.engine.components import Parts, parts_of, towards
from oddsmith.engine.fixed_point import policy_iteration
from oddsmith.engine.linear import ONE, ZERO, Budget, Equations, Row, to_fmpq
from oddsmith.engine.model import END, LUCK, Board, Ints, Mask
from oddsmith.report.progress import progress

ROUNDING = fmpq(1, 2**200)

Vector = list[fmpq]
Picks = tuple[int, ...]


class UnsettledError(Exception):
    """The values around this node grow without limit, or never come to rest."""

    def __init__(self, node: int) -> None:
        self.node = node


class ExactSolver:
    """After `solve`, `values` has each node's value and `picks` each choice's best edge.

    `drift` has the nodes from which best play may gain or lose for ever, with the gain per step.
    With `rounded`, each value is moved by at most
    `ROUNDING` before it is used by the parts before it, which keeps the fractions short.
    """

    def __init__(self, board: Board, roots: Ints, budget: Budget, rounded: bool = False) -> None:
        self.board, self.budget, self.rounded = board, budget, rounded
        self.kind, self.first = board.kind.tolist(), board.first.tolist()
        self.target = board.target.tolist()
        self.roots = set(roots.tolist())
        codes = board.chance.astype(np.int64) * len(board.payoffs) + board.payoff
        distinct, which = np.unique(codes, return_inverse=True)
        terms = [self._term(*divmod(code, len(board.payoffs))) for code in distinct.tolist()]
        self.terms = [terms[at] for at in which.tolist()]  # by edge: its weight and its gain
        self.values: Vector = [ZERO] * (board.size + 1)  # the last is for END
        self.picks: list[int] = self.first[:-1]
        self.drift: dict[int, fmpq] = {}

    def _term(self, chance: int, payoff: int) -> tuple[fmpq, fmpq]:
        p, (scale, shift, *_) = to_fmpq(self.board.chances[chance]), self.board.payoffs[payoff]
        return p * to_fmpq(scale), p * to_fmpq(shift)

    def solve(self, parts: Parts, lasting: Mask) -> None:
        can_last = set(self.board.source[lasting].tolist())
        with progress("Solving exactly", len(parts.starts) - 1) as reached:
            for done, nodes in enumerate(parts):
                targets = self.target[self.first[nodes[0]] : self.first[nodes[0] + 1]]
                drifts = self.drift and not self.drift.keys().isdisjoint(targets)
                if len(nodes) > 1 or nodes[0] in targets or drifts:
                    _Component(self, nodes, not can_last.isdisjoint(nodes)).solve()
                else:
                    self._back_up(nodes[0])
                if self.rounded:
                    for node in nodes:
                        self.values[node] = (self.values[node] / ROUNDING).floor() * ROUNDING
                if done % 64 == 0:
                    reached(done)

    def _back_up(self, node: int) -> None:
        start, stop, values = self.first[node], self.first[node + 1], self.values
        edges = zip(self.terms[start:stop], self.target[start:stop], strict=True)
        worths = [gain + weight * values[target] for (weight, gain), target in edges]
        if self.kind[node] == LUCK:
            values[node] = sum(worths, ZERO)
        else:
            values[node] = max(worths) if self.kind[node] > 0 else min(worths)
            self.picks[node] = start + worths.index(values[node])
        self.budget.spend(3 + stop - start, values[node])

    def edges(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def played(self, node: int) -> Sequence[int]:
        return self.edges(node) if self.kind[node] == LUCK else [self.picks[node]]


class _Component:
    """One strongly connected part, whose exits already have their values."""

    def __init__(self, game: ExactSolver, nodes: list[int], can_last: bool) -> None:
        self.game, self.nodes, self.can_last = game, nodes, can_last
        self.place = {node: at for at, node in enumerate(nodes)}
        self.choices = [node for node in nodes if game.kind[node] != LUCK]
        self.all_edges = [(e, node, game.target[e]) for node in nodes for e in game.edges(node)]
        self.ticks = [ONE if node in game.roots else ZERO for node in nodes]
        self.second_bias: dict[int, fmpq] = {}
        self.drift: dict[int, fmpq] = {}
        self.closed: list[list[int]] = []

    def solve(self) -> None:
        self._head_for_the_exits()
        picks = tuple(self.game.picks[node] for node in self.choices)
        for one_at_a_time in (False, True):
            improve = partial(self._improved, one_at_a_time)
            picks, _, stable = policy_iteration(picks, self._evaluate, improve, key=tuple, most=inf)
            if stable:
                return self._mark_drift()
        raise UnsettledError(self.nodes[0])

    def _improved(self, one_at_a_time: bool, picks: Picks, _: None) -> Picks | None:
        best = tuple(map(self._best, self.choices))
        if best == picks:
            return None
        if not one_at_a_time:
            return best
        at = next(at for at, pick in enumerate(picks) if pick != best[at])
        return *best[: at + 1], *picks[at + 1 :]

    def _head_for_the_exits(self) -> None:
        exits = {node: edge for edge, node, target in self.all_edges if target not in self.place}
        for node, edge in towards(exits, self.all_edges).items():
            self.game.picks[node] = edge

    def _best(self, node: int) -> int:
        """The best edge, which is the present one unless another is strictly better."""
        game = self.game
        game.budget.spend(3 * len(game.edges(node)), game.values[node])
        best = max if game.kind[node] > 0 else min
        return best([game.picks[node], *game.edges(node)], key=self._merit)

    def _merit(self, edge: int) -> tuple[fmpq, ...]:
        game = self.game
        (weight, gain), target = game.terms[edge], game.target[edge]
        drift = self.drift.get(target) or game.drift.get(target, ZERO)
        worth = gain + weight * game.values[target]
        return weight * drift, worth, weight * self.second_bias.get(target, ZERO)

    def _evaluate(self, picks: Picks) -> None:
        """Take these picks, and solve for their gain, bias and second bias."""
        for node, edge in zip(self.choices, picks, strict=True):
            self.game.picks[node] = edge
        rows, gains, drifts = self._equations()
        self.closed = self._closed_classes() if self.can_last else []
        chain = _PolicyEquations(rows, self._anchors(), self.ticks, self.game.budget, self.nodes[0])
        drift = chain.spread(chain.rates(gains), drifts)
        values = chain.deviation(
            [c - t * g for c, t, g in zip(gains, self.ticks, drift, strict=True)]
        )
        self.drift = dict(zip(self.nodes, drift, strict=True))
        for node, value in zip(self.nodes, values, strict=True):
            self.game.values[node] = value
        if self.can_last and self.choices:
            second_bias = chain.deviation([-t * h for t, h in zip(self.ticks, values, strict=True)])
            self.second_bias = dict(zip(self.nodes, second_bias, strict=True))

    def _equations(self) -> tuple[list[Row], Vector, Vector]:
        """For each node: its weights within the part, and the value and drift from outside it."""
        game, size = self.game, len(self.nodes)
        rows: list[Row] = [{} for _ in self.nodes]
        gains, drifts = [ZERO] * size, [ZERO] * size
        for at, node in enumerate(self.nodes):
            for edge in game.played(node):
                (weight, gain), target = game.terms[edge], game.target[edge]
                if (inner := self.place.get(target)) is None:
                    gain += weight * game.values[target]
                    drifts[at] += weight * game.drift.get(target, ZERO)
                else:
                    rows[at][inner] = rows[at].get(inner, ZERO) + weight
                gains[at] += gain
            game.budget.spend(2 * len(game.played(node)), gains[at])
        return rows, gains, drifts

    def _closed_classes(self) -> list[list[int]]:
        """The sets of nodes that the present picks never leave, and in which nothing fades."""
        game, board = self.game, self.game.board
        targets = [
            [
                self.place.get(game.target[edge], END)
                if board.payoffs[board.payoff[edge]].scale == 1
                else END
                for edge in game.played(node)
            ]
            for node in self.nodes
        ]
        first = np.array([0, *accumulate(map(len, targets))])
        flat = np.array([target for row in targets for target in row], dtype=np.int32)
        game.budget.spend(5 * len(flat))
        return [
            [self.nodes[at] for at in part]
            for part in parts_of(first, flat)
            if {target for at in part for target in targets[at]} <= set(part)
        ]

    def _anchors(self) -> list[int]:
        return [self.place[nodes[0]] for nodes in self.closed]

    def _mark_drift(self) -> None:
        game = self.game
        restless = [
            node
            for nodes in self.closed
            if any(game.terms[edge][1] for node in nodes for edge in game.played(node))
            for node in nodes
        ]
        if restless or game.drift:
            played = [(e, n, game.target[e]) for n in self.nodes for e in game.played(n)]
            goals = [*restless, *(node for _, node, target in played if target in game.drift)]
            for node in towards(dict.fromkeys(goals, END), played):
                game.drift[node] = self.drift[node]


class _PolicyEquations:
    """The equations of a fixed policy, cut at one anchor in each class that it never leaves."""

    def __init__(
        self, rows: list[Row], anchors: list[int], ticks: Vector, budget: Budget, node: int
    ) -> None:
        self.ticks, self.anchors = ticks, anchors
        cut = set(anchors)
        self.into_anchors = [{at: row.pop(at) for at in cut.intersection(row)} for row in rows]
        try:
            self.solve = Equations(rows, budget).solve
            self.laps = self.solve(ticks) if anchors else []
            if _may_grow(rows):
                sizes = [{at: abs(weight) for at, weight in row.items()} for row in rows]
                if min(Equations(sizes, budget).solve([ONE] * len(rows))) <= 0:
                    raise UnsettledError(node)
        except ZeroDivisionError:
            raise UnsettledError(node) from None

    def rates(self, gains: Vector) -> Row:
        """The gain per step in each anchor's class."""
        per_lap = self.solve(gains) if self.anchors else []
        return {anchor: per_lap[anchor] / self.laps[anchor] for anchor in self.anchors}

    def spread(self, by_anchor: Row, from_outside: Vector) -> Vector:
        """What each node can expect in the end, given a number for each anchor."""
        constants = [
            sum((weight * by_anchor[anchor] for anchor, weight in row.items()), outside)
            for row, outside in zip(self.into_anchors, from_outside, strict=True)
        ]
        return self.solve(constants) if any(constants) else constants

    def deviation(self, gains: Vector) -> Vector:
        """The total of gains that average 0 in each class, itself made to average 0 there."""
        totals = self.solve(gains)
        if not self.anchors:
            return totals
        averages = self.rates([t * total for t, total in zip(self.ticks, totals, strict=True)])
        excess = self.spread(averages, [ZERO] * len(totals))
        return [total - over for total, over in zip(totals, excess, strict=True)]


def _may_grow(rows: list[Row]) -> bool:
    return any(sum(map(abs, row.values()), ZERO) > 1 for row in rows)
