"""Which columns of a sheet hold a die's figures, and which say whose they are."""

from itertools import pairwise

from oddsmith.errors import OddsmithError, unknown
from oddsmith.rolls.cells import is_date, plain, read_count
from oddsmith.rolls.layouts.grid import Grid
from oddsmith.rolls.layouts.headings import Role, mentions_a_die
from oddsmith.rolls.options import Options

_NOT_ROLLS = (Role.INDEX, Role.DATE, Role.DERIVED, Role.PLAYER, Role.COUNT)
_MOST_SEARCHED = 12


class NoSuchColumnError(OddsmithError):
    """In a workbook, another sheet may still have the column."""


def chosen_columns(grid: Grid, options: Options, otherwise: list[int]) -> list[int]:
    """Those asked for by name or by number."""
    return [_column_called(grid, name) for name in options.columns] or otherwise


def roll_columns(grid: Grid, groups: list[int]) -> list[int]:
    """Every column of faces, less indexes, dates and totals. A `Natural` outranks the rest."""
    filled = [c for c in range(grid.width) if c not in groups and grid.holds_values(c)]
    if grid.continues:  # a die's column may be empty at first
        filled += [c for c, name in enumerate(grid.header) if name and not any(grid.column(c))]
    if len(filled) < 2:
        return filled
    likely = [c for c in filled if grid.role(c) not in _NOT_ROLLS and not _is_orderly(grid, c)]
    likely = [c for c in likely if not _too_large(grid, c) and not _is_aside(grid, c)] or likely
    likely = [c for c in likely if not _adds_up(grid, c, likely) and not _is_modified(grid, c)]
    for roles in ((Role.NATURAL,), (Role.ROLL, Role.FACE)):
        if named := [c for c in likely if grid.role(c) in roles]:
            return named
    return likely or [c for c in filled if not _is_orderly(grid, c)] or filled


def group_columns(grid: Grid, but: int | None = None) -> list[int]:
    """The columns that say which die each row is about."""
    return [c for c in range(grid.width) if c != but and _names_dice(grid, c)]


def player_column(grid: Grid) -> int:
    if columns := grid.with_role(Role.PLAYER):
        return columns[0]
    raise OddsmithError("--by player needs a chat log, or a column headed Player or Character.")


def _names_dice(grid: Grid, column: int) -> bool:
    names = set(grid.column(column)) - {""}
    if grid.role(column) is not Role.DIE:
        several = grid.width > 1 and 1 < len(names) <= len(grid.body) / 2
        return several and grid.role(column) is None and all(map(mentions_a_die, names))
    if not grid.holds_values(column):
        return not any(map(is_date, names))
    # A column of numbers headed `Die` holds the rolls themselves, unless another does.
    rolled = grid.with_role(Role.NATURAL, Role.ROLL, Role.FACE)
    return any(not _is_modified(grid, other) for other in rolled)


def _column_called(grid: Grid, name: str) -> int:
    headings = [grid.heading(column) for column in range(max(grid.width, len(grid.header)))]
    for column, heading in enumerate(headings):
        if plain(heading) == plain(name):
            return column
    if name.isdecimal() and len(name) < 6 and 1 <= int(name) <= grid.width:
        return int(name) - 1
    known = [heading or str(column) for column, heading in enumerate(headings, 1)]
    raise NoSuchColumnError(str(unknown("column", name, known)))


def _numbers(grid: Grid, column: int) -> list[int]:
    return [face for face in map(grid.reader.face, grid.column(column)) if isinstance(face, int)]


def _is_orderly(grid: Grid, column: int) -> bool:
    """An index, a night's number or a date's serial number: too orderly to be rolls."""
    numbers = _numbers(grid, column)
    steps = {b - a for a, b in pairwise(numbers)}
    if len(numbers) >= 4 and steps in ({1}, {-1}):
        return True
    return len(numbers) >= 20 and steps != {0} and min(steps) >= 0 and numbers[0] >= 0


def _too_large(grid: Grid, column: int) -> bool:
    numbers = [count for count in map(read_count, grid.column(column)) if count is not None]
    return 2 * sum(n > 100 or not isinstance(n, int) for n in numbers) > len(numbers)


def _adds_up(grid: Grid, column: int, columns: list[int]) -> bool:
    if len(columns) < 3 or len(columns) > 50 or len(grid.body) < 5:
        return False
    rows = zip(*(grid.column(c) for c in (column, *columns)), strict=True)
    numbers = ([read_count(cell) or 0 for cell in row] for row in rows)
    return all(2 * own == sum(every) for own, *every in numbers)


def _is_modified(grid: Grid, column: int) -> bool:
    """Whether the column is another one with a modifier added."""
    modifiers = [c for c in grid.with_role(Role.DERIVED)[:_MOST_SEARCHED] if c != column]
    return any(
        _adds_up(grid, column, [column, modifier, roll])
        for modifier in modifiers
        for roll in range(min(grid.width, _MOST_SEARCHED))
        if roll not in (column, modifier) and any(map(read_count, grid.column(modifier)))
    )


def _is_aside(grid: Grid, column: int) -> bool:
    """Whether it holds a few workings, with no heading, beside a table that has headings."""
    unheaded = len(grid.header) > 0 and not grid.heading(column)
    return unheaded and 4 * sum(map(bool, grid.column(column))) < len(grid.body)
