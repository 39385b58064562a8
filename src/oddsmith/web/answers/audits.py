"""A game's log against its design."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from oddsmith.errors import OddsmithError
from oddsmith.web.answers.randomizers import randomizers_of
from oddsmith.web.call import LibraryCall, one_sheet
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer

if TYPE_CHECKING:
    from oddsmith.forecast.audit.columns import LogLayout

_ROWS_SHOWN = 5


def audit(form: Form) -> Answer:
    from oddsmith.forecast.audit.audit import audit, column_names
    from oddsmith.forecast.audit.blocks import LogFile
    from oddsmith.forecast.audit.columns import find_layout
    from oddsmith.forecast.audit.reading import DesignReader

    log, spec = one_sheet(form, "log.csv"), randomizers_of(form)[0]
    hit = form.lines("hit")
    columns: dict[str, Any] = {"player": form.lines("player")}
    columns |= {key: form.text(key) for key in ("attempt", "time", "result")}
    columns |= {key: list(map("=".join, form.rows(key, 2))) for key in ("inputs", "only")}
    with suppress(OddsmithError):  # `audit` says what is wrong
        named = column_names(**columns)
        file, expected = LogFile(log.value), DesignReader(spec.value, {}, hit or None).expected
        form.offers["columns"] = _columns(find_layout(file.sheets, file.name, named, expected))
    return LibraryCall(
        form,
        audit,
        log,
        spec,
        hit=hit,
        **columns,
        sort=form.ticked("sort"),
        gaps=form.ticked("gaps"),
        alpha=form.chance("alpha"),
    ).answer()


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
