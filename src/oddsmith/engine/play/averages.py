"""The average of one figure under a given play."""

from dataclasses import replace
from math import inf, nan

import numpy as np

from oddsmith.engine.components import towards
from oddsmith.engine.model import END, NOTHING, Board
from oddsmith.engine.play.chain import Play
from oddsmith.engine.solve import EndlessLoopError, solve_board
from oddsmith.engine.valuation import Valuation


def averages(board: Board, play: Play, exact: bool = False, fractions: bool = True) -> Valuation:
    """What `board` pays from each node. Without `fractions`, only floats are tried."""
    play = play.paying(board.payoffs)
    chain, drift = play.board, _endless(play)
    parts = None if drift else play.parts
    if drift:
        is_cut = np.isin(chain.source, list(drift))
        target, payoff = chain.target.copy(), chain.payoff.copy()
        target[is_cut], payoff[is_cut] = END, NOTHING
        chain = replace(chain, target=target, payoff=payoff)
    try:
        found = solve_board(chain, exact=exact, steps=None if fractions else 0, parts=parts)
    except EndlessLoopError as error:
        edges = np.zeros_like(play.played)
        edges[play.played] = error.edges
        raise EndlessLoopError(error.why, error.node, edges) from None
    picks = np.flatnonzero(play.played)[chain.first[:-1]]
    drift |= found.drift
    return replace(found, board=board, picks=picks, drift=drift, stalling=frozenset(), split=play)


def _endless(play: Play) -> dict[int, float]:
    """The nodes from which play may keep gaining or losing for ever, and which of the two."""
    chain = play.board
    if not play.trapped.any() or not all(payoff.scale in (0, 1) for payoff in chain.payoffs):
        return {}
    drift: dict[int, float] = {}
    for way in (inf, -inf):
        pays = chain.payoffs_where([p.shift > 0 if way > 0 else p.shift < 0 for p in chain.payoffs])
        if goals := dict.fromkeys(chain.source[pays & play.trapped[chain.source]].tolist(), END):
            edges = zip(range(len(pays)), chain.source.tolist(), chain.target.tolist(), strict=True)
            drift |= {node: nan if node in drift else way for node in towards(goals, edges)}
    return drift
