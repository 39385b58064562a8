import json
import random
from pathlib import Path

import pytest

from oddsmith import OddsmithError, Stream, chance, randomizer
from tests.randomizers.engines import sealed
from tests.randomizers.samples import EVERY, WITH_INPUTS, aim_assist, inputs_at, momentum

DECK = "deck:hits=10,misses=10,top=1"


def played(randomizer, draws=7):
    stream = Stream(randomizer, seed=42, player=7)
    for at in range(draws):
        stream.draw(**inputs_at(stream.randomizer, at))
    return stream


@pytest.mark.parametrize("randomizer", EVERY, ids=str)
def test_saving_and_loading_at_every_draw_changes_nothing(randomizer):
    straight, broken = played(randomizer, 0), played(randomizer, 0)
    for _ in range(90):
        broken = Stream.load(json.loads(json.dumps(broken.save())), randomizer)
        assert broken.draw() == straight.draw()


def test_a_stored_save_of_version_1_still_loads():
    saved = json.loads((Path(__file__).parent / "stored" / "save-1.json").read_text())
    assert played(DECK).save() == saved
    stream, straight = Stream.load(saved), played(DECK)
    assert (stream.randomizer.name, stream.draws) == (DECK, 7)
    assert [stream.draw() for _ in range(40)] == [straight.draw() for _ in range(40)]


@pytest.mark.parametrize("randomizer", EVERY + WITH_INPUTS, ids=str)
def test_a_stored_save_of_every_kind_carries_on_its_sequence(randomizer):
    saves = json.loads((Path(__file__).parent / "stored" / "saves-1.json").read_text())
    stream, straight = Stream.load(saves[randomizer.name], randomizer), played(randomizer)
    for at in range(40):
        inputs = inputs_at(randomizer, at)
        assert stream.draw(**inputs) == straight.draw(**inputs)


def test_words_load_even_as_floats():
    saved = played(DECK).save()
    assert Stream.load([float(word) for word in saved["words"]], DECK).save() == saved


def test_any_flipped_bit_is_refused():
    saved = played(DECK).save()
    for at in range(len(saved["words"])):
        for bit in range(32):
            words = list(saved["words"])
            words[at] ^= 1 << bit
            with pytest.raises(OddsmithError, match="damaged"):
                Stream.load({**saved, "words": words})


SAVED, OWN = played(DECK).save(), played(aim_assist).save()
BODY = SAVED["words"][:-1]


@pytest.mark.parametrize(
    ("saved", "given", "said"),
    [
        (json.dumps(SAVED), None, "json.loads"),
        (None, None, "the dict that save"),
        ({}, None, "no version number"),
        ({**SAVED, "version": 2}, None, "format 2.*upgrade"),
        (sealed([2, *BODY[1:]]), DECK, "format 2"),
        ({**SAVED, "words": "1 2 3"}, None, "not a list of 32-bit numbers"),
        ({**SAVED, "words": BODY}, None, "do not match their check"),
        ({"version": 1, "words": SAVED["words"]}, None, "does not name its randomizer"),
        ({**SAVED, "randomizer": "dice:50%"}, None, "does not match its fingerprint"),
        ({**SAVED, "randomizer": "luck.py:mine"}, None, "does not match its fingerprint"),
        (sealed([*BODY[:-1], 2**19]), DECK, "cannot be in"),
        (sealed([*BODY, 0]), DECK, "cannot be in"),
        (SAVED, "dice:50%", "cannot be loaded as 'dice:50%': it was made by 'deck:"),
        (SAVED["words"], "dice:50%", "made by another randomizer"),
        (SAVED, aim_assist, "it was made by 'deck:"),
        (OWN, DECK, "made by a user's own"),
        (OWN, momentum, "by this one before it changed"),
        (OWN, None, "never names code to run"),
        (SAVED["words"], None, "Pass the randomizer too"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_refusals(saved, given, said):
    with pytest.raises(OddsmithError, match=said):
        Stream.load(saved, given)


def test_a_save_outlives_a_rewrite_that_keeps_the_chances():
    @randomizer(start="calm")
    def rewritten(mood):
        moods = {"calm": 0.5, "cross": 0.35, "angry": 0.2, "livid": 0.05}
        if chance(moods[mood]):
            return False, [*moods, "livid"][list(moods).index(mood) + 1]
        return True, "calm"

    assert Stream.load(OWN, rewritten).save() == OWN


def test_every_mangled_save_is_refused_or_draws_safely():
    luck, loaded = random.Random(2), 0
    junk = [None, True, -1, 0, 1, 3, 2**19 - 1, 2**32, 1.5, float("nan"), float("inf"), "x", [], {}]
    saves = [(randomizer, played(randomizer).save()) for randomizer in EVERY]
    for _ in range(3000):
        made_by, saved = luck.choice(saves)
        words = list(saved["words"])
        words[luck.randrange(len(words))] = luck.choice(junk)
        if all(type(word) is int for word in words):
            words = sealed(words[:-1])
        field = luck.choice(["words", "words", "words", *saved])
        changed = {**saved, field: words if luck.random() < 0.8 else luck.choice(junk)}
        try:
            stream = Stream.load(changed, luck.choice([made_by, None]))
        except OddsmithError:
            continue
        assert all(stream.draw() in (made_by.items or (True, False)) for _ in range(5))
        assert Stream.load(stream.save(), made_by).draws == stream.draws
        loaded += 1
    assert loaded > 100
