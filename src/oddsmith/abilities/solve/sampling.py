"""Races played out at random, thousands side by side.

The rolls that open a turn are made with one draw. Only where that leads to a choice is the rest of
the turn weighed, by a judge of each team's chance. Each batch has a seed of its own, so the answer
does not depend on who plays which batch.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from oddsmith.abilities.model.kinds import groups_of
from oddsmith.abilities.model.seat import MISSED, After, Seat, Stations
from oddsmith.abilities.model.turn import Landing, Turn
from oddsmith.abilities.solve.choosing import WinJudge, landing_chances
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.forward import leaders
from oddsmith.abilities.solve.outcome import Story, WinChances
from oddsmith.engine.backup import Places, Roll
from oddsmith.engine.model import Floats, Ints
from oddsmith.limits import RACE_MOVES
from oddsmith.parallel import Crew

_SMALLEST_BATCH, _LARGEST_BATCH = 5_000, 34_000
_CELLS_AT_ONCE = 100_000
_Z = 1.959964  # of a 95% interval
_OTHER_SEATINGS = 10  # each has this many times fewer races than the one asked about


class RaceBatch(NamedTuple):
    seed: int
    first: int  # the seat that begins
    number: int
    races: int
    keeps_positions: bool = False


@dataclass
class RaceCounts:
    """`positions`, where they are kept, has for each seat all those from which it moved."""

    wins: Counter[int] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    upsets: int = 0
    landings: Counter[tuple[int, Landing]] = field(default_factory=Counter)
    positions: dict[int, list[Places]] = field(default_factory=dict)


class RaceSampler:
    """Plays a batch, here or on a worker."""

    def __init__(self, contest: Contest, judge: WinJudge) -> None:
        self._contest, self._judge = contest, judge
        self._openings = [_Openings(seat) for seat in contest.seats]

    def __reduce__(self) -> tuple[object, ...]:
        return RaceSampler, (self._contest, self._judge)

    def __call__(self, batch: RaceBatch) -> RaceCounts:
        contest, counts = self._contest, RaceCounts()
        if batch.keeps_positions:
            counts.positions = {seat.number: [] for seat in contest.seats}
        luck = np.random.Generator(np.random.PCG64([batch.seed, batch.first, batch.number]))
        stations = [np.full(batch.races, lane.start) for lane in contest.lanes]
        leader, turn, moves = np.full(batch.races, -1, np.int8), 0, 0
        most = RACE_MOVES.value * max(1, contest.track.length // 100)
        while len(leader):
            seat, among = contest.seats[(batch.first + turn) % contest.size], None
            while among is None or len(among):
                if (moves := moves + 1) > most:
                    advice = "Make sure that some team always gets on."
                    raise RACE_MOVES.spent(f"{contest.job}, played once,", advice)
                stations, among = self._move(seat, stations, among, leader, luck, counts)
            stations, leader = self._still_racing(seat, stations, leader, turn, counts)
            turn += 1
        return counts

    def _move(
        self,
        seat: Seat,
        stations: Stations,
        among: Places | None,
        leader: Ints,
        luck: np.random.Generator,
        counts: RaceCounts,
    ) -> tuple[Stations, Places]:
        """One move in these races, or in all. Gives those in which the seat rolls again."""
        here = stations if among is None else [own.take(among) for own in stations]
        rows = self._rows(seat, here, luck)
        self._count(seat, here, rows, counts)
        after = seat.after(here, rows)
        if among is None:
            stations = after.stations
        else:
            for own, new in zip(stations, after.stations, strict=True):
                own[among] = new
        self._note_leaders(after, here, among, leader)
        if after.again is None:
            return stations, rows[:0]
        again = np.flatnonzero(after.again)
        for lane, own in zip(self._contest.lanes, after.stations, strict=True):
            again = again[own[again] >= lane.stride]
        return stations, again if among is None else among[again]

    def _rows(self, seat: Seat, stations: Stations, luck: np.random.Generator) -> Places:
        """The landing in each race."""
        openings = self._openings[seat.number]
        rows = openings.drawn(seat.sort(stations), luck.random(len(stations[0])))
        if not openings.shapes:
            return rows
        choosing = np.flatnonzero(rows < 0)
        choices, draws = ~rows[choosing], luck.random(len(choosing))
        for shape, among in groups_of(openings.shape_of.take(choices)):
            turn, every = (
                openings.shapes[shape],
                np.arange(len(choices)) if among is None else among,
            )
            width = max(16, _CELLS_AT_ONCE // turn.backup.size)
            for part in (every[at : at + width] for at in range(0, len(every), width)):
                races, offered = choosing[part], openings.offered(shape, choices[part])
                after = seat.after([own.take(races) for own in stations], offered)
                chances = landing_chances(self._contest, seat, turn, offered, after, self._judge)
                rows[races] = offered[_drawn(chances, draws[part]), np.arange(len(part))]
        return rows

    def _count(self, seat: Seat, stations: Stations, rows: Places, counts: RaceCounts) -> None:
        tally = np.bincount(rows)
        tally[MISSED] = 0
        for row in np.flatnonzero(tally).tolist():
            counts.landings[seat.number, seat.landings[row]] += int(tally[row])
        if counts.positions:
            counts.positions[seat.number].append(np.array(stations))

    def _note_leaders(
        self, after: After, before: Stations, among: Places | None, leader: Ints
    ) -> None:
        is_new = (leader if among is None else leader[among]) < 0
        if not is_new.any():
            return
        is_there = np.zeros_like(is_new)
        for lane, own, old in zip(self._contest.lanes, after.stations, before, strict=True):
            if own is not old:
                is_there |= own < (lane.track.length // 2 + 1) * lane.stride
        if len(new := np.flatnonzero(is_new & is_there)):
            _, who = leaders(self._contest, [own[new] for own in after.stations], after.mover)
            leader[new if among is None else among[new]] = who

    def _still_racing(
        self, mover: Seat, stations: Stations, leader: Ints, turn: int, counts: RaceCounts
    ) -> tuple[Stations, Ints]:
        contest, racing = self._contest, np.ones(len(leader), bool)
        bump = contest.track.bump
        for later in range(contest.size if bump and bump.on_rivals else 1):
            team = (mover.number + later) % contest.size
            won = racing & (stations[team] < contest.lanes[team].stride)
            if winners := int(np.count_nonzero(won)):
                counts.wins[team] += winners
                counts.rounds[turn // contest.size + 1] += winners
                counts.upsets += int(np.count_nonzero(won & (leader != team)))
                racing &= ~won
        if racing.all():
            return stations, leader
        kept = np.flatnonzero(racing)
        return [own.take(kept) for own in stations], leader.take(kept)


class _Openings:
    """For each of a seat's turns, Walker's alias table of where its opening rolls lead: to the
    row of a landing, or to a choice, whose number is given inverted.

    Choices that differ only in their landings have one shape, and are weighed together.
    """

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.shapes: list[Turn] = []
        self._shape_numbers: dict[Turn, int] = {}
        self._choices: dict[Turn, int] = {}
        self._offers: list[tuple[int, Places]] = []
        self._tables: list[list[tuple[float, int, int]]] = []

    def drawn(self, kinds: Ints, draws: Floats) -> Places:
        if len(self._tables) < len(self._seat.turns):
            self._tabulate()
        draws *= self._widths.take(kinds)
        column = draws.astype(np.intp)
        if self._is_even:
            stops: Places = self._stops[::2].take(column + self._starts.take(kinds))
            return stops
        draws -= column
        column += self._starts.take(kinds)
        return self._stops.take(2 * column + (draws >= self._cuts.take(column)))

    def offered(self, shape: int, choices: Places) -> Places:
        """The rows of each of these choices' landings, a column each."""
        return self._rows[: len(self.shapes[shape].landings)].take(choices, axis=1)

    def _tabulate(self) -> None:
        self._tables += [_alias(self._stops_of(t)) for t in self._seat.turns[len(self._tables) :]]
        widths = np.array([len(table) for table in self._tables])
        self._widths, self._starts = widths.astype(float), widths.cumsum() - widths
        entries = [entry for table in self._tables for entry in table]
        self._cuts = np.array([entry[0] for entry in entries])
        self._is_even = bool((self._cuts > 1 - 1e-15).all())  # as with plain dice
        self._stops = np.array([entry[1:] for entry in entries], np.intp).ravel()
        self.shape_of = np.array([shape for shape, _ in self._offers], np.intp)
        deepest = max((len(rows) for _, rows in self._offers), default=0)
        self._rows = np.zeros((deepest, len(self._offers)), np.intp)
        for choice, (_, rows) in enumerate(self._offers):
            self._rows[: len(rows), choice] = rows

    def _stops_of(self, turn: Turn) -> list[tuple[int, float]]:
        reach, stops = {len(turn.nodes) - 1: 1.0}, []
        for at in reversed(range(len(turn.nodes))):
            if not (chance := reach.get(at)):
                continue
            if isinstance(node := turn.nodes[at], Roll):
                total = sum(node.weights)
                for child, weight in zip(node.children, node.weights, strict=True):
                    reach[child] = reach.get(child, 0) + chance * (weight / total)
            elif isinstance(node, Landing):
                stops.append((self._seat.row(node), chance))
            else:
                stops.append((~self._choice(turn.from_node(at)), chance))
        return stops

    def _choice(self, rest: Turn) -> int:
        if rest not in self._choices:
            blank = {landing: Landing(at) for at, landing in enumerate(rest.landings)}
            shape = Turn(tuple(blank.get(n, n) if type(n) is Landing else n for n in rest.nodes))
            if self._shape_numbers.setdefault(shape, len(self.shapes)) == len(self.shapes):
                self.shapes.append(shape)
            self._choices[rest] = len(self._offers)
            self._offers.append((self._shape_numbers[shape], self._seat.rows(rest)[:, 0]))
        return self._choices[rest]


