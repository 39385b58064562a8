"""A report as the page shows it: doubts beside the headline, and a chart before the tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from oddsmith.advice import Alternative
from oddsmith.errors import OddsmithError
from oddsmith.report import html
from oddsmith.report.charts import specification
from oddsmith.report.data import csv_text, json_text
from oddsmith.report.forms import whole
from oddsmith.report.model import Block, Bullets, More, Picture, Report, Table
from oddsmith.report.result import Result, report_of
from oddsmith.web.form import Form

Answer = dict[str, Any]

_SHORT_LIST = 3
_CHANCES = {"exactly", "at_least", "at_most"}


def shown(result: Result, form: Form, charts: bool = True) -> Answer:
    """The report as HTML with a place for each chart, or as a file if one was asked for.

    `bare` leaves the headline, doubts and notes out of the HTML, for a page that sets them itself.
    `drawn` puts the first chart in its place, for a browser that has no chart library yet.
    """
    report, exact = report_of(result), form.ticked("exact")
    if kind := form.text("download"):
        return _file(report, kind, exact)
    blocks = report.blocks
    form.offers["has_chances"] = bool(_CHANCES & set(map(_topic, whole(report).blocks)))
    if (wanted := (form.text("chart") or "").replace(" ", "_")) in _CHANCES:
        blocks = list(_of_one_chance(blocks, wanted))
    body = replace(report, blocks=_chart_first(blocks, charts))
    if form.ticked("bare"):
        blocks = list(_without(body.blocks, "reading"))  # the page has its own table for that
        body = replace(body, blocks=blocks, headline="", doubts=(), notes=())
    specs, among = [], whole(body).pictures

    def place(picture: Picture) -> str:
        specs.append(specification([picture], among))
        return _drawn(specs[0]) if len(specs) == 1 and form.ticked("drawn") else ""

    doubts = [
        {"words": doubt.words, "alternatives": readings(doubt.alternatives)}
        for doubt in report.doubts
    ]
    return {
        "html": html.fragment(body, place, exact),
        "charts": specs,
        "headline": report.headline,
        "doubts": doubts,
        "notes": list(report.notes),
    }


def readings(alternatives: Iterable[Alternative]) -> list[Answer]:
    """Each with the options that choose it, and as advice for when the page lacks one of them."""
    return [
        {
            "words": each.words,
            "advice": str(each),
            "options": [[o.name, o.value] for o in each.options],
        }
        for each in alternatives
    ]


def _file(report: Report, kind: str, exact: bool) -> Answer:
    if kind not in ("csv", "json"):
        raise OddsmithError("A report downloads as csv or json.")
    text = csv_text(report, exact) if kind == "csv" else json_text(report, exact)
    return {"filename": f"oddsmith.{kind}", "text": text}


def _drawn(spec: dict[str, Any]) -> str:
    from oddsmith.report.images import converter

    try:
        return str(converter().vegalite_to_svg(spec | {"background": "transparent"}))
    except OddsmithError:
        return ""


def _chart_first(blocks: Sequence[Block], charts: bool) -> list[Block]:
    pictures = [block for block in blocks if isinstance(block, Picture) and charts]
    others = [block for block in blocks if not isinstance(block, Picture)]
    lead = next((at for at, block in enumerate(others) if _is_long(block)), 0)
    return [*others[:lead], *pictures[:1], *others[lead:], *pictures[1:]]


def _is_long(block: Block) -> bool:
    is_long_list = isinstance(block, Bullets) and len(block.items) > _SHORT_LIST
    return is_long_list or isinstance(block, Table | More)


def _topic(block: Block) -> str:
    return getattr(block, "topic", "")


def _of_one_chance(blocks: Iterable[Block], wanted: str) -> Iterator[Block]:
    """Rolls are charted and tabled as exactly, at least and at most, and the page shows one."""
    for block in blocks:
        if isinstance(block, More) and wanted in map(_topic, block.blocks):
            yield from _of_one_chance(block.blocks, wanted)
        elif _topic(block) not in _CHANCES - {wanted}:
            yield block


def _without(blocks: Iterable[Block], topic: str) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, More):
            yield replace(block, blocks=list(_without(block.blocks, topic)))
        elif _topic(block) != topic:
            yield block
