"""Charts of one distribution or several."""

from math import inf
from typing import Literal

from oddsmith.dice.outcomes import outcome_text
from oddsmith.dice.report.tables import Ladders, likeliest, rows_for
from oddsmith.report.model import Axis, Chart, Series

_MOST_POINTS = 400
_MOST_BARS = 60
_CHANCE = Axis("Chance", percent=True)


def charts(ladders: Ladders) -> list[Chart]:
    if not all(ladder.has_numbers for _, ladder in ladders):
        shown, _ = likeliest(ladders, _MOST_BARS // 2)
        bars = [
            Series(name, [(outcome_text(x), float(ladder.exactly(x))) for x in shown])
            for name, ladder in ladders
        ]
        return [Chart("Chance of each result", Axis("Result"), _CHANCE, bars)]
    rows = rows_for([ladder for _, ladder in ladders], _MOST_POINTS, _MOST_POINTS // 2)
    rows = [row for row in rows if -inf < row.low and row.high < inf]
    mark: Literal["bar", "line"] = "bar" if len(rows) * len(ladders) <= _MOST_BARS else "line"
    exactly, at_least, at_most = [], [], []
    for name, ladder in ladders:
        chances = [(row.low, ladder.share(row.low, row.high)) for row in rows]
        # Gaps within a die's range stay, or a line would pass over results that cannot happen.
        possible = [at for at, (_, chance) in enumerate(chances) if chance] or [0]
        exactly.append(Series(name, chances[possible[0] : possible[-1] + 1], mark))
        at_least.append(Series(name, [(r.low, ladder.share(r.low, inf)) for r in rows], "line"))
        at_most.append(Series(name, [(r.high, ladder.share(-inf, r.high)) for r in rows], "line"))
    each, along = "result", "Result"
    if any(row.low < row.high for row in rows):
        each, along = "range of results", "Start of range"
    return [
        Chart(f"Chance of each {each}", Axis(along), _CHANCE, exactly),
        Chart("Chance of at least each result", Axis("Result"), _CHANCE, at_least),
        Chart("Chance of at most each result", Axis("Result"), _CHANCE, at_most),
    ]
