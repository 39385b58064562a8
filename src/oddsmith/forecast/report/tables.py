"""The tables of a forecast."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, expm1, nextafter

from oddsmith.forecast.chain.counts import PERCENTILES, Chance, CountDistribution
from oddsmith.forecast.results import Forecast, Forecasts
from oddsmith.report.figures import Figure, Percent, figure
from oddsmith.report.model import Bar, Cell, Table
from oddsmith.report.words import count_of

_MOST_ROWS = 10
_WORTH_A_ROW = 0.0005
_RUN_HEADERS = ("Longest run", "Chance of a run", "Runs a player")
_PERCENTILE_WORDS: dict[float, str] = {50: "Half", 90: "9 in 10", 99: "99 in 100"}


def summary(forecasts: Forecasts) -> Table:
    first, question = forecasts[0], forecasts[0].question
    title = (
        f"Runs of {question.run:,} or more misses in {question.draw_words}"
        if question.run
        else "In the long run"
    )
    caption = "Guessable is how often a player who knew its state could call the next draw."
    if not question.mix:
        best = Percent(max(first.rate, 1 - first.rate))
        caption += f" Plain dice at {Percent(first.rate)} score {best}, and nothing scores less."
    return _overview(title, forecasts.items, caption)


def at_rates(forecast: Forecast) -> list[Table]:
    if forecast.sweep and forecast.question.about_tries:
        return _tries(", at other rates", forecast.sweep)
    return [_overview(f"{forecast.name} at other rates", forecast.sweep or ())]


def _overview(title: str, forecasts: Sequence[Forecast], caption: str = "") -> Table:
    """A rate that they all share goes in the title, since long names need the room."""
    rates = [str(Percent(f.rate)) for f in forecasts]
    shared = len(rates) > 1 and len(set(rates)) == 1
    kept = 3 if forecasts and forecasts[0].run else 1
    rows: list[list[Cell]] = [
        [
            f.name,
            *[Percent(f.rate)] * (not shared),
            *_runs(f.longest, f.p_run, f.expected_runs)[:kept],
            Percent(f.predictability),
        ]
        for f in forecasts
    ]
    headers = ["Randomizer", *["True hit rate"] * (not shared), *_RUN_HEADERS[:kept], "Guessable"]
    title += f", at a true hit rate of {rates[0]}" if shared else ""
    return Table(title, headers, rows, caption, brief=20, topic="runs")


def _without(
    column: int, headers: list[str], rows: list[list[Cell]]
) -> tuple[list[str], list[list[Cell]]]:
    return headers[:column] + headers[column + 1 :], [r[:column] + r[column + 1 :] for r in rows]


def _runs(longest: int | None, p_run: Chance | None, expected: Chance | None) -> list[Cell]:
    return ["no limit" if longest is None else longest, _chance(p_run), _amount(expected)]


def _chance(chance: Chance | None) -> Cell:
    """A float of 0 or 1 has been rounded, and must not read as never or always."""
    if not isinstance(chance, float):
        return None if chance is None else Percent(chance)
    return Percent(min(chance, nextafter(1, 0))) if chance else "<1e-300"


def _amount(amount: Chance | None) -> Cell:
    if amount is None:
        return None
    return "<1e-300" if isinstance(amount, float) and not amount else Figure(amount)


def player_base(forecasts: Forecasts) -> Table:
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


def _head_count(average: Chance | None) -> Cell:
    return round(average) if average and 100 <= average < 10**15 else _amount(average)


def _likely(counts: CountDistribution | None) -> Cell:
    return _span(counts.percentiles[10] or 0, counts.percentiles[90] or 0) if counts else None


def shortcut(forecasts: Forecasts) -> Table:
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
        f" {forecasts[0].question.run:,}, and takes a Poisson count. It misses every run that"
        " crosses the edge of a block.",
    )


def longest(forecasts: Forecasts) -> Table:
    title = "The longest run of misses that a player meets"
    known = [(f.name, f.longest_run) for f in forecasts if f.longest_run]
    if len(forecasts) == len(known) == 1 and forecasts[0].question.percentiles == PERCENTILES:
        headers = ["Misses in a row", "Players", "", "This or longer"]
        return Table(title, headers, _bars(known[0][1]))
    headers = ["Randomizer", *(_headers(known[0][1]) if known else ())]
    rows: list[list[Cell]] = [[name, *_percentiles(counts)] for name, counts in known]
    return Table(title, headers, rows, "That share of players meets nothing longer.")


def _bars(counts: CountDistribution) -> list[list[Cell]]:
    """The likely lengths, grouped to fit a screen. The first and last rows take in the rest."""
    lengths, chances = list(counts.distribution), list(counts.distribution.values())
    likely = [i for i, chance in enumerate(chances) if chance >= _WORTH_A_ROW * counts.step**0.5]
    first, last = (likely[0], likely[-1]) if likely else (0, len(lengths) - 1)
    width = ceil((last - first + 1) / _MOST_ROWS)
    cuts = [0, *range(first + width, last + 1, width), len(lengths)]
    shares = [sum(chances[low:high]) for low, high in pairwise(cuts)]
    return [
        [_span(lengths[low], lengths[high - 1] + counts.step - 1), Percent(share),
         Bar(float(share / max(shares))), Percent(sum(chances[low:]))]
        for (low, high), share in zip(pairwise(cuts), shares, strict=True)
    ]  # fmt: skip


def _span(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def lucky(forecasts: Forecasts) -> Table:
    return Table(
        f"Lucky runs of {forecasts[0].question.run:,} or more hits",
        ["Randomizer", *_RUN_HEADERS],
        [
            [f.name, *_runs(f.lucky.longest, f.lucky.p_run, f.lucky.expected_runs)]
            for f in forecasts
            if f.lucky
        ],
    )


def tries(forecasts: Forecasts) -> list[Table]:
    """Unless they were asked for, they give way to the wait between hits, if there is one."""
    return _tries("", [f for f in forecasts if f.question.about_tries or not f.wait])


def _tries(qualifier: str, forecasts: Sequence[Forecast]) -> list[Table]:
    if not (counted := [(f.name, f.tries) for f in forecasts if f.tries]):
        return []
    question, first = forecasts[0].question, counted[0][1]
    goal = "the first hit" if question.hits == 1 else f"{figure(question.hits)} hits"
    labels = ["Average", *_headers(first)]
    amounts = [[c.mean, *(c.percentiles[share] for share in _shares(c))] for _, c in counted]
    if question.about_tries and question.players > 1:
        labels.append(f"Unluckiest of {question.players:,}")
        amounts = [[*row, f.unluckiest] for row, f in zip(amounts, forecasts, strict=True)]
    parts: dict[str, list[list[Cell]]] = {
        "Tries": [["never" if n is None else n for n in row] for row in amounts]
    }
    if price := question.price:
        parts[f"Cost at {price.words(price.amount)} a try"] = [
            [None if n is None else price.words(price.amount * n) for n in row] for row in amounts
        ]
    caption = "That share of players needs no more than this."
    caption += " The unluckiest's figure is a typical one." * (
        question.about_tries and question.players > 1
    )
    if len(counted) == 1:
        rows = list(zip(labels, *(part[0] for part in parts.values()), strict=True))
        return [Table(f"To get {goal}", ["Players", *parts], rows, caption, topic="tries")]
    return [
        Table(
            f"{what}, for {goal}{qualifier}",
            ["Randomizer", *labels],
            [[name, *row] for (name, _), row in zip(counted, part, strict=True)],
            caption,
            brief=20,
            topic="tries",
        )
        for what, part in parts.items()
    ]


def waits(forecasts: Forecasts) -> Table:
    known = [(f.name, f.wait) for f in forecasts if f.wait]
    return Table(
        "Tries from one hit to the next",
        ["Randomizer", "Average", *(_headers(known[0][1]) if known else ())],
        [[name, _mean(wait), *_percentiles(wait)] for name, wait in known],
        "That share of waits is no longer than this.",
    )


def _mean(counts: CountDistribution) -> Cell:
    return "no limit" if counts.mean is None else Figure(counts.mean)


def _shares(counts: CountDistribution) -> list[float]:
    """The tenth percentile is there for the likely range."""
    return [share for share in counts.percentiles if share != 10]


def _headers(counts: CountDistribution) -> list[str]:
    return [_PERCENTILE_WORDS.get(share, f"{share:g}%") for share in _shares(counts)]


def _percentiles(counts: CountDistribution) -> list[Cell]:
    found = (counts.percentiles[share] for share in _shares(counts))
    return ["never" if count is None else count for count in found]
