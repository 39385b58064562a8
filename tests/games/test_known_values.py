"""Games whose values are published or have a closed form."""

from fractions import Fraction
from pathlib import Path

import pytest

from oddsmith import Die, allow, chance, choose, d, roll, solve, state

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules.py"
LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
CHUTES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


@state
def chutes_and_ladders(at=0):
    if at == 100:
        return 0
    to = at + roll(d(6))
    return 1 + chutes_and_ladders(at if to > 100 else (LADDERS | CHUTES).get(to, to))


@state
def craps(point=None):
    total = roll("2d6")
    if point is None:
        return "win" if total in (7, 11) else "lose" if total in (2, 3, 12) else craps(total)
    return "win" if total == point else "lose" if total == 7 else craps(point)


@state
def ruin(coins, top, steps=(1,)):
    """Rounds until a gambler in a fair game has nothing or everything."""
    if not 0 < coins < top:
        return 0
    step = choose(steps)
    return 1 + ruin(coins + (step if chance(0.5) else -step), top, steps)


def test_the_better_of_two_dice():
    solution = solve(lambda: choose([roll(d(6)), roll(d(6))]))
    assert (solution.value, solution.error, solution.tail) == (Fraction(161, 36), 0, 0)
    assert solution.distribution == d(6).pool(2).highest().sum()


def test_the_length_of_chutes_and_ladders():
    solution = solve(chutes_and_ladders)
    assert isinstance(solution.value, Fraction)
    assert float(solution.value) == pytest.approx(39.2251223082)
    length = solution.distribution
    assert (length.min, length.percentile(50)) == (7, 32)
    assert length.mean == pytest.approx(float(solution.value), abs=1e-9)
    assert 0 < length.tail < 1e-12


def test_craps_has_results_that_are_not_numbers():
    solution = solve(craps)
    assert solution.value is None
    assert solution.distribution == Die({"win": 244, "lose": 251})


def test_pig():
    solution = solve(f"{EXAMPLES}:pig", {"goal": 20})
    assert solution.value == pytest.approx(0.615558549805, abs=1e-12)
    assert 0 < solution.error < 1e-12
    assert float(solution.distribution.chance(1)) == pytest.approx(solution.value)


def test_floats_are_within_their_bound_of_the_fractions():
    rough, exact = (solve(f"{EXAMPLES}:pig", {"goal": 15}, exact=flag) for flag in (False, True))
    assert (type(rough.value), type(exact.value)) == (float, Fraction)
    assert abs(Fraction(rough.value) - exact.value) <= rough.error


def test_a_slow_leak_is_exact():
    @state
    def drip():
        return 1 if chance(1e-30) else 1 + drip()

    assert solve(drip).value == 10**30
    assert solve(ruin, {"coins": 500, "top": 1000}).value == 250_000


def test_a_large_slow_leak_is_refined_until_it_is_within_a_billionth():
    solution = solve(ruin, {"coins": 400, "top": 1200, "steps": (1, 2)}, minimize=True)
    assert isinstance(solution.value, float)
    assert abs(solution.value - 200 * 400) <= solution.error <= 1e-9


def test_too_tangled_to_factor(monkeypatch):
    @state
    def scramble(x=1):
        return 1 + scramble((x * roll(Die([2, 3, 5])) + 1) % 2503) if x else 0

    monkeypatch.setattr("oddsmith.engine.sparse._FACTOR_WORK", 0)
    with allow(solver_steps=1000):
        solution = solve(scramble)
    # Every map is a permutation, so by Kac's lemma 0 comes round every 2,503 steps, by way of 1.
    assert abs(solution.value - 2502) <= solution.error <= 1e-9


def test_scales_above_one_are_fine_while_they_converge():
    @state
    def doubling():
        return 1 if chance(0.75) else 2 * doubling()

    assert solve(doubling).value == Fraction(3, 2)


def test_waiting_for_ever_beats_a_loss_and_loses_to_a_gain():
    @state
    def game(prize):
        return choose([game(prize), prize])

    assert [solve(game, {"prize": prize}).value for prize in (-1, 1)] == [0, 1]
    assert "for ever with nothing gained" in " ".join(str(solve(game, {"prize": -1})).split())


def test_a_plain_loop_is_exact_and_an_exploding_die_states_its_tail():
    def looped():
        total = face = roll(d(6))
        while face == 6:
            total += (face := roll(d(6)))
        return total

    assert solve(looped).value == Fraction(21, 5)
    solution = solve(lambda: roll("d6!"))
    assert type(solution.value) is float
    assert solution.value == pytest.approx(4.2, abs=1e-11)
    assert 0 < solution.tail < 1e-12
    assert solution.distribution.tail > 0


def test_a_long_game_needs_no_recursion():
    @state
    def countdown(left=5000):
        return 1 + countdown(left - 1) if left else 0

    assert solve(countdown).distribution == Die([5000])
