"""Deciding how a sheet is laid out, and reading it that way."""

from dataclasses import replace
from itertools import dropwhile, zip_longest

from oddsmith.limits import FILE_DICE
from oddsmith.report.words import count_of, listing
from oddsmith.rolls.cells import FaceReader, is_date, reader_for
from oddsmith.rolls.entries import Found
from oddsmith.rolls.layouts.bare_counts import columns_of_counts, rows_of_counts
from oddsmith.rolls.layouts.counted import tally_across, tally_down
from oddsmith.rolls.layouts.grid import Grid, counts_up
from oddsmith.rolls.layouts.headings import Role, role_of
from oddsmith.rolls.layouts.listed import column_collector, labelled_rows, row_collector
from oddsmith.rolls.layouts.margins import grid_of, without_margin
from oddsmith.rolls.layouts.sections import Section, is_caption, sections_of
from oddsmith.rolls.options import Options
from oddsmith.sheets.splitting import make_row
from oddsmith.sheets.tables import Sheet, text_sheet

_HEAD = 1 << 14  # the layout of a long file is judged from this many bytes
_TYPED = 1 << 19  # a longer file was not typed by hand
_FEWEST_ACROSS = 9


def read_text(data: bytes, encoding: str, options: Options) -> Found:
    if len(data) > 4 * _HEAD and (found := _read_long(data, encoding, options)):
        return found
    return read_sheet(text_sheet(data, encoding), options)


def read_sheet(sheet: Sheet, options: Options) -> Found:
    reader = _reader(sheet, options)
    if sections := sections_of(sheet, reader):
        return _read_sections(sections, reader, options)
    return _read_grid(grid_of(sheet, reader), options)


def _read_sections(sections: list[Section], reader: FaceReader, options: Options) -> Found:
    FILE_DICE.check(len(sections), "This file")
    whole = Found([], "")
    for caption, sheet in sections:
        rows = tuple(row for row in sheet.rows if row.text.rstrip(":") != caption)
        grid = grid_of(replace(sheet, rows=rows), reader)
        found = _read_grid(grid, replace(options, columns=()) if not grid.header else options)
        for entry in found.entries:
            entry.name = f"{caption} {entry.name}".strip()
        whole.entries += found.entries
        whole.notes += found.notes
        whole.shape = whole.shape or f"{found.shape}, under a caption for each die"
    return whole


def _read_grid(grid: Grid, options: Options) -> Found:
    if not grid.body:
        return Found([], "")
    if options.read_as != "rolls" and (found := tally_across(grid, options)):
        return _described(found, grid)
    grid = _upright(grid)
    if found := _counts(grid, options):
        return _described(found, grid)
    by_row = labelled_rows(grid) and not options.by_player
    collector, shape = row_collector(grid) if by_row else column_collector(grid, options)
    collector.take(grid.body)
    return _described(collector.found(shape), grid)


def _read_long(data: bytes, encoding: str, options: Options) -> Found | None:
    """A list or columns of rolls can be read in blocks. Any other layout must be seen whole."""
    from oddsmith.rolls import bulk

    head = bulk.cut(data, 0, _HEAD)
    sheet = text_sheet(data[:head], encoding)
    grid = replace(grid_of(sheet, _reader(sheet, options)), continues=True)
    if not grid.body or labelled_rows(grid) or _upright(grid) is not grid or _counts(grid, options):
        return None
    if data.lstrip(b" \n[").startswith(b"{"):
        return None
    collector, shape = column_collector(grid, options)
    collector.take(grid.body)
    bulk.take_rest(collector, data, head)
    # What was skipped may be the caption of another die.
    if collector.skipped.count and len(data) < _TYPED and is_caption(sheet.rows[0].text):
        return None
    return _described(collector.found(shape), grid)


def _reader(sheet: Sheet, options: Options) -> FaceReader:
    return reader_for({cell for row in sheet.rows for cell in row.cells}, options.faces)


def _counts(grid: Grid, options: Options) -> Found | None:
    if options.read_as == "rolls":
        return None
    if labelled_rows(grid) and grid.width > 3:
        return rows_of_counts(grid, options)
    return tally_down(grid, options) or columns_of_counts(grid, options)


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
    notes = []
    for what, rows in grid.skipped.items():
        if rows:
            places = listing(grid.sheet.place(row.line) for row in rows[:8])
            more = " and more" * (len(rows) > 8)
            notes.append(f"Skipped {count_of(len(rows), 'row')} {what}: {places}{more}.")
    title = " ".join(row.text for row in grid.titles)
    return Found(found.entries, f"{grid.sheet.reading}: {found.shape}", notes + found.notes, title)
