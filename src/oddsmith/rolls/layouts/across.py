"""Tallies with a column for each face. Each is turned, and read as a tally down."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import inf
from operator import le
from statistics import median

from oddsmith.rolls.cells import HEADS, TAILS, is_date, read_count
from oddsmith.rolls.dice import TENS
from oddsmith.rolls.entries import Found, Proposal
from oddsmith.rolls.layouts.counted import every_face, read_down, tally_weight
from oddsmith.rolls.layouts.grid import Grid, cell_at, is_value
from oddsmith.rolls.layouts.headings import (
    Role,
    face_counted,
    is_occasion,
    is_sitting,
    may_name_dice,
    mentions_a_die,
    role_of,
    series_numbers,
)
from oddsmith.rolls.options import ReadOptions
from oddsmith.sheets.tables import Row

_WIDEST, _FEWEST_RUNNING = 200, 5
_FIRST_FACES = ([1, 2, 3], [0, 1, 2], [2, 3, 4], [3, 4, 5], [-1, 0, 1], [-4, -3, -2])
_OTHER_FACES = ([HEADS, TAILS], [TAILS, HEADS], list(TENS), [1, 0, -1])
_Cells = Sequence[str]


def tally_across(grid: Grid, options: ReadOptions) -> Proposal | None:
    """A first row of faces, and a row of counts for each die or each sitting."""
    written = [row.cells for row in grid.body]
    if _names_faces(grid, series_numbers(tuple(map(face_counted, grid.header)))):
        written.insert(0, grid.header)
    counted, counts = tuple(map(face_counted, written[0])), written[1:]
    top = series_numbers(counted)
    in_series = top != counted
    if not counts or grid.width > _WIDEST or not _names_faces(grid, top):
        return None
    labelled = not all(is_value(cells[0], grid.reader) for cells in counts)
    if labelled and len(top) == grid.width - 1 and grid.reader.faces(top[0]):
        top = ("", *top)
    first = next(at for at, cell in enumerate(top) if grid.reader.faces(cell)) or int(labelled)
    faces = [c for c in range(first, len(top)) if grid.reader.faces(top[c])]
    line = grid.body[-len(counts)].line
    counts = counts[-1:] if _are_running(counts, faces) else counts
    labels = [[cell_at(own, c) for own in (top, *counts)] for c in range(first)]
    body = [Row(line, tuple(cell_at(own, c) for own in (top, *counts))) for c in faces]
    naming, others = _naming_dice(labels, grid, options)
    corner = _corner(labels, grid, top[first]) if not in_series else "column"
    names = _row_names(naming or others, len(counts))
    turned = replace(grid, header=(corner or "face", *names) * bool(labels), body=body, titles=())
    # Bare numbers along the top may only number the columns of a block of rolls.
    bare = corner in ("", "column") and counted == written[0] and top[first].isdecimal()
    bare = bare and len(counts) > 2
    if len(body) < 2 or (weight := tally_weight(turned, 0, options, unsure=bare)) == -inf:
        return None

    def read() -> Found:
        rolls = [sum(read_count(cell_at(own, c)) or 0 for c in faces) for own in counts]
        occasions = any(map(_lists_occasions, others))
        few = len(counts) > 4 and median(map(float, rolls)) < 3 * len(faces)
        found = read_down(
            turned, 0, options, "row", one_die=not naming and (occasions or few), repeats=occasions
        )
        return replace(found, shape="a tally with a column for each face")

    return Proposal(weight, read)


def _are_running(counts: Sequence[_Cells], faces: list[int]) -> bool:
    """Whether each row has the counts so far, so that the last has them all."""
    rows = ([read_count(cell_at(own, c)) or 0 for c in faces] for own in counts)
    rising = (a != b and all(map(le, a, b)) for a, b in pairwise(rows))
    return len(counts) > _FEWEST_RUNNING and all(rising)


def _naming_dice(
    labels: list[list[str]], grid: Grid, options: ReadOptions
) -> tuple[list[list[str]], list[list[str]]]:
    """The columns of labels, each under its heading, that name dice, and those that do not."""
    told, unwanted = ({name.casefold() for name in own} for own in (options.by, options.ignore))
    labels = [column for column in labels if column[0].casefold() not in unwanted]
    occasions = any(map(_lists_occasions, labels))

    def names_dice(column: list[str]) -> bool:
        heading, *cells = column
        if heading.casefold() in told or role_of(heading) in (Role.DIE, Role.PLAYER):
            return True
        if _lists_occasions(column) or all(is_value(cell, grid.reader) for cell in cells if cell):
            return False
        return not occasions or may_name_dice(heading) or all(map(mentions_a_die, cells))

    naming = [column for column in labels if names_dice(column)]
    return naming, [column for column in labels if column not in naming]


def _lists_occasions(column: _Cells) -> bool:
    heading, *cells = column
    numbers = all(cell.isdecimal() for cell in cells if cell) and not may_name_dice(heading)
    return all(map(is_occasion, cells)) or (
        numbers and (is_sitting(heading) or is_occasion(heading))
    )


def _row_names(labels: Sequence[_Cells], rows: int) -> list[str]:
    def name(heading: str, cell: str) -> str:
        return f"{heading} {cell}" if cell.isdecimal() and is_sitting(heading) else cell

    cells = ((name(column[0], column[at]) for column in labels) for at in range(1, rows + 1))
    return [" ".join(filter(None, own)) for own in cells]


def _corner(labels: Sequence[_Cells], grid: Grid, first_face: str) -> str:
    """What the corner says that the numbers along the top are, if it does not head its column."""
    if len(labels) != 1 or grid.reader.face(first_face) not in (0, 1, HEADS, TAILS):
        return ""
    heading, *cells = labels[0]
    if all(cell.isdecimal() or is_date(cell) for cell in cells):
        return ""
    role = role_of(heading)
    if role in (Role.INDEX, Role.FACE) or (role is Role.ROLL and grid.width > 14):
        return heading
    return "" if grid.width < 40 else "column"


def _names_faces(grid: Grid, cells: _Cells) -> bool:
    """Whether the row lists a die's faces in order, perhaps among other headings."""
    faces = [face for face in map(grid.reader.face, cells) if face is not None]
    if len(set(faces)) < len(faces):
        return False
    backwards = len(faces) > 5 and faces[::-1] == list(range(1, len(faces) + 1))
    listed = faces[:3] in _FIRST_FACES or faces in _OTHER_FACES or backwards
    return listed and every_face(faces, ReadOptions())
