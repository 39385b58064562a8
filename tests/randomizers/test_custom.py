import copy
import pickle

import numpy as np
import pytest

from oddsmith import (
    LimitError,
    OddsmithError,
    Stream,
    allow,
    chance,
    choose,
    d,
    draw,
    randomizer,
    roll,
    solve,
)
from oddsmith.randomizers import deck
from oddsmith.randomizers.forms import machine_of, outcome_machine
from oddsmith.randomizers.spec import read
from tests.randomizers.samples import aim_assist, momentum, shots, wounds

FILE = '''
from oddsmith import chance, randomizer
from oddsmith.randomizers import prd

ready_made = prd("25%")

@randomizer(start=False)
def flip(last):
    """Likes to change
    its mind.

    More words."""
    hit = chance(0.25 if last else 0.75)
    return hit, hit
'''


def test_a_randomizer_in_a_file(tmp_path):
    (tmp_path / "luck.py").write_text(FILE)
    flip = read(f"{tmp_path / 'luck.py'}:flip")
    assert flip.name.endswith("luck.py:flip")
    assert (flip.description, flip.state_bits) == ("Likes to change its mind.", 1)
    assert Stream(flip).save()["randomizer"] is None
    assert read(f"{tmp_path / 'luck.py'}:ready_made").name == "prd:25%"
    with pytest.raises(OddsmithError, match="Did you mean 'flip'"):
        read(f"{tmp_path / 'luck.py'}:flop")


def test_a_die_of_first_states():
    assert list(machine_of(momentum).starts.values()) == pytest.approx([1 / 3] * 3)
    firsts = {Stream(momentum, seed=seed).save()["words"][6] for seed in range(40)}
    assert firsts == {0, 1, 2}


def test_one_randomizer_can_call_another():
    @randomizer(start=0)
    def wrapped(misses):
        hit, misses = aim_assist(misses)
        return np.bool_(hit), misses

    assert Stream(wrapped, seed=1).save() == Stream(aim_assist, seed=1).save()


def test_it_is_copied_and_pickled_as_a_function_is():
    assert copy.deepcopy(aim_assist) is pickle.loads(pickle.dumps(aim_assist)) is aim_assist


def test_an_exploding_die_makes_the_chances_inexact():
    assert not machine_of(randomizer(start=0)(lambda _: (roll("d6!") > 7, 0))).exact


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (lambda state: chance(0.5), r"must return \(outcome, next state\), not (True|False)"),
        (lambda state: (d(20) >= 11, 0), "The outcome is a whole Die"),
        (lambda state: (None, 0), "outcome cannot be None"),
        (lambda state: (["gem"], 0), "outcome cannot be .'gem'."),
        (lambda state: (True, [state]), "next state cannot be .0.. Use numbers"),
        (lambda state: (choose([True, False]), 0), "no player to choose"),
        (lambda state: (True, 1 // state), "ZeroDivisionError"),
        (lambda: (True, 0), "TypeError"),
    ],
)
def test_a_mistake_is_told_with_its_place(step, said):
    with pytest.raises(OddsmithError, match=said) as caught:
        Stream(randomizer(start=0)(step))
    assert "test_custom.py" in str(caught.value) or "TypeError" in said


@pytest.mark.parametrize(
    ("start", "step", "said"),
    [
        (0, lambda n: (chance(0.5), n + 1), "too many states.*state 200.*randomizer_states"),
        (0, lambda n: (roll(d(100)) > 50, n + 1), "randomizer_paths"),
        (2, lambda n: (True, n * n), "state_characters"),
        ("x", lambda text: (True, text * 2), "state_characters"),
    ],
)
def test_too_many_states_are_refused(start, step, said):
    with allow(randomizer_states=200, randomizer_paths=2000), pytest.raises(LimitError, match=said):
        Stream(randomizer(start=start)(step))


@pytest.mark.parametrize(
    ("act", "said"),
    [
        (lambda: randomizer(print), r"@randomizer\(start=0\)"),
        (lambda: randomizer(), r"@randomizer\(start=0\)"),
        (lambda: randomizer(start=0)(5), "directly above a function"),
        (lambda: Stream(randomizer(start=[])(lambda _: (True, 0))), "cannot start from"),
    ],
)
def test_a_misused_decorator_is_refused(act, said):
    with pytest.raises(OddsmithError, match=said):
        act()


def test_any_outcome_is_dealt_as_itself():
    mixed = randomizer(start=0)(lambda _: ([True, "crit", ("gem", 3)][roll(d(3)) - 1], 0))
    assert mixed.items == (True, "crit", ("gem", 3))
    assert set(Stream.batch(mixed, 40, seed=1).draw()) == set(mixed.items)
    assert randomizer(start=0)(lambda _: (roll(d(3)) - 1, 0)).items == (0, 1, 2)


@pytest.mark.parametrize(
    ("act", "said"),
    [
        (lambda: Stream(shots).draw(), r"needs shown for each draw. Use draw\(shown=...\)"),
        (lambda: Stream(shots).draw(shown=7), "shown must be one of its 21 values"),
        (lambda: Stream(shots).draw(shown=5, rate=1), "cannot take a rate"),
        (lambda: Stream.batch(shots, 2).draw(shown=[5, 6]), "shown must be"),
        (lambda: Stream(wounds).draw(range="mid", draws=0, end=True), "must be near or far"),
        (lambda: randomizer(start=0, inputs=["shown"]), "List each input with its values"),
        (lambda: randomizer(start=0, inputs={"shown": 100}), "needs a list of every value"),
        (lambda: randomizer(start=0, inputs={"shown": range(10**9)}), "input_values"),
        (lambda: Stream(randomizer(start=0, inputs={"a": [1]})(lambda s: (1, s))), "then a"),
    ],
)
def test_inputs_are_checked(act, said):
    with pytest.raises(OddsmithError, match=said):
        act()


def test_a_loop_with_no_last_round_is_solved():
    @randomizer(start=1)
    def never_twice(last):
        while (face := roll(d(3))) == last:
            pass
        return face, face

    assert [move.chance for move in outcome_machine(never_twice).moves(0)] == [0.5, 0.5]


def test_a_rule_draws_from_a_randomizer_and_not_from_a_stream():
    def two_draws():
        first, luck = draw(deck(hits=1, misses=2))
        return first + draw(luck)[0]

    assert solve(two_draws).value == pytest.approx(2 / 3)
    stream = Stream("dice:50%", seed=1)
    with pytest.raises(OddsmithError, match="A Stream cannot be drawn"):
        solve(lambda: stream.draw())
