"""Many plays at once through a game that was solved in stages, a turn at a time."""

from contextlib import suppress

import numpy as np

from oddsmith.engine.model import END, Floats, Ints
from oddsmith.games.stages.turns import Sharers, Turns
from oddsmith.rules.batches.machine import RecutError
from oddsmith.rules.batches.store import UnfitError


class _Plays:
    """Where each play is, and its result so far as `total + scale * (the rest of the game)`."""

    def __init__(self, turns: Turns, count: int, seed: int) -> None:
        self._turns, self._random = turns, np.random.default_rng(seed)
        self.at = np.zeros(count, dtype=np.int64)
        self.total, self._scale = np.zeros(count), np.ones(count)

    def take_turns(self, before: Ints, block: Sharers) -> None:
        """Move the plays that were at these positions."""
        plays = np.flatnonzero(np.isin(before, block.positions))
        places = np.searchsorted(block.positions, before[plays])
        ways = block.stage.sampled(block.known, places, self._turns.price, self._random)
        for own, result in ways:
            moved = plays[own]
            self.at[moved], scales, shifts = self._turns.terms(result, len(own))
            self.total[moved] += self._scale[moved] * shifts
            self._scale[moved] *= scales


def sampled_results(turns: Turns, count: int, seed: int) -> Floats | None:
    """The results of best play. None if anything is gained or lost before the end of a turn."""
    if turns.gains_within_a_turn:
        return None
    plays = _Plays(turns, count, seed)
    with suppress(RecutError, UnfitError):  # the value stands, whatever a batch makes of these
        while len(positions := np.unique(plays.at[plays.at != END])):
            before = plays.at.copy()
            for block in turns.blocks(positions):
                plays.take_turns(before, block)
        return plays.total
    return None
