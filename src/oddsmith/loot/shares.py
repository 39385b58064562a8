"""From the figures in one table's rows to their chances."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.loot.cells import (
    Share,
    chances_of,
    folded,
    is_dice,
    is_nothing,
    read_faces,
    read_share,
)
from oddsmith.loot.rows import LootRow
from oddsmith.report.figures import figure, percent

READINGS = ("weights", "percents", "fractions")

_ROUNDING = Fraction(1, 500)  # six rows of 16.7% are meant to add up to 100%


@dataclass
class Stated:
    """A row's figure as written, under a heading that says `weight`, `chance` or nothing."""

    name: str
    place: str
    share: Share | None
    role: str = ""
    heading: str = ""
    setting: Share | None = None  # what the user has put in its place

    @property
    def given(self) -> Share | None:
        return self.setting or self.share

    @property
    def is_always(self) -> bool:
        return self.share == Share(Fraction(1), True) and not self.setting


@dataclass
class Scale:
    """How bare numbers are to be read, and the doubts that reading them has raised."""

    read_as: str | None = None
    independent: bool | None = None
    doubts: list[Doubt] = field(default_factory=list)
    settings: Mapping[str, Share] = field(default_factory=dict)  # by folded name

    def set(self, row: Stated) -> Stated:
        return replace(row, setting=self.settings.get(folded(row.name)))

    def chances(
        self, table: str, rows: Sequence[Stated], first: bool
    ) -> tuple[list[Fraction], bool]:
        """Each row's chance, and whether the rows are rolled independently."""
        if not any(row.share for row in rows) and not all(row.setting for row in rows):
            rows = [replace(row, share=Share(Fraction(1), False), role="weight") for row in rows]
        is_changed = any(row.setting for row in rows)
        shares = [_needed(row) for row in rows]
        written = [row.share or share for row, share in zip(rows, shares, strict=True)]
        if (unit := self._unit(table, rows, written)) is None:
            return _from_weights(table, rows, shares), False
        chances = [share.number * (1 if share.marked else unit) for share in shares]
        if is_changed or not all(row.given for row in rows):  # "nothing" takes up the slack
            rest = 1 - sum(p for p, row in zip(chances, rows, strict=True) if not _is_slack(row))
            slack = max(Fraction(0), Fraction(rest)) / max(1, sum(map(_is_slack, rows)))
            chances = [slack if _is_slack(r) else p for p, r in zip(chances, rows, strict=True)]
        for row, chance in zip(rows, chances, strict=True):
            if chance > 1:
                raise OddsmithError(
                    f"{row.place}: {row.name} has a chance of {percent(chance, 2)}, which is over"
                    " 100%. Lower it.",
                    alternatives=_as_weights(shares),
                )
        return self._within_one(table, rows[0].place, chances, shares, first)

    def _unit(self, table: str, rows: Sequence[Stated], shares: list[Share]) -> Fraction | None:
        """The chance that a bare 1 stands for, or None if the numbers are weights."""
        bare = [share.number for share in shares if share.number and not share.marked]
        is_all_bare = not any(share.marked for share in shares)
        if self.read_as is not None and (bare or self.read_as == "weights"):
            return dict(zip(READINGS, (None, Fraction(1, 100), Fraction(1)), strict=True))[
                self.read_as
            ]
        if is_all_bare and rows[0].role != "chance":
            if not rows[0].role and sum(bare) < 100 and not _is_whole(sum(bare)):
                other = "fractions" if sum(bare) < 1 else "percents"
                self._doubt(f"The numbers in {table} were read as weights.", other)
            return None
        if not bare or any(word in folded(rows[0].heading) for word in ("%", "percent", "pct")):
            # A spreadsheet holds 20% as 0.2, whatever the heading says.
            if bare and _is_whole(sum(bare)):
                return Fraction(1)
            if bare and is_all_bare and max(bare) <= 1:
                self._doubt(f"In {table}, {_read(bare[0], Fraction(1, 100))}.", "fractions")
            return Fraction(1, 100)
        unit = Fraction(1) if max(bare) <= 1 and is_all_bare else Fraction(1, 100)
        if not _is_whole(sum(share.number * (1 if share.marked else unit) for share in shares)):
            other = "percents" if unit == 1 else "weights"
            self._doubt(f"In {table}, {_read(bare[0], unit)}.", other)
        return unit

    def _within_one(
        self, table: str, place: str, chances: list[Fraction], shares: list[Share], first: bool
    ) -> tuple[list[Fraction], bool]:
        total = sum(chances, Fraction())
        apart = Alternative("If each row has a roll of its own", (Option("independent", True),))
        if self.independent and (first or total > 1 + _ROUNDING):
            return chances, True
        if total > 1 + _ROUNDING:
            raise OddsmithError(
                f"{place}: the chances in {table} add up to {percent(total, 2)}, which is over"
                " 100%. Lower them, or say how they are meant.",
                alternatives=[apart, *_as_weights(shares)],
            )
        if total > 1:
            words = f"The chances in {table} add up to {percent(total, 3)}"
            self.doubts.append(Doubt(f"{words}, and were scaled down to 100%."))
            return [chance / total for chance in chances], False
        if total < 1 and len(chances) > 1 and self.independent is None:
            words = (
                f"The chances in {table} add up to {percent(total, 3)}. A roll was taken to give"
                " one row at most, and nothing the rest of the time."
            )
            self.doubts.append(Doubt(words, (apart,) if first else ()))
        return chances, False

    def _doubt(self, words: str, other: str) -> None:
        self.doubts.append(Doubt(words, (Alternative(f"As {other}", (Option("read_as", other),)),)))


