"""Cutting text into rows and cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from oddsmith.errors import OddsmithError
from oddsmith.sheets.lines import tidy_lines

TALLY_MARKS = dict.fromkeys("|/\\IlxX丨𝍷", 1) | dict.fromkeys("卌正𝍸", 5)

_MARKS = re.escape("".join(TALLY_MARKS)) + "*"
# "3: ||||| ||", perhaps with its sum after it
_MARKED = re.compile(
    rf"\s*([^\s:=]+)(?:\s*[:=]|\s+-?)\s*([{_MARKS}][{_MARKS}\s]*+)(?:[=(]?\s*(\d+)\)?\s*)?"
)
_TIMES = re.compile(r"(?![-0\s]*$)\s*(\d{1,3})(?:-|\s*[x×]\s*)(\d+)\s*")  # "3 x 7" and "3-7"
_TOLD = re.compile(r"(.{1,60}?) roll(?:ed|s)(?: an?)? (\d+)[.!]?\s*")  # "Sam rolled a 17"
_PAIR = re.compile(r"([-+]?\w{1,9})[\"']?\s*[:=]\s*(\d+)")
_PAIRS = re.compile(rf"(?:[\w =:]*\(?(?=\{{))?[\s{{]*(?:[\"']?{_PAIR.pattern}[,;\s}})]+){{2,}}+")
_TIME_THEN_ROLL = re.compile(r"\d:\d\d\b.*\D\d+ $")
_LABEL = re.compile(r"\s*([^:=,;\t\"]{1,60}?)\s*(?:=|:(?!\d\d\b[:\s]))\s*(.*)")
# A no-break space between digits groups thousands; "Nat 20" and "31 Jan 2024" are one cell each.
_WORD = re.compile(
    r"^Natural(?=(?: \S+){9})"  # as the name of a long row
    r"|\d+ \([^\d()]+\)(?!\S)"  # a roll and a remark on it
    r"|\d{1,2} [A-Z][a-z]{2,8} \d{4}|(?i:nat(?:ural)? \d+)|(?:\S|(?<=\d)[\xa0\u202f](?=\d{3}\b))+"
)
_WIDE_GAP = re.compile(r"\s{2,}")
_WIDEST_LINED_UP = 400


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return " ".join(self.filled)


def make_row(line: int, cells: Iterable[str]) -> Row:
    """Cells are stripped, and empty ones at the end are dropped."""
    stripped = [cell.strip() for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return Row(line, tuple(stripped))


def split_rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    lines = tidy_lines(text, separator)
    rows = _delimited(lines, separator, first_line) if separator else _spaced(lines, first_line)
    for row in rows:
        if pairs := _pairs(row):
            yield from (Row(row.line, pair) for pair in pairs)
        elif row.cells:
            yield row


def _pairs(row: Row) -> list[tuple[str, str]]:
    """A whole tally on one line: `1: 6, 2: 5, 3: 5`."""
    text = row.text + " "
    is_tally = _PAIRS.fullmatch(text) and not _TIME_THEN_ROLL.search(text)
    return _PAIR.findall(text) if is_tally else []


def _delimited(lines: list[str], separator: str, first_line: int) -> Iterator[Row]:
    if separator == "|" and all(line.lstrip()[0] == "|" for line in lines if "|" in line):
        lines = [line.strip().removeprefix("|") for line in lines]
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if any(cell.count("\n") > 1 and cell.count(separator) > 2 for cell in cells):
                raise csv.Error
            yield make_row(line, [*_label_apart(cells[0]), *cells[1:]] if cells else [])
            line = first_line + reader.line_num
    except csv.Error:
        raise OddsmithError(
            f"The cell that starts on line {line:,} never ends. Look for a stray quotation mark."
        ) from None


def _label_apart(cell: str) -> list[str]:
    """`Red: 3, 4, 5` names its row in its first cell, where `12:30` is only a time."""
    if not (label := _LABEL.fullmatch(cell)):
        return [cell]
    name, rest = label.groups()
    is_label = ": " in cell or (rest.isdecimal() and not name[-1].isdigit())
    return [f"{name}:", rest] if is_label and rest[:1].isdigit() else [cell]


def _spaced(lines: list[str], first_line: int) -> Iterator[Row]:
    lines = _without_axis(lines)
    starts = _column_starts(lines)
    for number, line in enumerate(lines, first_line):
        yield make_row(number, _spaced_cells(line, starts))


def _spaced_cells(line: str, starts: list[int]) -> Iterable[str]:
    if pair := _TIMES.fullmatch(line) or _TOLD.fullmatch(line):
        return pair.groups()
    if marked := _MARKED.fullmatch(line):
        return marked[1], marked[2].replace("*", "|"), marked[3] or ""
    if label := _LABEL.fullmatch(line):
        return [f"{label[1]}:", *_words(label[2])]
    if starts and not any(line[start - 1 : start].strip() for start in starts[1:]):
        return [line[a:b] for a, b in zip(starts, [*starts[1:], len(line)], strict=True)]
    return _words(line)


def _without_axis(lines: list[str]) -> list[str]:
    """In `3 | |||`, a lone bar that follows every face is a border, not a mark."""
    marks = [marked[2].split() for marked in map(_MARKED.fullmatch, lines) if marked]
    if len(marks) < 2 or any(groups[0] != "|" for groups in marks) or max(map(len, marks)) == 1:
        return lines
    return [line.replace("|", ":", 1) if _MARKED.fullmatch(line) else line for line in lines]


def _words(line: str) -> list[str]:
    """The words of a row of figures. A sentence or a header is cut only at its wide gaps."""
    line = line.strip()
    if re.fullmatch(r'"[^"]*"', line):
        return [line[1:-1]]
    words = [word.strip('"') for word in _WORD.findall(line)]
    numbers = sum(word.lstrip("-+(")[:1].isdigit() for word in words)
    long_words = sum(len(word) > 2 and word[0].isalpha() for word in words)
    is_prose = long_words > numbers if numbers else "  " in line
    return _WIDE_GAP.split(line) if is_prose else words


def _column_starts(lines: list[str]) -> list[int]:
    """Where columns lined up with spaces begin, so that a gap in one does not shift the next."""
    body = [line for line in lines if re.search(r"\d", line) and not re.search(r"[^\W\d]{3}", line)]
    if not any("  " in line for line in body) or max(map(len, body)) > _WIDEST_LINED_UP:
        return []
    inked = {place for line in set(body) for place, c in enumerate(line) if not c.isspace()}
    gaps = [place + 1 for place in sorted(inked) if place + 1 not in inked][:-1]
    widths = {len(line.split()) for line in body}
    if len(widths) == 1 or len(gaps) + 1 != max(widths):
        return []
    return [0, *(gap + 1 for gap in gaps)]
