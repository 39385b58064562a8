"""Mistakes, limits, settings and the command."""

import json
import sys
from fractions import Fraction

import pytest

from oddsmith import LimitError, OddsmithError, allow, anydice, d
from oddsmith.any_dice.tokens import ProgramError

HIT = 'TARGET: 7\noutput 2d6 >= TARGET named "hit"\n'


@pytest.mark.parametrize(
    ("line", "marked", "advice"),
    [
        ("2d6", "2", "Start with output"),
        ("output 4d6kh3", "kh", "[highest 3 of 4d6]"),
        ("Output 2d6", "O", "small letters"),
        ("X = 3", "X", "with a colon"),
        ("bonus: 3", "bonus", "only capitals"),
        ("output d6 == 3", "=", "single ="),
        ("output d6 * 1.5", ".", "whole numbers"),
        ("output (d6 + 1", "(", "Add a )"),
        ("output {1 2}", "2", "comma"),
        ("output d6 \\ note", "\\", "never closed"),
        ("output d6 named \u201chit\u201d", "\u201c", "straight double quotes"),
        ("output BONSU + 1", "BONSU", "Did you mean BONUS?"),
        ("output [higest 1 of 2d6]", "[higest 1 of 2d6]", "[highest ? of ?]"),
        ("if d6 > 3 { output 1 }", ">", "marked :n"),
        ("output {1..d6}", "{", "end of a range"),
        ("loop N over 3 { output N }", "3", "braces"),
        ("result: 1", "result", "use output"),
        ("function: f { output 1 } output [f]", "output", "inside a function"),
        ("function: f X:q { }", "q", "n for a number"),
        ('set "explode dept" to 3', '"explode dept"', "'explode depth'"),
        ("output 9 ^ 9 ^ 9 ^ 9", "^", "100 digits"),
        ("output " + "(" * 60, "(", "only 50 deep"),
    ],
)
def test_a_mistake_has_a_line_a_caret_and_a_fix(line, marked, advice):
    with pytest.raises(ProgramError) as caught:
        anydice(f"BONUS: 1\r\n{line}")
    error = caught.value
    assert (error.line, error.text, error.text[error.start : error.end]) == (2, line, marked)
    assert advice in error.problem


@pytest.mark.parametrize(
    ("program", "limit"),
    [
        ("output {1..10 ^ 12}", "sequence_length"),
        ("S: {1} loop N over {1..99} { S: {S, S} }", "sequence_length"),
        ("loop A over {1..999} { loop B over {1..999} { X: A } }", "program_steps"),
        ("function: f S:s { result: S } output [f 40d20]", "program_steps"),
        ("loop N over {1..999} { output N }", "program_outputs"),
        ("output d1000000000", "outcomes"),
        ('set "explode depth" to 10 ^ 9 output [explode d6]', "outcomes"),
        ('function: f { result: [f] } set "maximum function depth" to 9999 X: [f]', "call_depth"),
    ],
)
def test_endless_work_is_refused(program, limit):
    before = sys.getrecursionlimit()
    small = allow(program_steps=200_000, program_outputs=50, sequence_length=5000)
    with small, pytest.raises(LimitError, match=r"^Line 1: ") as caught:
        anydice(program)
    assert caught.value.limit == limit
    assert sys.getrecursionlimit() == before


@pytest.mark.parametrize(
    ("text", "advice"),
    [("", "shows nothing"), ("attack.txt", "Give its text"), (None, "as text")],
)
def test_what_is_no_program(text, advice):
    with pytest.raises(OddsmithError, match=advice):
        anydice(text)


def test_a_setting_replaces_the_first_value_or_supplies_a_missing_one():
    assert anydice(HIT, settings={"TARGET": 12}).distribution.mean == Fraction(1, 36)
    assert anydice("output D + 1", settings={"D": "2d4"}).distribution == 2 @ d(4) + 1
    again = anydice("X: 1\nX: X * 2\noutput X", settings={"X": 5})
    assert again.distribution.mean == 10
    assert "itself on line 2" in again.doubts[0].words


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"target": 3}, "Did you mean 'TARGET'"),
        ({"N": 3}, "from a loop"),
        ({"TARGET": 1.5}, "whole number"),
        ({"TARGET": "1 output 2"}, "whole number"),
    ],
)
def test_a_setting_that_cannot_apply(settings, advice):
    with pytest.raises(OddsmithError, match=advice):
        anydice(HIT + "loop N over {1} { }", settings=settings)


def test_a_sweep_has_a_result_for_each_value():
    outputs = anydice(HIT, sweep="TARGET=11..12")
    assert [(x.name, x.settings, 36 * x.distribution.mean) for x in outputs] == [
        ("hit (TARGET=11)", {"TARGET": 11}, 3),
        ("hit (TARGET=12)", {"TARGET": 12}, 1),
    ]
    assert "Chance by TARGET" in str(outputs)
    assert outputs.records()[0]["TARGET"] == 11


def test_the_command(cli, tmp_path):
    path = tmp_path / "program.txt"
    path.write_text('output 2d6 named "épée"\r\noutput d{}\r\n', encoding="utf-16")
    ran = cli("anydice --json --percentile 90", path)
    full, empty = json.loads(ran.out)["results"]
    assert (full["name"], full["mean"], full["percentiles"]["90"]) == ("épée", 7, 10)
    assert (empty.keys(), empty["mean"], empty["distribution"]) == (full.keys(), None, [])
    assert "output 2 has no results" in cli("anydice", path).out


def test_the_command_checks_a_band(cli, tmp_path):
    path = tmp_path / "hit.txt"
    path.write_text(HIT)
    assert cli("anydice --check 0.5..0.6", path).status == 0
    assert cli("anydice --check 0.5..0.6 --set TARGET=9", path).status == 1
    assert "Save the program's text" in cli.refusal("anydice anydice.com/program/1")
    assert cli.results("anydice 'output 3d6'")[0]["mean"] == 10.5
