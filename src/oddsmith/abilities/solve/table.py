"""A race solved: every team's chance of winning, at every position and with each seat to move.

    V[seat, position] = the backup of that seat's turn, over V[next seat, position after]

Positions are taken in order of the total distance to go, so one sweep of value iteration is enough
unless somebody can be moved back. Every value starts at 0 and rises, so what the chances lack of
adding up to 1 measures what is left to do. For two teams that play to win, this is interval
iteration: the figures are a lower and an upper bound on the first team's chance, both proved.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from oddsmith.abilities.model.kinds import groups_of
from oddsmith.abilities.model.seat import After, Seat, Stations
from oddsmith.abilities.model.track import Lane
from oddsmith.abilities.model.turn import Turn
from oddsmith.abilities.solve.choosing import wishes_of
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.outcome import WinChances
from oddsmith.engine.backup import Places, Wish
from oddsmith.engine.fixed_point import value_iteration
from oddsmith.engine.model import Floats
from oddsmith.errors import OddsmithError
from oddsmith.limits import RACE_CHANCES, RACE_STEPS

_CLOSE_ENOUGH = 1e-11
_WORST_GAP = 1e-7
_SETTLED = 1e-14
_RESTLESS_SWEEPS = 30  # after the chances add up; play that still changes is going round in circles
_USUAL_SWEEPS = 40
_OVERHEAD = 30_000  # what one call into NumPy costs, in steps, however small its arrays are
_CELLS_AT_ONCE = 200_000  # few enough to stay in the processor's cache
_POSITIONS_AT_ONCE = 20_000
_NARROWEST = 1_000  # positions: where sweeps repeat anyway, fewer are not worth a step of their own


class _TableStep(NamedTuple):
    """Some positions with the same turn, and where each of its landings leads from each."""

    seat: Seat
    turn: Turn
    cells: Places
    onward: Places
    guides: list[Floats]
    wishes: dict[int, Wish]


class WinTable:
    """A cell is a seat to move, and a slot for each team: finished, a station, or barred."""

    def __init__(self, contest: Contest, any_wait: bool = False) -> None:
        """Lays the table out, if it fits. With `any_wait`, a turn can be missed on any space."""
        self.contest, self._lanes, teams = contest, contest.lanes, contest.size
        self._is_duel = contest.aims == ["win", "win"] and not contest.has_policies
        self._lay_out(any_wait)
        contest.find_every_turn()
        turns = [turn for seat in contest.seats for turn in seat.turns]
        if not any_wait and (contest.track.bump or any(turn.touches for turn in turns)):
            self._lay_out(True)
        landings = [landing for turn in turns for landing in turn.landings]
        self.loops = any(end.move < 0 or any(t.spaces < 0 for t in end.touches) for end in landings)
        bump = contest.track.bump
        self.loops |= bool(
            contest.track.setbacks or (bump and bump.effect.kind in ("back", "go to"))
        )
        self._branches = sum(max(t.backup.branches for t in seat.turns) for seat in contest.seats)
        self.steps = prod(slots - 2 for slots in self._shape) * teams * self._branches
        self._steps_left = RACE_STEPS.value
        self.wobble = 0.0

    @property
    def likely_steps(self) -> int:
        return self.steps * (_USUAL_SWEEPS if self.loops else 1)

    def solve(self, close_enough: float = _CLOSE_ENOUGH) -> None:
        contest = self.contest
        RACE_STEPS.check(self.steps, contest.job, "Use a shorter track.")
        self._values = self._opening_values()
        stays = [any(_can_stay(turn) for turn in self._turns(seat)) for seat in contest.seats]
        # A seat that always gets on goes first, and each seat before it then needs one pass.
        last = stays.index(False) if not all(stays) else 0
        self._order = [contest.seats[last - earlier] for earlier in range(contest.size)]
        circles = all(stays) and not self.loops
        self._watches = circles or self.loops
        kept = list(self._levels()) if self.loops and self.steps < 4 * RACE_CHANCES.value else None
        recent: list[Floats] = []

        def is_done() -> bool:
            if not self.loops or self._gap() > close_enough:
                return not self.loops
            recent.append(self._starts())
            return self._is_duel or close_enough > _CLOSE_ENOUGH or len(recent) > _RESTLESS_SWEEPS

        value_iteration(
            lambda: kept or self._levels(),
            lambda steps: max(map(self._back_up, steps)),
            _SETTLED,
            loops=lambda _: circles,
            is_done=is_done,
            label="Solving the race",
            count=None if self.loops else contest.size * (contest.track.length - 1) + 1,
        )
        if len(recent) > _RESTLESS_SWEEPS:
            self.wobble = float(np.ptp(recent[_RESTLESS_SWEEPS // 2 :], axis=0).max())
        if self._gap() > max(_WORST_GAP, close_enough):
            raise OddsmithError(
                f"{contest.job} can end in stalemate: there are positions from which nobody ever"
                " finishes, because no team can, or each does best to wait. Make sure that some"
                " team always gets on."
            )

    def chances(self) -> WinChances:
        starts, gap = self._starts(), self._gap()
        turns = [turn for seat in self.contest.seats for turn in seat.turns]
        slip = max(turn.backup.rounding + turn.tail for turn in turns)
        moves = sum(self.contest.rough_pace(seat).turns for seat in range(self.contest.size))
        # Dropping the last digits lets a certain win read as exactly 1.
        wins = (starts / starts.sum(axis=1, keepdims=True)).round(14).clip(0, 1)
        return WinChances(wins, np.full_like(wins, gap + self.wobble + 2 * moves * slip))

    def wins(self, team: int, after: After) -> Floats:
        return self.wins_at(team, self.cells(after))

    def wins_at(self, team: int, cells: Places) -> Floats:
        figures: Floats = self._values.reshape(-1).take(cells * self.contest.size + team)
        return 1 - figures if self._is_duel and team else figures

    def cells(self, after: After) -> Places:
        parts = [
            offsets.take(own) for offsets, own in zip(self._offsets, after.stations, strict=True)
        ]
        seat = (after.mover + 1) % self.contest.size
        cells: Places = sum(sorted(parts, key=np.size), np.array(seat * self.size))
        if after.again is not None:
            cells = cells + after.again * ((after.mover - seat) * self.size)
        return cells

    def stations(self, positions: Places) -> Stations:
        """The reverse of `cells`, for the first seat's."""
        slots = np.unravel_index(positions, self._shape)
        return [stations.take(slot) for stations, slot in zip(self._stations, slots, strict=True)]

    def _lay_out(self, any_wait: bool) -> None:
        self._stations = [_slots(lane, any_wait) for lane in self._lanes]
        self._shape = tuple(map(len, self._stations))
        self.size = prod(self._shape)
        advice = "Use a shorter track or fewer tokens."
        RACE_CHANCES.check(self.size * self.contest.size**2, self.contest.job, advice)
        self._offsets = []
        for team, (lane, stations) in enumerate(zip(self._lanes, self._stations, strict=True)):
            offsets = np.zeros(lane.barred + 1, np.intp)
            offsets[stations] = np.arange(len(stations)) * prod(self._shape[team + 1 :])
            self._offsets.append(offsets)

    def _turns(self, seat: Seat) -> Sequence[Turn]:
        return seat.turns if seat.lane.most_missed else seat.turns[1:]

    def _opening_values(self) -> Floats:
        teams = self.contest.size
        values = np.zeros((teams, *self._shape, teams))
        won = np.array([[1.0, 1.0], [0.0, 0.0]]) if self._is_duel else np.eye(teams)
        if self._is_duel:
            values[..., 1] = 1
        for seat, table in enumerate(values):
            for team in ((seat - earlier) % teams for earlier in range(1, teams + 1)):
                table[(slice(None),) * team + (0,)] = won[team]
            for team in range(teams):
                table[(slice(None),) * team + (-1,)] = np.nan
        return values.reshape(-1, teams)

    def _starts(self) -> Floats:
        """The least that each team's chance can be, as each seat begins."""
        teams = range(self.contest.size)
        start = sum(
            int(own[lane.start]) for own, lane in zip(self._offsets, self._lanes, strict=True)
        )
        cells = start + self.size * np.array(teams)
        return np.array([self.wins_at(team, cells) for team in teams]).T

    def _gap(self) -> float:
        return float(np.abs(1 - self._starts().sum(axis=1)).max())

    def _levels(self) -> Iterator[list[_TableStep]]:
        """The steps for each total distance to go, least first."""
        length, teams = self.contest.track.length, self.contest.size
        total = np.zeros((), np.int16 if teams * teams * length < 2**14 else np.int32)
        for lane, stations in zip(self._lanes, self._stations, strict=True):
            to_go = (length - lane.space[stations]).astype(total.dtype)
            to_go[[0, -1]] = -teams * length
            total = total[..., None] + to_go
        total = total.ravel().clip(0)
        positions, edges = np.argsort(total, kind="stable"), np.bincount(total).cumsum()
        edges = _at_least_apart(edges[teams - 1 :], _NARROWEST if self.loops else 1)
        for first, last in pairwise(_at_least_apart(edges, _POSITIONS_AT_ONCE)):
            within = edges[(first <= edges) & (edges <= last)] - first
            yield from self._planned(positions[first:last], within)

    def _planned(self, positions: Places, edges: Places) -> list[list[_TableStep]]:
        """Where moves lead is worked out for several levels at once, since some are tiny."""
        stations, levels = self.stations(positions), [list[_TableStep]() for _ in edges[1:]]
        for seat in self._order:
            for kind, among in groups_of(seat.sort(stations)):
                turn, rows = seat.turns[kind], seat.rows(seat.turns[kind])
                here = stations if among is None else [own.take(among) for own in stations]
                after = seat.after(here, rows)
                cells = (positions if among is None else positions[among]) + seat.number * self.size
                onward, guides = self.cells(after), list[Floats]()
                wishes = self._wishes(seat, turn, rows, after, guides)
                cuts = (edges if among is None else np.searchsorted(among, edges)).tolist()
                width = max(64, _CELLS_AT_ONCE // (turn.backup.size * self.contest.size))
                for steps, (start, stop) in zip(levels, pairwise(cuts), strict=True):
                    for at in range(start, stop, width):
                        part = slice(at, min(at + width, stop))
                        own = [guide[:, part] for guide in guides]
                        steps.append(
                            _TableStep(seat, turn, cells[part], onward[:, part], own, wishes)
                        )
        return levels

    def _wishes(
        self, seat: Seat, turn: Turn, rows: Places, after: After, guides: list[Floats]
    ) -> dict[int, Wish]:
        """Empty where one pass of largest and smallest will do. Guides are further figures."""
        if self._is_duel or not turn.backup.choosers:
            return {}
        figures = [np.empty(0)] * self.contest.size
        wishes = wishes_of(self.contest, seat, turn.backup, rows, after, figures, Wish)
        guides += figures[self.contest.size :]
        return wishes

    def _back_up(self, step: _TableStep) -> float:
        backup, teams = step.turn.backup, self.contest.size
        self._steps_left -= teams * len(step.cells) * backup.branches + _OVERHEAD
        if self._steps_left < 0:
            raise RACE_STEPS.spent(self.contest.job, "Use a shorter track.")
        landed = self._values.take(step.onward, axis=0)
        if step.wishes:
            figures = landed.transpose(0, 2, 1)
            if step.guides:
                figures = np.concatenate([figures, np.stack(step.guides, axis=1)], axis=1)
            new = backup.figures(figures, step.wishes)[0][:teams].T
        else:
            new = backup.worth(landed.reshape(len(landed), -1), not step.seat.number)
            new = new.reshape(-1, teams)
        change = np.abs(new - self._values.take(step.cells, axis=0)).max() if self._watches else 0
        self._values[step.cells] = new
        return float(change)


def _slots(lane: Lane, any_wait: bool) -> Places:
    """One finished station, those that a team can be at, and the barred one."""
    stations = np.arange(lane.stride, lane.barred)
    if not any_wait:
        missed = np.zeros(lane.track.length + 1, np.intp)
        for space, effect in lane.track.effects.items():
            missed[space] = effect.turns_missed
        stations = stations[lane.missing[stations] <= missed[lane.space[stations]]]
    return np.concatenate([[0], stations, [lane.barred]])


def _can_stay(turn: Turn) -> bool:
    return any(landing.move == 0 for landing in turn.landings)


def _at_least_apart(edges: Places, width: int) -> Places:
    """Some of these rising numbers, the first and the last among them."""
    kept = [int(edges[0])]
    for edge in edges[1:-1].tolist():
        if edge - kept[-1] >= width:
            kept.append(edge)
    return np.array([*kept, edges[-1]])
