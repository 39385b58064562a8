"""The hand method, worked line by line on the user's own numbers."""

from collections.abc import Iterator
from fractions import Fraction

from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.holm import rejects
from oddsmith.fairness.report.one import is_rejected, total_and_limit
from oddsmith.fairness.report.phrases import how_often, p_text
from oddsmith.fairness.verdicts import Verdict
from oddsmith.report.figures import Figure, figure, percent
from oddsmith.report.model import Block, Cell, Table, Text
from oddsmith.report.words import count_of

_WORKED_FACES = 120
_SPELT_OUT_TERMS = 20
_ENOUGH_EXPECTED = 5


def working(verdict: Verdict) -> Iterator[Block]:
    yield Text(
        f"Step 1. Work out what an honest die would do. {_expectation(verdict)} No real die hits"
        " that exactly, so the question is whether yours missed by more than luck explains."
    )
    if verdict.faces:
        yield from _adding_up(verdict)
    else:
        yield Text(
            "Steps 2 to 4 you have done: take that number from each face's count, multiply each"
            f" gap by itself, and add. You got {figure(total_and_limit(verdict)[1])}."
        )
    yield Text(f"Step 5. Find the limit. {_limit(verdict)}")
    yield Text(f"Step 6. Compare. {_comparison(verdict)}")


def _expected(verdict: Verdict) -> list[Fraction]:
    die = verdict.honest
    return [Fraction(verdict.rolls * weight, die.total) for weight in die.weights.values()]


def _expectation(verdict: Verdict) -> str:
    rolls, die = count_of(verdict.rolls, "roll"), verdict.honest
    expected, sides = figure(_expected(verdict)[0]), len(die.weights)
    if verdict.sse is not None:
        return (
            f"With {rolls} shared among {sides:,} faces, each should come up about"
            f" {verdict.rolls:,} / {sides:,} = {expected} times."
        )
    face, weight = next(iter(die.weights.items()))
    return (
        f"These faces are not equally likely, so each gets its own share of the {rolls}."
        f" Face {outcome_text(face)} has {figure(weight)} of the {figure(die.total)} ways, so it"
        f" should come up about {verdict.rolls:,} x {figure(weight)} / {figure(die.total)} ="
        f" {expected} times."
    )


def _adding_up(verdict: Verdict) -> Iterator[Block]:
    equal, expected = verdict.sse is not None, _expected(verdict)
    gaps = [face.count - due for face, due in zip(verdict.faces, expected, strict=True)]
    terms = [gap**2 / (1 if equal else due) for gap, due in zip(gaps, expected, strict=True)]
    first, gap = verdict.faces[0], figure(gaps[0])
    yield Text(
        "Step 2. Find each face's gap: its count, less what was expected. Use the counts, not the"
        f" numbers rolled. Face {outcome_text(first.face)} came up {count_of(first.count, 'time')},"
        f" so its gap is {first.count:,} - {figure(expected[0])} = {gap}."
    )
    scaling = (
        " Then divide by what was expected, since a rare face has less room to wander:"
        f" {figure(gaps[0] ** 2)} / {figure(expected[0])} = {figure(terms[0])}."
    )
    yield Text(
        "Step 3. Multiply each gap by itself. That loses the minus signs, so that too many and too"
        f" few cannot cancel, and it makes big gaps count most: {gap} x {gap} ="
        f" {figure(gaps[0] ** 2)}.{'' if equal else scaling}"
    )
    rows: list[list[Cell]] = [
        [
            outcome_text(f.face),
            f.count,
            due,
            Figure(gap, signed=True),
            gap**2,
            *[term] * (not equal),
        ]
        for f, due, gap, term in zip(verdict.faces[:_WORKED_FACES], expected, gaps, terms)  # noqa: B905
    ]
    headers = ["Face", "Count", "Expected", "Gap", "Gap x gap", *["Over expected"] * (not equal)]
    left = len(terms) - len(rows)
    yield Table("", headers, rows, f"And so on for {count_of(left, 'more face')}." if left else "")
    spelt = " + ".join(map(figure, terms)) + " = " if len(terms) <= _SPELT_OUT_TERMS else ""
    name = "the SSE, the sum of squared errors" if equal else "the chi-square"
    yield Text(
        f"Step 4. Add up the last column: {spelt}{figure(sum(terms))}. This is called {name}. A"
        " perfect match gives 0, and the more lopsided the counts, the larger it gets."
    )


def _limit(verdict: Verdict) -> str:
    table = (
        f"For {len(verdict.honest.weights):,} different faces, statisticians' tables give the"
        f" number {figure(verdict.chi_square_limit, 3)}"
    )
    meaning = f"An honest die goes over it only about {percent(verdict.alpha, 4)} of the time."
    if verdict.sse_limit is None:
        return f"{table}, and that is the limit. {meaning}"
    return (
        f"{table}. Multiply it by the expected count: {figure(verdict.chi_square_limit, 3)} x"
        f" {figure(_expected(verdict)[0])} = {figure(verdict.sse_limit)}. The limit grows with the"
        f" rolls, so work it out afresh each time. {meaning}"
    )


def _comparison(verdict: Verdict) -> str:
    _, total, limit = total_and_limit(verdict)
    over = total > limit
    outcome = (
        "fails: luck is a poor explanation for gaps this large."
        if over
        else "passes: luck could explain these gaps. That is not proof that it is fair, since a"
        " small bias hides among them."
    )
    sentences = [
        f"{figure(total)} is {'over' if over else 'not over'} the limit of {figure(limit)}, so by"
        f" hand the die {outcome}"
    ]
    if min(_expected(verdict)) < _ENOUGH_EXPECTED:
        sentences.append("The table is rough when a face is expected fewer than 5 times, as here.")
    sentences.append(
        f"The verdict needs no table: an honest die gets a total this large or larger"
        f" {how_often(verdict.p_value)} ({p_text(verdict.p_value)}), and the die fails when that is"
        f" {percent(verdict.alpha, 4)} or less."
    )
    if rejects(verdict.p_value, verdict.alpha) and not is_rejected(verdict):
        sentences.append("This one is let off because so many dice were tested at once.")
    return " ".join(sentences)
