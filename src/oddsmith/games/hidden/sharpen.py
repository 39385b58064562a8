"""From a plan in floating point to the plan in fractions that it stands for.

A best plan is pinned down by the options that it uses and the replies that it leaves level.
Floating point finds which those are; the equations that they give are then solved exactly.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from flint import fmpq

from oddsmith.engine.linear import ONE, ZERO, Row, to_fmpq, to_fraction
from oddsmith.games.hidden.linear_programme import NOISE
from oddsmith.games.hidden.rationals import add
from oddsmith.games.hidden.sequence_form import Plan, Viewpoint

_MOST_STEPS = 2_000_000  # of elimination; past this the plan is left as it is
_GRID = 2**48


def rounded(side: Viewpoint, weights: Sequence[float]) -> Plan:
    """A true plan that is very near the weights: they are put on a grid and made to add up."""
    ticks = [round(weight * _GRID) if weight > NOISE else 0 for weight in weights]
    plan = [ONE] + [ZERO] * (side.own.count - 1)
    for parent, options in side.own.forks():
        if plan[parent]:
            for option in options:
                plan[option] = fmpq(ticks[option], _GRID)
            likeliest = max(options, key=plan.__getitem__)
            plan[likeliest] += plan[parent] - sum(plan[options.start : options.stop])
    return side.own.plan([max(weight, ZERO) for weight in plan])


def sharpened(side: Viewpoint, rough: Plan) -> Plan:
    """The exact plan that a rough one suggests, which the caller must still check."""
    unknown_of, equations = _unknowns(side, rough)
    solved = _echelon([*equations, *_level_replies(side, rough, unknown_of)])
    if solved is None:
        return rough
    values = {0: ONE}
    for sequence, unknown in unknown_of.items():
        if unknown in values:
            continue
        if unknown in solved:
            values[unknown] = sum((m * values[u] for u, m in solved[unknown].items()), ZERO)
        else:  # any nearby value is as good, so take a simple one
            values[unknown] = to_fmpq(to_fraction(rough[sequence]).limit_denominator(10**6))
    weights = [values[unknown_of[s]] if s in unknown_of else ZERO for s in range(side.own.count)]
    return side.own.plan([max(weight, ZERO) for weight in weights])


def _unknowns(side: Viewpoint, rough: Plan) -> tuple[dict[int, int], list[Row]]:
    """An unknown for each sequence in use, new only where the plan mixes, and how they add up.

    Unknown 0 stands for the number 1.
    """
    unknown_of, equations, fresh = {0: 0}, [], 1
    for parent, options in side.own.shallow_first():
        used = [option for option in options if rough[option]]
        if len(used) == 1:
            unknown_of[used[0]] = unknown_of[parent]
        elif used:
            unknowns = range(fresh, fresh + len(used))
            fresh += len(used)
            unknown_of.update(zip(used, unknowns, strict=True))
            equations.append({unknown_of[parent]: -ONE} | dict.fromkeys(unknowns, ONE))
    return unknown_of, equations


def _level_replies(side: Viewpoint, rough: Plan, unknown_of: dict[int, int]) -> Iterator[Row]:
    """Where two of the other player's best options look level, their difference must be 0."""
    worths, noise = side.replies(rough), side.scale / round(1 / NOISE)
    sums: dict[int, Row] = defaultdict(dict)
    for sequence, unknown in unknown_of.items():
        for reply, gain in side.gains.get(sequence, {}).items():
            total = sums[reply]
            total[unknown] = total.get(unknown, ZERO) + gain
    for parent, options in reversed(side.other.forks()):
        if any(option in sums for option in options):
            best = min(options, key=worths.__getitem__)
            for option in options:
                if option != best and worths[option] - worths[best] <= noise:
                    yield add(dict(sums[option]), sums[best], -ONE)
            add(sums[parent], sums[best])


def _echelon(equations: list[Row]) -> dict[int, Row] | None:
    """Sparse Gaussian elimination: each unknown that can be, as a sum of earlier ones.

    An equation that comes down to `1 = 0` is dropped: its replies only looked level.
    """
    solved: dict[int, Row] = {}
    steps = 0
    for equation in sorted(equations, key=len):
        while last := max(equation, default=0):
            if not (multiplier := equation.pop(last)):
                continue
            if last not in solved:
                solved[last] = add({}, equation, -1 / multiplier)
                break
            add(equation, solved[last], multiplier)
            steps += len(equation)
        if steps > _MOST_STEPS:
            return None
    return solved
