"""Sheets that list rolls: a bare list, a column for each die, or a row for each die."""

import re
from collections.abc import Iterable, Sequence

from oddsmith.advice import Option
from oddsmith.limits import FILE_DICE
from oddsmith.rolls.cells import is_date
from oddsmith.rolls.dice import SIZES
from oddsmith.rolls.entries import Entry, Found, NoRollsError, Skipped, some_of
from oddsmith.rolls.layouts.columns import roll_columns
from oddsmith.rolls.layouts.grid import Grid, cell_at, is_value
from oddsmith.rolls.layouts.headings import Role, is_sitting, is_total_row
from oddsmith.rolls.layouts.labels import label_columns, told_labels
from oddsmith.rolls.layouts.parting import parting_of_rolls, sorted_throws
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import Use
from oddsmith.sheets.tables import Row

_FEWEST_TO_TRUST = 12  # rolls


class Collector:
    """Gathers rolls from rows. `columns` maps each column read to its die's name; without it,
    every cell from `first` on is a roll of one die. `owners` are the columns that name the die,
    and with `rows_apart` each row is a die. `found` takes the entries when all are in."""

    def __init__(
        self,
        grid: Grid,
        found: Found,
        columns: dict[int, str] | None,
        owners: Sequence[int] = (),
        first: int = 0,
        rows_apart: bool = False,
    ) -> None:
        self.grid = grid
        self.found = found
        self.columns = columns
        self.owners = owners
        self.owner = [""] * len(owners)
        self.first = first
        self.rows_apart = rows_apart
        self.entries: dict[tuple[str, ...], Entry] = {}
        self.totals = Skipped()
        for name in columns.values() if columns and not (owners or rows_apart) else ():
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
            columns = self.columns
            if columns is None:
                columns = dict.fromkeys(range(self.first, len(row.cells)), "")
            for column, name in columns.items():
                if cell := cell_at(row.cells, column):
                    entry = self.entry(owner, place if self.rows_apart else name)
                    self._take_cell(cell, entry, place)

    def entry(self, owner: Sequence[str], name: str) -> Entry:
        if (key := (*map(str.casefold, owner), name)) not in self.entries:
            advice = f"Pick columns with {Option('column')}."
            FILE_DICE.check(len(self.entries) + 1, "This table", advice)
            words = [owner_name(self.grid, c, cell) for c, cell in zip(self.owners, owner)]  # noqa: B905
            entry = self.entries[key] = Entry(" ".join(filter(None, [*words, name])))
            own = [column for column, called in (self.columns or {}).items() if called == name]
            entry.columns = [spelling for c in own for spelling in self.grid.names(c) if spelling]
        return self.entries[key]

    def finished(self) -> Found:
        self.found.entries = [entry for entry in self.entries.values() if entry.rolls]
        if self.totals.count:
            self.found.notes.append(self.totals.sentence("row", "of totals"))
        empty = Skipped()
        for entry in (entry for entry in self.entries.values() if not entry.rolls):
            empty.add_all("", entry.skipped.places, entry.skipped.count)
        if empty.count:
            self.found.skipped.append(empty.sentence("cell", "holding no roll"))
        return self.found

    def _take_cell(self, cell: str, entry: Entry, place: str) -> None:
        faces = self.grid.reader.faces(cell)
        for face in faces:
            entry.add_roll(face, place)
        if not faces:
            entry.skipped.add(cell, place)


def owner_name(grid: Grid, column: int, cell: str) -> str:
    """A number under `Die` is its size if they all could be, and otherwise tells it from others."""
    if not cell.isdecimal():
        return cell.rstrip(":")
    heading = grid.heading(column).casefold()
    if grid.role(column) is not Role.DIE:
        return f"{grid.heading(column) or 'die'} {cell}"
    is_size = "sides" in heading or "size" in heading or set(grid.column(column)) <= SIZES | {""}
    return f"d{cell}" if is_size else f"die {cell}"


def labelled_rows(grid: Grid) -> bool:
    """Whether each row is a name followed by several figures that have no headings."""
    labels = [row.cells[0] for row in grid.body]
    if not labels or any(not cell or is_value(cell, grid.reader) for cell in labels):
        return False
    if grid.header:
        return len(grid.header) <= 2 < grid.width - 1
    rest = [cell for row in grid.body for cell in row.cells[1:] if cell]
    figures = sum(len(grid.reader.faces(cell)) or is_value(cell, grid.reader) for cell in rest)
    return figures > max(2 * len(labels), 0.8 * len(rest))


