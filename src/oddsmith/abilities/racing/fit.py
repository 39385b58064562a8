"""Races over a sweep of settings, and the settings that make a cast fair.

A race depends only on the settings of the teams in it. So where teams meet two at a time, a few
hundred races give every team's wins under hundreds of thousands of combinations.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import isfinite, prod
from typing import Any, NamedTuple

import numpy as np

from oddsmith.abilities.cast.loading import Cast, Team
from oddsmith.abilities.racing.heats import Heat, HeatResult, Heats, joined
from oddsmith.abilities.racing.search import UNWRITTEN, search
from oddsmith.abilities.racing.standings import CastSetting, Fit
from oddsmith.advice import Doubt, Option, front_door
from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats
from oddsmith.errors import OddsmithError, quoted
from oddsmith.inputs.checks import Check, read_check
from oddsmith.inputs.sweeps import SweepGrid, settings_name
from oddsmith.limits import FIT_STEPS, TEAMS
from oddsmith.parallel import Crew
from oddsmith.report.figures import as_fraction, percent
from oddsmith.report.words import listing

_BEST_KEPT = 10
_ROUNDING = 1e-9
_RACE_OVERHEAD = 400_000  # steps
_LARGEST_LOOKUP = 1_000_000


_Codes = dict[tuple[int, ...], tuple[list[int], Places]]  # by meeting: see `_Book._codes`


class _FitDial(NamedTuple):
    name: str
    owners: Team
    key: str
    values: tuple[Any, ...]
    written: Any  # None if its owners have no value, or different ones


def fit(
    heats: Heats, crew: Crew, in_pairs: bool, grid: SweepGrid, target: object, fixed: Iterable[str]
) -> Fit:
    """With no `grid`, steps are tried round every number of the teams but the `fixed` ones."""
    cast, asked = heats.game.cast, bool(grid)
    even = 1 / (2 if in_pairs else len(heats.lineup))
    band = None if target is None else _band(target, even, len(heats.lineup))
    grid = grid or _sensible_steps(cast, heats.lineup, fixed)
    dials = list(_dials(cast, heats.lineup, grid))
    book = _Book(heats, crew, in_pairs, dials, band)
    places = [d.values.index(d.written) if d.written in d.values else UNWRITTEN for d in dials]
    sizes, doubts = [len(dial.values) for dial in dials], []
    if band is None:
        grid.combinations()  # refuses a sweep that is too long
        rows = np.array(list(product(*map(range, sizes))), np.intp)
    else:
        book.wins(np.array([places], np.intp).clip(0))  # shows what one race costs
        rows, is_whole = search(sizes, places, book)
        if not is_whole:
            raising = front_door().raise_limit(FIT_STEPS.name, 10 * FIT_STEPS.value)
            words = "There were too many combinations to try them all, so a better one may exist."
            doubts.append(Doubt(f"{words} Sweep fewer values, or {raising}."))
    wins = book.wins(rows)
    if not (solved := np.flatnonzero(~np.isnan(wins).any(axis=1))).size:
        raise next(iter(book.refused.values()))
    if band is not None:
        solved = solved[_ranked(rows[solved], wins[solved], places, band, even)[:_BEST_KEPT]]
    terms, more = joined(book.results)
    error = max(float(result.chances.errors.max()) for result in book.results)

    def setting(row: Sequence[int], chances: Floats) -> CastSetting:
        chosen = {dial.name: dial.values[at] for dial, at in zip(dials, row, strict=True)}
        changed = {d.name: d.written for d in dials if chosen[d.name] != d.written}
        by_team = dict(zip(_team_names(heats.lineup), chances.tolist(), strict=True))
        outside = tuple(team for team, win in by_team.items() if band and not band.holds(win))
        gap = float(np.abs(chances - even).max())
        return CastSetting(
            settings_name(chosen), chosen, changed, by_team, gap, error, outside, terms
        )

    written = None
    if UNWRITTEN not in places and not np.isnan(now := book.wins(np.array([places]))[0]).any():
        written = setting(places, now)
    # A step that was only guessed at, such as 0 rolls, may well make no sense.
    unsolved = {name: str(error) for name, error in book.refused.items() if asked}
    items = tuple(setting(rows[at].tolist(), wins[at]) for at in solved)
    counts = len(rows), len(book.results)
    return Fit(items, grid, band, written, in_pairs, *counts, unsolved, doubts=(*doubts, *more))


class _Book:
    """The races run so far, each under the settings of its own teams."""

    def __init__(
        self, heats: Heats, crew: Crew, in_pairs: bool, dials: list[_FitDial], band: Check | None
    ) -> None:
        self._heats, self._crew, self._dials, self._band = heats, crew, dials, band
        self._in_pairs, teams = in_pairs, range(len(heats.lineup))
        self._meetings = {
            places: [
                at
                for at, dial in enumerate(dials)
                if any(name in heats.lineup[place] for place in places for name in dial.owners)
            ]
            for places in (combinations(teams, 2) if in_pairs else [tuple(teams)])
        }
        self._known: dict[tuple[tuple[int, ...], int], Floats] = {}
        self.results: list[HeatResult] = []
        self.refused: dict[str, OddsmithError] = {}
        self._steps = 0

    def affords(self, rows: Places, share: float) -> bool:
        each = self._steps / max(1, len(self.results))
        missing = self._missing(self._all_codes(rows))
        return len(missing) * each <= share * max(0, FIT_STEPS.value - self._steps)

    def misses(self, rows: Places) -> Floats:
        assert self._band
        beyond = _beyond(self.wins(rows), self._band)
        # The sum of squares shows the way down where the worst team alone would not.
        return np.nan_to_num((beyond**2).sum(axis=1), nan=np.inf)  # type: ignore[no-any-return]

    def wins(self, rows: Places) -> Floats:
        """Each team's, for each combination. NaN where one of its races has no answer."""
        codes = self._all_codes(rows)
        self._run(self._missing(codes))
        wins = np.zeros((len(self._heats.lineup), len(rows)))
        for places, (distinct, which) in codes.items():
            for team, own in zip(
                places, np.array([self._known[places, c] for c in distinct]).T, strict=True
            ):
                wins[team] += own.take(which)
        return wins.T / (len(wins) - 1 if self._in_pairs else 1)

    def _missing(self, codes: _Codes) -> list[tuple[tuple[int, ...], int]]:
        return [(p, c) for p in codes for c in codes[p][0] if (p, c) not in self._known]

    def _all_codes(self, rows: Places) -> _Codes:
        rows = np.asfortranarray(rows)  # each column is read once for every meeting
        return {places: self._codes(places, rows) for places in self._meetings}

    def _codes(self, places: tuple[int, ...], rows: Places) -> tuple[list[int], Places]:
        """The different settings of one meeting among these rows, and which of them each has."""
        size = prod(len(self._dials[at].values) for at in self._meetings[places])
        codes = np.zeros(len(rows), np.intp if size < 2**62 else object)
        for at in self._meetings[places]:
            codes *= len(self._dials[at].values)
            codes += rows[:, at]
        if size > _LARGEST_LOOKUP:
            distinct, which = np.unique(codes, return_inverse=True)
            return distinct.tolist(), which
        is_met = np.bincount(codes) > 0
        return np.flatnonzero(is_met).tolist(), (is_met.cumsum() - 1).take(codes)

    def _run(self, races: list[tuple[tuple[int, ...], int]]) -> None:
        TEAMS.check(len(races), "This sweep")
        jobs = [self._heat(*race) for race in races]
        answers = self._crew.map("Races", self._heats, jobs) if jobs else []
        for race, job, answer in zip(races, jobs, answers, strict=True):
            if isinstance(answer, OddsmithError):
                given = {f"{owners[0]}.{key}": value for owners, key, value in job.settings}
                self.refused.setdefault(settings_name(given) or "As written", answer)
                self._known[race] = np.full(len(job.places), np.nan)
            else:
                wins = answer.chances.wins
                self._known[race] = wins.mean(axis=0) if self._in_pairs else wins[0]
                self.results.append(answer)
                self._steps += answer.steps + _RACE_OVERHEAD

    def _heat(self, places: tuple[int, ...], code: int) -> Heat:
        settings = []
        for dial in (self._dials[at] for at in reversed(self._meetings[places])):
            code, at = divmod(code, len(dial.values))
            settings.append((dial.owners, dial.key, dial.values[at]))
        return Heat(places, tuple(reversed(settings)))


