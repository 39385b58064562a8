"""Parting a sheet's table from the titles, totals and remarks around it."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, takewhile

from oddsmith.rolls.cells import FaceReader, is_date, is_gap, plain, read_count
from oddsmith.rolls.dice import COMMON_SIDES
from oddsmith.rolls.layouts.grid import Grid, cell_at, counts_up, is_value, rejoined
from oddsmith.rolls.layouts.header_row import head_apart
from oddsmith.rolls.layouts.headings import Role, is_sitting, is_summary, is_total_row, role_of
from oddsmith.sheets.splitting import make_row
from oddsmith.sheets.tables import Row, Sheet

_MOST_GAPS = 20
_SIZE = re.compile(r"[\d,]+ (rolls|throws|flips)\b.*")


def grid_of(sheet: Sheet, reader: FaceReader) -> Grid:
    spaced = sheet.separator == ""
    rows, aside = _side_apart(without_margin(sheet.rows))
    titles, header, rows = head_apart(rows, reader, spaced)
    rows = [row for row in rows if row.cells != header]
    rows, totals = _parted(rows, _total_rows(rows, reader))
    if spaced and not header:
        rows = _labels_carried(rows, reader)
    remarks = _remarks(rows, reader, spaced and len(header) < 2) + _unnumbered(rows, reader)
    body, remarks = _parted(rows, remarks)
    skipped = {
        "above the table": titles,
        "of totals": totals,
        "of remarks": remarks,
        "of statistics beside the table": aside,
    }
    return Grid(sheet, reader, titles, header, _with_thousands(body, header), skipped)


def _parted(rows: list[Row], apart: list[Row]) -> tuple[list[Row], list[Row]]:
    unwanted = set(apart)
    return [row for row in rows if row not in unwanted], sorted(unwanted)


def without_margin(rows: Sequence[Row]) -> list[Row]:
    """A table need not start in the first column."""
    margin = min((next(i for i, c in enumerate(row.cells) if c) for row in rows), default=0)
    return [Row(row.line, row.cells[margin:]) for row in rows] if margin else list(rows)


def _side_apart(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The table, and the few rows of statistics that stand to its right, past an empty column."""
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    for gap in [c for c in range(max(used, default=0)) if c not in used][:_MOST_GAPS]:
        aside = [row for row in rows if len(row.cells) > gap]
        if 3 * len(aside) < len(rows) and _are_statistics(aside, gap):
            table = (make_row(row.line, row.cells[:gap]) for row in rows)
            return [row for row in table if row.cells], aside
    return rows, []


def _are_statistics(rows: list[Row], gap: int) -> bool:
    """By their labels, or because they repeat the names of the table's dice."""
    if any(is_summary(c) or role_of(c) is Role.COUNT for row in rows for c in row.cells[gap:]):
        return True
    names = {cell for cell in rows[0].cells[gap:] if cell[:1].isalpha() and not role_of(cell)}
    return len(names) > 1 and names <= set(rows[0].cells[:gap])


def _total_rows(rows: list[Row], reader: FaceReader) -> list[Row]:
    """Those called Total, other statistics at the top or the foot, and a last row of bare sums."""
    if len(rows) == 2 and len(rows[0].cells) > 3 and counts_up(rows[0].cells[1:]):
        return []  # under a row of faces, `Total` is the tally itself
    totals = [row for row in rows if is_total_row(row.cells)]
    if 2 * sum(_starts_with_figure(row, reader) for row in rows) > len(rows):
        totals += takewhile(lambda row: _is_statistic(row, rows), rows)
    end = len(rows) - len(foot := _foot(rows, reader))
    # In a tally, a loaded face may equal all the others together.
    if end > 4 and end not in COMMON_SIDES and _adds_up(rows[end - 1], rows[: end - 1], reader):
        totals.append(rows[end - 1])
    return totals + foot


def _foot(rows: list[Row], reader: FaceReader) -> list[Row]:
    """The last rows, if they have words where the rest have figures, and some are statistics."""
    foot = list(takewhile(lambda row: _is_worked_out(row, reader), reversed(rows)))[::-1]
    first = next((at for at, row in enumerate(foot) if _says_statistic(row)), len(foot))
    above = rows[: len(rows) - len(foot)]
    if len(above) < 2 or first == len(foot):
        return []
    return foot if foot[0].line > above[-1].line + 1 else foot[first:]


def _is_worked_out(row: Row, reader: FaceReader) -> bool:
    return not _starts_with_figure(row, reader) or _says_statistic(row)


