"""Runs of misses: the chance of one, how many to expect, and how long the longest is.

A run that crosses a reshuffle counts like any other.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from oddsmith.forecast.chain import exact as rational
from oddsmith.forecast.chain.counts import (
    PERCENTILES,
    Chance,
    CountDistribution,
    Percentiles,
    distribution_of,
)
from oddsmith.forecast.chain.markov import Floats, HitChain
from oddsmith.forecast.chain.renewal import fresh_starts
from oddsmith.forecast.chain.run_embedding import Pairs, cost_to_build
from oddsmith.forecast.chain.waits import NEGLIGIBLE, Wait, wait_from
from oddsmith.forecast.chain.walks import Walk
from oddsmith.forecast.chain.work import ARRAY_CALL, Work, in_fractions

ERROR = 1e-9  # relative, of any chance or expected count that is a float

_FEW_DRAWS = 100  # beyond this, fractions are too long to be wanted unless they are asked for
_FEW_STATES = 100
_PAIRS_TO_SWEEP = 3e6


class Runs:
    """What one player meets in `draws` draws from a fresh start."""

    def __init__(
        self, chain: HitChain, draws: int, exact: bool = False, asked: Percentiles = PERCENTILES
    ) -> None:
        self.chain, self.draws, self.exact, self.asked = chain, draws, exact, asked
        self.most = draws if chain.longest is None else min(draws, chain.longest)
        self._start = chain.vector(chain.start)
        self._wait, self._wait_reach = Wait(np.zeros(1), np.ones(1)), 0

    def chance(self, run: int, work: Work) -> Chance:
        """Of at least one run of `run` or more misses."""
        found = self._fraction(rational.chance_of_run, run)
        return self._float_chance(run, work) if found is None else found

    def expected(self, run: int, work: Work) -> Chance:
        """The number of such runs, each counted once however long it goes on."""
        found = self._fraction(rational.expected_runs, run)
        return self._float_expected(run, work) if found is None else found

    def longest(self, work: Work) -> CountDistribution:
        """The distribution of the longest run."""
        if not self.chain.hits.nnz:
            return distribution_of(
                lambda run: Fraction(run <= self.draws), self.draws, 1, None, self.asked
            )
        if self._tries_fractions and (found := in_fractions(self._exact_longest, self.exact)):
            return found

        def at_least(run: int) -> float:
            return float(not run) if not 0 < run <= self.most else self._float_chance(run, work)

        return distribution_of(at_least, self.most, self._points, None, self.asked)

    @property
    def _points(self) -> int:
        """How many lengths of run are worth a forecast each."""
        if self.chain.renews or self.chain.longest is None:
            return 100
        return int(np.clip(_PAIRS_TO_SWEEP / (len(self.chain) * (self.most + 1)), 12, 100)) * 2

    @property
    def _tries_fractions(self) -> bool:
        return self.chain.exact and (self.exact or self.draws <= _FEW_DRAWS)

    def _fraction(
        self, method: Callable[[HitChain, int, int, Work], Fraction], run: int
    ) -> Fraction | None:
        if run > self.most:
            return Fraction(0)
        if not self.chain.hits.nnz:
            return Fraction(1)
        if not self._tries_fractions:
            return None
        return in_fractions(lambda work: method(self.chain, run, self.draws, work), self.exact)

    def _exact_longest(self, work: Work) -> CountDistribution:
        def at_least(run: int) -> Fraction:
            if not 0 < run <= self.most:
                return Fraction(not run)
            return rational.chance_of_run(self.chain, run, self.draws, work)

        return distribution_of(at_least, self.most, self._points, None, self.asked)

    def _float_chance(self, run: int, work: Work) -> float:
        if self.chain.renews:
            wait = self._wait_as_far_as(run, work)
            if not (lost := _entry(wait.lasts, run)):
                return 0.0
            starts = fresh_starts(wait.ends[: run + 1], lost, self.draws - run, work)
            if starts is not None:
                return min(1.0, lost * starts)
        return min(1.0, Pairs(self.chain, run, work).stopped(self.draws, 1.0, work).real)

    def _float_expected(self, run: int, work: Work) -> float:
        """A run opens at the first draw or just after a hit, with room left to reach its length."""
        chain = self.chain
        if chain.renews and len(chain) > _FEW_STATES and chain.longest is not None:
            waits = wait_from(chain, self._start, self.draws, NEGLIGIBLE, work)
            starts = fresh_starts(waits.ends, waits.lasts[-1], self.draws - run, work)
            if starts is not None:
                return _entry(self._wait_as_far_as(run, work).lasts, run) * starts
        if not (opens := self._all_miss(run, work)).any():
            return 0.0
        work.spend(cost_to_build(chain, chain.hits.nnz + chain.misses.nnz))
        walk = Walk(self._start, chain.hits + chain.misses, chain.hits @ opens, chain.phases, False)
        return float(self._start @ opens) + walk.score(self.draws - run, work).real

    def _wait_as_far_as(self, run: int, work: Work) -> Wait:
        if run > self._wait_reach:
            self._wait = wait_from(self.chain, self._start, 2 * run, 0, work)
            self._wait_reach = 2 * run
        return self._wait

    def _all_miss(self, run: int, work: Work) -> Floats:
        """From each state, the chance that the next `run` draws all miss."""
        misses, chances = self.chain.misses, np.ones(len(self.chain))
        if len(self.chain) <= _FEW_STATES:
            return np.asarray(np.linalg.matrix_power(misses.toarray(), run) @ chances)
        for _ in range(run):
            work.spend(3 * misses.nnz + ARRAY_CALL)
            if not (chances := misses @ chances).any():
                break
        return chances


def _entry(chances: Floats, index: int) -> float:
    return float(chances[index]) if index < len(chances) else 0.0
