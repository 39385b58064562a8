"""What each part of AnyDice's language means. The expected dice were worked out on paper."""

from collections import Counter
from fractions import Fraction

import pytest

from oddsmith import Die, anydice, d
from oddsmith.report.figures import percent

EMPTY = None
LOW_FIRST = 'set "position order" to "lowest first" '


def dice_of(program):
    return [output.distribution for output in anydice(program)]


@pytest.mark.parametrize(
    ("expression", "faces"),
    [
        ("2 + 3 * 4 ^ 2", [50]),
        ("2 ^ 3 ^ 2", [64]),
        ("-3 ^ 2", [9]),
        ("{-7 / 2, 7 / -2, -7 / -2, 5 ^ -1, -1 ^ -3}", [-3, -3, 3, 0, -1]),
        ("1 | 0 & 0", [0]),
        ("4 > 3 > 2", [0]),
        ("{!7, !{2, -2}, #-120, #{5, 5}, #(4d8), #0}", [0, 1, 3, 2, 4, 1]),
        ("#40d2", [2, 3, 3, 4]),
        ("{2..3:2, 9:0, d{7, 7, 8}}", [2, 3, 2, 3, 7, 8]),
        ("{5..2}", EMPTY),
        ("{4, 5} * 2", [18]),
        ("{1, 5, 6} >= 5", [2]),
        ("5 > {1, 5, 6}", [1]),
        ("{ {2, 1} > {1, 9}, {1} < {1, 0} }", [1, 1]),
        ("{1, 2} = d4", [0, 0, 0, 1]),
        ("d4 / 2", [0, 1, 1, 2]),
        ("d-2", [-1, -2]),
        ("-2d2", [-2, -3, -3, -4]),
        ("0d8 + d0", [0]),
        ("d2d2", [1, 1, 2, 2, 2, 3, 3, 4]),
        ("(d3 - 2)d{5}", [-5, 0, 5]),
        ("{2@-381, {1, 3}@709, 9@{1}, {1, 1}@{4, 0}}", [-8, 16, 0, 8]),
        ("1@2d2", [1, 2, 2, 2]),
        ("1@-(2d2)", [-1, -1, -1, -2]),
        ("3@2d2", [0]),
        ("4 - d{}", [4]),
        ("d{} | 3", [1]),
        ("d{} + d{}", EMPTY),
        ("4 * d{}", EMPTY),
        ("d{} < 4", EMPTY),
        ("[absolute d3 - 3]", [2, 1, 0]),
        ("[count {2, 2} in 2d2]", [0, 2, 2, 4]),
        ("[2d2 contains 1]", [0, 1, 1, 1]),
        ("[explode d2]", [1, 1, 1, 1, 3, 3, 5, 6]),
        ("[highest d2 of 2d{3}]", [3, 6]),
        ("[lowest 9 of 2d2]", [2, 3, 3, 4]),
        ("[middle 1 of 2d2]", [1, 2, 2, 2]),
        ("[highest of d3 and {1, 1}]", [2, 2, 3]),
        ("[lowest of d3 and 2]", [1, 2, 2]),
        ("[highest 2 of d2 and 2d{0, 5}]", [1, 2, 6, 6, 7, 7, 10, 10]),
        ("[lowest 1 of {9, 1} and {4, 2}]", [6]),
        ("{[reverse {}], [sort {}], 1}", [0, 1]),
        ("d{} - d2", [-1, -2]),
        ("d{} - 2d2", [2, 3, 3, 4]),
        ("#(d{} + 3d2)", [3]),
        ("{[maximum of 3d4], 1@[reverse {1, 2}], 1@[sort {3, 8, 5}]}", [12, 2, 8]),
    ],
)
def test_expressions(expression, faces):
    assert dice_of(f"output {expression}") == [faces and Die(faces)]


