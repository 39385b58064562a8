"""The share of its time that a game spends in each state, in the long run.

Each class of states that play never leaves is cut at one node. The visits in one lap from that
node back to it are then the stationary distribution, up to scale.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsmith.engine.linear import (
    ZERO,
    Budget,
    Equations,
    OverBudgetError,
    Row,
    to_fmpq,
    to_fraction,
)
from oddsmith.engine.model import END, Ints
from oddsmith.errors import OddsmithError
from oddsmith.games.worths import Values
from oddsmith.limits import SOLVER_STEPS

Numbers = NDArray[Any]  # of fractions or of floats
Solve = Callable[[Numbers], Numbers]

_LARGEST_EXACT = 50_000  # edges


@dataclass(frozen=True)
class LongRun:
    """For a game that always ends, this is over many games played one after another."""

    shares: dict[int, Fraction | float]  # by state; they add up to the chance of never ending
    per_step: Fraction | float  # what is gained from one state to the next, on average
    ends: bool


def long_run(values: Values) -> LongRun:
    board = values.graph.board
    edges = np.flatnonzero(values.played & values.parts.reached[board.source])
    if len(edges) <= _LARGEST_EXACT and not values.graph.unbounded:
        with suppress(OverBudgetError):
            return _long_run(values, edges, np.array(board.chances)[board.chance[edges]], _exactly)
    with suppress(OverBudgetError, RuntimeError):
        return _long_run(values, edges, board.float_chances()[edges], _in_floats)
    raise OddsmithError(
        "The long-run shares cannot be worked out: the game is large and mixes too slowly. Leave"
        " out of the arguments whatever does not affect the next move."
    )


def _long_run(
    values: Values, edges: Ints, chances: Numbers, factor: Callable[..., Solve]
) -> LongRun:
    board, roots, label = values.graph.board, values.graph.roots[:-1], values.parts.label
    sources, targets, closed = (
        board.source[edges],
        board.target[edges],
        np.flatnonzero(values.closed),
    )
    anchors = closed[np.unique(label[closed], return_index=True)[1]]
    onward = (targets != END) & ~np.isin(targets, anchors)
    solve = factor(board.size, targets[onward], sources[onward], chances[onward])

    def visits_from(nodes: Ints) -> Numbers:
        starts = np.zeros(board.size, chances.dtype)
        starts[nodes] = 1
        return solve(starts)

    time = visits_from(np.array([0]))
    if len(anchors):
        home = np.isin(targets, anchors)
        arrivals, lap_times = np.zeros((2, label.max() + 1), chances.dtype)
        np.add.at(arrivals, label[targets[home]], time[sources[home]] * chances[home])
        time, inside = visits_from(anchors), roots[values.closed[roots]]
        np.add.at(lap_times, label[inside], time[inside])
        time[closed] *= arrivals[label[closed]] / lap_times[label[closed]]
    else:
        time /= time[roots].sum()
    shifts = np.array([payoff.shift for payoff in board.payoffs], chances.dtype)
    per_step = (time[sources] * chances * shifts[board.payoff[edges]]).sum(keepdims=True).item()
    shares = {state: share for state, share in enumerate(time[roots].tolist()) if share > 0}
    return LongRun(shares, per_step, not len(anchors))


def _exactly(size: int, rows: Ints, columns: Ints, chances: Numbers) -> Solve:
    weights: list[Row] = [{} for _ in range(size)]
    for row, column, chance in zip(rows.tolist(), columns.tolist(), chances, strict=True):
        weights[row][column] = weights[row].get(column, ZERO) + to_fmpq(chance)
    equations = Equations(weights, Budget(SOLVER_STEPS.value / 20))
    return lambda starts: np.array([*map(to_fraction, equations.solve([*map(to_fmpq, starts)]))])


def _in_floats(size: int, rows: Ints, columns: Ints, chances: Numbers) -> Solve:
    from oddsmith.engine.sparse import solver

    return solver(size, rows, columns, chances)
