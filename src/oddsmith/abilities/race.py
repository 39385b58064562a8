"""`race`: who wins, when teams race each other."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from math import comb
from typing import Any

from oddsmith.abilities.cast.board_sheet import BoardSource
from oddsmith.abilities.cast.loading import CastSource
from oddsmith.abilities.model.setup import set_up
from oddsmith.abilities.model.styles import PlayGiven, read_styles
from oddsmith.abilities.racing.choices import choices_made, stances
from oddsmith.abilities.racing.fit import fit
from oddsmith.abilities.racing.heats import Heat, Heats, result_of
from oddsmith.abilities.racing.matrix import matrix_of
from oddsmith.abilities.racing.standings import Fit, Matrix, Race, Racer
from oddsmith.abilities.solve.running import RaceRun, SamplePlan
from oddsmith.advice import Doubt, Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.inputs.checks import Check, failures, read_checks
from oddsmith.inputs.percentiles import percentile_of, read_percentiles
from oddsmith.inputs.sweeps import read_sweeps
from oddsmith.limits import RACE_SEATS, TEAMS
from oddsmith.parallel import Crew
from oddsmith.report.figures import as_whole
from oddsmith.report.result import report_of
from oddsmith.report.words import listing


def race(
    cast: CastSource,
    *teams: str,
    track: int | str,
    base: str | Die = "d6",
    dialect: str | None = None,
    board: BoardSource | None = None,
    landing: str | None = None,
    matrix: bool = False,
    play: PlayGiven = None,
    simulate: int | str | None = None,
    seed: int | str | None = None,
    explain: bool = False,
    settings: Mapping[str, object] | None = None,
    sweep: Any = None,
    target: str | None = None,
    check: str | Sequence[str] = (),
    percentile: Any = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Race | Matrix | Fit:
    """Each team's chance of being the first to reach `track`, taking turns in the order named.

    With no teams named, or with `matrix`, each races every other in turn. `board` is a sheet or a
    dict of special spaces, and `landing` is what landing on a rival does. Teams play to win unless
    `play` says otherwise. A race too large to solve is sampled. With `target="45%..55%"`, the
    result is the smallest changes to the cast that bring every team into that band.
    """
    checks, grid = read_checks(check, "win"), read_sweeps(sweep, settings or ())
    game = set_up(cast, track, base, dialect, settings, board, landing)
    lineup = [game.cast.team(team) for team in teams or game.cast.names]
    if in_pairs := bool(matrix or not teams):
        lineup = list(dict.fromkeys(lineup))
        TEAMS.check(comb(len(lineup), 2), "This matrix")
    _check_lineup(["+".join(team) for team in lineup], in_pairs)
    styles = read_styles(play, game.cast, lineup, seated=not in_pairs)
    policies = [style.policy for style in styles if callable(style.policy)]
    crew = Crew(workers, executor, [*game.functions, *policies])
    races = None if simulate is None else as_whole(simulate, "The number of races", 2)
    sampling = SamplePlan(races, 0 if seed is None else as_whole(seed, "A seed", 0), in_pairs)
    heats, shares = Heats(game, lineup, styles, sampling), read_percentiles(percentile)
    is_fit = bool(grid) or target is not None
    if (explain or shares) and (in_pairs or is_fit):
        option = "explain" if explain else "percentile"
        problem = f"{Option(option)} is for one race. Name its teams, with no sweep or matrix."
        raise OddsmithError(problem, option=option)
    doubts = _misspelt_policies(heats, in_pairs)
    result: Race | Matrix | Fit
    if is_fit:
        result = fit(heats, crew, in_pairs, grid, target, settings or ())
    elif in_pairs:
        result = matrix_of(heats, crew)
    else:
        result = _one_race(heats, crew, bool(explain), percentile)
    found, unsure = _checked(result, checks)
    every = (*game.cast.doubts, *doubts, *result.doubts, *unsure)
    return replace(result, checks=checks, failures=found, doubts=every)


def _check_lineup(names: list[str], in_pairs: bool) -> None:
    if len(names) < 2:
        raise OddsmithError(
            f"A race needs a rival for {names[0]}. Name two teams, even {names[0]} twice."
        )
    if len(names) > RACE_SEATS.value and not in_pairs:
        raise OddsmithError(
            f"A race holds at most {RACE_SEATS.value} teams, not {len(names)}. To race them two at"
            f" a time, add {Option('matrix', True)}.",
            option="teams",
        )


def _misspelt_policies(heats: Heats, in_pairs: bool) -> list[Doubt]:
    """A policy that names no option that its teams are ever offered is refused."""
    named = {id(s): s for s in heats.styles if s.preferences and s.policy != "random"}.values()
    places = range(len(heats.lineup)) if named else ()
    for each in [(place, place) for place in places] if in_pairs or not named else [(*places,)]:
        heats.contest(Heat(each)).look_around()
    return [Doubt(words) for style in named for words in style.review()]


def _one_race(heats: Heats, crew: Crew, explain: bool, percentile: Any) -> Race:
    seats = range(len(heats.lineup))
    run = RaceRun(heats.contest(Heat(tuple(seats))), heats.sampling, crew)
    (chances, _, terms, doubts), story = result_of(run), run.story
    racers = tuple(
        Racer(
            name,
            team + 1,
            float(chances.wins[0, team]),
            float(chances.errors[0, team]),
            tuple(float(chances.wins[team - seat, team]) for seat in seats),
            play,
            terms,
        )
        for team, (name, play) in enumerate(terms.plays)
    )
    is_duel = run.table and len(seats) == 2 and terms.track.is_bare
    sides = dict.fromkeys(map(terms.plays.index, terms.plays)) if is_duel else {}
    shares = read_percentiles(percentile)
    return Race(
        racers,
        story.rounds,
        story.length,
        story.upset,
        {key: percentile_of(story.length.items(), share) for key, share in shares.items()},
        story.races,
        tuple(stance for side in sides if run.table for stance in stances(run.table, side)),
        choices_made(run) if explain else None,
        doubts=doubts,
    )


def _checked(
    result: Race | Matrix | Fit, checks: Sequence[Check]
) -> tuple[tuple[str, ...], list[Doubt]]:
    """Who is outside a band, and who is too near its edge for sampling to tell."""
    if not checks:
        return (), []
    records: Iterable[Mapping[str, Any]] = list(report_of(result).results())
    if isinstance(result, Fit):  # every team is checked, at the best setting if one was sought
        records = [
            {**record, "name": f"{team} at {record['name']}", "win": win}
            for record in list(records)[: 1 if result.target else None]
            for team, win in record["wins"].items()
        ]
    close = [
        record["name"]
        for record in records
        for check in checks
        if check.key == "win" and record["win"] is not None
        if check.holds(record["win"] - record["error"])
        != check.holds(record["win"] + record["error"])
    ]
    more = Option("simulate", 10 * result[0].terms.races)
    words = f"{listing(close)} is too near the edge of the band for sampling to tell. Try {more}."
    doubts = [Doubt(words)] if close and result[0].terms.races else []
    return tuple(failures(checks, records)), doubts
