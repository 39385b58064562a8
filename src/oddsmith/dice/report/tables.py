"""Tables of outcomes. A long distribution is gathered into ranges that fit on a screen."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from math import floor, inf, log10
from typing import NamedTuple

from oddsmith.advice import Option
from oddsmith.dice.distribution.polynomials import Exact
from oddsmith.dice.distribution.tails import Bound
from oddsmith.dice.outcomes import ordered, outcome_text
from oddsmith.dice.report.running_totals import Chance, Ladder
from oddsmith.report.figures import Percent, figure
from oddsmith.report.model import Bar, Block, Cell, More, Table
from oddsmith.report.words import capital

Ladders = Sequence[tuple[str, Ladder]]

_MOST_ROWS = 41
_MOST_RANGES = 25
_BRIEF_ROWS = 24  # for one die; each of several takes two lines of the screen from them
_FEWEST_ROWS = 8
_BRIEF_DICE = 4  # the columns of more would not fit across it
_RARE = Fraction(1, 20)  # per cent: outcomes further out than this share a row at each end


class OutcomeRow(NamedTuple):
    label: str
    low: Bound
    high: Bound


def outcome_tables(
    ladders: Ladders, title: str = "", heading: str = "Result", reserved: int = 0
) -> list[Block]:
    """One die gets one table. Several get three, of which the short report has the first.

    `reserved` lines of the screen are needed for other things than usual.
    """
    if not all(ladder.has_numbers for _, ladder in ladders):
        return [
            replace(_of_names(ladders, heading), brief=max(_BRIEF_ROWS - reserved, _FEWEST_ROWS))
        ]
    dice = [ladder for _, ladder in ladders]
    room = max(_BRIEF_ROWS - reserved - (2 * len(dice) if dice[1:] else 0), _FEWEST_ROWS)
    rows = rows_for(dice, _MOST_ROWS, _MOST_RANGES)
    whole = _tables(ladders, rows, title, heading)
    if len(dice) > _BRIEF_DICE:
        return [More(whole)]
    if len(rows) > room:
        rows = rows_for(dice, room - 2, room - 1)
    elif len(dice) == 1:
        return [*whole]
    return [More(whole, instead=_tables(ladders, rows, title, heading)[:1])]


def _tables(ladders: Ladders, rows: list[OutcomeRow], title: str, heading: str) -> list[Table]:
    labels, caption = [row.label for row in rows], _caption(rows)
    spans: dict[str, list[tuple[Bound, Bound]]] = {
        "exactly": [(row.low, row.high) for row in rows],
        "at_least": [(row.low, inf) for row in rows],
        "at_most": [(-inf, row.high) for row in rows],
    }
    if len(ladders) == 1:
        chances = [[ladders[0][1].between(*span) for span in own] for own in spans.values()]
        columns: list[Sequence[Cell]] = [labels, *([*map(Percent, own)] for own in chances)]
        body = list(zip(*columns, _bars(chances[0], max(chances[0])), strict=True))
        return [Table(title, [heading, "Exactly", "At least", "At most", ""], body, caption)]
    tables = []
    for topic, own in spans.items():
        words = topic.replace("_", " ")
        named = [(name, [ladder.between(*span) for span in own]) for name, ladder in ladders]
        table = _side_by_side(
            f"{title}: {words}" if title else capital(words), heading, labels, named
        )
        tables.append(replace(table, caption=caption * (topic != "exactly"), topic=topic))
    return tables


def rows_for(ladders: Sequence[Ladder], most_rows: int, most_ranges: int) -> list[OutcomeRow]:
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
            0, OutcomeRow(f"{outcome_text(outcomes[first - 1])} or less", -inf, outcomes[first - 1])
        )
    if last < len(outcomes):
        rows.append(OutcomeRow(f"{outcome_text(outcomes[last])} or more", outcomes[last], inf))
    return rows


def likeliest(ladders: Ladders, most: int) -> tuple[list[object], int]:
    """Up to `most` outcomes that are not numbers, and how many others there are."""
    outcomes = list({outcome: None for _, ladder in ladders for outcome in ladder.outcomes})
    if all(ladder.outcomes == ordered(ladder.outcomes) for _, ladder in ladders):
        outcomes = ordered(outcomes)  # otherwise they are words, in an order that means something
    if len(outcomes) > most:
        dice = [(ladder.die.weights, ladder.die.total) for _, ladder in ladders]
        outcomes.sort(key=lambda x: -max(weights.get(x, 0) / total for weights, total in dice))
    return outcomes[:most], max(len(outcomes) - most, 0)


def _row(low: Exact, high: Exact) -> OutcomeRow:
    return OutcomeRow(
        outcome_text(low) if low == high else f"{_end(low)} to {_end(high)}", low, high
    )


def _end(outcome: Exact) -> str:
    """The end of a range is easier to place as 20.143 than as 141/7."""
    text = outcome_text(outcome)
    return figure(outcome, 3) if "/" in text else text


def _round_width(least: Fraction) -> Exact:
    unit = Fraction(10) ** floor(log10(least.numerator) - log10(least.denominator))
    width = next(unit * n for n in (1, 2, 5, 10, 20) if unit * n >= least)
    return int(width) if width.denominator == 1 else width


def _caption(rows: list[OutcomeRow]) -> str:
    if any(-inf < row.low < row.high < inf for row in rows):
        return "For a range, at least counts from its start and at most up to its end."
    return ""


def _of_names(ladders: Ladders, heading: str) -> Table:
    shown, others = likeliest(ladders, _MOST_ROWS)
    columns = [(name, [ladder.exactly(x) for x in shown]) for name, ladder in ladders]
    if len(columns) == 1:
        columns = [("Chance", columns[0][1])]
    table = _side_by_side("", heading, [outcome_text(x) for x in shown], columns)
    rest = f"These are the likeliest; {others:,} more are left out. {Option('csv', True)} has all."
    return replace(table, caption=rest if others else "")


def _side_by_side(
    title: str, heading: str, labels: list[str], columns: list[tuple[str, list[Chance]]]
) -> Table:
    tallest = max(max(chances) for _, chances in columns)
    headers = [heading]
    cells: list[Sequence[Cell]] = [labels]
    for name, chances in columns:
        headers += [name, ""]
        cells += [[Percent(p) if p else None for p in chances], _bars(chances, tallest)]
    return Table(title, headers, list(zip(*cells, strict=True)))


def _bars(chances: list[Chance], tallest: Chance) -> list[Bar]:
    return [Bar(float(chance) / float(tallest)) for chance in chances]
