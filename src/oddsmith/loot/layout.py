"""Finding the rows of loot in a sheet: its headers, and what each column holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.loot.cells import folded, is_dice, read_faces, read_share
from oddsmith.report.words import listing
from oddsmith.sheets.tables import Row, Sheet

# The words of a heading that give a column its role. An earlier role wins.
_ROLES = {
    "ignored": "cumulative total expected notes note comment comments description",
    "weight": "weight weights weighting tickets frequency",
    "chance": "chance chances probability prob percent percentage pct % rate odds likelihood",
    "rolls": "rolls picks draws",
    "amount": "quantity qty amount copies stack",
    "least": "min minimum",
    "most": "max maximum",
    "faces": "roll range die dice",
    "rarity": "rarity tier grade quality stars",
    "table": "table pool parent",
    "item": "item items name drop drops loot reward prize card result entry treasure outcome",
}
_FIGURES = ("weight", "chance", "faces")
_TOTALS = {"total", "totals", "sum", "grand total", "subtotal"}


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


@dataclass
class LootLayout:
    rows: list[LootRow] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def find_rows(sheets: Sequence[Sheet], name: str, column: str | None) -> LootLayout:
    """`column` is the heading of the weights or chances, where the user has said."""
    layout = LootLayout()
    if column is not None:
        headings = [cell for sheet in sheets for row in sheet.rows for cell in _headings(row)]
        if folded(column) not in map(folded, headings):
            raise unknown("column", column, dict.fromkeys(headings), name, option="column")
    for sheet in sheets:
        where = f"{name}, sheet {sheet.name}" if len(sheets) > 1 else name
        sections = list(_sections(sheet))
        if not sections and sheet.rows and len(sheets) == 1:
            sections = [("", None, list(sheet.rows))]
        if not sections and sheet.rows:
            words = f"The sheet {sheet.name} has no heading such as Item, and was passed over."
            layout.doubts.append(Doubt(words))
        for caption, header, rows in sections:
            roles = _roles(header, rows, column, layout.doubts, where)
            headings_by_role = {role: _cell(header, at) for role, at in roles.items()}
            for row in rows:
                cells = {role: _cell(row, at) for role, at in roles.items()}
                if any(cells.values()) and folded(row.filled[0]).rstrip(":") not in _TOTALS:
                    place, comma = f"{where}, {sheet.place(row.line)}", sheet.separator == ";"
                    section = caption or sheet.name
                    layout.rows.append(LootRow(place, section, cells, headings_by_role, comma))
    return layout


def _sections(sheet: Sheet) -> Iterator[tuple[str, Row | None, list[Row]]]:
    """Each header with the rows beneath it, and the lone cell above it that may name them."""
    rows = sheet.rows
    starts = [at for at, row in enumerate(rows) if _is_header(row)]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        has_caption = start > 0 and len(rows[start - 1].filled) == 1
        next_has_caption = end < len(rows) and len(rows[end - 1].filled) == 1 < len(
            rows[start].filled
        )
        caption = rows[start - 1].text.rstrip(":") if has_caption else ""
        if body := list(rows[start + 1 : end - next_has_caption]):
            yield caption, rows[start], body


def _is_header(row: Row) -> bool:
    if any(cell[0].isdigit() and not is_dice(cell) for cell in row.filled):
        return False
    if len(row.filled) == 1:
        return folded(row.text) in ("item", "items", "name", "item name")
    roles = {_role(cell) for cell in row.filled if len(cell.split()) <= 4} - {"", "ignored"}
    is_bare = any(folded(cell) in _ROLES[role].split() for cell in row.filled for role in _FIGURES)
    return len(roles) >= 2 or is_bare or folded(row.filled[0]) in ("item", "name")


def _headings(row: Row) -> list[str]:
    return row.filled if _is_header(row) else []


def _role(heading: str) -> str:
    if is_dice(heading):
        return "faces"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    words = set(re.findall(r"[^\W_]+|%", folded(spaced)))
    roles = [role for role, known in _ROLES.items() if words & set(known.split())]
    if roles[:1] in (["weight"], ["chance"]) and "rarity" in roles:
        return f"rarity {roles[0]}"
    if roles[:1] == ["amount"] and roles[1:2] in (["least"], ["most"]):
        return roles[1]
    # "Item level" and "Card cost" are not the item.
    if roles == ["item"] and words - set(_ROLES["item"].split()) and len(words) > 1:
        return "item id" if "id" in words else ""
    return roles[0] if roles else ""


def _roles(
    header: Row | None, rows: list[Row], chosen: str | None, doubts: list[Doubt], where: str
) -> dict[str, int]:
    """The column of each role. Where the headings do not say, the values do."""
    width = max(len(row.cells) for row in rows)
    cells = [[cell for row in rows if (cell := _cell(row, at))] for at in range(width)]
    named = {at: _role(_cell(header, at)) for at in range(width) if cells[at]}
    numeric = [at for at in named if _mostly_figures(cells[at])]
    for at in numeric:  # a wiki's "Rarity" column holds chances, such as 1/128
        if named[at] == "rarity" and any("/" in cell or "%" in cell for cell in cells[at]):
            named[at] = "chance"
    picked = [at for at in named if chosen and folded(_cell(header, at)) == folded(chosen)]
    figures = picked or [at for at in named if named[at] in _FIGURES]
    if not figures and not any(role.startswith("rarity ") for role in named.values()):
        figures = _unnamed([at for at in numeric if not named[at]], header, doubts, where)
    roles = {role: at for at, role in reversed(named.items()) if role not in ("", *_FIGURES)}
    for at in _one_a_row(figures, header, rows, doubts):
        is_spans = any("-" in cell[1:] and read_faces(cell) for cell in cells[at])
        roles[named[at] if named[at] in _FIGURES else "faces" if is_spans else "figure"] = at
    spare = [at for at in named if not named[at] and at not in numeric and at not in figures]
    if "item" not in roles and (others := spare or [roles[r] for r in ("item id",) if r in roles]):
        roles["item"] = others[0]
    if not roles.keys() & {"item", "rarity"} or (
        header is None and (len(spare), len(roles)) != (1, 2)
    ):
        raise OddsmithError(
            f"{where} does not look like a loot sheet. It needs a header such as Item, Chance or"
            " Item, Weight, and then a row for each item."
        )
    return {role: at for role, at in roles.items() if role not in ("ignored", "item id")}


def _unnamed(columns: list[int], header: Row | None, doubts: list[Doubt], where: str) -> list[int]:
    """The column of figures, where no heading says that it holds weights or chances."""
    headings = [_cell(header, at) for at in columns]
    if len(columns) > 1:
        raise OddsmithError(
            f"{where} has several columns of numbers, and none is headed Weight or Chance. Head one"
            " so, or say which it is.",
            option="column",
            alternatives=[
                Alternative(each, (Option("column", each),)) for each in headings if each
            ],
        )
    if any(headings):
        words = f"The column {quoted(headings[0])} was taken to say how likely each item is."
        doubts.append(Doubt(f"{words} If it does not, add a column headed Weight or Chance."))
    return columns


def _one_a_row(
    figures: list[int], header: Row | None, rows: list[Row], doubts: list[Doubt]
) -> list[int]:
    """Columns that take turns are all kept. Of those that compete, the first is."""
    if all(sum(bool(_cell(row, at)) for at in figures) < 2 for row in rows):
        return figures
    first, *others = (_cell(header, at) for at in figures)
    choices = tuple(Alternative(f"For {other}", (Option("column", other),)) for other in others)
    doubts.append(Doubt(f"The column {first} was used, and not {listing(others, 'or')}.", choices))
    return figures[:1]


def _mostly_figures(cells: list[str]) -> bool:
    return 2 * sum(bool(read_share(cell) or read_faces(cell)) for cell in cells[:200]) > len(
        cells[:200]
    )


def _cell(row: Row | None, at: int) -> str:
    return row.cells[at].strip() if row is not None and at < len(row.cells) else ""
