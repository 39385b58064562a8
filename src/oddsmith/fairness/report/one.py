"""The report on one die."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from oddsmith.advice import Analysis, Option
from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.holm import rejects
from oddsmith.fairness.impact import Impact
from oddsmith.fairness.power import chance_of_passing
from oddsmith.fairness.report.faces import band_chart, face_tables
from oddsmith.fairness.report.order import order_blocks
from oddsmith.fairness.report.phrases import (
    confidence,
    faces_off,
    furthest,
    how_often,
    p_text,
    roughly,
    share_text,
)
from oddsmith.fairness.verdicts import Verdict, as_sse
from oddsmith.report.figures import Figure, Percent, figure, percent
from oddsmith.report.model import (
    Axis,
    Block,
    Bullets,
    Cell,
    Chart,
    More,
    Series,
    Table,
    Text,
    Verbatim,
)
from oddsmith.report.words import capital, count_of

_LISTED_TARGETS = 20
_LONGEST_NOTATION = 1000


def subject(verdict: Verdict) -> str:
    named = verdict.name != verdict.die
    return f"{verdict.name} ({verdict.die})" if named else f"This {verdict.die}"


def headline(verdict: Verdict) -> str:
    who, rolls = subject(verdict), count_of(verdict.rolls, "roll")
    near = f"every face is within {percent(verdict.tolerance, 4)} of its fair share"
    return {
        "fair": f"{who} is fair: it passes the standard test, and {rolls} show that {near}.",
        "slightly_biased": f"{who} is slightly biased: {rolls} show a real bias, but {near}.",
        "biased": f"{who} is biased: in {rolls} an honest die strays this far"
        f" {'only ' * (verdict.p_value >= 1e-12)}{how_often(verdict.p_value)}.",
        "undecided": f"{who} passes the standard test, but after {rolls} a face could still be"
        f" getting {furthest(verdict.least_share, verdict.most_share)}.",
    }[verdict.verdict]


def blocks(verdict: Verdict) -> Iterator[Block]:
    yield _figures(verdict)
    if findings := list(_findings(verdict)):
        yield Text(" ".join(findings))
    if verdict.faces:
        yield face_tables(verdict.faces, verdict.alpha, flagged=is_rejected(verdict))
    yield chart(verdict)
    if verdict.impact:
        yield from _impact(verdict, verdict.impact)
    yield from order_blocks(verdict)
    if verdict.notation:
        yield More(list(_measured(verdict, verdict.notation)))


def is_rejected(verdict: Verdict) -> bool:
    return verdict.verdict in ("biased", "slightly_biased")


def total_and_limit(verdict: Verdict) -> tuple[str, Fraction, float]:
    """What the hand method adds up for this die, its value and its limit."""
    if verdict.sse is None or verdict.sse_limit is None:
        return "Chi-square", verdict.chi_square, verdict.chi_square_limit
    return "SSE", verdict.sse, verdict.sse_limit


def chart(verdict: Verdict) -> Chart:
    if verdict.faces:
        return band_chart(verdict.name, verdict.faces, verdict.alpha)
    _, total, limit = total_and_limit(verdict)
    usual = as_sse(Fraction(len(verdict.honest.weights) - 1), verdict.honest, verdict.rolls)
    bars = [("An honest die's average", usual or 0), ("The limit", limit), ("Yours", total)]
    title = f"The SSE after {count_of(verdict.rolls, 'roll')} of a {verdict.die}"
    return Chart(title, Axis("Whose total"), Axis("SSE"), [Series("SSE", bars)])


def _figures(verdict: Verdict) -> Table:
    usual = len(verdict.honest.weights) - 1
    p_value: Cell = Figure(verdict.p_value, 3)
    if "<" in (text := p_text(verdict.p_value)):
        p_value = text.removeprefix("p ")
    rows: list[list[Cell]] = [
        [
            "Chi-square",
            Figure(verdict.chi_square),
            f"an honest die averages {usual:,}; the limit is {figure(verdict.chi_square_limit)}",
        ],
        ["p-value", p_value, f"an honest die strays this far {how_often(verdict.p_value)}"],
    ]
    if verdict.sse is not None and verdict.sse_limit is not None:
        words = f"the hand method's total; the limit is {figure(verdict.sse_limit)}"
        rows.insert(0, ["SSE", Figure(verdict.sse), words])
    return Table(f"Verdict: {verdict.verdict.replace('_', ' ')}", ["", "", ""], rows)


def _findings(verdict: Verdict) -> Iterator[str]:
    if (verdict.chi_square > verdict.chi_square_limit) != rejects(verdict.p_value, verdict.alpha):
        yield "The limit is only an approximation, and here the p-value overrules it."
    if verdict.verdict == "undecided":
        yield from _hiding(verdict)
    elif is_rejected(verdict) and verdict.faces:
        yield culprits(verdict)
    if verdict.verdict in ("fair", "slightly_biased"):
        yield f"At the very worst, a face gets {furthest(verdict.least_share, verdict.most_share)}."


def culprits(verdict: Verdict) -> str:
    if off := faces_off(verdict.faces):
        return off
    worst = max(verdict.faces, key=lambda face: (face.count - face.expected) ** 2 / face.expected)
    return (
        "No one face is clearly to blame; the counts as a whole are too uneven. The face that"
        f" strayed most is {outcome_text(worst.face)}, with {worst.count:,} against"
        f" {figure(worst.expected, 1)} expected."
    )


def _hiding(verdict: Verdict) -> Iterator[str]:
    yield "A pass is not proof."
    if passing := chance_of_passing(verdict.honest, verdict.rolls, verdict.alpha):
        bias, chance = passing
        [(face, factor)] = bias.factors.items()
        yield (
            f"A die whose {outcome_text(face)} gets {share_text(float(factor))} would pass a test"
            f" this long {how_often(chance)}."
        )
    yield (
        f"If this one is honest, about {roughly(verdict.more_rolls or 1)} more rolls would probably"
        f" show every face to be within {percent(verdict.tolerance, 4)} of its share. Catching a"
        f" large bias takes far fewer: see {Analysis('plan')}."
    )


def bound_text(impact: Impact) -> str:
    """The bound in points, rounded up so that it stays a bound."""
    scale = 1 if impact.target_bound >= 0.03 else 10 if impact.target_bound >= 0.003 else 1000
    return count_of(Fraction(ceil(100 * impact.target_bound * scale), scale), "point")


def _impact(verdict: Verdict, impact: Impact) -> Iterator[Block]:
    worst = max(impact.targets, key=lambda target: abs(target.measured - target.fair))
    effects = Bullets(
        [
            f"The average roll was {figure(impact.mean)}, against an honest"
            f" {figure(impact.mean - impact.mean_shift)}: a shift of"
            f" {Figure(impact.mean_shift, signed=True)}, give or take"
            f" {figure(impact.mean_shift_error)}.",
            f"No target's chance is off by more than {bound_text(impact)}, with"
            f" {confidence(verdict.alpha)}. The largest gap seen is for"
            f" {outcome_text(worst.target)} or more: {percent(worst.measured)} against"
            f" {percent(worst.fair)}.",
        ],
        "Does it matter?",
    )
    yield effects if is_rejected(verdict) else More([effects])
    stride = ceil(len(impact.targets) / _LISTED_TARGETS)
    rows: list[list[Cell]] = [
        [
            f"{outcome_text(t.target)}+",
            Percent(t.fair, 1),
            Percent(t.measured, 1),
            Figure(round(100 * (t.measured - t.fair), 1), 1, signed=True),
            f"{percent(t.low)} to {percent(t.high)}",
        ]
        for t in impact.targets[::stride]
    ]
    caption = "" if stride == 1 else f"One target in {stride} is shown."
    headers = ["Target", "Honest", "Measured", "Gap in points", "Could truly be"]
    yield More([Table("", headers, rows, caption)])


def _measured(verdict: Verdict, notation: str) -> Iterator[Block]:
    if len(notation) > _LONGEST_NOTATION:
        yield Text(f"The die as measured is `notation` in {Option('json', True)}.", "quiet")
        return
    yield Verbatim(f"  {notation}", "The die as measured, to use wherever dice are typed")
    if missing := sum(not face.count for face in verdict.faces):
        yield Text(
            f"{capital(count_of(missing, 'face'))} never came up, so it lacks them.", "quiet"
        )
