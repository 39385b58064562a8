"""A game's log against its design."""

from contextlib import suppress
from typing import TYPE_CHECKING

from oddsmith.errors import OddsmithError
from oddsmith.web.answers.randomizers import randomizers_of
from oddsmith.web.call import LibraryCall, one_sheet
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer

if TYPE_CHECKING:
    from oddsmith.forecast.audit.columns import LogLayout

_ROWS_SHOWN = 5


def audit(form: Form) -> Answer:
    from oddsmith.forecast.audit.audit import audit
    from oddsmith.forecast.audit.blocks import LogFile
    from oddsmith.forecast.audit.columns import ColumnNames, find_layout
    from oddsmith.forecast.audit.reading import DesignReader

    log, spec = one_sheet(form, "log.csv"), randomizers_of(form)[0]
    hit, player = form.lines("hit"), form.lines("player")
    attempt, time, result = map(form.text, ("attempt", "time", "result"))
    inputs, only = form.rows("inputs", 2), form.rows("only", 2)
    named = ColumnNames(tuple(player), attempt, time, result, _paired(inputs), _paired(only))
    with suppress(OddsmithError):  # `audit` says what is wrong
        file, expected = LogFile(log.value), DesignReader(spec.value, {}, hit or None).expected
        form.offers["columns"] = _columns(find_layout(file.sheets, file.name, named, expected))
    return LibraryCall(
        form,
        audit,
        log,
        spec,
        hit=hit,
        player=player,
        attempt=attempt,
        time=time,
        result=result,
        inputs=list(map("=".join, inputs)),
        only=list(map("=".join, only)),
        sort=form.ticked("sort"),
        gaps=form.ticked("gaps"),
        alpha=form.chance("alpha"),
    ).answer()


def _paired(rows: list[list[str]]) -> dict[str, str]:
    return {row[0]: row[1] for row in rows}


def _columns(layout: "LogLayout") -> list[Answer]:
    """Those that an option can name: each with a heading, but not the design's own inputs."""
    roles = {layout.attempt: "attempt", layout.time: "time", layout.result: "result"}
    roles |= dict.fromkeys(layout.player, "player")
    rows = [row.cells for row in layout.rows[:_ROWS_SHOWN]]
    return [
        {
            "name": heading,
            "role": roles.get(at, "ignored"),
            "values": [cells[at] if at < len(cells) else "" for cells in rows],
        }
        for at, heading in enumerate(layout.header.cells if layout.header else ())
        if heading and at not in layout.inputs.values()
    ]
