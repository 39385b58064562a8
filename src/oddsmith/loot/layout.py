"""Finding the rows of loot in a sheet, whose tables may be stacked or side by side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from oddsmith.advice import Doubt
from oddsmith.errors import quoted, unknown
from oddsmith.limits import LOOT_ITEMS
from oddsmith.loot.cells import folded, is_figure, is_nothing
from oddsmith.loot.columns import columns_by_role
from oddsmith.loot.headings import is_header, is_total, role_of
from oddsmith.loot.reshaping import upright
from oddsmith.loot.rows import FIGURE_CELLS, LootRow, loot_among
from oddsmith.sheets.splitting import Row, make_row
from oddsmith.sheets.tables import Sheet

# "Rolls per chest: 3", or "Boss drops (3 rolls per kill)"
_ROLLS = re.compile(
    r"^(?:number of )?(?:rolls|picks|draws)(?: per \w+)?:? (\d{1,5}(?:-\d{1,5})?)$"
    r"|\b(\d{1,5}(?:-\d{1,5})?) (?:rolls|picks|draws)(?: per \w+| each)?\)?$"
)
# An engine's data table often gives each column's type beneath its heading.
_TYPES = {
    "int",
    "int32",
    "long",
    "uint",
    "float",
    "double",
    "number",
    "str",
    "string",
    "text",
    "bool",
}


@dataclass
class LootLayout:
    rows: list[LootRow] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


class _HeadedRows(NamedTuple):
    """A header and the rows beneath it. `remarks` are title rows, and any that count the rolls."""

    caption: str
    header: Row | None
    rows: list[Row]
    remarks: list[Row]


def find_rows(sheets: Sequence[Sheet], name: str, column: str | None) -> LootLayout:
    """`column` is the heading of the weights or chances, where the user has said."""
    layout = LootLayout()
    headings: dict[str, str] = {}
    found = [
        (sheet, _sections(upright(sheet.rows), len(sheets) == 1, layout.doubts)) for sheet in sheets
    ]
    for header in (section.header for _, sections in found for section in sections):
        headings |= {folded(cell): cell for cell in header.filled} if header else {}
    if column is not None and folded(column) not in headings:
        raise unknown("column", column, headings.values(), name, option="column")
    for sheet, sections in found:
        where = f"{name}, sheet {sheet.name}" if len(sheets) > 1 else name
        if sheet.rows and not sections:
            words = f"The sheet {sheet.name} has no heading such as Item, and was passed over."
            layout.doubts.append(Doubt(words))
        for section in sections:
            rows = list(_rows(section, sheet, column, layout.doubts, where))
            rows = loot_among(rows, layout.doubts)
            is_row_a_rarity = len({folded(row["rarity"]) for row in rows}) == len(rows)
            for row in rows:
                layout.rows += _each_item(row) if is_row_a_rarity and row["rarity"] else [row]
                LOOT_ITEMS.check(len(layout.rows), f"Reading {name}")
    if not any(row["item"] for row in layout.rows):  # the rarities are all there is to collect
        for row in layout.rows:
            row.cells["item"] = row.cells.pop("rarity", "")
    return layout


def _sections(rows: Sequence[Row], is_only_sheet: bool, doubts: list[Doubt]) -> list[_HeadedRows]:
    strips = _side_by_side(rows)
    sections = [section for strip in strips for section in _stacked(strip, len(strips) > 1)]
    headers = [s.header.cells for s in sections if s.header and not s.caption]
    if len(strips) > 1 and len(set(headers)) < len(headers):
        doubts.append(
            Doubt(
                "The lists that stand side by side were read as one table. If they are separate,"
                " put a name above each."
            )
        )
    if sections or not rows or not is_only_sheet:
        return sections
    # No heading is known, but words above a name and a figure are a header in any language.
    kinds = [{is_figure(cell) for cell in row.filled} for row in rows[:2]]
    if kinds == [{False}, {False, True}] and len(rows[0].filled) == len(rows[1].filled):
        return [_section("", rows[0], rows[1:], [])]
    return [_section("", None, rows, [])]


def _side_by_side(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """The sheet, cut from top to bottom wherever a header starts again."""
    header = next(filter(is_header, rows), Row(0, ()))
    cells, first = header.cells, header.filled[:1]
    cuts = [0]
    for at in range(1, len(cells)):
        if cells[at] and (not cells[at - 1] or [cells[at]] == first):
            sides = cells[cuts[-1] : at], cells[at:]
            if all(sum(map(bool, side)) > 1 and is_header(Row(0, side)) for side in sides):
                cuts.append(at)
    if len(cuts) == 1:
        return [rows]
    return [
        [part for row in rows if (part := make_row(row.line, row.cells[start:end])).cells]
        for start, end in pairwise([*cuts, None])
    ]


def _stacked(rows: Sequence[Row], has_neighbours: bool) -> Iterator[_HeadedRows]:
    """A lone cell above a header names its table. Side by side, so can `Rare` for `Item`."""
    headers = [at for at, row in enumerate(rows) if is_header(row)]
    is_list = bool(headers) and len(rows[headers[0]].filled) == 1
    for at, following in pairwise([*headers, len(rows)]):
        caption = rows[at - 1].text.rstrip(":") if at and len(rows[at - 1].filled) == 1 else ""
        titles = rows[:at] if at == headers[0] else rows[at - bool(caption) : at]
        if has_neighbours and not role_of(rows[at].filled[0]):
            caption = caption or rows[at].filled[0]
        ends_in_caption = following < len(rows) and len(rows[following - 1].filled) == 1
        body = rows[at + 1 : following - (ends_in_caption and not is_list)]
        if (section := _section(caption, rows[at], body, titles)).rows:
            yield section


def _section(
    caption: str, header: Row | None, body: Sequence[Row], titles: Sequence[Row]
) -> _HeadedRows:
    section = _HeadedRows(caption, header, [], [*titles])
    for row in body:
        if len(row.filled) <= 2 and (rolls := _ROLLS.match(folded(row.text))) and rolls[1]:
            section.remarks.append(row)
        elif not set(map(folded, row.filled)) <= _TYPES and not is_total(row.filled[0]):
            section.rows.append(row)
    return section


def _rows(
    section: _HeadedRows, sheet: Sheet, column: str | None, doubts: list[Doubt], where: str
) -> Iterator[LootRow]:
    """A blank table or rarity is that of the row above."""
    if not section.rows:
        return
    columns = columns_by_role(section.header, section.rows, column, doubts, where)
    headings = {role: each.heading for role, each in columns.items()}
    above = {} if "rolls" in columns else _stated_rolls(section, doubts)
    for at, row in enumerate(section.rows):
        if cells := {role: each.cells[at] for role, each in columns.items() if each.cells[at]}:
            if "item" in cells:
                cells["item"] = cells["item"].rstrip(":") or ":"
            if is_nothing(cells.get("item", "")):
                cells.setdefault("rarity", "")
            cells = above | cells
            above |= {role: cells[role] for role in ("table", "rarity") if cells.get(role)}
            place = f"{where}, {sheet.place(row.line)}"
            yield LootRow(
                place, section.caption or sheet.name, cells, headings, sheet.separator == ";"
            )


def _stated_rolls(section: _HeadedRows, doubts: list[Doubt]) -> dict[str, str]:
    for row in section.remarks:
        if found := _ROLLS.search(folded(row.text)):
            times = found[1] or found[2]
            words = f"{quoted(row.text)} was taken to mean that its table is rolled {times} times."
            doubts.append(Doubt(words))
            return {"own rolls": times}
    return {}


def _each_item(row: LootRow) -> list[LootRow]:
    """A rarity's row may count its items, or list them in one cell. They share its figure."""
    is_several = folded(row.headings.get("item", "")) in ("items", "cards", "drops", "rewards")
    count = row["item"] if is_several else "" if row["item"] else row["count"] or row["amount"]
    if count.isdecimal() and 0 < len(count) < 10 and int(count):
        LOOT_ITEMS.check(int(count), f"{row.place}: this")
        items = [f"{row['rarity']} {number + 1}" for number in range(int(count))]
        row.cells.pop("amount", None)
    else:
        items = re.split(r"\s*[,;\n]\s*", row["item"].strip(",; ")) if is_several else [row["item"]]
    blanks = dict.fromkeys(FIGURE_CELLS, "")
    return [
        replace(row, cells=row.cells | {"item": item} | (blanks if at else {}))
        for at, item in enumerate(items)
    ]
