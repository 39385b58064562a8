"""A simple strategy must lose just what it says, when it is played as it is worded."""

from itertools import combinations

import pytest

from oddsmith import RIVAL, Deck, chance, choose, d, draw, roll, solve, state
from oddsmith.games.strategy import exact_words
from oddsmith.report.model import HeatMap
from oddsmith.report.result import report_of


@state
def pig(mine=0, theirs=0, pot=0, goal=22):
    if pot and choose(["roll", "hold"]) == "hold":
        return 1 - pig(theirs, mine + pot, 0, goal)
    if (face := roll(d(4))) == 1:
        return 1 - pig(theirs, mine, 0, goal)
    return 1 if mine + pot + face >= goal else pig(mine, theirs, pot + face, goal)


def dive():
    bag, gold, air = Deck({1: 5, 2: 4, 3: 3, 5: 2, 7: 1}), 0, 19
    while bag and choose(["dive", "surface"]) == "dive":
        cost, bag = draw(bag)
        gold, air = gold + cost * cost, air - cost
        if air < 0:
            return 0
    return gold


def holds(condition, known):
    name, _, where = condition.partition(" is ")
    value, words = eval(name, {}, known), where.split()
    if words[-1] in ("more", "less"):
        return value >= int(words[0]) if words[-1] == "more" else value <= int(words[0])
    return int(words[0]) <= value <= int(words[-1]) if "to" in words else str(value) in words


def follow(cases, **known):
    """What a person would do, from the words alone."""
    for case in cases:
        where, _, rule = case.removeprefix("if ").rpartition(": ")
        if not where or all(holds(part, known) for part in where.split(" and ")):
            for part in rule.removeprefix("always ").split(", "):
                act, _, condition = part.removeprefix("else ").partition(" when ")
                if not condition or holds(condition, known):
                    return act
    raise AssertionError(f"No case covers {known}")


def test_thresholds_on_a_deck_game():
    solution = solve(dive)
    [play] = solution.policy.simple
    [cases] = play.words.values()
    played = solve(dive, policy=lambda bag, gold, air: follow(cases, bag=bag, gold=gold, air=air))
    assert play.value == pytest.approx(float(played.value))
    assert play.loss == pytest.approx(float(solution.value - played.value), abs=1e-9)
    assert play.loss < 0.01 * solution.value
    assert "Deck(" not in solution.full()
    assert len(str(solution).splitlines()) <= 20


def test_in_a_game_of_turns_only_one_player_plays_simply():
    solution = solve(pig)
    [play] = solution.policy.simple
    [cases] = play.words.values()

    def simply(mine, theirs, pot):
        return follow(cases, mine=mine, theirs=theirs, pot=pot)

    def best(mine, theirs, pot):
        return bests[mine, theirs, pot]

    bests = {tuple(x.state.values())[:3]: x.best for x in solution.policy}
    assert play.value == pytest.approx(solve(pig, policy=simply, rival=best).value)
    assert 0 < play.loss < 0.02
    said = str(solution)
    assert "the player to move wins" in said
    assert "Spread" not in solution.full()


def test_options_with_no_names_get_something_to_aim_for():
    @state
    def shop(gold=0, days=4):
        if not days:
            return gold
        stalls = [(roll(d(4)) * 10, 1), (roll(d(6)) * 10 + days, 1)]
        return shop(gold + choose(stalls)[0], days - 1)

    [play] = solve(shop).policy.simple
    assert (list(play.words.values()), play.loss) == ([["always pick what makes gold highest"]], 0)


def test_a_handful_of_dice_is_picked_by_its_faces():
    def keep_high():
        dice = roll(d(4).pool(3))
        for _ in range(2):
            kept = choose([kept for size in range(4) for kept in combinations(dice, size)])
            dice = tuple(sorted(kept + roll(d(4).pool(3 - len(kept)))))
        return sum(dice)

    [play] = solve(keep_high).policy.simple
    assert (list(play.words.values()), play.loss) == ([["always pick all that are 3 or more"]], 0)


def test_a_sum_that_the_rule_tests_is_something_to_go_by():
    def brew():
        bag, pot = Deck({-1: 3, -2: 2, 1: 2, 3: 1}), []
        while bag and choose(["draw", "stop"]) == "draw":
            chip, bag = draw(bag)
            pot.append(chip)
            if sum(-x for x in pot if x < 0) > 4:
                return 0
        return sum(map(abs, pot))

    [play] = solve(brew).policy.simple
    assert "sum(-x for x in pot if x < 0) is" in str(play.words)


@state
def climb(height=0, rope=0):
    if height >= 40:
        return height
    if choose(["rest", "climb"], by=RIVAL) == "rest":
        return min(height, 30) + (rope == 17 and height == 33) * 9
    return climb(height + roll(d(3)), (rope + 1 + chance(0.5)) % 19) - 1 / 3


def test_words_for_a_long_line_are_those_of_every_decision(monkeypatch):
    every = solve(climb).policy.words
    monkeypatch.setattr(exact_words, "_FEW", 10)
    monkeypatch.setattr(exact_words, "_SAMPLE", 5)
    assert solve(climb).policy.words == every


def test_the_default_map_has_only_states_that_play_meets():
    solution = solve(pig)
    [drawn] = [x for x in report_of(solution).pictures if isinstance(x, HeatMap)]
    axes = drawn.x.title, drawn.y.title
    met = {(*map(x.state.get, axes), x.best) for x in solution.policy if x.reached}
    assert "pot" in axes
    assert {*drawn.cells} <= met
