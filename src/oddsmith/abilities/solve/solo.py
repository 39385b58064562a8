"""The fewest turns, on average, in which a team can finish alone.

This is a stochastic shortest path: turns(s) = min over play of E[1 + turns(s')], where a roll
again costs no turn. Policy iteration solves it, nested when the rival has a say. Each policy is
valued by one linear solve, so turns that move 0 or backwards need no special care. Values whose
Bellman residual is at most r are within r times the expected number of moves of the truth.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from oddsmith.abilities.cast.loading import Team
from oddsmith.abilities.model.kinds import TurnKinds
from oddsmith.abilities.model.setup import RaceGame
from oddsmith.abilities.model.stacking import Scene, StackTurn, is_blind
from oddsmith.abilities.model.track import Course
from oddsmith.abilities.model.turn import Landing, either
from oddsmith.engine.backup import Taken
from oddsmith.engine.fixed_point import policy_iteration
from oddsmith.engine.linear import OverBudgetError
from oddsmith.engine.model import Floats, Mask
from oddsmith.engine.sparse import solver
from oddsmith.errors import OddsmithError
from oddsmith.report.words import listing

_WORST_RESIDUAL = 1e-5
# Of options that finish within this of each other, the longer move is taken.
_TIE = 1e-9
_NEVER = 1e6  # turns, from a station where a team may be stuck for ever
_MOST_ROWS_NAMED = 8


class TrappedError(OddsmithError):
    """The board can hold a team for ever."""


@dataclass(frozen=True)
class Pace:
    """A team's fastest play. `to_finish` is the turns left from each station, and `chances`
    is where a turn lands from each unfinished one."""

    course: Course
    to_finish: Floats
    error: float
    chances: Floats

    @property
    def turns(self) -> float:
        return float(self.to_finish[self.course.lane.start])

    @property
    def nudge(self) -> float:
        """What one more space is worth, between options that finish equally soon."""
        return _nudge(self.course)

    def first_turn_worth(self, landing: Landing) -> float:
        """What a landing is worth on the first turn: more is better."""
        lane, moves = self.course.lane, np.array([float(landing.move)])
        spent = np.array([landing.spent], np.intp)
        station = lane.arrivals(moves, spent).station[0, lane.start]
        return float(self.nudge * landing.move - self.to_finish[station])

    def landings(self) -> Floats:
        """How many of a race's moves end in each landing, on average."""
        start = np.zeros(self.chances.shape[1])
        start[-1] = 1
        visits = _equations(self.course, self.chances, backwards=True)(start).clip(0)
        visits[self.course.lane.missing[self.course.lane.racing] > 0] = 0
        return self.chances @ visits  # type: ignore[no-any-return]


def course_of(game: RaceGame, team: Team, teams: int = 2) -> Course:
    """A team alone on the track. If it looks at its rivals, it finds them level with it."""
    lane, stack, length = game.lane(team), game.stack(team), game.track.length

    def explore(spaces: tuple[int, ...]) -> StackTurn:
        return game.stacker.explored(stack, Scene(spaces, length))

    if is_blind(stack):
        turn = explore((0,) * teams).turn
        return Course(lane, turn if turn.touches or game.track.effects else turn.for_racing())
    kinds = TurnKinds(lane.name, explore, length)
    by_space = kinds.sort([np.arange(length, dtype=np.int32)] * teams)
    turn = either(kinds.turns)
    played = np.array([landing.deeds[-1] for landing in turn.landings])
    return Course(lane, turn, played[:, None] == by_space)


def fastest(course: Course) -> Pace:
    backup, lane = course.backup, course.lane
    dead = np.zeros(course.after.shape[1], bool)
    opening = _steady_opening(course) if course.is_even else _way_home(course, dead)
    residual = noise = 0.0

    def improve(policy: Taken, to_finish: Floats) -> Taken | None:
        nonlocal residual, noise
        landed, now = course.again - to_finish[course.after], to_finish[lane.racing]
        noise = backup.rounding * now.max()
        for held in (policy, None) if course.turn.contested else (None,):
            worth, better = backup.best(landed, held)
            if (residual := np.abs(1 - worth - now).max()) > 16 * noise:
                return better
        return None

    policy, to_finish, _ = policy_iteration(opening, partial(_turns_under, course), improve)
    turns = float(to_finish[lane.start])
    doubt = float(residual + noise + course.turn.tail * to_finish[lane.racing].max())
    if not doubt < _WORST_RESIDUAL:
        raise _endless(course)
    moves = _turns_under(course, policy, every_move=True)[-2] if course.again.any() else turns
    longer = _nudge(course) * course.moves[:, None]
    chances = backup.played(longer + course.again - to_finish[course.after])
    to_finish[lane.racing][dead] = _NEVER
    return Pace(course, to_finish, float(moves) * doubt / (1 - doubt), chances)


