"""Charts of one distribution or several."""

from math import inf

from oddsmith.dice.outcomes import outcome_text
from oddsmith.dice.report.tables import Ladders, likeliest, rows_for
from oddsmith.report.model import Axis, Chart, Series

_MOST_POINTS = 400
_MOST_NAMES = 30
_CHANCE = Axis("Chance", percent=True)


def charts(ladders: Ladders) -> list[Chart]:
    if not all(ladder.has_numbers for _, ladder in ladders):
        shown, _ = likeliest(ladders, _MOST_NAMES)
        bars = [
            Series(name, [(outcome_text(x), float(ladder.exactly(x))) for x in shown])
            for name, ladder in ladders
        ]
        return [Chart("Chance of each result", Axis("Result"), _CHANCE, bars)]
    rows = rows_for([ladder for _, ladder in ladders], _MOST_POINTS, _MOST_POINTS // 2)
    rows = [row for row in rows if -inf < row.low and row.high < inf]
    exactly, at_least, at_most = [], [], []
    for name, ladder in ladders:
        chances = [(row.low, p) for row in rows if (p := ladder.share(row.low, row.high))]
        exactly.append(Series(name, chances))
        reached = [(row.low, ladder.share(row.low, inf)) for row in rows]
        at_least.append(Series(name, reached, "step_before"))
        at_most.append(Series(name, [(r.high, ladder.share(-inf, r.high)) for r in rows], "step"))
    each, along, result = "result", Axis("Result"), Axis("Result")
    if any(row.low < row.high for row in rows):
        each, along = "range of results", Axis("Start of range")
    return [
        Chart(f"Chance of each {each}", along, _CHANCE, exactly, topic="exactly"),
        Chart("Chance of at least each result", result, _CHANCE, at_least, topic="at_least"),
        Chart("Chance of at most each result", result, _CHANCE, at_most, topic="at_most"),
    ]
