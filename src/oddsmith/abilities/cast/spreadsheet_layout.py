"""Finding a cast's table in a spreadsheet: its header, and what each cell is for."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from oddsmith.abilities.cast.names import plain_name
from oddsmith.abilities.cast.templates import PARAMETERS, template_in
from oddsmith.errors import quoted
from oddsmith.report.words import listing
from oddsmith.sheets.source import Source
from oddsmith.sheets.tables import Row, Sheet, read_sheets

# A row's text by what it is for: one of COLUMNS, a parameter's name, or "overflow".
Cells = dict[str, list[str]]

_NAME_HEADERS = ("name", "ability_name", "character", "villain", "hero", "racer", "card", "ability")
_HEADERS = {
    "rule": ("rule", "template", "dice", "notation", "dice_notation", "roll", "ability"),
    "parameters": ("parameters", "parameter", "params", "settings", "options", "arguments"),
    "outermost": ("outermost", "on_top", "always_on_top"),
}
# These may hold prose, so they are taken for the rule only when nothing else is.
_VAGUE_RULE_HEADERS = ("type", "kind", "effect", "power", "move")
COLUMNS = ("name", "rule", "parameters", "outermost")
_REMARKS = ("notes", "note", "description", "comment", "comments", "text")
_BLANKS = ("", "-", "--", "–", "—", "n/a", "none")


def rows_in(source: Source, notes: list[str]) -> Iterator[tuple[str, Cells]]:
    """Each row beneath a header, with its place. What is passed over is added to the notes."""
    for sheet in read_sheets(source):
        place = f"{source.name}, sheet {quoted(sheet.name)}" if sheet.name else source.name
        roles, rows = _layout(sheet, place, notes)
        yield from ((f"{place}, row {row.line}", _by_role(roles, row)) for row in rows)


def _layout(sheet: Sheet, place: str, notes: list[str]) -> tuple[Sequence[str], Sequence[Row]]:
    """What each column holds, and the rows beneath the header."""
    for at, row in enumerate(sheet.rows):
        if roles := _roles(row):
            spare = (c for c, role in zip(row.cells, roles, strict=True) if c and not role)
            if unused := [quoted(cell) for cell in spare if plain_name(cell) not in _REMARKS]:
                notes.append(f"{place}: these columns were not used: {listing(unused)}.")
            return roles, [below for below in sheet.rows[at + 1 :] if _roles(below) != roles]
    opening = [row.cells for row in sheet.rows[:3] if len(row.cells) > 1]
    is_headed = any(plain_name(cells[0]) in _NAME_HEADERS for cells in opening)
    if not is_headed and any(_looks_like_a_rule(cells[1]) for cells in opening):
        notes.append(f"{place} has no header, so its columns were read as {listing(COLUMNS)}.")
        return COLUMNS, sheet.rows
    notes.append(f"{place} was skipped: it has no columns headed name and rule.")
    return (), ()


def _roles(row: Row) -> list[str]:
    """What each column holds, if this row is a header."""
    headers = [plain_name(cell) for cell in row.cells]
    names = [headers.index(header) for header in _NAME_HEADERS if header in headers]
    if not names:
        return []
    known = {header: role for role, spellings in _HEADERS.items() for header in spellings}
    roles = [known.get(header, header if header in PARAMETERS else "") for header in headers]
    roles[names[0]] = "name"
    if "rule" not in roles:
        for header in [header for header in _VAGUE_RULE_HEADERS if header in headers][:1]:
            roles[headers.index(header)] = "rule"
    return roles if "rule" in roles else []


def _looks_like_a_rule(cell: str) -> bool:
    return bool(template_in(cell) or re.match(r"\d*d\d", cell, re.IGNORECASE))


def _by_role(roles: Sequence[str], row: Row) -> Cells:
    cells: Cells = {}
    for at, cell in enumerate(row.cells):
        text = " ".join(cell.removeprefix("'").split())
        role = roles[at] if at < len(roles) else "overflow"
        if role not in ("name", "rule"):
            text = normalize("NFKC", text)  # full-width digits and signs
        if role and (text if role == "name" else text.casefold() not in _BLANKS):
            cells.setdefault(role, []).append(text)
    return cells
