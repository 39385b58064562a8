"""Sheets that list rolls: a bare list, a column for each die, or a row for each die."""

import re
from collections.abc import Iterable, Sequence

from oddsmith.limits import FILE_DICE
from oddsmith.report.words import listing
from oddsmith.rolls.entries import Entry, Found, Skipped
from oddsmith.rolls.layouts.columns import (
    chosen_columns,
    group_columns,
    player_column,
    roll_columns,
)
from oddsmith.rolls.layouts.grid import Grid, cell_at, is_value
from oddsmith.rolls.layouts.headings import Role, is_sitting, is_total_row, role_of
from oddsmith.rolls.options import Options
from oddsmith.sheets.tables import Row

_NUMBERED = re.compile(r"(roll|throw|trial|flip|face|side|count|r|f)[ _#]*\d+", re.IGNORECASE)
_COLUMNS_NAMED = 12
_MANY_SKIPPED = 0.03


class Collector:
    """Gathers rolls from rows. `columns` maps each column read to its die's name; without it,
    every cell from `first` on is a roll of one die. `owners` are the columns that name the die."""

    def __init__(
        self, grid: Grid, columns: dict[int, str] | None, owners: Sequence[int] = (), first: int = 0
    ) -> None:
        self.grid = grid
        self.columns = columns
        self.owners = owners
        self.owner = [""] * len(owners)
        self.first = first
        self.entries: dict[str, Entry] = {}
        self.skipped = Skipped()
        self.totals = Skipped()
        for name in columns.values() if columns and not owners else ():
            self.entry((), name)  # so that dice keep the order of their columns

    def take(self, rows: Iterable[Row]) -> None:
        for row in rows:
            place = self.grid.sheet.place(row.line)
            if is_total_row(row.cells):
                self.totals.add("", place)
                continue
            # A name is often written once, beside the first of its rolls.
            above = zip(self.owners, self.owner, strict=True)
            owner = self.owner = [cell_at(row.cells, column) or last for column, last in above]
            columns = self.columns or dict.fromkeys(range(self.first, len(row.cells)), "")
            for column, name in columns.items():
                if cell := cell_at(row.cells, column):
                    self._take_cell(cell, self.entry(owner, name), place)

    def entry(self, owner: Sequence[str], name: str) -> Entry:
        words = [self._owner_name(c, cell) for c, cell in zip(self.owners, owner, strict=True)]
        title = " ".join(filter(None, [*words, name]))
        if (key := title.casefold()) not in self.entries:
            FILE_DICE.check(len(self.entries) + 1, "This table", "Pick columns with --column.")
            self.entries[key] = Entry(title)
        return self.entries[key]

    def found(self, shape: str, notes: Sequence[str] = ()) -> Found:
        said = [*notes]
        if self.totals.count:
            said.append(self.totals.sentence("row", "of totals"))
        if self.skipped.count:
            said.append(self.skipped.sentence("cell", "holding no roll"))
        if self.skipped.count > max(
            3, _MANY_SKIPPED * sum(len(e.rolls) for e in self.entries.values())
        ):
            said.append(
                "If words such as 'crit' stand for faces, write the numbers instead: leaving them"
                " out makes an honest die look biased."
            )
        return Found([entry for entry in self.entries.values() if entry.rolls], shape, said)

    def _take_cell(self, cell: str, entry: Entry, place: str) -> None:
        faces = self.grid.reader.faces(cell)
        for face in faces:
            entry.add_roll(face, place)
        if not faces:
            self.skipped.add(cell, place)

    def _owner_name(self, column: int, cell: str) -> str:
        if cell.isdecimal() and self.grid.role(column) is Role.DIE:
            return f"d{cell}" if self.grid.heading(column).casefold() == "sides" else f"die {cell}"
        return cell.rstrip(":")


def labelled_rows(grid: Grid) -> bool:
    """Whether each row is a name followed by several figures of its own."""
    labels = [row.cells[0] for row in grid.body]
    if not labels or any(not cell or is_value(cell, grid.reader) for cell in labels):
        return False
    if grid.header:
        headings = [heading for heading in grid.header[1:] if role_of(heading) is not Role.DERIVED]
        spills = len(grid.header) <= 2 < grid.width - 1
        return spills or (len(headings) > 1 and all(map(_NUMBERED.fullmatch, headings)))
    rest = [cell for row in grid.body for cell in row.cells[1:] if cell]
    figures = sum(len(grid.reader.faces(cell)) or is_value(cell, grid.reader) for cell in rest)
    return figures > max(2 * len(labels), 0.8 * len(rest))


def row_collector(grid: Grid) -> tuple[Collector, str]:
    """Rows named for a day or a session belong to one die; other names are dice."""
    columns = None
    if any(role_of(heading) is Role.DERIVED for heading in grid.header):
        columns = {c: "" for c in range(1, grid.width) if grid.role(c) is not Role.DERIVED}
    if all(is_sitting(row.cells[0]) for row in grid.body):
        return Collector(grid, columns, first=1), "rolls of one die, a row for each sitting"
    return Collector(grid, columns, [0], first=1), "rolls with a row for each die"


def column_collector(grid: Grid, options: Options) -> tuple[Collector, str]:
    unnamed = not grid.header and not options.columns
    if unnamed and len(grid.body) == 1 and not options.by_player:
        return Collector(grid, None), "a list of rolls"
    groups = group_columns(grid)
    owners = [player_column(grid), *groups] if options.by_player else groups
    columns = chosen_columns(grid, options, roll_columns(grid, groups))
    if unnamed and not owners and _is_bare(grid, columns):
        return Collector(grid, None), "a list of rolls"
    numbered = all(_NUMBERED.fullmatch(grid.heading(column)) for column in columns)
    generic = len(columns) == 1 and not options.columns and grid.role(columns[0]) is not None
    names = {c: "" if unnamed or numbered or generic else grid.label(c) for c in columns}
    shape = f"rolls in {_some(grid, columns)}"
    used = {*columns, *owners}
    if left := [c for c in range(grid.width) if c not in used and any(grid.column(c))]:
        shape += f", leaving out {_some(grid, left)}"
    return Collector(grid, names, owners), shape


def _is_bare(grid: Grid, columns: list[int]) -> bool:
    """With no header, every cell is a roll unless a column is plainly something else."""
    left = set(range(grid.width)).difference(columns)
    return not any(2 * sum(map(bool, grid.column(column))) > len(grid.body) for column in left)


def _some(grid: Grid, columns: list[int]) -> str:
    labels = list(map(grid.label, columns))
    if len(labels) > _COLUMNS_NAMED:
        labels[_COLUMNS_NAMED - 1 :] = [f"{len(labels) - _COLUMNS_NAMED + 1:,} more columns"]
    return listing(labels)
