"""A collection with no structure to use and too many states to follow, played by many at once."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

import numpy as np

from oddsmith.advice import Option
from oddsmith.collection.outlook import Floats, Outlook, Runs, Wanted
from oddsmith.limits import COLLECTION_ROLLS
from oddsmith.loot.tables import ONE, Amount, Drop, LootTable
from oddsmith.report.progress import progress

_CALL = 1000  # setting a batch of rolls going takes as long as this many


class Collectors:
    """What each simulated player owns, and the run on which each wanted item was completed."""

    def __init__(self, players: int, wanted: Wanted, watched: Iterable[str] = ()) -> None:
        most = dict.fromkeys(watched, 0) | dict(wanted)
        COLLECTION_ROLLS.check(players * len(most), "This simulation", _fewer())
        self.wanted, self.places = wanted, {item: at for at, item in enumerate(most)}
        self.most = np.array([*most.values(), 0])  # the last place is for all that nobody wants
        self.owned = np.zeros((players, len(self.most)), np.int32)
        self.completed = np.zeros_like(self.owned)
        self.lacking = np.full(players, len(wanted))
        self.runs = self.rolls = 0

    def give(self, players: Runs, places: Runs, copies: Runs | int = 1) -> None:
        """One item to each of these players."""
        before = self.owned[players, places]
        after = self.owned[players, places] = np.minimum(before + copies, 2**30)
        now = (before < self.most[places]) & (after >= self.most[places])
        self.completed[players[now], places[now]] = self.runs
        self.lacking[players[now]] -= 1

    def spend(self, rolls: int) -> None:
        self.rolls += rolls + _CALL
        if self.rolls > COLLECTION_ROLLS.value:
            raise COLLECTION_ROLLS.spent("Simulating this collection", _fewer())


def _fewer() -> str:
    return f"Simulate fewer players, as with {Option('simulate', 500)}."


class Sampled(Outlook):
    method = "simulation"

    def __init__(self, collectors: Collectors, run: Callable[[Runs], None]) -> None:
        count = len(collectors.lacking)
        with progress("Players finished", count) as reached:
            while len(playing := np.flatnonzero(collectors.lacking)):
                collectors.runs += 1
                run(playing)
                reached(count - len(playing))
        self._completed = {
            k: collectors.completed[:, collectors.places[k]] for k in collectors.wanted
        }
        self._runs = np.sort(collectors.completed.max(axis=1))
        self.mean = float(self._runs.mean())
        self.error = 1.96 * float(self._runs.std(ddof=1)) / count**0.5
        self.finest = min(0.5, 5 / count)
        self.players, self.rolls = count, collectors.rolls

    @property
    def last(self) -> int:
        return int(self._runs[-1])

    def unfinished(self, runs: Runs) -> Floats:
        return 1 - np.searchsorted(self._runs, runs, side="right") / len(self._runs)

    def missing(self) -> dict[str, float]:
        median = self.reaching(0.5) or 1
        return {item: float((runs >= median).mean()) for item, runs in self._completed.items()}


def simulated(run: LootTable, wanted: Wanted, protect: bool, players: int, seed: int) -> Sampled:
    collectors = Collectors(players, wanted, run.items if protect else ())
    dealer = _Dealer(collectors, np.random.default_rng(seed), protect)
    return Sampled(collectors, lambda playing: dealer.roll(run, playing))


class _DealtRows:
    """A table as arrays. They have a last row for nothing, whose place is -1 like the unwanted."""

    def __init__(self, table: LootTable, places: Mapping[str, int]) -> None:
        drops = table.drops
        self.chances = np.array([float(drop.chance) for drop in drops])
        self.running = np.cumsum(self.chances)
        is_item = [isinstance(drop.prize, str) for drop in drops]
        found = (places.get(d.prize, -1) if isinstance(d.prize, str) else -1 for d in drops)
        self.places = np.array([*found, -1])
        self.items = np.flatnonzero(is_item)
        one_copy = (item and drop.amount == ONE for item, drop in zip(is_item, drops, strict=True))
        self.is_plain = np.array([*one_copy, True])


class _Dealer:
    def __init__(self, collectors: Collectors, random: np.random.Generator, protect: bool) -> None:
        self.collectors, self.random, self.protect = collectors, random, protect
        self._rows = cache(lambda table: _DealtRows(table, collectors.places))

    def roll(self, table: LootTable, players: Runs) -> None:
        rows = self._rows(table)
        if table.independent:
            for drop, chance in zip(table.drops, rows.chances, strict=True):
                self.collectors.spend(len(players))
                self._give(drop, players[self.random.random(len(players)) < chance])
            return
        self.collectors.spend(len(players))
        rolled = rows.running.searchsorted(self.random.random(len(players)), side="right")
        if self.protect and len(rows.items) > 1:
            self._pass_over_owned(rows, players, rolled)
        plain = rows.is_plain[rolled]
        for row in sorted(set(rolled[~plain].tolist())):
            self._give(table.drops[row], players[rolled == row])
        if len(rows.items):
            self.collectors.give(players[plain], rows.places[rolled[plain]])

    def _pass_over_owned(self, rows: _DealtRows, players: Runs, rolled: Runs) -> None:
        owned, places = self.collectors.owned, rows.places[rolled]
        at = np.flatnonzero((places >= 0) & (owned[players, places] > 0))
        self.collectors.spend(len(at) * len(rows.items) // 4)
        is_new = owned[players[at, None], rows.places[rows.items]] == 0
        has_others = is_new.any(axis=1)
        running = np.cumsum(is_new[has_others] * rows.chances[rows.items], axis=1)
        thrown = self.random.random(len(running)) * running[:, -1]
        rolled[at[has_others]] = rows.items[(running <= thrown[:, None]).sum(axis=1)]

    def _give(self, drop: Drop, players: Runs) -> None:
        amounts = self._amounts(drop.amount, len(players))
        if isinstance(drop.prize, str):
            place = self.collectors.places.get(drop.prize, -1)
            self.collectors.give(players, np.full(len(players), place), amounts)
            return
        for done in range(int(amounts.max(initial=0))):
            self.roll(drop.prize, players[amounts > done])

    def _amounts(self, amount: Amount, count: int) -> Runs:
        if len(amount) == 1:
            return np.full(count, max(amount))
        return self.random.choice(list(amount), count, p=list(map(float, amount.values())))
