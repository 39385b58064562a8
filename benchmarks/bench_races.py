"""Races of three to six teams against plain Python loops, and a fit against one matrix."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks import race_cast
from benchmarks.harness import ODDSMITH, Measure, best_time, run_process
from oddsmith import race
from oddsmith.abilities.model.contest import Contest
from oddsmith.abilities.model.setup import set_up
from oddsmith.abilities.model.styles import Style
from oddsmith.abilities.solve.estimates import Estimates
from oddsmith.abilities.solve.sampling import RaceBatch, RaceSampler, batches_of
from oddsmith.sheets.source import Source

TRACK = 40
LEADS = {5: 9, 12: 7, 29: 20, 36: 30}  # a board, as the space that each special one leads to
BOARD = {space: f"go to {to}" for space, to in LEADS.items()}
LOOPED = 30_000  # races played by each plain loop, whose time is then scaled up
EIGHT = """name,rule,parameters
runner,add bonus,bonus=3
sprinter,add bonus,bonus=3; faces=4 to 6
plodder,add bonus,bonus=3; faces=1 to 3
croc,change faces,faces=even; to=8
rescued,change faces,faces=1; to=4
picker,pick one,rolls=3
retrier,reroll,times=3
gambler,push your luck,bust=2
"""


def measures() -> Iterator[Measure]:
    yield _three_solved()
    yield from _four_solved()
    yield _sampling("Sampling four with no choices", ["chaser"] * 4)
    six = ["plain", "picker", "gambler", "chaser", "pusher", "swapper"]
    yield _sampling("Sampling six with choices", six)
    yield _play_against_solved()
    yield _fit()


def _contest(names: list[str]) -> Contest:
    game = set_up(race_cast, TRACK, "d6", None, None, BOARD)
    return Contest(game, [(name,) for name in names], [Style()] * len(names))


def _timed(job: Callable[[], object]) -> tuple[object, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def _three_solved() -> Measure:
    names = ["picker", "gambler", "swapper"]
    solved, seconds = _timed(lambda: race(race_cast, *names, track=TRACK, board=BOARD, workers=1))
    assert not solved[0].terms.races
    # The loop is given the cheapest play that there is: rules of thumb, with nothing looked up.
    _, looping = _timed(partial(_loop, names, LOOPED, None))
    looping *= 1e6 / LOOPED
    name = "Three with choices solved, against a million simulated"
    return Measure(
        name, looping / seconds, at_least=1, detail=f"{seconds:.1f} s and {looping:.1f} s"
    )


def _four_solved() -> Iterator[Measure]:
    line = ODDSMITH, "race", race_cast.__file__, *["chaser"] * 4, "--track", str(TRACK), "--json"
    done = run_process(*line)
    first = done.json["results"][0]
    assert not first["sampled"]
    assert abs(first["win"] - 0.273997289096) < 1e-9  # worked out independently
    name, detail = "Four that see each other, solved: memory", f"{done.seconds:.1f} s"
    yield Measure(name, done.megabytes / 1024, "GB", at_most=4, detail=detail)


def _sampling(name: str, names: list[str]) -> Measure:
    """Both sides are given the solved pairs that their choices are judged by."""
    contest = _contest(names)
    judge = Estimates(contest)
    sampler, races = RaceSampler(contest, judge), 200_000
    sampler(RaceBatch(0, 0, 0, 2000))
    batches, seconds = _timed(lambda: [sampler(batch) for batch in batches_of(races, 1)])
    odds = _odds_tables(contest, judge) if "picker" in names else None
    wins, looping = _timed(partial(_loop, names, LOOPED, odds))
    for team, looped in enumerate(wins):
        sampled = sum(batch.wins[team] for batch in batches) / races
        assert abs(sampled - looped / LOOPED) < 0.012, (names[team], sampled, looped / LOOPED)
    fast, slow = races / seconds, LOOPED / looping
    detail = f"{fast:,.0f} races a second and {slow:,.0f}"
    return Measure(f"{name}, against a plain loop", fast / slow, at_least=10, detail=detail)


def _odds_tables(contest: Contest, judge: Estimates) -> dict[tuple[int, int], list[list[float]]]:
    """By a team and a rival that moves before it, then by the space of each."""
    at = np.arange(TRACK, -1, -1)
    teams = range(contest.size)
    return {
        (team, rival): judge.odds_against(team, rival)(at[:, None], at, True).tolist()
        for team in teams
        for rival in teams
        if team != rival
    }


def _loop(names: list[str], races: int, odds: dict | None) -> list[int]:
    """The same game as anybody would write it. With `odds`, it plays as the sampler does."""
    uniform, wins, teams = random.Random(1).random, [0] * len(names), len(names)
    rivals = [[(team + later) % teams for later in range(1, teams)] for team in range(teams)]

    def worth(team: int, spaces: list[int], move: int) -> float:
        space = min(spaces[team] + move, TRACK)
        space = LEADS.get(space, space) if move else space
        if odds is None:
            return space
        return 1 / (1 + sum(odds[team, rival][space][spaces[rival]] for rival in rivals[team]))

    def swapped(team: int, spaces: list[int], rival: int) -> list[int]:
        spaces = spaces.copy()
        spaces[team], spaces[rival] = spaces[rival], spaces[team]
        return spaces

    for _ in range(races):
        spaces, team = [0] * teams, 0
        while True:
            name, move = names[team], int(6 * uniform()) + 1
            if name == "chaser":
                move += 2 if spaces[team] < max(spaces) else 0
            elif name == "picker":
                other = int(6 * uniform()) + 1
                move = other if worth(team, spaces, other) > worth(team, spaces, move) else move
            elif name == "gambler":
                pushes = move <= 4
                if odds:
                    pushed = sum(worth(team, spaces, move + extra) for extra in range(move, 7))
                    pushed += (move - 1) * worth(team, spaces, 0)
                    pushes = pushed / 6 > worth(team, spaces, move)
                if pushes:
                    extra = int(6 * uniform()) + 1
                    move = 0 if extra < move else move + extra
            elif name == "pusher" and move <= 2:
                leader = max(rivals[team], key=spaces.__getitem__)
                spaces[leader] = max(spaces[leader] - 3, 0)
            elif name == "swapper" and move == 1:
                ways = [spaces, *(swapped(team, spaces, rival) for rival in rivals[team])]
                spaces = max(ways, key=lambda way, team=team: worth(team, way, 1))
            if (space := spaces[team] + move) >= TRACK:
                wins[team] += 1
                break
            spaces[team] = LEADS.get(space, space) if move else space
            team = (team + 1) % teams
    return wins


def _play_against_solved() -> Measure:
    lineups = [["picker", "gambler", "swapper"], ["swapper", "chaser", "picker"]]
    lineups += [["pusher", "swapper", "gambler"]]
    worst = 0.0
    for names in lineups:
        ask = partial(race, race_cast, *names, track=TRACK, board=BOARD, workers=1)
        pairs = zip(ask(), ask(simulate=200_000), strict=True)
        worst = max(worst, *(abs(solved.win - sampled.win) for solved, sampled in pairs))
    return Measure("Sampled play: furthest from the solved wins", 100 * worst, "points", at_most=2)


def _fit() -> Measure:
    """No setting is in so narrow a band, so every race is run and every combination weighed."""
    ask = partial(race, Source("cast.csv", EIGHT.encode()), track=TRACK, workers=1)
    sweep = [f"{name}.bonus=1..5" for name in ("runner", "sprinter", "plodder")]
    sweep += ["croc.to=4..8", "rescued.to=3..7", "picker.rolls=1..5", "retrier.times=1..5"]
    sweep += ["gambler.bust=-2..2"]
    matrix = best_time(ask)
    fitting = best_time(partial(ask, sweep=sweep, target="49.99%..50.01%"), repeats=2, budget=10)
    detail = f"{fitting:.2f} s and {matrix:.3f} s"
    name = "Fit of 8 abilities at 5 settings, against one matrix"
    return Measure(name, fitting / matrix, at_most=30, detail=detail)
