import csv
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


ARMOUR = "'r = 2d20kh1; if r = 20 then 4d6+4 else if r + 7 >= AC then 2d6+4 else 0'"
MOVE = """'r = 2d6+B; if r <= 6 then "miss" else if r <= 9 then "weak hit" else "hit"'"""


def test_one_sweep_is_a_table(cli):
    results = cli.results(f"odds {ARMOUR} --sweep AC=10..20 --exact")
    assert (results[0]["mean"], results[10]["settings"]) == ("4629/400", {"AC": 20})
    text = cli.text(f"odds {ARMOUR} --sweep AC=10..20")
    assert text.startswith("From AC=10 to AC=20, the average goes from 11.57 to 7.72.")
    assert "--sweep" in cli.refusal(f"odds {ARMOUR}")


def test_two_sweeps_are_a_grid_of_chances(cli):
    line = "odds 'Nd10cs>=T >= 3' --sweep N=1..10 --sweep T=6..9"
    assert "5 50.00% 31.74% 16.31% 5.79%" in cli.text(line)
    rows = list(csv.DictReader(cli(f"{line} --csv --exact").out.splitlines()))
    assert (len(rows), rows[17]["N"], rows[17]["T"], rows[17]["p"]) == (40, "5", "7", "992/3125")


def test_each_word_has_a_column(cli):
    assert "B miss weak hit hit" in cli.text(f"odds {MOVE} --sweep B=0..9")
    assert cli.results(f"odds {MOVE} --sweep B=0..9")[9]["chances"] == {
        "miss": 0,
        "weak hit": 0,
        "hit": 1,
    }
    assert cli(f"odds {MOVE} --set B=1 --check chances.miss=..25%").status == 1


def test_two_swept_rolls_win_tie_and_lose(cli):
    results = cli.results("odds dS d6 --sweep S=6,8 --exact")
    assert [(r["name"], r["win"]) for r in results[1::2]] == [
        ("dS S=8", "9/16"),
        ("d6 S=8", "5/16"),
    ]


def test_the_places_of_one_pool_are_no_contest(cli):
    assert "win" not in cli.results("odds 2d6 --ranks")[0]
    assert "N highest 2nd highest" in cli.text("odds Nd6 --ranks --sweep N=1..2")


def test_a_mistake_in_a_sweep_names_its_settings(cli):
    assert "With S=0: A die cannot have 0 sides" in cli.refusal("odds dS --sweep S=0..3")


def test_percentiles_and_checks(cli):
    assert cli.results("odds 3d6 --percentile 90")[0]["percentiles"]["90"] == 14
    assert [cli(f"odds 3d6 --check {band}").status for band in ("mean=11..", "10..11")] == [1, 0]


def test_explain_goes_by_the_cases_of_a_named_roll(cli):
    assert "9 to 19 74.25% 11 8.17" in cli.text(f"odds {ARMOUR} --set AC=16 --explain")
    assert "16 / 36 = 44.4%" in cli.text(f"odds {MOVE} --set B=1 --explain")
    assert "2 1 2 3 4" in cli.text("odds 'if d2 = 2 then d4 else 0' --explain")


def test_an_anydice_program_is_pointed_to_its_command(cli):
    assert "oddsmith anydice" in cli.refusal("odds 'output [highest 3 of 4d6]'")


@pytest.mark.parametrize(
    "line",
    [
        "d100",
        "5d6",
        "'d6!'",
        "'3d10!!k2' '2d12!'",
        "d20 2d20kh1 2d20kl1",
        "2d6 3d6 4d6 5d6 6d6",
        "2d12r1 '2d6 > 7'",
        f"{ARMOUR} --set AC=15",
        f"{ARMOUR} --sweep AC=1..60",
        MOVE.replace("+B", "+B-C") + " --sweep B=1..12 --sweep C=1..3",
        "'repeat(6, 4d6kh3)' --ranks",
    ],
)
def test_a_report_fits_a_screen(cli, monkeypatch, line):
    monkeypatch.setenv("COLUMNS", "100")
    ran = cli(f"odds {line}")
    assert ran.status == 0
    assert len((ran.out + ran.err).splitlines()) <= 40
