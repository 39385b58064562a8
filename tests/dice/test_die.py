import math
import operator
import pickle
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith import Die, d
from oddsmith.dice.die import partial_die
from oddsmith.dice.distribution.sampling import Sampler
from oddsmith.dice.outcomes import outcome_text
from tests.dice.brute import assert_agrees, chances, gather

NUMBERS = st.integers(-6, 12) | st.sampled_from([Fraction(1, 2), Fraction(-7, 3), 10**6])
WEIGHTS = st.dictionaries(NUMBERS, st.integers(1, 4) | st.just(10**30), min_size=1, max_size=5)
OPERATIONS = [
    *((f, f) for f in (operator.add, operator.sub, operator.mul)),
    *((f, f) for f in (operator.lt, operator.le, operator.gt, operator.ge)),
    (Die.equals, operator.eq),
    (Die.differs, operator.ne),
    (Die.higher, max),
    (Die.lower, min),
    (Die.joint, lambda a, b: (a, b)),
]
DIVISIONS = [(operator.truediv, Fraction), (operator.floordiv,) * 2, (operator.mod,) * 2]


def every_pair(function, a, b):
    return gather((function(x, y), p * q) for (x, p), (y, q) in product(a.items(), b.items()))


@given(WEIGHTS, WEIGHTS)
def test_two_dice_combine_as_every_pair_of_faces_does(left, right):
    a, b = Die(left), Die(right)
    for ours, plain in OPERATIONS + DIVISIONS * (0 not in right):
        result = ours(a, b)
        assert_agrees(result, every_pair(plain, chances(a), chances(b)))
        assert list(result.weights) == sorted(result.weights)


@given(WEIGHTS, st.lists(st.integers(0, 5), min_size=1, max_size=3))
def test_a_sum_of_a_fixed_or_rolled_number_of_dice(weights, counts):
    die, sums = Die(weights), [{0: 1}]
    for _ in range(5):
        sums.append(every_pair(operator.add, sums[-1], chances(die)))
    expected = gather((x, Fraction(p, len(counts))) for n in counts for x, p in sums[n].items())
    assert_agrees(Die(counts) @ die, expected)


