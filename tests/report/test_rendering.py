import csv
import io
import json
import os
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from oddsmith import OddsmithError
from oddsmith.errors import columns
from oddsmith.report import html
from oddsmith.report.data import csv_text, json_text, records
from oddsmith.report.figures import Percent
from oddsmith.report.files import write_whole
from oddsmith.report.images import save_plot
from oddsmith.report.model import Axis, Band, Bar, Chart, Guide, HeatMap, Report, Series, Table
from oddsmith.report.terminal import Screen, render, screen_of

NAMES = ["=1+1", "<script>alert(1)</script>", "[bold]", 'a"b\\', "\x1b[2J", "赤いサイコロ", "x'+y"]


def report_on(name, results=()):
    rows = [[name, n, Percent(Fraction(n, 36)), Bar(n / 6), "a few words " * 3] for n in (1, 6)]
    axis = Axis(name)
    series = [Series(name, [(name, 1), ("b", 2)]), Series("other", [(name, 3)], "point")]
    blocks = [
        Table(name, [name, "Ways", "Chance", "", "Advice"], rows, name),
        Chart(name, axis, axis, series, Band("band", [(name, 0, 2)]), [Guide(name, 1)]),
        HeatMap(name, axis, axis, axis, [(name, name, 0.5), ("b", name, -1)], 0),
    ]
    return Report(name, blocks, "Exact.", lambda: results or [{"name": name}], notes=[name])


@pytest.mark.parametrize("width", [20, 33, 50, 80, 200])
def test_tables_fit_the_window_and_lose_no_figure(width):
    text = render(report_on("赤いサイコロ"), Screen(width))
    assert max(map(columns, text.splitlines())) <= width
    assert all(figure in text for figure in ("2.78%", "16.67%", "Advice"))


def test_exact_figures_are_fractions():
    assert "1/36" in render(report_on("a"), Screen(), exact=True)


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("kind", "no_colour", "coloured"),
    [(Terminal, "", True), (Terminal, "1", False), (io.TextIOWrapper, "", False)],
)
def test_colour_needs_a_terminal_and_no_no_color(kind, no_colour, coloured, monkeypatch):
    settings = {"NO_COLOR": no_colour, "TERM": "xterm", "COLUMNS": "80", "WT_SESSION": "1"}
    monkeypatch.setattr(os, "environ", settings)
    text = render(report_on("a"), screen_of(kind(io.BytesIO(), "ascii")))
    assert ("\x1b[" in text) == coloured
    assert text.isascii()


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_everywhere(name, tmp_path):
    report, shown = report_on(name), name.replace("\x1b", "\\x1b")
    assert shown in render(report, Screen())
    assert "\x1b" not in render(report, Screen())
    assert json.loads(json_text(report))["results"] == [{"name": name, "doubts": []}]
    [_, [cell]] = csv.reader(io.StringIO(csv_text(report)))
    assert cell == ("'" if name == "=1+1" else "") + shown
    assert "<script" not in html.fragment(report, lambda _: "")
    save_plot(report, tmp_path / "chart.svg")
    drawn = ElementTree.parse(tmp_path / "chart.svg").getroot()
    assert shown in drawn.itertext()
    assert not [element for element in drawn.iter() if "script" in element.tag]


def test_numbers_in_json_and_records():
    results = [{"n": 3, "p": Fraction(-1, 4), "big": 10**5000, "x": 1, "list": [Fraction(5)]}]
    report = report_on("a", [*results, {"x": "one", "more": float("inf")}])
    first, second = json.loads(json_text(report))["results"]
    assert (first["n"], first["p"], len(first["big"]), second["more"]) == (3, -0.25, 5001, None)
    assert json.loads(json_text(report, exact=True))["results"][0]["list"] == ["5"]
    assert [(row["x"], row["n"]) for row in records(report)] == [("1", 3), ("one", None)]
    assert ",-1/4," in csv_text(report, exact=True)


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_images(ending, start, tmp_path):
    save_plot(report_on("a"), tmp_path / f"chart.{ending}")
    assert (tmp_path / f"chart.{ending}").read_bytes().startswith(start)


def test_a_saved_page_needs_nothing_from_elsewhere(tmp_path):
    save_plot(report_on("a"), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert (page.count("<svg"), page.count("<table")) == (2, 1)
    assert not re.search(r"<script|\b(src|href)=", page)


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "kept", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OddsmithError, match="No space left"):
        write_whole(tmp_path / "kept", "new")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"kept": "old"}
