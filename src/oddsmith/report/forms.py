"""The short form of a report, its whole form, and what the short one leaves out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from oddsmith.report.model import Block, More, Report, Table

_WORTH_CUTTING = 2  # rows: fewer would save less than the line that says so


def whole(report: Report) -> Report:
    return replace(report, blocks=list(_whole(report.blocks)))


def short(report: Report) -> Report:
    return replace(report, blocks=list(_short(report.blocks)))


def left_out(report: Report) -> list[Block]:
    """The blocks that the short form drops or cuts, whole."""
    return [
        part
        for block in report.blocks
        if isinstance(block, More) or _is_cut(block)
        for part in _whole([block])
    ]


def _whole(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _whole(block.blocks) if isinstance(block, More) else [block]


def _short(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, More):
            yield from _short(block.instead)
        elif isinstance(block, Table) and _is_cut(block):
            shown = f"The first {block.brief:,} of {len(block.rows):,} rows."
            caption = f"{shown} {block.caption}".strip()
            yield replace(block, rows=block.rows[: block.brief], caption=caption)
        else:
            yield block


def _is_cut(block: Block) -> bool:
    return isinstance(block, Table) and 0 < block.brief <= len(block.rows) - _WORTH_CUTTING
