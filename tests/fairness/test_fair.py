from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from oddsmith import Die, LimitError, OddsmithError, allow, d, fair, odds
from oddsmith.fairness.holm import holm
from oddsmith.fairness.intervals import interval, usual_counts
from oddsmith.report.result import report_of
from oddsmith.rolls import Source
from tests.fairness import brute

# Weldon's dice as rolled again by Zacariah Labby (2009), and Rudolf Wolf's white die.
LABBY = [53222, 52118, 52465, 52338, 52244, 53285]
WOLF = [3246, 3449, 2897, 2841, 3635, 3932]


def words(result):
    return " ".join(str(result).split())


def tally(**dice):
    rows = (f"{name},{','.join(map(str, counts))}" for name, counts in dice.items())
    return Source("dice.csv", "\n".join(rows).encode())


def test_the_hand_method_and_the_exact_p_value():
    result = fair(counts=[6, 5, 5, 7, 4, 3])
    assert (result.rolls, result.chi_square, result.sse, result.exact) == (30, 2, 10, True)
    assert result.sse_limit == approx(55.35, abs=0.005)
    assert result.p_value == approx(0.880061068048)


@pytest.mark.parametrize(
    ("counts", "verdict", "sentence"),
    [
        ([6, 5, 5, 7, 4, 3], "undecided", "passes the standard test, but"),
        ([5003, 4980, 5050, 4967, 5010, 4990], "fair", "is fair"),
        (LABBY, "slightly_biased", "a real bias, but every face is within 10%"),
        (WOLF, "biased", "clearly off, against a fair share: 6 (+18%), 4 (-14.8%)"),
    ],
)
def test_the_four_verdicts(counts, verdict, sentence):
    result = fair(counts=counts)
    assert result.verdict == verdict
    assert sentence in words(result)


def test_alpha_and_tolerance_move_the_verdict():
    assert fair(counts=LABBY, tolerance="1%").verdict == "biased"
    assert fair(counts=LABBY, alpha=1e-6).verdict == "fair"


def test_a_p_value_equal_to_alpha_rejects():
    assert fair(counts=[5, 0], alpha="1/16").verdict == "biased"


def test_unequal_faces_have_a_chi_square_but_no_sse():
    result = fair(counts=[1, 6, 2, 3], die="2-3-3-4-4-5", exact=True, explain=True)
    assert (result.sse, result.sse_limit) == (None, None)
    assert result.p_value == brute.at_least((1, 2, 2, 1), 12, result.chi_square)
    assert "Then divide by what was expected" in words(result)


def test_a_fraction_that_is_too_much_work_is_said_to_be_a_decimal():
    with allow(fraction_steps=10):
        result = fair(counts=[6, 5, 5, 7, 4, 3], exact=True)
    assert isinstance(result.p_value, float)
    assert "fraction_steps" in result.notes[-1]


def test_a_die_with_too_many_kinds_of_face_is_simulated_from_a_seed():
    counts = np.random.default_rng(0).multinomial(
        60, [w / 10**10 for w in odds("10d10").weights.values()]
    )
    with allow(transform_cells=1000):
        result = fair(counts=counts.tolist(), die="10d10", seed=4)
    assert (result.method, result.seed, result.exact) == ("simulated", 4, False)
    assert "simulated with seed 4" in words(result)


def test_a_p_value_beyond_floats_is_shown_as_a_bound():
    assert "<1e-307" in words(fair(counts=[1000, 0, 0, 0, 0, 0])).replace("< ", "<")


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == approx([0.09, 0.04, 0.09, 0.6])
    assert holm([Fraction(3, 4), Fraction(2, 3)]) == [1, 1]


def test_many_dice_are_corrected_together_and_ranked():
    even = [17, 16, 18, 15, 17, 17]
    results = fair(tally(a=even, b=[23, 12, 18, 23, 6, 18], c=[77, 4, 2, 8, 6, 3], e=even))
    assert [result.rank for result in results] == [3, 2, 1, 4]
    assert results["b"].p_value < 0.05 < results["b"].p_adjusted
    assert [result.verdict for result in results].count("biased") == 1
    assert "b would fail if tested alone" in words(results)


def test_pooling_finds_a_fault_that_no_one_die_shows():
    box = tally(**{name: [24, 15, 15, 15, 16, 15] for name in "abcde"})
    assert {result.verdict for result in fair(box)} == {"undecided"}
    [pooled] = fair(box, pool=True)
    assert (pooled.name, pooled.rolls, pooled.verdict) == ("d6 box", 500, "biased")


def test_pooling_keeps_kinds_of_die_apart():
    results = fair([1, 2, 3, 4], [1, 2, 5, 6], pool=True)
    assert [result.die for result in results] == ["d4", "d6"]
    assert "nothing to pool" in results.notes[-1]


def test_intervals_are_clopper_and_pearsons():
    for face in fair(counts=[0, 12, 7, 31]).faces:
        known = stats.binomtest(face.count, 50).proportion_ci(1 - 0.05 / 4)
        assert (face.low, face.high) == approx((known.low, known.high))