def _alias(stops: list[tuple[int, float]]) -> list[tuple[float, int, int]]:
    """Columns of equal chance. Each holds one stop up to a cut, and another above it."""
    heights = sorted(((chance * len(stops), at) for at, (_, chance) in enumerate(stops)))
    short, tall = [h for h in heights if h[0] < 1], [h for h in heights if h[0] >= 1]
    table = []
    while short and tall:
        (height, low), (spare, high) = short.pop(), tall.pop()
        table.append((height, stops[low][0], stops[high][0]))
        (short if (spare := spare + height - 1) < 1 else tall).append((spare, high))
    return table + [(1.0, stops[at][0], stops[at][0]) for _, at in short + tall]


def _drawn(chances: Floats, draws: Floats) -> Places:
    """A row in each column, with these chances."""
    draws, rows = draws * chances.sum(axis=0), np.zeros(len(draws), np.intp)
    so_far = np.zeros(len(draws))
    for row in chances[:-1]:
        so_far += row
        rows += so_far <= draws
    return rows


def batches_of(races: int, seed: int, first: int = 0) -> list[RaceBatch]:
    """At least two, so that two cores have work, unless they would be tiny."""
    size = min(_LARGEST_BATCH, max(_SMALLEST_BATCH, -(-races // 2)))
    starts = enumerate(range(0, races, size))
    return [RaceBatch(seed, first, number, min(size, races - at)) for number, at in starts]


def sampled(
    contest: Contest, judge: WinJudge, races: int, seed: int, crew: Crew, evenly: bool = False
) -> tuple[WinChances, Story]:
    """The race as seated, and each other seat beginning: `evenly`, or in fewer races."""
    fewer = races if evenly else max(races // _OTHER_SEATINGS, min(races, 1000))
    sizes = np.array([races, *[fewer] * (contest.size - 1)])
    jobs = [job for first, size in enumerate(sizes) for job in batches_of(int(size), seed, first)]
    played = crew.map("Batches of races", RaceSampler(contest, judge), jobs)
    wins = np.zeros((contest.size, contest.size))
    for job, counts in zip(jobs, played, strict=True):
        wins[job.first, list(counts.wins)] += list(counts.wins.values())
    size = sizes[:, None]
    # Agresti and Coull's interval, which is never 0 wide.
    middle = (wins + _Z**2 / 2) / (size + _Z**2)
    errors = _Z * np.sqrt(middle * (1 - middle) / (size + _Z**2))
    as_seated = [counts for job, counts in zip(jobs, played, strict=True) if not job.first]
    return WinChances(wins / size, errors, races), story_of(as_seated, contest.size)


def story_of(batches: Sequence[RaceCounts], teams: int) -> Story:
    rounds = sum((counts.rounds for counts in batches), Counter[int]())
    races, landings = rounds.total(), [dict[Landing, float]() for _ in range(teams)]
    for (seat, landing), count in sum((c.landings for c in batches), Counter()).items():
        landings[seat][landing] = count / races
    return Story(
        sum(length * count for length, count in rounds.items()) / races,
        {length: rounds[length] / races for length in sorted(rounds)},
        sum(counts.upsets for counts in batches) / races,
        landings,
        races,
    )
