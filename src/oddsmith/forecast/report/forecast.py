"""A forecast's report: which blocks it has, and which of them its short form keeps."""

from collections.abc import Iterator
from math import log10

from oddsmith.advice import Analysis, Option
from oddsmith.forecast.report import charts, odds_tables, records, tables
from oddsmith.forecast.report.headlines import LOWERED, answers, rate_warning
from oddsmith.forecast.results import Forecast, Forecasts
from oddsmith.inputs.sweep_blocks import sweep_blocks
from oddsmith.report.figures import percent
from oddsmith.report.model import Axis, Block, Bullets, More, Report, Table, Text
from oddsmith.report.words import count_of, listing

_LINES_OF_TABLES = 27
_LINES_AROUND_A_TABLE = 6


def single_report(forecast: Forecast) -> Report:
    return forecast_report(Forecasts((forecast,)))


def forecast_report(forecasts: Forecasts) -> Report:
    headline, *others = answers(forecasts)
    if forecasts.grid:
        blocks = list(_swept(forecasts))
    else:
        warnings = [words for words in map(rate_warning, forecasts) if words not in ("", headline)]
        sentences = [*map(Text, others), *(Text(words, "warning") for words in warnings)]
        blocks = [*sentences, *_blocks(forecasts), *charts.every_chart(forecasts)]
    own_notes = [note for forecast in forecasts for note in forecast.notes]
    return Report(
        headline,
        blocks,
        _method(forecasts),
        results=lambda: map(records.entry, forecasts),
        rows=lambda: records.rows(forecasts),
        notes=[*filter(None, [forecasts[0].question.reading]), *forecasts.notes, *own_notes],
    )


def _blocks(forecasts: Forecasts) -> Iterator[Block]:
    """The tables that were asked for, and then others while there is room."""
    question = forecasts[0].question
    tries, totals = tables.tries(forecasts), odds_tables.totals(forecasts)
    asked = [
        *tries * question.about_tries,
        *totals * bool(question.damage),
        *[tables.summary(forecasts)] * bool(question.run),
        *odds_tables.at_inputs(forecasts),
        tables.player_base(forecasts),
        tables.shortcut(forecasts),
        *(table for forecast in forecasts for table in tables.at_rates(forecast)),
    ]
    others = [
        *totals * (not question.damage),
        *[tables.summary(forecasts)] * (not question.run),
        tables.longest(forecasts),
        tables.waits(forecasts),
        *tries * (not question.about_tries),
        tables.lucky(forecasts),
    ]
    shown, rest = ([table for table in some if table.rows] for some in (asked, others))
    while rest and not forecasts.goal and sum(map(_lines, [*shown, rest[0]])) <= _LINES_OF_TABLES:
        shown.append(rest.pop(0))
    yield from shown
    yield More([*rest, Bullets([_how_it_works(f) for f in forecasts], "How each works")])
    if forecasts.goal:
        yield Text(_advice(forecasts))


def _lines(table: Table) -> int:
    return min(len(table.rows), table.brief or len(table.rows)) + _LINES_AROUND_A_TABLE


def _swept(forecasts: Forecasts) -> Iterator[Block]:
    question, grid = forecasts[0].question, forecasts.grid
    figures = [
        (question.price, Axis("Average cost"), lambda f: f.cost.mean),
        (question.about_tries, Axis("Average tries"), lambda f: f.tries.mean),
        (question.run, Axis("Chance of a run", percent=True), lambda f: f.p_run),
        (True, Axis("True hit rate", percent=True), lambda f: f.rate),
    ]
    axis, pick = next((axis, pick) for is_asked, axis, pick in figures if is_asked)
    size = len(grid.combinations())
    columns = {
        name: list(map(pick, forecasts.items[at * size : (at + 1) * size]))
        for at, name in enumerate(forecasts.swept)
    }
    yield from sweep_blocks(grid, axis, columns)
    yield More([*tables.tries(forecasts), tables.summary(forecasts)])


def _how_it_works(forecast: Forecast) -> str:
    bits = forecast.state_bits
    state = f"{count_of(bits, 'bit')} of state" if bits else "no state"
    return f"{forecast.name} ({state}): {forecast.description}"


def _advice(forecasts: Forecasts) -> str:
    best, words = forecasts[0], ["Each is the best of its family."]
    if lowered := [f.name.partition(":")[0] for f in forecasts if f.name.startswith(LOWERED)]:
        words.append(
            f"Forced hits raise a rate, so the everyday chance in {listing(lowered)} is lowered"
            f" until the true rate is {percent(best.shown_rate or 0, 4)}, to 11 digits."
        )
    mix = best.question.mix
    if mix and "target" not in mix.values and any(f.name.startswith("cards:") for f in forecasts):
        words.append("A deck takes a target: for 30% with 10 cards, the top 3 hit, so it is 8.")
    ship = Analysis("export", (Option("lang", "csharp"),))
    words.append(f"Study one with {Analysis('streaks')}, and put it in a game with {ship}.")
    return " ".join(words)


def _method(forecasts: Forecasts) -> str:
    how = "Worked out from each randomizer's states, with every player starting afresh."
    if mix := forecasts[0].question.mix:
        how += f" Inputs come {'in turn' if mix.in_turn else 'at random'}."
    if error := max(forecast.error for forecast in forecasts):
        return f"{how} Rates and runs are right to {round(-log10(error))} digits."
    return f"{how} Rates{' and losing runs' * bool(forecasts[0].run)} are exact."
