"""Two teams that each play to win.

Interval iteration: a lower and an upper bound on every position's
chance of winning close in on each other, so the error is known. Positions are taken in order of
the two teams' total distance to go. One sweep is then enough unless a team can move backwards.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from oddsmith.abilities.solve.solo import Pace
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats
from oddsmith.errors import OddsmithError
from oddsmith.limits import RACE_FIGURES, RACE_STEPS
from oddsmith.report.progress import progress

_CLOSE_ENOUGH = 1e-11
_WORST_GAP = 1e-7
_SETTLED = 1e-14
_NEGLIGIBLE = 1e-15
# Of options whose chances of winning are within this of each other, the faster is taken.
_TIE = 1e-9
# What one call into NumPy costs, in steps, however small its arrays are.
_OVERHEAD = 30_000
_CELLS_AT_ONCE = 200_000  # few enough to stay in the processor's cache


class _Side:
    """`loses[cell]` has a lower and an upper bound on the chance of losing on this side's turn.

    A cell is `mine * width + theirs`, so that what a turn's landings lead to lies close together.
    """

    def __init__(self, pace: Pace, rival: Pace) -> None:
        self.pace = pace
        self.course = course = pace.course
        self.width = rival.course.barred + 1
        table = np.ones((course.barred, self.width, 2))
        table[:, rival.course.racing, 0] = 0
        table[:, rival.course.barred] = -np.inf
        self.loses = table.reshape(-1, 2)
        self.can_stay = bool((course.moves == 0).any())
        self.can_retreat = bool((course.moves < 0).any())

    def improve(self, rival: "_Side", mine: Places, theirs: Places) -> float:
        """Tighten the bounds at these positions, and say by how much they moved."""
        after = self.course.after.take(mine, axis=1)
        landed = rival.loses.take(after + theirs * rival.width, axis=0)
        wins = self.course.backup.worth(landed.reshape(len(after), -1)).reshape(-1, 2)
        cells = mine * self.width + theirs
        before = self.loses[cells]
        self.loses[cells] = bounds = 1 - wins[:, ::-1]
        return float(np.abs(bounds - before).max())

    def play(self, rival: "_Side", after: Places, theirs: Places) -> Floats:
        """The chance of each landing, given the position that it leads to in each column."""
        backup = self.course.backup
        if not self.course.turn.has_choices:
            return backup.chances({}, 1)
        worth = rival.loses.reshape(-1).take(2 * (after + theirs * rival.width))
        worth -= (self.pace.to_finish * (_TIE / max(1.0, self.pace.turns))).take(after)
        return backup.played(worth)


@dataclass(frozen=True)
class Chance:
    value: float
    error: float


class Duel:
    """Solves both seatings at once. Side 0 is the first team given."""

    def __init__(self, first: Pace, second: Pace) -> None:
        self._job = f"The race between {first.course.name} and {second.course.name}"
        positions = first.course.barred * second.course.barred
        branches = first.course.backup.branches + second.course.backup.branches
        RACE_FIGURES.check(4 * positions, self._job, "Use a shorter track or fewer tokens.")
        RACE_STEPS.check(2 * positions * branches, self._job, "Use a shorter track.")
        self._steps_left = RACE_STEPS.value
        self._sides = _Side(first, second), _Side(second, first)
        self._solve()

    def going_first(self, side: int) -> Chance:
        """This side's chance of winning when it has the first turn."""
        low, high = self._bounds(side)
        paces = [each.pace for each in self._sides]
        slips = sum(p.turns * (p.course.backup.rounding + p.course.turn.tail) for p in paces)
        # Dropping the last digits lets a certain win read as exactly 1.
        value = min(1.0, max(0.0, round((low + high) / 2, 14)))
        return Chance(value, max(abs(value - low), abs(high - value)) + 2 * slips)

    def turn_at(self, side: int, to_go: int, rival_to_go: int) -> Floats:
        """The chance of each of this side's landings, when neither team has any tokens left."""
        mover, rival = self._sides[side], self._sides[1 - side]
        mine, theirs = to_go * mover.course.purses, rival_to_go * rival.course.purses
        return mover.play(rival, mover.course.after[:, [mine]], np.array([theirs]))[:, 0]

    def still_racing(self) -> Iterator[float]:
        """The chance that nobody has won after 1, 2, 3... rounds, when side 0 goes first."""
        first, second = self._sides
        mine, theirs = np.array([first.course.start]), np.array([second.course.start])
        mass = np.ones(1)
        while True:
            for mover, rival in (first, second), (second, first):
                theirs, mine, mass = self._one_turn(mover, rival, mine, theirs, mass)
            yield float(mass.sum())

    def _bounds(self, side: int) -> tuple[float, float]:
        mover, rival = self._sides[side], self._sides[1 - side]
        least, most = mover.loses[mover.course.start * mover.width + rival.course.start]
        return float(1 - most), float(1 - least)

    def _gap(self) -> float:
        return max(high - low for low, high in map(self._bounds, (0, 1)))

    def _solve(self) -> None:
        retreats = any(side.can_retreat for side in self._sides)
        track = self._sides[0].course.track
        with progress("Solving the race", None if retreats else 2 * track) as reached:
            while self._sweep(reached) > _SETTLED and retreats and self._gap() > _CLOSE_ENOUGH:
                pass
        if self._gap() > _WORST_GAP:
            raise OddsmithError(
                f"{self._job} can end in stalemate: there are positions where each team does best"
                " to wait for the other, for ever. Take away one team's option of not advancing."
            )

    def _sweep(self, reached: Callable[[int], None]) -> float:
        # A side that always leaves the diagonal goes first, and the other then needs one pass.
        one, other = sorted(self._sides, key=lambda side: side.can_stay)
        circling = one.can_stay and not (one.can_retreat or other.can_retreat)
        most = 0.0
        for total in range(2, 2 * one.course.track + 1):
            mine, theirs = _diagonal(one, other, total)
            while True:
                self._pay(2 * len(mine), one, other)
                change = max(one.improve(other, mine, theirs), other.improve(one, theirs, mine))
                most = max(most, change)
                if change <= _SETTLED or not circling:
                    break
            reached(total)
        return most

    def _one_turn(
        self, mover: _Side, rival: _Side, mine: Places, theirs: Places, mass: Floats
    ) -> tuple[Places, Places, Floats]:
        """Where the unfinished games stand after the mover's turn, and the chance of each."""
        if not len(mass):
            return mine, theirs, mass
        course, least = mover.course, theirs.min()
        width = theirs.max() - least + 1
        landed = np.zeros((course.barred + 1) * width)
        batch = max(1, _CELLS_AT_ONCE // course.backup.size)
        for part in (slice(at, at + batch) for at in range(0, len(mass), batch)):
            after = course.after.take(mine[part], axis=1)
            flow = mover.play(rival, after, theirs[part]) * mass[part]
            cells = after * width + (theirs[part] - least)
            np.add.at(landed, cells.ravel(), flow.ravel())
        self._pay(len(mass), mover)
        landed[: course.purses * width] = 0
        (cells,) = np.nonzero(landed > _NEGLIGIBLE)
        return cells // width, cells % width + least, landed[cells]

    def _pay(self, columns: int, *sides: _Side) -> None:
        self._steps_left -= sum(columns * s.course.backup.branches + _OVERHEAD for s in sides)
        if self._steps_left < 0:
            raise RACE_STEPS.spent(self._job, "Use a shorter track.")


def _diagonal(one: _Side, other: _Side, total: int) -> tuple[Places, Places]:
    """Every pair of positions whose distances to go add up to the total."""
    track, purses, their_purses = one.course.track, one.course.purses, other.course.purses
    mine = np.arange(max(1, total - track) * purses, (min(track, total - 1) + 1) * purses)
    theirs = (total - mine // purses)[:, None] * their_purses + np.arange(their_purses)
    return mine.repeat(their_purses), theirs.ravel()
