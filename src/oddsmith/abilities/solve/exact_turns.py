"""The turns to finish as a fraction.

Policy iteration again, in exact arithmetic, starting from the answer in floats. It stops at values
that satisfy Bellman's equation exactly, and since every turn costs 1 only the true ones do.
"""

from collections import defaultdict
from fractions import Fraction

from flint import fmpq

from oddsmith.abilities.model.track import Course
from oddsmith.abilities.model.turn import Landing
from oddsmith.abilities.solve.solo import Pace
from oddsmith.engine.linear import ONE, ZERO, Budget, Equations, OverBudgetError, Row, to_fraction
from oddsmith.limits import TURN_FRACTIONS


def exact_turns(pace: Pace) -> Fraction | None:
    """None if the turn's own chances are not exact, or the fraction would take too long."""
    course, budget = pace.course, Budget(TURN_FRACTIONS.value)
    positions = range(course.purses, course.barred)
    if not course.turn.exact or 2 * len(positions) * course.backup.branches > budget.steps:
        return None
    guess = [fmpq(*turns.as_integer_ratio()) for turns in pace.to_finish[course.racing].tolist()]
    played: list[Row] = []
    try:
        while (best := [_best_turn(course, at, guess, budget) for at in positions]) != played:
            played, guess = best, Equations(best, budget).solve([ONE] * len(best))
    except (OverBudgetError, ZeroDivisionError):
        return None
    return to_fraction(guess[-1])


def _best_turn(course: Course, position: int, to_finish: list[fmpq], budget: Budget) -> Row:
    """The chance of each unfinished position after a turn in which both sides choose well."""
    budget.spend(2 * course.backup.branches, to_finish[position - course.purses])
    after = dict(zip(course.turn.landings, course.after[:, position].tolist(), strict=True))

    def worth(landing: Landing) -> fmpq | None:
        at = after[landing] - course.purses
        return ZERO if at < 0 else -to_finish[at] if at < len(to_finish) else None

    row: Row = defaultdict(fmpq)
    for landing, chance in course.turn.played(worth, ONE).items():
        if (at := after[landing] - course.purses) >= 0:
            row[at] += chance
    return row
