"""The tables of a forecast."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, expm1, nextafter

from oddsmith.forecast.chain.counts import Chance, CountDistribution
from oddsmith.forecast.results import Forecast, Forecasts
from oddsmith.report.figures import Figure, Percent, figure
from oddsmith.report.model import Bar, Cell, Table
from oddsmith.report.words import count_of

_MOST_ROWS = 14
_WORTH_A_ROW = 0.0005
_RUN_HEADERS = ("Longest run", "Chance of a run", "Runs a player")
_MAIN_HEADERS = ("Randomizer", "True hit rate", *_RUN_HEADERS, "Guessable")
_PERCENTILES = {50: "Half of players", 90: "9 in 10", 99: "99 in 100"}


def summary(forecasts: Forecasts) -> Table:
    first = forecasts[0]
    headers, rows = list(_MAIN_HEADERS), [_main_row(f) for f in forecasts]
    if forecasts._goal:  # all that `tune` finds have one rate, and their long names need the room
        headers, rows = _without(1, headers, rows)
    return Table(
        f"Runs of {first.run:,} or more misses in {first._question.draw_words}",
        headers,
        rows,
        "Guessable is how often a player who knew its state could call the next draw. Plain dice at"
        f" {Percent(first.rate)} score {Percent(max(first.rate, 1 - first.rate))}, and nothing at"
        " that rate scores less.",
    )


def details(forecasts: Forecasts) -> Iterator[Table]:
    """Each of the other tables that has something to show."""
    makers = (_player_base, _shortcut, _longest, _waits, _tries, _lucky)
    tables = [make(forecasts) for make in makers] + [_sweep(f) for f in forecasts]
    return (table for table in tables if table.rows)


def _without(
    column: int, headers: list[str], rows: list[list[Cell]]
) -> tuple[list[str], list[list[Cell]]]:
    return headers[:column] + headers[column + 1 :], [r[:column] + r[column + 1 :] for r in rows]


def _main_row(forecast: Forecast) -> list[Cell]:
    runs = _runs(forecast.longest, forecast.p_run, forecast.expected_runs)
    return [forecast.name, Percent(forecast.rate), *runs, Percent(forecast.predictability)]


def _runs(longest: int | None, p_run: Chance, expected: Chance) -> list[Cell]:
    return ["no limit" if longest is None else longest, _chance(p_run), _amount(expected)]


def _chance(chance: Chance) -> Cell:
    """A float of 0 or 1 has been rounded, and must not read as never or always."""
    if not isinstance(chance, float):
        return Percent(chance)
    return Percent(min(chance, nextafter(1, 0))) if chance else "<1e-300"


def _amount(amount: Chance) -> Cell:
    return "<1e-300" if isinstance(amount, float) and not amount else Figure(amount)


def _player_base(forecasts: Forecasts) -> Table:
    rows: list[list[Cell]] = [
        [f.name, _head_count(f.population_runs), _likely(f.population),
         _head_count(f.players_affected), _likely(f.affected)]
        for f in forecasts
        if f.affected
    ]  # fmt: skip
    headers = ["Randomizer", "Runs in all", "Likely range", "Players who meet one", "Likely range"]
    if not any(f.population for f in forecasts):
        headers, rows = _without(2, headers, rows)
    return Table(
        f"Among {count_of(forecasts[0].players, 'player')}",
        headers,
        rows,
        "A count falls in its likely range at least 8 times in 10.",
    )


def _head_count(average: Chance) -> Cell:
    return round(average) if 100 <= average < 10**15 else _amount(average)


def _likely(spread: CountDistribution | None) -> Cell:
    return _span(spread.percentiles[10] or 0, spread.percentiles[90] or 0) if spread else None


def _shortcut(forecasts: Forecasts) -> Table:
    rows: list[list[Cell]] = [
        [f.name, _amount(f.expected_runs), _amount(rough), _chance(f.p_run),
         _chance(-expm1(-rough) if rough else rough)]
        for f in forecasts
        if (rough := f.shortcut_runs) is not None
    ]  # fmt: skip
    return Table(
        "The usual shortcut",
        ["Randomizer", "Runs a player", "By the shortcut", "Chance of a run", "By the shortcut"],
        rows,
        "The shortcut cuts the draws into separate blocks, of one deck or else of"
        f" {forecasts[0]._question.run:,}, and takes a Poisson count. It misses every run that"
        " crosses the edge of a block.",
    )


def _longest(forecasts: Forecasts) -> Table:
    title = "The longest run of misses that a player meets"
    if len(forecasts) == 1 and (spread := forecasts[0].longest_run):
        headers = ["Misses in a row", "Players", "", "This or longer"]
        return Table(title, headers, _bars(spread))
    rows = [[f.name, *_percentiles(f.longest_run)] for f in forecasts if f.longest_run]
    caption = "That share of players meets nothing longer."
    return Table(title, ["Randomizer", *_PERCENTILES.values()], rows, caption)


def _bars(spread: CountDistribution) -> list[list[Cell]]:
    """The likely lengths, grouped to fit a screen. The first and last rows take in the rest."""
    counts, chances = list(spread.distribution), list(spread.distribution.values())
    likely = [i for i, chance in enumerate(chances) if chance >= _WORTH_A_ROW * spread.step**0.5]
    first, last = (likely[0], likely[-1]) if likely else (0, len(counts) - 1)
    width = ceil((last - first + 1) / _MOST_ROWS)
    cuts = [0, *range(first + width, last + 1, width), len(counts)]
    shares = [sum(chances[low:high]) for low, high in pairwise(cuts)]
    return [
        [_span(counts[low], counts[high - 1] + spread.step - 1), Percent(share),
         Bar(float(share / max(shares))), Percent(sum(chances[low:]))]
        for (low, high), share in zip(pairwise(cuts), shares, strict=True)
    ]  # fmt: skip


def _span(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _lucky(forecasts: Forecasts) -> Table:
    return Table(
        f"Lucky runs of {forecasts[0].run:,} or more hits",
        ["Randomizer", *_RUN_HEADERS],
        [
            [f.name, *_runs(f.lucky.longest, f.lucky.p_run, f.lucky.expected_runs)]
            for f in forecasts
            if f.lucky
        ],
    )


def _tries(forecasts: Forecasts) -> Table:
    """For one hit, it is left out in favour of the wait between hits, if there is one."""
    hits = forecasts[0].hits or 1
    shown = [f for f in forecasts if hits > 1 or not f.wait]
    return Table(
        "Tries for the first hit" if hits == 1 else f"Tries for {figure(hits)} hits",
        ["Randomizer", "Average", *_PERCENTILES.values()],
        [[f.name, _mean(f.tries), *_percentiles(f.tries)] for f in shown if f.tries],
        "That share of players needs no more tries than this.",
    )


def _waits(forecasts: Forecasts) -> Table:
    rows = [[f.name, _mean(f.wait), *_percentiles(f.wait)] for f in forecasts if f.wait]
    return Table(
        "Tries from one hit to the next",
        ["Randomizer", "Average", "Half of waits", *list(_PERCENTILES.values())[1:]],
        rows,
    )


def _mean(spread: CountDistribution) -> Cell:
    return "no limit" if spread.mean is None else Figure(spread.mean)


def _percentiles(spread: CountDistribution) -> Sequence[Cell]:
    counts = (spread.percentiles[share] for share in _PERCENTILES)
    return ["never" if count is None else count for count in counts]


def _sweep(forecast: Forecast) -> Table:
    rows = [_main_row(point) for point in forecast.sweep or ()]
    return Table(f"{forecast.name} at other rates", _MAIN_HEADERS, rows)
