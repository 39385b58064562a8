"""A log's rows, a block at a time. A regular block of text is cut into cells by NumPy."""

import csv
import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from oddsmith.errors import OddsmithError
from oddsmith.forecast.audit.cells import PADDING, Array, LogColumn
from oddsmith.forecast.audit.events import event_sheet, has_events
from oddsmith.limits import FILE_BYTES
from oddsmith.sheets.lines import is_comment, is_rule
from oddsmith.sheets.separators import find_separator
from oddsmith.sheets.source import Location, Source, as_utf8, load
from oddsmith.sheets.splitting import Row, make_row
from oddsmith.sheets.tables import Sheet, read_sheets
from oddsmith.sheets.workbooks import is_workbook

_BLOCK_BYTES = 1 << 18  # small enough for the arrays to stay in the processor's cache
_OPENING_BYTES = 1 << 14  # enough to show the layout
_NEWLINE = ord("\n")


class RowBlock(NamedTuple):
    """Some columns of some rows, by their places from the left, and the line of each row."""

    columns: dict[int, LogColumn]
    lines: Array

    def picked(self, rows: Array) -> "RowBlock":
        columns = {
            at: LogColumn(column.text, column.starts[rows], column.lengths[rows])
            for at, column in self.columns.items()
        }
        return RowBlock(columns, self.lines[rows])


class LogFile:
    """`sheets` hold its first rows, or all of them unless it is a long file of delimited text."""

    def __init__(self, location: Location) -> None:
        source = _unzipped(load(location))
        self.name, self._data, self._rest, self._separator = source.name, b"", 0, ""
        if not is_workbook(source):
            data, _ = as_utf8(source)
            opening = data[: _block_end(data, 0, _OPENING_BYTES)]
            text = _composed(opening).decode()
            if has_events(text):
                self.sheets = [event_sheet(_composed(data).decode(), self.name)]
                return
            if not text.lstrip(" \n[").startswith("{") and (mark := _separator(text)):
                self._data, self._rest, self._separator = data, len(opening), mark
                self.sheets = [Sheet("", tuple(_rows(text, mark, 1)), "", mark, "line")]
                return
        self.sheets = read_sheets(source)

    @cached_property
    def rows_to_come(self) -> int:
        """At most."""
        return self._data.count(b"\n", self._rest) + 1

    def blocks(
        self, first_rows: Sequence[Row], header: Row | None, wanted: Sequence[int]
    ) -> Iterator[Callable[[], RowBlock]]:
        """Each block is made by a call, so that it can be made again to say what is in a row."""
        yield partial(_block_of, first_rows, header, wanted)
        start, line = self._rest, self._data.count(b"\n", 0, self._rest) + 1
        while start < len(self._data):
            end = _block_end(self._data, start, _BLOCK_BYTES)
            yield partial(self._block, start, end, line, header, wanted)
            start, line = end, line + self._data.count(b"\n", start, end)

    def _block(
        self, start: int, end: int, line: int, header: Row | None, wanted: Sequence[int]
    ) -> RowBlock:
        text = _composed(self._data[start:end])
        repeats_header = (
            header is not None
            and header.cells[max(wanted)].encode() in text
            and header.cells[min(wanted)].encode() in text
        )
        if not repeats_header and (columns := _regular(text, self._separator, wanted)):
            return RowBlock(columns, line + np.arange(len(columns[wanted[0]].starts)))
        return _block_of(
            _rows(text.decode(errors="replace"), self._separator, line), header, wanted
        )


def _composed(data: bytes) -> bytes:
    """Valid UTF-8 with each accent joined to its letter, so that a name is spelled one way."""
    return data if data.isascii() else normalize("NFC", data.decode(errors="replace")).encode()


def _unzipped(source: Source) -> Source:
    if not source.data.startswith(b"\x1f\x8b"):
        return source
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(source.data)).read(FILE_BYTES.value + 1)
    except (OSError, EOFError, zlib.error):
        raise OddsmithError(f"{source.name} is damaged or cut short. Copy it again.") from None
    if len(data) > FILE_BYTES.value:
        raise FILE_BYTES.spent(f"Reading {source.name}")
    return Source(source.name, data)


def _separator(text: str) -> str:
    """Empty for a table that is drawn with bars or lined up with spaces."""
    lines = [line for line in text.split("\n", 50)[:50] if line.strip() and not is_comment(line)]
    found = find_separator(text) or next((m for m in "\t;," if lines and m in lines[-1]), "")
    if found == "|":
        return "" if any(line.lstrip()[0] == "|" for line in lines) else found
    return found or ("," if not any(" " in line.strip() for line in lines[1:]) else "")


def _block_end(data: bytes, start: int, size: int) -> int:
    """After a line, and not inside quotes."""
    end = data.find(b"\n", start + size) + 1 or len(data)
    if data.find(b'"', start, end) >= 0 and data.count(b'"', start, end) % 2:
        return data.find(b"\n", max(end, data.find(b'"', end, end + _BLOCK_BYTES))) + 1 or len(data)
    return end


def _rows(text: str, separator: str, first_line: int) -> Iterator[Row]:
    lines = ("\n" if is_comment(line) or is_rule(line) else line for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if any(cell.count("\n") > 1 and cell.count(separator) > 2 for cell in cells):
                raise csv.Error
            if (row := make_row(line, cells)).cells:
                yield row
            line = first_line + reader.line_num
    except csv.Error:
        raise OddsmithError(
            f"The cell that starts on line {line:,} never ends. Look for a stray quotation mark."
        ) from None


def _block_of(rows: Iterable[Row], header: Row | None, wanted: Sequence[int]) -> RowBlock:
    kept = [row for row in rows if header is None or row.cells != header.cells]
    columns = {
        at: LogColumn.of([row.cells[at] if at < len(row.cells) else "" for row in kept])
        for at in wanted
    }
    return RowBlock(columns, np.array([row.line for row in kept], np.intp))


def _regular(text: bytes, separator: str, wanted: Sequence[int]) -> dict[int, LogColumn] | None:
    """None unless every row has as many cells as the first, and the wanted ones are all filled."""
    text = text.removesuffix(b"\n") + b"\n" + PADDING
    characters = np.frombuffer(text, np.uint8)[: -len(PADDING)]
    ends = np.flatnonzero((characters == _NEWLINE) | (characters == ord(separator)))
    closes = characters[ends] == _NEWLINE
    rows = int(np.count_nonzero(closes))
    across = len(ends) // rows
    if (
        across * rows != len(ends)
        or across <= max(wanted)
        or not closes[across - 1 :: across].all()
    ):
        return None
    starts = np.concatenate([[0], ends[:-1] + 1])
    if b"#" in text and (characters[starts[::across]] == ord("#")).any():
        return None
    if b'"' in text:
        quoted = characters[starts] == ord('"')
        if (quoted != (characters[ends - 1] == ord('"'))).any() or 2 * quoted.sum() != text.count(
            b'"'
        ):
            return None
        starts, ends = starts + quoted, ends - quoted
    columns = {}
    for at in wanted:
        first, last = starts[at::across].copy(), ends[at::across].copy()
        while b" " in text and (spaced := characters[first] == ord(" ")).any():
            first += spaced
        if (last <= first).any() or (b" " in text and (characters[last - 1] == ord(" ")).any()):
            return None
        columns[at] = LogColumn(text, first, last - first)
    return columns
