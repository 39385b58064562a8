"""A loot sheet as tables that name each other. It is data, and is never run as code."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.limits import LOOT_COPIES, LOOT_ITEMS, NESTING
from oddsmith.loot.cells import Share, folded, is_nothing, read_amount, read_share
from oddsmith.loot.layout import LootRow, find_rows
from oddsmith.loot.shares import READINGS, Scale, Stated, stated
from oddsmith.loot.tables import ONE, Amount, Drop, LootTable, one_roll
from oddsmith.report.words import listing
from oddsmith.sheets.source import Location, load
from oddsmith.sheets.tables import read_sheets

RARITIES = ("each", "shared")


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
    layout = find_rows(read_sheets(source), source.name, column)
    LOOT_ITEMS.check(len(layout.rows), f"Reading {source.name}")
    scale = Scale(read_as, independent, layout.doubts)
    builder = _TableBuilder(layout.rows, source.name, scale, rarity, settings or {})
    run = builder.first(table)
    return LootSheet(source.name, run, tuple(builder.items.values()), tuple(scale.doubts))


class _TableBuilder:
    def __init__(
        self,
        rows: Sequence[LootRow],
        name: str,
        scale: Scale,
        rarity: str | None,
        settings: Mapping[str, object],
    ) -> None:
        self.name, self.scale, self.rarity = name, scale, rarity
        self.items: dict[str, str] = {}  # each as it is first spelled
        self.titles: dict[str, str] = {}
        self.rows: dict[str, list[LootRow]] = defaultdict(list)
        self.rarities: dict[str, Stated] = {}  # from rows that give a rarity's figure, and no item
        self.built: dict[str, Drop] = {}
        self.path: list[str] = []
        self._sort(rows)
        self.settings = {folded(key): _setting(key, value) for key, value in settings.items()}
        known = {
            folded(cell): cell for row in rows for cell in (row["item"], row["rarity"]) if cell
        }
        for key in settings:
            if folded(key) not in known:
                raise unknown("row or rarity", key, known.values(), name, option="settings")

    def _sort(self, rows: Sequence[LootRow]) -> None:
        """Gather the rows by table. A blank table or rarity is that of the row above."""
        above: LootRow | None = None
        for row in rows:
            for role in ("table", "rarity"):
                is_blank = not row[role] and (role == "table" or not is_nothing(row["item"]))
                if is_blank and above and above.headings is row.headings:
                    row.cells[role] = above[role]
            above, title = row, row["table"] or row.section
            if row["item"]:
                self.titles.setdefault(folded(title), title)
                self.rows[folded(title)].append(row)
            elif row["rarity"]:
                [figure] = stated([row], [row["rarity"]], _prefix([row]))
                self.rarities[folded(row["rarity"])] = figure
            elif stated([row], ["it"])[0].share:
                raise OddsmithError(f"{row.place} has a figure and no item. Name it, or remove it.")
        if not self.rows:
            raise OddsmithError(f"{self.name} lists no items. Give it a row for each.")

    def first(self, asked: str | None) -> LootTable:
        key = next(iter(self.rows)) if asked is None else folded(asked)
        if key not in self.rows:
            raise unknown("table", asked, filter(None, self.titles.values()), self.name, "table")
        drop = self._rolled(key)
        unused = [self.titles[other] for other in self.rows if other not in self.built]
        if unused and asked is None:
            words = (
                f"The first table, {self._title(key)}, was rolled. It never leads to"
                f" {listing(unused[:6], 'or')}{' or others' * (len(unused) > 6)}."
            )
            starts = (Alternative(f"To roll {t}", (Option("table", t),)) for t in unused[:3] if t)
            self.scale.doubts.append(Doubt(words, tuple(starts)))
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
        beside_items = [row for row in rows if row["rolls"] and not self._names_table(row)]
        if not beside_items:
            return ONE
        for row in rows:
            if row["rolls"] and _amount(row, "rolls") != _amount(beside_items[0], "rolls"):
                raise OddsmithError(
                    f"{row.place}: the rows of one table give different numbers of rolls. Give one"
                    " number, or move these rows to a table of their own."
                )
        times = _amount(beside_items[0], "rolls")
        for row in rows:
            row.cells["rolls"] = ""
        return times

    def _names_table(self, row: LootRow) -> bool:
        key = folded(row["item"])
        return key in self.rows and (len(self.rows) > 1 or bool(row["table"]))

    def _table(self, title: str, rows: list[LootRow]) -> LootTable:
        figures = [self._set(figure) for figure in stated(rows, [row["item"] for row in rows])]
        groups: dict[str, list[int]] = defaultdict(list)
        for at, row in enumerate(rows):
            groups[folded(row["rarity"] or row["item"])].append(at)
        if not any(row["rarity"] for row in rows):
            return self._plain(title, rows, figures, len(self.path) == 1)
        names = [rows[group[0]]["rarity"] or rows[group[0]]["item"] for group in groups.values()]
        tiers, own = self._tier_figures(title, rows, figures, groups, names)
        if tiers is None:
            chances, apart = self.scale.chances(title, figures, len(self.path) == 1)
            if apart:
                return self._of(title, rows, chances, apart)
            own = [
                Stated(f.name, f.place, Share(p, False), "weight")
                for f, p in zip(figures, chances, strict=True)
            ]
            chances = [sum((chances[at] for at in group), Fraction()) for group in groups.values()]
        else:
            chances, apart = self.scale.chances(title, tiers, len(self.path) == 1)
        drops = (
            Drop(
                self._tier(name, [rows[at] for at in group], [own[at] for at in group], chance),
                chance,
            )
            for name, group, chance in zip(names, groups.values(), chances, strict=False)
        )
        return LootTable(title, tuple(drop for drop in drops if drop.chance), apart)

    def _tier(
        self, name: str, rows: list[LootRow], figures: list[Stated], chance: Fraction
    ) -> LootTable:
        """The items of one rarity share all of its chance, in proportion to their figures."""
        if not chance:
            return self._of(name, rows, [chance] * len(rows), False)
        return self._of(name, rows, Scale("weights").chances(name, figures, False)[0], False)

    def _tier_figures(
        self,
        title: str,
        rows: list[LootRow],
        figures: list[Stated],
        groups: dict[str, list[int]],
        names: list[str],
    ) -> tuple[list[Stated] | None, list[Stated]]:
        """The figure of each rarity, if it has one, and those of the items within it."""
        leaders = [rows[group[0]] for group in groups.values()]
        beside = zip(groups, stated(leaders, names, "rarity "), strict=True)
        tiers = [self._set(self.rarities.get(key, figure)) for key, figure in beside]
        if all(tier.given for tier in tiers):
            spare = [self._set(tier) for key, tier in self.rarities.items() if key not in groups]
            for tier in spare:
                if not is_nothing(tier.name):
                    raise OddsmithError(
                        f"{tier.place}: no item has the rarity {tier.name}. Add one."
                    )
            return tiers + spare, figures
        if not any(figure.share for figure in figures) or self.rarities:
            example = Option("settings", {tier.name: 10 for tier in tiers if not tier.given})
            raise OddsmithError(
                f"{self.name} does not say how likely each rarity is. Add a column headed Chance"
                f" or Weight, or give the weights as in {example}.",
                option="settings",
            )
        if not self._is_shared(title, figures, list(groups.values())):
            if any(tier.given for tier in tiers):
                raise OddsmithError(
                    f"In {self.name} each item has its own figure, so set those, not a rarity's.",
                    option="settings",
                )
            return None, figures
        firsts = (figures[group[0]] for group in groups.values())
        shared = [self._set(replace(f, name=name)) for f, name in zip(firsts, names, strict=True)]
        return shared, [replace(figure, share=None) for figure in figures]

    def _is_shared(self, title: str, figures: list[Stated], groups: list[list[int]]) -> bool:
        """Whether a figure that is the same throughout a rarity is that of the whole rarity."""
        firsts = [figures[group[0]].share for group in groups]
        alike = all(figures[at].share in (None, figures[g[0]].share) for g in groups for at in g)
        if not alike or not all(firsts) or len(groups) == len(figures):
            if self.rarity == "shared" and not alike:
                problem = (
                    f"In {title}, items of one rarity have different figures, so cannot share one."
                )
                raise OddsmithError(problem, option="rarity")
            return False
        if self.rarity is not None or not all(figure.share for figure in figures):
            return self.rarity != "each"
        once = sum(share.number for share in firsts if share)
        every = sum(figure.share.number for figure in figures if figure.share)
        if every in (1, 100):
            return False
        is_shared, are_weights = once in (1, 100), figures[0].role != "chance"
        if are_weights and len({len(group) for group in groups}) == 1:
            return is_shared  # both readings give the same chances
        if are_weights or not is_shared:
            meanings = {"each": "that of each item", "shared": "shared among its items"}
            taken, other = RARITIES[::-1] if is_shared else RARITIES
            choice = Alternative(f"If it is {meanings[other]}", (Option("rarity", other),))
            words = f"In {title}, a rarity's figure was taken to be {meanings[taken]}."
            self.scale.doubts.append(Doubt(words, (choice,)))
        return is_shared

    def _plain(
        self, title: str, rows: list[LootRow], figures: list[Stated], first: bool
    ) -> LootTable:
        return self._of(title, rows, *self.scale.chances(title, figures, first))

    def _of(
        self, title: str, rows: list[LootRow], chances: list[Fraction], apart: bool
    ) -> LootTable:
        pairs = zip(rows, chances, strict=True)
        drops = [self._drop(row, chance) for row, chance in pairs if not is_nothing(row["item"])]
        return LootTable(title, tuple(d for d in drops if d.chance and max(d.amount)), apart)

    def _drop(self, row: LootRow, chance: Fraction) -> Drop:
        key = folded(row["item"])
        if not self._names_table(row):
            return Drop(self.items.setdefault(key, row["item"]), chance, _amount(row, "amount"))
        below, times = self._rolled(key), _amount(row, "rolls" if row["rolls"] else "amount")
        LOOT_COPIES.check(max(times), f"{row.place}: this")
        return Drop(below.prize if below.amount == ONE else LootTable("", (below,)), chance, times)

    def _set(self, figure: Stated) -> Stated:
        share = self.settings.get(folded(figure.name))
        return replace(figure, setting=share)


def _prefix(rows: list[LootRow]) -> str:
    return "rarity " if any(row["rarity weight"] or row["rarity chance"] for row in rows) else ""


def _amount(row: LootRow, role: str) -> Amount:
    ends = "-".join(filter(None, (row["least"], row["most"])))
    cell = row[role] or (ends if role == "amount" else "")
    try:
        return read_amount(cell) if cell else ONE
    except OddsmithError as error:
        raise error.saying(f"{row.place}: {error.problem}") from None


def _setting(name: str, value: object) -> Share:
    """What `5%` or `1/20` gives is a chance. Any other number is read like its column."""
    share = Share(value, value <= 1) if isinstance(value, Fraction) else read_share(str(value))
    if share is None or share.number < 0:
        problem = f"Give {name} a weight or a chance, like 20 or 5%, not {quoted(value)}."
        raise OddsmithError(problem, option="settings")
    return share
