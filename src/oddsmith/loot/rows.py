"""The rows of one table, and those among them that are not loot: headings, sums and notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsmith.advice import Doubt
from oddsmith.loot.cells import Share, folded, is_nothing, read_share
from oddsmith.report.words import some_of

FIGURE_CELLS = ("weight", "chance", "figure")

_NOTE = re.compile(r"[*†(\[]|(?:notes?|n\.?b\.?|todo|source|last updated?)\b|(?:\S+ ){5}")
_WITH_CHANCE = re.compile(r"(.+?)[ :(–-]+([\d.,]+ ?%|1/\d+)\)?")  # "Rare (20%)"
_OFF = {"0", "false", "no", "n", "off"}
_ON = {"1", "true", "yes", "y", "on", "x"}


@dataclass
class LootRow:
    """A row's cells and their headings, by role. `section` is its caption, or its sheet's name."""

    place: str
    section: str
    cells: dict[str, str]
    headings: dict[str, str]
    decimal_comma: bool = False

    def __getitem__(self, role: str) -> str:
        return self.cells.get(role, "")

    @property
    def figure(self) -> str:
        return next(filter(None, map(self.__getitem__, FIGURE_CELLS)), "")

    @property
    def share(self) -> Share | None:
        return read_share(self.figure, self.decimal_comma)

    @property
    def is_lone_name(self) -> bool:
        return self.cells.keys() - {"own rolls"} == {"item"} and not is_nothing(self["item"])


Groups = list[tuple[LootRow, list[LootRow]]]  # each heading, with the rows beneath it


def loot_among(rows: list[LootRow], doubts: list[Doubt]) -> list[LootRow]:
    rows = _switched_on(rows, doubts)
    if not any(row.figure for row in rows):
        return rows
    while rows[-1].is_lone_name and _NOTE.match(folded(rows[-1]["item"])):
        rows.pop()
    if _is_unnamed_sum(rows):
        rows.pop()
    if any(row["rarity"] or row["table"] for row in rows):
        return rows
    if groups := _under_lone_names(rows):
        return _without_headings(groups, doubts)
    if groups := _under_sums(rows):
        if _sum(rows) == Share(Fraction(2), True):
            return _as_rarities(groups)
        doubts.append(
            Doubt(
                f"{_names(groups)} were counted as items, though each is the sum of the rows"
                " beneath it. If they are headings, clear their figures."
            )
        )
    return rows


def _switched_on(rows: list[LootRow], doubts: list[Doubt]) -> list[LootRow]:
    off = [folded(r["enabled"]) in _OFF or folded(r["disabled"]) in _ON for r in rows]
    if names := [row["item"] for row, is_off in zip(rows, off, strict=True) if is_off]:
        doubts.append(Doubt(f"Rows that are switched off were left out: {some_of(names)}."))
    return [row for row, is_off in zip(rows, off, strict=True) if not is_off]


def _is_unnamed_sum(rows: Sequence[LootRow]) -> bool:
    last = rows[-1]
    is_unnamed = "item" in last.headings and not last["item"] and len(rows) > 2
    return is_unnamed and last.share is not None and last.share == _sum(rows[:-1])


def _under_lone_names(rows: Sequence[LootRow]) -> Groups:
    """One name with no figure is more likely a slip than a heading, so there must be two."""
    groups: Groups = []
    for row in rows if rows[0].is_lone_name else ():
        if row.is_lone_name:
            groups.append((row, []))
        else:
            groups[-1][1].append(row)
    return groups if len(groups) > 1 and all(beneath for _, beneath in groups) else []


def _under_sums(rows: Sequence[LootRow]) -> Groups:
    groups: Groups = []
    left = Fraction(0)
    for row in rows:
        if (share := row.share) is None or left < 0:
            return []
        if left:
            groups[-1][1].append(row)
            left -= share.number
        else:
            groups.append((row, []))
            left = share.number
    is_whole = not left and all(len(beneath) > 1 for _, beneath in groups)
    return groups if is_whole and len(groups) > 1 else []


def _without_headings(groups: Groups, doubts: list[Doubt]) -> list[LootRow]:
    """`Rare (20%)` heads a rarity, and what heads a whole 100% heads a table."""
    parts = [_WITH_CHANCE.fullmatch(heading["item"]) for heading, _ in groups]
    if all(parts):
        for (heading, _), found in zip(groups, filter(None, parts), strict=True):
            heading.cells |= {"item": found[1], "chance": found[2]}
        return _as_rarities(groups)
    if all(_sum(beneath) == Share(Fraction(1), True) for _, beneath in groups):
        return [replace(row, section=top["item"]) for top, beneath in groups for row in beneath]
    doubts.append(
        Doubt(
            f"{_names(groups)} have no figure, and were taken as headings within one table. If each"
            " is a table of its own, put their names in a column headed Table."
        )
    )
    return [row for _, beneath in groups for row in beneath]


def _as_rarities(groups: Groups) -> list[LootRow]:
    for heading, beneath in groups:
        name = heading.cells.pop("item")
        for row in (heading, *beneath):
            row.cells["rarity"] = name
    return [row for heading, beneath in groups for row in (heading, *beneath)]


def _sum(rows: Sequence[LootRow]) -> Share:
    shares = [share for row in rows if (share := row.share)]
    return Share(sum((s.number for s in shares), Fraction()), all(s.marked for s in shares))


def _names(groups: Groups) -> str:
    return some_of([heading["item"] for heading, _ in groups])
