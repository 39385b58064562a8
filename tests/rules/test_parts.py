from fractions import Fraction

import pytest

from oddsmith import OddsmithError, allow, chance, choose, d, roll, solve, state


@state
def turn(pot=0):
    if pot >= 8 or (pot and choose(["roll", "bank"]) == "bank"):
        return pot
    face = roll(d(4))
    return 0 if face == 1 else turn(pot + face)


@state
def nim(left=4):
    """The chance that the player to move takes the last stone, when a move may slip."""
    if left <= 0:
        return 0
    return 1 - nim(left - choose([1, 2]) - chance("1/3"))


def test_a_sum_of_calls_has_the_distribution_of_independent_parts():
    a, b, c = (solve(turn, {"pot": pot}).distribution for pot in (0, 2, 5))
    assert solve(lambda: turn() + turn(2)).distribution == a + b
    assert (
        solve(lambda: 1 + 2 * turn() - turn(2) + turn(5) * 3).distribution == 1 + 2 * a - b + c * 3
    )
    assert solve(lambda: turn() + (turn(2) + turn(5))).distribution == a + b + c
    assert solve(lambda: sum(turn() for _ in range(10))).value == 10 * a.mean
    assert solve(lambda: 0 * turn() + turn(2)).value == b.mean


def test_a_part_may_pass_the_turn():
    first, second = solve(nim).value, solve(nim, {"left": 5}).value
    assert solve(lambda: nim() + nim(5) / 2).value == first + second / 2


@state
def cell(splits=3):
    return cell(splits - 1) + cell(splits - 1) if splits and chance("1/4") else 1


def test_parts_may_split_again_but_not_for_ever():
    assert solve(cell).value == Fraction(23, 16)
    with (
        allow(waiting_parts=4),
        pytest.raises(OddsmithError, match="lead back to the call that added them"),
    ):
        solve(cell, {"splits": -1})


def test_a_discounted_loop_is_no_part():
    @state
    def farm():
        return 1 + 0.5 * farm()

    with pytest.raises(OddsmithError, match="each part by itself"):
        solve(lambda: farm() + farm())
