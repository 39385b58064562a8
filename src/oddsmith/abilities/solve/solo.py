"""The fewest turns, on average, in which a team can finish alone.

Policy iteration for a stochastic shortest path, nested when the rival has a say. Each policy is
valued by one sparse solve, so turns that move 0 or backwards need no special care. Every turn
costs 1, so values whose Bellman residual is at most r are within a share r / (1 - r) of the truth.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from oddsmith.abilities.model.track import Course
from oddsmith.abilities.model.turn import Landing
from oddsmith.engine.backup import Taken
from oddsmith.engine.model import Floats
from oddsmith.errors import OddsmithError
from oddsmith.limits import RACE_STEPS

_IMPROVEMENTS = 200
_WORST_RESIDUAL = 1e-5
# Of options that finish within this of each other, the longer move is taken.
_TIE = 1e-9


@dataclass(frozen=True)
class Pace:
    """A team's fastest play. `to_finish` is the turns left from each position, and `chances`
    is where a turn lands from each unfinished one."""

    course: Course
    to_finish: Floats
    error: float
    chances: Floats

    @property
    def turns(self) -> float:
        return float(self.to_finish[self.course.start])

    def first_turn_worth(self, landing: Landing) -> float:
        """What a landing is worth on the first turn: more is better."""
        course = self.course
        to_go = min(max(course.track - landing.move, 0), course.track)
        left = tuple(
            held - spent for held, spent in zip(course.turn.tokens, landing.spent, strict=True)
        )
        turns = self.to_finish[:-1].reshape(-1, *course.shape)[to_go, *left]
        return float(_nudge(course) * landing.move - turns)

    def landings(self) -> Floats:
        """How many of a race's turns end in each landing, on average."""
        start = np.zeros(self.chances.shape[1])
        start[-1] = 1
        visits = splu(_system(self.course, self.chances).T.tocsc()).solve(start)
        return (self.chances * visits.clip(0)).sum(axis=1)  # type: ignore[no-any-return]

    def still_racing(self) -> Iterator[float]:
        """The chance of not having finished after 1, 2, 3... turns."""
        course = self.course
        mass = np.zeros(self.chances.shape[1])
        mass[-1] = 1
        after = course.after[:, course.racing].ravel()
        for _ in range(RACE_STEPS.value // (after.size + 10_000)):
            flow = (self.chances * mass).ravel()
            mass = np.bincount(after, flow, course.barred + 1)[course.racing].astype(float)
            yield float(mass.sum())
        raise RACE_STEPS.spent(f"The race of {course.name}", "Use a shorter track.")


def fastest(course: Course) -> Pace:
    backup, policy = course.backup, _opening(course)
    for _ in range(_IMPROVEMENTS):
        to_finish = _turns_under(course, policy)
        landed, now = -to_finish[course.after[:, course.racing]], to_finish[course.racing]
        noise = backup.rounding * now.max()
        if course.turn.contested:
            worth, policy = backup.best(landed, held=policy)
            if (residual := np.abs(1 - worth - now).max()) > 16 * noise:
                continue
        worth, policy = backup.best(landed)
        if (residual := np.abs(1 - worth - now).max()) <= 16 * noise:
            break
    doubt = float(residual + noise + course.turn.tail * now.max())
    if not doubt < _WORST_RESIDUAL:
        raise _endless(course)
    chances = backup.played(_preferences(course, to_finish))
    return Pace(course, to_finish, float(now[-1]) * doubt / (1 - doubt), chances)


def _opening(course: Course) -> Taken:
    """A policy that is sure to finish: the longest average, or else the likeliest step ahead."""
    free = ~course.spent.any(axis=1)
    for aim, least in (course.moves.clip(max=course.track), _TIE), (course.moves > 0, 0):
        worth, policy = course.backup.best(np.where(free, aim, -np.inf)[:, None])
        if worth[0] > least:
            columns = course.barred - course.purses
            return {depth: taken.repeat(columns, axis=1) for depth, taken in policy.items()}
    raise OddsmithError(
        f"{course.name} {_stuck(course)}, so it cannot finish a race. An ability must return the"
        " spaces moved, and sometimes 1 or more."
    )


def _stuck(course: Course) -> str:
    ahead = course.moves > 0
    if not ahead.any():
        return "never moves forward" if course.moves.any() else "never moves"
    if course.spent[ahead].any(axis=1).all():
        return "never moves forward once its tokens are spent"
    return "never moves forward when the rival chooses to stop it"


def _turns_under(course: Course, policy: Taken) -> Floats:
    columns = course.barred - course.purses
    try:
        turns = splu(_system(course, course.backup.chances(policy, columns))).solve(
            np.ones(columns)
        )
    except RuntimeError:  # singular, as far as floats can tell
        raise _endless(course) from None
    if not 0 < turns.min() <= turns.max() < 1e15:
        raise _endless(course)
    return np.concatenate([np.zeros(course.purses), turns, [np.inf]])


def _system(course: Course, chances: Floats) -> csc_array:
    """The identity less the chances of going from one unfinished position to another."""
    after = course.after[:, course.racing] - course.purses
    landing, source = np.nonzero((chances > 0) & (after >= 0))
    diagonal = np.arange(chances.shape[1])
    entries = np.concatenate([np.ones(len(diagonal)), -chances[landing, source]])
    rows = np.concatenate([diagonal, source])
    return csc_array((entries, (rows, np.concatenate([diagonal, after[landing, source]]))))


def _preferences(course: Course, to_finish: Floats) -> Floats:
    longer: Floats = _nudge(course) * course.moves[:, None]
    return longer - to_finish[course.after[:, course.racing]]


def _nudge(course: Course) -> float:
    return _TIE / max(1.0, float(np.abs(course.moves).max()))


def _endless(course: Course) -> OddsmithError:
    return OddsmithError(
        f"{course.name} gains ground so rarely that {course.track:,} spaces would take it millions"
        " of turns, too many to count reliably. Make it move forward more, or shorten the track."
    )
