"""The report on several dice."""

from collections.abc import Iterator, Sequence

from oddsmith.fairness.holm import rejects
from oddsmith.fairness.report import one
from oddsmith.fairness.report.order import order_of_many
from oddsmith.fairness.report.phrases import confidence, p_figure, range_text, roughly
from oddsmith.fairness.verdicts import Verdict
from oddsmith.report.figures import Figure, percent
from oddsmith.report.model import Block, Bullets, Cell, Table, Text, Verbatim
from oddsmith.report.words import listing

_NAMED_DICE = 4
_DETAILED_DICE = 12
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
    if failed:
        yield Bullets([f"{v.name}: {one.culprits(v)}" for v in failed], "What is wrong")
    yield _effects(ranked)
    yield from order_of_many(ranked)
    measured = [v for v in failed if v.notation and len(v.notation) <= _LONGEST_NOTATION]
    if measured:
        lines = "\n".join(f"  {verdict.name}: {verdict.notation}" for verdict in measured)
        yield Verbatim(lines, "As measured, to paste into odds, roll() or --base")
    yield Text(
        "For one die's faces and targets, pick it with --column NAME, or use --json.", "quiet"
    )
    yield from map(one.chart, ranked[:_CHARTED_DICE])


def _ranking(ranked: Sequence[Verdict]) -> Table:
    rows: list[list[Cell]] = [
        [
            verdict.name,
            verdict.die,
            verdict.rolls,
            Figure(verdict.chi_square),
            p_figure(verdict.p_value),
            p_figure(verdict.p_adjusted),
            verdict.verdict.replace("_", " "),
        ]
        for verdict in ranked
    ]
    return Table(
        "Most suspect first",
        ["Name", "Die", "Rolls", "Chi-square", "p-value", "Corrected", "Verdict"],
        rows,
        "The p-value is how often an honest die strays this far. Corrected allows for testing"
        f" {len(ranked):,} dice at once, and fails a die at {percent(ranked[0].alpha, 4)} or less.",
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
