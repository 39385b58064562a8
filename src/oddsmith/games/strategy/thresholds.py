"""Fits a few thresholds to best play: a small cost-sensitive decision tree.

`costs[i, h]` is what tactic h loses at decision i, times how often a game meets that decision. Each
leaf has one threshold of its own, and the split that saves the most is made first.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from oddsmith.engine.model import Floats, Ints, Mask
from oddsmith.games.strategy.clues import ClueValues

_MOST_CASES, _MOST_CLUES, _MOST_CUTS, _FEW_VALUES = 6, 5, 128, 12

Ranges = dict[str, tuple[float, float]]  # by clue: from the first, and up to but not the second


class Clause(NamedTuple):
    """Within these ranges, follow the tactic `above` once `clue` is `least`, and `below` before."""

    ranges: Ranges
    cost: float
    below: int
    above: int
    clue: str = ""
    least: float = 0

    def covers(self, clues: Mapping[str, ClueValues], size: int) -> Mask:
        inside = np.ones(size, dtype=bool)
        for name, (low, high) in self.ranges.items():
            inside &= (low <= clues[name].numbers) & (clues[name].numbers < high)
        return inside


def tactics_followed(cases: Sequence[Clause], clues: Mapping[str, ClueValues], size: int) -> Ints:
    followed = np.zeros(size, dtype=int)
    for case in cases:
        is_above = clues[case.clue].numbers >= case.least if case.clue else False
        followed = np.where(
            case.covers(clues, size), np.where(is_above, case.above, case.below), followed
        )
    return followed


def fit(clues: Mapping[str, ClueValues], costs: Floats, price: float) -> list[Clause]:
    """The best rule when each thing to remember has this price. A perfect one is free."""
    fitter = _Fitter(clues, costs)
    # A table with a row for each value of one clue is the easiest to remember, so try those too.
    headings = [(name,) for name in fitter.names] + [tuple(fitter.names)]
    rules = [cases for names in headings for cases in fitter.grown(names)]
    perfect = [cases for cases in rules if _cost(cases) <= 1e-3 * price]
    best = min(perfect or rules, key=lambda cases: _cost(cases) + price * fitter.length(cases))
    return best if perfect else [fitter.trimmed(case, price) for case in best]


def by_use(clues: Mapping[str, ClueValues], costs: Floats) -> list[str]:
    """The clues, starting with the one that does best alone, with a single threshold."""

    def alone(name: str) -> float:
        _, where = np.unique(clues[name].numbers, return_inverse=True)
        return float(_best(np.stack([np.bincount(where, cost) for cost in costs.T])).min())

    return sorted(clues, key=lambda name: float(f"{alone(name):.9e}"))


def _cost(cases: Sequence[Clause]) -> float:
    return sum(case.cost for case in cases)


class _Fitter:
    def __init__(self, clues: Mapping[str, ClueValues], costs: Floats) -> None:
        self._clues, self._costs = clues, np.asfortranarray(costs)
        self._noise = 1e-13 * float(costs.sum(axis=0).min())
        self._cuts = {name: _cuts(clue.numbers) for name, clue in clues.items()}
        self._bins = {
            name: np.searchsorted(cuts, clues[name].numbers, side="right") - 1
            for name, cuts in self._cuts.items()
        }
        useful = by_use(clues, costs)[:_MOST_CLUES]
        self.names = [name for name in clues if name in useful]
        self._splits: dict[object, list[Clause]] = {}

    def trimmed(self, case: Clause, price: float) -> Clause:
        """Without its threshold, if that saves less than it costs to remember."""
        totals = case.covers(self._clues, len(self._costs)) @ self._costs
        bare = Clause(case.ranges, float(totals.min()), int(totals.argmin()), int(totals.argmin()))
        return bare if bare.cost < case.cost + price else case

    def leaf(self, ranges: Ranges) -> Clause:
        rows = Clause(ranges, 0, 0, 0).covers(self._clues, len(self._costs))
        costs = self._costs.T.compress(rows, axis=1)
        totals = costs.sum(axis=1)
        best = Clause(ranges, float(totals.min()), int(totals.argmin()), int(totals.argmin()))
        for name in self.names:
            table = self._table(rows, costs, name)
            # Where several thresholds do as well, the highest is at a value that really occurs.
            at = table.shape[1] - 1 - int((totals := _best(table))[::-1].argmin())
            if totals[at] < best.cost - self._noise:
                below, above = (int(x.sum(axis=1).argmin()) for x in (table[:, :at], table[:, at:]))
                best = Clause(ranges, float(totals[at]), below, above, name, self._cuts[name][at])
        return best

    def length(self, cases: Sequence[Clause]) -> float:
        """How much there is to remember. A range of a clue with many values is a little more."""
        names = [name for case in cases for name in case.ranges]
        wide = sum(len(self._cuts[name]) > _FEW_VALUES for name in names)
        return len(names) + wide / 2 + sum(bool(case.clue) for case in cases)

    def grown(self, headings: Sequence[str]) -> Iterator[list[Clause]]:
        """Rules with one case, two cases and so on, told apart by these clues."""
        yield (cases := [self.leaf({})])
        while headings and len(cases) < _MOST_CASES:
            ways = [(at, self._split(case, x)) for at, case in enumerate(cases) for x in headings]
            savings = np.array([cases[at].cost - _cost(halves) for at, halves in ways])
            if savings.max() <= self._noise:
                return
            at, halves = ways[(savings > savings.max() - self._noise).argmax()]  # not by rounding
            yield (cases := [*cases[:at], *halves, *cases[at + 1 :]])

    def _split(self, case: Clause, heading: str) -> list[Clause]:
        if (key := (*case.ranges.items(), heading)) in self._splits:
            return self._splits[key]
        if len({*case.ranges, heading}) > 2:
            return [case]
        rows = case.covers(self._clues, len(self._costs))
        costs = self._costs.T.compress(rows, axis=1)
        tables = [self._table(rows, costs, heading, name).cumsum(axis=1) for name in self.names]
        totals = np.min([_best(running[:, :-1]).min(axis=-1) for running in tables], axis=0)
        totals += np.min([_best(x[:, -1:] - x[:, :-1]).min(axis=-1) for x in tables], axis=0)
        halves = [case]
        if len(totals) and totals.min() < case.cost - self._noise:
            cut = self._cuts[heading][totals.argmin() + 1]
            low, high = case.ranges.get(heading, (-np.inf, np.inf))
            halves = [
                self.leaf(case.ranges | {heading: ends}) for ends in ((low, cut), (cut, high))
            ]
        return self._splits.setdefault(key, halves)

    def _table(self, rows: Mask, costs: Floats, *names: str) -> Floats:
        """Each tactic's `costs` at these rows, added up by the values of these clues."""
        shape = [len(self._cuts[name]) for name in names]
        cells = np.ravel_multi_index([self._bins[name][rows] for name in names], shape)
        sums = [np.bincount(cells, cost, prod(shape)) for cost in costs]
        return np.array(sums, dtype=float).reshape(-1, *shape)


def _best(table: Floats) -> Floats:
    """For a threshold just below each value: the cost of the best tactic on each side of it."""
    below = table.cumsum(axis=-1) - table
    above = table.sum(axis=-1, keepdims=True) - below
    totals: Floats = below.min(axis=0) + above.min(axis=0)
    return totals


def _cuts(numbers: Floats) -> Floats:
    """Every value, or of too many, the commonest and an even spread of the rest."""
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= _MOST_CUTS:
        return values
    common = values[np.argsort(-counts, kind="stable")[: _MOST_CUTS // 2]]
    return np.union1d(common, values[:: 2 * len(values) // _MOST_CUTS + 1])