def _says_statistic(row: Row) -> bool:
    means = len(row.filled) > 1 and all(isinstance(read_count(c), Fraction) for c in row.filled)
    return means or is_summary(row.filled[0])


def _is_statistic(row: Row, rows: list[Row]) -> bool:
    """`Rolls` may say how many there are, or stand beside the first of them."""
    if role_of(row.cells[0]) is not Role.ROLL:
        return is_summary(row.cells[0])
    return not set(row.cells[1:]) <= {
        c for other in rows if not other.cells[0] for c in other.cells
    }


def _unnumbered(rows: list[Row], reader: FaceReader) -> list[Row]:
    """Labelled rows of figures before or after a whole numbering, as of a die's weight or price."""
    numbered = [at for at, row in enumerate(rows) if row.cells[0].isdecimal()]
    if len(numbered) < 0.7 * len(rows) or not (len(numbered) in COMMON_SIDES[1:] or numbered[20:]):
        return []
    first, end = numbered[0], numbered[-1] + 1
    if not counts_up([row.cells[0] for row in rows[first:end]]):
        return []
    around = (row for row in rows[:first] + rows[end:] if len(row.filled) > 1)
    return [r for r in around if not (_starts_with_figure(r, reader) or is_gap(r.cells[0]))]


def _adds_up(last: Row, rows: list[Row], reader: FaceReader) -> bool:
    """Whether the row has the sums of those above it, whatever it is called."""

    def is_sum(column: int) -> bool:
        total = read_count(last.cells[column]) or 0
        above = (read_count(cell_at(row.cells, column)) or 0 for row in rows)
        return total > 20 and total == sum(above)

    if not _starts_with_figure(last, reader) and _starts_with_figure(rows[-1], reader):
        return any(map(is_sum, range(1, len(last.cells))))
    return all(is_sum(column) for column, cell in enumerate(last.cells) if cell)


def _starts_with_figure(row: Row, reader: FaceReader) -> bool:
    return not row.cells[0] or is_value(row.cells[0], reader) or is_date(row.cells[0])


def _labels_carried(rows: list[Row], reader: FaceReader) -> list[Row]:
    """After `Red: 3 5 1 6`, a line of bare rolls is more of Red's."""
    if not rows or len(rows[0].cells) < 4 or _starts_with_figure(rows[0], reader):
        return rows
    label, carried = "", []
    for row in rows:
        bare = _starts_with_figure(row, reader)
        label = label if bare else row.cells[0]
        carried.append(Row(row.line, (label, *row.cells)) if bare and label.endswith(":") else row)
    return carried


def _remarks(rows: list[Row], reader: FaceReader, loose: bool) -> list[Row]:
    """Lines like `Day 2` or `60 rolls` in a list of bare numbers, whose own are not rolls."""
    remarks = [row for row in rows if len(row.cells) < 9 and _SIZE.fullmatch(plain(row.text))]
    worded = [row for row in rows if not _starts_with_figure(row, reader)] if loose else []
    figures = sum(len(row.cells) for row in rows) - sum(len(row.cells) for row in worded)
    if figures > 4 * len(worded) and len(rows) >= 2 * len(worded):
        uses = Counter(
            row.cells[0] for row in worded
        )  # a much used word, like `attack`, tags rolls
        rare = (row for row in worded if uses[row.cells[0]] < 3 or is_sitting(row.cells[0]))
        remarks += (row for row in rare if _is_remark(row, reader))
    return remarks


def _is_remark(row: Row, reader: FaceReader) -> bool:
    numbers = sum(is_value(cell, reader) for cell in row.cells)
    return 0 < numbers <= 2 and not is_gap(row.cells[0])


def _with_thousands(rows: list[Row], header: tuple[str, ...]) -> list[Row]:
    """Mends a tally whose counts were cut in two by the separator."""
    wide = [row for row in rows if len(row.cells) > 2]
    if len(header) > 2 or not wide or not all(rejoined(row.cells[1:]) for row in wide):
        return rows
    thousands = [int(row.cells[1]) for row in wide]
    if not header and max(thousands) > 1.25 * min(thousands) + 1:
        return rows  # too uneven for one die's thousands, so these are two dice
    if any(a.cells[0] == b.cells[0] for a, b in pairwise(rows)):
        return rows
    return [
        Row(row.line, (row.cells[0], rejoined(row.cells[1:]))) if len(row.cells) > 2 else row
        for row in rows
    ]
