"""The reports of `odds` and `sample`."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from oddsmith.dice.outcomes import outcome_text
from oddsmith.dice.report import dice as reporting
from oddsmith.report.figures import figure
from oddsmith.report.model import (
    Axis,
    Block,
    Bullets,
    Cell,
    Chart,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of

if TYPE_CHECKING:
    from oddsmith.notation.compare import Answer
    from oddsmith.notation.samples import SampledRoll, SampledRolls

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


def odds_report(answers: Sequence["Answer"]) -> Report:
    readings = [f"{answer.name.strip()}: {answer.reading}" for answer in answers]
    lead = Bullets(readings, "Read as") if len(answers) > 1 else _read_as(answers[0].reading)
    report = reporting.report(
        [(answer.name, answer.die) for answer in answers],
        lead=[lead],
        notes=list(dict.fromkeys(note for answer in answers for note in answer.notes)),
        questions={answer.name for answer in answers if answer.question},
    )

    def results() -> Iterator[Record]:
        for answer, result in zip(answers, report.results(), strict=True):
            yield {"name": answer.name, "reading": answer.reading, **result}

    working = [block for answer in answers for block in answer.working]
    return replace(report, blocks=[*report.blocks, *working], results=results)


def _read_as(reading: str) -> Text:
    return Text(f"Read as: {reading}.")


def sample_report(sample: "SampledRolls", question: bool, marks: Set[str]) -> Report:
    return Report(
        _sample_headline(sample, question),
        [_read_as(sample.reading), *_rolls(sample, question, marks), _totals_chart(sample)],
        f"Rolled at random. To get these rolls again, pass --seed {sample.seed}.",
        results=lambda: [_sample_result(sample)],
        rows=lambda: (
            {"name": sample.name, "roll": number, "total": roll.total, "shown": roll.shown}
            for number, roll in enumerate(sample.rolls, 1)
        ),
        notes=sample.notes,
    )


def _sample_headline(sample: "SampledRolls", question: bool) -> str:
    name, totals = sample.name.strip(), sample.totals
    if len(totals) == 1:
        yes_or_no = "happened" if totals[0] else "did not happen"
        return f"{name} {yes_or_no if question else f'rolled {outcome_text(totals[0])}'}."
    rolls = count_of(len(totals), "roll")
    if question:
        return f"{name} happened in {figure(sum(totals))} of {rolls}."
    low, high = outcome_text(min(totals)), outcome_text(max(totals))
    mean = figure(Fraction(sum(totals), len(totals)))
    return f"In {rolls}, {name} averaged {mean}, with a lowest of {low} and a highest of {high}."


def _rolls(sample: "SampledRolls", question: bool, marks: Set[str]) -> Iterator[Block]:
    def result(roll: "SampledRoll") -> str:
        return ("yes" if roll.total else "no") if question else outcome_text(roll.total)

    shown = sample.rolls[:_ROLLS_SHOWN]
    rows: list[list[Cell]] = [[n, result(roll), roll.shown] for n, roll in enumerate(shown, 1)]
    yield Table("", ["Roll", "Result", "Dice"], rows)
    if len(sample.rolls) > len(shown):
        yield Text(f"Those are the first {len(shown)} rolls; --csv and --json give them all.")
    if marks:
        yield Text(f"Key: {'; '.join(_LEGEND[m] for m in _LEGEND if m in marks)}.", "quiet")


def _totals_chart(sample: "SampledRolls") -> Chart:
    counts = sorted(Counter(sample.totals).items())
    title = f"{count_of(len(sample.rolls), 'roll')} of {sample.name.strip()}"
    return Chart(title, Axis("Total"), Axis("Times rolled"), [Series(sample.name, counts)])


def _sample_result(sample: "SampledRolls") -> Record:
    return {
        "name": sample.name,
        "reading": sample.reading,
        "seed": sample.seed,
        "totals": list(sample.totals),
        "rolls": [_roll_result(roll) for roll in sample.rolls],
    }


def _roll_result(roll: "SampledRoll") -> Record:
    dice = [
        {"die": die.die, "faces": list(die.faces), "value": die.value, "marks": list(die.marks)}
        for die in roll.dice
    ]
    return {"total": roll.total, "shown": roll.shown, "dice": dice}
