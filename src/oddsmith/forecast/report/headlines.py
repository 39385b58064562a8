"""The sentences that answer what was asked: about runs, tries, changing odds or damage."""

from math import isclose

from oddsmith.forecast.chain.counts import Chance
from oddsmith.forecast.input_mix import value_text
from oddsmith.forecast.results import HONEST, Forecast, Forecasts, InputRate
from oddsmith.report.figures import figure, percent
from oddsmith.report.words import capital, count_of, listing

_NEARLY_ALL = 0.999  # past this chance of a run, only the number of runs tells randomizers apart
LOWERED = ("breaker:", "pity:")  # the families whose everyday chance `tune` lowers
_WORTH_A_RATIO = 1.5


def answers(forecasts: Forecasts) -> list[str]:
    """A sentence for each thing that was asked. The first is the headline."""
    question = forecasts[0].question
    if forecasts.goal:
        return [_tuned(forecasts)]
    asked = [
        (question.about_tries, _tries),
        (question.about_tries and question.draws_given, _in_time),
        (question.damage, _damage),
        (question.run, _runs),
        (question.mix and not (question.run or question.damage), _changing_odds),
    ]
    return [sentence(forecasts) for is_asked, sentence in asked if is_asked]


def is_possible(p_run: Chance | None) -> bool:
    """A float of 0 is a chance too small to hold."""
    return isinstance(p_run, float) or bool(p_run)


def input_words(one: InputRate) -> str:
    return " ".join(f"{name}={value_text(name, value)}" for name, value in one.values.items())


def rate_warning(forecast: Forecast) -> str:
    """Empty unless the true rate is not the one shown."""
    if forecast.inputs:
        off = [
            one
            for one in forecast.inputs
            if one.shown is not None and abs(float(one.rate - one.shown)) > HONEST
        ]
        off.sort(key=lambda one: one.rate - (one.shown or 0))
        worst = [
            one
            for at, one in enumerate(off)
            if at == len(off) - 1 or (not at and one.rate < (one.shown or 0))
        ]
        parts = [f"{percent(one.rate)} where it shows {percent(one.shown or 0)}" for one in worst]
        return f"{forecast.name} really hits {listing(parts)}." if parts else ""
    shown = forecast.shown_rate
    if shown is None or isclose(forecast.rate, shown, rel_tol=1e-9):
        return ""
    places = next((n for n in range(2, 12) if percent(shown, n) != percent(forecast.rate, n)), 12)
    return (
        f"{forecast.name} is shown as {percent(shown, places)}, but really hits"
        f" {percent(forecast.rate, places)} of the time."
    )


def _runs(forecasts: Forecasts) -> str:
    ordered = sorted(
        forecasts,
        key=lambda f: (min(f.p_run or 0, _NEARLY_ALL), f.expected_runs, is_possible(f.p_run)),
    )
    kindest, harshest, question = ordered[0], ordered[-1], forecasts[0].question
    opening = f"In {question.draw_words}, {question.run_words} comes to"
    if len(ordered) == 1:
        return f"{opening} {_victims(kindest)} with {kindest.name}{_aside(kindest)}."
    fewest, most = kindest.expected_runs or 0, harshest.expected_runs or 0
    times = most / fewest if fewest else 0
    rarer = f", which makes runs {figure(times, int(times < 10))} times rarer" * (
        times >= _WORTH_A_RATIO
    )
    if _victims(kindest) != _victims(harshest):
        return (
            f"{opening} {_victims(harshest)} with {harshest.name}, and to {_victims(kindest)}"
            f" with {kindest.name}{rarer}."
        )
    low, high = figure(fewest, 1), figure(most, 1)
    often = f": {high} times each with {harshest.name}, and {low} with {kindest.name}{rarer}"
    return f"{opening} {_victims(kindest)} with any of these{often if low != high else ''}."


