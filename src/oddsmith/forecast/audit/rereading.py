"""A log that fails is read in the other plausible ways, so that no guess decides the verdict."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from oddsmith.advice import Alternative, Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.audit.blocks import LogFile
from oddsmith.forecast.audit.columns import NONE, ColumnNames, LogLayout, find_layout
from oddsmith.forecast.audit.headings import names_input
from oddsmith.forecast.audit.judging import AuditQuestion, judged
from oddsmith.forecast.audit.log import DrawLog
from oddsmith.forecast.audit.results import Audit

_MOST_ROWS = 1_000_000  # a longer log is read once, and its doubts have to do
_MOST_STREAMS = 3


class _OtherReading(NamedTuple):
    """It holds `when` something is so. `choices` pick it, and then the first reading."""

    named: ColumnNames
    when: str
    choices: tuple[Alternative, Alternative]


def audited(file: LogFile, named: ColumnNames, question: AuditQuestion) -> Audit:
    def layout_by(names: ColumnNames) -> LogLayout:
        return find_layout(file.sheets, file.name, names, question.reader.expected)

    def passes(names: ColumnNames) -> bool:
        try:
            return judged(DrawLog(file, layout_by(names)), question).verdict == "consistent"
        except OddsmithError:
            return False

    def refuse_if_another_passes() -> None:
        for other in _other_readings(layout, named) if file.rows_to_come < _MOST_ROWS else ():
            if passes(other.named):
                problem = f"{file.name} fits {question.reader.name} only if {other.when}."
                raise OddsmithError(f"{problem} Say which is meant.", alternatives=other.choices)

    layout = layout_by(named)
    try:
        found = judged(DrawLog(file, layout), question)
    except OddsmithError as error:
        if error.option in ("sort", "player"):  # the count may start again with each session
            refuse_if_another_passes()
        raise
    # Any regrouping can tip a near thing, or hide the one player whose odds are off.
    is_one_player = found.verdict == "differs" and found.findings[0].topic == "player"
    if found.p_value < question.alpha / 10 and not is_one_player:
        refuse_if_another_passes()
    return found


def _other_readings(layout: LogLayout, named: ColumnNames) -> Iterator[_OtherReading]:
    players = tuple(map(layout.heading, layout.player))
    for stream in () if named.player else layout.streams[:_MOST_STREAMS]:
        apart = (*players, stream)
        yield _OtherReading(
            replace(named, player=apart),
            f"luck starts afresh with each {stream}",
            (
                Alternative("If it is meant to", (Option("player", apart),)),
                Alternative(
                    "If it should carry over, and the game loses it",
                    (Option("player", players or NONE),),
                ),
            ),
        )
    for name, at in layout.inputs.items():
        if name not in named.inputs and not names_input(heading := layout.heading(at), name):
            yield _OtherReading(
                replace(named, inputs={**named.inputs, name: NONE}),
                f"{heading} is not the {name} that each draw was given",
                (
                    Alternative("If it is not", (Option("inputs", {name: NONE}),)),
                    Alternative("If it is", (Option("inputs", {name: heading}),)),
                ),
            )