def _beyond(wins: Floats, band: Check) -> Floats:
    low, high = float(band.low or 0), float(1 if band.high is None else band.high)
    return np.maximum(np.maximum(low - wins, wins - high) - _ROUNDING, 0)


def _ranked(rows: Places, wins: Floats, written: list[int], band: Check, even: float) -> Places:
    """In the band, by changes and then gap. After those, the nearest."""
    is_out, changes = _beyond(wins, band).any(axis=1), (rows != written).sum(axis=1)
    gaps = np.abs(wins - even).max(axis=1).round(10)
    return np.lexsort([changes, gaps, np.where(is_out, len(written) + 1, changes)])


def _band(target: object, even: float, teams: int) -> Check:
    try:
        band = read_check(target, "win")
    except OddsmithError:
        band = None
    if band is None or band.key != "win":
        problem = f"A race's target is a band of wins, like 45%..55%, not {quoted(target)}."
        raise OddsmithError(problem, option="target")
    if not band.holds(even):
        around = f"{percent(even - 0.05, 0)}..{percent(even + 0.05, 0)}"
        in_pairs = f", or add {Option('matrix', True)} to race them in pairs" * (even < 0.5)
        raise OddsmithError(
            f"These {teams} teams win {percent(even)} of their races on average, so they cannot all"
            f" have {band}. Try {Option('target', around)}{in_pairs}.",
            option="target",
        )
    return band


