import socket
import sys

import pytest

from oddsmith.parallel import cluster


@pytest.fixture(autouse=True)
def in_a_folder_with_the_villains(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Wrote villains.csv" in cli.text("example")


def test_example_overwrites_nothing(cli, tmp_path):
    (tmp_path / "villains.py").write_text("mine")
    (tmp_path / "villains.csv").unlink()
    assert "Kept villains.py, which was already there Wrote villains.csv" in cli.text("example")
    assert (tmp_path / "villains.py").read_text() == "mine"


def test_example_makes_its_folder(cli, tmp_path):
    cli.text("example new/game")
    assert "our reading" in (tmp_path / "new/game/villains.py").read_text()
    assert "Cannot make the folder" in cli.refusal("example villains.py")


def test_exact_figures_and_settings(cli):
    [bane] = cli.results("balance villains.py bane --track 9 --exact --set rolls=1 --base 2d2")
    assert (bane["mean"], bane["variance"], bane["like_bonus"]) == ("3", "1/2", "0")
    assert bane["distribution"][0] == {"outcome": 2, "p": "1/4"}


def test_a_dialect_and_a_big_move(cli):
    line = "balance villains.csv bane --track 9 --set rolls=1 --big 2 --dialect roll20"
    assert cli.results(f"{line} --base 2d6>4")[0]["p_big"] == 0.25


def test_check_sets_the_exit_status(cli):
    assert "Check passed" in cli.text("balance villains.csv --track 40 --check 4..6")
    ran = cli("balance villains.csv --track 40 --check 4..6 --check turns=8..10")
    assert ran.status == 1
    assert "firefly has turns 7.9063, below 8" in ran.err


def test_a_sweep_marks_the_nearest(cli):
    results = cli.results("balance villains.csv --track 9 --sweep bane.rolls=1..3 --target 5")
    assert [(r["setting"], r["nearest"]) for r in results] == [(1, False), (2, False), (3, True)]


def test_races_say_how_they_were_played(cli):
    two = cli.text("race villains.py riddler bane --track 9")
    assert "Each team plays to win" in two
    assert "equilibrium" in two
    assert "own fastest policy" in cli.text("race villains.py bane bane falcone --track 9")
    assert cli("race villains.py --track 9 --csv").out.startswith("name,win,seat_advantage,against")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("balance villains.py --track 0", "--track must be"),
        ("balance villains.py", "--track"),
        ("balance missing.csv --track 9", "missing.csv"),
        ("balance villains.csv --track 9 --with joker", "falcone"),
        ("race villains.py bane joker --track 9", "falcone"),
        ("race villains.py --track 9 --scheduler nowhere", "HOST:PORT"),
    ],
)
def test_refusals(cli, line, words):
    assert words in cli.refusal(line)


def test_a_scheduler_that_does_not_answer(cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        line = f"race villains.py --track 9 --scheduler 127.0.0.1:{deaf.getsockname()[1]}"
        assert "Cannot reach a Dask scheduler" in cli.refusal(line)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "dask extra" in cli.refusal(line)


def test_exact_turns_are_in_the_data_but_not_in_the_table(cli):
    line = "balance villains.py bane --track 3 --exact --set rolls=1"
    assert cli.results(line)[0]["turns"] == "49/36"
    assert "49/36" not in cli.text(line)
