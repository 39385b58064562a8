"""Endless loops as designers write them, each against a known value or a twin with @state."""

from collections import Counter, deque
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, cycle

import pytest

from oddsmith import (
    Deck,
    OddsmithError,
    allow,
    chance,
    choose,
    d,
    draw,
    figures,
    roll,
    solve,
    state,
)
from oddsmith.rules.loops import results_of

GOLD_A_TRY = 30


def until(face=6):
    rolls = 1
    while roll(d(6)) != face:
        rolls += 1
    return rolls


def counted_by_for():  # noqa: RET503
    for tries in count(1):
        if chance("1/4"):
            return GOLD_A_TRY * tries


def in_an_expression():
    return 1 + 2 * until() - until(5) / 2


def in_a_comprehension():
    return sum(until(face) for face in (1, 2, 3))


def by_a_closure():
    rolls = 0

    def throw():
        nonlocal rolls
        rolls += 1
        return roll(d(6))

    while throw() < 5:
        pass
    return rolls


def a_set():
    seen, rolls = set(), 0
    while len(seen) < 6:
        seen.add(roll(d(6)))
        rolls += 1
    return rolls


def a_dict():
    seen, rolls = Counter(), 0
    while max(seen.values(), default=0) < 2:
        seen[roll(d(6))] += 1
        rolls += 1
    return rolls


def a_queue():
    last, flips = deque(maxlen=3), 0
    while list(last) != [True, False, True]:
        last.append(chance("1/2"))
        flips += 1
    return flips


def craps():
    point = roll("2d6")
    if point in (2, 3, 7, 11, 12):
        return point in (7, 11)
    while (thrown := roll("2d6")) not in (7, point):
        continue
    return thrown == point


def first_to_six():  # noqa: RET503
    for player in cycle(["Ada", "Bea"]):
        if roll(d(6)) == 6:
            return player == "Ada"


def whose_turn():
    misses, turn = [False] * 2, 0
    while roll(d(6 if turn % 2 else 3)) > 1:
        misses[(turn + 1) % len(misses)] = True
        turn += 1
    return turn


def set_in_the_loop():
    going = True
    while going:
        face = roll(d(6))
        going = face < 5
    return face


def thirty_dice():
    return sum(roll(d(6)) for _ in range(30))


def two_results():
    def play():
        turns = 0
        while True:
            turns += 1
            if (face := roll(d(4))) > 2:
                return face, turns

    face, turns = play()
    return 10 * (face == 4) + turns


def until_an_ace():
    deck, cards = Deck({"ace": 4, "low": 24, "high": 24}), 0
    while True:
        card, deck = draw(deck)
        cards += 1
        if card == "ace":
            return cards


@state
def rounds(left=3):
    return until() + rounds(left - 1) if left else 0


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        (until, 6),
        (counted_by_for, 120),
        (in_an_expression, 10),
        (in_a_comprehension, 18),
        (lambda: until() + 1, 7),
        (by_a_closure, 3),
        (a_set, Fraction(147, 10)),
        (a_dict, Fraction(1223, 324)),
        (a_queue, 10),
        (craps, Fraction(244, 495)),
        (first_to_six, Fraction(6, 11)),
        (set_in_the_loop, Fraction(11, 2)),
        (whose_turn, Fraction(11, 4)),
        (thirty_dice, 105),
        (two_results, 7),
        (until_an_ace, Fraction(53, 5)),
        (rounds, 18),
    ],
)
def test_a_known_value(rule, value):
    assert solve(rule, exact=True).value == value


def test_a_counter_makes_no_states_and_keeps_its_distribution():
    solution = solve(until)
    assert solution.states == 2
    assert solution.distribution.weights[3] / solution.distribution.total == pytest.approx(25 / 216)


@dataclass
class Fighter:
    health: int
    foe: "Fighter | None" = None

    def attack(self):
        while chance("1/2"):
            self.foe.health -= roll(d(2))
            if self.foe.health <= 0:
                return


def brawl():
    hero, orc = Fighter(5), Fighter(4)
    hero.foe, orc.foe = orc, hero
    while True:
        for fighter in (hero, orc):
            fighter.attack()
            if fighter.foe.health <= 0:
                return fighter is hero


@state
def brawl_by_hand(mine=5, theirs=4):
    if not chance("1/2"):
        return 1 - brawl_by_hand(theirs, mine)
    left = theirs - roll(d(2))
    return 1 if left <= 0 else brawl_by_hand(mine, left)


def test_objects_count_by_value_and_keep_their_links():
    assert solve(brawl).value == solve(brawl_by_hand).value


def one_turn(most=50):
    pot = 0
    while pot < most:
        face = roll(d(6))
        if face == 1:
            return 0
        pot += face
        if choose(["roll", "bank"]) == "bank":
            break
    return pot


