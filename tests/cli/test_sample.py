import csv
import re


def test_the_dice_are_shown_with_a_key(cli):
    text = cli.text("sample 4d6kh3 --seed 1")
    total, dice = re.search(r"rolled (\d+)\..* \1 4d6kh3 \[(.*?)\]", text).groups()
    assert sum(int(die) for die in dice.split(", ") if die.isdigit()) == int(total)
    assert "(2) was dropped" in text
    assert "exploded" not in text
    assert "--seed 1" in text


def test_json_tells_what_became_of_each_die(cli):
    (result,) = cli.results("sample 2d1kh1 --seed 7")
    assert (result["name"], result["seed"], result["totals"]) == ("2d1kh1", 7, [1])
    assert result["rolls"][0]["dice"] == [
        {"die": "d1", "faces": [1], "value": 1, "marks": []},
        {"die": "d1", "faces": [1], "value": 1, "marks": ["dropped"]},
    ]


def test_many_rolls_are_cut_short_only_on_screen(cli):
    assert "first 20 rolls" in cli.text("sample d6 --times 300")
    assert "first 200 rolls" in cli.text("sample d6 --times 300 --full")
    rows = list(csv.DictReader(cli("sample d6 --times 300 --csv").out.splitlines()))
    assert [int(row["roll"]) for row in rows] == list(range(1, 301))


def test_a_comparison_happens_or_does_not(cli):
    assert cli.text("sample 'd6 > 6'").startswith("d6 > 6 did not happen.")
    assert "happened in 5 of 5 rolls" in cli.text("sample 'd6 <= 6' --times 5")


def test_dialects_and_refusals_are_those_of_odds(cli):
    assert cli.results("sample '5d1>1' --dialect roll20")[0]["totals"] == [5]
    assert cli.results("sample -d1")[0]["totals"] == [-1]
    assert "never stop" in cli.refusal("sample d1!")
    assert "--seed" in cli.refusal("sample d6 --seed -1")
