"""Sheets that hold one die's table under another's, each with a caption or a header of its own."""

from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from oddsmith.rolls.cells import FaceReader
from oddsmith.rolls.layouts.grid import counts_up, is_data, is_value
from oddsmith.rolls.layouts.headings import is_sitting, mentions_a_die, role_of
from oddsmith.rolls.layouts.margins import without_margin
from oddsmith.sheets.tables import Row, Sheet

_FEWEST_FIGURES = 4
_LONGEST_CAPTION = 60


class Section(NamedTuple):
    caption: str
    sheet: Sheet


def sections_of(sheet: Sheet, reader: FaceReader) -> list[Section]:
    """Each die's part of the sheet, or nothing if it is all one table."""
    rows = sheet.rows
    data = [at for at, row in enumerate(rows) if _is_figures(row, reader)]
    if not data or not (first := _caption_among(rows[: data[0]], sheet, any_words=True)):
        return []
    starts, captions = [0], [first]
    top = rows[data[0] - 1].cells  # a header may be repeated on each page
    header = top if len(top) == len(rows[data[0]].cells) > 1 and rows[data[0]].cells[0] else ()
    for above, below in pairwise(data):
        if below == above + 1:
            continue
        set_apart = rows[above + 1].line > rows[above].line + 1
        restarts = set_apart or _restarts(rows, data[0], above, below)
        between = tuple(row for row in rows[above + 1 : below] if row.cells != header)
        caption = _caption_among(between, sheet, any_words=restarts)
        if caption and _is_a_table(rows[starts[-1] : above + 1], reader):
            starts.append(above + 1)
            captions.append(caption)
    parts = (replace(sheet, rows=rows[a:b]) for a, b in pairwise([*starts, len(rows)]))
    return list(map(Section, captions, parts)) if len(set(captions)) > 1 else []


def blocks_of(sheet: Sheet) -> list[Sheet]:
    """The stretches of rows between blank lines."""
    rows = sheet.rows
    starts = [at for at in range(len(rows)) if not at or rows[at].line > rows[at - 1].line + 1]
    return [replace(sheet, rows=rows[a:b]) for a, b in pairwise([*starts, len(rows)])]


def headed_parts(sheet: Sheet, reader: FaceReader) -> list[Section]:
    """Tables with no captions, each under its own header or its own row of faces."""
    rows, blocks = without_margin(sheet.rows), blocks_of(sheet)
    tops = [block.rows[0] for block in blocks]
    headers = {row.cells for row in tops if len(row.filled) > 1 and not is_data(row, reader)}
    named = not any(role_of(cell) for header in headers for cell in header[1:])
    if len(headers) == len(blocks) > 1 and named and all(len(b.rows) > 9 for b in blocks):
        return [Section("", block) for block in blocks]
    starts = [at for at, row in enumerate(rows) if _lists_faces(row, reader)]
    if len(starts) < 2 or any(not 1 < b - a < 6 for a, b in pairwise([*starts, len(rows)])):
        return []
    parts = [replace(sheet, rows=tuple(rows[a:b])) for a, b in pairwise([*starts, len(rows)])]
    corners = [part.rows[0].cells[0] for part in parts]
    named = len(set(corners)) > 1
    return [Section(corner * named, part) for corner, part in zip(corners, parts, strict=True)]


def _lists_faces(row: Row, reader: FaceReader) -> bool:
    figures = [cell for cell in row.cells[:3] if cell.isdecimal()][:2] == ["1", "2"]
    return figures and len(row.cells) > 4 and counts_up([c for c in row.cells if reader.faces(c)])


def is_caption(text: str) -> bool:
    """Whether the words name a die, and are not just a remark such as `dropped the die`."""
    short = len(text.split()) <= 4 and not is_sitting(text)
    return short and (text.endswith(":") or mentions_a_die(text))


def _is_figures(row: Row, reader: FaceReader) -> bool:
    numbered_die = len(row.cells) == 2 and row.cells[0].casefold() in ("die", "dice")
    return is_data(row, reader) and not numbered_die


def _is_a_table(rows: tuple[Row, ...], reader: FaceReader) -> bool:
    """A title may hold a number or two."""
    figures = (cell for row in rows for cell in row.cells if is_value(cell, reader))
    return len(list(islice(figures, _FEWEST_FIGURES))) == _FEWEST_FIGURES


def _caption_among(rows: tuple[Row, ...], sheet: Sheet, *, any_words: bool) -> str:
    lone = [row.text for row in rows if sheet.separator == "" or len(row.filled) == 1]
    named = [text for text in lone if is_caption(text)]
    if any_words and not named:
        headers = {row.text for row in rows if any(map(role_of, row.filled))}
        named = [text for text in lone if text not in headers and not is_sitting(text)]
    return named[-1].rstrip(":") if named and len(named[-1]) <= _LONGEST_CAPTION else ""


def _restarts(rows: tuple[Row, ...], first: int, above: int, below: int) -> bool:
    """Whether a second tally begins, listing its faces as the first did."""

    def labels(start: int) -> list[str]:
        return [row.cells[0] for row in rows[start : start + 3] if len(row.cells) > 1]

    return above > first and len(set(labels(first))) == 3 and labels(first) == labels(below)