@given(st.integers(1, 300), st.sampled_from([0.01, 0.05, 1 / 6, 0.5]))
def test_the_band_holds_the_counts_that_are_not_off(rolls, chance):
    low, high = interval(np.arange(rolls + 1), rolls, 0.01)
    inside = np.flatnonzero((low <= chance) & (chance <= high))
    assert usual_counts(chance, rolls, 0.01) == (inside[0], inside[-1])


def test_the_rolls_that_would_settle_it_do_so_about_half_the_time():
    counts = np.array([6, 5, 5, 7, 4, 3])
    more = fair(counts=counts.tolist()).more_rolls
    tests = counts + np.random.default_rng(2).multinomial(more, [1 / 6] * 6, 1000)
    low, high = interval(tests, 30 + more, 0.05 / 6)
    assert 0.4 < ((low >= 0.9 / 6) & (high <= 1.1 / 6)).all(axis=1).mean() < 0.6


def test_the_bound_on_targets_holds_and_is_useful():
    chances = np.array([2] + [1] * 19) / 21
    truth = max(abs(np.cumsum(chances - 0.05)))
    tests = np.random.default_rng(3).multinomial(400, chances, 40)
    bounds = np.array([fair(counts=counts.tolist()).impact.target_bound for counts in tests])
    assert (bounds >= truth).all()
    assert bounds.mean() < 0.14


def test_the_shift_in_the_mean_and_in_each_target():
    impact = fair(counts=[10, 10, 10, 30]).impact
    assert (impact.mean, impact.mean_shift) == (3, Fraction(1, 2))
    assert [(t.target, t.fair, t.measured) for t in impact.targets][-1] == (4, 0.25, 0.5)


def test_the_measured_die_works_in_odds():
    result = fair(counts=[3, 0, 5], die="dF")
    assert result.measured == Die({-1: 3, 1: 5}) == odds(result.notation)
    assert fair(["H", "H"], die="coin").notation is None


def test_a_total_alone_gives_the_same_p_value_and_wider_ranges():
    counted = fair(counts=[23, 12, 18, 23, 6, 18])
    for typed in ("219.33", "219.3", 219):
        total = fair(sse=typed, rolls=100, die="d6", explain=True)
        assert (total.p_value, total.counts, total.notes) == (counted.p_value, None, ())
        assert total.least_share <= counted.least_share < counted.most_share <= total.most_share
    assert "You got 219" in words(total)


def test_a_total_can_show_a_die_fair():
    assert fair(sse=4000, rolls=30_000, die=d(6)).verdict == "fair"


def test_a_total_that_no_rolls_give_is_pointed_out():
    assert "check the arithmetic" in fair(sse=55, rolls=30, die="d6").doubts[0].words


def test_the_working_uses_the_users_own_numbers():
    text = words(fair(counts=[6, 5, 5, 7, 4, 3], explain=True))
    assert "30 / 6 = 5" in text
    assert "1 + 0 + 0 + 4 + 1 + 4 = 10" in text
    assert "11.07 x 5 = 55.35" in text


def test_when_the_table_and_the_p_value_differ_the_report_says_so():
    assert "the p-value overrules it" in words(fair(counts=[4, 0]))


@given(st.lists(st.integers(0, 60), min_size=2, max_size=45).filter(any), st.booleans())
def test_any_counts_give_a_whole_report(counts, explain):
    result = fair(counts=counts, die=f"d{len(counts)}", explain=explain)
    assert 0 < result.p_value <= 1
    assert report_of(result).pictures
    assert "nan" not in words(result).split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "no rolls to test"),
        ({"counts": [1, 2], "sse": 3, "rolls": 3}, "in one way"),
        ({"sse": 3}, "go together"),
        ({"counts": [1, 2], "rolls": 3}, "go together"),
        ({"sse": 3, "rolls": 30}, "which die"),
        ({"sse": 3, "rolls": 30, "die": "2d6"}, "equally likely"),
        ({"sse": 9999, "rolls": 30, "die": "d6"}, "not from each roll"),
        ({"sse": -0.5, "rolls": 30, "die": "d6"}, "from 0 to 750"),
        ({"counts": [1, 2], "column": "red"}, "how to read a file"),
        ({"counts": [1, 2], "alpha": 0}, "risk of accusing"),
        ({"counts": [1, 2], "alpha": 5}, "write 5%"),
        ({"counts": [1, 2], "tolerance": 0}, "perfect"),
        ({"counts": [1, 2], "seed": -1}, "seed="),
        ({"counts": [1, 2], "die": Die({1: 1, 2: 10**200})}, "no rolls can test"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(OddsmithError, match=message):
        fair(**arguments)


@pytest.mark.parametrize("sources", [(3,), ({1: 2},), ("rolls.csv", [1, 2])])
def test_what_is_neither_files_nor_rolls_is_refused(sources):
    with pytest.raises(OddsmithError, match="either files or lists"):
        fair(*sources)


def test_too_many_rolls():
    with pytest.raises(LimitError, match="rolls"):
        fair(sse=10, rolls=10**16, die="d4")


def test_a_plainly_loaded_die_is_not_worked_out_to_the_last_digit():
    counts = [1500, 1640, 1570, 1600, 1590, 2100]
    quick = fair(counts=counts)[0]
    assert (quick.verdict, quick.method) == ("biased", "rounded")
    assert quick.p_error < quick.p_value < 1e-25
