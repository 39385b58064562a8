"""Columns in which the rolls are not written plainly: in handfuls, as totals, or with padding.

Each is rewritten as the faces rolled, and then weighed like any other column.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import eq
from typing import NamedTuple

from oddsmith.errors import quoted
from oddsmith.rolls.cells import is_date, is_gap, read_count
from oddsmith.rolls.dice import SIZES
from oddsmith.rolls.layouts.grid import Grid, cell_at
from oddsmith.rolls.layouts.headings import Role
from oddsmith.sheets.tables import Row

_FEWEST, _MOST = 8, 0.9  # the rows that must share a form, and their share
_HANDFUL = re.compile(r"\(?[1-6](?:(?: ?[-+/&x,] ?| and )?[1-6]){1,9}\)?(?: ?= ?\d+)?")
_WITH_MODIFIER = re.compile(r"(\d{1,3})(?: ?[-+] ?\d{1,2})+(?: ?= ?-?\d+)?")
_TWO_ROLLS = re.compile(r"(\d{1,2}) ?/ ?(\d{1,2})")
_FORMULA = re.compile(r"([1-9]?)d([1-9]\d{0,2}) ?(?:([-+]) ?(\d{1,2}))?", re.IGNORECASE)
_TOTAL = re.compile(r"(roll |final )?(total|result|roll)( value)?", re.IGNORECASE)
_MODIFIER = re.compile(r"(roll |total )?(mod|modifiers?|bonus)", re.IGNORECASE)


class _FormulaRow(NamedTuple):
    row: Row
    dice: int
    sides: int
    bonus: int


def respelt(grid: Grid) -> Grid:
    """The grid with only faces in its columns of rolls. It is the same object if none changed."""
    if len(grid.body) < _FEWEST or grid.width > 40:
        return grid
    for column in range(grid.width):
        cells = list(filter(None, grid.column(column)))
        if any("+" in cell for cell in cells) and _mostly(_FORMULA, cells, 0.5):
            return _without_formulas(grid, column)
    grid = _without_modifiers(grid)
    for column in range(grid.width):
        grid = _unpadded(grid, column)
        cells = list(filter(None, grid.column(column)))
        if len(cells) < _FEWEST or grid.role(column) in (Role.DATE, Role.DERIVED, Role.COUNT):
            continue
        if _mostly(_HANDFUL, cells) and _are_handfuls(cells):
            grid = _rewritten(grid, column, _faces_of_handful, "as several dice in each cell")
        elif _mostly(_WITH_MODIFIER, cells, 0.5) and any("+" in cell for cell in cells):
            grid = _rewritten(grid, column, _first_term, "as a roll and then its modifier")
        elif grid.header and _has_pairs(cells):
            grid = _rewritten(grid, column, _pair_apart, "with both rolls of a pair like 7/15")
        elif set(cells) <= SIZES and grid.role(column) is not Role.DIE and _is_size(grid, column):
            grid = _rewritten(grid, column, "d{}".format, "as the size of each die")
    return grid


def _has_pairs(cells: Sequence[str]) -> bool:
    pairs = sum(bool(_TWO_ROLLS.fullmatch(cell)) for cell in cells if "/" in cell)
    return 2 < pairs < sum(map(str.isdecimal, cells))


def _pair_apart(cell: str) -> str:
    return " ".join(pair.groups()) if (pair := _TWO_ROLLS.fullmatch(cell)) else cell


def _is_size(grid: Grid, column: int) -> bool:
    """Whether the rolls in another column come near each of these numbers, and never pass it."""

    def bounds(rolls: int) -> bool:
        highest: dict[str, int] = {}
        for size, faces in zip(grid.column(column), grid.faces(rolls), strict=True):
            highest[size] = max([highest.get(size, 0), *(n for n in faces if isinstance(n, int))])
        highest.pop("", None)
        return len(highest) > 1 and all(int(s) / 2 < n <= int(s) for s, n in highest.items())

    return any(map(bounds, (c for c in range(grid.width) if not set(grid.column(c)) <= SIZES)))


def _unpadded(grid: Grid, column: int) -> Grid:
    """A short column may be filled out to the foot of the table with dashes, `NA` or zeros."""
    filler = cell_at(grid.body[-1].cells, column)
    if grid.continues or grid.width < 2 or not filler or not (filler == "0" or is_gap(filler)):
        return grid
    cells = [cell_at(row.cells, column) for row in grid.body]
    end = cells.index(filler)
    if end < _FEWEST or len(cells) - end < 3 or set(cells[end:]) != {filler}:
        return grid
    body = [*grid.body[:end], *(_with(row, {column: ""}) for row in grid.body[end:])]
    note = f"Took the {quoted(filler)} cells that end {grid.label(column)} for padding."
    return replace(grid, body=body, notes=(*grid.notes, note))


def _mostly(form: re.Pattern[str], cells: Sequence[str], share: float = _MOST) -> bool:
    first = cells[:50]
    return sum(bool(form.fullmatch(cell)) for cell in first) >= share * len(first)


def _are_handfuls(cells: Sequence[str]) -> bool:
    """Counts and a d20's teens may also be written with 1 to 6 alone, but not with all of them."""
    throws = [_faces_of_handful(cell).split() for cell in cells if _HANDFUL.fullmatch(cell)]
    spread = min(len({throw[at] for throw in throws}) for at in (0, -1)) > 2
    joined = all(cell.isdecimal() for cell in cells)
    return spread and (not joined or (len(throws) == len(cells) and len("".join(cells)) >= 40))