def test_a_policy_sees_the_variables_as_they_stand_at_the_choice():
    best = solve(one_turn)
    assert best.value == Fraction(492303203, 60466176)
    assert [decision.best for decision in best.policy.at(pot=25)] == ["bank"]
    assert solve(one_turn, policy=lambda pot: "bank" if pot >= 20 else "roll").value == best.value


def test_a_policy_may_ask_for_a_variable_that_the_rule_has_done_with():
    def stop_on_a_six(face):
        return "bank" if face == 6 else "roll"

    # Half of all turns end on a 6, after two rolls of 2 to 5 on average.
    assert solve(one_turn, {"most": 300}, policy=stop_on_a_six).value == pytest.approx(6.5)


def test_a_look_up_may_name_a_counter():
    def two_bets():
        won = 0
        for _ in range(2):
            won += 1 if choose(["safe", "bold"]) == "safe" else roll(d(2))
        return won

    [decision] = solve(two_bets, at={"won": 2}).policy.at(won=2)
    assert decision.state == {"won": 2, "rounds_left": 1}


def test_counters_inside_figures_are_gains():
    def hunt():
        turns = misses = 0
        while True:
            turns += 1
            if chance("1/5"):
                return figures({"turns": turns}, cost=2 * misses + turns)
            misses += 1

    assert dict(solve(hunt).figures) == {"turns": 5, "cost": 13}


def test_a_counter_that_is_tested_is_followed_until_it_no_longer_matters():
    solution = solve(lambda: until() > 10)
    assert solution.value == pytest.approx((5 / 6) ** 10, abs=1e-15)
    assert solution.tail < 1e-17


def test_a_very_rare_and_very_large_result_counts():
    def jackpot():
        n = 0
        while roll(d(6)) == 6:
            n += 1
        return 10**30 if n >= 30 else 1

    assert solve(jackpot).value == pytest.approx(4_523_374.9, abs=0.05)


def test_a_short_loop_is_still_followed_path_by_path():
    def best_of_three():
        best = 0
        for _ in range(3):
            best = max(best, roll(d(6)))
        return best

    assert "216 paths" in str(solve(best_of_three))


def test_the_chances_of_a_randomizers_results():
    def never_the_same(last):
        face = roll(d(3))
        while face == last:
            face = roll(d(3))
        return face == 1, face

    assert results_of(never_the_same)(2) == {(True, 1): Fraction(1, 2), (False, 3): Fraction(1, 2)}
    assert results_of(lambda last: (True, last)) is None


def test_a_list_is_sorted_only_if_none_of_its_names_minds_the_order():
    def first_of_two():
        added = in_order = []
        while len(added) < 2 or chance("1/2"):
            if len(added) < 2:
                added.append(roll(d(3)))
        return in_order[0]

    def sum_of_two():
        added = []
        while len(added) < 2 or chance("1/2"):
            if len(added) < 2:
                added.append(roll(d(3)))
        return sum(added)

    assert solve(first_of_two).value == 2
    assert solve(sum_of_two).states < solve(first_of_two).states


def pairs_thrown(rounds=2):
    total = 0
    while rounds and total < 4:
        dice = [roll(d(2)) for _ in range(5)]
        counts = Counter(dice)
        found = [face for face in (1, 2) if counts[face] > 1]
        found.append(rounds)
        total, rounds = total + len(found), rounds - 1
    return total


def test_dice_thrown_only_to_be_scored_are_one_roll():
    with allow(unrolled_steps=1):
        game = solve(pairs_thrown)
    assert max(map(len, game.values.graph.shapes)) < 10
    assert game.distribution == solve(pairs_thrown).distribution


def test_a_mistake_in_scoring_a_throw_tells_the_dice():
    def rule():
        while True:
            dice = [roll(d(6)) for _ in range(2)]
            if 12 // (sum(dice) - 11) > 5:
                return 1

    with pytest.raises(OddsmithError, match=r"ZeroDivisionError(.|\n)*rolled .5, 6"):
        solve(rule)


def best_of_six_scores():
    return max(sum(sorted(roll(d(3)) for _ in range(4))[1:]) for _ in range(6))


def volley():
    hits = len([1 for _ in range(12) if roll(d(6)) >= 3])
    wounds = [roll(d(2)) for _ in range(hits)]
    return sum(1 for _ in range(wounds.count(2)) if roll(d(6)) < 5)


def test_comprehensions_with_far_too_many_paths():
    with allow(unrolled_steps=1):
        assert solve(volley).value == Fraction(8, 3)
        scores = d(3).pool(4).rolls().map(lambda dice: sum(dice[1:]))
        assert solve(best_of_six_scores).distribution == scores.pool(6).rolls().map(max)


def test_counters_in_a_dict_that_is_returned_make_no_states():
    def rule():
        stats = {"rolls": 0, "ones": 0}
        while (face := roll(d(6))) != 6:
            stats["rolls"] += 1
            stats["ones"] += face == 1
        return stats

    game = solve(rule)
    assert (game.figures, game.tail) == ({"rolls": 5, "ones": 1}, 0)
