"""The expected reward of a Markov chain over any number of draws, in floats that do not drift.

From a start vector s, with moves P and a score r for each state, it is s (I + P + ... + P^(n-1)) r.

A small chain has its matrix squared, with the rows brought back to their known totals each time.
A large one is followed until the shape of its distribution settles, after which the rest is a
geometric series. Nothing is subtracted, so a tiny score keeps its digits. A cyclic chain, such as
a deck, is taken one phase at a time, so its matrix is only as wide as the first phase.
"""

import cmath
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oddsmith.forecast.chain.markov import Floats
from oddsmith.forecast.chain.work import ARRAY_CALL, Work

_SETTLED = 1e-13
_SPENT = 1e-18  # a share of the score, too small for what is still walking to change it
_SMALLEST = 1e-300
_QUICK_SQUARING = 3e6
_WIDEST_DENSE = 5e7  # entries in one array


class Walk:
    """`moves[i, j]` is the chance of a step from i to j, and a step from i scores `scores[i]`.

    If scoring `ends` the walk, a row and its score add up to 1. Otherwise each row does alone.
    Moves and scores may be complex, to give a generating function.
    """

    def __init__(
        self,
        start: Floats,
        moves: csr_array,
        scores: NDArray[Any],
        phases: NDArray[np.intp],
        ends: bool,
    ) -> None:
        order = np.argsort(phases, kind="stable")
        edges = np.cumsum([0, *np.bincount(phases)])
        spans = [slice(low, high) for low, high in pairwise(edges)]
        arrivals = csr_array(moves.T)
        if len(spans) > 1:
            arrivals = arrivals[order][:, order]
        self.ends = ends
        self.start = start[order[spans[0]]]
        self.stages = [
            (arrivals[after, before], scores[order[before]])
            for before, after in pairwise([*spans, spans[0]])
        ]
        self.widest = int(np.diff(edges).max())
        self.product_cost = 4 if np.iscomplexobj(scores) else 1
        self.links = self.product_cost * moves.nnz + len(phases)
        self.lap_cost = 2 * self.links + (len(spans) + 1) * ARRAY_CALL

    def score(self, steps: int, work: Work) -> complex:
        laps, rest = divmod(steps, len(self.stages))
        where, score, laps = self._follow(laps, self._patience(laps, work), work)
        if laps:
            work.spend(self._squaring_cost(laps))
            where, more = self._square(where, laps)
            score += more
        work.spend(self.lap_cost)
        return score + complex(self._advance(where, rest)[1])

    def _advance(self, where: Floats, stages: int | None = None) -> tuple[Floats, Floats]:
        """One lap, or the first stages of one. `where` may hold a column for each of many walks."""
        score = np.zeros(where.shape[1:])
        for arrivals, scores in self.stages[:stages]:
            score = score + scores @ where
            where = arrivals @ where
        return where, score

    def _squaring_cost(self, laps: int) -> float:
        width = len(self.start)
        if width * self.widest > _WIDEST_DENSE:
            return inf
        return width * self.links + laps.bit_length() * (
            self.product_cost * width**3 / 10 + 3 * ARRAY_CALL
        )

    def _patience(self, laps: int, work: Work) -> float:
        """How many laps to follow in the hope of settling: as many as squaring would cost."""
        cost = self._squaring_cost(laps)
        if cost < min(_QUICK_SQUARING + 3 * self.lap_cost, laps * self.lap_cost):
            return 0
        if not work.affords(cost):
            return inf
        return min(cost, work.allowance - work.spent - cost) / self.lap_cost - 2

    def _follow(self, laps: int, patience: float, work: Work) -> tuple[Floats, complex, int]:
        """Where the walk is, its score and the laps still to go, when patience runs out."""
        where, score = self.start, 0j
        for left in range(laps - 1, -1, -1):
            if laps - left > patience:
                return where, score, left + 1
            work.spend(self.lap_cost)
            before, (where, gained) = where, self._advance(where)
            score += complex(gained)
            if self.ends and np.abs(where).sum() <= _SPENT * abs(score):
                break
            # Looking costs more than a short lap does.
            due = len(self.stages) > 8 or left % 8 == 0
            if due and left and same_shape(before, where, _SETTLED * abs(score) / left**2):
                where, more = self._extrapolate(where, complex(gained / before.sum()), left)
                return where, score + more, 0
        return where, score, 0

    def _extrapolate(self, where: Floats, gain: complex, laps: int) -> tuple[NDArray[Any], complex]:
        if not self.ends:
            return where, gain * laps
        decay = laps * log1p(-gain)
        return where * cmath.exp(decay), -expm1(decay) * complex(where.sum())

    def _square(self, where: Floats, laps: int) -> tuple[Floats, complex]:
        arrivals, scores = self._advance(np.eye(len(where)))
        score = 0j
        while laps:
            self._restore_totals(arrivals, scores)
            laps, odd = divmod(laps, 2)
            if odd:
                score += complex(scores @ where)
                where = arrivals @ where
            if laps:
                scores = scores + scores @ arrivals
                arrivals = arrivals @ arrivals
        return where, score

    def _restore_totals(self, arrivals: Floats, scores: Floats) -> None:
        """Left alone, an error in a total would double with every squaring."""
        totals = arrivals.sum(axis=0)
        known = 1 - scores if self.ends else 1.0
        # Below a half, the sum is the more accurate of the two and soon decays to nothing.
        arrivals *= np.divide(known, totals, out=np.ones_like(totals), where=abs(totals) > 0.5)


def same_shape(before: Floats, after: Floats, negligible: float) -> bool:
    """Whether one is a multiple of the other, in every entry that could affect the score."""
    if not before.sum():
        return False
    scaled = before * (after.sum() / before.sum())
    return bool(np.all(abs(after - scaled) <= _SETTLED * abs(after) + max(negligible, _SMALLEST)))


def log1p(small: complex) -> complex:
    """The logarithm of 1 + small, with no digits lost. `cmath` lacks it, and NumPy's loses them."""
    if abs(small) < 0.5:
        return 2 * cmath.atanh(small / (2 + small))
    return cmath.log(1 + small or _SMALLEST)


def expm1(small: complex) -> complex:
    """The inverse of `log1p`."""
    if abs(small) < 0.5:
        return 2 * cmath.exp(small / 2) * cmath.sinh(small / 2)
    return cmath.exp(small) - 1
