"""The whole report of `fair`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from oddsmith.advice import Option
from oddsmith.fairness.report import many, one
from oddsmith.fairness.report.phrases import face_records, method_text, record_of
from oddsmith.fairness.report.working import working
from oddsmith.fairness.tails.choice import SMALLEST
from oddsmith.fairness.verdicts import Verdict, Verdicts
from oddsmith.report.model import Block, Bullets, More, Record, Report, Table
from oddsmith.report.words import listing
from oddsmith.rolls.reading import TableReading

_NAMED_DICE = 2
_USES = {
    "rolls": "rolls",
    "counts": "counts",
    "faces": "the faces counted",
    "by": "which die",
    "ignored": "left out",
}


def report(verdicts: Verdicts) -> Report:
    ranked = sorted(verdicts, key=lambda verdict: verdict.rank)
    if len(ranked) == 1:
        headline, blocks = one.headline(ranked[0]), list(one.blocks(ranked[0]))
    else:
        headline, blocks = many.headline(ranked), list(many.blocks(ranked))
    return Report(
        headline,
        [*blocks, *_reading(verdicts), *(_workings(ranked) if verdicts.explain else ())],
        _method(ranked),
        results=lambda: (_record(verdict, verdicts.reading) for verdict in verdicts),
        rows=lambda: map(_row, verdicts),
        notes=verdicts.notes,
    )


def report_of_one(verdict: Verdict) -> Report:
    return report(Verdicts((verdict,)))


def _reading(verdicts: Verdicts) -> Iterator[Block]:
    tables = [
        Table(
            f"How {table.file}{f', sheet {table.sheet},' * bool(table.sheet)} was read",
            ["Column", "Read as", "Die", "First values"],
            [[c.name, _USES[c.role], c.die, ", ".join(c.values)] for c in table.columns],
            f"Correct it with {Option('column')}, {Option('by')}, {Option('ignore')},"
            f" {Option('faces')}, {Option('read_as')} or {Option('die', {'NAME': 'DIE'})}.",
            topic="reading",
        )
        for table in verdicts.reading
        if len(table.columns) > 1
    ]
    yield from [More(tables)] if tables else []


def _workings(ranked: Sequence[Verdict]) -> Iterator[Block]:
    for verdict in ranked:
        yield Bullets([], "The test by hand" + f": {verdict.name}" * (len(ranked) > 1))
        yield from working(verdict)


def _method(ranked: Sequence[Verdict]) -> str:
    test = "Pearson's chi-square test" + ", with Holm's correction" * (len(ranked) > 1) + "."
    if len(ranked) == 1:
        return f"{test} The p-value is {_how(ranked[0])}."
    rough = [verdict for verdict in ranked if not verdict.exact]
    sentences = [f"The p-value of {verdict.name} is {_how(verdict)}." for verdict in rough]
    if len(sentences) > _NAMED_DICE:
        methods = listing(sorted({verdict.method for verdict in rough}))
        errors = f"for each error, see {Option('json', True)}"
        sentences = [f"{len(rough):,} p-values are approximate ({methods}); {errors}."]
    if len(rough) < len(ranked):
        every = "The other p-values are" if rough else "The p-values are"
        sentences.append(f"{every} exact, from the multinomial distribution.")
    return " ".join([test, *sentences])


def _how(verdict: Verdict) -> str:
    if verdict.p_value == SMALLEST == verdict.p_error:
        return "too small for a computer's decimals, so an upper bound is given"
    how = method_text(verdict.method, verdict.p_error, verdict.seed)
    return how if verdict.exact else f"{how}; the exact one is too much work"


def _row(verdict: Verdict) -> dict[str, object]:
    impact = dict.fromkeys(("mean", "mean_shift", "mean_shift_error", "target_bound"))
    return (
        record_of(verdict, "faces", "impact", "order", "honest")
        | (record_of(verdict.impact, "targets") if verdict.impact else impact)
        | {"notation": verdict.notation}
    )


def _record(verdict: Verdict, tables: Sequence[TableReading]) -> Record:
    own = [table for table in tables if verdict.name in table.dice]
    return _row(verdict) | {
        "faces": face_records(verdict.faces),
        "targets": list(map(record_of, verdict.impact.targets)) if verdict.impact else None,
        "order": None if verdict.order is None else list(map(asdict, verdict.order)),
        "reading": [asdict(table) for table in own or tables],
    }
