"""Distributions in floats, against fractions and closed forms."""

import random
from math import comb, log

import pytest

from oddsmith import allow, chance, choose, d, roll, solve, state
from tests.games import brute


def chances(die):
    return {outcome: weight / die.total for outcome, weight in die.weights.items()}


@pytest.mark.parametrize("shifts", [(0,), (0, 2, 6), (-1, -0.5, 0), (1, -1, 0)])
def test_floats_agree_with_the_value(shifts):
    rng = random.Random(1)
    for _ in range(5):
        game = brute.random_game(
            rng, lambda: (rng.choice(shifts), 1), lambda: rng.randint(-3, 3), leak=True
        )
        with allow(exact_edges=1):
            solution = solve(brute.as_rule(game))
        assert float(solution.distribution.mean) == pytest.approx(solution.value, abs=1e-8)
        assert solution.distribution_tail < 1e-9


def test_a_total_with_many_values_has_every_percentile():
    @state
    def waiting(left=2):
        return 7 + waiting(left - chance("1/500")) if left else 0

    solution = solve(waiting, percentile=[90, 99.9])
    listed, p = chances(solution.distribution), 1 / 500
    assert listed[7 * 900] == pytest.approx(899 * p**2 * (1 - p) ** 898)
    for key in "90", "99.9":
        tries = next(
            n
            for n in range(9999)
            if (1 - p) ** n + n * p * (1 - p) ** (n - 1) <= 1 - float(key) / 100
        )
        assert solution.percentiles[key] == 7 * tries
    assert 0 < solution.distribution_tail < 1e-9


def test_a_game_with_no_loops_keeps_its_extremes():
    @state
    def heads(left=200):
        return roll(d(2)) - 1 + heads(left - 1) if left else 0

    with allow(exact_edges=1):
        die = solve(heads).distribution
    assert (die.min, die.max, die.tail) == (0, 200, 0)
    assert chances(die) == pytest.approx(
        {n: comb(200, n) / 2**200 for n in range(201)}, rel=1e-9, abs=0
    )


def test_percentiles_are_sampled_when_results_cannot_be_listed():
    @state
    def fading():
        return roll(d(2)) - 1 + fading() / 2  # evenly spread from 0 to 2

    solution = solve(fading, percentile=90)
    assert solution.distribution is None
    assert solution.percentiles["90"] == pytest.approx(1.8, abs=0.02)
    assert "estimates" in str(solution.doubts[0])


def test_visits_and_the_worth_of_other_picks():
    @state
    def rule():
        return 1 if choose(["stop", "go"]) == "stop" else 5 if chance("1/4") else rule()

    values = solve(rule).values
    assert values.visits[0] == pytest.approx(4, rel=1e-3)
    assert values.worth_with(values.board.first[:-1]) == 1


@pytest.mark.parametrize("cost", [1, -1])
def test_percentiles_of_a_game_too_long_to_sample(cost):
    @state
    def grind():
        return cost + (0 if chance("1/5000000") else grind())

    found = solve(grind, percentile=[10, 90]).percentiles
    for key, share in ("10", 0.1), ("90", 0.9):
        tries = -5e6 * log(1 - share if cost > 0 else share)
        assert found[key] == pytest.approx(cost * tries, rel=5e-3)
