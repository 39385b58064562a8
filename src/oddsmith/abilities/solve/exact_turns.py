"""The turns to finish as a fraction.

The engine's policy iteration is run again in exact arithmetic, from the answer in floats. It stops
at values that satisfy Bellman's equation exactly, and only the true ones do.
"""

from collections import defaultdict
from fractions import Fraction

from flint import fmpq

from oddsmith.abilities.model.track import Course
from oddsmith.abilities.model.turn import Landing
from oddsmith.abilities.solve.solo import Pace
from oddsmith.engine.fixed_point import policy_iteration
from oddsmith.engine.linear import ONE, ZERO, Budget, Equations, OverBudgetError, Row, to_fraction
from oddsmith.limits import TURN_FRACTIONS

# For each unfinished station: the chance of each other after a move, and the turns that it costs.
_Play = list[tuple[Row, fmpq]]


def exact_turns(pace: Pace) -> Fraction | None:
    """None if the turn's own chances are not exact, or the fraction would take too long."""
    course, budget = pace.course, Budget(TURN_FRACTIONS.value)
    columns = range(course.after.shape[1])
    if not course.turn.exact or 2 * len(columns) * course.backup.branches > budget.steps:
        return None

    def evaluate(play: _Play) -> list[fmpq]:
        return Equations([row for row, _ in play], budget).solve([cost for _, cost in play])

    def improve(play: _Play, to_finish: list[fmpq]) -> _Play | None:
        best = [_best_move(course, column, to_finish, budget) for column in columns]
        return None if best == play else best

    guess = [fmpq(*t.as_integer_ratio()) for t in pace.to_finish[course.lane.racing].tolist()]
    try:
        _, turns, is_stable = policy_iteration(improve([], guess) or [], evaluate, improve)
    except (OverBudgetError, ZeroDivisionError):
        return None
    return to_fraction(turns[-1]) if is_stable else None


def _best_move(course: Course, column: int, turns: list[fmpq], budget: Budget) -> tuple[Row, fmpq]:
    budget.spend(2 * course.backup.branches, turns[column])
    onward = (course.after[:, column] - course.lane.stride).tolist()
    ends = zip(course.turn.landings, onward, course.again[:, column].tolist(), strict=True)
    after = {landing: (at, int(again)) for landing, at, again in ends}

    def worth(landing: Landing) -> fmpq | None:
        at, again = after[landing]
        return ZERO if at < 0 else again - turns[at] if at < len(turns) else None

    row: Row = defaultdict(fmpq)
    cost = ONE
    for landing, chance in course.turn.played(worth, ONE).items():
        if (at := after[landing][0]) >= 0:
            row[at] += chance
            cost -= chance * after[landing][1]
    return row, cost
