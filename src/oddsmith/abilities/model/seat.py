"""One seat of a race: which turn it has at each position, and where each landing leaves everybody.

A position is a station for each team, in seat order. Positions come many at a time, as arrays.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.abilities.model.kinds import TurnKinds, groups_of
from oddsmith.abilities.model.stacking import Stack
from oddsmith.abilities.model.track import Lane
from oddsmith.abilities.model.turn import Landing, Turn
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats, Ints, Mask

Stations = list[Places]

MISSED = 0  # the kind of a turn that is missed, and the row of its landing
_MISSED_TURN = Turn((Landing(0, (), (MISSED,)),))
_CELLS_AT_ONCE = 200_000  # few enough to stay in the processor's cache


class After(NamedTuple):
    """Positions just after a move by the seat `mover`, which may be about to roll `again`."""

    stations: Stations
    mover: int
    again: Mask | None = None


class TurnBlock(NamedTuple):
    """The `places` of some positions with the same turn, and where its landings lead from each."""

    places: Places
    turn: Turn
    rows: Places
    after: After


class _Displacement(NamedTuple):
    """By landing, whose space a team ends up with, and where shoves take it from each space."""

    source: Places
    leads: Ints


class Seat:
    """Its landings are numbered as they are met, and that number is a row of each table."""

    def __init__(self, number: int, lanes: Sequence[Lane], stack: Stack, kinds: TurnKinds) -> None:
        self.number, self.stack, self.kinds = number, stack, kinds
        self.lane, self._lanes = lanes[number], lanes
        self._order = [(number + later) % len(lanes) for later in range(len(lanes))]
        self.turns: list[Turn] = [_MISSED_TURN]
        self.landings: list[Landing] = [*_MISSED_TURN.landings]
        self._rows = {self.landings[0]: MISSED}
        self._tables_hold = 0

    def sort(self, stations: Stations) -> Ints:
        """The place in `turns` of the turn at each position."""
        own = stations[self.number]
        kinds = self.kinds.sort(_Spaces(self._lanes, self._order, stations)) + 1
        if self.lane.most_missed:
            kinds *= self.lane.missing.take(own) == 0
        self.catch_up()
        return kinds

    def blocks(self, stations: Stations) -> Iterator[TurnBlock]:
        for kind, among in groups_of(self.sort(stations)):
            turn, rows = self.turns[kind], self.rows(self.turns[kind])
            every = np.arange(len(stations[0])) if among is None else among
            width = max(16, _CELLS_AT_ONCE // turn.backup.size)
            for places in (every[at : at + width] for at in range(0, len(every), width)):
                after = self.after([own.take(places) for own in stations], rows)
                yield TurnBlock(places, turn, rows, after)

    def catch_up(self) -> None:
        """Take in the turns that have been found since the last time."""
        for turn in self.kinds.turns[len(self.turns) - 1 :]:
            self.turns.append(turn)
            for landing in turn.landings:
                if self._rows.setdefault(landing, len(self.landings)) == len(self.landings):
                    self.landings.append(landing)

    def row(self, landing: Landing) -> int:
        return self._rows[landing]

    def rows(self, turn: Turn) -> Places:
        """The rows of a turn's landings, as a column."""
        return np.array([[self._rows[landing]] for landing in turn.landings], np.intp)

    def after(self, stations: Stations, rows: Places) -> After:
        """Touches, tokens, the move, its space and then any rival there. `rows` broadcasts."""
        if self._tables_hold < len(self.landings):
            self._tabulate()
        stations = self._touched(stations, rows) if self._shifts else list(stations)
        for team, paid in self._rivals_pay.items():
            stations[team] = paid.take(rows * paid.shape[1] + stations[team])
        cells = rows * (self.lane.barred + 1) + stations[self.number]
        stations[self.number] = self._arrivals.station.take(cells)
        again = self._arrivals.again.take(cells) if self._rolls_again else None
        if self.lane.track.bump:
            again = self._bump(stations, self._arrivals.moved.take(cells), again)
        return After(stations, self.number, again)

    def moves(self, rows: Places) -> Floats:
        moves: Floats = self._moves.take(rows)
        return moves

    def spent_by(self, team: int, rows: Places) -> Floats:
        spent: Floats = self._spent[team].take(rows)
        return spent

    def _touched(self, stations: Stations, rows: Places) -> Stations:
        spaces = [lane.space.take(own) for lane, own in zip(self._lanes, stations, strict=True)]
        touched, length = list(stations), self.lane.track.length
        for team, shift in self._shifts.items():
            source = spaces[team]
            for other in set(shift.source.tolist()) - {team}:
                source = np.where((shift.source == other).take(rows), spaces[other], source)
            further = shift.leads.take(rows * length + source) - spaces[team]
            touched[team] = stations[team] - further * self._lanes[team].stride
        return touched

    def _bump(self, stations: Stations, moved: Mask, again: Mask | None) -> Mask | None:
        bump, space = self.lane.track.bump, self.lane.space.take(stations[self.number])
        assert bump
        moved, anybody = moved & (space > 0), np.zeros_like(moved)
        for team in self._order[1:]:
            hit = moved & (self._lanes[team].space.take(stations[team]) == space)
            anybody |= hit
            if bump.on_rivals:
                stations[team] = np.where(hit, self._bumped[team][stations[team]], stations[team])
        if bump.effect.kind == "roll again":
            return anybody if again is None else anybody | again
        if not bump.on_rivals:
            own = stations[self.number]
            stations[self.number] = np.where(anybody, self._bumped[self.number][own], own)
        return again

    def _tabulate(self) -> None:
        self._tables_hold, track = len(self.landings), self.lane.track
        owners = [self._order[member.owner] for member in self.stack if member.ability.tokens]
        spent = np.zeros((len(self.landings), len(owners)), np.intp)
        for row, landing in zip(spent, self.landings, strict=True):
            row[: len(landing.spent)] = landing.spent
        by_team = {team: spent[:, [owner == team for owner in owners]] for team in self._order}
        self._spent = {team: own.sum(axis=1, dtype=float) for team, own in by_team.items()}
        self._moves = np.array([float(landing.move) for landing in self.landings])
        self._arrivals = self.lane.arrivals(self._moves, by_team.pop(self.number))
        self._rolls_again = bool(self._arrivals.again.any())
        self._rivals_pay = {
            team: self._lanes[team].paid(own, last_pots=True)
            for team, own in by_team.items()
            if own.any()
        }
        self._shifts = self._shifts_by_team() if any(end.touches for end in self.landings) else {}
        if track.bump:
            everywhere = dict.fromkeys(range(1, track.length), track.bump.effect)
            self._bumped = [lane.affected(everywhere) for lane in self._lanes]

    def _shifts_by_team(self) -> dict[int, _Displacement]:
        """Any run of shoves and swaps comes to a new order, and a map of spaces for each team."""
        teams, rows, length = len(self._lanes), len(self.landings), self.lane.track.length
        source = np.arange(teams)[:, None].repeat(rows, axis=1)
        leads = np.tile(np.arange(length), (teams, rows, 1))
        touched: set[int] = set()
        for row, landing in enumerate(self.landings):
            for touch in landing.touches:
                pair = [self._order[touch.team], self._order[touch.other]]
                leads[pair[0], row] = (leads[pair[0], row] + touch.spaces).clip(0, length - 1)
                source[pair, row], leads[pair, row] = (
                    source[pair[::-1], row],
                    leads[pair[::-1], row],
                )
                touched.update(pair)
        return {team: _Displacement(source[team], leads[team]) for team in sorted(touched)}


class _Spaces(Sequence[Ints]):
    """Each team's spaces, the mover's first, looked up only if an ability asks."""

    def __init__(self, lanes: Sequence[Lane], order: list[int], stations: Stations) -> None:
        self._lanes, self._order, self._stations = lanes, order, stations
        self._known: dict[int, Ints] = {}

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, later: int) -> Ints:  # type: ignore[override]
        if (team := self._order[later]) not in self._known:
            self._known[team] = self._lanes[team].space.take(self._stations[team])
        return self._known[team]
