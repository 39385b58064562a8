"""Which column of one table holds what. Where the headings do not say, the cells do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import product

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.loot.cells import Share, cell_at, folded, is_figure, read_faces, read_share
from oddsmith.loot.headings import FIGURES, fitness, in_full, role_of, words_of
from oddsmith.report.words import listing
from oddsmith.sheets.splitting import Row

_CUMULATIVE = re.compile(r"cum[a-z]*", re.IGNORECASE)
_SAMPLE = 200  # cells that are enough to tell what a column holds
_ROUNDED = 0.006  # a chance that is shown as a whole percentage can be this far out


@dataclass(eq=False)
class LootColumn:
    """`cells` has one for each row, blank or not."""

    heading: str
    cells: list[str]
    role: str = ""

    @cached_property
    def sample(self) -> list[str]:
        return [cell for cell in self.cells if cell][:_SAMPLE]

    @cached_property
    def is_numeric(self) -> bool:
        figures = sum(map(is_figure, self.sample))
        return 2 * figures > len(self.sample)

    @property
    def has_chances(self) -> bool:
        return 2 * sum("/" in cell or "%" in cell for cell in self.sample) > len(self.sample)


def columns_by_role(
    header: Row | None, rows: Sequence[Row], chosen: str | None, doubts: list[Doubt], where: str
) -> dict[str, LootColumn]:
    """`chosen` is the heading of the weights or chances, where the user has said."""
    columns = _columns(header, rows)
    _find_groups(columns)
    found = {c.role: c for c in reversed(columns) if c.role not in ("", "item", *FIGURES)}
    figures = [c for c in columns if chosen and folded(c.heading) == folded(chosen)]
    figures = figures or [column for column in columns if column.role in FIGURES]
    if not figures and not found.keys() & {"rarity weight", "rarity chance"}:
        figures = _as_spans(found) or _own_parts(found, where) or _unnamed(columns, doubts, where)
    found = {role: column for role, column in found.items() if column not in figures}
    for column in _one_a_row(figures, doubts):
        is_spans = any("-" in cell[1:] and read_faces(cell) for cell in column.sample)
        role = column.role if column.role in FIGURES else "faces" if is_spans else "figure"
        found[role] = column
        if ratio := next((cell for cell in column.sample if ":" in cell), None):
            words = (
                f"{quoted(ratio)} was read as {ratio.replace(':', ' in ')}, as on a pack of cards."
            )
            doubts.append(Doubt(f"{words} If it is the odds against, write each chance like 1/73."))
    if items := _items([column for column in columns if column not in figures], found):
        found = {role: column for role, column in found.items() if column is not items}
        found["item"] = items
    if not found.keys() & {"item", "rarity"} or (
        not header and (len(columns), len(found)) != (2, 2)
    ):
        raise OddsmithError(
            f"{where} does not look like a loot sheet. It needs a header such as Item, Chance or"
            " Item, Weight, and then a row for each item."
        )
    for column in columns:
        if column.role == "condition":
            words = f"The column {quoted(column.heading)} was passed over: every row was counted."
            doubts.append(Doubt(words))
    return {role: column for role, column in found.items() if role not in ("ignored", "condition")}


def _columns(header: Row | None, rows: Sequence[Row]) -> list[LootColumn]:
    columns = []
    for at in range(max(len(row.cells) for row in rows)):
        heading = cell_at(header, at)
        column = LootColumn(heading, [cell_at(row, at) for row in rows], role_of(heading))
        if column.role == "chance":
            column.cells = [in_full(cell, heading) for cell in column.cells]
        elif column.role == "rarity" and column.has_chances:  # as on a wiki: 1/128
            column.role = "chance"
        elif folded(heading) in ("slot", "group") and column.is_numeric:  # as in a booster pack
            column.role = "table"
        columns += [column] if any(column.cells) else []
    return columns


def _items(columns: list[LootColumn], found: dict[str, LootColumn]) -> LootColumn | None:
    """Of those that could name the items, the one that tells most rows apart. Words beat IDs."""
    headed = [column for column in columns if column.role == "item"]
    spare = [column for column in columns if not column.role and not column.is_numeric]
    tables = [found["table"]] if "table" in found and "rarity" not in found else []  # of monsters
    ids = [c for c in columns if "id" in words_of(c.heading) and "rarity" not in found]
    is_ids = all(column.is_numeric for column in headed) and "rarity" not in found
    return max(
        (headed + spare if is_ids else headed) or spare or tables or ids,
        key=lambda column: (
            not column.is_numeric,
            len(set(column.sample)),
            "id" not in folded(column.heading),
        ),
        default=None,
    )


def _as_spans(found: dict[str, LootColumn]) -> list[LootColumn]:
    """Min and Max that follow on from row to row are faces of a die, and not quantities."""
    if not found.keys() >= {"least", "most"}:
        return []
    cells = list(map("{}-{}".format, found["least"].cells, found["most"].cells))
    first, second = map(read_faces, [*cells, ""][:2])
    if not first or not second or first.stop != second.start:
        return []
    del found["least"], found["most"]
    return [LootColumn("", cells, "faces")]


def _own_parts(found: dict[str, LootColumn], where: str) -> list[LootColumn]:
    """Each row's own figure, from running totals. They start again with each table."""
    if (totals := found.pop("cumulative", None)) is None:
        return []
    tables = found["table"].cells if "table" in found else [""] * len(totals.cells)
    cells, table, before = [], "", Fraction(0)
    for cell, name in zip(totals.cells, tables, strict=True):
        if name not in ("", table):
            table, before = name, Fraction(0)
        share = read_share(cell) if cell else Share(before, False)
        if share is None or share.number < before:
            raise OddsmithError(
                f"{where}: {totals.heading} is a running total, so it must rise from row to row."
                f" Correct {quoted(cell)}, or add a column headed Chance with each row's own."
            )
        part, before = share.number - before, share.number
        own = f"{part.numerator}/{part.denominator}" if share.marked else _decimal(part)
        cells.append(cell and own)
    is_chance = totals.has_chances or role_of(_CUMULATIVE.sub("", totals.heading)) == "chance"
    return [LootColumn(totals.heading, cells, "chance" if is_chance else "weight")]


