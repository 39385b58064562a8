"""What holds for every command."""

import csv
import io
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from oddsmith.cli.main import COMMANDS
from oddsmith.cli.options import expanded
from oddsmith.report.terminal import screen_of

ODDSMITH = [sys.executable, "-m", "oddsmith"]
RULE = "from oddsmith import roll\ndef turn():\n    return roll('d4')\n"
ANALYSES = [
    "odds 2d6",
    "sample 2d6 --seed 1",
    "cards aces=4 --deck 52 --draw 5",
    "solve rule.py:turn",
    "balance cast.csv --track 9",
    "race cast.csv owl elk --track 9",
    "streaks dice:50% --run 3 --draws 20",
    "tune 50% --longest 2 --draws 20",
    "fair --counts 6,5,5,7,4,3",
    "plan d4 --rolls 20 --bias 4x2",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "rule.py").write_text(RULE)
    (tmp_path / "cast.csv").write_text("name,rule\nowl,2d4\nelk,d8\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("line", ANALYSES)
def test_every_analysis_has_every_form(line, cli, folder):
    assert all("name" in result for result in cli.results(f"{line} --exact"))
    assert "name" in next(csv.DictReader(io.StringIO(cli(f"{line} --csv").out)))
    assert cli.text(f"{line} --plot chart.svg")
    assert (folder / "chart.svg").read_text(encoding="utf-8").startswith("<svg")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name, cli):
    assert f"Examples: oddsmith {name}" in cli.text(f"{name} --help")
    assert name in cli.text("")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ods 2d6", "Did you mean 'odds'?"),
        ("cards aces=4", "Give it with --deck"),
        ("odds 2d6 --json --csv", "Choose one"),
        ("odds 2d6 --plot chart.jpg", ".svg, .png, .pdf or .html"),
        ("odds 2d6 --plot absent/chart.svg", "Cannot write"),
        ("odds 2d6 --limit outcomes", "NAME=NUMBER"),
        ("odds 2d6 --limit outcome=5", "Did you mean 'outcomes'?"),
        ("odds 2d6 --limit nesting=99", "cannot be changed"),
        ("odds d100*d100 --limit outcomes=5", "--limit outcomes="),
    ],
)
def test_refusals(line, words, cli):
    assert words in cli.refusal(line)


def test_a_plot_never_replaces_an_input(cli, folder):
    (folder / "log.html").write_text("1 2 3 4")
    assert "is an input" in cli.refusal("fair log.html --plot ./log.html")
    assert (folder / "log.html").read_text() == "1 2 3 4"


def test_a_console_that_is_not_utf8(folder):
    (folder / "dice.csv").write_text("赤,b\n1,2\n4,4\n", encoding="utf-8")
    settings = os.environ | {"PYTHONIOENCODING": "ascii"}

    def printed(*flags):
        command = [*ODDSMITH, "fair", "dice.csv", *flags]
        return subprocess.run(command, capture_output=True, check=True, env=settings).stdout

    assert b"\\u8d64" in printed()
    assert "赤" in printed("--csv").decode()
    assert json.loads(printed("--json"))["results"][0]["name"] == "赤"


@pytest.mark.parametrize("line", ["odds 200d100 --csv", "odds d6", "--help"])
def test_a_closed_pipe_ends_quietly(line):
    command = [*ODDSMITH, *line.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 141)


@pytest.mark.skipif(os.name == "nt", reason="it sends a POSIX signal")
def test_ctrl_c_ends_quietly(folder):
    (folder / "slow.py").write_text("import time\nprint('begun', flush=True)\ntime.sleep(60)")
    command = [*ODDSMITH, "solve", "slow.py:turn"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert (run.stderr.read().strip(), run.wait()) == (b"", 130)


@pytest.mark.parametrize(("typed", "offered"), [("st", "streaks"), ("fair --tol", "--tolerance")])
def test_shell_completion(typed, offered):
    asking = {"COMP_WORDS": f"oddsmith {typed}", "COMP_CWORD": str(len(typed.split()))}
    settings = os.environ | asking | {"_ODDSMITH_COMPLETE": "bash_complete"}
    done = subprocess.run(ODDSMITH, capture_output=True, text=True, env=settings)
    assert done.stdout.split() == [f"plain,{offered}"]


def test_a_flag_given_twice_is_not_dropped(cli):
    assert "--times takes one value" in cli.refusal("sample d6 --times 2 --times 3")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("redirection", ["> /dev/full", ">&-"])
def test_output_that_cannot_be_written_is_no_failed_check(redirection):
    line = f"{shlex.quote(sys.executable)} -m oddsmith odds 3d6 {redirection}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.startswith("Error: Cannot finish the answer")


def test_a_workbook_reader_that_will_not_load_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    openpyxl.Workbook().save(book := tmp_path / "rolls.xlsx")
    assert "python-calamine" in cli.refusal("fair", book)


def test_a_chart_that_cannot_be_drawn_does_not_lose_the_answer(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    ran = cli("odds 3d6 --plot", tmp_path / "odds.png")
    assert ran.status == 2 and "10.5" in ran.out and "vl-convert" in ran.err


def test_a_terminal_with_no_size_is_given_one(tmp_path, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    with (tmp_path / "nul").open("w") as stream:
        stream.isatty = lambda: True
        assert screen_of(stream).width == 100


def test_file_patterns_are_filled_in_where_the_shell_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.csv", "a.csv", "[x].txt"):
        Path(name).touch()
    assert expanded(["?.csv", "[x].txt", "-", "*.ods"]) == (
        "a.csv",
        "b.csv",
        "[x].txt",
        "-",
        "*.ods",
    )
