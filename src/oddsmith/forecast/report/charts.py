"""The charts of a forecast. Each shows all the randomizers together."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate
from math import ceil, floor, sqrt

from oddsmith.forecast.chain.counts import Chance, CountDistribution
from oddsmith.forecast.report.headlines import input_words
from oddsmith.forecast.results import Forecast, Forecasts
from oddsmith.report.model import Axis, Chart, Series
from oddsmith.report.words import count_of

Pick = Callable[[Forecast], CountDistribution | None]

_VISIBLE = 1e-3  # of the tallest point
_MOST_PLAYERS = 0.9  # past this chance of a run, the count of runs shows a difference better
_COMPARABLE = 15
_POISSON_POINTS = 120


def every_chart(forecasts: Forecasts) -> Iterator[Chart]:
    """Those that answer the question come first."""
    asked = (_tries, _damage, _inputs, _sweep, _shortcut)
    makers = (*asked, _trade_off, _population, _affected, _longest, _wait)
    return (chart for make in makers if (chart := make(forecasts)).series)


def _frustration(forecasts: Forecasts) -> Axis:
    return Axis(f"Players who meet {forecasts[0].question.run_words}", percent=True)


def _trade_off(forecasts: Forecasts) -> Chart:
    several = forecasts if len(forecasts) > 1 and forecasts[0].run else ()
    by_count = sum((f.p_run or 0) > _MOST_PLAYERS for f in several) > 1
    points = [
        Series(
            f.name, [(f.predictability, (f.expected_runs if by_count else f.p_run) or 0)], "point"
        )
        for f in several
    ]
    counted = Axis(f"Runs of {forecasts[0].question.run:,} or more misses for each player")
    return Chart(
        "Frustration against guessability (the lower left is best)",
        Axis("Draws guessed right", percent=True),
        counted if by_count else _frustration(forecasts),
        points,
    )


def _sweep(forecasts: Forecasts) -> Chart:
    question = forecasts[0].question

    def measure(point: Forecast) -> Chance | None:
        return point.tries.mean if point.tries else point.p_run

    lines = [
        Series(f.name, [(p.rate, y) for p in f.sweep if (y := measure(p)) is not None], "line")
        for f in forecasts
        if f.sweep
    ]
    rate = Axis("True hit rate", percent=True)
    if question.about_tries:
        return Chart("Tries by hit rate", rate, Axis("Average tries"), lines)
    title = f"Frustration in {question.draw_words}, by hit rate"
    return Chart(title, rate, _frustration(forecasts), lines)


def _inputs(forecasts: Forecasts) -> Chart:
    """Against the chance shown if there is one, and otherwise against each input."""
    inputs = forecasts[0].inputs or ()
    rate = Axis("True hit rate", percent=True)
    if len({one.shown for one in inputs} - {None}) < max(2, len(inputs)):
        bars = [
            Series(f.name, [(input_words(one), one.rate) for one in f.inputs])
            for f in forecasts
            if f.inputs
        ]
        return Chart("The true hit rate at each input", Axis("Input"), rate, bars, topic="inputs")
    points = [
        Series(f.name, [(one.shown or 0, one.rate) for one in f.inputs], "point")
        for f in forecasts
        if f.inputs
    ]
    honest = Series("As shown", [(0.0, 0.0), (1.0, 1.0)], "line")
    shown = Axis("Chance shown", percent=True)
    return Chart("Shown against true", shown, rate, [*points, honest], topic="inputs")


def _damage(forecasts: Forecasts) -> Chart:
    decks = [(f.name, f.damage.by_draws) for f in forecasts if f.damage and f.question.damage]
    bars = [Series(name, [(f"{t.draws:,}", t.spread) for t in totals]) for name, totals in decks]
    bars += (
        [Series("Dice", [(f"{t.draws:,}", t.dice_spread) for t in decks[0][1]])] if decks else []
    )
    return Chart(
        "The spread of total damage",
        Axis("Draws"),
        Axis("Standard deviation"),
        bars,
        topic="damage",
    )


def _shortcut(forecasts: Forecasts) -> Chart:
    """The shortcut's Poisson count beside the true one."""
    series = []
    for f in forecasts:
        if f.runs_met and f.shortcut_runs is not None:
            rough = _poisson(float(f.shortcut_runs * f.players))
            series += [
                _cumulative(f.name, f.runs_met),
                Series(f"Shortcut for {f.name}", rough, "step"),
            ]
    last = max((float(one.points[-1][0]) for one in series), default=0)
    series = [replace(one, points=[*one.points, (last, 1.0)]) for one in series]
    title = f"Runs met by {count_of(forecasts[0].players, 'player')}, truly and by the shortcut"
    chance = Axis("Chance of that many or fewer", percent=True)
    return Chart(title, Axis("Runs"), chance, series, topic="shortcut")


