"""How teams play: their risks when ahead or behind, and each choice that they make."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import ceil

import numpy as np

from oddsmith.abilities.model.turn import OptionTaken
from oddsmith.abilities.racing.standings import ChoiceMade, Stance
from oddsmith.abilities.solve.running import RaceRun
from oddsmith.abilities.solve.sampling import RaceBatch, RaceSampler
from oddsmith.abilities.solve.table import WinTable

EXPLAINED_RACES = 30_000

_FEWEST_SEEN = 5  # choices on a space, before anything is said of it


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
        chances = contest.chances(seat, turn, rows, seat.after(stations, rows), table)[:, 0]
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
    noted = contest.among(range(contest.size), noted=True)
    sampler = RaceSampler(noted, run.judge)
    counts = sampler(RaceBatch(run.sampling.seed, 0, 0, EXPLAINED_RACES))
    met: dict[tuple[int, OptionTaken], dict[int, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for (seat, decision, space), count in counts.decisions.items():
        first = contest.teams.index(contest.teams[seat])
        alike = first if contest.styles[first] == contest.styles[seat] else seat
        met[alike, decision._replace(option="", owner=0)][space][decision.option] += count
    made, telling = [], _telling([decision for _, decision in met])
    for (seat, decision), by_space in sorted(met.items()):
        taken = sum(by_space.values(), Counter[str]())
        spaces: dict[str, list[int]] = {option: [] for option in taken}
        for space, options in sorted(by_space.items()):
            [(usual, count)] = options.most_common(1)
            if count >= _FEWEST_SEEN and 2 * count > options.total():
                spaces[usual].append(space)
        shares = {option: count / taken.total() for option, count in taken.most_common()}
        name, per_race = contest.lanes[seat].name, taken.total() / EXPLAINED_RACES
        shown = [f"{n} {v}" for n, v in decision.numbers if n in telling[decision.ability]]
        after = ", ".join(filter(None, [*shown, decision.after]))
        made.append(ChoiceMade(name, decision.ability, after, per_race, shares, spaces))
    return tuple(made)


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
