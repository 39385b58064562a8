"""Races of three to six teams against plain Python loops, and a fit against one matrix."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from math import log
from statistics import median

import numpy as np

from benchmarks import race_cast
from benchmarks.harness import ODDSMITH, Measure, run_process
from oddsmith import race
from oddsmith.abilities.model.setup import set_up
from oddsmith.abilities.model.styles import Style
from oddsmith.abilities.solve.contest import Contest
from oddsmith.abilities.solve.estimates import Estimates
from oddsmith.abilities.solve.running import RaceRun, SamplePlan
from oddsmith.abilities.solve.sampling import RaceBatch, RaceSampler, batches_of
from oddsmith.sheets.source import Source

TRACK = 40
LEADS = {5: 9, 12: 7, 29: 20, 36: 30}  # a board, as the space that each special one leads to
BOARD = {space: f"go to {to}" for space, to in LEADS.items()}
LOOPED = 30_000  # races played by a plain loop, whose time is then scaled up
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
    yield _sampling("Sampling four with no choices", ["chaser"] * 4, 500_000, 2 * LOOPED)
    six = ["plain", "picker", "gambler", "chaser", "pusher", "swapper"]
    yield _sampling("Sampling six with choices", six, 100_000, 1500)
    yield _play_against_solved()
    yield _fit("45%..55%")
    yield _fit("49.99%..50.01%")  # nothing fits, so every race and every combination is tried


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


def _sampling(name: str, names: list[str], races: int, looped: int) -> Measure:
    """Both sides are given the practised judge that their choices go by."""
    contest = _contest(names)
    judge = RaceRun(contest, SamplePlan(races=2)).judge
    sampler = RaceSampler(contest, judge)
    sampler(RaceBatch(0, 0, 0, 2000))
    batches, seconds = _timed(lambda: [sampler(batch) for batch in batches_of(races, 1)])
    worth = _plain_judge(judge, len(names)) if judge.network else None
    wins, looping = _timed(partial(_loop, names, looped, worth))
    for team, won in enumerate(wins):
        sampled = sum(batch.wins[team] for batch in batches) / races
        assert abs(sampled - won / looped) < 2 / looped**0.5, (names[team], sampled, won / looped)
    fast, slow = races / seconds, looped / looping
    detail = f"{fast:,.0f} races a second and {slow:,.0f}"
    return Measure(f"{name}, against a plain loop", fast / slow, at_least=10, detail=detail)


def _plain_judge(judge: Estimates, teams: int) -> Callable[[int, list[int]], float]:
    """The sampler's estimate, one position at a time. It may use NumPy for the network."""
    at, pairs = np.arange(TRACK, -1, -1), list(combinations(range(teams), 2))
    tables = {
        (*pair, is_first): judge.odds_against(*pair)(at[:, None], at, is_first).tolist()
        for pair in pairs
        for is_first in (False, True)
    }

    def worth(mover: int, spaces: list[int]) -> float:
        told, against, leads = [], [1.0] * teams, [TRACK] * teams
        for team, rival in pairs:
            odds = tables[team, rival, team <= mover < rival][spaces[team]][spaces[rival]]
            against[team] += odds
            against[rival] += 1 / odds
            lead = spaces[team] - spaces[rival]
            leads[team], leads[rival] = min(leads[team], lead), min(leads[rival], -lead)
            told += (odds - 1) / (odds + 1), lead / (abs(lead) + 3.5), (lead > 0) - (lead < 0)
        logs = [-log(odds) for odds in against]
        for team, lead in enumerate(leads):
            to_go = TRACK - spaces[team]
            told += to_go / TRACK, to_go / (to_go + 7), lead / (abs(lead) + 3.5)
            told += (lead > 0) - (lead < 0), max(logs[team], -8) / 4, 0, team == (mover + 1) % teams
        return judge.network.chances(np.array(told, "f"), np.array(logs, "f"))[mover]

    return worth


def _loop(names: list[str], races: int, judge: Callable | None) -> list[int]:  # noqa: C901
    """The same game as anybody would write it. With no `judge`, it plays by rules of thumb."""
    uniform, wins, teams = random.Random(1).random, [0] * len(names), len(names)
    rivals = [[(team + later) % teams for later in range(1, teams)] for team in range(teams)]

    def worth(team: int, spaces: list[int], move: int) -> float:
        space = min(spaces[team] + move, TRACK)
        space = LEADS.get(space, space) if move else space
        return judge(team, [*spaces[:team], space, *spaces[team + 1 :]]) if judge else space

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
                if judge:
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
    games = [
        ("picker gambler swapper", {"track": TRACK, "board": BOARD}),
        ("pusher swapper gambler", {"track": TRACK, "board": BOARD}),
        ("gambler heckler pusher", {"track": 16, "landing": "rival back 3"}),
        ("swapper chaser pusher picker", {"track": 14}),
    ]
    worst = 0.0
    for names, game in games:
        ask = partial(race, race_cast, *names.split(), **game, workers=1)
        exact = ask()
        assert not exact[0].terms.races
        pairs = zip(exact, ask(simulate=100_000), strict=True)
        worst = max(worst, *(abs(solved.win - sampled.win) for solved, sampled in pairs))
    return Measure("Sampled play: furthest from the solved wins", 100 * worst, "points", at_most=2)


def _fit(band: str) -> Measure:
    ask = partial(race, Source("cast.csv", EIGHT.encode()), track=TRACK, workers=1)
    sweep = [f"{name}.bonus=1..5" for name in ("runner", "sprinter", "plodder")]
    sweep += ["croc.to=4..8", "rescued.to=3..7", "picker.rolls=1..5", "retrier.times=1..5"]
    sweep += ["gambler.bust=-2..2"]
    ask()
    before = [_timed(ask)[1] for _ in range(5)]
    _, fitting = _timed(partial(ask, sweep=sweep, target=band))
    matrix = median(before + [_timed(ask)[1] for _ in range(5)])
    detail = f"{fitting:.2f} s and {matrix:.3f} s"
    name = f"Fit of 8 x 5 settings to {band}, against one matrix"
    return Measure(name, fitting / matrix, at_most=30, detail=detail)
