"""A report as the page shows it: the chart first, and advice in terms of the page's controls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.report import html
from oddsmith.report.charts import specification
from oddsmith.report.data import csv_text, json_text
from oddsmith.report.forms import whole
from oddsmith.report.model import Block, Bullets, Picture, Report, Table
from oddsmith.report.result import Result, report_of
from oddsmith.web.form import Form

Answer = dict[str, Any]

_SHORT_LIST = 3
_CHANCES = ("exactly", "at_least", "at_most")


def shown(result: Result, form: Form, charts: bool = True) -> Answer:
    """The report as HTML with a place for each chart, or as a file if one was asked for."""
    report, exact = whole(report_of(result)), form.ticked("exact")
    if kind := form.text("download"):
        return _file(report, kind, exact)
    blocks = _of_one_kind(report.blocks, (form.text("chart") or "").replace(" ", "_"))
    pictures = [block for block in blocks if isinstance(block, Picture) and charts]
    others = [block for block in blocks if not isinstance(block, Picture)]
    lead = next((at for at, block in enumerate(others) if _is_long(block)), 0)
    report = replace(report, blocks=[*others[:lead], *pictures[:1], *others[lead:], *pictures[1:]])
    return {
        "html": html.fragment(report, lambda _: "", exact),
        "charts": [specification([picture]) for picture in pictures],
    }


def _file(report: Report, kind: str, exact: bool) -> Answer:
    if kind not in ("csv", "json"):
        raise OddsmithError("A report downloads as csv or json.")
    text = csv_text(report, exact) if kind == "csv" else json_text(report, exact)
    return {"filename": f"oddsmith.{kind}", "text": text}


def _is_long(block: Block) -> bool:
    is_long_list = isinstance(block, Bullets) and len(block.items) > _SHORT_LIST
    return is_long_list or isinstance(block, Table)


def _of_one_kind(blocks: Sequence[Block], wanted: str) -> Sequence[Block]:
    """Rolls are charted and tabled as exactly, at least and at most, and the page shows one."""
    kinds = [{getattr(block, "topic", "")} & {*_CHANCES} for block in blocks]
    if not any(wanted in each for each in kinds):
        return blocks
    pairs = list(zip(blocks, kinds, strict=True))
    # The tables share one caption, which stands under the last of them.
    caption = "".join(block.caption for block, own in pairs if own and isinstance(block, Table))
    return [
        replace(block, caption=caption) if own and isinstance(block, Table) else block
        for block, own in pairs
        if wanted in own or not own
    ]
