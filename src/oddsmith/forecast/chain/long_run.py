"""Where a chain spends its time in the long run, and what follows from that.

The stationary distribution solves s = s P, where P holds the chances of going from state to state.
The true rate is the sum of s[i] h[i], where h[i] is the chance of a hit from state i.

The method is the state reduction of Grassmann, Taksar and Heyman, which never subtracts. It needs
no convergence, so decks are no trouble. A state that is left with no way out stands for a closed
class, which is how a machine that can settle in several places is handled. A large machine
whose states are all tangled together, as when it remembers its last 12 draws, is too slow to
reduce, and is followed until it settles.

`engine.play.stationary` would not do here: its floats overflow on a state as rare as the end of a
long pity timer, and its fractions load flint, which a small forecast should not wait for.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from functools import partial
from heapq import heapify, heappop, heappush
from math import log2
from typing import Generic, TypeVar

import numpy as np

from oddsmith.forecast.chain.markov import HitChain
from oddsmith.forecast.chain.walks import same_shape
from oddsmith.forecast.chain.work import ARRAY_CALL, Work, in_fractions, optional, required

N = TypeVar("N", Fraction, Decimal)

_START = -1  # an extra state, which leads to the start states
_DECIMAL_COST = 400
_FRACTION_COST = 1_500
_STILL = 1e-30  # a change too small to wait for
_DRAINED = 1e-22  # all that is left by then in a state that is only passed through
_STEPS_A_LOOK = 8


@dataclass(frozen=True)
class SteadyState:
    rate: Fraction | float
    predictability: Fraction | float
    surprise: float  # bits of entropy in a hit or miss, for someone who knows the state
    mean_wait: Fraction | float | None
    after_hit: Mapping[int, Fraction | float]  # the state that a typical hit leads to
    shares: Mapping[int, Fraction | float]  # of all draws, the share made from each state


def long_run(chain: HitChain, exact: bool = False) -> SteadyState:
    def reduced(number: Callable[[Fraction], N], work: Work) -> SteadyState:
        work.spend(8 * len(chain) * _cost(number(Fraction(0))))
        return _averages(chain, _Reduction(chain, number, work).closed_classes(), number, work)

    def followed(work: Work) -> SteadyState:
        return _averages(chain, [_settled_shares(chain, work)], _decimal, work)

    if chain.exact and (found := in_fractions(partial(reduced, Fraction), exact)):
        return found
    # Decimals, since a state can be 10^1000 times rarer than another and floats would overflow.
    with localcontext(Context(prec=28, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        return optional(partial(reduced, _decimal)) or required(
            followed, "Finding the true hit rate", "Give the randomizer fewer states."
        )


def _settled_shares(chain: HitChain, work: Work) -> dict[int, Decimal]:
    """Standing still half of the time leaves the shares as they are, and damps any cycle."""
    arrivals, where = (chain.hits + chain.misses).T.tocsr(), chain.vector(chain.start)
    while True:
        work.spend(_STEPS_A_LOOK * (2 * arrivals.nnz + 4 * len(chain) + 2 * ARRAY_CALL))
        before = where
        for _ in range(_STEPS_A_LOOK):
            where = (where + arrivals @ where) / 2
        if same_shape(before, where, _STILL):
            where /= where.sum()
            return {int(s): Decimal(where[s]) for s in np.flatnonzero(where > _DRAINED)}


def _decimal(chance: Fraction) -> Decimal:
    return Decimal(chance.numerator) / chance.denominator


def _averages(
    chain: HitChain, classes: Iterable[Mapping[int, N]], number: Callable[[Fraction], N], work: Work
) -> SteadyState:
    zero = number(Fraction(0))
    rate = guessed = hitting = zero
    surprise = 0.0
    landings: dict[int, N] = defaultdict(lambda: zero)
    times: dict[int, Fraction | float] = {}
    for shares in classes:
        for state, share in shares.items():
            times[state] = _plain(share)
            work.spend(4 * _cost(share))
            hits = [(chance, to) for chance, hit, to in chain.moves[state] if hit]
            chance = sum((chance for chance, _ in hits), Fraction(0))
            rate += share * number(chance)
            guessed += share * number(max(chance, 1 - chance))
            surprise += float(share) * entropy_of(chance)
            hitting += share if chain.hopeful[state] else zero
            for chance, to in hits:
                landings[to] += share * number(chance)
    after_hit = {state: _plain(share / rate) for state, share in landings.items()}
    mean_wait = _plain(hitting / rate) if rate else None
    return SteadyState(_plain(rate), _plain(guessed), surprise, mean_wait, after_hit, times)


def _plain(value: Fraction | Decimal) -> Fraction | float:
    return value if isinstance(value, Fraction) else float(value)


def entropy_of(chance: Fraction) -> float:
    return sum(-p * log2(p) for p in (float(chance), float(1 - chance)) if p)


def _cost(value: Fraction | Decimal) -> float:
    if isinstance(value, Decimal):
        return _DECIMAL_COST
    return _FRACTION_COST * (1 + (value.denominator.bit_length() / 600) ** 2)


class _Reduction(Generic[N]):
    """Takes states out one at a time, joining each way in to each way out."""

    def __init__(self, chain: HitChain, number: Callable[[Fraction], N], work: Work) -> None:
        self.work = work
        self.zero: N = number(Fraction(0))
        self.onward: dict[int, dict[int, N]] = {s: {} for s in range(_START, len(chain))}
        self.sources: list[set[int]] = [set() for _ in chain.moves]
        for state, chance in chain.start.items():
            self._join(_START, state, number(chance))
        for state, row in enumerate(chain.moves):
            for chance, _, to in row:
                self._join(state, to, number(chance))

    def closed_classes(self) -> list[dict[int, N]]:
        """For each place where the chain can settle, the share of all time spent in each state."""
        removed = self._remove_all()
        endings = self.onward[_START]
        classes = {last: {last: self.zero + 1} for last in endings}
        home = {last: last for last in endings}
        for state, inflow in reversed(removed):
            # A state that is only passed through on the way to settling has no such source.
            if sources := [source for source in inflow if source in home]:
                home[state] = home[sources[0]]
                visits = classes[home[state]]
                self.work.spend(2 * len(sources) * _cost(visits[sources[0]]))
                visits[state] = sum((visits[s] * inflow[s] for s in sources), self.zero)
        return [self._scaled(classes[last], chance) for last, chance in endings.items()]

    def _scaled(self, visits: dict[int, N], chance: N) -> dict[int, N]:
        scale = chance / sum(visits.values(), self.zero)
        return {state: count * scale for state, count in visits.items()}

    def _remove_all(self) -> list[tuple[int, dict[int, N]]]:
        """Those that make the fewest new links go first (Markowitz's rule), then the deepest."""
        queue = [(self._links(state), -state) for state in range(len(self.sources))]
        heapify(queue)
        removed = []
        while queue:
            links, negated = heappop(queue)
            if self._links(-negated) > links:
                heappush(queue, (self._links(-negated), negated))
            elif self.onward[-negated]:
                # This is the cheapest state left, so the rest will cost about this or more.
                self.work.foresee(len(queue) * links * _cost(self.zero) / 2)
                removed.append((-negated, self._remove(-negated)))
        return removed

    def _links(self, state: int) -> int:
        return len(self.sources[state]) * len(self.onward[state])

    def _remove(self, state: int) -> dict[int, N]:
        """Gives the visits to this state that each visit to another brings about."""
        leaving = sum(self.onward[state].values(), self.zero)
        self.work.spend(2 * self._links(state) * _cost(next(iter(self.onward[state].values()))))
        ways_out = self.onward.pop(state)
        for to in ways_out:
            self.sources[to].remove(state)
        inflow = {s: self.onward[s].pop(state) / leaving for s in self.sources[state]}
        for source, visits in inflow.items():
            for to, chance in ways_out.items():
                self._join(source, to, visits * chance)
        return inflow

    def _join(self, source: int, to: int, chance: N) -> None:
        if source != to:
            row = self.onward[source]
            row[to] = row[to] + chance if to in row else chance
            self.sources[to].add(source)
