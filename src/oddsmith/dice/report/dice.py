"""The report of one distribution, or of several side by side."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from math import inf

from oddsmith.dice.die import Die
from oddsmith.dice.outcomes import Outcome, all_numbers, is_number, outcome_text
from oddsmith.dice.report.charts import charts
from oddsmith.dice.report.running_totals import Ladder
from oddsmith.dice.report.tables import outcome_tables
from oddsmith.dice.symbols import Symbols
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.report.figures import Figure, Percent, figure, one_in, percent
from oddsmith.report.model import Axis, Bar, Block, Cell, Chart, Record, Report, Series, Table, Text
from oddsmith.report.words import listing

Named = Sequence[tuple[str, Die]]
Shares = Mapping[str, Fraction]  # each percentile by its key, as `read_percentiles` gives them

_PERCENTILES = (5, 25, 50, 75, 95)
_USUAL = read_percentiles(_PERCENTILES)
_LONGEST_NAME = 60
_LEADERS_NAMED = 3
_WORDS_NAMED = 6
_BRIEF_ROWS = 24


def die_report(die: Die) -> Report:
    return report([("This roll", die)])


def report(
    named: Named,
    *,
    lead: Sequence[Block] = (),
    notes: Sequence[str] = (),
    questions: Collection[str] = (),
    percentile: object = None,
    contest: bool = True,
    reserved: int = 0,
) -> Report:
    """`questions` names the dice whose 0 and 1 mean no and yes. `lead` goes before the figures.

    With `contest`, two rolls of numbers are also set against each other. The short form leaves
    `reserved` lines free, beyond one for the reading of each roll.
    """
    shares = with_usual_percentiles(percentile)
    contest = contest and not questions
    return Report(
        headline(named, questions),
        [*lead, *blocks(named, questions, shares, contest, reserved)],
        method(named),
        results=lambda: results(named, shares, contest),
        rows=lambda: rows(named),
        notes=notes,
    )


def with_usual_percentiles(asked: object) -> Shares:
    return read_percentiles(asked, _PERCENTILES)


def headline(named: Named, questions: Collection[str] = ()) -> str:
    asked, amounts, others = _by_kind(named, questions)
    clauses = [_happens(name, die) for name, die in asked]
    if len(asked) > 2:
        likeliest, rarest = (end(asked, key=lambda pair: _yes(pair[1])) for end in (max, min))
        clauses = [
            f"{_happens(*likeliest)}, the most of the {len(asked):,}",
            f"{_happens(*rarest)}, the least",
        ]
        if len({_yes(die) for _, die in asked}) == 1:
            clauses = [_happens(f"Each of the {len(asked):,}", asked[0][1])]
    if len(amounts) == 1:
        clauses.append(_averages(*amounts[0]))
    elif amounts:
        clauses.append(_ranking(amounts))
    clauses += [_likeliest(name, die) for name, die in others[:2]]
    return "; ".join(clauses) + "."


def blocks(
    named: Named,
    questions: Collection[str] = (),
    shares: Shares = _USUAL,
    contest: bool = True,
    reserved: int = 0,
) -> list[Block]:
    asked, amounts, others = _by_kind(named, questions)
    found: list[Block] = [_chances(asked)] if asked else []
    if amounts:
        found += [_summary(amounts, shares), *(_head_to_head(amounts) if contest else ())]
    for group in filter(None, [amounts, others]):
        ladders = [(name, Ladder(die)) for name, die in group]
        found += [
            *outcome_tables(ladders, reserved=reserved + (len(asked) + 3) * bool(asked)),
            *charts(ladders),
        ]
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


def results(named: Named, shares: Shares = _USUAL, contest: bool = True) -> list[Record]:
    dice = [die for _, die in named]
    against = contests(*dice) if contest and are_rivals(dice) else [{}] * len(dice)
    return [{**result(*pair, shares), **own} for pair, own in zip(named, against, strict=True)]


def are_rivals(dice: Sequence[Die]) -> bool:
    return len(dice) == 2 and all(all_numbers(die.weights) for die in dice)


def contests(a: Die, b: Die) -> list[dict[str, Fraction | float]]:
    """For each of the two, its chance to roll higher than the other, to tie and to roll lower."""
    win, tie, loss = (Ladder(answer).exactly(True) for answer in (a > b, a.equals(b), a < b))
    return [{"win": win, "tie": tie, "loss": loss}, {"win": loss, "tie": tie, "loss": win}]


def result(name: str, die: Die, shares: Shares = _USUAL) -> Record:
    numbers = all_numbers(die.weights)
    return {
        "name": name,
        "mean": die.mean if numbers else None,
        "variance": die.variance if numbers else None,
        "spread": die.spread if numbers else None,
        "min": _plain(die.min),
        "max": _plain(die.max),
        "percentiles": percentiles(die, shares) if numbers else None,
        "tail": die.tail,
        "distribution": distribution(die),
    }


def percentiles(die: Die, shares: Shares) -> dict[str, Outcome]:
    return {key: die.percentile(100 * share) for key, share in shares.items()}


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


def short_name(name: str) -> str:
    """On one line. A long one loses its middle, since rolls often differ only at one end."""
    name, half = " ".join(name.split()), _LONGEST_NAME // 2 - 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]} ... {name[-half:]}"


def _by_kind(named: Named, questions: Collection[str]) -> tuple[Named, Named, Named]:
    """Those that are yes or no, those that are amounts, and the rest."""
    kinds: tuple[list[tuple[str, Die]], ...] = ([], [], [])
    for name, die in named:
        asked = name in questions or all(isinstance(outcome, bool) for outcome in die.weights)
        kinds[0 if asked else 1 if all_numbers(die.weights) else 2].append((short_name(name), die))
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
        names = _some([name for name, _ in amounts])
        return f"{names} {'both' if len(amounts) == 2 else 'all'} average {figure(best)}"
    leaders, trailers = ([n for n, die in amounts if die.mean == mean] for mean in (best, worst))
    places = next((n for n in range(2, 9) if figure(best, n) != figure(worst, n)), 9)
    return (
        f"{_some(leaders)} {'has' if len(leaders) == 1 else 'have'} the highest average,"
        f" {figure(best, places)}, against {figure(worst, places)} for {_some(trailers)}"
    )


def _some(names: list[str]) -> str:
    if len(names) > _LEADERS_NAMED + 1:
        names = [*names[:_LEADERS_NAMED], f"{len(names) - _LEADERS_NAMED:,} others"]
    return listing(names)


def _likeliest(name: str, die: Die) -> str:
    words = [outcome for outcome in die.weights if isinstance(outcome, str)]
    numbers = [outcome for outcome in die.weights if is_number(outcome)]
    if len(words) <= _WORDS_NAMED and len(words) + len(numbers) == len(die.weights) > 1:
        each = listing(f"{word} {percent(die.chance(word))}" for word in words)
        if not numbers:
            return f"{name} gives {each} of the time"
        mean = Fraction(
            sum(x * die.weights[x] for x in numbers), sum(map(die.weights.__getitem__, numbers))
        )
        return (
            f"{name} gives {each} of the time, and otherwise a number that averages {figure(mean)}"
        )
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
    return Table("", ["", "Yes", "No", ""], body, brief=_BRIEF_ROWS)


def _chance_chart(asked: Named) -> Chart:
    series = Series("Chance", [(name, _yes(die)) for name, die in asked])
    return Chart("How often it happens", Axis("Roll"), Axis("Chance", percent=True), [series])


def _summary(amounts: Named, shares: Shares) -> Table:
    body: list[list[Cell]] = [
        [
            name,
            Figure(die.mean),
            "no limit" if die.spread == inf else Figure(die.spread),
            "no limit" if die.min is None else die.min,
            *percentiles(die, shares).values(),
            "no limit" if die.max is None else die.max,
        ]
        for name, die in amounts
    ]
    return Table(
        "",
        ["", "Average", "Spread", "Lowest", *(f"{key}%" for key in shares), "Highest"],
        body,
        "Spread is the standard deviation. A quarter of rolls are at most the 25% column.",
        brief=_BRIEF_ROWS,
    )


def _head_to_head(amounts: Named) -> Iterator[Text]:
    if len(amounts) == 2:
        (first, a), (second, b) = amounts
        win, tie, loss = map(percent, contests(a, b)[0].values())
        yield Text(f"Against {second}, {first} wins {win}, ties {tie} and loses {loss}.")
