"""How many tries it takes to get a hit, or several."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import expm1, log, sqrt
from typing import NamedTuple

import numpy as np

from oddsmith.forecast.chain import exact as rational
from oddsmith.forecast.chain.counts import Chance, CountDistribution, Percentiles, distribution_of
from oddsmith.forecast.chain.long_run import SteadyState
from oddsmith.forecast.chain.markov import Floats, HitChain
from oddsmith.forecast.chain.renewal import convolve
from oddsmith.forecast.chain.work import ARRAY_CALL, Work, in_fractions

NEGLIGIBLE = 1e-18

_FEW_STATES = 16
_ENTRY_BYTES = 100  # with the arrays that are made from it
_POINTS = 1000
_FFT_NOISE = 1e-14


class Wait(NamedTuple):
    """The chance that the first hit is at draw n, and that the first n draws all miss."""

    ends: Floats
    lasts: Floats


def wait_from(chain: HitChain, start: Floats, draws: float, floor: float, work: Work) -> Wait:
    """As far as `draws`, or until the chance of waiting any longer is down to `floor`."""
    measures = np.stack([chain.hit_chances, np.ones(len(chain))])
    if chain.is_ladder:
        lasts = np.cumprod(np.append(1, chain.misses @ measures[1]))
        ending = lasts[:-1] * chain.hit_chances
    else:
        follow = _misses_by_doubling if len(chain) <= _FEW_STATES else _misses_one_by_one
        ending, lasts = follow(chain, start, measures, draws, floor, work)
    length = int(min(draws, int(np.count_nonzero(lasts > floor)), len(lasts) - 1)) + 1
    return Wait(np.concatenate([[0], ending[: length - 1]]), lasts[:length])


def _misses_by_doubling(
    chain: HitChain, start: Floats, measures: Floats, draws: float, floor: float, work: Work
) -> Floats:
    where, leap = start[:, None], chain.misses.T.toarray()
    while where.shape[1] <= draws and where[:, -1].sum() > floor:
        work.hold(_ENTRY_BYTES * where.size)
        work.spend(20 * where.size + ARRAY_CALL)
        where, leap = np.hstack([where, leap @ where]), leap @ leap
    return measures @ where


def _misses_one_by_one(
    chain: HitChain, start: Floats, measures: Floats, draws: float, floor: float, work: Work
) -> Floats:
    arrivals, where = chain.misses.T.tocsr(), start
    columns = [measures @ where]
    while len(columns) <= draws and columns[-1][1] > floor:
        work.spend(3 * (arrivals.nnz + len(chain)) + ARRAY_CALL)
        where = arrivals @ where
        columns.append(measures @ where)
    return np.array(columns).T


class TriesTail(NamedTuple):
    """The chance of needing each count of tries or more. Past `most`, it is of never ending."""

    at_least: Callable[[int], Chance]
    most: int
    mean: Chance | None

    def distribution(self, asked: Percentiles) -> CountDistribution:
        return distribution_of(self.at_least, self.most, _POINTS, self.mean, asked)

    def unluckiest(self, players: int) -> int | None:
        """The median of the most that any needs: the least n with P(n or fewer)^N >= 1/2."""
        beyond = -expm1(-log(2) / players)
        count = bisect_left(
            range(self.most + 1), True, key=lambda n: self.at_least(n + 1) <= beyond
        )
        return count if count <= self.most else None


def wait_between_hits(chain: HitChain, settled: SteadyState, exact: bool, work: Work) -> TriesTail:
    """From one hit to the next, in the long run."""
    wait = wait_from(chain, chain.vector(settled.after_hit), np.inf, NEGLIGIBLE, work)
    return _tail(chain, settled.after_hit, 1, _Tries(0, wait.ends), settled.mean_wait, exact)


def tries_for(
    chain: HitChain, settled: SteadyState, hits: int, exact: bool, work: Work
) -> TriesTail:
    """From a fresh start until that many hits."""
    if chain.renews and chain.hopeful.all() and settled.mean_wait:
        wait = wait_from(chain, chain.vector(chain.start), np.inf, NEGLIGIBLE, work)
        tries = _sum_of_waits(_Tries(0, wait.ends), hits, work)
        return _tail(chain, chain.start, hits, tries, hits * settled.mean_wait, exact)
    tries = _count_hits(chain, hits, work)
    mean = tries.fewest + float(tries.chances @ np.arange(len(tries.chances)))
    return _tail(chain, chain.start, hits, tries, None if tries.never else mean, exact)


class _Tries(NamedTuple):
    fewest: int
    chances: Floats
    never: float = 0.0


def _sum_of_waits(wait: _Tries, count: int, work: Work) -> _Tries:
    work.hold(_ENTRY_BYTES * _width_of_sum(wait.chances, count))
    total = wait
    for bit in f"{count:b}"[1:]:
        total = _add(total, total, work)
        if bit == "1":
            total = _add(total, wait, work)
    return total


def _width_of_sum(chances: Floats, count: int) -> float:
    """About how many totals of that many waits have any weight, erring low."""
    lengths = np.arange(len(chances))
    variance = float(chances @ (lengths - chances @ lengths) ** 2)
    return min(10 * sqrt(variance * count), count * len(chances))


def _add(first: _Tries, second: _Tries, work: Work) -> _Tries:
    chances = convolve(first.chances, second.chances, work)
    low, high = np.flatnonzero(chances > _FFT_NOISE * chances.max())[[0, -1]]
    kept = chances[low : high + 1].clip(0)
    return _Tries(first.fewest + second.fewest + int(low), kept / kept.sum())


def _count_hits(chain: HitChain, hits: int, work: Work) -> _Tries:
    """Follows (state, hits so far), with a column for each count that still has any weight."""
    on_hit, on_miss = chain.hits.T.tocsr(), chain.misses.T.tocsr()
    where, fewest = chain.vector(chain.start)[:, None], 0
    hopeless = np.flatnonzero(~chain.hopeful)
    finished, never = [0.0], 0.0
    work.spend(hits * ARRAY_CALL)
    while True:
        never += float(where[hopeless].sum())
        where[hopeless] = 0
        if not len(live := np.flatnonzero(where.sum(axis=0) > NEGLIGIBLE)):
            return _Tries(0, np.array(finished), never)
        where, fewest = where[:, live[0] : live[-1] + 1], fewest + int(live[0])
        work.spend(4 * (on_hit.nnz + on_miss.nnz + len(chain)) * where.shape[1] + 5 * ARRAY_CALL)
        after = np.zeros((len(chain), where.shape[1] + 1))
        after[:, :-1] = on_miss @ where
        after[:, 1:] += on_hit @ where
        where = after[:, : hits - fewest]
        finished.append(float(after[:, hits - fewest :].sum()))


def _tail(
    chain: HitChain,
    start: Mapping[int, Chance],
    hits: int,
    tries: _Tries,
    mean: Chance | None,
    exact: bool,
) -> TriesTail:
    most = tries.fewest + len(tries.chances) - 1
    fractions = {state: p for state, p in start.items() if isinstance(p, Fraction)}
    if chain.exact and len(fractions) == len(start):
        waiting = in_fractions(
            lambda work: rational.still_waiting(chain, fractions, hits, most, work), exact
        )
        if waiting:
            mean = mean if waiting[-1] else sum(waiting, Fraction(0))
            return TriesTail(lambda n: waiting[min(max(n - 1, 0), most)], most, mean)
    onward = np.append(np.cumsum(tries.chances[::-1])[::-1], 0) + tries.never

    def at_least(count: int) -> float:
        beyond = count - tries.fewest
        return min(1.0, float(onward[min(beyond, len(onward) - 1)])) if beyond > 0 else 1.0

    return TriesTail(at_least, most, mean)
