"""The same programme in exact arithmetic, for small games whose odds are too lopsided for floats.

The primal simplex method on a sparse tableau. It takes the steepest column, but after a step that
gains nothing it follows Bland's rule, which cannot cycle.

A row gives a variable in the basis as a sum of those outside it. The plan's sequences are numbered
first, and then a slack for each reply. Sequence 0 always weighs 1, so it serves as the constant.
"""

from oddsmith.engine.linear import ONE, ZERO, Row
from oddsmith.games.hidden.rationals import add
from oddsmith.games.hidden.sequence_form import Plan, Viewpoint


def exact_plan(side: Viewpoint) -> Plan:
    """The plan that guarantees most."""
    rows, goal = _start(side)
    stalled = False
    while gainful := [variable for variable, gain in goal.items() if variable and gain > 0]:
        entering = min(gainful) if stalled else max(gainful, key=goal.__getitem__)
        step, leaving = min(
            (-row.get(0, ZERO) / row[entering], variable)
            for variable, row in rows.items()
            if row.get(entering, ZERO) < 0
        )
        stalled = not step
        old = rows.pop(leaving) | {leaving: -ONE}
        rate = -old.pop(entering)
        new = {variable: multiplier / rate for variable, multiplier in old.items()}
        for row in [*rows.values(), goal]:
            if entering in row:
                add(row, new, row.pop(entering))
        rows[entering] = new
    return side.own.plan([rows.get(s, {}).get(0, ZERO) for s in range(side.own.count)])


def _start(side: Viewpoint) -> tuple[dict[int, Row], Row]:
    """The tableau of always taking the first option, and the guarantee that is to be raised."""
    weights: dict[int, Row] = {s: {s: ONE} for s in range(side.own.count)}
    rows: dict[int, Row] = {}
    for parent, (first, *rest) in side.own.forks():
        rows[first] = weights[first] = weights[parent] | dict.fromkeys(rest, -ONE)
    worths: list[Row] = [{} for _ in range(side.other.count)]
    for sequence, gains in side.gains.items():
        for reply, gain in gains.items():
            add(worths[reply], weights[sequence], gain)
    for parent, options in reversed(side.other.forks()):
        best = min(options, key=lambda option: worths[option].get(0, ZERO))
        promise = worths[best] | {side.own.count + best: -ONE}
        for option in options:
            if option != best:
                rows[side.own.count + option] = add(worths[option], promise, -ONE)
        add(worths[parent], promise, ONE)
    return rows, worths[0]
