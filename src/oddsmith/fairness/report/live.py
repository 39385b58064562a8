"""The report of a live test, and the line that follows each roll."""

from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.live.watch import Live
from oddsmith.fairness.report.faces import face_tables
from oddsmith.fairness.report.phrases import (
    face_records,
    faces_off,
    furthest,
    range_text,
    record_of,
)
from oddsmith.report.figures import figure, percent
from oddsmith.report.model import Axis, Band, Block, Chart, Guide, Report, Series, Text
from oddsmith.report.words import count_of

_CHARTED_FACES = 120


def report(live: Live) -> Report:
    blocks: list[Block] = [Text(_evidence(live))]
    if live.rolls:
        blocks += [face_tables(live.faces, live.alpha, flagged=live.caught_at is not None)]
    blocks += [_evidence_chart(live)]
    blocks += [_chance_chart(live)] if len(live.faces) <= _CHARTED_FACES else []
    measured = {"faces": face_records(live.faces), "notation": live.notation}
    return Report(
        _headline(live),
        blocks,
        "A mixture e-value, worked out in full after every roll. However often you look, and"
        " whenever you stop, an honest die is accused at most"
        f" {percent(live.alpha, 4)} of the time.",
        results=lambda: [record_of(live, "history") | measured],
    )


def status(live: Live) -> str:
    """One line for a terminal."""
    state = {
        "undecided": "no proof of bias",
        "fair": "FAIR",
        "biased": "BIASED",
        "slightly_biased": "SLIGHTLY BIASED",
    }[live.verdict]
    return (
        f"{count_of(live.rolls, 'roll')}: {state}; evidence {figure(live.evidence, 1)}"
        f" of {figure(live.evidence_needed, 1)}; a face could be off by"
        f" {range_text(live.least_share, live.most_share)}"
    )


def _headline(live: Live) -> str:
    if not live.rolls:
        return f"There are no rolls of this {live.die} yet."
    rolls = count_of(live.rolls, "roll")
    near = f"every face is within {percent(live.tolerance, 4)} of its fair share"
    return {
        "fair": f"This {live.die} is fair: {rolls} show that {near}.",
        "slightly_biased": f"This {live.die} is slightly biased: the bias is real, but {near}.",
        "biased": f"This {live.die} is biased: the evidence was enough by roll"
        f" {live.caught_at or 0:,}.",
        "undecided": f"This {live.die} passes so far, but after {rolls} a face could still be"
        f" getting {furthest(live.least_share, live.most_share)}.",
    }[live.verdict]


def _evidence(live: Live) -> str:
    words = (
        f"The evidence of bias stands at {figure(live.evidence, 1)}. It starts at 1, tends to fall"
        f" for an honest die, and shows bias if it ever reaches {figure(live.evidence_needed, 1)}."
    )
    return words if live.caught_at is None else f"{words} {faces_off(live.faces)}".strip()


def _evidence_chart(live: Live) -> Chart:
    return Chart(
        "The evidence of bias, roll by roll",
        Axis("Rolls"),
        Axis("Evidence", log=True),
        [Series("Evidence", live.history, "line")],
        guides=[Guide("Enough to show a bias", live.evidence_needed)],
    )


def _chance_chart(live: Live) -> Chart:
    named = [(outcome_text(face.face), face) for face in live.faces]
    seen = [(name, face.count / live.rolls) for name, face in named] if live.rolls else []
    fair = [(name, face.chance) for name, face in named]
    return Chart(
        "What each face's chance could be",
        Axis("Face"),
        Axis("Chance", percent=True),
        [Series("So far", seen, "point"), Series("An honest die", fair, "point")],
        Band("Not yet ruled out", [(name, face.low, face.high) for name, face in named]),
    )
