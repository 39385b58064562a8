"""Tables of outcomes. A long distribution is gathered into ranges that fit on a screen."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from math import floor, inf, log10
from typing import NamedTuple

from oddsmith.dice.distribution.polynomials import Exact
from oddsmith.dice.distribution.tails import Bound
from oddsmith.dice.outcomes import ordered, outcome_text
from oddsmith.dice.report.running_totals import Chance, Ladder
from oddsmith.report.figures import Percent, figure
from oddsmith.report.model import Bar, Cell, Table

Ladders = Sequence[tuple[str, Ladder]]

_MOST_ROWS = 41
_MOST_RANGES = 25
_RARE = Fraction(1, 20)  # per cent: outcomes further out than this share a row at each end
_KINDS = ("Exactly", "At least (>=) and at most (<=)")
_WHOLE_LIST = "--csv and --json list every outcome."


class Row(NamedTuple):
    label: str
    low: Bound
    high: Bound


def outcome_tables(ladders: Ladders, title: str = "", heading: str = "Result") -> list[Table]:
    """One die gets one table with bars; several share that table, and one of running totals."""
    if not all(ladder.has_numbers for _, ladder in ladders):
        return [_of_names(ladders, heading)]
    rows = rows_for([ladder for _, ladder in ladders], _MOST_ROWS, _MOST_RANGES)
    caption = _caption(rows)
    if len(ladders) == 1:
        ladder = ladders[0][1]
        chances = [ladder.between(row.low, row.high) for row in rows]
        body: list[list[Cell]] = [
            [
                row.label,
                Percent(p),
                Percent(ladder.at_least(row.low)),
                Percent(ladder.at_most(row.high)),
                bar,
            ]
            for row, p, bar in zip(rows, chances, _bars(chances, max(chances)), strict=True)
        ]
        return [Table(title, [heading, "Exactly", "At least", "At most", ""], body, caption)]
    labels = [row.label for row in rows]
    exactly = [(name, [own.between(row.low, row.high) for row in rows]) for name, own in ladders]
    titles = [f"{title}: {kind.lower()}" if title else kind for kind in _KINDS]
    return [
        _side_by_side(titles[0], heading, labels, exactly, ""),
        _running(titles[1], heading, ladders, rows, caption),
    ]


def rows_for(ladders: Sequence[Ladder], most_rows: int, most_ranges: int) -> list[Row]:
    """A row for each outcome if they are few, and otherwise for each range of a round width."""
    outcomes = ladders[0].outcomes
    if len(ladders) > 1:  # each list is in order already, which makes this sort quick
        outcomes = [x for x, _ in groupby(sorted(x for own in ladders for x in own.outcomes))]
    first, last = 0, len(outcomes)
    endless = any(None in (ladder.die.min, ladder.die.max) for ladder in ladders)
    if last > most_rows or endless:
        first = bisect_left(outcomes, min(x.die.percentile(_RARE) for x in ladders))
        last = bisect_right(outcomes, max(x.die.percentile(100 - _RARE) for x in ladders))
    width: Exact = 0
    if last - first > most_rows:
        width = _round_width(Fraction(outcomes[last - 1] - outcomes[first], most_ranges))

    # Dice are numbered from 1, so their ranges run 1 to 5, 6 to 10 and so on.
    def range_of(outcome: Exact) -> Exact:
        return -(-outcome // width) if width else outcome

    first = bisect_left(outcomes, range_of(outcomes[first]), key=range_of)
    last = bisect_right(outcomes, range_of(outcomes[last - 1]), key=range_of)
    rows, start = [], first
    while start < last:
        end = (
            bisect_right(outcomes, range_of(outcomes[start]) * width, start) if width else start + 1
        )
        rows.append(_row(outcomes[start], outcomes[end - 1]))
        start = end
    if first:
        rows.insert(
            0, Row(f"{outcome_text(outcomes[first - 1])} or less", -inf, outcomes[first - 1])
        )
    if last < len(outcomes):
        rows.append(Row(f"{outcome_text(outcomes[last])} or more", outcomes[last], inf))
    return rows


def likeliest(ladders: Ladders, most: int) -> tuple[list[object], int]:
    """Up to `most` outcomes that are not numbers, and how many others there are."""
    outcomes = ordered({outcome: None for _, ladder in ladders for outcome in ladder.outcomes})
    if len(outcomes) > most:
        dice = [(ladder.die.weights, ladder.die.total) for _, ladder in ladders]
        outcomes.sort(key=lambda x: -max(weights.get(x, 0) / total for weights, total in dice))
    return outcomes[:most], max(len(outcomes) - most, 0)


def _running(title: str, heading: str, ladders: Ladders, rows: list[Row], caption: str) -> Table:
    """A die's cells are blank beyond its own lowest and highest."""
    body: list[list[Cell]] = [[row.label] for row in rows]
    for _, ladder in ladders:
        for cells, row in zip(body, rows, strict=True):
            both = ladder.at_least(row.low), ladder.at_most(row.high)
            cells += map(Percent, both) if all(both) else [None, None]
    headers = [f"{name} {sign}" for name, _ in ladders for sign in (">=", "<=")]
    return Table(title, [heading, *headers], body, caption)


def _row(low: Exact, high: Exact) -> Row:
    return Row(outcome_text(low) if low == high else f"{_end(low)} to {_end(high)}", low, high)


def _end(outcome: Exact) -> str:
    """The end of a range is easier to place as 20.143 than as 141/7."""
    text = outcome_text(outcome)
    return figure(outcome, 3) if "/" in text else text


def _round_width(least: Fraction) -> Exact:
    unit = Fraction(10) ** floor(log10(least.numerator) - log10(least.denominator))
    width = next(unit * n for n in (1, 2, 5, 10, 20) if unit * n >= least)
    return int(width) if width.denominator == 1 else width


def _caption(rows: list[Row]) -> str:
    if any(-inf < row.low < row.high < inf for row in rows):
        return (
            f"For a range, at least counts from its start and at most up to its end. {_WHOLE_LIST}"
        )
    return _WHOLE_LIST if rows[0].low == -inf or rows[-1].high == inf else ""


def _of_names(ladders: Ladders, heading: str) -> Table:
    shown, others = likeliest(ladders, _MOST_ROWS)
    columns = [(name, [ladder.exactly(x) for x in shown]) for name, ladder in ladders]
    caption = (
        f"These are the likeliest; {others:,} more are left out. {_WHOLE_LIST}" if others else ""
    )
    if len(columns) == 1:
        columns = [("Chance", columns[0][1])]
    return _side_by_side("", heading, [outcome_text(x) for x in shown], columns, caption)


def _side_by_side(
    title: str,
    heading: str,
    labels: list[str],
    columns: list[tuple[str, list[Chance]]],
    caption: str,
) -> Table:
    tallest = max(max(chances) for _, chances in columns)
    headers = [heading]
    cells: list[Sequence[Cell]] = [labels]
    for name, chances in columns:
        headers += [name, ""]
        cells += [[Percent(p) if p else None for p in chances], _bars(chances, tallest)]
    return Table(title, headers, list(zip(*cells, strict=True)), caption)


def _bars(chances: list[Chance], tallest: Chance) -> list[Bar]:
    return [Bar(float(chance) / float(tallest)) for chance in chances]
