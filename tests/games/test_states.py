"""Which calls are one state, and games whose states have no end."""

from dataclasses import dataclass
from fractions import Fraction

import pytest

from oddsmith import LimitError, OddsmithError, allow, chance, choose, d, roll, solve, state
from oddsmith.games.explore import runaway as scout
from oddsmith.games.explore import size_limits

SCORES = {int: 1, float: 2, bool: 6}


@state
def score(x):
    return SCORES[type(x)]


def test_equal_arguments_of_different_types_are_different_states():
    assert solve(lambda: score([1, 1.0, True][roll(d(3)) - 1])).value == 3
    assert solve(lambda: choose([score(1), score(True)])).value == 6


def test_one_line_can_roll_equal_dice_of_different_types():
    def rule():
        die = d(2) - 1 if chance(0.5) else d(2) > 1
        return SCORES[type(roll(die))]

    assert solve(rule).value == Fraction(7, 2)


def test_one_line_can_offer_equal_tuples_of_different_types():
    def rule():
        options = [(1,), (1,)] if chance(0.5) else [(1,), (True,)]
        return SCORES[type(choose(options)[0])]

    assert solve(rule).value == Fraction(7, 2)


def test_discounted_gains_for_ever_are_not_a_standstill():
    @state
    def farm():
        return roll(d(6)) + 0.9 * farm()

    solution = solve(farm)
    assert (solution.value, solution.distribution) == (35, None)
    assert "nothing gained" not in str(solution)


@pytest.mark.parametrize("growth", [Fraction(3, 2), Fraction(199, 100)])
def test_a_value_is_given_however_skewed_the_distribution(growth):
    @state
    def pot():
        return 1 if chance(0.5) else growth * pot()

    assert str(solve(pot)).startswith(f"pot is worth {1 / (2 - growth)}")


@dataclass(frozen=True)
class Purse:
    coins: int


@state
def laps(square=0, turns=0):
    return turns if chance(0.01) else laps((square + roll(d(6))) % 40, turns + 1)


@state
def debts(purse=Purse(0)):
    return 0 if chance(0.01) else debts(Purse(purse.coins - roll(d(2))))


@state
def track(square=0):
    return 0 if square >= 600 else 1 + track(square + roll(d(6)))


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(size_limits, "_SMALL", 10)
    monkeypatch.setattr(size_limits, "_FIRST_LOOK", 0)
    monkeypatch.setattr(scout, "_MANY_RECORDS", 50)
    with allow(runaway_moves=1000):
        yield


@pytest.mark.usefixtures("hasty")
@pytest.mark.parametrize(("rule", "argument"), [(laps, "turns"), (debts, "purse")])
def test_an_argument_that_never_stops_growing_is_named(rule, argument):
    with pytest.raises(LimitError, match=f"because {argument} grows"):
        solve(rule)


@pytest.mark.usefixtures("hasty")
def test_an_argument_that_stops_growing_is_solved():
    assert solve(track).value == pytest.approx(600 / 3.5 + 10 / 21)


def test_an_exploding_die_is_refused_only_where_its_tail_decides_the_average():
    assert solve(lambda: roll("d6!") ** 2).value == pytest.approx(28.28)
    with pytest.raises(OddsmithError, match="no finite value"):
        solve(lambda: 2 ** roll("d6!"))
