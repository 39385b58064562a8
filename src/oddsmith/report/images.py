"""Drawing charts with vl-convert, which is loaded only here and only to draw."""

import os
import sys
from html import escape
from os import PathLike
from pathlib import Path
from types import ModuleType

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted, will_not_load
from oddsmith.report import html
from oddsmith.report.charts import specification
from oddsmith.report.files import write_whole
from oddsmith.report.forms import short, whole
from oddsmith.report.model import Picture, Report
from oddsmith.report.words import listing

_ENDINGS = (".svg", ".png", ".pdf", ".html")
_ADDRESS_SPACE = 80 * 2**30  # its JavaScript engine reserves nearly this much, or else aborts


def check_plot_name(path: str | PathLike[str]) -> None:
    if not isinstance(path, str | PathLike):
        raise OddsmithError(f"Name a file to draw into, such as 'odds.svg', not {quoted(path)}.")
    if Path(path).suffix.lower() not in _ENDINGS:
        endings = listing(_ENDINGS, "or")
        raise OddsmithError(f"Cannot draw into {path}: the file's name must end in {endings}.")
    if not os.path.isdir(Path(path).parent):  # noqa: PTH112  # Path.is_dir raises on long names
        raise OddsmithError(f"Cannot write {path}: there is no such folder. Name one that exists.")


def save_plot(
    report: Report, path: str | PathLike[str], exact: bool = False, full: bool = False
) -> None:
    """An image holds the charts; a page holds the whole report."""
    check_plot_name(path)
    ending = Path(path).suffix.lower()
    if ending == ".html":
        write_whole(path, html.page(report.headline, _fragment(report, exact)))
        return
    pictures = short(report).pictures
    if full or not pictures:
        pictures = whole(report).pictures
    if not pictures:
        raise OddsmithError("This answer has no chart. Name a .html file to save its tables.")
    draw = getattr(converter(), f"vegalite_to_{ending[1:]}")
    sharpness = {"scale": 2} if ending == ".png" else {}
    write_whole(path, draw(specification(pictures), **sharpness))


def notebook_html(report: Report) -> str:
    """Tables and finished SVG, so that it shows offline and in a notebook that is not trusted."""
    return f"<style>{html.STYLE}</style>{_fragment(report)}"


def converter() -> ModuleType:
    if sys.platform == "linux":
        import resource

        if 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _ADDRESS_SPACE:
            raise OddsmithError(
                "Charts cannot be drawn under a cap on address space (ulimit -v). Lift the cap,"
                f" or use {Option('csv', True)} and draw the figures elsewhere."
            )
    try:
        import vl_convert
    except ImportError as error:
        instead = f"use {Option('csv', True)} and draw the figures elsewhere"
        raise will_not_load("Drawing a chart", "vl-convert-python", error, instead) from None
    return vl_convert


def _fragment(report: Report, exact: bool = False) -> str:
    """Where charts cannot be drawn, the figures are still shown."""
    among = whole(report).pictures

    def draw(picture: Picture) -> str:
        try:
            return str(converter().vegalite_to_svg(specification([picture], among)))
        except OddsmithError as error:
            return escape(str(error))

    return html.fragment(report, draw, exact)
