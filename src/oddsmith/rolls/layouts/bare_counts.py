"""Counts with no faces beside them: one list, or a column or a row for each die."""

from collections.abc import Sequence

from oddsmith.errors import OddsmithError
from oddsmith.rolls.cells import Face, read_count
from oddsmith.rolls.dice import COMMON_SIDES, named_in
from oddsmith.rolls.entries import Entry, Found
from oddsmith.rolls.layouts.columns import chosen_columns
from oddsmith.rolls.layouts.counted import count_in
from oddsmith.rolls.layouts.grid import Grid, cell_at, rejoined
from oddsmith.rolls.layouts.headings import Role, is_sitting, role_of
from oddsmith.rolls.options import Options, either_way
from oddsmith.sheets.tables import Row

Placed = Sequence[tuple[str, str]]  # each cell, with where it is


def bare_counts(name: str, cells: Placed, options: Options) -> Entry:
    """The counts of the faces in order."""
    die = options.die or named_in(name)
    fits = die is not None and len(die.die.weights) == len(cells)
    if options.die and not fits:
        raise OddsmithError(
            f"{name or 'The tally'} has {len(cells)} counts, but {options.die.name} has"
            f" {options.sides} different faces. Give one count for each, 0 if it never came up."
        )
    entry = Entry(name, is_tally=True)
    faces: Sequence[Face] = list(die.die.weights) if die and fits else range(1, len(cells) + 1)
    for face, (cell, place) in zip(faces, cells, strict=True):
        entry.add_count(face, count_in(cell, place), place)
    return entry


def rows_of_counts(grid: Grid, options: Options) -> Found | None:
    """A name and then a count for each face, if that is what the rows are."""
    if all(is_sitting(row.cells[0]) for row in grid.body):
        return None
    rows = [(row.cells[0].rstrip(":"), _figures(grid, row, 1)) for row in grid.body]
    rows = [(name, cells) for name, cells in rows if cells]  # a name alone is a subheading
    if options.read_as is None and not _rows_are_counts(rows, options):
        return None
    entries = [bare_counts(name, cells, options) for name, cells in rows]
    return Found(entries, "a tally with a row for each die")


def columns_of_counts(grid: Grid, options: Options) -> Found | None:
    """Counts under headings, or under none, if the user or the numbers say that they are."""
    filled = [c for c in range(grid.width) if grid.holds_values(c)]
    headed = len(filled) == 1 and grid.role(filled[0]) is Role.COUNT
    if not (options.read_as or headed or _columns_are_counts(grid, filled, options)):
        return None
    if grid.header or grid.width == 1 or options.columns:
        kept = [c for c in filled if grid.role(c) not in (Role.DERIVED, Role.INDEX, Role.DATE)]
        lists = [
            ("" if len(filled) == 1 and grid.role(c) else grid.heading(c), _column(grid, c))
            for c in chosen_columns(grid, options, kept or filled)
        ]
    else:
        lists = _unheaded(grid, options)
    entries = [bare_counts(name, cells, options) for name, cells in lists]
    return Found(entries, "counts, one for each face in order")


def _unheaded(grid: Grid, options: Options) -> list[tuple[str, Placed]]:
    """A die for each row, unless the rows make one die between them."""
    places = [grid.sheet.place(row.line) for row in grid.body]
    wide = [row.cells for row in grid.body if len(row.cells) > 1]
    if len(grid.body) > 1 and all(map(rejoined, wide)):
        return [("", [("".join(r.cells), at) for r, at in zip(grid.body, places, strict=True)])]
    rows = [_figures(grid, row, 0) for row in grid.body]
    if len(rows) == 1 or sum(map(len, rows)) == options.sides:
        return [("", [cell for row in rows for cell in row])]
    return list(zip(places, rows, strict=True))


def _figures(grid: Grid, row: Row, first: int) -> Placed:
    kept = [c for c in range(first, len(row.cells)) if grid.role(c) is not Role.DERIVED]
    place = grid.sheet.place(row.line)
    return [(figure, place) for c in kept for figure in _parted(row.cells[c])]


def _parted(cell: str) -> list[str]:
    return cell.split() if read_count(cell) is None and cell[:1].isdigit() else [cell]


def _column(grid: Grid, column: int) -> Placed:
    cells = [(cell_at(row.cells, column), grid.sheet.place(row.line)) for row in grid.body]
    while cells and not cells[-1][0]:
        cells.pop()
    return cells


def _columns_are_counts(grid: Grid, columns: list[int], options: Options) -> bool:
    """Under a header, each column has a number for each face of its die, and not all are faces."""
    if not grid.header or len(grid.body) not in COMMON_SIDES:
        return False
    if all((read_count(cell) or 0) > 100 for row in grid.body for cell in row.cells):
        return True
    lists = [(grid.heading(column), _column(grid, column)) for column in columns]
    named = len(lists) > 1 and all(named_in(name) for name, _ in lists)
    fits = named and all(_one_for_each_face(*pair, options) for pair in lists)
    return fits and any(_holds_no_face(*pair, options) for pair in lists)


def _rows_are_counts(rows: list[tuple[str, Placed]], options: Options) -> bool:
    """Rows of counts are as long as their dice have faces, and may hold what no face shows."""
    if any(role_of(name) is Role.COUNT for name, _ in rows):
        return True
    fitting = [row for row in rows if _one_for_each_face(*row, options)]
    if any(_holds_no_face(*row, options) for row in fitting):
        return rows[0] in fitting or 2 * len(fitting) > len(rows)
    lengths = {len(cells) for _, cells in rows}
    if len(fitting) < len(rows) or lengths == {100}:
        return False
    if len(lengths) > 2:
        return True
    raise either_way("The numbers after each name")


def _one_for_each_face(name: str, cells: Placed, options: Options) -> bool:
    die = options.die or named_in(name)
    numbers = all(not cell or read_count(cell) is not None for cell, _ in cells)
    return numbers and len(cells) in ([len(die.die.weights)] if die else COMMON_SIDES)


def _holds_no_face(name: str, cells: Placed, options: Options) -> bool:
    """Whether some number cannot be a roll of a die with that many faces."""
    die = options.die or named_in(name)
    faces = die.die.weights if die else range(1, len(cells) + 1)
    telling = die is not None or len(cells) <= 20
    return telling and any((read_count(cell) or 0) not in faces for cell, _ in cells)
