"""The report of one distribution, or of several side by side."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import inf

from oddsmith.dice.die import Die
from oddsmith.dice.outcomes import Outcome, all_numbers, is_number, outcome_text
from oddsmith.dice.report.charts import charts
from oddsmith.dice.report.running_totals import Ladder
from oddsmith.dice.report.tables import outcome_tables
from oddsmith.dice.symbols import Symbols
from oddsmith.report.figures import Figure, Percent, figure, one_in, percent
from oddsmith.report.model import Axis, Bar, Block, Cell, Chart, Record, Report, Series, Table, Text
from oddsmith.report.words import listing

Named = Sequence[tuple[str, Die]]

_PERCENTILES = (5, 25, 50, 75, 95)
_LONGEST_NAME = 60


def report(
    named: Named,
    *,
    lead: Sequence[Block] = (),
    notes: Sequence[str] = (),
    questions: Collection[str] = (),
) -> Report:
    """`questions` names the dice whose 0 and 1 mean no and yes."""
    return Report(
        headline(named, questions),
        [*lead, *blocks(named, questions)],
        method(named),
        results=lambda: [result(name, die) for name, die in named],
        rows=lambda: rows(named),
        notes=notes,
    )


def headline(named: Named, questions: Collection[str] = ()) -> str:
    asked, amounts, others = _by_kind(named, questions)
    clauses = [_happens(name, die) for name, die in asked]
    if len(amounts) == 1:
        clauses.append(_averages(*amounts[0]))
    elif amounts:
        clauses.append(_ranking(amounts))
    clauses += [_likeliest(name, die) for name, die in others]
    return "; ".join(clauses) + "."


def blocks(named: Named, questions: Collection[str] = ()) -> list[Block]:
    asked, amounts, others = _by_kind(named, questions)
    found: list[Block] = [_chances(asked)] if asked else []
    if amounts:
        found += [_summary(amounts), *_head_to_head(amounts)]
    for group in filter(None, [amounts, others]):
        ladders = [(name, Ladder(die)) for name, die in group]
        found += [*outcome_tables(ladders), *charts(ladders)]
    return found + ([_chance_chart(asked)] if asked else [])


def method(named: Named) -> str:
    tail = max(die.tail for _, die in named)
    too_long = any(Ladder.is_too_long(die) for _, die in named)
    decimals = " The fractions are too long to list, so JSON and CSV have decimals." * too_long
    if not tail:
        return f"Exact: every roll is counted.{decimals}"
    means = [die.mean for _, die in named if all_numbers(die.weights)]
    exact = bool(means) and all(isinstance(mean, Fraction) for mean in means)
    return (
        f"Rolls that can go on for ever are followed until only {float(tail):.0e} of the chance is"
        " left, so no chance is out by more than that."
        f"{' The average and spread are exact.' * exact}{decimals}"
    )


def result(name: str, die: Die) -> Record:
    numbers = all_numbers(die.weights)
    return {
        "name": name,
        "mean": die.mean if numbers else None,
        "variance": die.variance if numbers else None,
        "spread": die.spread if numbers else None,
        "min": _plain(die.min),
        "max": _plain(die.max),
        "percentiles": {p: _plain(die.percentile(p)) for p in _PERCENTILES} if numbers else None,
        "tail": die.tail,
        "distribution": distribution(die),
    }


def distribution(die: Die) -> list[Record]:
    ladder = Ladder(die, for_listing=True)
    return [{"outcome": _plain(x), "p": ladder.exactly(x)} for x in ladder.outcomes]


def rows(named: Named) -> Iterator[Record]:
    for name, die in named:
        ladder = Ladder(die, for_listing=True)
        for x in ladder.outcomes:
            yield {
                "name": name,
                "outcome": x if is_number(x) else outcome_text(x),
                "p": ladder.exactly(x),
                "at_least": ladder.at_least(x) if ladder.has_numbers else None,
                "at_most": ladder.at_most(x) if ladder.has_numbers else None,
            }


def _plain(outcome: Outcome) -> object:
    """An outcome as JSON has it."""
    if isinstance(outcome, Symbols):
        return dict(outcome)
    if isinstance(outcome, tuple):
        return [_plain(item) for item in outcome]
    return outcome if outcome is None or is_number(outcome) else outcome_text(outcome)


def _by_kind(named: Named, questions: Collection[str]) -> tuple[Named, Named, Named]:
    """Those that are yes or no, those that are amounts, and the rest."""
    kinds: tuple[list[tuple[str, Die]], ...] = ([], [], [])
    for name, die in named:
        asked = name in questions or all(isinstance(outcome, bool) for outcome in die.weights)
        short = " ".join(name.split())
        short = short if len(short) <= _LONGEST_NAME else short[: _LONGEST_NAME - 3] + "..."
        kinds[0 if asked else 1 if all_numbers(die.weights) else 2].append((short, die))
    return kinds[0], kinds[1], kinds[2]


def _yes(die: Die) -> Fraction | float:
    return Ladder(die).exactly(1)


def _happens(name: str, die: Die) -> str:
    chance = _yes(die)
    if not die.tail and chance in (0, 1):
        return f"{name} {'always' if chance else 'never'} happens"
    if not chance:
        return f"{name} happens less than {percent(die.tail)} of the time"
    rarity = f", about {one_in(chance)}" if chance < 0.1 else ""
    return f"{name} happens {percent(chance)} of the time{rarity}"


def _averages(name: str, die: Die) -> str:
    usual = die.percentile(5), die.percentile(95)
    low, high = (figure(end) for end in usual)
    if len(die.weights) == 1 and not die.tail:
        return f"{name} is always {low}"
    start = f"{name} averages {figure(die.mean)}, and"
    if usual == (die.min, die.max):
        return f"{start} runs from {low} to {high}"
    return (
        f"{start} 9 rolls in 10 {f'are {low}' if low == high else f'fall between {low} and {high}'}"
    )


def _ranking(amounts: Named) -> str:
    means = [die.mean for _, die in amounts]
    best, worst = max(means), min(means)
    if best == worst:
        names = listing(name for name, _ in amounts)
        return f"{names} {'both' if len(amounts) == 2 else 'all'} average {figure(best)}"
    leaders, trailers = ([n for n, die in amounts if die.mean == mean] for mean in (best, worst))
    places = next((n for n in range(2, 9) if figure(best, n) != figure(worst, n)), 9)
    return (
        f"{listing(leaders)} {'has' if len(leaders) == 1 else 'have'} the highest average,"
        f" {figure(best, places)}, against {figure(worst, places)} for {listing(trailers)}"
    )


def _likeliest(name: str, die: Die) -> str:
    most = max(die.weights.values())
    tied = [outcome for outcome, weight in die.weights.items() if weight == most]
    chance = percent(Fraction(most, die.total))
    if len(tied) == 1:
        return f"{name} most often gives {outcome_text(tied[0])}, {chance} of the time"
    return f"{name} has {len(tied):,} outcomes that are equally the likeliest, at {chance} each"


def _chances(asked: Named) -> Table:
    body: list[list[Cell]] = [
        [name, Percent(yes), Percent(Ladder(die).exactly(0)), Bar(float(yes))]
        for name, die in asked
        for yes in [_yes(die)]
    ]
    return Table("", ["", "Yes", "No", ""], body)


def _chance_chart(asked: Named) -> Chart:
    series = Series("Chance", [(name, _yes(die)) for name, die in asked])
    return Chart("How often it happens", Axis("Roll"), Axis("Chance", percent=True), [series])


def _summary(amounts: Named) -> Table:
    body: list[list[Cell]] = [
        [
            name,
            Figure(die.mean),
            "no limit" if die.spread == inf else Figure(die.spread),
            "no limit" if die.min is None else die.min,
            *(die.percentile(p) for p in _PERCENTILES),
            "no limit" if die.max is None else die.max,
        ]
        for name, die in amounts
    ]
    return Table(
        "",
        ["", "Average", "Spread", "Lowest", *(f"{p}%" for p in _PERCENTILES), "Highest"],
        body,
        "Spread is the standard deviation: how far a typical roll is from the average."
        " Under 25% is the result that a quarter of rolls do not exceed, and so on.",
    )


def _head_to_head(amounts: Named) -> Iterator[Text]:
    if len(amounts) == 2:
        (first, a), (second, b) = amounts
        yield Text(
            f"Rolled against each other, {first} is higher {percent(a.beats(b))} of the time,"
            f" {second} is higher {percent(b.beats(a))}, and they tie"
            f" {percent(a.equals(b).chance(True))}."
        )
