"""Deciding how a sheet is laid out: every way to read it as counts is weighed against rolls."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import dropwhile, zip_longest
from math import inf

from oddsmith.advice import Alternative, Option
from oddsmith.errors import OddsmithError
from oddsmith.limits import FILE_DICE, SHEET_CELLS
from oddsmith.report.words import count_of
from oddsmith.rolls.cells import Face, FaceReader, is_date, is_gap, reader_for
from oddsmith.rolls.entries import Found, NoRollsError, Proposal, some_of
from oddsmith.rolls.layouts import bulk
from oddsmith.rolls.layouts.across import tally_across
from oddsmith.rolls.layouts.bare_counts import columns_of_counts, rows_of_counts
from oddsmith.rolls.layouts.counted import tally_down
from oddsmith.rolls.layouts.grid import Grid, counts_up, is_data, is_value
from oddsmith.rolls.layouts.headings import Role, role_of
from oddsmith.rolls.layouts.listed import collector_for, labelled_rows
from oddsmith.rolls.layouts.margins import grid_of, without_margin
from oddsmith.rolls.layouts.respelling import respelt
from oddsmith.rolls.layouts.sections import (
    Section,
    blocks_of,
    headed_parts,
    is_caption,
    sections_of,
)
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import Choice
from oddsmith.sheets.sentences import sentence_rows
from oddsmith.sheets.splitting import make_row, split_rows
from oddsmith.sheets.tables import Sheet, text_sheet

_HEAD = 1 << 14  # the layout of a long file is judged from this many bytes
_TYPED = 1 << 19  # a longer file was not typed by hand
_FEWEST_ACROSS = 9
_LONGEST_TALLY = 30  # rows
_FEWEST_WORDY, _MOST_WORDY = 5, 0.3  # lines of words among the figures, and their share
_PAGE = re.compile(rb"\s*<(!doctype|\?xml|html|head|body|div|table|p|br|meta)\b", re.IGNORECASE)
_ROLLING = re.compile(rb"\brolling \d*d\d")


def read_text(data: bytes, encoding: str, options: ReadOptions) -> Found:
    if _PAGE.match(data) or len(_ROLLING.findall(data, 0, _HEAD)) > 1:
        raise _no_table()
    if sheet := _sentences(data, encoding, options):
        return read_sheet(sheet, options)
    if len(data) > 4 * _HEAD and (found := _read_long(data, encoding, options)):
        return found
    return read_sheet(text_sheet(data, encoding), options)


def _sentences(data: bytes, encoding: str, options: ReadOptions) -> Sheet | None:
    """What a program printed, as a table, unless the text is a table already."""
    head = data[: bulk.cut(data, 0, _HEAD)]
    if not (rows := sentence_rows(head.decode(errors="replace"))):
        return None
    sheet = text_sheet(head, encoding)
    grid, _ = _laid_out(sheet, options.known_faces)
    # With one figure in each line, as in `Sam: 17`, the usual cutting does as well if it finds it.
    one_figure = sum(is_value(cell, grid.reader) for cell in rows[1].cells) == 1
    if (sheet.separator and len(grid.header) > 1) or (one_figure and grid.body):
        return None
    SHEET_CELLS.check(data.count(b" "), "A table of this layout")
    rows = sentence_rows(data.decode(errors="replace"))
    return Sheet("", tuple(rows), "lines of text", unit="line") if rows else None


def read_sheet(sheet: Sheet, options: ReadOptions) -> Found:
    grid, sections = _laid_out(sheet, options.known_faces)
    _check_is_table(grid, options)
    if found := _without_own_tally(sheet, reader := grid.reader, options):
        return found
    if sections and not options.groups_by("nothing"):
        return _read_sections(sections, reader, options)
    return _read_grid(grid, options)


@lru_cache(maxsize=1)  # each rival reading starts from the same table
def _laid_out(sheet: Sheet, known: tuple[Face, ...]) -> tuple[Grid, list[Section]]:
    reader = reader_for({cell for row in sheet.rows for cell in row.cells}, known)
    return grid_of(sheet, reader), sections_of(sheet, reader) or headed_parts(sheet, reader)


def _without_own_tally(sheet: Sheet, reader: FaceReader, options: ReadOptions) -> Found | None:
    """The rolls, if a block above or beneath them only counts them again."""
    blocks = blocks_of(sheet)
    outer = {block.rows[0].line: block for block in blocks[:2] + blocks[-3:] if blocks[1:]}
    for block in (block for block in outer.values() if len(block.rows) < _LONGEST_TALLY):
        grid = grid_of(block, reader)
        counts = _best_counts(grid, grid, ReadOptions()) if grid.body else None
        if counts is None or counts.weight < 0:
            continue
        rest = replace(sheet, rows=tuple(row for row in sheet.rows if row not in block.rows))
        with suppress(OddsmithError):
            tallied = counts.read()
            found = _read_grid(grid_of(rest, reader), options)
            listed = sum(len(entry.rolls) for entry in found.entries)
            if listed and listed in (tallied.rolls, *(sum(e.tallied) for e in tallied.entries)):
                place = sheet.place(block.rows[0].line)
                found.notes.append(f"Skipped a tally of the same rolls, from {place}.")
                return found
    return None


def _check_is_table(grid: Grid, options: ReadOptions) -> None:
    """Refuses text in which figures only happen to stand among the words."""
    sheet, reader = grid.sheet, grid.reader
    if options.read_as or sheet.separator is None or (sheet.separator and len(grid.header) > 1):
        return
    rows = [row for row in grid.body if is_data(row, reader)]
    among = [row for row in grid.body if row.line < rows[-1].line] if rows else sheet.rows
    wordy = sum(not (is_data(r, reader) or is_gap(r.cells[-1]) or is_date(r.text)) for r in among)
    if wordy >= _FEWEST_WORDY:
        cells = (cell for row in rows for cell in row.cells)
        if wordy > _MOST_WORDY * sum(len(reader.faces(c)) or is_value(c, reader) for c in cells):
            raise _no_table()


def _no_table() -> NoRollsError:
    return NoRollsError(
        "This is not a table of rolls, nor a log of Foundry, Roll20, Fantasy Grounds or Avrae."
        " Chat that is pasted as text shows totals, not the faces rolled: save the page as HTML,"
        " and give that file. Otherwise, save the rolls as a list or as CSV."
    )


def _read_sections(sections: list[Section], reader: FaceReader, options: ReadOptions) -> Found:
    FILE_DICE.check(len(sections), "This file")
    whole = Found([], "")
    for caption, sheet in sections:
        rows = tuple(row for row in sheet.rows if row.text.rstrip(":") != caption)
        found = _read_grid(grid_of(replace(sheet, rows=rows), reader), options)
        for entry in found.entries:
            entry.name = f"{caption} {entry.name}".strip()
        whole.entries += found.entries
        whole.notes += found.notes
        whole.skipped += found.skipped
        whole.choices += [
            c for c in found.choices if c.other not in [d.other for d in whole.choices]
        ]
        whole.columns = whole.columns or found.columns
        whole.shape = whole.shape or f"{found.shape}, with one die under another"
    return whole


def _read_grid(grid: Grid, options: ReadOptions) -> Found:
    if not grid.body:
        return Found([], "")
    upright = _upright(grid)
    counts = _best_counts(grid, upright, options)
    told = options.read_as is not None or bool(options.faces)
    if counts and (told or counts.weight > 0):
        found = replace(_described(counts.read(), grid), weight=inf if told else counts.weight)
    else:
        upright = respelt(upright)
        collector = collector_for(upright, options)
        collector.take(upright.body)
        found = _described(collector.finished(), upright)
    if counts and not told:
        found.choices.append(_rolls_or_counts(counts.weight))
    return found


def _best_counts(grid: Grid, upright: Grid, options: ReadOptions) -> Proposal | None:
    if options.read_as == "rolls":
        return None
    proposals = [tally_across(grid, options), tally_down(upright, options)]
    if not options.faces:
        proposals += [rows_of_counts(upright, options), columns_of_counts(upright, options)]
    return max(filter(None, proposals), key=lambda proposal: proposal.weight, default=None)


def _rolls_or_counts(weight: float) -> Choice:
    rolls = Alternative("they are rolls", (Option("read_as", "rolls"),))
    counts = Alternative("they are counts", (Option("read_as", "counts"),))
    question = "The numbers could be rolls, or counts of how often each face came up."
    return Choice(question, *((counts, rolls) if weight > 0 else (rolls, counts)), abs(weight))


def _read_long(data: bytes, encoding: str, options: ReadOptions) -> Found | None:
    """A list or columns of rolls can be read in blocks. Any other layout must be seen whole."""
    head = bulk.cut(data, 0, _HEAD)
    sheet = text_sheet(data[:head], encoding)
    grid = replace(_laid_out(sheet, options.known_faces)[0], continues=True)
    _check_is_table(grid, options)
    if not grid.body or labelled_rows(grid) or respelt(_upright(grid)) is not grid:
        return None
    counts = _best_counts(grid, grid, options)
    if data.lstrip(b" \n[").startswith(b"{") or (counts and (counts.weight > 0 or options.read_as)):
        return None
    texts = (stretch.decode(errors="replace") for stretch in bulk.stretches(data, head))
    later = [row for text in texts for row in split_rows(text, sheet.separator or "")]
    later = [row for row in later if len(row.cells) <= max(grid.width, len(grid.header))]
    collector = collector_for(replace(grid, body=[*grid.body, *later]), options)
    if collector.columns == {}:
        return None
    collector.take(grid.body)
    bulk.take_rest(collector, data, head)
    found = collector.finished()
    # What was skipped may be the caption of another die.
    skipped = any(entry.skipped.count for entry in found.entries)
    if skipped and len(data) < _TYPED and is_caption(sheet.rows[0].text):
        return None
    return _described(found, grid)


def _upright(grid: Grid) -> Grid:
    """A table on its side, with its dates or numbering along the top, is turned."""
    rows = [row.cells for row in without_margin(grid.sheet.rows)]
    rows = list(dropwhile(lambda cells: len(cells) < _FEWEST_ACROSS, rows))
    if len(rows) < 2 or len(rows) > len(rows[0]):
        return grid
    top, labels = rows[0][1:], [cells[0] for cells in rows[1:] if cells[0]]
    if not labels or any(map(grid.reader.faces, labels)) or len(set(labels)) < len(labels):
        return grid
    dated = role_of(rows[0][0]) is Role.DATE or all(map(is_date, top[:3]))
    if not (counts_up(top) or dated or Role.NATURAL in map(role_of, labels)):
        return grid
    columns = enumerate(zip_longest(*rows, fillvalue=""), 1)
    turned = tuple(row for at, cells in columns if (row := make_row(at, cells)).cells)
    start = grid.sheet.place(grid.sheet.rows[-len(rows)].line)
    reading = f"{grid.sheet.reading}, on its side from {start}"
    return grid_of(Sheet(grid.sheet.name, turned, reading, unit="column"), grid.reader)


def _described(found: Found, grid: Grid) -> Found:
    for what, rows in grid.skipped.items():
        if rows:
            places = some_of([grid.sheet.place(row.line) for row in rows])
            said = found.skipped if what == "of remarks" else found.notes
            said.append(f"Skipped {count_of(len(rows), 'row')} {what}: {places}.")
    found.notes += grid.notes
    title = " ".join(row.text for row in grid.titles)
    return replace(found, shape=f"{grid.sheet.reading}: {found.shape}", title=title)
