"""The text of table cells and of users' words, the same in every renderer."""

import re
from collections.abc import Sequence
from fractions import Fraction

from oddsmith.advice import Option
from oddsmith.report.figures import Figure, Percent, exact_text, figure
from oddsmith.report.model import Bar, Cell, Table

# A longer fraction is no use to the eye, and is whole in JSON and CSV.
_LONGEST_FRACTION_BITS = 700
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_PLAIN_DECIMAL = re.compile(r"([-+]?[\d,]+)(?:\.(\d+))?(%?)")
_WORDED_FIGURE = re.compile(r"[<>+-]?[\d,.]+(e-?\d+)?%?")
_BARE = (float, Fraction)
_WORDS = (str, Bar, type(None))


def inert(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot steer a screen."""
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text).replace("\t", " ")


def columns_of(table: Table) -> list[list[Cell]]:
    """The table's cells column by column, with short rows filled out."""
    places = range(len(table.headers))
    return [[row[i] if i < len(row) else None for row in table.rows] for i in places]


def holds_numbers(column: Sequence[Cell]) -> bool:
    """Whether to set the column to the right. Figures may come ready worded, like `<1e-307`."""
    if not all(isinstance(cell, _WORDS) for cell in column):
        return True
    texts = [cell for cell in column if isinstance(cell, str) and cell]
    return bool(texts) and all(map(_WORDED_FIGURE.fullmatch, texts))


def column_text(column: Sequence[Cell], exact: bool) -> list[str]:
    """Each cell's text. A column of one kind of figure keeps its decimal points in line."""
    cells = [Figure(cell) if isinstance(cell, _BARE) else cell for cell in column]
    texts = [_text(cell, exact) for cell in cells]
    kinds = {(type(c), getattr(c, "places", 0)) for c in cells if not isinstance(c, _WORDS)}
    if exact or len(kinds) != 1 or not any("." in text for text in texts):
        return texts
    [(_, places)] = kinds
    pairs = zip(cells, texts, strict=True)
    return [_padded(text, places) if isinstance(c, Figure | Percent) else text for c, text in pairs]


def caption_of(table: Table, exact: bool) -> str:
    cells = (cell for row in table.rows for cell in row)
    if exact and any(_too_long(getattr(cell, "value", cell)) for cell in cells):
        where = f"{Option('json', True)} and {Option('csv', True)}"
        return f"{table.caption} Fractions too long to show are whole in {where}.".strip()
    return table.caption


def _text(cell: Cell, exact: bool) -> str:
    if not exact and isinstance(cell, (Percent, Figure)):
        return str(cell)
    if cell is None or isinstance(cell, Bar):
        return ""
    if isinstance(cell, str):
        return inert(cell)
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    value = cell.value if isinstance(cell, Figure | Percent) else cell
    if exact and isinstance(value, int | Fraction) and not _too_long(value):
        signed = isinstance(cell, Figure) and cell.signed and value > 0
        return ("+" if signed else "") + exact_text(value)
    return str(cell) if isinstance(cell, Figure | Percent) else figure(cell)


def _too_long(value: object) -> bool:
    if not isinstance(value, int | Fraction):
        return False
    return value.numerator.bit_length() + value.denominator.bit_length() > _LONGEST_FRACTION_BITS


def _padded(text: str, places: int) -> str:
    match = _PLAIN_DECIMAL.fullmatch(text)
    if not match or not places:
        return text
    whole, decimals, unit = match.groups("")
    return f"{whole}.{decimals:0<{places}}{unit}"