def collector_for(grid: Grid, options: ReadOptions) -> Collector:
    if labelled_rows(grid) and not grid.called(options.columns) and not options.groups_by("column"):
        return _by_label(grid, options)
    if not grid.header and len(grid.body) == 1 and not (options.columns or options.by):
        return Collector(grid, Found([], "a list of rolls"), None)
    return _by_column(grid, options)


def _by_label(grid: Grid, options: ReadOptions) -> Collector:
    """Rows named for a day or a session belong to one die; other names are dice."""
    sittings = all(is_sitting(row.cells[0]) for row in grid.body)
    told = options.groups_by("row") or 0 in grid.called(options.by)
    shared = (
        options.groups_by("nothing") or 0 in grid.called(options.ignore) or (sittings and not told)
    )
    shape = "rolls of one die, in rows" if shared else "rolls with a row for each die"
    uses: dict[int, Use] = dict.fromkeys(range(1, grid.width), "rolls")
    found = Found([], shape, columns=grid.described(uses if shared else uses | {0: "by"}))
    return Collector(grid, found, None, [] if shared else [0], first=1)


def _by_column(grid: Grid, options: ReadOptions) -> Collector:
    barred = [*grid.called(options.ignore), *told_labels(grid, options)]
    columns, choices, weight = roll_columns(grid, options, barred)
    owners, doubtful = label_columns(grid, options, columns, columns)
    parting, open_questions = parting_of_rolls(grid, options, columns, bool(owners))
    uses: dict[int, Use] = dict.fromkeys(columns, "rolls")
    described = grid.described(uses | dict.fromkeys(owners, "by"))
    left = [column for column in described if column.role == "ignored"]
    if not options.columns and not options.ignore:
        _check_used(grid, columns, [column.number - 1 for column in left])
    shape = f"rolls in {_some(grid, columns)}" + f", by {_some(grid, owners)}" * bool(owners)
    shape += f", leaving out {some_of([column.name for column in left])}" * bool(left)
    found = Found([], shape, [], [], choices + doubtful + open_questions, described, weight=weight)
    # With no header, a stray word does not make its column something else.
    stray = all(2 * sum(map(bool, grid.column(c.number - 1))) <= len(grid.sample) for c in left)
    if not (grid.header or owners or barred or options.columns or parting == "column") and stray:
        found.shape = "a list of rolls" + ", with a row for each die" * (parting == "row")
        return Collector(grid, found, None, rows_apart=parting == "row")
    generic = len(columns) == 1 and (grid.role(columns[0]) or not grid.header)
    if parting != "column" or (generic and not grid.called(options.columns)):
        names = dict.fromkeys(columns, "")
    elif options.columns or options.groups_by("column"):
        names = {column: grid.label(column) for column in columns}
    else:
        names = _dice_of_columns(grid, columns, found.notes)
    return Collector(grid, found, names, owners, rows_apart=parting == "row")


def _dice_of_columns(grid: Grid, columns: list[int], notes: list[str]) -> dict[int, str]:
    """Each column is a die, but for blocks under one heading and throws written in order."""
    names = {column: grid.label(column) for column in columns}
    unheaded = [column for column in columns if not grid.heading(column)]
    if len(columns) > len(unheaded) >= len(columns) / 2:
        for column in (column for column in unheaded if column - 1 in names):
            names[column] = names[column - 1]
    for throw in sorted_throws(grid, columns):
        names |= dict.fromkeys(throw, f"{names[throw[0]]} to {names[throw[-1]]}")
        notes.append(f"Tested {_some(grid, throw)} together, since each row is sorted.")
    return names


def _check_used(grid: Grid, columns: list[int], left: list[int]) -> None:
    """A few figures must not be taken for the rolls while lists beside them go unread."""
    used = sum(len(faces) for column in columns for faces in grid.faces(column))
    for column in left if used < _FEWEST_TO_TRUST else ():
        cells = (cell for cell in grid.column(column) if not is_date(cell))
        if sum(len(re.findall(r"\d+", cell)) for cell in cells) > _FEWEST_TO_TRUST + 3 * used:
            raise NoRollsError(
                f"Most of the figures are in {grid.label(column)}, which could not be read as"
                " rolls. Give each roll, or each face's count, a cell of its own.",
                option="column",
            )


def _some(grid: Grid, columns: list[int]) -> str:
    return some_of([grid.label(column) for column in columns])
