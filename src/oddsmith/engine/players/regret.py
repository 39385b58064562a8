"""The most that a player could gain by playing otherwise, while everyone else keeps to the play.

It is taken from every position, not just the start, so a threat that is empty counts too.
This checks the solvers, so it uses none of their code. With the others held still, one player
faces a Markov decision process, which plain value iteration solves. The claimed values are only
where the iteration starts: values that are wrong move, and so does the regret.
"""

from collections.abc import Hashable

import numpy as np

from oddsmith.engine.model import Board, Floats, Mask

_NOISE = 1e-10  # as a share of the values: a gain smaller than this is rounding
_EDGES = 200_000_000  # that one iteration may visit
_ENDLESS = 1e100


def regret(
    board: Board, played: Mask, player: Hashable, figure: Hashable, sign: int, claimed: Floats
) -> float:
    """The player makes `sign` times the figure large. `claimed` is its value at each node."""
    assert board.mover is not None
    owned = (board.mover == board.players.index(player)) & (board.kind != 0)
    process = _Process(board, played, figure, sign)
    start = np.nan_to_num(sign * claimed, posinf=_ENDLESS, neginf=-_ENDLESS)
    kept = process.iterate(start, np.zeros_like(owned))
    # Iteration cannot see the worth of waiting for ever, which is 0, so it is given a start there.
    waiting = process.can_wait(owned, kept[:-1] < 0)
    best = process.iterate(np.where(np.append(waiting, False), 0.0, kept), owned)
    gains = best - kept
    return float(gains[gains > _NOISE * (process.stake + np.abs(kept))].max(initial=0.0))


class _Process:
    def __init__(self, board: Board, played: Mask, figure: Hashable, sign: int) -> None:
        self.board, self.starts = board, board.first[:-1]
        amounts = np.array([float((p.figures or {}).get(figure, 0)) for p in board.payoffs])
        self.reward = sign * amounts[board.payoff]
        self.scale = np.array([float(payoff.scale) for payoff in board.payoffs])[board.payoff]
        odds = board.float_chances() * played
        self.odds = odds / np.add.reduceat(odds, self.starts)[board.source]
        self.stake = float(np.abs(amounts).max())
        self.sweeps = max(20, _EDGES // (len(odds) + 5000))

    def iterate(self, values: Floats, free: Mask) -> Floats:
        """The free nodes take their best edge, and the others keep to the play."""
        values, is_finite = values.copy(), np.abs(values[:-1]) < _ENDLESS
        for _ in range(self.sweeps):
            worths = self.reward + self.scale * values[self.board.target]
            after = np.add.reduceat(self.odds * worths, self.starts)
            if free.any():
                after[free] = np.maximum.reduceat(worths, self.starts)[free]
            moves = np.abs(after - values[:-1]) / (self.stake + np.abs(after) + 1e-300)
            values[:-1][is_finite] = after[is_finite]
            if not (moves[is_finite] > _NOISE / 5).any():
                break
        return values

    def can_wait(self, free: Mask, among: Mask) -> Mask:
        """Those of the nodes that the player can stay among for ever, at no cost."""
        for _ in range(self.sweeps if among.any() else 0):
            stays = np.append(among, False)[self.board.target] & (self.reward >= 0)
            by_choice = np.logical_or.reduceat(stays, self.starts)
            by_luck = np.logical_and.reduceat(stays | (self.odds == 0), self.starts)
            if np.array_equal(still := among & np.where(free, by_choice, by_luck), among):
                return among
            among = still
        return np.zeros_like(among)
