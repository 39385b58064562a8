from fractions import Fraction

import pytest
from pytest import approx

from oddsmith import Die, LimitError, OddsmithError, d, plan
from oddsmith.fairness import power
from oddsmith.fairness.bias import parse_bias
from oddsmith.fairness.report.tally_sheet import printable
from oddsmith.fairness.search import least
from oddsmith.fairness.tails.choice import Effort
from oddsmith.fairness.tally_sheet import tally_sheet
from oddsmith.rolls import honest_die
from tests.fairness import brute

ALPHA = Fraction(1, 20)


def words(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("die", "rolls", "size", "never", "doubled"),
    [(6, 30, 0.0485, 0.393, 0.399), (20, 100, 0.0487, 0.163, 0.214), (20, 500, 0.0492, 1, 0.843)],
)
def test_known_sizes_and_powers(die, rolls, size, never, doubled):
    for factor, expected in ((0, never), (2, doubled)):
        result = plan(f"d{die}", bias=f"{die}x{factor}", rolls=rolls)
        assert result.exact
        assert result.size == approx(size, abs=5e-5)
        assert result.power == approx(expected, abs=5e-4)


@pytest.mark.parametrize("alpha", ["1/2", "1/20", "1/10000", "1e-9", "1e-30"])
@pytest.mark.parametrize(
    ("die", "bias", "weights", "actual", "rolls"),
    [
        ("d4", ["1-2x1.5"], (1, 1, 1, 1), (3, 3, 1, 1), 18),
        ("d[1,2,2,3]", ["1x2", "3x0"], (1, 2, 1), (1, 1, 0), 25),
        ("dF", ["-1x1/2"], (1, 1, 1), (2, 5, 5), 21),
        ("coin", ["Hx1.4"], (1, 1), (7, 3), 120),
    ],
)
def test_size_and_power_match_a_list_of_every_tally(die, bias, weights, actual, rolls, alpha):
    truth = brute.size_and_power(weights, actual, rolls, Fraction(alpha))
    tester = power.Tester(honest := honest_die(die).die, Fraction(alpha), Effort())
    trial = tester.trial(parse_bias(bias, honest), rolls)
    assert (trial.size.chance, trial.power.chance) == approx(tuple(map(float, truth)), 1e-6, 0)


def test_exact_gives_fractions():
    result = plan("d4", bias="1-2x1.5", rolls=18, exact=True)
    assert (result.size, result.power) == brute.size_and_power((1,) * 4, (3, 3, 1, 1), 18, ALPHA)


@pytest.mark.parametrize(
    ("die", "bias"), [("coin", "Hx1.2"), ("d3", "1x1.5"), ("d6", "6x2"), ("d6", "6x0")]
)
def test_the_rolls_needed_are_the_fewest_although_power_dips(die, bias):
    tester = power.Tester(honest := honest_die(die).die, ALPHA, Effort())
    biased = parse_bias([bias], honest)
    for wanted in map(Fraction, ("0.3", "0.5", "0.8", "0.85")):
        fewest = next(n for n in range(1, 999) if tester.trial(biased, n).reaches(wanted))
        assert tester.fewest_rolls(biased, wanted).rolls == fewest


def test_a_doubled_twenty_takes_453_rolls():
    result = plan("d20", bias="20x2")
    assert (result.rolls, dict(result.curve)[100]) == (453, approx(0.2137, abs=1e-4))
    assert "It takes 453 rolls to be 80% likely to catch" in words(result)


def test_a_tiny_bias_is_planned_by_the_curve():
    result = plan("d20", bias="20x1.001")
    assert (result.method, result.exact) == ("curve", False)
    assert result.rolls == approx(20.56 * 19e6, rel=0.01)
    assert "It takes about" in words(result)


def test_the_smallest_bias_is_the_least_that_is_caught():
    high, low, *usual = plan("d6", rolls=100)
    assert (high.smallest, low.smallest, any(p.smallest for p in usual)) == (True, True, False)
    for found, step in ((high, "-0.001"), (low, "0.001")):
        milder = plan("d6", bias=f"6x{found.factor + Fraction(step)}", rolls=100)
        assert milder.power < 0.8 <= found.power


def test_too_few_rolls_catch_nothing():
    result = plan("d6", rolls=2)
    assert (result[0].size, result[0].power) == (0, 0)
    assert "can catch nothing" in words(result)


def test_the_default_table():
    results = plan("d4")
    assert [result.name for result in results] == ["4x2", "4x0", "4x1.5", "4x0.5", "4x1.2"]
    assert all(result.power >= 0.8 for result in results)
    assert "4 never comes up" in words(results)


@pytest.mark.parametrize(("rolls", "sse", "limit"), [(100, 15.2, 151), (1000, 1520, 1507)])
def test_the_sse_of_a_d20_with_a_face_at_one_point_two_percent(rolls, sse, limit):
    result = plan("d20", bias="1x0.24", rolls=rolls)
    assert (result.sse, result.sse_limit) == (approx(sse), approx(limit, abs=0.5))


def test_the_average_chi_square_includes_luck():
    law = brute.law((1, 2, 1), 9, (3, 2, 1))
    result = plan("d[1,2,2,3]", bias="1x2", rolls=9)
    assert result.chi_square_average == sum(size * chance for size, chance in law.items())
    assert result.sse is None


@pytest.mark.parametrize(
    "text", ["2-4x1.5", "4-2 X 150%", "2,3,4×3/2", "2..3, 4*1.5", "2 to 4x1.5"]
)
def test_spellings_of_a_bias(text):
    assert parse_bias([text], d(6)).factors == dict.fromkeys([2, 3, 4], Fraction(3, 2))


def test_a_range_of_negative_faces():
    assert list(parse_bias(["-4--3x2"], honest_die("4dF").die).factors) == [-4, -3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bias": "6"}, "FACExFACTOR"),
        ({"bias": 6}, "FACExFACTOR"),
        ({"bias": "6xmuch"}, "factor in the bias"),
        ({"bias": "6x-1"}, "0 or more"),
        ({"bias": "7x2"}, "not a face"),
        ({"bias": "1-7x1"}, "not a face"),
        ({"bias": ["6x2", "5-6x1"]}, "twice"),
        ({"bias": "6x7"}, "116.7% of the rolls"),
        ({"bias": "1-6x0.5"}, "50% of the rolls"),
        ({"bias": "6x1"}, "leaves the die honest"),
        ({"bias": "6x2", "rolls": 30, "power": 0.8}, "Leave out power="),
        ({"power": 1}, "no test is certain"),
        ({"rolls": 0}, "rolls="),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(OddsmithError, match=message):
        plan("d6", **arguments)


def test_a_bias_too_small_for_any_test():
    with pytest.raises(LimitError, match="larger one"):
        plan("d6", bias="6x1.0000000001")


@pytest.mark.parametrize("guess", [1, 36, 37, 38, 5000])
def test_least(guess):
    assert least(lambda number: number >= 37, guess) == 37
    assert least(lambda number: True, guess) == 1


def test_a_tally_sheet_has_the_method_and_its_limit():
    assert "THE LIMIT IS 150.72" in words(tally_sheet("d20"))
    unequal = words(tally_sheet("2-3-3-4-4-5", rolls=12))
    assert "divide by that face's expected count" in unequal
    assert "THE LIMIT IS 7.81" in unequal
    assert "rough with fewer than 30 rolls" in unequal


def test_a_face_stays_text_on_a_printed_sheet():
    page = printable(tally_sheet(Die(["<script>", "b"])))
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_a_die_of_too_many_different_chances():
    with pytest.raises(LimitError, match="single dice"):
        plan("100d6")
