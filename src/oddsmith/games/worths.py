"""A solved game: what each position is worth, and where best play goes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsmith.engine.bounds import network_of
from oddsmith.engine.valuation import Valuation
from oddsmith.games.explore.graph import Graph
from oddsmith.rules.replay import Cut
from oddsmith.rules.states import Call


@dataclass(frozen=True, kw_only=True)
class Values(Valuation):
    """The values of one figure, with the states that the nodes belong to."""

    graph: Graph
    served: Sequence["Values"] = field(default=(), repr=False)  # by place in `board.players`

    @property
    def exact(self) -> bool:
        return self.in_fractions and not self.graph.unbounded

    @cached_property
    def is_chance(self) -> bool:
        """Whether every game ends in 0 or 1, or a share between, so that the value is a chance."""
        payoffs = [payoff for payoff in self.board.payoffs_on() if payoff.result is not Cut]
        ends = {payoff.shift for payoff in payoffs if not payoff.scale}
        onward = {(payoff.scale, payoff.shift) for payoff in payoffs if payoff.scale}
        varies = len(ends) > 1 or (-1, 1) in onward
        shares = all(end.numerator == 1 for end in ends - {0}) and bool(self.served)
        return onward <= {(1, 0), (-1, 1)} and (ends <= {0, 1} or shares) and varies

    def seen_by(self, node: int) -> "Values":
        """The values of the figure that the chooser at this node serves."""
        mover = self.board.mover
        if not self.served or mover is None or not self.board.kind[node]:
            return self
        return self.served[int(mover[node])]

    def worths(self, node: int) -> list[Fraction | float]:
        """What each branch of a node is worth: at a choice, to the player who makes it."""
        return Valuation.worths(self.seen_by(node), node)

    def node_at(self, call: Call, path: Sequence[int]) -> int:
        """The node that these branches lead to from the start of a call."""
        board, node = self.board, self.graph.roots[self.graph.state(call)]
        for branch in path:
            node = board.target[board.first[node] + branch]
        return int(node)

    def best(self, node: int) -> list[int]:
        """The branches that are played at a choice."""
        board = self.board
        return [*np.flatnonzero(self.played[board.first[node] : board.first[node + 1]]).tolist()]

    @cached_property
    def tail(self) -> float:
        """The chance that best play meets a roll or a loop that was cut short, at most."""
        graph, chain = self.graph, self.play.board
        if not graph.unbounded:
            return 0
        tails = [[float(fork.tail) for fork in shape if fork] or [0] for shape in graph.shapes]
        chances = chain.float_chances()
        gain = chances * chain.payoffs_where([payoff.result is Cut for payoff in chain.payoffs])
        gain[chain.first[:-1]] += [tail for shape in graph.shape_of for tail in tails[shape]]
        network = replace(network_of(chain, self.parts), weight=chances, gain=gain)
        return min(1.0, float(network.settle()[0]))


def values_in(graph: Graph, solved: Valuation) -> Values:
    kept = {name: getattr(solved, name) for name in Valuation.__dataclass_fields__}
    return Values(**kept, graph=graph)
