"""The report on several dice."""

from collections.abc import Iterator, Sequence

from oddsmith.advice import Option
from oddsmith.fairness.holm import rejects
from oddsmith.fairness.report import one
from oddsmith.fairness.report.order import order_of_many
from oddsmith.fairness.report.phrases import confidence, p_figure, range_text, roughly
from oddsmith.fairness.verdicts import Verdict
from oddsmith.report.figures import Figure, figure, percent
from oddsmith.report.model import Block, Bullets, Cell, More, Table, Text, Verbatim
from oddsmith.report.words import listing

_NAMED_DICE = 4
_DETAILED_DICE = 12
_BRIEF_DICE, _BRIEF_FAULTS = 11, 3
_CHARTED_DICE = 6
_LONGEST_NOTATION = 300


def headline(ranked: Sequence[Verdict]) -> str:
    clauses = []
    for word, singular, plural in (
        ("biased", "is biased", "are biased"),
        ("slightly_biased", "is slightly biased", "are slightly biased"),
        ("fair", "is fair", "are fair"),
        ("undecided", "passes the standard test", "pass the standard test"),
    ):
        if names := [verdict.name for verdict in ranked if verdict.verdict == word]:
            clause = f"{len(names):,} {singular if len(names) == 1 else plural}"
            clause = f"all {plural}" if len(names) == len(ranked) else clause
            if word == "undecided":
                clause += ", though on too few rolls to rule out a bias"
            elif word != "fair" and len(names) <= min(_NAMED_DICE, len(ranked) - 1):
                clause += f" ({listing(names)})"
            clauses.append(clause)
    return f"Of {len(ranked):,} dice, {listing(clauses)}."


def blocks(ranked: Sequence[Verdict]) -> Iterator[Block]:
    yield _ranking(ranked)
    if lucky := [v.name for v in ranked if rejects(v.p_value, v.alpha) and not one.is_rejected(v)]:
        yield Text(
            f"{listing(lucky[:_DETAILED_DICE])} would fail if tested alone, but among"
            f" {len(ranked):,} dice luck does that too. To be sure, test again on fresh rolls."
        )
    failed = [verdict for verdict in ranked if one.is_rejected(verdict)][:_DETAILED_DICE]
    if faults := [f"{verdict.name}: {one.culprits(verdict)}" for verdict in failed]:
        brief = Bullets(faults[:_BRIEF_FAULTS], "What is wrong")
        yield More([Bullets(faults, brief.title)], [brief])
    yield More([_effects(ranked)])
    yield from order_of_many(ranked)
    measured = [v for v in failed if v.notation and len(v.notation) <= _LONGEST_NOTATION]
    if measured:
        lines = "\n".join(f"  {verdict.name}: {verdict.notation}" for verdict in measured)
        yield More([Verbatim(lines, "As measured, to use wherever dice are typed")])
    yield Text(f"For one die's faces, pick it with {Option('column', ranked[0].name)}.", "quiet")
    yield from map(one.chart, ranked[:_CHARTED_DICE])


def _ranking(ranked: Sequence[Verdict]) -> Table:
    mixed = len({verdict.die for verdict in ranked}) > 1
    rows: list[list[Cell]] = [
        [
            verdict.name,
            verdict.verdict.replace("_", " "),
            *[verdict.die] * mixed,
            verdict.rolls,
            Figure(verdict.chi_square),
            p_figure(verdict.p_value),
            p_figure(verdict.p_adjusted),
        ]
        for verdict in ranked
    ]
    return Table(
        "Most suspect first" + f" (each is a {ranked[0].die})" * (not mixed),
        ["Name", "Verdict", *["Die"] * mixed, "Rolls", "Chi-square", "p-value", "Corrected"],
        rows,
        "The p-value is how often an honest die strays this far. Corrected allows for testing"
        f" {len(ranked):,} dice at once, and fails a die at {figure(ranked[0].alpha, 4)} or less.",
        brief=_BRIEF_DICE,
        topic="verdicts",
    )


def _effects(ranked: Sequence[Verdict]) -> Table:
    rows: list[list[Cell]] = [
        [
            verdict.name,
            range_text(verdict.least_share, verdict.most_share),
            Figure(verdict.impact.mean_shift, signed=True) if verdict.impact else None,
            one.bound_text(verdict.impact) if verdict.impact else None,
            roughly(verdict.more_rolls) if verdict.more_rolls else "",
        ]
        for verdict in ranked
    ]
    headers = ["Name", "A face could be off by", "Shift in average", "Targets off by at most"]
    return Table(
        "Does it matter, and what could be hiding?",
        [*headers, "More rolls to settle"],
        rows,
        f"Each die's ranges hold with {confidence(ranked[0].alpha)}. To settle is to show every"
        f" face of an honest die within {percent(ranked[0].tolerance, 4)} of its fair share.",
    )