def stated(rows: Sequence[LootRow], names: Sequence[str], prefix: str = "") -> list[Stated]:
    """The figure of each row. With the prefix `rarity `, that of its rarity."""
    if not prefix and any(row["faces"] for row in rows):
        return _by_faces(rows, names)
    found = []
    for row, name in zip(rows, names, strict=True):
        role = next((r for r in ("weight", "chance", "figure") if row[prefix + r]), "")
        cell = row[prefix + role] if role else ""
        share = read_share(cell, row.decimal_comma) if cell else None
        if cell and (share is None or share.number < 0):
            raise OddsmithError(
                f"{row.place}: {name} has {quoted(cell)}, which is no weight or chance. Write it"
                " like 20, 5% or 1/128."
            )
        heading = row.headings.get(prefix + role, "")
        found.append(Stated(name, row.place, share, role.replace("figure", ""), heading))
    return found


def _by_faces(rows: Sequence[LootRow], names: Sequence[str]) -> list[Stated]:
    """A table that is read with a die: `01-20 Sword`."""
    spans: list[range] = []
    for row in rows:
        span = read_faces(row["faces"])
        if span is None or (spans and span.start != spans[-1].stop):
            follows = f" that follows on from {spans[-1].stop - 1}" if spans else ""
            raise OddsmithError(
                f"{row.place}: expected a roll or a range{follows}, like 7 or 21-35, not"
                f" {quoted(row['faces'])}."
            )
        spans.append(span)
    faces, heading = range(spans[0].start, spans[-1].stop), rows[0].headings["faces"]
    if dice := next(filter(is_dice, [heading, *re.split(r"[ ()]", heading)]), None):
        die = chances_of(dice)
        chances = [sum((p for face, p in die.items() if face in s), Fraction()) for s in spans]
        fits = min(die) <= faces[0] and faces[-1] <= max(die)
    else:
        chances, fits = [Fraction(len(span), len(faces)) for span in spans], faces[0] <= 1
    if not fits:
        raise OddsmithError(
            f"{rows[0].place}: the rolls run from {faces[0]} to {faces[-1]}. Head their column with"
            " the dice that give those, such as d20 or 2d6."
        )
    every = zip(names, rows, chances, strict=True)
    return [Stated(name, row.place, Share(chance, True), "chance") for name, row, chance in every]


def _from_weights(table: str, rows: Sequence[Stated], shares: list[Share]) -> list[Fraction]:
    for row in rows:
        if row.given is None:
            raise OddsmithError(f"{row.place}: {row.name} has no weight. Fill it in.")
        if row.setting and row.setting.marked:
            problem = f"{table} has weights, so give {row.name} a weight such as 5, not a chance."
            raise OddsmithError(problem, option="settings")
    if not (total := sum(share.number for share in shares)):
        raise OddsmithError(f"{rows[0].place}: every weight in {table} is 0. Raise one.")
    return [share.number / total for share in shares]


def _read(number: Fraction, unit: Fraction) -> str:
    return f"{figure(number, 6)} was read as {percent(number * unit, 4)}"


def _is_slack(row: Stated) -> bool:
    return is_nothing(row.name) and not row.setting


def _needed(row: Stated) -> Share:
    if row.given is None and not is_nothing(row.name):
        raise OddsmithError(
            f"{row.place}: {row.name} has no weight or chance. Fill it in, or put 0."
        )
    return row.given or Share(Fraction(0), False)


def _is_whole(total: Fraction | int) -> bool:
    return 1 - _ROUNDING <= total <= 1 + _ROUNDING


def _as_weights(shares: list[Share]) -> list[Alternative]:
    if any(share.marked for share in shares):
        return []
    return [Alternative("If they are weights", (Option("read_as", "weights"),))]
