"""Forward flow in floats, where a game's result is a total that only ever moves one way.

With x[t] the chance that arrives at each node with a total of t units, and P[k] the chances of the
edges that add k units, x[t] = x[t] P[0] + x[t - 1] P[1] + x[t - 2] P[2] + ... Each t is settled in
turn, so a total with a hundred thousand values costs little more than listing them.
"""

from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from oddsmith.engine.components import parts_of
from oddsmith.engine.linear import OverBudgetError
from oddsmith.engine.model import END, Exact, Floats, Ints, Mask, Payoff, offsets
from oddsmith.engine.native import run, steps_in
from oddsmith.engine.play.chain import Play
from oddsmith.limits import LISTED_RESULTS, SOLVER_STEPS

_ENDS = -1  # the step of an edge that ends the game
_CELLS = 20_000_000  # floats in the largest table
_FEW = 2000  # totals; past this, a tail of _SMALL is left out, where otherwise one of _TINY is
_TINY, _SMALL = 1e-18, 1e-10
_LEAST = 1e-290  # a smaller chance is raised to this, so that the rarest results are still listed
_ROUGHLY = 1e-5


class Totals(NamedTuple):
    """`ended[t, n]` is the chance of finishing by `ends[n]` with `t * unit` gained before that."""

    unit: Exact
    ends: list[Payoff]
    ended: Floats
    left_out: float