def _steady_opening(course: Course) -> Taken:
    """A policy that is sure to finish: the longest average, or else the likeliest step ahead."""
    free = ~course.spent.any(axis=1)
    for aim, least in (course.moves.clip(max=course.track), _TIE), (course.moves > 0, 0):
        worth, policy = course.backup.best(np.where(free, aim, -np.inf)[:, None])
        if worth[0] > least:
            columns = course.after.shape[1]
            return {depth: taken.repeat(columns, axis=1) for depth, taken in policy.items()}
    raise _stuck(course)


def _way_home(course: Course, dead: Mask) -> Taken:
    """A policy that is sure to finish where spaces differ: almost-sure reachability.

    Stations from which no policy is are marked `dead`, and the course is changed to bar them.
    """
    lane, backup = course.lane, course.backup
    while True:
        home = np.concatenate([np.ones(lane.stride), np.where(dead, -np.inf, 0), [-np.inf]])
        policy: Taken = {}
        while True:
            worth, taken = backup.best(home[course.after])
            new = (worth > 0) & (home[lane.racing] == 0)
            policy = {d: np.where(new, taken[d], policy.get(d, taken[d])) for d in taken}
            if not new.any():
                break
            home[lane.racing][new] = 1
        if not (lost := home[lane.racing] == 0).any():
            break
        if lost[-1]:
            raise _trapped(course, dead if dead.any() else lost)
        dead |= lost
    course.after[home[course.after] < 0] = lane.barred
    course.after[:, dead], course.again[:, dead] = 0, False
    return policy


def _trapped(course: Course, stations: Mask) -> OddsmithError:
    lane = course.lane
    furthest = int(lane.space[lane.racing][stations].max())
    in_reach = range(furthest + int(max(course.moves.max(), 0)) + 1)
    walls = [space for space in lane.track.setbacks if space in in_reach][-_MOST_ROWS_NAMED:]
    if not walls or course.moves.max() <= 0:
        return _stuck(course)
    rows = listing(dict.fromkeys(lane.track.rows[space] for space in walls))
    return TrappedError(
        f"{lane.track.name}, {rows}: {course.name} can be caught in a loop, and never finish."
        f" Whatever it rolls, it is sent back from {listing(walls, 'or')}. Leave a way past.",
        option="board",
    )


def _stuck(course: Course) -> OddsmithError:
    ahead = course.moves > 0
    if not ahead.any():
        how = "never moves forward" if course.moves.any() else "never moves"
    elif course.spent[ahead].any(axis=1).all():
        how = "never moves forward once its tokens are spent"
    elif course.turn.contested:
        how = "never moves forward when the rival chooses to stop it"
    else:
        how = "never moves forward from some spaces"
    return OddsmithError(
        f"{course.name} {how}, so it cannot finish a race. An ability must return the spaces"
        " moved, and sometimes 1 or more."
    )


def _turns_under(course: Course, policy: Taken, every_move: bool = False) -> Floats:
    chances = course.backup.chances(policy, course.after.shape[1])
    costs = np.ones(chances.shape[1])
    if not (every_move or course.is_even):
        costs -= (chances * course.again).sum(axis=0)
    try:
        turns = _equations(course, chances)(costs)
    except (RuntimeError, OverBudgetError):  # singular, as far as floats can tell
        raise _endless(course) from None
    if not 0 < turns.min() <= turns.max() < 1e15:
        raise _endless(course)
    return np.concatenate([np.zeros(course.lane.stride), turns, [np.inf]])


def _equations(
    course: Course, chances: Floats, backwards: bool = False
) -> Callable[[Floats], Floats]:
    """Solves x = b + P x, for the chances P of going from one unfinished station to another."""
    after = course.after - course.lane.stride
    landing, source = np.nonzero((chances > 0) & (after >= 0))
    target = after[landing, source]
    rows, columns = (target, source) if backwards else (source, target)
    return solver(chances.shape[1], rows, columns, chances[landing, source])


def _nudge(course: Course) -> float:
    return _TIE / max(1.0, float(np.abs(course.moves).max()))


def _endless(course: Course) -> OddsmithError:
    return OddsmithError(
        f"{course.name} gains ground so rarely that {course.track:,} spaces would take it millions"
        " of turns, too many to count reliably. Make it move forward more, or shorten the track."
    )
