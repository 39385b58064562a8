"""`race`: who wins, when teams race each other."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import combinations, pairwise, takewhile
from math import ceil, comb
from statistics import fmean

from oddsmith.abilities.cast.loading import CastSource, Team
from oddsmith.abilities.model.setup import Game, set_up
from oddsmith.abilities.solve.duel import Chance, Duel
from oddsmith.abilities.solve.independent import LEFT_OVER, Field
from oddsmith.abilities.solve.solo import Pace
from oddsmith.abilities.standings import Matrix, Race, Racer, Setting, Stance, Standing
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.limits import TEAMS
from oddsmith.parallel import Crew
from oddsmith.report.progress import progress

_MOST_TEAMS = 6


def race(
    cast: CastSource,
    *teams: str,
    track: int | str,
    base: str | Die = "d6",
    dialect: str | None = None,
    matrix: bool = False,
    settings: Mapping[str, object] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Race | Matrix:
    """Each team's chance of being the first to reach `track`, taking turns in the order named.

    Two teams both play to win; three to six each play to finish soonest. With no teams named, or
    with `matrix`, each races every other in turn.
    """
    game = set_up(cast, track, base, dialect, settings)
    crew = Crew(workers, executor, game.functions)
    lineup = [game.cast.team(team) for team in teams or game.cast.names]
    if matrix := matrix or not teams:
        lineup = list(dict.fromkeys(lineup))
        TEAMS.check(comb(len(lineup), 2), "This matrix")
    if len(lineup) < 2:
        name = "+".join(lineup[0])
        raise OddsmithError(f"A race needs a rival for {name}. Name two teams, even {name} twice.")
    if len(lineup) > _MOST_TEAMS and not matrix:
        raise OddsmithError(
            f"A race holds at most {_MOST_TEAMS} teams, not {len(lineup)}. To race them two at a"
            " time, add --matrix."
        )
    stable = _Stable(game)
    paces = [stable.pace(team) for team in lineup]
    retreats = any(pace.course.moves.min() < 0 for pace in paces)
    setting = Setting(game.track, game.base_name, tuple(stable.bluffers), retreats, game.cast.notes)
    if matrix:
        return _matrix(stable, crew, lineup, setting)
    return _head_to_head(paces, setting) if len(paces) == 2 else _open_race(paces, setting)


@dataclass(frozen=True)
class _Stable:
    """Each team's pace, worked out once in each process that needs it."""

    game: Game
    bluffers: dict[str, None] = field(default_factory=dict)
    _paces: dict[Team, Pace] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        return _Stable, (self.game,)

    def pace(self, team: Team) -> Pace:
        if team not in self._paces:
            explored = self.game.explored(team)
            self.bluffers.update((name, None) for name, _ in explored.bluffs)
            self._paces[team] = self.game.pace(team, explored)
        return self._paces[team]

    def each_going_first(self, rivals: tuple[Team, Team]) -> tuple[Chance, Chance] | str:
        try:
            duel = Duel(*map(self.pace, rivals))
        except OddsmithError as error:
            return str(error)
        return duel.going_first(0), duel.going_first(1)


def _head_to_head(paces: list[Pace], setting: Setting) -> Race:
    duel = Duel(*paces)
    first, second = duel.going_first(0), duel.going_first(1)
    error = max(first.error, second.error)
    one, other = (pace.course.name for pace in paces)
    racers = (
        Racer(one, 1, first.value, error, first.value, 1 - second.value, _setting=setting),
        Racer(other, 2, 1 - first.value, error, second.value, 1 - first.value, _setting=setting),
    )
    sides = [0] if one == other else [0, 1]
    stances = tuple(stance for side in sides for stance in _stances(duel, side, paces[side]))
    return Race(racers, *_length(duel.still_racing()), stances)


def _stances(duel: Duel, side: int, pace: Pace) -> Iterator[Stance]:
    """How a team about two turns from home plays when ahead, level and behind, if that differs."""
    course = pace.course
    stride = course.track / pace.to_finish[course.track * course.purses]
    to_go = min(course.track, ceil(2 * stride))
    gaps = dict.fromkeys([min(course.track, 2 * to_go), to_go, ceil(to_go / 3)])
    turns = [duel.turn_at(side, to_go, rival_to_go) for rival_to_go in gaps]
    if any(abs(turn - turns[0]).max() > 1e-9 for turn in turns):
        for rival_to_go, chances in zip(gaps, turns, strict=True):
            mean = float(chances @ course.moves)
            spread = float(chances @ (course.moves - mean) ** 2) ** 0.5
            stuck = float(chances[course.moves == 0].sum())
            yield Stance(course.name, to_go, rival_to_go, mean, spread, stuck)


def _open_race(paces: list[Pace], setting: Setting) -> Race:
    runners, seats = Field(paces), range(len(paces))
    racers = tuple(
        Racer(
            pace.course.name,
            seat + 1,
            win=runners.win(seat, ahead=range(seat)),
            error=runners.error,
            win_first=runners.win(seat, ahead=()),
            win_last=runners.win(seat, ahead=seats),
            _setting=setting,
        )
        for seat, pace in enumerate(paces)
    )
    return Race(racers, *_length(runners.still_racing().tolist()))


def _length(still_racing: Iterable[float]) -> tuple[float, dict[int, float]]:
    """The mean number of rounds, and the chance of each number."""
    going = [1.0]
    with progress("Rounds followed") as reached:
        for chance in takewhile(lambda chance: chance >= LEFT_OVER, still_racing):
            going.append(chance)
            reached(len(going))
    ends = enumerate((before - after for before, after in pairwise([*going, 0.0])), start=1)
    return sum(going), {rounds: chance for rounds, chance in ends if chance >= LEFT_OVER}


def _matrix(stable: _Stable, crew: Crew, lineup: list[Team], setting: Setting) -> Matrix:
    meetings = list(combinations(lineup, 2))
    seatings: dict[str, dict[str, tuple[Chance, Chance]]] = {"+".join(t): {} for t in lineup}
    unsolved = {}
    answers = crew.map("Races", stable.each_going_first, meetings)
    for rivals, answer in zip(meetings, answers, strict=True):
        one, other = map("+".join, rivals)
        if isinstance(answer, str):
            unsolved[f"{one} against {other}"] = answer
        else:
            seatings[one][other], seatings[other][one] = answer, answer[::-1]
    if len(unsolved) == len(meetings):
        raise OddsmithError(next(iter(unsolved.values())))
    standings = (_standing(name, met, setting) for name, met in seatings.items() if met)
    return Matrix(tuple(standings), unsolved)


def _standing(name: str, met: Mapping[str, tuple[Chance, Chance]], setting: Setting) -> Standing:
    against = {rival: (mine.value + 1 - theirs.value) / 2 for rival, (mine, theirs) in met.items()}
    advantage = fmean(mine.value + theirs.value - 1 for mine, theirs in met.values())
    error = max(chance.error for seats in met.values() for chance in seats)
    return Standing(name, fmean(against.values()), error, advantage, against, _setting=setting)