@pytest.mark.parametrize(
    ("program", "faces"),
    [
        ("function: f X { result: X - X } output [f d2]", [-1, 0, 0, 1]),
        ("function: f X:n { result: X - X } output [f d2]", [0]),
        ("function: f X:d { result: #X } output [f {4, 4}]", [1]),
        ("function: f X:s { result: 10 * 1@X + 2@X } output [f 2d2]", [11, 21, 21, 22]),
        (LOW_FIRST + "function: f X:s { result: 1@X } output [f 2d2]", [1, 1, 1, 2]),
        (LOW_FIRST + "output {1@85, 1@[sort {4, 2}]}", [5, 2]),
        (LOW_FIRST + "output [highest 1 of 2d2]", [1, 2, 2, 2]),
        ("function: f X:n { result: {X, 1} } output [f d2]", [2, 3]),
        ("function: f X:n { if X > 2 { result: X } } output [f d4]", [3, 4]),
        ("function: f X:n X:d { result: X } output [f 1 7]", [1]),
        ("function: f X:n by Y:n { Y: Y + 1 result: Y } output [f d3 by 0]", [1]),
        ("function: f A, B { result: A - B } output [f 5, 2]", [3]),
        ("function: f { result: X } function: g { X: 2 result: [f] } X: 1 output {[g], X}", [2, 1]),
        ("function: f { result: 1 } A: [f] function: f { result: 2 } output {A, [f]}", [1, 2]),
        ("function: absolute X { result: 0 } output [absolute 4]", [0]),
        ("function: f { result: 2 + [f] } output [f]", [20]),
        ("function: f { loop N over {4..9} { if N > 5 { result: N } } } output [f]", [6]),
        ("loop N over {1..3} { if N = 1 { S: 7 } else if N = 2 {} else { output S + N } }", [10]),
        ("\\ one \\ output \\ two\nlines \\ 3", [3]),
    ],
)
def test_programs(program, faces):
    assert dice_of(program) == [Die(faces)]


def test_names_show_variables():
    program = """N: 3 P: 2d8 S: {1} U: d6 + 1
        output 1 named "[N] [P] [S] [U] [UNSET] [small]" output 2"""
    assert [x.name for x in anydice(program)] == ["3 2d8 {?} d{?} [UNSET] [small]", "output 2"]


def test_a_cut_explosion_says_how_much_was_cut():
    outputs = anydice('set "explode depth" to 1\noutput [explode d10] output [explode d4]')
    [doubt] = outputs.doubts
    assert doubt.words.startswith("Line 2:")
    assert f"cuts short {percent(Fraction(1, 16))}" in doubt.words  # two 4s running
    assert outputs[1].distribution.max == 8


def test_recursion_is_doubted_only_when_it_is_cut():
    program = "function: f N:n { if N = 0 { result: 0 } result: 1 + [f N - 1] } output [f %d]"
    assert not anydice(program % 9).doubts
    assert "at most 10 deep" in anydice(program % 10).doubts[0].words


def test_a_variable_carries_from_roll_to_roll_and_says_so():
    outputs = anydice("C: 0 function: f N:n { C: C + 1 result: C * N } output [f d3] output C")
    assert [x.distribution for x in outputs] == [Die([1, 4, 9]), Die([0])]
    assert "make C a parameter" in outputs.doubts[0].words


def test_a_variable_that_is_always_set_first_is_not_doubted():
    program = "C: 0 function: f N:n { if N > 1 { C: 5 } else { C: 6 } result: C } output [f d3]"
    assert not anydice(program).doubts


def test_dividing_by_zero_gives_zero_and_says_so():
    outputs = anydice("output 6 / (d2 - 1)")
    assert outputs.distribution == Die([0, 6])
    assert "divide by zero" in outputs.doubts[0].words


def test_a_product_of_many_dice():
    die = anydice("output d20 * d20 * d20").distribution
    sides = range(1, 21)
    assert die == Die(Counter(a * b * c for a in sides for b in sides for c in sides))


def test_a_pool_too_large_to_list():
    program = "function: f S:s { result: (S >= 8) - (S = 1) } output [f 60d10]"
    assert anydice(program).distribution == 60 @ d(10).map(lambda x: (x >= 8) - (x == 1))


def test_recursion_that_branches_is_rounded_and_says_so():
    outputs = anydice(
        """function: f N:n { if N = 1 { result: [f d3] + [f d3] > 0 } result: N - 2 }
        set "maximum function depth" to 60 output [f d3]"""
    )
    yes = outputs.distribution.chance(1)
    assert abs(yes - (1 + 1 - (1 - yes) ** 2) / 3) < Fraction(1, 10**12)
    assert outputs.rounded
    assert "rounded" in str(outputs)


def test_deep_recursion():
    program = 'function: f { result: 1 + [f] } set "maximum function depth" to 1500 output [f]'
    assert dice_of(program) == [Die([1500])]


def test_a_sequence_given_for_a_number_sums_the_result():
    program = "function: pair N:n { result: {N, 1} } output [pair {1, 2}] output [pair 3]"
    assert dice_of(program) == [Die([4]), Die([3, 1])]
