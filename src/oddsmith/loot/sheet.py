"""A loot sheet as tables that name each other. It is data, and is never run as code."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.limits import LOOT_COPIES, NESTING
from oddsmith.loot.cells import Share, folded, is_nothing, read_amount, read_share
from oddsmith.loot.layout import find_rows
from oddsmith.loot.rarities import RARITIES, Rarities, Tier, tiers_of
from oddsmith.loot.rows import LootRow
from oddsmith.loot.shares import READINGS, Scale, Stated, stated
from oddsmith.loot.tables import ONE, Amount, Drop, LootTable, one_roll
from oddsmith.report.words import listing
from oddsmith.sheets.source import Location, load
from oddsmith.sheets.tables import read_sheets

_ROLL_ON = re.compile(r"^roll (?:once )?on (?:the )?| table$")


@dataclass(frozen=True)
class LootSheet:
    """`run` is what one run gives. `listed` has every item written, even at a chance of 0."""

    name: str
    run: LootTable
    listed: tuple[str, ...]
    doubts: tuple[Doubt, ...] = ()

    def item_chances(self) -> dict[str, Fraction]:
        """The chance of each item on one roll, to draw from. What is left over is nothing."""
        finds = one_roll(self.run)
        if finds is None or any(find.copies != 1 for find in finds):
            raise OddsmithError(
                f"A draw gives one item, but one run of {self.name} can give several. Take out its"
                " rolls and quantities, and draw once for each roll."
            )
        chances: dict[str, Fraction] = defaultdict(Fraction)
        for find, chance in finds.items():
            chances[find.item] += chance
        return dict(chances)


def read_loot(
    location: Location,
    settings: Mapping[str, object] | None = None,
    *,
    table: str | None = None,
    column: str | None = None,
    read_as: str | None = None,
    rarity: str | None = None,
    independent: bool | None = None,
) -> LootSheet:
    """`settings` replace the figures of rows or rarities, and `table` is the one rolled first."""
    for option, given, known in (("read_as", read_as, READINGS), ("rarity", rarity, RARITIES)):
        if given is not None and given not in known:
            raise unknown("reading", given, known, option=option)
    source = load(location)
    name = source.name
    layout = find_rows(read_sheets(source), name, column)
    scale = Scale(read_as, independent, layout.doubts, _settings(settings or {}, layout.rows, name))
    builder = _TableBuilder(layout.rows, name, scale, rarity)
    run = builder.run(table)
    return LootSheet(name, run, tuple(builder.items.values()), tuple(scale.doubts))


class _TableBuilder:
    """Tables are kept by their folded names."""

    def __init__(
        self, rows: Sequence[LootRow], name: str, scale: Scale, rarity: str | None
    ) -> None:
        self.name, self.scale = name, scale
        self.items: dict[str, str] = {}  # each as it is first spelled
        self.titles: dict[str, str] = {}
        self.rows: dict[str, list[LootRow]] = defaultdict(list)
        self.built: dict[str, Drop] = {}
        self.path: list[str] = []
        listed: dict[str, Stated] = {}
        for row in rows:
            if row["item"]:
                title = row["table"] or row.section
                self.titles.setdefault(folded(title), title)
                self.rows[folded(title)].append(row)
            elif row["rarity"]:
                prefix = "rarity " if row["rarity weight"] or row["rarity chance"] else ""
                [listed[folded(row["rarity"])]] = stated([row], [row["rarity"]], prefix)
            elif stated([row], ["it"])[0].share:
                raise OddsmithError(f"{row.place} has a figure and no item. Name it, or remove it.")
        if not self.rows:
            raise OddsmithError(f"{name} lists no items. Give it a row for each.")
        self.rarities = Rarities(name, scale, rarity, listed)

    def run(self, asked: str | None) -> LootTable:
        """The table asked for, or the first. `all` is each that no other leads to."""
        key = next(iter(self.rows)) if asked is None else folded(asked)
        named = {self._named_table(row) for rows in self.rows.values() for row in rows}
        tops = [each for each in self.rows if each not in named]
        if key == "all" and key not in self.rows and tops:
            return LootTable("", tuple(map(self._rolled, tops)), independent=True)
        if key not in self.rows:
            raise unknown("table", asked, filter(None, self.titles.values()), self.name, "table")
        drop = self._rolled(key)
        unused = [self.titles[other] for other in self.rows if other not in self.built]
        if unused and asked is None:
            words = (
                f"The first table, {self._title(key)}, was rolled. It never leads to"
                f" {listing(unused[:6], 'or')}{' or others' * (len(unused) > 6)}."
            )
            ways = [Alternative(f"To roll {t}", (Option("table", t),)) for t in unused[:3] if t]
            ways += [Alternative("To roll each in every run", (Option("table", "all"),))] * (
                len(tops) > 1
            )
            self.scale.doubts.append(Doubt(words, tuple(ways)))
        return LootTable("", (drop,))

    def _title(self, key: str) -> str:
        return self.titles[key] if len(self.titles) > 1 and key else self.name

    def _rolled(self, key: str) -> Drop:
        """A table, with the number of times that it is rolled whenever it comes up."""
        if key in self.path:
            circle = " -> ".join(self.titles[k] for k in [*self.path[self.path.index(key) :], key])
            raise OddsmithError(
                f"In {self.name}, tables name each other in a circle: {circle}. Take out one of"
                " those rows, or rename it if it is an item."
            )
        if key not in self.built:
            NESTING.check(len(self.path), f"Rolling on {self._title(key)}")
            self.path.append(key)
            rows = self.rows[key]
            times = self._own_rolls(rows)
            self.built[key] = Drop(self._table(self._title(key), rows), Fraction(1), times)
            self.path.pop()
        return self.built[key]

    def _own_rolls(self, rows: list[LootRow]) -> Amount:
        """Rolls beside a table's name are rolls on that table. Beside an item, on its own table."""
        beside_items = [row for row in rows if row["rolls"] and not self._named_table(row)]
        if not beside_items:
            return _amount(rows[0], "own rolls")
        times = _amount(beside_items[0], "rolls")
        for row in rows:
            if row["rolls"] and _amount(row, "rolls") != times:
                raise OddsmithError(
                    f"{row.place}: the rows of one table give different numbers of rolls. Give one"
                    " number, or move these rows to a table of their own."
                )
            row.cells["rolls"] = ""
        return times

    def _named_table(self, row: LootRow) -> str | None:
        """`Gems`, `Gems table` and `Roll on Gems` all name the table Gems."""
        key = folded(row["item"])
        if key in self.rows:
            return key if len(self.rows) > 1 or row["table"] else None
        bare = _ROLL_ON.sub("", key)
        keys = {bare, f"{bare} table"} - {"", folded(row["table"] or row.section)}
        return min((each for each in keys if each in self.rows and bare != key), default=None)

    def _table(self, title: str, rows: list[LootRow]) -> LootTable:
        """Rows that always drop come on top of one roll among the others."""
        figures = [self.scale.set(each) for each in stated(rows, [row["item"] for row in rows])]
        if any(row["rarity"] for row in rows):
            return self._by_rarity(title, tiers_of(rows, figures))
        sure = [row for row, each in zip(rows, figures, strict=True) if each.is_always]
        rest = [each for each in figures if not each.is_always]
        is_first = len(self.path) == 1
        if self.scale.independent or not (
            sure and any(each.share and each.share.number for each in rest)
        ):
            return self._of(title, rows, *self.scale.chances(title, figures, is_first))
        rows = [row for row, each in zip(rows, figures, strict=True) if not each.is_always]
        roll = self._of(title, rows, *self.scale.chances(title, rest, is_first))
        always = self._of(title, sure, [Fraction(1)] * len(sure), True)
        return replace(always, drops=(*always.drops, Drop(roll, Fraction(1))))

    def _by_rarity(self, title: str, tiers: list[Tier]) -> LootTable:
        own, tiers = self.rarities.figures(title, tiers)
        figures = own or [figure for tier in tiers for figure in tier.figures]
        chances, apart = self.scale.chances(title, figures, len(self.path) == 1)
        if own:
            within = [
                t.within() if p else [p] * len(t.rows) for t, p in zip(tiers, chances, strict=False)
            ]
        elif apart:
            return self._of(title, [row for tier in tiers for row in tier.rows], chances, apart)
        else:  # a rarity is as likely as its items together
            each = iter(chances)
            parts = [list(islice(each, len(tier.rows))) for tier in tiers]
            chances = [sum(part, Fraction()) for part in parts]
            within = [
                [p / (whole or 1) for p in part] for part, whole in zip(parts, chances, strict=True)
            ]
        drops = [
            Drop(self._of(tier.name, tier.rows, shares, False), chance)
            for tier, shares, chance in zip(tiers, within, chances, strict=False)
        ]
        return LootTable(title, tuple(drop for drop in drops if drop.chance), apart)

    def _of(
        self, title: str, rows: list[LootRow], chances: list[Fraction], apart: bool
    ) -> LootTable:
        pairs = zip(rows, chances, strict=True)
        drops = [self._drop(row, chance) for row, chance in pairs if not is_nothing(row["item"])]
        return LootTable(title, tuple(d for d in drops if d.chance and max(d.amount)), apart)

    def _drop(self, row: LootRow, chance: Fraction) -> Drop:
        if (key := self._named_table(row)) is None:
            item = self.items.setdefault(folded(row["item"]), row["item"])
            return Drop(item, chance, _amount(row, "amount"))
        below, times = self._rolled(key), _amount(row, "rolls" if row["rolls"] else "amount")
        LOOT_COPIES.check(max(times), f"{row.place}: this")
        return Drop(below.prize if below.amount == ONE else LootTable("", (below,)), chance, times)


def _amount(row: LootRow, role: str) -> Amount:
    ends = "-".join(filter(None, (row["least"], row["most"])))
    cell = row[role] or (ends if role == "amount" else "")
    try:
        return read_amount(cell) if cell else ONE
    except OddsmithError as error:
        raise error.saying(f"{row.place}: {error.problem}") from None


def _settings(given: Mapping[str, object], rows: list[LootRow], sheet: str) -> dict[str, Share]:
    known = {folded(cell): cell for row in rows for cell in (row["item"], row["rarity"]) if cell}
    for name in given:
        if folded(name) not in known:
            raise unknown("row or rarity", name, known.values(), sheet, option="settings")
    return {folded(name): _setting(name, value) for name, value in given.items()}


def _setting(name: str, value: object) -> Share:
    """What `5%` or `1/20` gives is a chance. Any other number is read like its column."""
    share = Share(value, value <= 1) if isinstance(value, Fraction) else read_share(str(value))
    if share is None or share.number < 0:
        problem = f"Give {name} a weight or a chance, like 20 or 5%, not {quoted(value)}."
        raise OddsmithError(problem, option="settings")
    return share
