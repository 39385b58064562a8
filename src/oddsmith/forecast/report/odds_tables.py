"""The tables about changing odds, and about the totals of a numbered deck."""

from oddsmith.forecast.damage import DeckTotal
from oddsmith.forecast.input_mix import value_text
from oddsmith.forecast.results import Forecast, Forecasts
from oddsmith.report.figures import Figure, Percent
from oddsmith.report.model import Cell, Table

_BRIEF_ROWS = 12


def at_inputs(forecasts: Forecasts) -> list[Table]:
    """Nothing for `tune`, all of whose answers hit as they show."""
    if not (inputs := forecasts[0].inputs) or forecasts.goal:
        return []
    columns: list[tuple[str, list[Cell]]] = [
        (name, [value_text(name, one.values[name]) for one in inputs]) for name in inputs[0].values
    ]
    if len({one.share for one in inputs}) > 1:
        columns.append(("Of all draws", [Percent(one.share) for one in inputs]))
    if inputs[0].shown is not None and "target" in inputs[0].values:
        columns.append(("Shown", [Percent(one.shown or 0) for one in inputs]))
    columns += [(f.name, [Percent(one.rate) for one in f.inputs or ()]) for f in forecasts]
    headers, cells = zip(*columns, strict=True)
    rows = list(zip(*cells, strict=True))
    return [
        Table("The true hit rate at each input", headers, rows, brief=_BRIEF_ROWS, topic="inputs")
    ]


def totals(forecasts: Forecasts) -> list[Table]:
    return [
        _totals(f, f.damage, f.card_total)
        for f in forecasts
        if f.damage and f.card_total and not forecasts.goal
    ]


def _totals(forecast: Forecast, damage: DeckTotal, cards: DeckTotal) -> Table:
    dealt = forecast.question.damage
    parts = {"Damage": damage} if dealt else {"Hits": damage, "Cards' total": cards}
    rows: list[list[Cell]] = [[total.draws] for total in damage.by_draws]
    for part in parts.values():
        for row, total in zip(rows, part.by_draws, strict=True):
            row += [Figure(amount, 1) for amount in (total.mean, total.spread, total.dice_spread)]
    return Table(
        f"Total damage with {forecast.name}, "
        + (f"at {dealt} a hit" if dealt else "at 1 a hit or at each card's number"),
        ["Draws", *(header for name in parts for header in (name, "Spread", "With dice"))],
        rows,
        "The spread is how far a total usually is from its average (the standard deviation).",
        topic="damage",
    )
