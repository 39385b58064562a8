"""A sheet that lists its items across the page, rewritten with a row for each item."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from oddsmith.loot.cells import cell_at, is_figure
from oddsmith.loot.headings import FIGURES, is_header, is_total, role_of
from oddsmith.sheets.splitting import Row, make_row

_NUMBERED = re.compile(r"(\D*?)[ _#]*(\d+)[ _]*(\D*)")  # "Drop 2", "Item2Weight"


def upright(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows as they are, unless they are in one of the wide layouts. Titles stay on top."""
    top = next((at for at, row in enumerate(rows) if len(row.filled) > 1), len(rows))
    if len(table := rows[top:]) > 1:
        for reshape in (_numbered_pairs, _turned, _column_for_each_item):
            if found := reshape(table):
                return [*rows[:top], *found]
    return rows


def _turned(rows: Sequence[Row]) -> list[Row]:
    """Headings down the side, or only a row of names above a row of figures."""
    figures = [row for row in rows if all(map(is_figure, row.filled[1:])) and row.filled[1:]]
    labelled = next((row for row in figures if role_of(row.filled[0]) in FIGURES), None)
    side = make_row(rows[0].line, (row.cells[0] for row in rows))
    across = rows[0].filled[1:]
    if any(role_of(cell) in FIGURES for cell in across):
        return []
    line = (labelled or rows[1]).line
    columns = [
        make_row(line, cells) for cells in zip_longest(*(r.cells for r in rows), fillvalue="")
    ]
    if labelled and is_header(side):
        return [column for column in columns if column.cells]
    is_bare = len(rows) == 2 and all(map(is_figure, rows[1].filled))
    if is_bare and not any(map(is_figure, rows[0].filled)) and not is_header(rows[0]):
        return [make_row(rows[0].line, ["Item", ""]), *(c for c in columns if c.cells)]
    return []


def _numbered_pairs(rows: Sequence[Row]) -> list[Row]:
    """A row for each table, under `Monster, Drop 1, Chance 1, Drop 2, Chance 2`."""
    header, *body = rows
    slots: dict[str, dict[str, int]] = {}
    for at, cell in enumerate(header.cells):
        if (parts := _NUMBERED.fullmatch(cell)) and role_of(name := f"{parts[1]} {parts[3]}"):
            slots.setdefault(parts[2], {})[name.strip()] = at
    first = next(iter(slots.values()), {})
    is_alike = all(slot.keys() == first.keys() for slot in slots.values())
    if len(slots) < 2 or not is_alike or "item" not in map(role_of, first) or 0 in first.values():
        return []
    found = [make_row(header.line, ["Table", *first])]
    for row in body:
        each = ([cell_at(row, slot[name]) for name in first] for slot in slots.values())
        found += [make_row(row.line, [row.cells[0], *cells]) for cells in each if any(cells)]
    return found


def _column_for_each_item(rows: Sequence[Row]) -> list[Row]:
    """A row for each table, with a chance under each item's name."""
    header, *body = rows
    items = {at: cell for at, cell in enumerate(header.cells) if at and not is_total(cell)}
    cells = [
        cell_at(row, at) for row in body for at in items if cell_at(row, at) not in ("", "-", "0")
    ]
    if (
        role_of(header.cells[0]) != "table"
        or len(items) < 2
        or any(map(role_of, items.values()))
        or not all(is_figure(cell) and ("%" in cell or "/" in cell) for cell in cells)
    ):
        return []
    return [make_row(header.line, ["Table", "Item", "Chance"])] + [
        make_row(row.line, [row.cells[0], item, cell_at(row, at)])
        for row in body
        for at, item in items.items()
        if cell_at(row, at) not in ("", "-")
    ]
