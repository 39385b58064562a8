"""A small collection followed run by run, with a state for each set of items that can be owned.

The chances are an array with an axis for each item, along which its copies are counted.
"""

from collections.abc import Callable, Iterable
from math import prod

import numpy as np

from oddsmith.collection.outlook import NEGLIGIBLE, Floats, Outlook, Runs, Wanted
from oddsmith.limits import COLLECTION_STEPS
from oddsmith.loot.tables import Drop, LootTable

_CALL = 1500  # a call of NumPy takes as long as this many additions
_MOST_STATES = 2**21
_FEWEST_RUNS = 100  # hardly any collection is certain sooner


class TooManyStatesError(Exception):
    """The work would be past `collection_steps`."""


class Shelf:
    """The states of what is owned. Items that are `watched` count only as owned or not."""

    def __init__(self, wanted: Wanted, watched: Iterable[str] = (), others: int = 1) -> None:
        most = dict.fromkeys(watched, 1) | dict(wanted)
        if len(most) > 18 or prod(n + 1 for n in most.values()) * others > _MOST_STATES:
            raise TooManyStatesError
        self.wanted = wanted
        self.axes = {item: at - len(most) for at, item in enumerate(most)}
        self.shape = tuple(n + 1 for n in most.values())
        self.spent = 0

    def empty(self) -> Floats:
        chances = np.zeros(self.shape)
        chances.flat[0] = 1
        return chances

    def given(self, chances: Floats, item: str, copies: int = 1) -> Floats:
        """The chances after everyone gets these copies. Leading axes are left alone."""
        self.spend(chances.size)
        if item not in self.axes or not copies:
            return chances
        before = np.moveaxis(chances, self.axes[item], 0)
        after = np.zeros_like(before)
        kept = max(0, len(before) - 1 - copies)
        after[copies : copies + kept] = before[:kept]
        after[-1] = before[kept:].sum(axis=0)
        return np.moveaxis(after, 0, self.axes[item])

    def holding(self, item: str, fewer_than: int) -> Floats:
        """1 in the states that hold fewer copies than this, and 0 in the rest."""
        axis = self.axes[item]
        lacks = (np.arange(self.shape[axis]) < fewer_than).astype(float)
        return lacks.reshape(-1, *[1] * (-axis - 1))

    def spend(self, steps: int) -> None:
        self.spent += 3 * (steps + _CALL)
        if self.spent > COLLECTION_STEPS.value:
            raise TooManyStatesError


class RunByRun(Outlook):
    method = "states"

    def __init__(self, shelf: Shelf, start: Floats, run: Callable[[Floats], Floats]) -> None:
        done = (..., *(-1 if item in shelf.wanted else slice(None) for item in shelf.axes))
        chances, unfinished = start, [1.0]
        self._missing: dict[str, float] = {}
        while unfinished[-1] > NEGLIGIBLE:
            before, chances = chances, np.array(run(chances))
            chances[done] = 0
            if len(unfinished) == 1 and shelf.spent * _FEWEST_RUNS > COLLECTION_STEPS.value:
                raise TooManyStatesError
            unfinished.append(float(chances.sum()))
            if unfinished[-1] <= 0.5 * (1 + 1e-10) and not self._missing:
                lacking = ((item, shelf.holding(item, n)) for item, n in shelf.wanted.items())
                self._missing = {item: float((before * lacks).sum()) for item, lacks in lacking}
        self._unfinished = np.array([*unfinished, 0])
        self.mean = float(self._unfinished.sum())
        self.error = 1e-11 * self.mean

    def unfinished(self, runs: Runs) -> Floats:
        return self._unfinished[np.minimum(runs, len(self._unfinished) - 1)]

    def missing(self) -> dict[str, float]:
        return self._missing


def followed(run: LootTable, wanted: Wanted, protect: bool) -> RunByRun:
    shelf = Shelf(wanted, run.items if protect else ())

    def roll(table: LootTable, chances: Floats) -> Floats:
        drops = [drop for drop in table.drops if _touches(drop, shelf)]
        if table.independent:
            for drop in drops:
                chances = (1 - float(drop.chance)) * chances + float(drop.chance) * give(
                    drop, chances
                )
            return chances
        after = float(1 - sum(drop.chance for drop in drops)) * chances
        shares = _protected(table, shelf) if protect else {}
        for drop in drops:
            after += give(drop, shares.get(id(drop), float(drop.chance)) * chances)
        return after

    def give(drop: Drop, chances: Floats) -> Floats:
        after = np.zeros(shelf.shape)
        if isinstance(drop.prize, str):
            for copies, share in drop.amount.items():
                after += float(share) * shelf.given(chances, drop.prize, copies)
            return after
        for times in range(max(drop.amount) + 1):
            chances = roll(drop.prize, chances) if times else chances
            after += float(drop.amount.get(times, 0)) * chances
        return after

    return RunByRun(shelf, shelf.empty(), lambda chances: roll(run, chances))


def _touches(drop: Drop, shelf: Shelf) -> bool:
    items = [drop.prize] if isinstance(drop.prize, str) else drop.prize.items
    return any(item in items for item in shelf.axes)


def _protected(table: LootTable, shelf: Shelf) -> dict[int, Floats | float]:
    """Each item's chance in each state, when those that are owned are passed over."""
    new = [float(drop.chance) * shelf.holding(str(drop.prize), 1) for drop in table.own]
    whole, left = float(sum(drop.chance for drop in table.own)), sum(new, np.zeros(shelf.shape))
    return {
        id(drop): np.where(
            left > 0, whole * weight / np.where(left > 0, left, 1), float(drop.chance)
        )
        for drop, weight in zip(table.own, new, strict=True)
    }
