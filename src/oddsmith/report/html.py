"""A report as HTML, for a saved page, a notebook and the web page alike."""

from collections.abc import Callable
from html import escape

from oddsmith.report.cells import caption_of, column_text, columns_of, holds_numbers, inert
from oddsmith.report.forms import left_out, short
from oddsmith.report.model import (
    Bar,
    Block,
    Bullets,
    Cell,
    More,
    Picture,
    Report,
    Table,
    Text,
    Verbatim,
)

_LONGEST_UNBROKEN = 24

# Colours are left to the page around it, so that a report suits light and dark.
STYLE = """
.oddsmith { line-height: 1.5; }
.oddsmith .headline { font-size: 1.15em; font-weight: 600; }
.oddsmith h3 { font-size: 1em; margin: 1.4em 0 .3em; }
.oddsmith .quiet, .oddsmith .note { font-size: .9em; opacity: .8; }
.oddsmith .warning, .oddsmith .note { border-left: 3px solid #e69f00; padding-left: .7em; }
.oddsmith .note { border-color: #8888; }
.oddsmith .doubt { background: #e69f0026; border-left: 4px solid #e69f00; padding: .4em .7em; }
.oddsmith summary { cursor: pointer; margin: 1em 0; }
.oddsmith p, .oddsmith li { overflow-wrap: anywhere; white-space: pre-wrap; }
.oddsmith .scroll, .oddsmith pre { overflow-x: auto; }
.oddsmith table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.oddsmith th, .oddsmith td { border-bottom: 1px solid #8884; padding: .2em .7em; text-align: left; }
.oddsmith thead th { border-bottom-color: #888; vertical-align: bottom; }
.oddsmith tbody th { font-weight: normal; }
.oddsmith .number { text-align: right; }
.oddsmith tbody td, .oddsmith tbody th { white-space: nowrap; }
.oddsmith tbody .prose { min-width: 9em; white-space: normal; }
.oddsmith .bar { min-width: 4em; width: 8em; }
.oddsmith .bar span { background: #2a8bc9; display: block; height: .8em; }
.oddsmith figure { margin: 1.2em 0; }
.oddsmith figure > svg { height: auto; max-width: 100%; }
"""


def fragment(report: Report, draw: Callable[[Picture], str], exact: bool = False) -> str:
    """The short form, with the rest folded beneath it. `draw` gives the markup for a chart."""
    shown = [_block(block, draw, exact) for block in short(report).blocks]
    rest = "".join(_block(block, draw, exact) for block in left_out(report))
    parts = [
        _paragraph(report.headline, "headline"),
        *(_paragraph(str(doubt), "doubt") for doubt in report.doubts),
        *shown,
        f"<details><summary>The rest of the report</summary>{rest}</details>" if rest else "",
        *(_paragraph(note, "note") for note in report.notes),
        _paragraph(report.method, "quiet"),
    ]
    # Jupyter would take whatever lies between two dollar signs for mathematics.
    return f'<div class="oddsmith tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def page(title: str, body: str) -> str:
    """A whole document that needs nothing from elsewhere."""
    frame = "body { font-family: system-ui, sans-serif; margin: 2em auto; max-width: 56em; }"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{_text(title)}</title><style>{frame}{STYLE}</style></head>"
        f"<body>{body}</body></html>\n"
    )


def _text(words: str) -> str:
    return escape(inert(words))


def _paragraph(words: str, kind: str) -> str:
    return f'<p class="{kind}">{_text(words)}</p>' if words else ""


def _block(block: Block, draw: Callable[[Picture], str], exact: bool) -> str:
    match block:
        case Text():
            return _paragraph(block.words, block.tone)
        case Bullets():
            items = (f"<li>{_text(item)}</li>" for item in block.items)
            body = f"<ul>{''.join(items)}</ul>"
        case Verbatim():
            body = f"<pre>{_text(block.lines)}</pre>"
        case Table():
            body = _table(block, exact) + _paragraph(caption_of(block, exact), "quiet")
        case More():
            return "".join(_block(part, draw, exact) for part in block.blocks)
        case _:
            return f"<figure>{draw(block)}</figure>"
    return (f"<h3>{_text(block.title)}</h3>" if block.title else "") + body


def _table(table: Table, exact: bool) -> str:
    heads, columns = [], []
    for at, (header, cells) in enumerate(zip(table.headers, columns_of(table), strict=True)):
        kind = ' class="number"' if holds_numbers(cells) else ""
        heads.append(f'<th scope="col"{kind}>{_text(header)}</th>')
        columns.append(_column(cells, exact, kind, names_rows=at == 0))
    head = f"<thead><tr>{''.join(heads)}</tr></thead>" if any(table.headers) else ""
    rows = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    return f'<div class="scroll"><table>{head}<tbody>{rows}</tbody></table></div>'


def _column(cells: list[Cell], exact: bool, kind: str, names_rows: bool) -> list[str]:
    start, end = ('<th scope="row"', "</th>") if names_rows else ("<td", "</td>")
    return [
        _bar(cell) if isinstance(cell, Bar) else f"{start}{kind or _wrap(text)}>{escape(text)}{end}"
        for cell, text in zip(cells, column_text(cells, exact), strict=True)
    ]


def _wrap(text: str) -> str:
    return ' class="prose"' if len(text) > _LONGEST_UNBROKEN else ""


def _bar(bar: Bar) -> str:
    share = min(1.0, max(0.0, float(bar.share)))
    return f'<td class="bar"><span style="width:{share:.1%}"></span></td>'
