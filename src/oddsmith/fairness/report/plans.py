"""The report of `plan`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from oddsmith.advice import Analysis, Option
from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.plans import Plan, Plans, Question
from oddsmith.fairness.power import LONGEST_EXACT_SEARCH
from oddsmith.fairness.report.phrases import method_text, record_of, share_text
from oddsmith.report.figures import Figure, Percent, figure, percent
from oddsmith.report.model import (
    Axis,
    Bar,
    Block,
    Cell,
    Chart,
    Guide,
    More,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of, listing, spans

_NAMED_FACES = 8
_BRIEF_CURVE = 14


def report(result: Plans) -> Report:
    plans, question, wanted = result.items, result.question, result.wanted
    blocks = _one(plans[0], question) if len(plans) == 1 else _several(plans, question, wanted)
    return Report(
        _headline(plans, question, wanted),
        [*blocks, _chart(plans, None if question == "power" else wanted)],
        _method(plans),
        results=lambda: map(_record, plans),
        notes=result.notes,
    )


def report_of_one(plan: Plan) -> Report:
    return report(Plans((plan,), "power", Fraction(4, 5)))


def bias_in_words(plan: Plan) -> str:
    """`20 gets twice its fair share`, to follow `whose`."""
    by_factor = sorted(plan.bias.factors.items(), key=lambda pair: -pair[1])
    clauses = []
    for factor, pairs in groupby(by_factor, lambda pair: pair[1]):
        faces = [face for face, _ in pairs]
        whole = [face for face in faces if isinstance(face, int)]
        named = spans(whole, "and") if whole == faces else listing(map(outcome_text, faces))
        several = len(faces) > 1
        if not factor:
            clauses.append(f"{named} never come{'' if several else 's'} up")
        else:
            share = "its fair share" if factor == 1 else share_text(float(factor))
            share = f"get {share.replace('its', 'their')}" if several else f"gets {share}"
            clauses.append(f"{named} {share}")
    return listing(clauses) if len(clauses) <= _NAMED_FACES else "faces are biased as given"


def _headline(plans: Sequence[Plan], question: Question, wanted: Fraction) -> str:
    plan, sure = plans[0], f"{percent(wanted, 4)} likely to catch"
    rolls, die = count_of(plan.rolls, "roll"), f"a {plan.die} whose {bias_in_words(plan)}"
    if question in ("rolls", "table"):
        fewest = plan.exact and plan.rolls <= LONGEST_EXACT_SEARCH
        return f"It takes {'' if fewest else 'about '}{rolls} to be {sure} {die}."
    if not plan.size:
        return (
            f"A test of {rolls} can catch nothing: an honest {plan.die} gives even the most"
            f" lopsided counts more than {percent(plan.alpha, 4)} of the time."
        )
    if question == "power":
        return f"A test of {rolls} is {percent(plan.power)} likely to catch {die}."
    if not plan.smallest:
        return f"A test of {rolls} is too short to be {sure} any one bad face of a {plan.die}."
    return f"The smallest bias that a test of {rolls} is {sure} is {die}."


def _one(plan: Plan, question: Question) -> Iterator[Block]:
    name, steady, average, limit = _totals(plan)
    yield Table(
        "",
        ["", "", ""],
        [
            ["Rolls", plan.rolls, ""],
            ["Power", Percent(plan.power), "how often the biased die is caught"],
            ["False alarms", Percent(plan.size), "how often an honest die is accused"],
            [name, Figure(steady), f"from the bias alone; {figure(average)} on average with luck"],
            [f"{name} limit", Figure(limit), "the hand method fails a die above this"],
        ],
    )
    if question == "rolls":
        yield Text(
            "Counts are whole numbers, so power rises in a saw-tooth, and a few more rolls can give"
            " slightly less. Decide the number before you start: stopping when the result looks bad"
            f" accuses honest dice, unless you use {Analysis('fair', (Option('live', True),))}."
        )
    rows: list[list[Cell]] = [[rolls, Percent(power, 1), Bar(power)] for rolls, power in plan.curve]
    curve = Table("With other numbers of rolls", ["Rolls", "Caught", ""], rows)
    telling = [row for row, (_, power) in zip(rows, plan.curve, strict=True) if 0.1 < power < 0.999]
    shown = replace(curve, rows=telling[-_BRIEF_CURVE:])
    yield curve if len(rows) <= _BRIEF_CURVE else More([curve], [shown] if telling else [])


def _several(plans: Sequence[Plan], question: Question, wanted: Fraction) -> Iterator[Block]:
    name = _totals(plans[0])[0]
    rows: list[list[Cell]] = [
        [
            plan.name,
            bias_in_words(plan) + " (the least that is caught)" * plan.smallest,
            *([plan.rolls] if question == "table" else []),
            Percent(plan.power, 1),
            Figure(_totals(plan)[1], 1),
            Figure(_totals(plan)[3], 1),
        ]
        for plan in plans
    ]
    headers = ["Bias", "Meaning", *["Rolls"] * (question == "table"), "Caught", name, "Limit"]
    caption = f"{name} is what the bias alone gives, before luck adds more."
    if question == "table":
        title = f"The rolls that catch each bias {percent(wanted, 4)} of the time"
        yield Table(title, headers, rows, f"{caption} Name your own with {Option('bias')}.")
        yield _shorter_tests(plans)
    else:
        alarms = f"An honest die is accused {percent(plans[0].size, 2)} of the time."
        yield Table("What this test catches", headers, rows, f"{caption} {alarms}")


def _shorter_tests(plans: Sequence[Plan]) -> Table:
    curves = [dict(plan.curve) for plan in plans]
    plotted = {rolls for plan in plans for rolls, _ in plan.curve if rolls != plan.rolls}
    rows: list[list[Cell]] = [
        # A curve stops once it is as good as certain.
        [rolls, *(Percent(min(0.9999, curve.get(rolls, 1)), 0) for curve in curves)]
        for rolls in sorted(plotted)
        if str(rolls).rstrip("0") in ("1", "2", "5")
    ]
    return Table("How often each is caught", ["Rolls", *(plan.name for plan in plans)], rows)


def _totals(plan: Plan) -> tuple[str, Fraction, Fraction, float]:
    if plan.sse is None or plan.sse_average is None or plan.sse_limit is None:
        return "Chi-square", plan.chi_square, plan.chi_square_average, plan.chi_square_limit
    return "SSE", plan.sse, plan.sse_average, plan.sse_limit


def _chart(plans: Sequence[Plan], wanted: Fraction | None) -> Chart:
    guides = [Guide(f"{percent(wanted, 4)} wanted", wanted)] if wanted else []
    if len({plan.rolls for plan in plans}) == 1:
        guides.append(Guide(count_of(plans[0].rolls, "roll"), plans[0].rolls, "x"))
    return Chart(
        f"The chance of catching a biased {plans[0].die}",
        Axis("Rolls", log=True),
        Axis("Chance of being caught", percent=True),
        [Series(bias_in_words(plan), plan.curve, "line") for plan in plans],
        guides=guides,
    )


def _method(plans: Sequence[Plan]) -> str:
    worst = max(plans, key=lambda plan: (not plan.exact, plan.error))
    rough = [plan.name for plan in plans if not plan.exact]
    some = 0 < len(rough) < len(plans)
    how = method_text(worst.method, worst.error, worst.seed)
    return (
        f"The test fails a die when its exact p-value is {percent(worst.alpha, 4)} or less. Power"
        f" and false alarms{f' for {listing(rough)}' if some else ''} are {how}"
        f"{'; the rest are exact' if some else ''}. Points on the power curve are approximate"
        " where the rolls are many."
    )


def _record(plan: Plan) -> Record:
    curve = [{"rolls": rolls, "power": power} for rolls, power in plan.curve]
    return record_of(plan, "bias") | {"curve": curve}
