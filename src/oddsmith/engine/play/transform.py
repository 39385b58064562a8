"""Percentiles of a total that is too long either to list or to sample, from its Laplace transform.

With Y the total, x(s) = E[exp(-s Y)] from each node solves one linear system, in which an edge
that adds y has its chance multiplied by exp(-s y). The chance that Y <= t has the transform
x(s) / s, which is inverted by Abate and Whitt's Euler method. It smooths over the steps of a
distribution, which hardly matters when there are so many.
"""

from collections.abc import Sequence
from math import comb, exp, pi

import numpy as np

from oddsmith.engine.model import END, to_float
from oddsmith.engine.play.chain import Play
from oddsmith.engine.sparse import solver

_MOST_NODES = 5000
_DAMPING, _TERMS, _AVERAGED = 16.0, 10, 9  # the error of a smooth chance is about exp(-16)
_WIDENINGS, _STEPS = 40, 12


def smooth_percentiles(play: Play, mean: float, shares: Sequence[float]) -> list[float] | None:
    """None unless the game is small, always ends, and only ever adds, or only ever subtracts."""
    board, sign = play.board, 1 if mean > 0 else -1
    payoffs = board.payoffs_on(play.parts.reached[board.source])
    if play.parts.reached.sum() > _MOST_NODES or play.closed.any() or not mean:
        return None
    if any(payoff.scale not in (0, 1) or sign * payoff.shift < 0 for payoff in payoffs):
        return None
    if not all(0 < share < 1 for share in shares):
        return None
    total = _Total(play, sign)
    return [sign * total.reaching(x if sign > 0 else 1 - x, abs(mean)) for x in shares]


class _Total:
    def __init__(self, play: Play, sign: int) -> None:
        board, place = play.board, np.cumsum(play.parts.reached) - 1
        edges = play.parts.reached[board.source]
        shifts = np.array([sign * to_float(payoff.shift) for payoff in board.payoffs])
        self.adds, self.chances = shifts[board.payoff[edges]], board.float_chances()[edges]
        self.source, self.target = place[board.source[edges]], place[board.target[edges]]
        self.ends, self.size = board.target[edges] == END, int(place[-1]) + 1

    def transform(self, s: complex) -> complex:
        """The real and imaginary parts are solved together, as one system of twice the size."""
        size, weights, onward = self.size, self.chances * np.exp(-s * self.adds), ~self.ends
        row, column, weight = self.source[onward], self.target[onward], weights[onward]
        rows = np.concatenate([row, row, row + size, row + size])
        columns = np.concatenate([column, column + size, column, column + size])
        entries = np.concatenate([weight.real, -weight.imag, weight.imag, weight.real])
        last = weights * self.ends
        constants = [np.bincount(self.source, part, size) for part in (last.real, last.imag)]
        x = solver(2 * size, rows, columns, entries)(np.concatenate(constants))
        return complex(x[0], x[size])

    def at_most(self, total: float) -> float:
        points = (
            complex(_DAMPING, 2 * pi * k) / (2 * total) for k in range(_TERMS + _AVERAGED + 1)
        )
        terms = [(-1) ** k * (self.transform(s) / s).real for k, s in enumerate(points)]
        sums = np.cumsum(terms)[_TERMS:] - terms[0] / 2
        weights = [comb(_AVERAGED, k) / 2**_AVERAGED for k in range(_AVERAGED + 1)]
        return exp(_DAMPING / 2) / total * float(sums @ weights)

    def reaching(self, share: float, guess: float) -> float:
        """The total that has this chance at or below it: bracketed, then by false position."""
        near, short = guess, self.at_most(guess) - share
        for _ in range(_WIDENINGS):
            far = near * (3 if short < 0 else 1 / 3)
            if (over := self.at_most(far) - share) * short <= 0:
                break
            near, short = far, over
        else:
            return 0.0  # that much of the chance is on a total of nothing
        for _ in range(_STEPS):
            between = far - over * (far - near) / (over - short)
            if abs(miss := self.at_most(between) - share) < 1e-4 * min(share, 1 - share):
                break
            near, short = (far, over) if miss * over < 0 else (near, short / 2)
            far, over = between, miss
        return between