@pytest.mark.parametrize(("dice", "sides"), [(2, 50), (6, 10), (7, 10), (41, 2), (60, 7)])
def test_long_sums_match_de_moivres_formula(dice, sides):
    for total, ways in (dice @ d(sides)).weights.items():
        assert ways == sum(
            (-1) ** k * math.comb(dice, k) * math.comb(total - sides * k - 1, dice - 1)
            for k in range((total - dice) // sides + 1)
        )


def test_long_uneven_sums_agree_however_they_are_split():
    die = Die([1, 1, 2, 5])
    assert 300 @ die == 100 @ die + 200 @ die
    assert (300 @ die).variance == 300 * die.variance


def test_a_thousand_dice_need_no_recursion():
    assert ((1000 @ d(6)).mean, (1000 @ d(6)).variance) == (3500, Fraction(8750, 3))


def test_weights_and_floats_are_read_as_typed():
    assert Die({"hit": 0.3, "miss": 0.7, "never": 0}).weights == {"hit": 3, "miss": 7}
    assert Die({True: "25%", False: "3/4"}).mean == Fraction(1, 4)
    assert list(Die([2.0, 0.1]).weights) == [Fraction(1, 10), 2]
    assert (d(6) * 0.5).mean == Fraction(7, 4)


def test_numpy_values_are_plain_outcomes():
    assert Die(np.arange(1, 7)) == d(6)
    assert Die(np.arange(1, 7) > 4).mean == Fraction(1, 3)


def test_mixed_outcomes_have_an_order():
    assert list(Die(["miss", 10, None, 2]).weights) == [2, 10, None, "miss"]
    assert (Die(["a", "b"]) < "b").chance(True) == Fraction(1, 2)


def test_dice_are_equal_by_distribution_and_cannot_be_changed():
    assert d(2) == Die([1, 1, 2, 2]) != d(3)
    assert len({d(2), Die({1: 0.5, 2: 0.5})}) == 1
    with pytest.raises(TypeError):
        d(6).weights[1] = 5
    with pytest.raises(AttributeError):
        d(6).mean = 5


def test_dice_survive_pickling():
    for die in (d(6).explode(), Die.symbols(["hit", ""]), Die(["a", 1])):
        copy = pickle.loads(pickle.dumps(die))
        assert (copy, hash(copy), copy.max, copy.tail) == (die, hash(die), die.max, die.tail)


def test_questions_about_one_die():
    two = 2 @ d(6)
    assert (two.chance(7), two.chance([2, 12]), two.chance(range(2, 5))) == tuple(
        Fraction(n, 36) for n in (6, 2, 6)
    )
    assert (two.at_least(10), two.at_most(3)) == (Fraction(1, 6), Fraction(1, 12))
    assert [two.percentile(p) for p in (0, 5, "50%", 100)] == [2, 3, 7, 12]
    assert d(8).beats(d(6)) == Fraction(9, 16)
    assert two.spread == pytest.approx(2.4152, abs=1e-4)


def test_mapping_conditioning_and_rerolling():
    assert d(4).map({1: "miss"}) == Die(["miss", 2, 3, 4])
    assert d(2).map(d) == Die([1, 1, 1, 2]) == Die([d(1), d(2)])
    assert d(6).given(lambda face: face % 2 == 0) == Die([2, 4, 6])
    assert d(6).reroll([1, 2]) == d(4) + 2
    assert d(6).reroll([1, 2], once=True).mean == Fraction(25, 6)


def test_rounding_signs_powers_and_logic():
    halves = Die([-1.5, 0.5, 2.5])
    assert (round(halves), math.floor(halves)) == (Die([-1, 1, 3]), Die([-2, 0, 2]))
    assert (math.ceil(halves), math.trunc(halves)) == (Die([-1, 1, 3]), Die([-1, 0, 2]))
    assert (abs(d(3) - 2), 7 - d(6), 2 ** (d(3) - 2)) == (Die([0, 1, 1]), d(6), Die([0.5, 1, 2]))
    even = d(2) > 1
    assert [x.mean for x in (even & even, even | even, ~(even & even))] == [0.25, 0.75, 0.75]
    assert [type(outcome) for outcome in (+even).weights] == [int, int]


def test_symbols_add_up_as_counters_do():
    faces = [
        ["", "hit", "hit surge", {"hit": -2}],
        ["block", "", "block surge"],
        ["dodge", "dodge"],
    ]
    dice = [Die.symbols(each) for each in faces]
    expected = Counter()
    for roll in product(faces[0], faces[0], faces[1], faces[2]):
        total = Counter()
        for face in roll:
            total.update(face.split() if isinstance(face, str) else face)
        expected[tuple(sorted(pair for pair in total.items() if pair[1]))] += 1
    pool = dice[0].pool(2) + dice[1] + dice[2]
    assert pool.sum().weights == expected
    assert pool.sum() == 2 @ dice[0] + dice[1] + dice[2]
    assert pool.sum().map(lambda shown: shown["dodge"] + shown["other"]) == Die([1])


def test_how_dice_and_outcomes_are_written():
    assert repr(2 @ d(2)) == "Die({2: 1, 3: 2, 4: 1})"
    assert repr(d(100)) == "<Die of 100 outcomes from 1 to 100>"
    outcomes = [Fraction(7, 2), Fraction(1, 3), True, (1, "a"), frozenset({2, 1}), 10**5000]
    assert list(map(outcome_text, outcomes)) == ["3.5", "1/3", "yes", "(1, a)", "{1, 2}", "1e5000"]


def test_a_partial_die_keeps_its_chances():
    die = partial_die({1: Fraction(1, 2), 2: Fraction(1, 3)}, Fraction(1, 6))
    assert (die.chance(2), die.tail) == (Fraction(1, 3), Fraction(1, 6))


def test_the_sampler_follows_the_weights():
    sampler, random = Sampler({"rare": 10**40, "common": 3 * 10**40}), Random(1)
    assert 900 < [sampler.pick(random) for _ in range(4000)].count("rare") < 1100
