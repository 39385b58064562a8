"""The working of an answer, as a teacher would set it out."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from oddsmith.dice.outcomes import outcome_text
from oddsmith.report.figures import Number, exact_text, figure, percent
from oddsmith.report.model import Block, Cell, Table, Text

# Past these, nobody would follow the working by hand.
_MOST_ROWS = 100
_MOST_WAYS = 10**10
GRID_SIDE = 20


def ways_times_value(weights: Mapping[Any, int], *, title: str = "Ways times value") -> list[Block]:
    """Each value times its ways, added up and divided by all the ways. Empty when too large."""
    ways = sum(weights.values())
    if len(weights) > _MOST_ROWS or ways > _MOST_WAYS:
        return []
    total = sum(value * count for value, count in weights.items())
    rows: list[list[Cell]] = [
        [outcome_text(value), count, f"{count:,} x {_amount(value)} = {_amount(value * count)}"]
        for value, count in weights.items()
    ]
    rows.append(["All", ways, _amount(total)])
    mean = Fraction(total) / ways
    about = "" if (100 * mean).denominator == 1 else "about "
    return [
        Table(title, ["Value", "Ways", "Ways x value"], rows),
        Text(
            f"The average is that total divided by the {ways:,} equally likely ways:"
            f" {_amount(total)} / {ways:,} = {about}{figure(mean)}."
        ),
    ]


def ways_by_word(weights: Mapping[Any, int], *, title: str) -> list[Block]:
    """Each result's ways, divided by all the ways. Empty when too large."""
    ways = sum(weights.values())
    if len(weights) > _MOST_ROWS or ways > _MOST_WAYS:
        return []
    rows: list[list[Cell]] = [
        [outcome_text(word), count, f"{count:,} / {ways:,} = {percent(Fraction(count, ways))}"]
        for word, count in weights.items()
    ]
    return [Table(title, ["Result", "Ways", "Chance"], rows)]


def grid(
    rows: Sequence[Any],
    columns: Sequence[Any],
    value: Callable[[Any, Any], Cell],
    *,
    title: str,
    corner: str = "",
) -> list[Block]:
    """A cell for each pair of equally likely faces. Empty when too large."""
    if max(len(rows), len(columns)) > GRID_SIDE:
        return []
    cells = [[outcome_text(row), *(value(row, column) for column in columns)] for row in rows]
    caption = f"Each of the {len(rows) * len(columns)} cells is equally likely."
    return [Table(title, [corner, *map(outcome_text, columns)], cells, caption)]


def _amount(value: Number) -> str:
    if isinstance(value, float):
        return figure(value, 6)
    if value.denominator == 1:
        return f"{value.numerator:,}"
    return figure(value, 6) if 1000 % value.denominator == 0 else f"({exact_text(value)})"
