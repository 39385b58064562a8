from fractions import Fraction
from pathlib import Path

import pytest

from oddsmith import RIVAL, OddsmithError, chance, choose, d, roll, solve, state

EXAMPLES = Path(__file__).parents[2] / "examples" / "rules.py"


@state
def rerolls(left=2):
    face = roll(d(6))
    return face if not left or choose(["keep", "reroll"]) == "keep" else rerolls(left - 1)


def third_die():
    total = roll(d(6)) + roll(d(6))
    return total if choose(["stay", "swap"]) == "stay" else Fraction(15, 2)


def two_lines():
    mine = choose([roll(d(3)), roll(d(3))])
    return choose([mine, 2], by=RIVAL)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (f"{EXAMPLES}:double_or_nothing", "push on 1 to 4, stop on 5 or 6"),
        (
            f"{EXAMPLES}:one_turn",
            "roll when pot is 2 to 19, roll or bank when pot is 20, bank when pot is 21 to 49",
        ),
        (
            rerolls,
            "if left is 1, reroll when face is 1 to 3, keep when face is 4 to 6;"
            " if left is 2, reroll when face is 1 to 4, keep when face is 5 or 6",
        ),
        (third_die, "swap when the total rolled is 2 to 7, stay when the total rolled is 8 to 12"),
        (
            two_lines,
            f"at line {two_lines.__code__.co_firstlineno + 1}, take the highest;"
            " for the rival, take the lowest",
        ),
        (lambda: roll(d(2)) + (choose(["in", "out"]) == "in"), "always in"),
        (lambda: 0 * choose([1, 2]), "every option is as good as any other"),
        (lambda: roll(d(2)), "there is nothing to choose"),
    ],
)
def test_policies_in_words(rule, words):
    assert str(solve(rule).policy) == words


def test_a_policy_with_no_short_description_names_what_it_depends_on():
    def rule():
        a = roll(d(4))
        b = roll(d(4))
        c = roll(d(4))
        return 10 if choose(["stay", "go"]) == "stay" else a * b * c + 0.5

    assert solve(rule).policy.words == ["the choice between stay and go depends on a, b and c"]


def test_each_option_has_its_worth():
    decisions = list(solve(f"{EXAMPLES}:double_or_nothing").policy)
    assert [2 * decision.worths[1] for decision in decisions] == [9, 10, 10, 9, 7, 4]
    close = decisions[3]
    assert (close.after, close.best, close.margin) == ("rolled 4", "push", Fraction(1, 2))


def test_a_policy_is_looked_up_by_state():
    policy = solve(f"{EXAMPLES}:one_turn").policy
    assert [(each.best, each.reached) for each in policy.at(pot=40)] == [("bank", False)]
    assert policy.at(pot=1000) == []


def test_minimize_swaps_the_players():
    assert solve(lambda: choose([1, 2]) + choose([10, 20], by=RIVAL), minimize=True).value == 21


@state
def weather(wet=False):
    return wet + weather(chance("1/2" if wet else "1/10"))


def test_long_run_shares_and_gain():
    solution = solve(weather, long_run=True)
    assert solution.value is None
    assert solution.shares("wet") == {False: Fraction(5, 6), True: Fraction(1, 6)}
    assert "each step is worth 0.1667" in " ".join(str(solution).split())
    with pytest.raises(OddsmithError, match="no state argument called 'dry'"):
        solution.shares("dry")


@pytest.mark.parametrize("largest_exact", [0, 1000])
def test_shares_of_a_board_with_two_rings_and_a_way_out(monkeypatch, largest_exact):
    @state
    def board(square="start"):
        if square == "start":
            return [0, board("a"), board("c"), board("c")][roll(d(4)) - 1]
        return board({"a": "b", "b": "a", "c": "c"}[square])

    monkeypatch.setattr("oddsmith.engine.play.stationary._LARGEST_EXACT", largest_exact)
    solution = solve(board, long_run=True)
    assert solution.shares("square") == pytest.approx({"a": 1 / 8, "b": 1 / 8, "c": 1 / 2})
    assert "The game ends 25% of the time" in str(solution)


def test_an_endless_game_is_played_for_the_most_gain_per_step():
    @state
    def farm(ripe=0):
        return (
            ripe**2 + farm(0) if ripe == 3 or choose(["cut", "wait"]) == "cut" else farm(ripe + 1)
        )

    solution = solve(farm, long_run=True)
    assert solution.policy.words == ["always wait"]
    assert solution.shares("ripe") == dict.fromkeys(range(4), Fraction(1, 4))
