"""A race in which each team plays its own fastest policy, so that their times are independent."""

from collections.abc import Iterable, Sequence

import numpy as np

from oddsmith.abilities.solve.solo import Pace
from oddsmith.engine.model import Floats

# Rounds are followed until the chance that the game is still going is below this.
LEFT_OVER = 1e-12


class Field:
    """`racing[team, t]` is the chance that the team has not finished after t turns."""

    def __init__(self, paces: Sequence[Pace]) -> None:
        rounds = [(1.0,) * len(paces)]
        for chances in zip(*(pace.still_racing() for pace in paces), strict=True):
            rounds.append(chances)
            if np.prod(chances) < LEFT_OVER:
                break
        self._racing = np.array(rounds).T
        self.error = LEFT_OVER + len(rounds) * sum(
            pace.course.backup.rounding + pace.course.turn.tail for pace in paces
        )

    def win(self, team: int, ahead: Iterable[int]) -> float:
        """The team's chance of winning when those `ahead` take their turns before it."""
        before, after = self._racing[:, :-1], self._racing[:, 1:]
        rivals = before.copy()
        for rival in ahead:
            rivals[rival] = after[rival]
        rivals[team] = before[team] - after[team]
        return round(float(rivals.prod(axis=0).sum().clip(0, 1)), 14)

    def still_racing(self) -> Floats:
        """The chance that nobody has won after 1, 2, 3... rounds."""
        return self._racing[:, 1:].prod(axis=0)  # type: ignore[no-any-return]
