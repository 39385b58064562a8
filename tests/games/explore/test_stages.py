"""A game solved a turn at a time must be worth what its whole graph is."""

from itertools import combinations

import pytest

from oddsmith import RIVAL, LimitError, OddsmithError, allow, chance, choose, d, roll, solve, state
from oddsmith.games.stages.solution import StagedSolution

BOXES = (2, 3, "pair", "sum")


def score(box, dice):
    if box in (1, 2, 3):
        return box * dice.count(box)
    return sum(dice) if box == "sum" else 5 * (len(set(dice)) < 3)


def holds(dice):
    return sorted({held for size in range(4) for held in combinations(dice, size)})


def little_yahtzee(ending, fee=0, discount=1):
    @state
    def game(free=BOXES, short=6):
        return shake(free, short, (), 2) if free else 0

    @state
    def shake(free, short, held, rerolls):
        dice = tuple(sorted(held + roll(d(3).pool(3 - len(held)))))
        return decide(free, short, dice, rerolls)

    @state
    def decide(free, short, dice, rerolls):
        if rerolls and choose(["again", "score"]) == "again":
            return discount * shake(free, short, choose(holds(dice)), rerolls - 1) - fee
        box, points = ending(free, dice)
        left = max(0, short - points) if box in (1, 2, 3) else short
        rest = tuple(other for other in free if other != box)
        return points + 7 * (short > 0 == left) + game(rest, left)

    return game


def chosen(free, dice):
    box = choose(free)
    return box, score(box, dice)


def chosen_by_the_rival(free, dice):
    box = choose(free, by=RIVAL)
    return box, score(box, dice)


def drawn_by_lot(free, dice):
    box = free[roll(d(len(free))) - 1]
    return box, score(box, dice) * (2 if chance("1/3") else 1)


def among_those_that_score(free, dice):
    box = choose([box for box in free if score(box, dice)] or free)
    return box, score(box, dice)


def with_a_loop():
    free, upper, total = list(BOXES), 0, 0
    while free:
        dice = roll(d(3).pool(3))
        for _ in range(2):
            held = choose(holds(dice))
            dice = tuple(sorted(held + roll(d(3).pool(3 - len(held)))))
        box = choose(free)
        free.remove(box)
        total += score(box, dice)
        if box in (1, 2, 3):
            upper = min(6, upper + score(box, dice))
    return total + 7 * (upper == 6)


def staged(rule, settings=None, **options):
    with allow(states=300):
        solution = solve(rule, settings, **options)
    assert isinstance(solution, StagedSolution)
    return solution


@pytest.mark.parametrize(
    ("rule", "minimize"),
    [
        (little_yahtzee(chosen), False),
        (little_yahtzee(chosen), True),
        (little_yahtzee(chosen_by_the_rival, fee=0.25, discount=0.9), False),
        (little_yahtzee(drawn_by_lot), False),
        (little_yahtzee(among_those_that_score), False),
        (with_a_loop, False),
    ],
)
def test_stages_give_the_value_of_the_whole_graph(rule, minimize):
    whole, solution = solve(rule, minimize=minimize), staged(rule, minimize=minimize)
    assert not isinstance(whole, StagedSolution)
    assert abs(solution.value - whole.value) <= solution.error + whole.error < 1e-9
    assert solution.distribution is None
    if solution.percentiles:
        weights, total = whole.distribution.weights, whole.distribution.total
        for key, x in solution.percentiles.items():
            below, up_to = (sum(n for y, n in weights.items() if y < z) for z in (x, x + 0.01))
            assert below / total - 0.05 < int(key) / 100 < up_to / total + 0.05


def test_any_turn_can_be_looked_up():
    rule = little_yahtzee(chosen)
    whole, solution = solve(rule), staged(rule)
    for state_ in (
        {"free": (2, "sum"), "short": 3, "dice": (1, 2, 2), "rerolls": 1},
        {"free": BOXES, "short": 6, "dice": (3, 3, 3), "rerolls": 0},
    ):
        found, right = solution.policy.at(**state_), whole.policy.at(**state_)
        assert [x.options for x in found] == [x.options for x in right] != []
        assert [x.worths for x in found] == [pytest.approx(x.worths) for x in right]
    assert solution.policy.at(free=(2,), short=11) == []


def test_a_look_up_says_what_it_took_for_granted():
    solution = staged(little_yahtzee(chosen), at={"free": (2, 3), "dice": (1, 1, 2)})
    assert {row["short"] for row in solution.at} == {6}
    assert "takes short=6, as at the start" in str(solution.doubts[0])
    assert f"{solution.value:.2f}" in str(solution)


def test_a_mistake_in_a_late_turn_names_its_line_and_rolls():
    def faulty(free, dice):
        box = choose(free)
        return box, 6 // (len(free) + dice[0] - 2)

    with allow(states=300), pytest.raises(OddsmithError) as caught:
        solve(little_yahtzee(faulty))
    assert "return box, 6 // (len(free)" in str(caught.value)
    assert "ZeroDivisionError" in str(caught.value)
    assert "by way of: rolled (1, 1, 1)" in str(caught.value)


def test_percentiles_say_that_they_were_sampled():
    solution = staged(little_yahtzee(chosen), percentile=[90])
    assert "90" in solution.percentiles
    assert "10,000 plays, with seed 0" in str(solution)


def test_what_stages_cannot_give_is_refused():
    with allow(states=300, between_turns=20), pytest.raises(LimitError, match="between turns"):
        solve(little_yahtzee(chosen))
