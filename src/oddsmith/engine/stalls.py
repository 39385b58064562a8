"""Stalls: places where play can go round for ever with nothing gained or lost.

One player's stall is folded into a single choice, between every way out and a result of 0 (Haddad
and Monmege, Interval Iteration). Where both players have a say, each in turn is held to a likely
strategy. That leaves one player's stalls, and two games whose values enclose the true one.
"""

from dataclasses import dataclass, replace
from math import ulp

import numpy as np

from oddsmith.engine.bounds import Estimate, estimate, network_of
from oddsmith.engine.components import lasting, parts_of, towards
from oddsmith.engine.model import (
    CERTAIN,
    END,
    HIGH,
    LOW,
    LUCK,
    NOTHING,
    ONWARD,
    Board,
    Ints,
    Mask,
    offsets,
)  # fmt: skip

_ADDED = -1
_IMPATIENCE = (1e-7, 1e-11)  # discounts on waiting, under which a best strategy is looked for


def idle_edges(board: Board, among: Mask) -> Mask:
    """Those of the edges that go round inside a stall."""
    return lasting(board, among & board.payoffs_where([p[:2] == (1, 0) for p in board.payoffs]))


def estimate_with_stalls(board: Board, idle: Mask) -> Estimate | None:
    if not idle.any():
        return estimate(board, parts_of(board.first, board.target))
    if (folded := _fold(board, idle)) is not None:
        found = estimate(folded.board, parts_of(folded.board.first, folded.board.target))
        values = np.append(found.values[: board.size], 0.0)
        return Estimate(values, folded.unfold(found.picks), found.error)
    if any(payoff.scale < 0 for payoff in board.payoffs):
        return None  # holding a player back could then move the value either way
    tries = (_enclosed(board, idle, impatience) for impatience in _IMPATIENCE)
    return next((found for found in tries if found.is_good), None)


@np.errstate(all="ignore")
def _enclosed(board: Board, idle: Mask, impatience: float) -> Estimate:
    network = network_of(board, parts_of(board.first, board.target))
    network = replace(network, weight=network.weight * (1 - impatience * idle))
    likely = network.greedy(network.settle())
    low, high = (_holding(board, idle, player, likely) for player in (HIGH, LOW))
    error = abs(high.values[0] - low.values[0]) + low.error + high.error + ulp(low.values[0])
    return Estimate(low.values, np.where(board.kind == HIGH, low.picks, high.picks), float(error))


def _holding(board: Board, idle: Mask, player: int, picks: Ints) -> Estimate:
    """The game in which this player must keep to these picks inside every stall."""
    held = (board.kind == player) & (np.bincount(board.source[idle], minlength=board.size) > 0)
    is_kept = ~held[board.source]
    is_kept[picks[held]] = True
    kept = np.flatnonzero(is_kept)
    narrower = replace(board.keeping(is_kept), kind=board.kind * ~held)
    found = estimate_with_stalls(narrower, idle_edges(narrower, idle[kept]))
    assert found is not None
    return replace(found, picks=kept[found.picks])


@dataclass(frozen=True)
class _Folded:
    """`board` has the nodes of the `original`, and then a hub for each stall."""

    original: Board
    board: Board
    idle: Mask  # the original edges that go round inside a stall
    origin: Ints  # for each edge, the original one, or _ADDED

    def unfold(self, picks: Ints) -> Ints:
        """Picks on the original board: inside a stall, they head for its chosen way out."""
        original, idle = self.original, np.flatnonzero(self.idle)
        unfolded, ways_out = np.split(self.origin[picks], [original.size])
        unfolded[original.source[idle]] = idle
        goals = {int(original.source[edge]): int(edge) for edge in ways_out if edge != _ADDED}
        ends = (original.source[idle].tolist(), original.target[idle].tolist())
        for node, edge in towards(goals, zip(idle.tolist(), *ends, strict=True)).items():
            unfolded[node] = edge
        return unfolded


def _fold(board: Board, idle: Mask) -> _Folded | None:
    """None if both players have a say within one stall, which folding cannot express."""
    members = np.flatnonzero(np.bincount(board.source[idle]))
    labels = parts_of(board.first, board.target, idle).label[members]
    _, stall = np.unique(labels, return_inverse=True)
    high, low = (np.bincount(stall, board.kind[members] == kind) > 0 for kind in (HIGH, LOW))
    if (high & low).any():
        return None
    hubs = board.size + np.arange(len(high))
    home = np.arange(board.size)
    home[members] = hubs[stall]
    kind = np.concatenate([board.kind, np.where(low, LOW, HIGH)]).astype(board.kind.dtype)
    kind[members] = LUCK

    kept = np.flatnonzero(~idle)
    source = np.concatenate([home[board.source[kept]], members, hubs])
    order = np.argsort(source, kind="stable")

    def column(of_edges: Ints, to_hub: Ints | int, to_stop: int) -> Ints:
        added = [np.broadcast_to(to_hub, len(members)), np.full(len(hubs), to_stop)]
        return np.concatenate([of_edges[kept], *added])[order].astype(of_edges.dtype)

    folded = replace(
        board,
        kind=kind,
        first=offsets(np.bincount(source)),
        target=column(board.target, hubs[stall], END),
        chance=column(board.chance, CERTAIN, CERTAIN),
        payoff=column(board.payoff, ONWARD, NOTHING),
    )
    return _Folded(board, folded, idle, column(np.arange(len(idle)), _ADDED, _ADDED))
