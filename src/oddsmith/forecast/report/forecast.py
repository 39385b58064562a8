"""The words of a forecast: its headline, its warnings and how it was reached."""

from collections.abc import Iterator
from math import isclose, log10

from oddsmith.advice import Analysis, Option
from oddsmith.forecast.report import charts, records, tables
from oddsmith.forecast.results import NEARLY_ALL, Forecast, Forecasts
from oddsmith.report.figures import figure, percent
from oddsmith.report.model import Block, Bullets, Report, Text
from oddsmith.report.words import count_of, listing

_LOWERED = ("breaker:", "pity:")


def single_report(forecast: Forecast) -> Report:
    return forecast_report(Forecasts((forecast,)))


def forecast_report(forecasts: Forecasts) -> Report:
    reading = forecasts[0]._question.reading
    own_notes = [note for forecast in forecasts for note in forecast._notes]
    return Report(
        _tuned_headline(forecasts) if forecasts._goal else _headline(forecasts),
        [*_blocks(forecasts), *charts.every_chart(forecasts)],
        _method(forecasts),
        results=lambda: map(records.entry, forecasts),
        rows=lambda: records.rows(forecasts),
        notes=[*filter(None, [reading]), *forecasts._notes, *own_notes],
    )


def _headline(forecasts: Forecasts) -> str:
    ordered = sorted(
        forecasts, key=lambda f: (min(f.p_run, NEARLY_ALL), f.expected_runs, f._possible)
    )
    kindest, harshest, question = ordered[0], ordered[-1], forecasts[0]._question
    opening = f"In {question.draw_words}, {question.run_words} comes to"
    if len(ordered) == 1:
        return f"{opening} {_victims(kindest)} with {kindest.name}{_aside(kindest)}."
    if _victims(kindest) != _victims(harshest):
        return (
            f"{opening} {_victims(harshest)} with {harshest.name}, and to {_victims(kindest)}"
            f" with {kindest.name}."
        )
    fewest, most = figure(kindest.expected_runs, 1), figure(harshest.expected_runs, 1)
    often = f": {most} times each with {harshest.name}, and {fewest} with {kindest.name}"
    return f"{opening} {_victims(kindest)} with any of these{often if fewest != most else ''}."


def _victims(forecast: Forecast) -> str:
    if not forecast._possible:
        return "nobody"
    if not forecast.p_run:
        return "fewer than 1 player in 1e300"
    if forecast.p_run > NEARLY_ALL:
        return "every player" if forecast._certain else "nearly every player"
    if forecast.players > 1 and forecast.players_affected >= 1:
        return f"about {figure(forecast.players_affected, 0)} of {forecast.players:,} players"
    return f"{percent(forecast.p_run)} of players"


def _aside(forecast: Forecast) -> str:
    if forecast.longest is not None and forecast.longest < forecast.run:
        cap = f"more than {count_of(forecast.longest, 'time')} in a row"
        return f", which never misses {cap}" if forecast.longest else ", which never misses"
    if forecast.expected_runs >= 2:
        return f", {figure(forecast.expected_runs, 1)} times each on average"
    return ""


def _tuned_headline(forecasts: Forecasts) -> str:
    """A winner with an awkward name is followed by `capped`, whose name has the rate asked for."""
    best = forecasts[0]
    found = f"{best.name} is the least guessable randomizer found that {forecasts._goal}"
    capped = next((f for f in forecasts if f.name.startswith("capped:")), None)
    if capped is None or not best.name.startswith(_LOWERED):
        return found + "."
    return (
        f"{found}: it can be guessed {percent(best.predictability)} of the time, against"
        f" {percent(capped.predictability)} for {capped.name}."
    )


def _blocks(forecasts: Forecasts) -> Iterator[Block]:
    yield tables.summary(forecasts)
    yield from (Text(_rate_warning(f), "warning") for f in forecasts if _misleads(f))
    yield from tables.details(forecasts)
    yield Bullets([_how_it_works(f) for f in forecasts], "How each works")
    if forecasts._goal:
        yield from _advice(forecasts)


def _how_it_works(forecast: Forecast) -> str:
    state = (
        f"{count_of(forecast.state_bits, 'bit')} of state" if forecast.state_bits else "no state"
    )
    return f"{forecast.name} ({state}): {forecast._description}"


def _advice(forecasts: Forecasts) -> Iterator[Block]:
    best, rate = forecasts[0], percent(forecasts[0].shown_rate or 0, 4)
    words = "Each is the best of its family."
    if lowered := [f.name.partition(":")[0] for f in forecasts if f.name.startswith(_LOWERED)]:
        words += (
            f" Forced hits raise a rate, so the everyday chance in {listing(lowered)} is lowered"
            f" until the true rate is {rate}, to 11 digits."
        )
    yield Text(words)
    study = Analysis("streaks", (Option("run", best.run),))
    ship = Analysis("export", (Option("lang", "csharp"),))
    yield Text(f"Give a name to {study} to learn more about it, and to {ship} to put it in a game.")


def _misleads(forecast: Forecast) -> bool:
    shown = forecast.shown_rate
    return shown is not None and not isclose(forecast.rate, shown, rel_tol=1e-9)


def _rate_warning(forecast: Forecast) -> str:
    shown = forecast.shown_rate or 0
    places = next((n for n in range(2, 12) if percent(shown, n) != percent(forecast.rate, n)), 12)
    return (
        f"{forecast.name} is shown as {percent(shown, places)}, but really hits"
        f" {percent(forecast.rate, places)} of the time."
    )


def _method(forecasts: Forecasts) -> str:
    how = (
        "Worked out from each randomizer's states, with nothing simulated. Every player starts"
        " afresh, and runs that cross a reshuffle count."
    )
    if error := max(forecast.error for forecast in forecasts):
        return f"{how} Rates and runs are right to {round(-log10(error))} digits."
    return f"{how} The rates and the figures for losing runs are exact."
