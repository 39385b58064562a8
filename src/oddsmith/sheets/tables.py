"""Any table that people keep, as rows of text cells."""

import unicodedata
from dataclasses import dataclass

from oddsmith.limits import SHEET_CELLS
from oddsmith.sheets.json_tables import json_rows
from oddsmith.sheets.separators import describe, find_separator
from oddsmith.sheets.source import Source, as_utf8
from oddsmith.sheets.splitting import Row, split_rows
from oddsmith.sheets.workbooks import is_workbook, workbook_rows

__all__ = ["Row", "Sheet", "read_sheets", "text_sheet"]


@dataclass(frozen=True)
class Sheet:
    """Blank rows and comments are left out. Only a workbook's sheets have names."""

    name: str
    rows: tuple[Row, ...]
    reading: str
    separator: str | None = None  # "" for spaces, None in a workbook
    unit: str = "row"  # what the number of a row counts

    def place(self, line: int) -> str:
        return f"{self.unit} {line:,}"


def read_sheets(source: Source) -> list[Sheet]:
    """Every sheet of a workbook, or the one table of a text file."""
    if is_workbook(source):
        return [Sheet(name, rows, "a workbook") for name, rows in workbook_rows(source)]
    return [text_sheet(*as_utf8(source))]


def text_sheet(data: bytes, encoding: str) -> Sheet:
    SHEET_CELLS.check(sum(map(data.count, b"\n,;\t ")), "A table of this layout")
    text = unicodedata.normalize("NFC", data.decode(errors="replace"))
    if records := json_rows(text):
        return Sheet("", tuple(records), "JSON", unit="item")
    separator = find_separator(text)
    rows = tuple(split_rows(text, separator))
    reading = describe(separator) + (f" in the {encoding} encoding" if encoding else "")
    return Sheet("", rows, reading, separator, "line")
