"""A solved race played forwards from the start, with the chance of every position."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from oddsmith.abilities.model.kinds import groups_of
from oddsmith.abilities.model.seat import MISSED, After, Seat, Stations
from oddsmith.abilities.solve.choosing import landing_chances
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.outcome import Story
from oddsmith.abilities.solve.table import WinTable
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats, Mask
from oddsmith.limits import RACE_STEPS

_NEGLIGIBLE = 1e-15
_OVERHEAD = 100_000  # steps, for each block of positions


class _Races(NamedTuple):
    """Positions with the chance of each, and the part of it where nobody has yet been halfway."""

    cells: Places
    mass: Floats
    early: Floats | None


def leaders(contest: Contest, stations: Stations, mover: int) -> tuple[Mask, Places]:
    """Where somebody is at least halfway, and who leads there. Ties go in order from the mover."""
    order = np.roll(np.arange(contest.size), -mover)
    spaces = np.array([contest.lanes[team].space.take(stations[team]) for team in order])
    there: Mask = 2 * spaces.max(axis=0) >= contest.track.length
    return there, order[spaces[:, there].argmax(axis=0)]


def followed(table: WinTable, first: int = 0) -> Story:
    walk, story = _ForwardPass(table), Story()
    story.follow(walk.still_racing(first))
    story.upset = round(walk.upset, 11)
    for seat, tally in zip(table.contest.seats, walk.tallies, strict=True):
        tally[MISSED] = 0
        story.landings.append(dict(zip(seat.landings, tally.tolist(), strict=True)))
    return story


class _ForwardPass:
    def __init__(self, table: WinTable) -> None:
        self._table, self._contest = table, table.contest
        self.upset = 0.0
        self.tallies = [np.zeros(len(seat.landings)) for seat in self._contest.seats]
        self._steps_left = RACE_STEPS.value

    def still_racing(self, first: int) -> Iterator[float]:
        """The chance that nobody has won after 1, 2, 3... rounds."""
        contest, seats = self._contest, self._contest.seats
        start = After([np.array([lane.start]) for lane in contest.lanes], first - 1)
        races = _Races(self._table.cells(start), np.ones(1), np.ones(1))
        for seat in cycle(seats[first:] + seats[:first]):
            ended = []
            while len(races.cells):
                races, onward = self._move(seat, races)
                ended.append(onward)
            if ended:
                races = ended[0] if len(ended) == 1 else _gathered(ended)
            if seat is seats[first - 1]:
                yield float(races.mass.sum())

    def _move(self, seat: Seat, races: _Races) -> tuple[_Races, _Races]:
        """The races in which the seat rolls again, and those that pass to the next."""
        table, contest = self._table, self._contest
        stations = table.stations(races.cells - seat.number * table.size)
        again, onward = list[_Races](), list[_Races]()
        for places, turn, rows, after in seat.blocks(stations):
            self._steps_left -= len(places) * turn.backup.branches + _OVERHEAD
            chances = landing_chances(contest, seat, turn, rows, after, table)
            early = None if races.early is None else chances * races.early[places]
            landed = _Races(table.cells(after), chances * races.mass[places], early)
            self.tallies[seat.number][rows[:, 0]] += landed.mass.sum(axis=1)
            if after.again is None:
                onward.append(landed)
            else:
                again.append(_some(landed, after.again))
                onward.append(_some(landed, ~after.again))
        if self._steps_left < 0:
            raise RACE_STEPS.spent(contest.job, "Use a shorter track.")
        return self._unfinished(seat, _gathered(again)), self._unfinished(seat, _gathered(onward))

    def _unfinished(self, mover: Seat, races: _Races) -> _Races:
        """Also settles what becomes of whoever has just come first to halfway."""
        if not len(races.cells):
            return races
        table, early = self._table, races.early
        stations = table.stations(races.cells % table.size)
        if early is not None:
            there, leader = leaders(self._contest, stations, mover.number)
            for team, among in groups_of(leader):
                places = np.flatnonzero(there)[slice(None) if among is None else among]
                self.upset += float(early[places] @ (1 - table.wins_at(team, races.cells[places])))
            early[there] = 0
        races = _Races(
            races.cells, races.mass, early if early is not None and early.any() else None
        )
        return _some(races, np.logical_and.reduce(stations))


def _some(races: _Races, which: Mask) -> _Races:
    early = None if races.early is None else races.early[which]
    return _Races(races.cells[which], races.mass[which], early)


def _gathered(parts: list[_Races]) -> _Races:
    """The same races, with each position once."""
    if not (parts := [part for part in parts if part.cells.size]):
        return _Races(np.zeros(0, np.intp), np.zeros(0), None)
    least = min(part.cells.min() for part in parts)
    width = max(part.cells.max() for part in parts) - least + 1
    mass = np.zeros(width)
    early = np.zeros(width) if any(part.early is not None for part in parts) else None
    for part in parts:
        places = (part.cells - least).ravel()
        np.add.at(mass, places, part.mass.ravel())
        if early is not None and part.early is not None:
            np.add.at(early, places, part.early.ravel())
    kept = np.flatnonzero(mass > _NEGLIGIBLE)
    return _Races(kept + least, mass[kept], None if early is None else early[kept])
