"""A team on a track: its positions, and the position that each landing leads to."""

from math import prod

import numpy as np

from oddsmith.abilities.model.turn import Turn
from oddsmith.engine.backup import Places
from oddsmith.limits import RACE_FIGURES


class Course:
    """A position is `spaces to go * purses + purse`, where a purse numbers the tokens left.

    The first `purses` positions are therefore finished. One more than the last is `barred`: it
    stands for a landing that costs more tokens than are left. Nobody falls behind the start.
    """

    def __init__(self, name: str, turn: Turn, track: int) -> None:
        self.name = name
        self.turn = turn
        self.track = track
        self.backup = turn.backup
        self.shape = tuple(tokens + 1 for tokens in turn.tokens)
        self.purses = prod(self.shape)
        self.barred = (track + 1) * self.purses
        self.start = self.barred - 1
        RACE_FIGURES.check(
            self.barred * (self.backup.size + 8 * len(turn.landings)),
            f"The race of {name}",
            "Use a shorter track or fewer tokens.",
        )
        self.moves = np.array([float(landing.move) for landing in turn.landings])
        self.spent = np.array([landing.spent for landing in turn.landings], dtype=np.intp)
        self.after = self._after()

    @property
    def racing(self) -> slice:
        """The positions that are not yet finished."""
        return slice(self.purses, self.barred)

    def _after(self) -> Places:
        """The next position, by landing and position."""
        to_go = np.clip(np.arange(self.track + 1) - self.moves[:, None], 0, self.track)
        held = np.array(list(np.ndindex(self.shape)), dtype=np.intp)
        left = held - self.spent[:, None]
        strides = np.array([prod(self.shape[n + 1 :]) for n in range(len(self.shape))], np.intp)
        after = to_go.astype(np.intp)[:, :, None] * self.purses + (left @ strides)[:, None]
        affordable = np.expand_dims((left >= 0).all(axis=2), 1)
        return np.where(affordable, after, self.barred).reshape(len(self.moves), -1)
