"""The rest of a long text file, a block at a time, once its first lines have shown its layout.

NumPy finds where each cell starts and ends and packs its bytes into one integer, so that Python
reads each distinct cell only once. A block with anything unusual in it takes the ordinary path.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsmith.report.progress import progress
from oddsmith.rolls.entries import PLACES_SHOWN, Entry
from oddsmith.rolls.layouts.headings import TOTAL_WORDS
from oddsmith.rolls.layouts.listed import Collector
from oddsmith.sheets.splitting import split_rows

_BLOCK = 1 << 18  # small enough for the arrays to stay in the processor's cache
_STRETCH, _LINES, _STRETCHES = 1024, 30, 40
_NEWLINE = ord("\n")
_DIGITS_AND_GAPS = b"0123456789-+ ,;\t\n"
_PACKED = 8  # the bytes of a cell that fit in one integer
_Bytes = NDArray[np.uint8]
_Places = NDArray[np.intp]
_Rows = slice | NDArray[np.bool_]


class _PackedColumn(NamedTuple):
    """A column: its different words, which of them each cell is, and where each cell starts."""

    words: list[str]
    which: _Places
    starts: _Places

    @classmethod
    def at(cls, text: _Bytes, starts: _Places, ends: _Places) -> "_PackedColumn":
        words, which = _distinct(text, starts, ends)
        return cls([word.decode(errors="replace").strip() for word in words], which, starts)

    def only(self, rows: _Rows) -> "_PackedColumn":
        return _PackedColumn(self.words, self.which[rows], self.starts[rows])

    def are_distinct_names(self) -> bool:
        """Rows with no name, or with one name in two spellings, must be read in their order."""
        return len({word.casefold() for word in self.words if word}) == len(self.words)


def cut(data: bytes, start: int, size: int = _BLOCK) -> int:
    """Where a block should end: after a line, or after a cell when lines are very long."""
    if start + size >= len(data):
        return len(data)
    ends = (data.rfind(gap, start + size // 2, start + size) + 1 for gap in b"\n,;\t ")
    end = next(filter(None, ends), start + size)
    if data[end - 1] == _NEWLINE and data.count(b'"', start, end) % 2:
        closing_quote = max(end, data.find(b'"', end, end + size))
        return data.find(b"\n", closing_quote) + 1 or len(data)
    return end


def stretches(data: bytes, start: int) -> Iterator[bytes]:
    """Whole lines from all through the file, so that its layout is not judged by its head alone."""
    for place in range(start, len(data), max(_STRETCH, len(data) // _STRETCHES)):
        lines = data[place : place + _STRETCH].split(b"\n")[1:-1][:_LINES]
        yield b"\n".join(line for line in lines if not line.count(b'"') % 2)


def take_rest(collector: Collector, data: bytes, start: int) -> None:
    line = data.count(b"\n", 0, start) + 1
    separator = collector.grid.sheet.separator or ""
    with progress("Reading bytes", len(data)) as reached:
        while start < len(data):
            end = cut(data, start)
            block = data[start:end]
            if not _take_plain(collector, block, line):
                collector.take(split_rows(block.decode(errors="replace"), separator, line))
            line, start = line + block.count(b"\n"), end
            reached(start)


def _take_plain(collector: Collector, data: bytes, line: int) -> bool:
    """Takes a block whose cells are short and whose rows are regular; otherwise takes nothing."""
    if collector.rows_apart or not _is_plain(data, bare=collector.columns is None):
        return False
    text = np.frombuffer(data.removesuffix(b"\n") + b"\n" * (1 + _PACKED), np.uint8)
    columns = _columns(collector, text)
    if columns is None:
        return False
    names = collector.columns or {0: ""}
    rolls = {name: _PackedColumn.at(text, *columns[column]) for column, name in names.items()}
    owners = [_PackedColumn.at(text, *columns[column]) for column in collector.owners]
    faces = collector.grid.reader.faces
    if any(len(faces(word)) > 1 for cells in rolls.values() for word in cells.words):
        return False
    if len(rolls) < len(names) or not all(cells.are_distinct_names() for cells in owners):
        return False
    for owner, rows in _groups(owners):
        for name, cells in rolls.items():
            _take_cells(collector, collector.entry(owner, name), cells.only(rows), text, line)
    collector.owner = [cells.words[cells.which[-1]] for cells in owners]
    return True


def _columns(collector: Collector, text: _Bytes) -> list[tuple[_Places, _Places]] | None:
    """Where the cells of each column start and end. A bare list is one column."""
    body = text[:-_PACKED]
    if collector.columns is None:
        return [_words(body)]
    width = max(collector.grid.width, max(collector.columns) + 1)
    table = _table(body, collector.grid.sheet.separator or "", width)
    return None if table is None else list(zip(table[0].T, table[1].T, strict=True))


def _is_plain(block: bytes, bare: bool) -> bool:
    others = block.translate(None, _DIGITS_AND_GAPS).lower()
    if bare:
        chained = b"-" in block and re.search(rb"\d-", block)
        return not others.translate(None, b"ht") and not chained
    marks = (b'"', b"#", b"//", b"[", b"`", b"=", *(word.encode() for word in TOTAL_WORDS))
    return not any(mark in others for mark in marks) and b": " not in block


def _words(body: _Bytes) -> tuple[_Places, _Places]:
    inked = (body > ord(" ")) & (body != ord(",")) & (body != ord(";"))
    edges = np.flatnonzero(np.diff(inked, prepend=False))
    return edges[::2], edges[1::2]


def _table(body: _Bytes, separator: str, width: int) -> tuple[_Places, _Places] | None:
    """The starts and ends of the cells, row by row, if every row has as many as the first."""
    if separator:
        ends = np.flatnonzero((body == _NEWLINE) | (body == ord(separator)))
        starts = np.concatenate([[0], ends[:-1] + 1])
    else:
        starts, ends = _words(body)
    closes = body[ends] == _NEWLINE
    rows = int(np.count_nonzero(closes))
    across = len(ends) // max(1, rows)
    regular = rows and across * rows == len(ends) and closes[across - 1 :: across].all()
    if not regular or (across < width if separator else across != width):
        return None
    return starts.reshape(rows, across), ends.reshape(rows, across)


def _distinct(text: _Bytes, starts: _Places, ends: _Places) -> tuple[list[bytes], _Places]:
    """The different cells, and which of them each cell is."""
    lengths = ends - starts
    longest = int(lengths.max(initial=0))
    if longest > _PACKED:
        data = text.tobytes()
        seen: dict[bytes, int] = {}
        pairs = zip(starts.tolist(), ends.tolist(), strict=True)
        which = np.array([seen.setdefault(data[a:b], len(seen)) for a, b in pairs])
        return list(seen), which
    size = 2 if longest <= 2 else _PACKED
    windows = np.ndarray(len(text) - _PACKED + 1, f"<u{size}", text.data, strides=(1,))
    masks = np.array([256**length - 1 for length in range(size + 1)], windows.dtype)
    keys = windows.take(starts) & masks.take(lengths)
    if size == 2:  # a table of every pair of bytes is quicker than a sort
        packed = np.flatnonzero(np.bincount(keys))
        index = np.zeros(1 << 16, np.intp)
        index[packed] = np.arange(len(packed))
        which = index.take(keys)
    else:
        packed = np.unique(keys)
        which = packed.searchsorted(keys)
    return [key.to_bytes(_PACKED, "little").rstrip(b"\0") for key in packed.tolist()], which


def _groups(owners: list[_PackedColumn]) -> Iterator[tuple[list[str], _Rows]]:
    """Each combination of the cells that name a die, with its rows."""
    if not owners:
        yield [], slice(None)
        return
    for rest, rows in _groups(owners[1:]):
        for code, word in enumerate(owners[0].words):
            named = owners[0].which == code
            if (both := named if isinstance(rows, slice) else named & rows).any():
                yield [word, *rest], both


def _take_cells(
    collector: Collector, entry: Entry, cells: _PackedColumn, text: _Bytes, line: int
) -> None:
    def first_place(code: int) -> str:
        before = text[: cells.starts[np.argmax(cells.which == code)]]
        return collector.grid.sheet.place(line + int(np.count_nonzero(before == _NEWLINE)))

    times = np.bincount(cells.which, minlength=len(cells.words))
    codes = np.full(len(cells.words), -1, np.int16)
    for code in np.flatnonzero(times).tolist():
        word = cells.words[code]
        if (face := collector.grid.reader.face(word)) is not None:
            known = face in entry.codes and len(entry.places[entry.codes[face]]) >= PLACES_SHOWN
            codes[code] = entry.code(face, "" if known else first_place(code))
        elif word:
            entry.skipped.add(word, first_place(code), int(times[code]))
    rolls = codes.take(cells.which)
    entry.rolls.frombytes((rolls if codes.min(initial=0) >= 0 else rolls[rolls >= 0]).tobytes())
