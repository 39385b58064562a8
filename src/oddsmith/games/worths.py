"""A solved game: what each position is worth, and where best play goes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from oddsmith.engine.components import Parts, closed_nodes, parts_of
from oddsmith.engine.iterate import Network
from oddsmith.engine.linear import to_fraction
from oddsmith.engine.model import END, Ints, Mask
from oddsmith.games.explore.graph import Graph
from oddsmith.rules.replay import Cut
from oddsmith.rules.states import Call


@dataclass(frozen=True)
class Values:
    """Each node's value under best play, and the edge that each choice takes."""

    graph: Graph
    nodes: Any  # exact or floating-point numbers, by node
    picks: Ints
    error: float = 0  # the most that `value` can be out by
    in_fractions: bool = False
    drift: dict[int, float] = field(default_factory=dict)  # nodes with no finite value: which way
    stalling: frozenset[int] = frozenset()  # nodes at which a tie may hide a choice that never ends

    @property
    def exact(self) -> bool:
        return self.in_fractions and not self.graph.unbounded

    @property
    def value(self) -> Fraction | float:
        return self.of(0)

    def of(self, node: int) -> Fraction | float:
        if node in self.drift:
            return self.drift[node]
        if not self.in_fractions:
            return float(self.nodes[node])
        value = to_fraction(self.nodes[node])
        return value if self.exact else float(value)

    def worths(self, node: int) -> list[Fraction | float]:
        """What each branch of a node is worth."""
        board = self.graph.board
        edges = slice(board.first[node], board.first[node + 1])
        payoffs = map(board.payoffs.__getitem__, board.payoff[edges].tolist())
        return [
            shift + scale * self.of(target if scale else END)
            for (scale, shift, *_), target in zip(payoffs, board.target[edges].tolist(), strict=True)
        ]

    def best(self, call: Call, path: Sequence[int]) -> int:
        """The best branch of the choice that these branches lead to from the start of a call."""
        board, node = self.graph.board, self.graph.roots[self.graph.state(call)]
        for branch in path:
            node = board.target[board.first[node] + branch]
        return int(self.picks[node] - board.first[node])

    @cached_property
    def played(self) -> Mask:
        """The edges that best play can take."""
        return self.graph.board.played(self.picks)

    @cached_property
    def parts(self) -> Parts:
        """The parts of the played edges."""
        return parts_of(self.graph.board.first, self.graph.board.target, self.played)

    @cached_property
    def closed(self) -> Mask:
        """The nodes that best play can reach, and then goes round among for ever."""
        return closed_nodes(self.graph.board, self.played, self.parts) & self.parts.reached

    @cached_property
    def tail(self) -> float:
        """The chance that best play meets a roll or a loop that was cut short, at most."""
        graph, board = self.graph, self.graph.board
        if not graph.unbounded:
            return 0
        tails = [[float(fork.tail) for fork in shape if fork] or [0] for shape in graph.shapes]
        chances = board.float_chances() * self.played
        gain = chances * board.payoffs_where([payoff.result is Cut for payoff in board.payoffs])
        gain[board.first[:-1]] += [tail for shape in graph.shape_of for tail in tails[shape]]
        network = Network(board, self.parts, np.zeros_like(board.kind), chances, gain)
        return min(1.0, float(network.evaluate(self.picks)[0]))

    @cached_property
    def restless(self) -> Ints:
        """The nodes at which best play keeps gaining or losing for ever."""
        board = self.graph.board
        pays = board.payoffs_where([bool(payoff.shift) for payoff in board.payoffs])
        return board.source[self.played & pays & self.closed[board.source]]
