from fractions import Fraction
from math import factorial, prod

import numpy as np
import pytest
from pytest import approx

from oddsmith import LimitError, OddsmithError, allow
from oddsmith.fairness.live.evidence import face_ranges, log_evidence
from oddsmith.fairness.live.watch import Watch, live
from oddsmith.report.result import report_of
from tests.fairness import brute


def running_counts(chances, dice, rolls, seed):
    faces = np.random.default_rng(seed).choice(len(chances), (dice, rolls), p=chances)
    return np.cumsum(faces[..., None] == np.arange(len(chances)), axis=1).astype(float)


def caught(honest, counts):
    return np.mean([log_evidence(honest, die).max() >= np.log(20) for die in counts])


@pytest.mark.parametrize("weights", [(1, 1), (1, 1, 1, 1), (1, 2, 5)])
def test_an_honest_dies_evidence_averages_one(weights):
    chances, average = np.array(weights) / sum(weights), 0
    for counts in brute.tallies(7, len(weights)):
        chance = factorial(7) / prod(map(factorial, counts)) * prod(chances**counts)
        average += chance * np.exp(log_evidence(chances, np.array(counts, float)))
    assert average == approx(1)


@pytest.mark.parametrize(("weights", "dice"), [([1] * 6, 400), ([1, 2, 2, 1], 300), ([1] * 20, 80)])
def test_false_alarms_stay_under_alpha_when_looking_after_every_roll(weights, dice):
    chances = np.array(weights) / sum(weights)
    assert caught(chances, running_counts(chances, dice, 500, seed=1)) < 0.05


def test_the_ordinary_test_would_accuse_many_honest_dice_if_watched():
    counts = running_counts([1 / 6] * 6, 400, 500, seed=1)[:, 30:]
    expected = counts.sum(axis=2, keepdims=True) / 6
    assert (((counts - expected) ** 2 / expected).sum(axis=2) > 11.07).any(axis=1).mean() > 0.25


def test_a_doubled_face_is_nearly_always_caught_in_a_thousand_rolls():
    counts = running_counts([0.9 / 19] * 19 + [0.1], 40, 1000, seed=2)
    assert caught(np.full(20, 0.05), counts) >= 0.95


def test_the_ranges_hold_the_true_chances_throughout():
    truth, held = np.array([0.4, 0.2, 0.2, 0.2]), []
    for die in running_counts(truth, 40, 400, seed=3):
        ranges = [face_ranges(np.full(4, 0.25), counts, 0.05 / 4) for counts in die[9::30]]
        held.append(all((low <= truth).all() and (truth <= high).all() for low, high in ranges))
    assert np.mean(held) >= 0.95


def test_no_rolls():
    result = live("d6")
    assert (result.rolls, result.evidence, result.verdict) == (0, 1, "undecided")
    assert "no rolls" in str(result)
    assert report_of(result).pictures


def test_a_die_once_caught_stays_caught():
    result = live("d4", [4] * 12 + [1, 2, 3] * 12, alpha="1%")
    assert result.evidence < 1 < result.evidence_needed == 100
    assert result.verdict == "biased"
    assert result.p_value <= result.alpha == Fraction(1, 100)
    assert f"enough by roll {result.caught_at}" in str(result)


def test_enough_even_rolls_show_a_die_fair():
    assert live("coin", "HT" * 1500).verdict == "fair"


def test_evidence_never_overflows():
    result = live("d20", [20] * 1000)
    assert 0 < result.p_value < 1e-300 < 1e300 < result.evidence < float("inf")


def test_undo_is_as_if_the_roll_had_not_been_made():
    watch = Watch("d4")
    watch.add([4] * 7)
    assert watch.verdict().verdict == "biased"
    assert [watch.undo() for _ in range(4)] == [4] * 4
    assert watch.verdict() == live("d4", [4] * 3)


def test_typed_rolls_are_read_as_in_files():
    assert live("d10", ["0", 0, "Nat10", 10, np.int64(10)]).counts[-1] == 5


@pytest.mark.parametrize("roll", [7, "seven", None, [1], 2.5])
def test_a_roll_that_the_die_cannot_show(roll):
    with pytest.raises(OddsmithError, match="not a face"):
        live("d6", [roll])


def test_too_many_rolls_to_watch():
    with allow(live_counts=10), pytest.raises(LimitError, match="finished rolls"):
        live("d6", [1, 2])