def _faces_of_handful(cell: str) -> str:
    return " ".join(re.findall(r"\d", cell.split("=")[0])) if _HANDFUL.fullmatch(cell) else cell


def _first_term(cell: str) -> str:
    return match[1] if (match := _WITH_MODIFIER.fullmatch(cell)) else cell


def _rewritten(grid: Grid, column: int, rewrite: Callable[[str], str], how: str) -> Grid:
    body = [_with(row, {column: rewrite(cell_at(row.cells, column))}) for row in grid.body]
    return replace(grid, body=body, notes=(*grid.notes, f"Read {grid.label(column)} {how}."))


def _without_formulas(grid: Grid, named: int) -> Grid:
    """`1d20+2` and `1d20+5` are one die. If only totals were kept, the modifiers are taken off."""
    formulas = [
        _FormulaRow(row, int(own[1] or 1), int(own[2]), int(own[3] + own[4]) if own[3] else 0)
        for row in grid.body
        if (own := _FORMULA.fullmatch(cell_at(row.cells, named)))
    ]
    varied = (c for c in range(grid.width) if c != named and len(set(grid.column(c))) > 3)
    columns = [c for c in varied if grid.role(c) not in (Role.INDEX, Role.DATE)]
    columns = [c for c in columns if not _MODIFIER.fullmatch(grid.heading(c))]
    columns.sort(key=lambda column: grid.role(column) not in (Role.NATURAL, Role.ROLL))
    ways = {
        (read, column): [read(cell_at(own.row.cells, column), own) for own in formulas]
        for read in (_as_faces, _as_total)
        for column in columns
    }
    best = min(ways, key=lambda way: ways[way].count(None), default=None)
    if best is None or ways[best].count(None) > (1 - _MOST) * len(formulas):
        return grid
    read, column = best
    changed = {}
    for formula, natural in zip(formulas, ways[best], strict=True):
        die = f"{formula.dice}d" * (read is _as_total and formula.dice > 1) or "d"
        slip = f"{cell_at(formula.row.cells, column)}?"  # it is left out, and reported
        changed[formula.row] = {named: f"{die}{formula.sides}", column: natural or slip}
    body = [_with(row, changed.get(row, {})) for row in grid.body]
    notes = (_took_off(grid, named, column),) * (read is _as_total)
    return replace(grid, body=body, notes=notes, naturals=(column,))


def _as_faces(cell: str, formula: _FormulaRow) -> str | None:
    faces = re.findall(r"-?\d{1,4}", cell)[: formula.dice]
    possible = len(faces) == formula.dice and all(1 <= int(f) <= formula.sides for f in faces)
    return " ".join(faces) if possible and not is_date(cell) else None


def _as_total(cell: str, formula: _FormulaRow) -> str | None:
    total = read_count(cell)
    natural = total - formula.bonus if isinstance(total, int) else 0
    return str(natural) if formula.dice <= natural <= formula.dice * formula.sides else None


def _without_modifiers(grid: Grid) -> Grid:
    """A d20's totals beside their modifiers, where no column has the natural rolls."""
    headings = list(map(grid.heading, range(grid.width)))
    totals, modifiers = (
        [c for c, heading in enumerate(headings) if form.fullmatch(heading)]
        for form in (_TOTAL, _MODIFIER)
    )
    if not len(totals) == len(modifiers) == 1 or grid.with_role(Role.NATURAL, Role.DIE):
        return grid
    [column], [modifier] = totals, modifiers
    bonuses = (read_count(cell_at(row.cells, modifier) or "0") for row in grid.body)
    formulas = [
        _FormulaRow(row, 1, 20, bonus)
        for row, bonus in zip(grid.body, bonuses, strict=True)
        if isinstance(bonus, int)
    ]
    naturals = [_as_total(cell_at(own.row.cells, column), own) for own in formulas]

    def holds(other: int) -> bool:
        cells = (cell_at(own.row.cells, other) for own in formulas)
        return 2 * sum(map(eq, cells, naturals)) > len(naturals)

    beyond = sum(isinstance(n := read_count(cell), int) and n > 20 for cell in grid.column(column))
    every = len(formulas) == len(grid.body) and None not in naturals
    if beyond < 2 or not every or any(holds(c) for c in range(grid.width) if c != column):
        return grid
    body = [_with(own.row, {column: n or ""}) for own, n in zip(formulas, naturals, strict=True)]
    return replace(grid, body=body, notes=(_took_off(grid, modifier, column),), naturals=(column,))


def _took_off(grid: Grid, modifiers: int, totals: int) -> str:
    return f"Took the modifiers in {grid.label(modifiers)} off {grid.label(totals)}."


def _with(row: Row, changes: dict[int, str]) -> Row:
    return Row(row.line, tuple(changes.get(at, cell) for at, cell in enumerate(row.cells)))
