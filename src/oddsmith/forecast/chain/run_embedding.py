"""Runs by finite Markov chain embedding: each state is paired with the misses in a row so far.

A hit takes (m, state) to (0, next state) and a miss to (m + 1, next state). The chance of a run of
k is then the chance of reaching m = k, which `walks.py` adds up.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from oddsmith.forecast.chain.markov import HitChain
from oddsmith.forecast.chain.walks import Walk
from oddsmith.forecast.chain.work import ARRAY_CALL, Work

_LINK_COST = 70
_PAIR_BYTES = 250


class Pairs:
    """The pairs that can happen. If `counting`, they go on past a run, to meet the next one."""

    def __init__(self, chain: HitChain, run: int, work: Work, *, counting: bool = False) -> None:
        pairs = _reachable(chain, run, counting, work)
        streaks, states = np.divmod(pairs, len(chain))
        links = (np.diff(chain.hits.indptr) + np.diff(chain.misses.indptr))[states].sum()
        self._cost = cost_to_build(chain, int(links))
        work.foresee(self._cost)
        hits, misses = chain.hits[states].tocoo(), chain.misses[states].tocoo()
        after = streaks[misses.row] + 1
        onward = np.searchsorted(pairs, np.minimum(after, run) * len(chain) + misses.col)
        completes = after == run
        self._ending = np.bincount(misses.row, misses.data * completes, len(pairs))
        kept = ~completes | counting
        self._sources = np.concatenate([hits.row, misses.row[kept]])
        self._targets = np.concatenate([np.searchsorted(pairs, hits.col), onward[kept]])
        self._chances = np.concatenate([hits.data, misses.data[kept]])
        self._completes = np.concatenate([np.zeros(hits.nnz, bool), completes[kept]])
        self._start = np.where(streaks == 0, chain.vector(chain.start)[states], 0)
        self._phases = chain.phases[states]

    def stopped(self, draws: int, stop: complex, work: Work) -> complex:
        """The chance that a player stops, if each run stops them with a chance of `stop`.

        That is 1 - G(1 - stop), where G is the generating function of their number of runs.
        """
        work.spend(self._cost)
        chances = np.where(self._completes, (1 - stop) * self._chances, self._chances)
        moves = csr_array((chances, (self._sources, self._targets)), shape=(len(self._start),) * 2)
        return Walk(self._start, moves, stop * self._ending, self._phases, True).score(draws, work)


def cost_to_build(chain: HitChain, links: int) -> float:
    """Of a walk over this chain, or over its pairs."""
    return _LINK_COST * links + 10 * ARRAY_CALL * (int(chain.phases.max()) + 10)


def _reachable(chain: HitChain, run: int, counting: bool, work: Work) -> NDArray[np.intp]:
    """In order, each as `misses * len(chain) + state`."""
    work.spend(run * (2 * (chain.misses.nnz + len(chain)) + 2 * ARRAY_CALL))
    arrivals = chain.misses.T.tocsr()
    reached = chain.vector(chain.start) > 0
    reached[chain.hits.indices] = True
    pairs, count = [], 0
    for misses in range(run):
        pairs.append(misses * len(chain) + np.flatnonzero(reached))
        count += len(pairs[-1])
        work.hold(_PAIR_BYTES * count)
        reached = arrivals @ reached > 0
    if counting:
        # A run that has been counted stays at `run` misses, in any state, until the next hit.
        pairs.append(run * len(chain) + np.flatnonzero(arrivals.sum(axis=1)))
    return np.concatenate(pairs)
