import json
import subprocess
import sys

import pytest


def test_one_roll(cli):
    (result,) = cli.results("odds 4d6kh3 --exact")
    assert (result["name"], result["mean"], result["max"]) == ("4d6kh3", "15869/1296", 18)
    assert result["reading"] == "roll four d6, keep the highest three"
    assert "Read as: roll four d6, keep the highest three." in cli.text("odds 4d6kh3")


def test_several_side_by_side(cli):
    assert [r["mean"] for r in cli.results("odds d6+1 2d6kh1 --exact")] == ["9/2", "161/36"]
    text = cli.text("odds d6+1 2d6kh1")
    assert "d6+1: roll a d6, add 1" in text
    assert "2d6kh1: roll two d6, keep the highest" in text


def test_a_comparison_is_told_as_a_chance(cli):
    assert "58.3%" in cli("odds '2d6 >= 7'").out.splitlines()[0]
    (result,) = cli.results("odds '2d6 >= 7'")
    assert [repr(row["outcome"]) for row in result["distribution"]] == ["0", "1"]


@pytest.mark.parametrize("line", ["-d4+10", "-1+d6 -d6 -dF", "--exact -- -d4", "'-(d6)' --exact"])
def test_a_roll_may_start_with_a_minus(cli, line):
    assert cli(f"odds {line}").status == 0


def test_a_minus_roll_keeps_its_name(cli):
    assert [r["name"] for r in cli.results("odds -d4+10 d6")] == ["-d4+10", "d6"]


def test_flags_are_still_flags(cli):
    assert "Examples" in cli.text("odds -h")
    assert "--exact" in cli.refusal("odds d6 --exac")
    assert "No such option" in cli.refusal("odds d6 -json")


def test_a_roll_split_by_the_shell_is_put_together_in_the_advice(cli):
    assert "put it in quotes: '2d6 + 3'" in cli.refusal("odds 2d6 + 3")
    assert "put it in quotes: '2d6 + 3'" in cli.refusal("sample 2d6 + 3")
    assert "quotes" not in cli.refusal("odds d6 2d6+")


def test_single_quotes_from_the_windows_prompt_are_passed_over(cli):
    assert cli.results('''odds "'d6!'"''')[0]["name"] == "d6!"


def test_another_reading_is_a_doubt(cli):
    ran = cli("odds '5d10>7' --json")
    assert "--dialect roll20" in " ".join(ran.err.split())
    assert "--dialect roll20" in json.loads(ran.out)["results"][0]["doubts"][0]
    assert cli.results("odds '5d10>7' --dialect roll20")[0]["mean"] == 2


def test_a_mistake_has_a_caret(cli):
    ran = cli("odds d6 2d6+")
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.endswith("    2d6+\n        ^\n")


def test_explain_shows_the_grid_and_ways_times_value(cli):
    text = cli.text("odds 2d6kh1 --explain")
    assert "4 4 4 4 4 5 6" in text
    assert "11 x 6" in text
    assert "161 / 36 = about 4.47" in text


def test_explain_for_unlike_dice_and_a_question(cli):
    text = cli.text("odds 'd4 > d6' --explain")
    assert "3 yes yes no no no no" in text
    assert "6 / 24 = 25%" in text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3d6", "2,268 / 216 = 10.5"),
        ("2d6ro1", "10,152 / 1,296 = about 7.83"),
        ("d6/2", "10.5 / 6 = 1.75"),
        ("d4/3", "(10/3) / 4 = about 0.83"),
        ("100d6", "too many ways"),
        ("d6!", "without end"),
    ],
)
def test_explain_with_no_grid(cli, text, words):
    shown = cli.text(f"odds {text} --explain")
    assert words in shown
    assert "down the side" not in shown


def test_a_small_roll_loads_no_heavy_library():
    script = (
        "import sys; from oddsmith.cli.main import run; assert run(['odds', '3d6']) == 0;"
        " print(*sys.modules, file=sys.stderr)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {"flint", "numpy", "scipy", "numba", "vl_convert", "starlette", "uvicorn"}
    assert "oddsmith" in ran.stderr.split()
    assert not {*heavy, "oddsmith.dice.pools.totals"} & set(ran.stderr.split())
