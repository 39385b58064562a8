"""A report as lines of text that fit a terminal."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TextIO

from oddsmith.advice import Option
from oddsmith.errors import columns
from oddsmith.report.cells import caption_of, column_text, columns_of, holds_numbers, inert
from oddsmith.report.forms import left_out, short, whole
from oddsmith.report.model import Bar, Block, Bullets, Cell, Picture, Report, Table, Text, Verbatim

_PIPE_WIDTH = 100
_PROSE_WIDTH = 100
_GAP = 2
_WIDEST_BAR, _NARROWEST_BAR, _NARROWEST_TEXT = 24, 5, 14
_EIGHTHS = " ▏▎▍▌▋▊▉"
_STYLES = {"strong": "1", "quiet": "2", "error": "1;31", "warning": "33", "bar": "36"}


class Screen(NamedTuple):
    width: int = _PIPE_WIDTH
    colour: bool = False
    blocks: bool = True  # whether it can show the block characters that bars are made of

    def paint(self, text: str, style: str) -> str:
        painted = self.colour and style in _STYLES and text.strip()
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if painted else text


def screen_of(stream: TextIO) -> Screen:
    """What the stream can show, going by COLUMNS, NO_COLOR and its encoding."""
    setting, terminal = os.environ.get("COLUMNS", ""), stream.isatty()
    width = int(setting) if setting.isdecimal() else 0
    if terminal and not width:
        with suppress(OSError, ValueError):  # Windows calls NUL a terminal, but it has no size
            width = os.get_terminal_size(stream.fileno()).columns
    # The old Windows console prints colour codes as text; its successor sets WT_SESSION.
    able = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    return Screen(
        max(20, width or _PIPE_WIDTH),
        terminal and able and not os.environ.get("NO_COLOR"),
        (stream.encoding or "").lower().startswith("utf"),
    )


def render(report: Report, screen: Screen, exact: bool = False, full: bool = False) -> str:
    blocks = (whole if full else short)(report).blocks
    has_more = not full and not all(isinstance(block, Picture) for block in left_out(report))
    the_rest = f" For the rest, use {Option('full', True)}." if has_more else ""
    doubts = (paragraph(f"Doubt: {doubt}", screen, "warning") for doubt in report.doubts)
    parts = [
        "\n".join([paragraph(report.headline, screen, "strong"), *doubts]),
        *("\n".join(_lines(block, screen, exact)) for block in blocks),
        paragraph(report.method + the_rest, screen, "quiet"),
    ]
    return "\n\n".join(filter(None, parts))


def plain_text(report: Report, full: bool = False) -> str:
    """The report and its notes, for `print`."""
    notes = "\n".join(paragraph(f"Note: {note}", Screen()) for note in report.notes)
    return f"{render(report, Screen(), full=full)}\n\n{notes}".rstrip()


def paragraph(text: str, screen: Screen, style: str = "plain", indent: str = "") -> str:
    """Wrapped text. A line that starts with spaces is laid out already, and is left alone."""
    width = min(screen.width, _PROSE_WIDTH) - len(indent)
    lines = [
        screen.paint(line, style)
        for given in inert(text).split("\n")
        for line in ([given] if given.startswith("  ") else _wrap(given, width, cut=False))
    ]
    return indent + ("\n" + " " * len(indent)).join(lines)


def _wrap(text: str, width: int, cut: bool = True) -> list[str]:
    """Break at spaces, and within a word only when `cut` allows it."""
    lines = [""]
    for word in text.split():
        if lines[-1] and columns(lines[-1]) + 1 + columns(word) <= width:
            lines[-1] += " " + word
            continue
        lines += [""] * bool(lines[-1])
        for piece in word if cut and columns(word) > width else [word]:
            lines += [""] * bool(lines[-1] and columns(lines[-1] + piece) > width)
            lines[-1] += piece
    return lines


def _lines(block: Block, screen: Screen, exact: bool) -> Iterator[str]:
    if isinstance(block, Bullets | Verbatim | Table) and block.title:
        yield paragraph(block.title, screen, "strong")
    match block:
        case Text():
            yield paragraph(block.words, screen, block.tone)
        case Bullets():
            yield from (paragraph(item, screen, indent="- ") for item in block.items)
        case Verbatim():
            yield inert(block.lines).rstrip("\n")
        case Table():
            yield from _table(block, screen, exact)


class _Column:
    """One column, which can be squeezed from its natural width down to `least`."""

    def __init__(self, header: str, cells: list[Cell], exact: bool, widest: int) -> None:
        self.header = inert(header)
        self.cells = cells
        self.texts = [text.replace("\n", " ") for text in column_text(cells, exact)]
        self.numbers = holds_numbers(cells)
        self.bars = any(isinstance(cell, Bar) for cell in cells)
        body = _WIDEST_BAR if self.bars else max(map(columns, self.texts), default=0)
        self.width = max(body, columns(self.header), 1)
        unbroken = self.texts if self.numbers else " ".join(self.texts).split()
        floor = _NARROWEST_BAR if self.bars else 1 if self.numbers else min(body, _NARROWEST_TEXT)
        self.least = min(widest, max(1, floor, *map(columns, self.header.split() + unbroken)))

    def cell(self, row: int, screen: Screen) -> list[str]:
        cell = self.cells[row]
        if not isinstance(cell, Bar):
            return self.fit(self.texts[row])
        eighths = round(8 * self.width * min(1, max(0, cell.share)))
        full, part = divmod(eighths, 8)
        bar = "█" * full + _EIGHTHS[part].strip() if screen.blocks else "#" * round(eighths / 8)
        return [screen.paint(bar, "bar") + " " * (self.width - len(bar))]

    def fit(self, text: str) -> list[str]:
        lines = [text] if columns(text) <= self.width else _wrap(text, self.width)
        padded = ((" " * (self.width - columns(line)), line) for line in lines)
        return [space + line if self.numbers else line + space for space, line in padded]


def _table(table: Table, screen: Screen, exact: bool) -> Iterator[str]:
    widest = (screen.width - _GAP) // 2
    pairs = zip(table.headers, columns_of(table), strict=True)
    every = [_Column(header, cells, exact, widest) for header, cells in pairs]
    for place, group in enumerate(_groups(every, screen.width)):
        _squeeze(group, screen.width)
        yield from [""] * bool(place)
        if any(column.header for column in group):
            yield from _row(group, [column.fit(column.header) for column in group], low=True)
            rule = "─" if screen.blocks else "-"
            yield screen.paint((" " * _GAP).join(rule * c.width for c in group), "quiet")
        for row in range(len(table.rows)):
            yield from _row(group, [column.cell(row, screen) for column in group])
    if caption := caption_of(table, exact):
        yield paragraph(caption, screen, "quiet")


def _groups(every: list[_Column], width: int) -> list[list[_Column]]:
    """As many columns together as will fit, each group led by the first column."""
    groups = [every[:1]]
    for column in every[1:]:
        if sum(c.least + _GAP for c in groups[-1]) + column.least <= width:
            groups[-1].append(column)
        elif not column.bars:  # a bar says nothing once parted from its figure
            groups.append([every[0], column])
    return groups


def _squeeze(group: list[_Column], width: int) -> None:
    """Take the excess from whichever column has the most to spare."""
    for column in group:
        column.width = min(column.width, width)
    for _ in range(sum(column.width + _GAP for column in group) - _GAP - width):
        max(group, key=lambda column: column.width - column.least).width -= 1


def _row(group: list[_Column], cells: list[list[str]], low: bool = False) -> Iterator[str]:
    """Cells of unequal height hang from the top, or with `low` stand on the bottom."""
    height = max(map(len, cells))
    for column, lines in zip(group, cells, strict=True):
        at = 0 if low else len(lines)
        lines[at:at] = [" " * column.width] * (height - len(lines))
    for pieces in zip(*cells, strict=True):
        yield (" " * _GAP).join(pieces).rstrip()
