"""A race in which each team plays as it would alone, and none affects another.

Their finishing turns F are then independent, so a team wins on turn t with the chance
P(F = t), times P(F > t) for each team before it, times P(F >= t) for each after it.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from oddsmith.abilities.solve.outcome import LEFT_OVER, Story, WinChances
from oddsmith.abilities.solve.solo import Pace
from oddsmith.engine.model import Floats
from oddsmith.limits import RACE_STEPS

_NEGLIGIBLE = 1e-17
_MOST_HALFWAY_FIGURES = 3_000_000  # past this, who leads at halfway is not worth the wait


def independent_race(paces: Sequence[Pace]) -> tuple[WinChances, Story]:
    runs, rounds = [_Runner(pace) for pace in paces], [(1.0,) * len(paces)]
    for chances in zip(*(run.still_racing() for run in runs), strict=True):
        rounds.append(chances)
        if np.prod(chances) < LEFT_OVER:
            break
    racing, seats = np.array(rounds).T, range(len(paces))
    wins = np.array([[_win(racing, team, first) for team in seats] for first in seats])
    slip = sum(pace.course.backup.rounding + pace.course.turn.tail for pace in paces)
    story = Story()
    story.follow(racing[:, 1:].prod(axis=0).tolist())
    if len(rounds) ** 2 * max(pace.chances.shape[1] for pace in paces) <= _MOST_HALFWAY_FIGURES:
        story.upset = _upset([run.halfway_and_finish(len(rounds)) for run in runs])
    return WinChances(wins, np.full_like(wins, LEFT_OVER + len(rounds) * slip)), story


def _win(racing: Floats, team: int, first: int) -> float:
    """`racing[team, t]` is the chance that the team has not finished after t turns."""
    before, after = racing[:, :-1], racing[:, 1:]
    order = (np.arange(len(racing)) - first) % len(racing)
    chances = np.where((order < order[team])[:, None], after, before)
    chances[team] = before[team] - after[team]
    return round(float(chances.prod(axis=0).sum().clip(0, 1)), 14)


def _upset(joints: list[Floats]) -> float:
    """The same product over pairs of turns: a team is first both to halfway and to the finish."""
    at_least = [joint[::-1, ::-1].cumsum(0).cumsum(1)[::-1, ::-1] for joint in joints]
    holds = 0.0
    for team, joint in enumerate(joints):
        ahead = [later[1:, 1:] for later in at_least[:team]]
        behind = [later[:-1, :-1] for later in at_least[team + 1 :]]
        holds += float(np.prod([joint[:-1, :-1], *ahead, *behind], axis=0).sum())
    return max(0.0, round(1 - holds, 11))


class _Runner:
    """One team's chances of being at each station, carried forward a turn at a time."""

    def __init__(self, pace: Pace) -> None:
        self._course, lane = pace.course, pace.course.lane

        def links(again: bool) -> csr_array:
            landing, source = np.nonzero((pace.chances > 0) & (pace.course.again == again))
            ends = pace.course.after[landing, source], source + lane.stride
            return csr_array((pace.chances[landing, source], ends), shape=(lane.barred,) * 2)

        self._ends, self._again = links(False), links(True)

    def still_racing(self) -> Iterator[float]:
        """The chance of not having finished after 1, 2, 3... turns."""
        lane = self._course.lane
        mass = np.zeros((lane.barred, 1))
        mass[-1] = 1
        for _ in range(RACE_STEPS.value // (self._course.after.size + 10_000)):
            mass = self._turn(mass)
            yield float(mass[lane.racing].sum())
        raise RACE_STEPS.spent(f"The race of {lane.name}", "Use a shorter track.")

    def halfway_and_finish(self, turns: int) -> Floats:
        """The chance of first reaching halfway on one turn and finishing on another.

        The last row and column stand for any later turn.
        """
        lane, joint = self._course.lane, np.zeros((turns + 1, turns + 1))
        mass = np.zeros((lane.barred, turns + 1))
        mass[-1, -1] = 1
        for turn in range(turns):
            mass = self._turn(mass, turn)
            joint[:, turn] = mass[: lane.stride].sum(axis=0)
        joint[:, -1] = mass[lane.racing].sum(axis=0)
        return joint

    def _turn(self, mass: Floats, turn: int | None = None) -> Floats:
        """Given the `turn`, what reaches halfway leaves the last column for that turn's."""
        lane, ended = self._course.lane, np.zeros_like(mass)
        past_half = slice((lane.track.length // 2 + 1) * lane.stride)
        while True:
            ended += self._ends @ mass
            mass = self._again @ mass if self._again.nnz else mass[:0]
            for part in (ended, mass) if turn is not None else ():
                part[past_half, turn] += part[past_half, -1]
                part[past_half, -1] = 0
            if mass.sum() < _NEGLIGIBLE:
                return ended
