import pytest

from oddsmith import (
    ME,
    LimitError,
    OddsmithError,
    allow,
    chance,
    choose,
    d,
    roll,
    seen_only_by,
    solve,
    state,
)  # fmt: skip


@state
def endless(square=0):
    return 1 + endless((square + roll(d(2))) % 3)


@state
def passing():
    return choose([1 - passing(), 0])


@state
def petersburg():
    return 1 if chance(0.5) else 2 * petersburg()


@state
def seesaw(up=True):
    return (1 if up else -1) + seesaw(not up)


@state
def secret(rounds=1):
    if rounds:
        return secret(0)
    with seen_only_by(ME):
        return roll(d(2))


@state
def counter(n=0):
    return counter(n + 1)


@state
def history(past=()):
    return history((*past, 1))


class Hero:
    pass


@state
def strangers(hero=None):
    return strangers(Hero())


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (endless, r"(?s)line \d+: The game never ends.*long_run=True.*round the loop: rolled"),
        (seesaw, "never ends"),
        (passing, "flipping the sign for ever"),
        (petersburg, "grows for ever"),
        (secret, "Hidden information"),
        (3, "takes a function"),
        (max, "not written in Python"),
        (lambda goal: goal, "settings={'goal': 'VALUE'}"),
    ],
)
def test_games_with_no_value(rule, words):
    with pytest.raises(OddsmithError, match=words):
        solve(rule)


@pytest.mark.parametrize(
    ("rule", "limits", "words"),
    [
        (counter, {"states": 500}, "500 states.*grows without end.*simulate=10000.*allow.states="),
        (counter, {"moves": 500}, "allow.moves="),
        (counter, {"long_game_states": 500}, "over 10,000 moves long"),
        (history, {}, "keep getting longer"),
        (strangers, {"states": 500}, "hero is an object that equals only itself"),
        (petersburg, {"solver_steps": 1}, "allow.solver_steps="),
    ],
)
def test_games_past_a_limit(rule, limits, words):
    with allow(**limits), pytest.raises(LimitError, match=words):
        solve(rule)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"settings": {"gaol": 1}}, "Did you mean 'goal'"),
        ({"settings": [1]}, "by name"),
        ({"at": {"gold": 1}}, "no state argument called 'gold'"),
        ({"at": {"goal": 9}}, "never reaches a state with goal=9"),
        ({"target": 3}, "as in sweep="),
        ({"sweep": "goal=1..2", "explain": True}, "explain=... cannot be used with sweep"),
        ({"sweep": "goal=1..2", "settings": {"goal": 1}}, "both settings=... and sweep"),
        ({"sweep": "goal=0..2"}, "With goal=0: .*ZeroDivisionError"),
        ({"sweep": ("goal", [])}, "Write a sweep like"),
        ({"simulate": 10, "long_run": True}, "long_run=... cannot be used"),
    ],
)
def test_questions_that_do_not_fit(options, words):
    with pytest.raises(OddsmithError, match=words):
        solve(state(lambda goal=1: 1 // goal), **options)
