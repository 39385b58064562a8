"""Many games at once down a solved board, for results that are too varied to list."""

import numpy as np

from oddsmith.engine.model import END, Floats, Payoff, to_float
from oddsmith.engine.play.chain import Play

_FADED = 1e-15  # once the rest of a game is scaled by less than this, it is left unplayed
_STEPS_A_MOVE, _STEPS_A_ROUND = 0.1, 40


@np.errstate(all="ignore")
def sampled_results(play: Play, plays: int, steps: float) -> Floats | None:
    """The same on every run. None if the games are too long for the steps."""
    board = play.board
    if not len(play.restless):
        moves = [Payoff(min(1, max(p.scale, -p.scale)), 1) for p in board.payoffs]
        if (play.paying(moves).worth() or 0) * plays * _STEPS_A_MOVE > steps:
            return None
    random = np.random.default_rng(0)
    scales, shifts = np.array([[to_float(p.scale), to_float(p.shift)] for p in board.payoffs]).T
    # Node n's edges share out the span from n to n + 1.
    ends = np.cumsum(board.float_chances())
    ends += board.source - np.append(0, ends[board.first[1:-1] - 1])[board.source]
    node, scale, total, results = np.zeros(plays, np.int64), np.ones(plays), np.zeros(plays), []
    is_still = play.closed & (not len(play.restless))
    while len(node):
        if (steps := steps - _STEPS_A_ROUND - _STEPS_A_MOVE * len(node)) < 0:
            return None
        edge = np.searchsorted(ends, node + random.random(len(node)), side="right")
        edge = edge.clip(board.first[node], board.first[node + 1] - 1)
        total += scale * shifts[board.payoff[edge]]
        scale *= scales[board.payoff[edge]]
        node = board.target[edge]
        is_over = (node == END) | is_still[node] | (np.abs(scale) < _FADED)
        results.append(total[is_over])
        node, scale, total = node[~is_over], scale[~is_over], total[~is_over]
    found = np.concatenate(results)
    return found if np.isfinite(found).all() else None
