"""Lays the states' trees end to end as one board.

Most states share the shape of their tree with many others, so each shape is laid out once and
NumPy stamps out the copies.
"""

from array import array
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, repeat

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
        self._places: dict[tuple[int, ...], array[int]] = {}
        self._place = cache(self._place_of)
        self._outlines: dict[tuple[int, ...], array[int]] = {}

    def add(self, shape: Shape) -> None:
        forks: list[Fork | None] = [fork for fork in shape if fork is not None]
        for fork in forks or [None]:
            self._add_node(fork)
        # Where a deck is in the state, thousands of shapes differ only in their chances.
        outline = tuple([len(fork.options) if fork else 0 for fork in shape])
        if (children := self._outlines.get(outline)) is None:
            children = self._outlines[outline] = array("i", chain(*_children(shape)))
        self.child += children
        self.nodes.append(len(forks) or 1)
        self.edges.append(len(children))

    def _add_node(self, fork: Fork | None) -> None:
        degree = 1 if fork is None else len(fork.options)
        self.degree.append(degree)
        if fork is None or fork.by is None:
            self.kind.append(LUCK)
            self.mover.append(NOBODY)
            self.chance += self._chances(fork.weights if fork else (1,))
        else:
            self.kind.append(LUCK if degree == 1 else LOW if fork.by is self.low else HIGH)
            self.mover.append(self.players.setdefault(fork.by, len(self.players)))
            self.chance.extend([CERTAIN] * degree)

    def _chances(self, weights: tuple[int, ...]) -> "array[int]":
        if (places := self._places.get(weights)) is None:
            total = sum(weights)
            places = self._places[weights] = array("i", map(self._place, weights, repeat(total)))
        return places

    def _place_of(self, weight: int, total: int) -> int:
        return self.chances.setdefault(Fraction(weight, total), len(self.chances))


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
