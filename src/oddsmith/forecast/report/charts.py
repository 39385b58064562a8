"""The charts of a forecast. Each shows all the randomizers together."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from oddsmith.forecast.chain.counts import CountDistribution
from oddsmith.forecast.results import NEARLY_ALL, Forecast, Forecasts
from oddsmith.report.model import Axis, Chart, Series
from oddsmith.report.words import count_of

Pick = Callable[[Forecast], CountDistribution | None]

_VISIBLE = 1e-3  # of the tallest point
_COMPARABLE = 15


def every_chart(forecasts: Forecasts) -> Iterator[Chart]:
    makers = (_sweep, _trade_off, _population, _affected, _longest, _wait, _tries)
    return (chart for make in makers if (chart := make(forecasts)).series)


def _frustration(forecasts: Forecasts) -> Axis:
    return Axis(f"Players who meet {forecasts[0]._question.run_words}", percent=True)


def _trade_off(forecasts: Forecasts) -> Chart:
    several = forecasts if len(forecasts) > 1 else ()
    by_count = sum(f.p_run > NEARLY_ALL for f in several) > 1
    points = [
        Series(f.name, [(f.predictability, f.expected_runs if by_count else f.p_run)], "point")
        for f in several
    ]
    counted = Axis(f"Runs of {forecasts[0].run:,} or more misses for each player")
    return Chart(
        "Frustration against guessability (the lower left is best)",
        Axis("Draws guessed right", percent=True),
        counted if by_count else _frustration(forecasts),
        points,
    )


def _sweep(forecasts: Forecasts) -> Chart:
    lines = [
        Series(f.name, [(point.rate, point.p_run) for point in f.sweep], "line")
        for f in forecasts
        if f.sweep
    ]
    title = f"Frustration in {forecasts[0]._question.draw_words}, by hit rate"
    return Chart(title, Axis("True hit rate", percent=True), _frustration(forecasts), lines)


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
    steps = [_cumulative(f.name, spread) for f in forecasts if (spread := pick(f))]
    return Chart(title, count, Axis("Chance of that many or fewer", percent=True), steps)


def _longest(forecasts: Forecasts) -> Chart:
    return Chart(
        f"The longest run that a player meets in {forecasts[0]._question.draw_words}",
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
        lines if hits > 1 else [],
    )


def _densities(forecasts: Forecasts, pick: Pick) -> list[Series]:
    """The chance of each single count, so that spreads with different steps can be compared."""
    series = []
    for forecast in forecasts:
        if spread := pick(forecast):
            floor = _VISIBLE * max(spread.distribution.values())
            seen = [count for count, chance in spread.distribution.items() if chance >= floor]
            counts = range(seen[0], seen[-1] + 1, spread.step)
            points = [(n + spread.step // 2, spread.distribution[n] / spread.step) for n in counts]
            series.append(Series(forecast.name, points))
    return series


def _cumulative(name: str, spread: CountDistribution) -> Series:
    ends = [count + spread.step - 1 for count in spread.distribution]
    totals = accumulate(map(float, spread.distribution.values()))
    foot = (max(0, ends[0] - spread.step), 0.0)
    return Series(name, [foot, *zip(ends, totals, strict=True)], "step")
