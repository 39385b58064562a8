"""Which options are best, when a player who is indifferent takes each of them equally often."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.engine.linear import to_fmpq
from oddsmith.engine.model import Board, Floats, Ints, Mask, to_float
from oddsmith.engine.valuation import Valuation

# Floats are level if they differ by less than this share of the best, or of a tenth of the stakes.
TIE = 1e-12


class Aim(NamedTuple):
    """The figure that a player makes largest, or with a sign of -1, least."""

    figure: Hashable
    sign: int = 1


Aims = Mapping[Hashable, Aim]  # by player


def even_shares(worths: Floats, axis: int = 0) -> Floats:
    """The chance of taking each option, for worths of about 1 or less that lie along an axis."""
    best = worths.max(axis, keepdims=True)
    is_best = worths >= best - TIE * (np.abs(best) + 0.1)
    shares: Floats = is_best / is_best.sum(axis, keepdims=True)
    return shares


def stakes(board: Board) -> float:
    """The largest amount that one edge pays."""
    return max(abs(to_float(payoff.shift)) for payoff in board.payoffs)


@np.errstate(all="ignore")
def edge_worths(values: Valuation, edges: Ints) -> Floats:
    board = values.board
    scales, shifts = np.array([[to_float(p.scale), to_float(p.shift)] for p in board.payoffs]).T
    payoff = board.payoff[edges]
    worths: Floats = shifts[payoff] + scales[payoff] * values.floats[board.target[edges]]
    return np.nan_to_num(worths, posinf=1e300, neginf=-1e300)


def best_edges(
    board: Board, column: Ints, served: Sequence[Valuation], leeway: float = 1.0
) -> Mask:
    """Every edge of luck, and each best option. A choice serves the figure `served[column]`."""
    best: Mask = board.kind[board.source] == 0
    for at, values in enumerate(served):
        is_own = (column == at) & (board.kind != 0)
        edges, counts = np.flatnonzero(is_own[board.source]), np.diff(board.first)[is_own]
        if not len(edges):
            continue
        merit, starts = (
            board.kind[board.source[edges]] * edge_worths(values, edges),
            np.cumsum(counts) - counts,
        )
        top = np.repeat(np.maximum.reduceat(merit, starts), counts)
        best[edges] = merit >= top - leeway * TIE * (np.abs(top) + stakes(values.board) / 10)
        if values.in_fractions:  # floats can only say which options might be level
            close = np.flatnonzero(is_own)[np.add.reduceat(best[edges], starts) > 1]
            _compare_exactly(values, board.kind, close.tolist(), best)
    return best


def _compare_exactly(values: Valuation, kind: Ints, nodes: list[int], best: Mask) -> None:
    board = values.board
    terms = [(to_fmpq(payoff.scale), to_fmpq(payoff.shift)) for payoff in board.payoffs]
    first, target, payoff = board.first.data, board.target.data, board.payoff.data
    for node in nodes:
        edges = range(first[node], first[node + 1])
        if not any(target[edge] in values.drift for edge in edges):
            pairs = ((*terms[payoff[edge]], values.nodes[target[edge]]) for edge in edges)
            worths = [shift + scale * value for scale, shift, value in pairs]
            top = max(worths) if kind[node] > 0 else min(worths)
            best[edges.start : edges.stop] = [worth == top for worth in worths]


def telling_ties(played: Mask, values: Valuation) -> Ints:
    """The choices that are split among options which differ in this figure."""
    board = values.board
    counts = np.add.reduceat(played, board.first[:-1], dtype=np.int64)
    is_split = (counts > 1) & (board.kind != 0)
    nodes, edges = np.flatnonzero(is_split), np.flatnonzero(played & is_split[board.source])
    if not len(nodes):
        return nodes
    worths, starts = edge_worths(values, edges), np.cumsum(counts[nodes]) - counts[nodes]
    low, high = (pick.reduceat(worths, starts) for pick in (np.minimum, np.maximum))
    return nodes[high - low > 1000 * TIE * (np.abs(high) + stakes(board))]