def _poisson(mean: float) -> list[tuple[int, float]]:
    """The chance of each count or fewer."""
    from scipy.special import gammaincc

    low, high = max(0, floor(mean - 5 * sqrt(mean))), ceil(mean + 5 * sqrt(mean) + 2)
    counts = range(low, high + 1, ceil((high - low) / _POISSON_POINTS))
    return [(count, float(gammaincc(count + 1, mean))) for count in counts]


def _population(forecasts: Forecasts) -> Chart:
    title = f"How many runs {count_of(forecasts[0].players, 'player')} meet between them"
    return _counts(forecasts, title, Axis("Runs in all"), lambda f: f.population)


def _affected(forecasts: Forecasts) -> Chart:
    title = f"How many of {count_of(forecasts[0].players, 'player')} meet a run"
    return _counts(forecasts, title, Axis("Players who meet a run"), lambda f: f.affected)


def _counts(forecasts: Forecasts, title: str, count: Axis, pick: Pick) -> Chart:
    """Cumulative if one count is so much surer than another that its peak would hide the rest."""
    bells = _densities(forecasts, pick)
    peaks = [max(chance for _, chance in bell.points) for bell in bells]
    if not peaks or max(peaks) <= _COMPARABLE * min(peaks):
        return Chart(title, count, Axis("Chance of that number", percent=True), bells)
    steps = [_cumulative(f.name, counted) for f in forecasts if (counted := pick(f))]
    return Chart(title, count, Axis("Chance of that many or fewer", percent=True), steps)


def _longest(forecasts: Forecasts) -> Chart:
    return Chart(
        f"The longest run that a player meets in {forecasts[0].question.draw_words}",
        Axis("Misses in a row"),
        Axis("Share of players", percent=True),
        _densities(forecasts, lambda f: f.longest_run),
    )


def _wait(forecasts: Forecasts) -> Chart:
    return Chart(
        "The wait from one hit to the next",
        Axis("Tries"),
        Axis("Share of waits", percent=True),
        _densities(forecasts, lambda f: f.wait),
    )


def _tries(forecasts: Forecasts) -> Chart:
    hits = forecasts[0].hits or 1
    lines = [_cumulative(f.name, f.tries) for f in forecasts if f.tries and f.tries.distribution]
    return Chart(
        f"Tries for {count_of(hits, 'hit')}",
        Axis("Tries"),
        Axis("Players who have them by then", percent=True),
        lines if forecasts[0].question.about_tries else [],
    )


def _densities(forecasts: Forecasts, pick: Pick) -> list[Series]:
    """The chance of each single count, so that those with different steps can be compared."""
    series = []
    for forecast in forecasts:
        if counted := pick(forecast):
            faint = _VISIBLE * max(counted.distribution.values())
            seen = [count for count, chance in counted.distribution.items() if chance >= faint]
            counts = range(seen[0], seen[-1] + 1, counted.step)
            points = [
                (n + counted.step // 2, counted.distribution[n] / counted.step) for n in counts
            ]
            series.append(Series(forecast.name, points))
    return series


def _cumulative(name: str, counted: CountDistribution) -> Series:
    ends = [count + counted.step - 1 for count in counted.distribution]
    totals = accumulate(map(float, counted.distribution.values()))
    foot = (max(0, ends[0] - counted.step), 0.0)
    return Series(name, [foot, *zip(ends, totals, strict=True)], "step")
