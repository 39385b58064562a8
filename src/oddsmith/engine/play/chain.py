"""A way of playing as a Markov chain: a board on which every choice has become luck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsmith.engine.bounds import network_of
from oddsmith.engine.components import Parts, closed_nodes, parts_of
from oddsmith.engine.model import Board, Ints, Mask, Payoff


@dataclass(frozen=True)
class Play:
    """`board` has the nodes of the original board, and those of its edges that are `played`."""

    board: Board
    played: Mask
    parts: Parts
    trapped: Mask  # the nodes of the closed classes, which play never leaves

    @cached_property
    def closed(self) -> Mask:
        """The nodes that play can reach, and then goes round among for ever."""
        return self.trapped & self.parts.reached

    @cached_property
    def restless(self) -> Ints:
        """The nodes at which play keeps gaining or losing for ever."""
        board = self.board
        if not self.closed.any():
            return board.first[:0]
        pays = board.payoffs_where([bool(payoff.shift) for payoff in board.payoffs])
        return board.source[pays & self.closed[board.source]]

    def paying(self, payoffs: Sequence[Payoff]) -> "Play":
        """The same play, scored in another way."""
        return replace(self, board=replace(self.board, payoffs=payoffs))

    @np.errstate(all="ignore")
    def worth(self) -> float | None:
        """The value at the start, quickly and with no proof. None if it is not finite."""
        if len(self.restless) and all(payoff.scale in (0, 1) for payoff in self.board.payoffs):
            return None
        ahead = replace(self.parts, starts=self.parts.starts[: self.parts.label[0] + 2])
        value = float(network_of(self.board, ahead).settle()[0])
        return value if np.isfinite(value) else None


def play_of(board: Board, played: Mask) -> Play:
    """A choice that has several played edges takes each of them equally often."""
    chain = board.keeping(played)
    ways = np.where(board.kind, np.diff(chain.first), 1)
    if (most := int(ways.max())) > 1:
        shares = [Fraction(1, count) for count in range(2, most + 1)]
        split = ways[chain.source]
        chance = np.where(split > 1, len(board.chances) + split - 2, chain.chance)
        chain = replace(chain, chance=chance.astype(np.int32), chances=[*board.chances, *shares])
    chain = replace(chain, kind=np.zeros_like(board.kind))
    parts = parts_of(chain.first, chain.target)
    return Play(chain, played, parts, closed_nodes(chain, parts))
