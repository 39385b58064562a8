"""How teams play: their risks when ahead or behind, and each choice that they make."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np

from oddsmith.abilities.model.turn import OptionTaken
from oddsmith.abilities.racing.standings import ChoiceMade, Stance
from oddsmith.abilities.solve.choosing import choices, landing_chances
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.running import RaceRun
from oddsmith.abilities.solve.sampling import RaceBatch, RaceSampler
from oddsmith.abilities.solve.table import WinTable
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats, Mask

_EXPLAINED_RACES = 5_000
_FEWEST_SEEN = 0.3  # choices on a space in all those races, before anything is said of it


def stances(table: WinTable, side: int) -> Iterator[Stance]:
    """How a team about two turns from home plays when ahead, level and behind, if that differs."""
    contest = table.contest
    seat, length = contest.seats[side], contest.track.length
    rival = contest.lanes[1 - side]
    stride = length / contest.rough_pace(side).to_finish[seat.lane.penniless(length)]
    to_go = min(length, ceil(2 * stride))
    found = []
    for rival_to_go in dict.fromkeys([min(length, 2 * to_go), to_go, ceil(to_go / 3)]):
        stations = [
            np.array([seat.lane.penniless(to_go)]),
            np.array([rival.penniless(rival_to_go)]),
        ]
        stations = stations[::-1] if side else stations
        turn = seat.turns[seat.sort(stations)[0]]
        rows = seat.rows(turn)
        after = seat.after(stations, rows)
        chances = landing_chances(contest, seat, turn, rows, after, table)[:, 0]
        moves = seat.moves(rows[:, 0])
        mean = float(chances @ moves)
        spread, stuck = (
            float(chances @ (moves - mean) ** 2) ** 0.5,
            float(chances[moves == 0].sum()),
        )
        found.append(Stance(seat.lane.name, to_go, rival_to_go, mean, spread, stuck))
    if np.ptp([stance[3:] for stance in found], axis=0).max() > 1e-6:
        yield from found


def choices_made(run: RaceRun) -> tuple[ChoiceMade, ...]:
    """Every choice met in many races, team by team, played as in the run."""
    contest = run.contest
    met: dict[tuple[int, OptionTaken], dict[int, dict[str, float]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(float))
    )
    for mover, note, counts in _options_taken(run):
        seat = (mover + note.owner) % contest.size
        first = contest.teams.index(contest.teams[seat])
        alike = first if contest.styles[first] == contest.styles[seat] else seat
        by_space = met[alike, note._replace(option="", owner=0)]
        for space in np.flatnonzero(counts).tolist():
            by_space[space][note.option] += float(counts[space])
    made, telling = [], _telling([decision for _, decision in met])
    for (seat, decision), by_space in sorted(met.items()):
        taken: dict[str, float] = defaultdict(float)
        spaces: dict[str, list[int]] = {o: [] for options in by_space.values() for o in options}
        for space, options in sorted(by_space.items()):
            for option, count in options.items():
                taken[option] += count
                if count >= _FEWEST_SEEN and count > 0.501 * sum(options.values()):
                    spaces[option].append(space)
        total = sum(taken.values())
        shares = {o: taken[o] / total for o in sorted(taken, key=lambda option: -taken[option])}
        name, per_race = contest.lanes[seat].name, total / _EXPLAINED_RACES
        shown = [f"{n} {v}" for n, v in decision.numbers if n in telling[decision.ability]]
        after = ", ".join(filter(None, [*shown, decision.after]))
        made.append(ChoiceMade(name, decision.ability, after, per_race, shares, spaces))
    return tuple(made)


def _options_taken(run: RaceRun) -> Iterator[tuple[int, OptionTaken, Floats]]:
    """The seat to move, an option, and how often it was taken with the mover on each space.

    Only the positions are sampled. From each, every way that the turn can go is weighed.
    """
    contest = run.contest.among(range(run.contest.size), noted=True)
    batch = RaceBatch(run.sampling.seed, 0, 0, _EXPLAINED_RACES, keeps_positions=True)
    positions = RaceSampler(contest, run.judge)(batch).positions
    for seat in (seat for seat in contest.seats if positions[seat.number]):
        stations, visits = np.unique(np.hstack(positions[seat.number]), return_counts=True, axis=1)
        counts: dict[Any, Floats] = defaultdict(lambda: np.zeros(contest.track.length))
        for places, turn, rows, after in seat.blocks(list(stations)):
            if not (backup := turn.backup).notes:
                continue
            flow = backup.flow(choices(contest, seat, backup, rows, after, run.judge), len(places))
            spaces = seat.lane.space[stations[seat.number, places]]
            for row, note in backup.notes.items():
                is_free = _has_a_choice(contest, seat.number, note, stations[:, places])
                np.add.at(counts[note], spaces, flow[row] * visits[places] * is_free)
        yield from ((seat.number, note, own) for note, own in counts.items() if own.any())


def _has_a_choice(contest: Contest, mover: int, note: Any, stations: Places) -> Mask | bool:
    """Keeping a token is no choice where there is none left."""
    if not note.is_spending:
        return True
    owner = (mover + note.owner) % contest.size
    holders = [member.ability.name for member in contest.game.token_holders(contest.teams[owner])]
    lane, pot = contest.lanes[owner], holders.index(note.ability)
    has_any: Mask = lane.tokens_left(pot, stations[owner]) > 0
    return has_any


def _telling(decisions: list[OptionTaken]) -> dict[str, set[str]]:
    """Each ability's arguments that tell its choices apart: not constants, nor copies of others."""
    telling = {}
    for ability in {decision.ability for decision in decisions}:
        rows = [dict(d.numbers) for d in decisions if d.ability == ability and d.numbers]
        columns: dict[tuple[int | None, ...], str] = {}
        for name in dict.fromkeys(name for row in rows for name in row):
            columns.setdefault(tuple(row.get(name) for row in rows), name)
        telling[ability] = {name for values, name in columns.items() if len(set(values)) > 1}
    return telling
