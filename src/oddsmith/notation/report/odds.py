"""The report of `odds`: one roll, several side by side, or the places of a pool."""

from collections.abc import Iterator
from dataclasses import replace

from oddsmith.dice.report import dice as reporting
from oddsmith.inputs.sweeps import settings_name
from oddsmith.notation.compare import Comparison, RollOdds
from oddsmith.notation.report.records import read_as, roll_record
from oddsmith.report.figures import figure
from oddsmith.report.model import Record, Report
from oddsmith.report.words import listing

_PLACES_NAMED = 10


def roll_report(answer: RollOdds) -> Report:
    return comparison_report(Comparison((answer,)))


def comparison_report(comparison: Comparison) -> Report:
    if comparison.sweep:
        from oddsmith.notation.report.sweeps import sweep_report

        return sweep_report(comparison)
    answers = comparison.items
    is_ranked = answers[0].rank is not None
    named = [(answer.name, answer.die) for answer in answers]
    questions = {answer.name for answer in answers if answer.question}
    report = reporting.report(
        named,
        lead=[read_as(answers)],
        notes=list(dict.fromkeys(note for answer in answers for note in answer.notes)),
        questions=questions,
        percentile=[100 * share for share in comparison.percentile.values()],
        contest=not is_ranked,  # the places of one pool are not rolled against each other
    )
    headline = report.headline
    if is_ranked and 1 < len(answers) == answers[-1].rank <= _PLACES_NAMED:
        means = listing(figure(answer.die.mean) for answer in answers)
        headline = (
            f"From highest to lowest, {reporting.short_name(answers[0].text)} averages {means}."
        )
    if settings := answers[0].settings:
        headline = f"With {settings_name(settings)}: {headline}"

    def results() -> Iterator[Record]:
        return map(roll_record, answers, report.results())

    working = [block for answer in answers for block in answer.working]
    return replace(report, headline=headline, blocks=[*report.blocks, *working], results=results)
