import csv
from pathlib import Path

import pytest

from oddsmith import solve
from oddsmith.report.result import report_of

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules.py"


def rule(name):
    return f"{EXAMPLES}:{name}"


def test_the_answer_opens_with_the_value_and_the_policy(cli):
    text = cli.text("solve", rule("double_or_nothing"))
    assert text.startswith(
        "double_or_nothing is worth 5 on average, with best play: push on 1 to 4, stop on 5 or 6."
    )
    assert "4 4 4.50 push 0.50" in text
    assert "Exact: solved in fractions over 42 paths through the rule." in text


def test_json(cli):
    [result] = cli.results("solve --exact --set bonus=1", rule("double_or_nothing"))
    assert (result["value"], result["error"], result["tail"]) == ("11/2", 0, 0)
    assert result["distribution"][0] == {"outcome": 0, "p": "1/6"}
    assert result["policy"][0]["options"][1] == {"option": "push", "worth": "11/2"}
    assert result["policy_complete"]


def test_floats_are_never_passed_off_as_fractions(cli):
    [result] = cli.results("solve --exact", rule("short_track"))
    assert "/" in result["value"]
    assert all(type(row["p"]) is float for row in result["distribution"])
    assert "/" not in cli.text("solve --exact", rule("short_track")).partition("Result")[2]


def test_csv_has_every_decision_or_else_the_distribution(cli):
    rows = list(csv.DictReader(cli("solve --csv", rule("one_turn")).out.splitlines()))
    assert len(rows) == 48
    assert {row["pot"]: row["best"] for row in rows}["21"] == "bank"
    assert cli("solve --csv", rule("short_track")).out.startswith("name,outcome,p\nshort_track,2,")


def test_looking_up_a_state(cli):
    [result] = cli.results("solve --set goal=10 --at mine=0 --at theirs=7 --at pot=4", rule("pig"))
    [decision], [state] = result["policy"], result["at"]
    assert max(option["worth"] for option in decision["options"]) == state["value"]


def test_a_policy_is_drawn_as_a_map():
    report = report_of(solve(rule("pig"), {"goal": 10}, at={"theirs": 5}))
    picture = report.pictures[0]
    assert (picture.title, picture.x.title) == ("The best option when theirs is 5", "mine")
    assert (0, 9, "roll") in picture.cells


def test_a_board_that_never_ends_gives_shares_unasked(cli):
    [result] = cli.results("solve", rule("round_the_board"))
    assert sum(row["share"] for row in result["shares"]) == pytest.approx(1)
    assert "busiest state is round_the_board(square=3)" in cli.text(
        "solve", rule("round_the_board")
    )


def test_explain(cli):
    text = cli.text("solve --explain", rule("double_or_nothing"))
    assert "rolled 3, chose push: (2 x 0 + 6 + 7 + 8 + 9) / 6 = 5" in text
    assert "4 0 0 0 8 9 10" in text
    assert "180 / 36 = 5" in text
    equations = cli.text("solve --explain", rule("short_track"))
    assert "V(3) = 1 + (2 x V(9) + V(5) + V(6) + V(7) + V(8)) / 6 = 3.5312" in equations
    assert "no working to show" in cli.text("solve --explain", rule("one_turn"))


def test_sweep(cli):
    results = cli.results("solve --sweep bonus=0..2 --target 5.6", rule("double_or_nothing"))
    found = [(result["name"], result["value"], result["nearest"]) for result in results]
    assert found == [("bonus=0", 5, False), ("bonus=1", 5.5, True), ("bonus=2", 6, False)]
    text = cli.text("solve --sweep bonus=0,1 --target 9", rule("double_or_nothing"))
    assert "the target lies outside the range swept" in text


def test_ctrl_c_inside_a_rule_ends_quietly(cli, tmp_path):
    path = tmp_path / "slow.py"
    path.write_text("import _thread\ndef rule():\n    _thread.interrupt_main()\n    return 1")
    ran = cli("solve", path)
    assert (ran.status, ran.out, ran.err.strip()) == (130, "", "")
