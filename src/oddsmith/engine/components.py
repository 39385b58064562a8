"""Where a game can come back to where it was, and where it can stay for ever.

The second are end components, found as in de Alfaro, Formal Verification of Probabilistic Systems.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from oddsmith.engine import kernels
from oddsmith.engine.model import END, Board, Ints, Mask
from oddsmith.engine.native import run


@dataclass(frozen=True)
class Parts:
    """Strongly connected components, each after all of those that it can reach."""

    label: Ints  # by node
    order: Ints  # the nodes, part by part
    starts: Ints  # where each part begins in `order`

    def __iter__(self) -> Iterator[list[int]]:
        nodes = self.order.tolist()
        return (nodes[start:stop] for start, stop in pairwise(self.starts.tolist()))

    @property
    def reached(self) -> Mask:
        """The nodes that can be reached from the start."""
        reached: Mask = self.label <= self.label[0]
        return reached

    def inside(self, board: Board) -> Mask:
        """The edges that stay in their part."""
        inside: Mask = self.label[board.source] == self.label[board.target]
        inside &= board.target != END
        return inside


def parts_of(first: Ints, target: Ints, edges: Mask | None = None) -> Parts:
    """The parts of a graph, or of some of its edges."""
    alive = target != END if edges is None else edges & (target != END)
    size = len(first) - 1
    label, order = np.full(size, -1, np.int32), np.empty(size, np.int32)
    starts, scratch = np.zeros(size + 1, np.int32), np.zeros(6 * size, np.int32)
    arrays = first, target, alive, label, order, starts, scratch
    count = run(kernels.strong_components, *arrays, work=2 * len(target) + 4 * size)
    return Parts(label, order, starts[: count + 1])


def lasting(board: Board, edges: Mask) -> Mask:
    """Those of the edges that the players, acting together, could keep taking for ever."""
    alive: Mask = edges & (board.target != END)
    while alive.any():
        scratch = np.zeros(3 * board.size, np.int32), np.empty(len(alive), np.int32)
        shape = board.kind, board.first, board.source, board.target
        run(kernels.prune, *shape, alive, *scratch, work=3 * len(alive))
        if not alive.any():
            break
        inside = alive & parts_of(board.first, board.target, alive).inside(board)
        if np.array_equal(inside, alive):
            break
        alive = inside
    return alive


def closed_nodes(board: Board, parts: Parts, played: Mask | bool = True) -> Mask:
    """The nodes of the parts that play never leaves. `parts` are those of the played edges."""
    closed = np.ones(len(parts.starts) - 1, dtype=bool)
    closed[parts.label[board.source[played & ~parts.inside(board)]]] = False
    return closed[parts.label]


def towards(goals: dict[int, int], edges: Iterable[tuple[int, int, int]]) -> dict[int, int]:
    """An edge for each node that leads towards the goals, from `(edge, source, target)`s.

    `goals` has the edges of the nodes that are already there.
    """
    arriving = defaultdict(list)
    for edge, source, target in edges:
        arriving[target].append((source, edge))
    picks, queue = dict(goals), list(goals)
    for node in queue:
        for source, edge in arriving[node]:
            if source not in picks:
                picks[source] = edge
                queue.append(source)
    return picks