def _decimal(number: Fraction) -> str:
    return f"{Decimal(number.numerator) / number.denominator:f}"


def _find_groups(columns: list[LootColumn]) -> None:
    """`Category`, with a `Category weight` beside the items' own, is a rarity by another name."""
    figures = [column for column in columns if column.role in ("weight", "chance")]
    groups = [column for column in columns if column.role in ("", "table") and column.heading]
    if len(figures) < 2 or not any(column.role == "item" for column in columns):
        return
    for group, figure in product(groups, figures):
        if set() < words_of(group.heading) < words_of(figure.heading):
            group.role, figure.role = "rarity", f"rarity {figure.role}"
            return


def _unnamed(columns: list[LootColumn], doubts: list[Doubt], where: str) -> list[LootColumn]:
    """The column of figures, where no heading says that it holds weights or chances."""
    has_rarities = any(column.role == "rarity" for column in columns)
    # Beside a column of names, numbers under "Drops" are how many there were.
    has_names = any(column.role == "item" and not column.is_numeric for column in columns)
    for column in columns:
        if has_names and folded(column.heading) == "drops" and column.is_numeric:
            column.role = "count"
    roles = ("",) if has_rarities else ("", "count")
    numeric = [column for column in columns if column.role in roles and column.is_numeric]
    numeric = [column for column in numeric if column.has_chances] or numeric
    if len(numeric) > 1:
        raise OddsmithError(
            f"{where} has several columns of numbers, and none is headed Weight or Chance. Head one"
            " so, or say which it is.",
            option="column",
            alternatives=[_choosing(column) for column in numeric if column.heading],
        )
    if numeric and numeric[0].heading:
        words = f"The column {quoted(numeric[0].heading)} was taken to say how likely each item is."
        doubts.append(Doubt(f"{words} If it does not, add a column headed Weight or Chance."))
    elif others := [c for c in columns if c.is_numeric and not numeric and not has_rarities]:
        words = "No column is headed Weight or Chance, so all rows were taken to be equally likely."
        doubts.append(Doubt(words, tuple(_choosing(c) for c in others[:3] if c.heading)))
    return numeric


def _one_a_row(figures: list[LootColumn], doubts: list[Doubt]) -> list[LootColumn]:
    """Columns that take turns are all kept. Of those that compete, the fittest is."""
    take_turns = all(
        sum(map(bool, row)) < 2 for row in zip(*(c.cells for c in figures), strict=True)
    )
    if take_turns and len({column.role for column in figures}) == len(figures):
        return figures
    best = max(figures, key=lambda column: (fitness(column.heading), column.role != "faces"))
    if others := [column for column in figures if column is not best and not _agree(best, column)]:
        rest = listing((column.heading for column in others), "or")
        words = f"The column {best.heading} was used, and not {rest}."
        doubts.append(Doubt(words, tuple(map(_choosing, others))))
    return [best]


def _agree(weights: LootColumn, chances: LootColumn) -> bool:
    """Whether the second only shows the first as percentages."""
    pairs = zip(weights.cells, chances.cells, strict=True)
    read = [(read_share(weight), read_share(chance)) for weight, chance in pairs]
    figures = [(a.number, b.number) for a, b in read if a and b]
    if (weights.role, chances.role) != ("weight", "chance") or len(figures) < len(read):
        return False
    total, whole = (sum(side) for side in zip(*figures, strict=True))
    scale = 100 if whole > 2 else 1
    return total > 0 and all(
        abs(a / total - b / scale) < min(_ROUNDED, a / total) for a, b in figures
    )


def _choosing(column: LootColumn) -> Alternative:
    return Alternative(f"For {column.heading}", (Option("column", column.heading),))
