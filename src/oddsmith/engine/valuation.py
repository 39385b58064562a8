"""A solved board: what each node is worth, and where best play goes."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from oddsmith.engine.components import Parts
from oddsmith.engine.linear import to_fraction
from oddsmith.engine.model import END, Board, Floats, Ints, Mask
from oddsmith.engine.play.chain import Play, play_of
from oddsmith.engine.play.tallies import visits


@dataclass(frozen=True)
class Valuation:
    """Each node's value, and the edge that each choice takes."""

    board: Board
    nodes: Any  # exact or floating-point numbers, by node, and then a 0 for END
    picks: Ints
    error: float = 0  # the most that `value` can be out by
    in_fractions: bool = False
    drift: dict[int, float] = field(default_factory=dict)  # nodes with no finite value: which way
    stalling: frozenset[int] = frozenset()  # nodes at which a tie may hide a choice that never ends
    split: Play | None = None  # the play, where ties are split and `picks` has only the first

    @property
    def exact(self) -> bool:
        return self.in_fractions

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
        board = self.board
        edges = slice(board.first[node], board.first[node + 1])
        payoffs = map(board.payoffs.__getitem__, board.payoff[edges].tolist())
        return [
            payoff.shift + payoff.scale * self.of(target if payoff.scale else END)
            for payoff, target in zip(payoffs, board.target[edges].tolist(), strict=True)
        ]

    @cached_property
    def floats(self) -> Floats:
        """`nodes` in floating point, with the drift in its places."""
        floats = np.array([*map(_float, self.nodes)] if self.in_fractions else self.nodes)
        floats[list(self.drift)] = list(self.drift.values())
        return floats

    @cached_property
    def play(self) -> Play:
        return self.split or play_of(self.board, self.board.played(self.picks))

    @property
    def played(self) -> Mask:
        """The edges that best play can take."""
        return self.play.played

    @property
    def parts(self) -> Parts:
        """The parts of the played edges."""
        return self.play.parts

    @property
    def closed(self) -> Mask:
        return self.play.closed

    @property
    def restless(self) -> Ints:
        return self.play.restless

    @cached_property
    def visits(self) -> Floats | None:
        """About how often a game meets each node. None if play may never end."""
        return None if self.closed.any() else visits(self.play)

    def worth_with(self, picks: Ints) -> float | None:
        """The value at the start if every choice took these edges. None if it is not finite."""
        return play_of(self.board, self.board.played(picks)).worth()


def _float(number: Any) -> float:
    try:
        return int(number.p) / int(number.q)
    except OverflowError:
        return np.inf if number > 0 else -np.inf
