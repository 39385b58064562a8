"""The numbers of a game, in flat arrays: all that a solver needs to know."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Exact = int | Fraction
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

LUCK, HIGH, LOW = 0, 1, -1  # who decides at a node
NOBODY = -1  # the mover at a node of luck
END = -1  # the target of an edge that ends the game
CERTAIN = 0  # the place of 1 in `Board.chances`
ONWARD, NOTHING = 0, 1  # the places in `Board.payoffs` of carrying on unchanged, and of 0


class Payoff(NamedTuple):
    """An edge is worth `shift + scale * (the value of its target)`."""

    scale: Exact
    shift: Exact
    result: Any = None  # what the rule returned, on an edge that ends the game
    figures: Mapping[Hashable, Exact] | None = None  # shifts by name, in a game that has several


class Reordered(NamedTuple):
    """Some of a board's nodes, numbered afresh. Any other is taken for END."""

    first: Ints
    target: Ints
    edges: Ints  # where each was on the board
    place: Ints  # of each of the board's nodes, and then of END


@dataclass(frozen=True)
class Board:
    """Nodes and edges. Node 0 is the start, and node n's edges begin at `first[n]`."""

    kind: Ints
    first: Ints
    target: Ints
    chance: Ints  # for each edge, a place in `chances`; an option has the chance 1
    payoff: Ints  # for each edge, a place in `payoffs`
    chances: Sequence[Fraction]
    payoffs: Sequence[Payoff]
    players: Sequence[Hashable] = ()  # all who choose, even from one option, in the order first met
    mover: Ints | None = None  # for each node, a place in `players`, or NOBODY

    @property
    def size(self) -> int:
        return len(self.kind)

    @cached_property
    def source(self) -> Ints:
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.first))

    def edges(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def worth_of(self, figure: Hashable) -> "Board":
        """The same board, paying this one of its figures as a plain number."""
        payoffs = []
        for scale, _, result, figures in self.payoffs:
            amount = figures.get(figure, 0) if figures else 0
            is_figures = result is not None and figures is not None
            payoffs.append(Payoff(scale, amount, amount if is_figures else result, figures))
        return replace(self, payoffs=payoffs)

    def payoffs_on(self, edges: Mask | slice = slice(None)) -> list[Payoff]:
        """The different payoffs of these edges."""
        used = np.flatnonzero(np.bincount(self.payoff[edges]))
        return [self.payoffs[place] for place in used.tolist()]

    def payoffs_where(self, tests: Sequence[bool]) -> Mask:
        """The edges whose payoff passed a test, given the test's result for each payoff."""
        return np.array(tests, dtype=bool)[self.payoff]

    def float_chances(self) -> Floats:
        return np.array([float(chance) for chance in self.chances])[self.chance]

    def keeping(self, edges: Mask) -> "Board":
        """The same nodes with only these edges, of which each node must have one."""
        counts = np.add.reduceat(edges, self.first[:-1], dtype=np.int64)
        columns = {name: getattr(self, name)[edges] for name in ("target", "chance", "payoff")}
        return replace(self, first=offsets(counts), **columns)

    def in_order(self, nodes: Ints) -> "Reordered":
        """A loop that takes many nodes in this order is several times quicker if they lie so."""
        place = np.full(self.size + 1, END, dtype=self.target.dtype)
        place[nodes] = np.arange(len(nodes))
        degrees = np.diff(self.first)[nodes]
        edges = runs(self.first[nodes], degrees)
        return Reordered(offsets(degrees), place[self.target[edges]], edges, place)

    def played(self, picks: Ints) -> Mask:
        """The edges that can be taken when each choice is made by `picks`, an edge per node."""
        played: Mask = self.kind[self.source] == LUCK
        played[picks[self.kind != LUCK]] = True
        return played


def to_float(number: Exact | float) -> float:
    return float(number) if -1e300 < number < 1e300 else inf


def runs(starts: Ints, lengths: Ints) -> Ints:
    """`start, start + 1, ...` for each start and length, end to end."""
    steps = np.repeat((starts - np.cumsum(lengths) + lengths).astype(np.int32), lengths)
    steps += np.arange(len(steps), dtype=np.int32)
    return steps


def offsets(lengths: Ints) -> Ints:
    """Where each run of these lengths starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
