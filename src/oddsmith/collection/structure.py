"""A collection made of separate rolls, whose chances of being finished simply multiply."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import comb, prod

import numpy as np
from numpy.polynomial import Chebyshev

from oddsmith.collection.needs import RepeatedRoll
from oddsmith.collection.outlook import Floats, Outlook, Runs
from oddsmith.collection.poisson import Coupons, Need
from oddsmith.limits import COLLECTION_RUNS

_DEGREE = 20
_SHORT_STRETCH = 200  # runs that are quicker to add up than to fit
_TOLERANCE = 1e-10
_MOST_TERMS = 5_000  # of inclusion and exclusion, in fractions


class SeparateRolls(Outlook):
    method = "structure"

    def __init__(self, rolls: Sequence[RepeatedRoll]) -> None:
        self._rolls = rolls
        lone = [roll for roll in rolls if [n.short for n in roll.needs.values()] == [(1.0,)]]
        # A roll with one item wanted once is missed n times with the chance (1 - p)^n.
        with np.errstate(divide="ignore"):
            self._log_misses = np.array(
                [r.times * np.log1p(-float(n.chance)) for r in lone for n in r.needs.values()]
            )
        taken = set(map(id, lone))
        self._others = [(r.times, Coupons(r.needs.values())) for r in rolls if id(r) not in taken]
        self.mean, self.error = _total(self.unfinished)

    def unfinished(self, runs: Runs) -> Floats:
        done = np.where(runs > 0, 1.0, 0.0)
        for some in np.array_split(
            self._log_misses, len(self._log_misses) * len(runs) // 10**6 + 1
        ):
            done *= (-np.expm1(np.outer(some, np.maximum(runs, 1)))).prod(axis=0)
        for times, coupons in self._others:
            done *= 1 - coupons.unfinished(times * runs)
        return 1 - done

    def missing(self) -> dict[str, float]:
        runs = (self.reaching(0.5) or 1) - 1
        known: dict[tuple[Need, int], float] = {}
        for roll in self._rolls:
            for need in roll.needs.values():
                if (need, roll.times) not in known:
                    known[need, roll.times] = _lacking(need, roll.times * runs)
        return {k: known[n, roll.times] for roll in self._rolls for k, n in roll.needs.items()}

    @cached_property
    def exact_mean(self) -> Fraction | None:
        """By inclusion and exclusion, when each item is wanted once and few chances differ.

        A set S of items is all missed by a run with some chance q(S), and the mean is the sum of
        1 / (1 - q(S)) over the sets of odd size, less that over the sets of even size.
        """
        if any(need.short != (1.0,) for roll in self._rolls for need in roll.needs.values()):
            return None
        kinds = [Counter(need.chance for need in roll.needs.values()) for roll in self._rolls]
        if prod(n + 1 for kind in kinds for n in kind.values()) > _MOST_TERMS:
            return None
        if sum(roll.times for roll in self._rolls) > 20:
            return None
        by_roll = [_sets(kind, roll.times) for kind, roll in zip(kinds, self._rolls, strict=True)]
        terms = ((prod(s for s, _ in sets), prod(q for _, q in sets)) for sets in product(*by_roll))
        return -sum((Fraction(signed) / (1 - q) for signed, q in terms if q != 1), Fraction())


def _sets(kinds: Counter[Fraction], times: int) -> list[tuple[int, Fraction]]:
    """For so many items of each chance: the number of such sets, with its sign, and q."""
    found = []
    for taken in product(*(range(n + 1) for n in kinds.values())):
        ways = prod(map(comb, kinds.values(), taken))
        hit = sum((chance * n for chance, n in zip(kinds, taken, strict=True)), Fraction())
        found.append((-ways if sum(taken) % 2 else ways, (1 - hit) ** times))
    return found


def _lacking(need: Need, rolls: int) -> float:
    if need.short == (1.0,):
        return float(1 - need.chance) ** rolls
    return float(Coupons([need]).unfinished(np.array([rolls]))[0])


def _total(unfinished: Callable[[Runs], Floats]) -> tuple[float, float]:
    """The mean, which is the sum of the chances of being unfinished, and its likely error."""
    total, error, start = 0.0, 0.0, 0
    while unfinished(np.array([start]))[0] * start > 1e-12 * total or not start:
        if start and unfinished(np.array([start]))[0] < 1e-13:
            break
        COLLECTION_RUNS.check(start, "Finishing this collection")
        end = max(_SHORT_STRETCH, 3 * start)
        part, slack = _stretch(unfinished, start, end, 8)
        total, error, start = total + part, error + slack, end
    return total, error + _TOLERANCE * total


def _stretch(
    unfinished: Callable[[Runs], Floats], start: int, end: int, halvings: int
) -> tuple[float, float]:
    """The sum from `start` up to `end`, from a Chebyshev fit and the Euler-Maclaurin formula."""
    first, last = unfinished(np.array([start, end]))
    if first - last < 1e-13:
        return (end - start) * (first + last) / 2, (end - start) * abs(first - last)
    if end - start <= _SHORT_STRETCH:
        return float(unfinished(np.arange(start, end)).sum()), 0
    shares = (1 - np.cos(np.linspace(0, np.pi, _DEGREE + 1))) / 2
    runs = start + np.rint(shares * (end - start)).astype(np.int64)
    fit = Chebyshev.fit(runs, unfinished(runs), _DEGREE)
    misfit = float(np.abs(fit.coef[-2:]).sum())
    if misfit > _TOLERANCE and halvings:
        middle = (start + end) // 2
        low, high = (
            _stretch(unfinished, *half, halvings - 1) for half in ((start, middle), (middle, end))
        )
        return low[0] + high[0], low[1] + high[1]
    summed = fit.integ() - fit / 2 + fit.deriv() / 12 - fit.deriv(3) / 720
    return float(summed(end) - summed(start)), misfit * (end - start)
