"""The share of its time that a game spends in each state, in the long run.

The shares p of a closed class solve p = p P, and add up to 1. Each class is cut at one node: the
visits in one lap from that node back to it are then this stationary distribution, up to scale.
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
from oddsmith.engine.play.chain import Play
from oddsmith.engine.sparse import solver
from oddsmith.limits import SOLVER_STEPS

Numbers = NDArray[Any]  # of fractions or of floats
Solve = Callable[[Numbers], Numbers]

_LARGEST_EXACT = 50_000  # edges


@dataclass(frozen=True)
class TimeShares:
    """For a game that always ends, this is over many games played one after another."""

    shares: dict[int, Fraction | float]  # by state; they add up to the chance of never ending
    per_step: Fraction | float  # what is gained from one state to the next, on average
    ends: bool


def time_shares(play: Play, roots: Ints, exact: bool) -> TimeShares | None:
    """Time is counted in visits to `roots`. None if the game is large and mixes too slowly."""
    board = play.board
    edges = np.flatnonzero(play.parts.reached[board.source])
    if exact and len(edges) <= _LARGEST_EXACT:
        with suppress(OverBudgetError):
            chances = np.array(board.chances)[board.chance[edges]]
            return _shares(play, roots, edges, chances, _exactly)
    with suppress(OverBudgetError, RuntimeError):
        return _shares(play, roots, edges, board.float_chances()[edges], solver)
    return None


def _shares(
    play: Play, roots: Ints, edges: Ints, chances: Numbers, factor: Callable[..., Solve]
) -> TimeShares:
    board, label, closed = play.board, play.parts.label, np.flatnonzero(play.closed)
    sources, targets = board.source[edges], board.target[edges]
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
        time, inside = visits_from(anchors), roots[play.closed[roots]]
        np.add.at(lap_times, label[inside], time[inside])
        time[closed] *= arrivals[label[closed]] / lap_times[label[closed]]
    else:
        time /= time[roots].sum()
    shifts = np.array([payoff.shift for payoff in board.payoffs], chances.dtype)
    per_step = (time[sources] * chances * shifts[board.payoff[edges]]).sum(keepdims=True).item()
    shares = {state: share for state, share in enumerate(time[roots].tolist()) if share > 0}
    return TimeShares(shares, per_step, not len(anchors))


def _exactly(size: int, rows: Ints, columns: Ints, chances: Numbers) -> Solve:
    weights: list[Row] = [{} for _ in range(size)]
    for row, column, chance in zip(rows.tolist(), columns.tolist(), chances, strict=True):
        weights[row][column] = weights[row].get(column, ZERO) + to_fmpq(chance)
    equations = Equations(weights, Budget(SOLVER_STEPS.value / 20))
    return lambda starts: np.array([*map(to_fraction, equations.solve([*map(to_fmpq, starts)]))])
