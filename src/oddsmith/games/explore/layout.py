"""Lays the states' trees end to end as one board.

Most states share the shape of their tree with many others, so each shape is laid out once and
NumPy stamps out the copies.
"""

from array import array
from collections.abc import Hashable, Sequence
from fractions import Fraction

import numpy as np

from oddsmith.engine.model import (
    CERTAIN,
    END,
    HIGH,
    LOW,
    LUCK,
    NOBODY,
    ONWARD,
    Board,
    Ints,
    Payoff,
    offsets,
    runs,
)  # fmt: skip
from oddsmith.rules.forks import Fork, Player

Shape = tuple[Fork | None, ...]


class _Patterns:
    """The nodes and edges of each shape. A child is one of its nodes, or `~n` for its nth end."""

    def __init__(self, low: Player) -> None:
        self.low = low
        self.players: dict[Hashable, int] = {}
        self.mover = array("i")
        self.nodes, self.edges = array("i"), array("i")  # counts by shape
        self.kind, self.degree = array("b"), array("i")
        self.child, self.chance = array("i"), array("i")
        self.chances = {Fraction(1): CERTAIN}
        self._places: dict[tuple[int, ...], list[int]] = {}

    def add(self, shape: Shape) -> None:
        forks: list[Fork | None] = [fork for fork in shape if fork is not None]
        edges_before = len(self.child)
        for fork, children in zip(forks or [None], _children(shape), strict=True):
            self.kind.append(self._kind(fork))
            self.mover.append(self._mover(fork))
            self.degree.append(len(children))
            self.child.extend(children)
            weights = fork.weights if fork and fork.by is None else ()
            self.chance.extend(self._chances(weights) if weights else [CERTAIN] * len(children))
        self.nodes.append(len(forks) or 1)
        self.edges.append(len(self.child) - edges_before)

    def _kind(self, fork: Fork | None) -> int:
        if fork is None or fork.by is None or len(fork.options) == 1:
            return LUCK
        return LOW if fork.by is self.low else HIGH

    def _mover(self, fork: Fork | None) -> int:
        if fork is None or fork.by is None:
            return NOBODY
        return self.players.setdefault(fork.by, len(self.players))

    def _chances(self, weights: tuple[int, ...]) -> list[int]:
        if weights not in self._places:
            total, known = sum(weights), self.chances
            shares = (Fraction(weight, total) for weight in weights)
            self._places[weights] = [known.setdefault(share, len(known)) for share in shares]
        return self._places[weights]


def _children(shape: Shape) -> list[list[int]]:
    children: list[list[int]] = []
    unfinished: list[tuple[list[int], int]] = []
    ends = 0
    for fork in shape:
        if unfinished:
            siblings, room = unfinished[-1]
            siblings.append(~ends if fork is None else len(children))
            if len(siblings) == room:
                unfinished.pop()
        if fork is None:
            ends += 1
        else:
            children.append([])
            unfinished.append((children[-1], len(fork.options)))
    return children or [[~0]]


def lay_out(
    shapes: Sequence[Shape],
    shape_of: Ints,
    first_end: Ints,
    end_states: Ints,
    end_payoffs: Ints,
    payoffs: Sequence[Payoff],
    low: Player,
) -> tuple[Board, Ints]:
    """The board, and the first node of each state. The ends are those of every state in turn."""
    patterns = _Patterns(low)
    for shape in shapes:
        patterns.add(shape)
    nodes, edges = np.array(patterns.nodes), np.array(patterns.edges)
    roots = offsets(nodes[shape_of]).astype(np.int32)
    node_pattern = runs(offsets(nodes)[shape_of], nodes[shape_of])
    edge_pattern = runs(offsets(edges)[shape_of], edges[shape_of])
    child = np.array(patterns.child)[edge_pattern]

    target = np.repeat(roots[:-1], edges[shape_of]) + child
    payoff = np.full(len(child), ONWARD, dtype=np.int32)
    leaves = child < 0
    end = np.repeat(first_end.astype(np.int32), edges[shape_of])[leaves] + ~child[leaves]
    target[leaves] = np.append(roots, np.int32(END))[end_states[end]]
    payoff[leaves] = end_payoffs[end]

    kind = np.array(patterns.kind)[node_pattern]
    first = offsets(np.array(patterns.degree)[node_pattern])
    chance = np.array(patterns.chance)[edge_pattern]
    players, mover = tuple(patterns.players), np.array(patterns.mover)[node_pattern]
    chances = list(patterns.chances)
    return Board(kind, first, target, chance, payoff, chances, payoffs, players, mover), roots
