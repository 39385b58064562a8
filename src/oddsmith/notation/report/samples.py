"""The report of `sample`."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from oddsmith.advice import Option
from oddsmith.dice.outcomes import all_numbers, ordered, outcome_text
from oddsmith.dice.report.dice import short_name
from oddsmith.notation.samples import SampledRoll, SampledRolls
from oddsmith.report.figures import figure
from oddsmith.report.model import (
    Axis,
    Block,
    Cell,
    Chart,
    More,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of, listing

_BRIEF_ROLLS = 20
_ROLLS_SHOWN = 200
_LEGEND = {
    "dropped": "(2) was dropped",
    "rerolled": "1->4 was rerolled",
    "exploded": "6! exploded",
    "penetrating": "4-1 is an extra die at -1",
    "changed": "1=3 counts as 3",
    "counted": "8* is counted",
    "failed": "1x is a failure",
}


def sample_report(sample: SampledRolls) -> Report:
    return Report(
        _sample_headline(sample),
        [Text(f"Read as: {sample.reading}."), *_rolls(sample), _totals_chart(sample)],
        f"Rolled at random. To get these rolls again, use {Option('seed', sample.seed)}.",
        results=lambda: [_sample_result(sample)],
        rows=lambda: (
            {"name": sample.name, "roll": number, "total": roll.total, "shown": roll.shown}
            for number, roll in enumerate(sample.rolls, 1)
        ),
        notes=sample.notes,
    )


def _sample_headline(sample: SampledRolls) -> str:
    name, totals = short_name(sample.name), sample.totals
    if len(totals) == 1:
        yes_or_no = "happened" if totals[0] else "did not happen"
        return f"{name} {yes_or_no if sample.question else f'rolled {outcome_text(totals[0])}'}."
    rolls = count_of(len(totals), "roll")
    numbers = [total for total in totals if not isinstance(total, str)]
    if sample.question:
        return f"{name} happened in {figure(sum(numbers))} of {rolls}."
    if len(numbers) < len(totals):
        counts = Counter(total if isinstance(total, str) else "a number" for total in totals)
        each = (f"{word} {count_of(times, 'time')}" for word, times in counts.most_common())
        return f"In {rolls}, {name} gave {listing(each)}."
    low, high = outcome_text(min(numbers)), outcome_text(max(numbers))
    mean = figure(Fraction(sum(numbers), len(totals)))
    return f"In {rolls}, {name} averaged {mean}, with a lowest of {low} and a highest of {high}."


def _rolls(sample: SampledRolls) -> Iterator[Block]:
    def result(roll: SampledRoll) -> str:
        return ("yes" if roll.total else "no") if sample.question else outcome_text(roll.total)

    shown = sample.rolls[:_ROLLS_SHOWN]
    rows: list[list[Cell]] = [[n, result(roll), roll.shown] for n, roll in enumerate(shown, 1)]

    def first(count: int) -> Table:
        rest = f"These are the first {count} rolls; {Option('csv', True)} gives them all."
        return Table(
            "", ["Roll", "Result", "Dice"], rows[:count], rest * (len(sample.rolls) > count)
        )

    whole = first(_ROLLS_SHOWN)
    yield More([whole], instead=[first(_BRIEF_ROLLS)]) if len(rows) > _BRIEF_ROLLS else whole
    if marks := sample.marks:
        yield Text(f"Key: {'; '.join(_LEGEND[m] for m in _LEGEND if m in marks)}.", "quiet")


def _totals_chart(sample: SampledRolls) -> Chart:
    times = Counter(sample.totals)
    in_words = not all_numbers(times)
    counts = [(outcome_text(x) if in_words else x, times[x]) for x in ordered(times)]
    title = f"{count_of(len(sample.rolls), 'roll')} of {sample.name.strip()}"
    return Chart(title, Axis("Total"), Axis("Times rolled"), [Series(sample.name, counts)])


def _sample_result(sample: SampledRolls) -> Record:
    return {
        "name": sample.name,
        "reading": sample.reading,
        "settings": sample.settings,
        "seed": sample.seed,
        "totals": list(sample.totals),
        "rolls": [_roll_result(roll) for roll in sample.rolls],
    }


def _roll_result(roll: SampledRoll) -> Record:
    dice = [
        {"die": die.die, "faces": list(die.faces), "value": die.value, "marks": list(die.marks)}
        for die in roll.dice
    ]
    return {"total": roll.total, "shown": roll.shown, "dice": dice}
