import random
from fractions import Fraction

import pytest

from oddsmith import ME, RIVAL, OddsmithError, solve
from oddsmith.engine import iterate as network
from oddsmith.engine import native
from oddsmith.engine import solve as solving
from tests.games import brute

GAMES = 20
HUGE = 10**20


@pytest.fixture(params=["fractions", "value iteration", "policy iteration", "rounded fractions"])
def method(request, monkeypatch):
    """Small games go to the exact solver unless they are steered elsewhere."""
    if request.param != "fractions":
        monkeypatch.setattr(solving._Solver, "quick_exact", lambda *_: None)
    if request.param == "policy iteration":
        monkeypatch.setattr(network, "_SWEEPS", 0)
    if request.param == "rounded fractions":
        monkeypatch.setattr(solving._Solver, "_estimate", lambda *_: None)
    return request.param


def check(game, truth):
    rule = brute.as_rule(game)
    solution = solve(rule)
    assert abs(Fraction(solution.value) - truth) <= Fraction(solution.error) + Fraction(1, HUGE)
    assert solution.error <= 1e-9
    best = {decision.state["at"]: decision.best for decision in solution.policy}
    played = brute.value_of_picks(game, [best.get(at, 0) for at in range(len(game))])
    assert float(played) == pytest.approx(float(truth), abs=1e-9)
    return solution


@pytest.mark.parametrize("owners", [(ME,), (RIVAL,), (ME, RIVAL)])
def test_games_in_which_players_can_stall(method, owners):
    rng = random.Random(1)
    for _ in range(GAMES):
        game = brute.random_game(rng, lambda: (0, 1), lambda: rng.randint(-5, 5), owners)
        solution = check(game, brute.minimax(game))
        assert float(solution.distribution.mean) == pytest.approx(float(solution.value), abs=1e-9)


@pytest.mark.parametrize("owners", [(ME,), (ME, RIVAL)])
def test_loops_that_cost_or_pay(method, owners):
    rng, refused = random.Random(2), 0
    for _ in range(GAMES):
        shifts = rng.choice([(0, -1), (0, 0, 1), (0, 7, -100)])
        game = brute.random_game(
            rng, lambda shifts=shifts: (rng.choice(shifts), 1), lambda: rng.randint(-5, 5), owners
        )
        if abs(truth := brute.minimax(game)) < HUGE:
            check(game, truth)
            continue
        refused += 1
        with pytest.raises(OddsmithError, match="never ends"):
            solve(brute.as_rule(game))
    assert 0 < refused < GAMES


def test_stalls_shared_by_both_players_are_proved_in_floats(monkeypatch):
    monkeypatch.setattr(solving._Solver, "quick_exact", lambda *_: None)
    monkeypatch.delattr(solving._Solver, "_last_resort")
    rng = random.Random(7)
    for _ in range(3 * GAMES):
        game = brute.random_game(rng, lambda: (0, 1), lambda: rng.randint(-5, 5))
        check(game, brute.minimax(game))


def test_discounts(method):
    rng = random.Random(3)
    for _ in range(GAMES):
        game = brute.random_game(
            rng, lambda: (rng.randint(-3, 3), Fraction(rng.randint(1, 9), 10)), lambda: 1
        )
        check(game, brute.minimax(game))


def flipping_game(rng):
    def onward():
        return rng.choice([(1, -1), (0, 1), (0, -1), (2, 1)])

    return brute.random_game(rng, onward, lambda: rng.randint(-2, 2), leak=True)


def test_turns_that_flip_the_sign(method):
    rng = random.Random(4)
    for _ in range(GAMES):
        game = flipping_game(rng)
        assert solve(brute.as_rule(game)).value == pytest.approx(brute.iterated(game), abs=1e-9)


def test_a_distribution_has_the_value_as_its_mean(method):
    rng = random.Random(5)
    for _ in range(GAMES // 4):
        solution = solve(brute.as_rule(flipping_game(rng)))
        assert float(solution.distribution.mean) == pytest.approx(float(solution.value), abs=1e-9)


def test_compiled_kernels_give_the_same_answers(monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setattr(native, "WORTH_COMPILING", 0)
    monkeypatch.setattr(network, "_LARGE_PART", 2)  # so that loops are extrapolated, too
    monkeypatch.setattr(solving._Solver, "quick_exact", lambda *_: None)
    rng = random.Random(6)
    for _ in range(GAMES):
        game = brute.random_game(rng, lambda: (0, 1), lambda: rng.randint(-5, 5))
        check(game, brute.minimax(game))