def _dials(cast: Cast, lineup: Sequence[Team], grid: SweepGrid) -> Iterator[_FitDial]:
    racing = {name for team in lineup for name in team}
    for name, (every, key) in cast.swept(grid.names).items():
        if not (owners := tuple(owner for owner in every if owner in racing)):
            problem = f"{name} belongs to {listing(every)}, so put {every[0]} in the race too."
            raise OddsmithError(problem, option="sweep")
        first, *others = (_exact(cast.abilities[owner].values.get(key)) for owner in owners)
        written = first if all(other == first for other in others) else None
        yield _FitDial(name, owners, key, grid.values[name], written)


def _exact(value: object) -> Any:
    """0.1 as the tenth that a sweep would give."""
    return as_fraction(value) if isinstance(value, float) and isfinite(value) else value


def _sensible_steps(cast: Cast, lineup: Sequence[Team], fixed: Iterable[str]) -> SweepGrid:
    """Two steps each way from every number. What is above 0 stays so, and a chance stays one."""
    pinned = {(owner, key) for owners, key in map(cast.owners, fixed) for owner in owners}
    steps = {}
    for name in dict.fromkeys(name for team in lineup for name in team):
        for key, given in cast.abilities[name].values.items():
            value = _exact(given)
            if (name, key) in pinned or type(value) not in (int, Fraction):
                continue
            step = max(1, abs(value) // 8) if type(given) is int else Fraction(abs(value) or 1, 8)
            near = [value + step * count for count in range(-2, 3)]
            kept = (v for v in near if (v > 0 or value <= 0) and not 0 < value < 1 < v)
            steps[f"{name}.{key}"] = tuple(kept)
    if not steps:
        raise OddsmithError(
            "These abilities have no numbers to change. Give one a parameter with a default, like"
            f" def {lineup[0][0]}(move, bonus=1), or use a template that has one.",
            option="target",
        )
    return SweepGrid(steps)


def _team_names(lineup: Sequence[Team]) -> list[str]:
    """With its seat, where a team races twice."""
    return [
        "+".join(team) + f" (seat {seat})" * (lineup.count(team) > 1)
        for seat, team in enumerate(lineup, start=1)
    ]
