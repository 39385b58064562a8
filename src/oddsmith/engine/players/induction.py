"""Backward induction with a value for each player, repeated round loops until it settles.

At a node of luck, every player's value is the average over its edges. At a choice, the options
are those best for the chooser, and every player's value is the average over them. This is the
max-n rule of Luckhardt and Irani, with ties split evenly. Starting from 0, it gives the limit of
ever longer games, if they have one. Nothing here is proved.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from oddsmith.engine.components import Parts
from oddsmith.engine.model import Board, Floats, Ints, Mask, to_float
from oddsmith.engine.native import run
from oddsmith.engine.players.ties import TIE, stakes
from oddsmith.report.progress import progress

_SWEEPS = 500  # of one part
_SLICE = 20_000_000  # edges between looks at Ctrl-C


class Induced(NamedTuple):
    played: Mask
    start: Floats  # each figure's value there
    settled: bool


def induce(
    boards: Sequence[Board], column: Ints, parts: Parts, favour: int = 0, lean: int = 0
) -> Induced:
    """`boards` pay a figure each. With a `lean`, ties go for or against the figure `favour`."""
    board, count = boards[0], len(parts.starts) - 1
    scales = np.array([to_float(payoff.scale) for payoff in board.payoffs])
    shifts = np.array([[to_float(payoff.shift) for payoff in each.payoffs] for each in boards])
    values, unsettled = np.zeros((board.size + 1) * len(boards)), np.zeros(1, np.int64)
    played = np.ones(len(board.target), bool)
    arrays = (
        *(board.kind, column, board.first, board.target, board.payoff, board.float_chances()),
        *(scales, shifts.T.ravel(), np.array([*map(stakes, boards)]), parts.order, parts.starts),
        *(values, played, unsettled, favour, lean),
    )
    work = len(played) * (2 + len(boards)) * (1 if count == board.size else 30)
    part = 0
    with progress("Solving", count) as reached:
        while part < count:
            part = run(_sweep, *arrays, part, _SLICE, work=work)
            reached(part)
    return Induced(played, values[: len(boards)], not unsettled[0])


def _sweep(  # noqa: C901  # a kernel cannot call helpers
    kind: Ints,
    column: Ints,
    first: Ints,
    target: Ints,
    payoff: Ints,
    chance: Floats,
    scales: Floats,
    shifts: Floats,
    stake: Floats,
    order: Ints,
    starts: Ints,
    values: Floats,
    played: Mask,
    unsettled: Ints,
    favour: int,
    lean: int,
    part: int,
    work: int,
) -> int:
    """Gauss-Seidel, on `values` and `shifts` that have a column for each figure."""
    width, sweeps = len(stake), 0
    while part < len(starts) - 1 and (work > 0 or sweeps):
        has_loop, has_moved = starts[part + 1] - starts[part] > 1, False
        for node in order[starts[part] : starts[part + 1]]:
            start, stop, ways = first[node], first[node + 1], 1
            for stage in range((2 if lean else 1) if kind[node] else 0):
                at, sign = (favour, lean) if stage else (int(column[node]), int(kind[node]))
                best, ways = -inf, 0
                for is_marking in range(2):
                    for edge in range(start, stop):
                        if stage and not played[edge]:
                            continue
                        onward = scales[payoff[edge]] * values[target[edge] * width + at]
                        merit = sign * (shifts[payoff[edge] * width + at] + onward)
                        if is_marking:
                            played[edge] = not merit < best - TIE * (abs(best) + stake[at] / 10)
                            ways += played[edge]
                        elif merit > best:
                            best = merit
            for at in range(width):
                value = 0.0
                for edge in range(start, stop):
                    has_loop |= target[edge] == node
                    if played[edge]:
                        onward = scales[payoff[edge]] * values[target[edge] * width + at]
                        value += chance[edge] * (shifts[payoff[edge] * width + at] + onward)
                value /= ways
                move = abs(value - values[node * width + at])
                has_moved |= move > 2e-15 * (abs(value) + stake[at] / 10)
                values[node * width + at] = value
            work -= (stop - start) * width
        sweeps += 1
        if not (has_loop and has_moved) or sweeps == _SWEEPS:
            unsettled[0] += has_loop and has_moved
            part, sweeps = part + 1, 0
    return part
