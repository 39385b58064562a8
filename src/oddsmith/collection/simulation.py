"""A collection with no structure to use and too many states to follow, played by many at once."""

from collections.abc import Callable, Iterable

import numpy as np

from oddsmith.advice import Option
from oddsmith.collection.outlook import Floats, Outlook, Runs, Wanted
from oddsmith.limits import COLLECTION_ROLLS
from oddsmith.loot.tables import ONE, Amount, Drop, LootTable
from oddsmith.report.progress import progress

_CALL = 300  # a call of NumPy takes as long as this many rolls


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


class _Dealer:
    def __init__(self, collectors: Collectors, random: np.random.Generator, protect: bool) -> None:
        self.collectors, self.random, self.protect = collectors, random, protect
        self._tables: dict[LootTable, tuple[Floats, Runs, Runs]] = {}

    def roll(self, table: LootTable, players: Runs) -> None:
        if not len(players):
            return
        chances, places, special = self._rows(table)
        if table.independent:
            for drop, chance in zip(table.drops, chances, strict=True):
                self.collectors.spend(len(players))
                self._give(drop, players[self.random.random(len(players)) < chance])
            return
        self.collectors.spend(len(players) + 3 * _CALL)
        rows = np.searchsorted(np.cumsum(chances), self.random.random(len(players)), side="right")
        if self.protect and len(table.own) > 1:
            self._pass_over_owned(table, players, rows)
        for row in np.intersect1d(special, rows).tolist():
            self._give(table.drops[row], players[rows == row])
        plain = (rows < len(chances)) & ~np.isin(rows, special)
        self.collectors.give(players[plain], places[rows[plain]])

    def _rows(self, table: LootTable) -> tuple[Floats, Runs, Runs]:
        """Each row's chance and place, and the rows that are not one copy of an item."""
        if table not in self._tables:
            drops = table.drops
            special = [
                at for at, d in enumerate(drops) if not isinstance(d.prize, str) or d.amount != ONE
            ]
            chances = np.array([float(drop.chance) for drop in drops])
            places = np.array([self._place(drop) for drop in drops], np.int64)
            self._tables[table] = chances, places, np.array(special, np.int64)
        return self._tables[table]

    def _place(self, drop: Drop) -> int:
        return self.collectors.places.get(drop.prize, -1) if isinstance(drop.prize, str) else -1

    def _pass_over_owned(self, table: LootTable, players: Runs, rows: Runs) -> None:
        chances, places, _ = self._rows(table)
        items = np.flatnonzero(places >= 0)
        at = np.flatnonzero(np.isin(rows, items))
        at = at[self.collectors.owned[players[at], places[rows[at]]] > 0]
        self.collectors.spend(len(at) * len(items) // 4)
        is_new = self.collectors.owned[np.ix_(players[at], places[items])] == 0
        running = np.cumsum(is_new * chances[items], axis=1)
        at, running = at[running[:, -1] > 0], running[running[:, -1] > 0]
        thrown = self.random.random(len(at)) * running[:, -1]
        rows[at] = items[(running <= thrown[:, None]).sum(axis=1)]

    def _give(self, drop: Drop, players: Runs) -> None:
        amounts = self._amounts(drop.amount, len(players))
        if isinstance(drop.prize, str):
            self.collectors.give(players, np.full(len(players), self._place(drop)), amounts)
            return
        for done in range(int(amounts.max(initial=0))):
            self.roll(drop.prize, players[amounts > done])

    def _amounts(self, amount: Amount, count: int) -> Runs:
        if len(amount) == 1:
            return np.full(count, max(amount))
        return self.random.choice(list(amount), count, p=list(map(float, amount.values())))