def totals(play: Play, ending: Mask, moving: Mask, steps: float) -> Totals | None:
    """None if this method does not fit the game. `steps` are of about a microsecond."""
    board = play.board
    onward = moving[board.source] & ~ending
    payoffs = board.payoffs_on(onward)
    unit = _unit([payoff.shift for payoff in payoffs])
    if any(p.scale != 1 or not 0 <= p.shift / unit < LISTED_RESULTS.value for p in payoffs):
        return None
    units = dict.fromkeys(range(len(board.payoffs)), 0)
    for place in np.flatnonzero(np.bincount(board.payoff[onward])).tolist():
        units[place] = int(board.payoffs[place].shift / unit)
    step = np.where(ending, _ENDS, np.array([*units.values()])[board.payoff] * onward)
    pushing = _Pushing(play, moving, step.astype(np.int32), _TINY, steps)
    rows: list[Floats] = []
    done = 0
    # A game with no loops has a largest total, which is worth reaching if that is cheap.
    tiny = (
        0
        if len(play.parts.starts) > board.size and not (board.source == board.target).any()
        else _TINY
    )
    while not rows or pushing.waiting.sum() > (
        tiny if done < _FEW and pushing.has_time else _SMALL
    ):
        more = 1 + done // 8
        if done + more > min(LISTED_RESULTS.value, _CELLS // max(1, len(pushing.ends))):
            raise OverBudgetError
        rows.append(pushing.advance(done, more))
        done += more
    left_out = float(pushing.waiting.sum() + pushing.dropped[0]) if len(pushing.waiting) else 0.0
    ends = [board.payoffs[place] for place in pushing.ends.tolist()]
    return Totals(
        unit.numerator if unit.denominator == 1 else unit, ends, np.vstack(rows), left_out
    )


def visits(play: Play) -> Floats | None:
    """To about four digits. None if the game is too slow to end."""
    step = np.where(play.board.target == END, _ENDS, 0).astype(np.int32)
    try:
        pushing = _Pushing(play, play.parts.reached, step, _ROUGHLY, SOLVER_STEPS.value / 40)
        pushing.advance(0, 1)
    except OverBudgetError:
        return None
    return pushing.visits


def _unit(shifts: list[Exact]) -> Fraction:
    """The largest amount of which each is a multiple, negative if any of them is."""
    top, bottom = gcd(*(x.numerator for x in shifts)), lcm(*(x.denominator for x in shifts))
    return Fraction(top or 1, -bottom if min(shifts, default=0) < 0 else bottom)


class _Pushing:
    """The arrays of the kernel below. `waiting` is a ring of rows, one for each total to come."""

    def __init__(
        self, play: Play, moving: Mask, step: Ints, tolerance: float, steps: float
    ) -> None:
        board, pays = play.board, step > 0
        parts = parts_of(board.first, board.target, step == 0) if pays.any() else play.parts
        order = parts.order[moving[parts.order]][::-1].copy()
        sizes = np.bincount(parts.label[order])[::-1]
        slot = np.zeros(len(step), np.int32)
        entries, slot[pays] = _numbered(board.target[pays])
        self.ends, slot[step == _ENDS] = _numbered(board.payoff[step == _ENDS])
        if (cells := (max(int(step.max()), 0) + 1) * len(entries)) > _CELLS:
            raise OverBudgetError
        self.waiting, self.dropped = np.zeros(cells), np.zeros(1)
        first, target, edges, self._place = board.in_order(order)
        self._visits, mass = np.zeros(len(order) + 1), np.zeros(len(order))
        mass[self._place[0]] = 1
        self._arrays = (
            *(first, target, board.float_chances()[edges], step[edges], slot[edges]),
            *(offsets(sizes[sizes > 0]), self._place[entries]),
            *(mass, self.waiting, self._visits, self.dropped, tolerance),
        )
        sweeps = 1 if len(parts.starts) > board.size else 30  # of each part, as a guess
        self._work, self._size = steps_in(steps), sweeps * (len(step) + 2 * board.size)
        self._reserve = self._work * 3 // 4

    @property
    def visits(self) -> Floats:
        return self._visits[self._place[:-1]]

    @property
    def has_time(self) -> bool:
        return self._work > self._reserve

    def advance(self, total: int, count: int) -> Floats:
        ended = np.zeros(count * len(self.ends))
        likely = self._size * count
        allowed = min(self._work, 10 * likely + 100_000)
        left = run(_push, *self._arrays, ended, total, count, allowed, work=likely)
        self._work -= allowed - left
        if left < 0:
            raise OverBudgetError
        return ended.reshape(count, len(self.ends))


def _numbered(items: Ints) -> tuple[Ints, Ints]:
    """The different items, and the place of each item among them."""
    is_used = np.bincount(items) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[items]


def _push(  # noqa: C901  # a kernel cannot call helpers
    first: Ints,
    target: Ints,
    chance: Floats,
    step: Ints,
    slot: Ints,
    starts: Ints,
    entries: Ints,
    mass: Floats,
    waiting: Floats,
    visits: Floats,
    dropped: Floats,
    tolerance: float,
    ended: Floats,
    total: int,
    count: int,
    work: int,
) -> int:
    """Move the chance of `count` totals along the edges, part by part. Gives the work left."""
    width, kinds = len(entries), len(ended) // count
    depth = len(waiting) // width if width else 1
    for row in range(count):
        now = (total + row) % depth
        for at in range(width):
            mass[entries[at]] += waiting[now * width + at]
            waiting[now * width + at] = 0.0
        for part in range(len(starts) - 1):
            enough = 0.0
            while True:
                inside = 0.0
                for at in range(starts[part], starts[part + 1]):
                    inside += mass[at]
                work -= int(starts[part + 1] - starts[part])
                if work < 0:
                    return work
                if inside <= enough:
                    dropped[0] += inside
                    for at in range(starts[part], starts[part + 1]):
                        mass[at] = 0.0
                    break
                enough = max(enough, inside * tolerance, 1e20 * _LEAST)
                for node in range(starts[part], starts[part + 1]):
                    here, mass[node] = max(mass[node], _LEAST) if mass[node] else 0.0, 0.0
                    visits[node] += here
                    for edge in range(first[node], first[node + 1] if here else 0):
                        if step[edge] == 0:
                            mass[target[edge]] += here * chance[edge]
                        elif step[edge] == _ENDS:
                            ended[row * kinds + slot[edge]] += here * chance[edge]
                        else:
                            later = now + step[edge]
                            later -= depth if later >= depth else 0  # quicker than %
                            waiting[later * width + slot[edge]] += here * chance[edge]
                        work -= 1
    return work
