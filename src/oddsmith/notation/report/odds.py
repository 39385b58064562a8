"""The report of `odds`: one roll, several side by side, or the places of a pool."""

from collections.abc import Iterator
from dataclasses import replace

from oddsmith.dice.report import dice as reporting
from oddsmith.inputs.sweeps import settings_name
from oddsmith.notation.compare import Comparison, RollOdds
from oddsmith.notation.report.records import labels, read_as, roll_record, shown_name
from oddsmith.report.figures import figure
from oddsmith.report.model import Record, Report
from oddsmith.report.words import listing

_PLACES_NAMED = 10
_LINE = 95  # characters


def roll_report(answer: RollOdds) -> Report:
    return comparison_report(Comparison((answer,)))


def comparison_report(comparison: Comparison) -> Report:
    if comparison.sweep:
        from oddsmith.notation.report.sweeps import sweep_report

        return sweep_report(comparison)
    answers = comparison.items
    is_ranked = answers[0].rank is not None
    names = labels(answers)
    named = [(shown_name(answer, names), answer.die) for answer in answers]
    questions = {shown_name(answer, names) for answer in answers if answer.question}
    notes = list(dict.fromkeys(note for answer in answers for note in answer.notes))
    remarks = [*notes, *(line for doubt in comparison.doubts for line in str(doubt).splitlines())]
    readings = {f"{names[answer.text]}: {answer.reading}" for answer in answers}
    report = reporting.report(
        named,
        lead=[read_as(answers)],
        notes=notes,
        reserved=len(remarks) + sum((len(line) + 10) // _LINE for line in [*remarks, *readings]),
        questions=questions,
        percentile=[100 * share for share in comparison.percentile.values()],
        contest=not is_ranked,  # the places of one pool are not rolled against each other
    )
    headline, settings = report.headline, answers[0].settings
    if is_ranked and len(names) == 1 < len(answers) <= _PLACES_NAMED:
        means = listing(figure(answer.die.mean) for answer in answers)
        headline = f"{names[answers[0].text]}, from its highest place down, averages {means}."
    if settings:
        headline = f"{headline.removesuffix('.')}, with {settings_name(settings)}."

    def results() -> Iterator[Record]:
        return map(roll_record, answers, report.results())

    working = [block for answer in answers for block in answer.working]
    return replace(
        report,
        headline=headline,
        blocks=[*report.blocks, *working],
        results=results,
        rows=lambda: reporting.rows([(answer.name, answer.die) for answer in answers]),
    )
