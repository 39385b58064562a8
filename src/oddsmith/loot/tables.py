"""A loot table as data, and the chance of each item on one roll of it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

Amount = Mapping[int, Fraction]  # the chance of each number


def exactly(number: int) -> Amount:
    return {number: Fraction(1)}


ONE = exactly(1)


@dataclass(frozen=True)
class Drop:
    """A row: at this chance, `amount` copies of an item, or that many rolls on another table."""

    prize: "str | LootTable"
    chance: Fraction
    amount: Amount = field(default_factory=lambda: ONE)


@dataclass(frozen=True, eq=False)
class LootTable:
    """A roll gives one row, or nothing with the chance that is left over.

    In an `independent` table, each row has a roll of its own.
    """

    name: str
    drops: tuple[Drop, ...]
    independent: bool = False

    @cached_property
    def items(self) -> dict[str, None]:
        """Every item that can drop from it, in the order written."""
        found: dict[str, None] = {}
        for drop in self.drops:
            found |= {drop.prize: None} if isinstance(drop.prize, str) else drop.prize.items
        return found

    @cached_property
    def tables(self) -> dict["LootTable", None]:
        """Itself, and every table that it can lead to."""
        found = {self: None}
        for drop in self.drops:
            found |= {} if isinstance(drop.prize, str) else drop.prize.tables
        return found

    @cached_property
    def own(self) -> tuple[Drop, ...]:
        """The rows that are items."""
        return tuple(drop for drop in self.drops if isinstance(drop.prize, str))


class Find(NamedTuple):
    """So many copies of an item, from the last table rolled."""

    table: LootTable
    item: str
    copies: int


def one_roll(
    table: LootTable, matters: Callable[[LootTable], bool] = lambda _: True
) -> dict[Find, Fraction] | None:
    """The chance of each find, or None if a roll can give more than one that matters."""
    known: dict[LootTable, dict[Find, Fraction] | None] = {}

    def finds(table: LootTable) -> dict[Find, Fraction] | None:
        if table not in known:
            known[table] = _finds(table, finds, matters)
        return known[table]

    return finds(table)


def _finds(
    table: LootTable,
    finds: Callable[[LootTable], dict[Find, Fraction] | None],
    matters: Callable[[LootTable], bool],
) -> dict[Find, Fraction] | None:
    if table.independent and len(table.drops) > 1:
        return None
    chances: dict[Find, Fraction] = defaultdict(Fraction)
    for drop in table.drops:
        if isinstance(drop.prize, str):
            for copies, share in drop.amount.items():
                chances[Find(table, drop.prize, copies)] += drop.chance * share
        elif matters(drop.prize):
            if max(drop.amount) > 1 or (below := finds(drop.prize)) is None:
                return None
            for find, share in below.items():
                chances[find] += drop.chance * drop.amount.get(1, 0) * share
    return {find: chance for find, chance in chances.items() if chance and find.copies}
