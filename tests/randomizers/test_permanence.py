"""Nothing incidental may change a seed's draws, or stop a save from loading."""

import os
import subprocess
import sys
from dataclasses import dataclass
from enum import Enum, Flag
from fractions import Fraction

import numpy as np
import pytest

from oddsmith import Deck, Die, Stream, chance, d, randomizer, roll
from oddsmith.randomizers.families.custom_order import written
from oddsmith.randomizers.spec import parse
from tests.randomizers.samples import aim_assist, long_shot


def save_of(made):
    stream = Stream(made, seed=1)
    for _ in range(30):
        stream.draw()
    return stream.save()


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        (" DICE: rate = 0.1250", "dice:12.5%"),
        ("dice:2/6", "dice:1/3"),
        ("dice:1e-12", "dice:0.0000000001%"),
        ("deck:top=0,misses=1_000,hits=1e1", "deck:hits=10,misses=1000"),
        ("cards:top=20,hit=11,size=20", "cards:20,hit=11,top=20"),
        ("split:parts=2,top=0,misses=5,hits=15", "split:hits=15,misses=5,parts=2"),
        ("pity:0.006,hard=90,step=3/50,soft=74", "pity:0.6%,soft=74,step=6%,hard=90"),
        ("pity:1%,hard=9,featured=50/50", "pity:1%,hard=9,featured=50%"),
        ('bag:"a",b=1,a,repeats=yes', "bag:a=2,b"),
        ('bag:repeats=false,\u00e9,"7",8,a b', 'bag:"\u00e9","7",8,a b,repeats=no'),
    ],
)
def test_every_spelling_has_one_name_and_so_one_fingerprint(spelling, name):
    assert save_of(spelling) == save_of(name)
    assert parse(spelling).name == name


def test_a_function_can_be_rewritten_and_its_states_renamed():
    moods = ["zen", "uneasy", "cross", "angry"]

    @randomizer(start="zen")
    def kinder(mood):
        level = moods.index(mood)
        if roll(d(20)) <= 10 - 3 * level:
            return False, moods[min(level + 1, 3)]
        return True, "zen"

    assert save_of(kinder) == save_of(aim_assist)


def test_where_an_exploding_die_is_cut_off_makes_no_difference():
    @randomizer(start=0)
    def shallower(misses):
        hit = roll("d6!") + misses > 7 and chance(1 - Fraction(1, 10**14))
        return hit, 0 if hit else min(misses + 1, 3)

    assert save_of(shallower) == save_of(long_shot)


def test_the_order_in_which_first_states_are_listed_makes_no_difference():
    def starting(*states):
        return randomizer(start=Die(states))(lambda state: (chance(0.1 * len(state)), state))

    sets = frozenset("a"), frozenset("bc")
    assert save_of(starting(*sets)) == save_of(starting(*reversed(sets)))


def test_a_state_is_written_by_its_value_alone():
    @dataclass(frozen=True)
    class Mood:
        words: frozenset
        kind: Enum

    class Plain:
        def __init__(self):
            self.luck = 2

    mood = Mood(frozenset("cab"), Flag("Kind", "CALM WARY")(3))
    assert written((mood, Plain(), object(), None, save_of)) == (
        "(Mood({'a','b','c'},3),Plain{('luck',2)},object,None,save_of)"
    )
    assert written(Deck({"hit": 2, "graze": 1})) == "{('graze',1),('hit',2)}"
    assert set(map(written, [1, True, 1.0, Fraction(1), np.int64(1), np.True_])) == {"1"}
    assert written((np.str_("\u00e9"), np.float32(0.5))) == r"('\xe9',1/2)"


RULE = """
from oddsmith import Stream, d, randomizer, roll

@randomizer(start=frozenset())
def {name}(seen):
    '''{name}'''
    letter = "abcd"[roll(d(4)) - 1]
    return letter in seen and letter < "c", seen ^ {{letter}}

print(Stream({name}, seed=1).save())
"""


def test_hash_seeds_names_files_and_docstrings_make_no_difference(tmp_path):
    def printed(name, hash_seed):
        (tmp_path / f"{name}.py").write_text(RULE.format(name=name))
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, tmp_path / f"{name}.py"], env=environment)

    assert printed("first", "1") == printed("second", "2")
