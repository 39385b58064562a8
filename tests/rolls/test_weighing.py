"""A verdict must never rest on a guess about the file."""

import random
from collections import Counter
from itertools import product
from math import exp

import pytest

from oddsmith import OddsmithError, fair
from oddsmith.rolls import Source
from oddsmith.rolls.weighing.likelihood import as_counts, as_die
from tests.rolls.made_up_sheets import made_up, outcome
from tests.rolls.reading import dice, doubts, judged, refusal
from tests.rolls.test_reading import workbook


def rolls(seed, times=60, weights=(1,) * 6):
    return random.Random(seed).choices(range(1, len(weights) + 1), weights, k=times)


def sheet(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def verdicts(content, **options):
    return {v.name: (v.die, v.rolls, v.verdict) for v in judged(content, **options)}


LOADED = rolls(9, weights=(1, 1, 1, 1, 1, 6))
PASSES, FAILS = ("d6", 60, "undecided"), ("d6", 60, "biased")


def test_made_up_sheets_give_their_true_counts_or_a_way_out():
    ends = Counter(outcome(made_up(seed)) for seed in range(80))
    assert not ends["wrong"]
    assert ends["true"] >= 0.95 * ends.total()


def test_the_account_of_a_die_is_a_probability():
    chances = [0.5, 0.3, 0.2]
    tallies = [counts for counts in product(range(6), repeat=3) if sum(counts) == 5]
    assert sum(exp(as_counts(counts, chances)) for counts in tallies) == pytest.approx(1)
    assert sum(exp(as_die([n == f for f in range(3)], chances)) for n in range(3)) == pytest.approx(
        1
    )


@pytest.mark.parametrize("header", ["Mean Green,b,c", "#1,#2,#3", "d6,d6,d6", "1st,Plus,Time Lord"])
def test_a_column_like_its_neighbours_is_a_die_whatever_it_is_called(header):
    found = verdicts(sheet(header, LOADED, rolls(1), rolls(2)))
    assert list(found.values()) == [FAILS, PASSES, PASSES]


def test_columns_that_follow_from_the_dice_or_from_nothing_are_left_out():
    a, b, warmth = rolls(1), rolls(2), [40 + n * 7 % 23 for n in range(60)]
    text = sheet("w,a,b,both of them,top", warmth, a, b, map(int.__add__, a, b), map(max, a, b))
    assert verdicts(text) == {"a": PASSES, "b": PASSES}
    assert "No column looks like" in refusal(sheet("w", warmth))
    assert "no common die" in refusal(" ".join(map(str, warmth)))


def test_a_face_that_never_appears_suggests_another_die():
    assert verdicts(text := sheet("Roll", rolls(3, weights=(1, 1, 1)))) == {
        "mine": ("d3", *PASSES[1:])
    }
    assert "It is a d4, and it fails the test: die='d4'" in doubts(text)
    no_six = rolls(4, weights=(1,) * 5)
    assert verdicts(sheet("a,b,c,d,e", no_six, *map(rolls, range(4))))["a"] == FAILS


def test_a_reading_that_would_flip_the_verdict_is_refused_with_each_way_out():
    text = sheet("Roll", rolls(4, weights=(1,) * 5))
    with pytest.raises(OddsmithError) as caught:
        judged(text)
    ways = [
        {option.name: option.value for option in way.options} for way in caught.value.alternatives
    ]
    found = {judged(text, **way)[0].die: judged(text, **way)[0].verdict for way in ways}
    assert (found, caught.value.option) == ({"d5": "undecided", "d6": "biased"}, "die")


def test_counts_are_not_taken_for_a_few_rolls_of_a_large_die():
    assert verdicts("12,9,11,8,10,50") == {"mine": ("d6", 100, "biased")}
    assert fair(counts=[3, 6, 8, 13, 14, 17, 15, 10, 9, 5, 3]).die == "2d6"


def test_any_column_can_tell_dice_apart():
    sets = ["amber"] * 60 + ["slate"] * 60
    text = sheet("set,die,result", sets, ["d6"] * 120, LOADED + rolls(1))
    assert verdicts(text) == {"amber d6": FAILS, "slate d6": PASSES}
    assert list(verdicts(text, ignore="set")) == ["d6"]
    assert verdicts(text, column="slate d6") == {"slate d6": PASSES}
    nights = sheet("Session,Roll", [1] * 60 + [2] * 60, rolls(1) + rolls(2))
    assert list(verdicts(nights)) == ["mine"]
    assert verdicts(nights, by="session") == {"Session 1": PASSES, "Session 2": PASSES}


def test_a_label_that_the_rolls_decided_does_not_part_them():
    d20 = rolls(5, 200, (1,) * 20)
    assert list(verdicts(sheet("Roll,What", d20, (["oof", "yay"][n > 10] for n in d20)))) == [
        "mine"
    ]


def test_a_label_that_changes_only_deep_in_a_long_file():
    text = sheet("maker,roll", ["Acme"] * 9000 + ["Zed"] * 9000, rolls(1, 18_000))
    assert {name: sum(counts) for name, (_, counts) in dice(text).items()} == {
        "Acme": 9000,
        "Zed": 9000,
    }


def test_a_check_does_not_pass_while_a_doubt_may_hide_a_die(cli, tmp_path):
    (path := tmp_path / "dice.csv").write_text(sheet("Roll,Level", rolls(1), rolls(2)))
    ran = cli("fair --check", path)
    assert (ran.status, "--die Level=d6" in ran.out, "--ignore Level" in ran.out) == (1, True, True)
    assert cli("fair --check --ignore Level", path).status == 0
    assert len(cli.results("fair --check --die Level=d6 --die d6", path)) == 2


def test_a_few_slips_are_left_out_placed_and_weighed():
    text = sheet("Roll", [*rolls(1), 7, *rolls(2), 66])
    assert verdicts(text) == verdicts(text, die="d6") == {"mine": ("d6", 120, "undecided")}
    assert "line 62 ('7'), line 123 ('66'). Whatever was rolled, the verdict stands" in doubts(text)
    close = [6] * 17 + [1, 2, 3, 4, 5] * 7
    assert "could change the verdict" in doubts(sheet("Roll", [*close, 66]))
    with pytest.raises(OddsmithError, match="7 at roll 61"):
        fair([*rolls(1), 7], die="d6")


def test_helper_sheets_are_passed_over_and_a_broken_one_is_a_doubt():
    counts = Counter(rolls(1))
    book = workbook(
        Times=[["Episode", "Minutes"], *([f"E{n}", n * 17 % 60] for n in range(40))],
        Rolls=[["Roll"], *zip(rolls(1))],
        Summary=[["Face", "Count"], *sorted(counts.items())],
        Old=[["Face", "Count"], [1, 4], [2, "lots"], [3, 5], [4, 5]],
    )
    assert verdicts(book) == {"mine": PASSES}
    assert "Times and Summary" in doubts(book)
    assert "row 3 is 'lots'" in judged(book).hiding[0].words
    assert not judged(book, ignore="Old").hiding


def test_an_answer_about_one_file_leaves_the_others_alone():
    files = [Source("a.txt", sheet("Roll", rolls(4, weights=(1,) * 5)).encode())]
    files.append(Source("b.txt", sheet("Roll", rolls(4, weights=(1,) * 20)).encode()))
    with pytest.raises(OddsmithError, match=r"die=\{'a.txt': 'd6'\}"):
        fair(*files)
    assert [verdict.die for verdict in fair(*files, die={"a.txt": "d6"})] == ["d6", "d20"]


def test_the_reading_is_data_and_every_role_can_be_set(cli, tmp_path):
    text = "x,y,z,w\n" + "".join(f"{s},{f},{f + 3},1\n" for s in "ab" for f in range(1, 5))
    [table] = judged(text, by="x", faces="y", column="z", ignore="w", die={"z": "d6"}).reading
    assert [(c.name, c.role, c.die) for c in table.columns] == [
        ("x", "by", ""), ("y", "faces", ""), ("z", "counts", "d6"), ("w", "ignored", ""),
    ]  # fmt: skip
    assert table.dice == ("a z", "b z")
    (path := tmp_path / "dice.csv").write_text(text)
    [result] = cli.results("fair --as rolls --column y --by nothing", path)
    column = {"number": 2, "name": "y", "role": "rolls", "values": [*"12341"], "die": "d4"}
    assert result["reading"][0]["columns"][1] == column


@pytest.mark.parametrize("option", ["column", "by", "ignore", "faces"])
def test_a_name_that_matches_nothing_is_refused(option):
    assert "Did you mean 'Blue'?" in refusal(
        sheet("Red,Blue", rolls(1), rolls(2)), **{option: "Bleu"}
    )


def test_a_die_given_twice_is_refused():
    assert "given twice" in refusal("1 2 3", die=["d6", "d8"])


def test_one_column_may_hold_dice_of_several_sizes():
    kinds = {"d4": rolls(1, 60, (1,) * 4), "d20": rolls(2, 60, (1,) * 20)}
    kinds["tens"] = [10 * roll - 10 for roll in rolls(3, 60, (1,) * 10)]
    names, values = zip(*((n, roll) for n, own in kinds.items() for roll in own), strict=True)
    text = sheet("die,x1,obs", names, values, [*range(1, 61)] * 3)
    assert [die for die, _ in dice(text).values()] == list(kinds)