def _victims(forecast: Forecast) -> str:
    p_run = forecast.p_run
    if not p_run:
        return "fewer than 1 player in 1e300" if is_possible(p_run) else "nobody"
    if p_run > _NEARLY_ALL:
        # A float of 1 may fall short by too little to hold.
        certain = p_run == 1 and not isinstance(p_run, float)
        return "every player" if certain else "nearly every player"
    if forecast.players > 1 and forecast.players * p_run >= 1:
        return f"about {figure(forecast.players * p_run, 0)} of {forecast.players:,} players"
    return f"{percent(p_run)} of players"


def _aside(forecast: Forecast) -> str:
    if forecast.longest is not None and forecast.longest < forecast.question.run:
        cap = f"more than {count_of(forecast.longest, 'time')} in a row"
        return f", which never misses {cap}" if forecast.longest else ", which never misses"
    if forecast.expected_runs and forecast.expected_runs >= 2:
        return f", {figure(forecast.expected_runs, 1)} times each on average"
    return ""


def _tries(forecasts: Forecasts) -> str:
    question = forecasts[0].question
    price, counted = question.price, [(f.name, f.tries) for f in forecasts if f.tries]
    goal = "the first hit" if question.hits == 1 else f"{question.hits:,} hits"
    if stuck := [name for name, tries in counted if tries.mean is None]:
        return f"With {stuck[0]}, some players never get {goal}."

    def amount(tries: Chance | None) -> str:
        count = count_of(round(float(tries or 0), 1), "try", "tries")
        return count if price is None else f"{price.words(price.amount * (tries or 0))} ({count})"

    counted.sort(key=lambda pair: (round(pair[1].mean or 0, 6), pair[1].percentiles[90]))
    (name, least), (other, most) = counted[0], counted[-1]
    verb = ("takes" if price is None else "costs")[: -1 if question.hits > 1 else None]
    opening = f"{capital(goal)} {verb} {amount(least.mean)} on average with {name}"
    if len(counted) == 1:
        return f"{opening}, and 9 players in 10 need no more than {amount(least.percentiles[90])}."
    if amount(least.mean) != amount(most.mean):
        return f"{opening}, and {amount(most.mean)} with {other}."
    return (
        f"{opening} or {other}; 9 players in 10 need no more than {amount(least.percentiles[90])}"
        f" with the first, and {amount(most.percentiles[90])} with the second."
    )


def _in_time(forecasts: Forecasts) -> str:
    question = forecasts[0].question
    shares = [f"{percent(f.p_in_time or 0)} with {f.name}" for f in forecasts]
    goal = "a hit" if question.hits == 1 else f"{question.hits:,} hits"
    return f"The chance of {goal} within {question.draw_words} is {listing(shares)}."


def _damage(forecasts: Forecasts) -> str:
    name, damage = next((f.name, f.damage) for f in forecasts if f.damage)
    return (
        f"In {count_of(damage.draws, 'draw')}, {name} deals {figure(damage.mean, 1)} damage, give"
        f" or take {figure(damage.spread, 1)}; with dice it would be give or take"
        f" {figure(damage.dice_spread, 1)}."
    )


def _changing_odds(forecasts: Forecasts) -> str:
    if warnings := list(filter(None, map(rate_warning, forecasts))):
        return warnings[0]
    first = forecasts[0]
    if first.shown_rate is not None:
        verb = "hits" if len(forecasts) == 1 else "hit"
        return f"{listing(f.name for f in forecasts)} truly {verb} at every chance shown."
    ordered = sorted(first.inputs or (), key=lambda one: one.rate)
    ends = (f"{percent(one.rate)} with {input_words(one)}" for one in (ordered[0], ordered[-1]))
    return f"{first.name} hits {percent(first.rate)} of the time: from {listing(ends, 'to')}."


def _tuned(forecasts: Forecasts) -> str:
    """A winner with an awkward name is followed by `capped`, whose name has the rate asked for."""
    best = forecasts[0]
    found = f"{best.name} is the least guessable randomizer found that {forecasts.goal}"
    capped = next((f for f in forecasts if f.name.startswith("capped:")), None)
    if capped is None or not best.name.startswith(LOWERED):
        return found + "."
    return (
        f"{found}: it can be guessed {percent(best.predictability)} of the time, against"
        f" {percent(capped.predictability)} for {capped.name}."
    )
