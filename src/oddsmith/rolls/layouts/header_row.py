"""Finding where a sheet's titles end, and which row is its header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from oddsmith.rolls.cells import FaceReader, is_date, plain
from oddsmith.rolls.dice import SIZES
from oddsmith.rolls.layouts.grid import counts_up, is_data, is_value
from oddsmith.rolls.layouts.headings import Role, role_of
from oddsmith.sheets.tables import Row

_MOST_TITLE_ROWS = 40
_DETAIL = re.compile(r"(export|generat|creat|version|rows|records|author|source|die$|date$|sides$)")
_TITLE_WORD = re.compile(
    r"\b(my|the|of|a|by|for|from|with|on|rolls|log|test|dice|die|flips|results)\b"
)
_WORDED = re.compile(r"[^\W\d]+|[^\W\d].*\d'?s")  # `Plus` or `Nat 20s`
_UNIT = re.compile(r"[(\[].*[)\]]|units?|[a-zµ%°/-]{1,3}")


def head_apart(
    rows: list[Row], reader: FaceReader, spaced: bool
) -> tuple[list[Row], tuple[str, ...], list[Row]]:
    """The titles, the header and the rows beneath."""
    start = _after_details(rows, reader)
    end = next((i for i in range(start, len(rows)) if is_data(rows[i], reader)), len(rows))
    if len(rows) > end + 1 and _is_header_with_figures(rows[end], rows[end + 1], reader):
        return rows[:end], rows[end].cells, rows[end + 1 :]
    if _lists_sizes(rows[end:]):
        return rows[:end], tuple(f"d{size}" for size in rows[end].cells), rows[end + 1 :]
    at = _header_among(rows[start:end], rows[end:], spaced)
    if at is None:
        return rows[:end], (), rows[end:]
    names = rows[start + at]
    header = (names.text,) if spaced and _widest(rows[end:]) == 1 else names.cells
    return rows[: start + at], header, rows[start + at + 1 :]


def _is_header_with_figures(row: Row, below: Row, reader: FaceReader) -> bool:
    """As are `1, 2, 3, 4` and `Game, 2, 3, 4, Total`, and a word such as `Plus` over numbers."""
    values = [cell for cell in row.cells if is_value(cell, reader)]
    pairs = list(zip(row.cells, below.cells, strict=False))
    if all(map(_WORDED.fullmatch, values)) and any(map(str.isdecimal, below.cells)):
        over_numbers = all(under.isdecimal() for cell, under in pairs if cell in values)
        return over_numbers or 2 * len(values) <= len(row.filled)
    if len(row.cells) > 3 and counts_up(row.cells):
        return len(row.cells) == len(below.cells) and not counts_up(below.cells)
    faces = list(map(reader.face, values))
    in_a_row = any(faces == list(range(first, first + len(faces))) for first in range(4))
    heads = [cell for cell, under in pairs if cell not in values and is_value(under, reader)]
    return in_a_row and any(
        len(faces) > 3 or (len(faces) > 1 and (role_of(h) or not h)) for h in heads
    )


def _lists_sizes(rows: Sequence[Row]) -> bool:
    """Whether the first row is like `4, 6, 8, 20`, over rolls that never pass those numbers."""
    sizes = [int(cell) for cell in rows[0].cells if cell in SIZES] if len(rows) > 10 else []
    if len(set(sizes)) < 3 or len(sizes) < len(rows[0].cells):
        return False
    pairs = (pair for row in rows[1:200] for pair in zip(row.cells, sizes, strict=False))
    return all(len(cell) < 4 and int(cell) <= size for cell, size in pairs if cell.isdecimal())


def _after_details(rows: Sequence[Row], reader: FaceReader) -> int:
    """Skips details like `Rows, 200`, which hold numbers and yet come before the table."""
    start = 0
    for i, row in enumerate(rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]):
        if not is_data(row, reader):
            roles = list(map(role_of, row.cells))
            if len(roles) > 1 and (all(roles) or roles[0] is Role.FACE):
                break
        elif len(row.filled) > 2 or is_value(row.filled[0], reader) or is_date(row.filled[0]):
            break
        elif _is_detail(row, rows[i + 1 : i + _MOST_TITLE_ROWS], reader):
            start = i + 1
    return start


def _is_detail(row: Row, below: Sequence[Row], reader: FaceReader) -> bool:
    alike = any(is_data(r, reader) and not is_value(r.cells[0], reader) for r in below)
    named = bool(_DETAIL.match(plain(row.filled[0]).rstrip(":")))
    return named or not alike or _is_set_apart([row, *below], reader)


def _is_set_apart(rows: Sequence[Row], reader: FaceReader) -> bool:
    """Whether the first few short rows end at a blank line, with a different table beneath."""
    for at, (row, following) in enumerate(pairwise(rows[:7])):
        if len(row.filled) > 4:
            return False
        if following.line > row.line + 1:
            return len(following.cells) > 4 or (not at and not is_data(following, reader))
    return False


def _header_among(rows: Sequence[Row], body: Sequence[Row], spaced: bool) -> int | None:
    """Which row names the columns. Others may be titles, group names or units."""
    width = _widest(body)

    def could_be(row: Row) -> bool:
        if len(row.filled) == 2 and _is_fact(*row.filled):
            return False
        # `Die, Rolls` may head long rows that start with a name; otherwise a short row is a title.
        if width > 2 * len(row.cells) and not any(map(role_of, row.filled)):
            return False
        if len(row.cells) == 1 and role_of(row.text) and _mostly_one_cell(body):
            return True  # with a note beside a roll here and there
        if width == 1:
            return len(row.text) <= 40 and not is_date(row.text)
        if spaced:
            sentence = _TITLE_WORD.search(plain(" ".join(c for c in row.cells if " " not in c)))
            known = sum(role_of(cell) is not None for cell in row.filled) > 1
            return len(row.cells) == width and (known or not sentence)
        return len(row.cells) > 1 and not row.filled[0].endswith(":")

    def merit(at: int) -> tuple[bool, int, int, int, int, int]:
        cells = rows[at].filled
        adjoins = rows[-1].line - rows[at].line == len(rows) - 1 - at
        known = sum(role_of(cell) is not None for cell in cells)
        units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells)
        return adjoins, min(len(cells), width), known, len(set(cells)), -units, at

    return max((at for at, row in enumerate(rows) if could_be(row)), key=merit, default=None)


def _is_fact(key: str, value: str) -> bool:
    """`Date, 2024-03-01` and `Rolled by, Sam` describe the test; they do not head its columns."""
    return is_date(value) or (plain(key).rstrip(":").endswith(" by") and role_of(value) is None)


def _mostly_one_cell(rows: Sequence[Row]) -> bool:
    return 2 * sum(len(row.cells) == 1 for row in rows[:200]) > len(rows[:200])


def _widest(rows: Sequence[Row]) -> int:
    return max((len(row.cells) for row in rows[:200]), default=0)
