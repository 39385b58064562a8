import pickle
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith import OddsmithError, Stream, randomizers
from oddsmith.randomizers import bag, capped, dice, entropy
from oddsmith.randomizers.spec import FAMILIES, parse
from tests.randomizers.samples import SPECS

LETTERS = st.sampled_from([*'a10-_ ,=:*"\\\n\u00e9\u2028\U0001f3b2', "repeat", ".py"])


@pytest.mark.parametrize("spec", [*SPECS, *(family.example for family in FAMILIES.values())])
def test_a_canonical_spec_is_its_own_name(spec):
    assert parse(spec).name == spec
    assert pickle.loads(pickle.dumps(parse(spec))) == parse(spec)


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        (" DICE : 0.5 ", "dice:50%"),
        ("dice:rate=2/6", "dice:1/3"),
        ("prd:1/8", "prd:12.5%"),
        ("deck:Misses = 10, hits=1e1, top=0", "deck:hits=10,misses=10"),
        ("cards:hit=11,size=20", "cards:20,hit=11"),
        ("bag:a, b ,a,long sword=2", "bag:a=2,b,long sword=2"),
        ('bag:"a","1",007,"repeats",Repeats=NO', 'bag:a,"1","007","repeats",repeats=no'),
        ("bag:a.py,repeats=yes", 'bag:"a.py"'),
    ],
)
def test_other_spellings(typed, canonical):
    assert parse(typed).name == canonical


def test_constructors_make_the_same_randomizers():
    assert {dice(0.3), dice("30%"), dice(Fraction(3, 10))} == {parse("dice:30%")}
    assert capped(0.5, longest=9) == parse("capped:50%,longest=9") != dice(0.5)
    assert set(randomizers.__all__) == {*FAMILIES, "Randomizer"}


@given(st.lists(st.lists(LETTERS, min_size=1).map("".join), min_size=1))
def test_any_items_survive_the_spec(items):
    assert parse(bag(items).name).items == tuple(dict.fromkeys(items))


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("dice:150%", "from 0% to 100%, not '150%'"),
        ("dice:50", "write 50%"),
        ("dice:half", "must be written like"),
        ("dice:1e-20", "at least 0.0000000001%"),
        ("dice:0.5" + "1" * 200, "more than 100 digits"),
        ("dek:hits=1,misses=1", "Did you mean 'deck'?"),
        ("50%", "as in dice:50%"),
        ("", "FILE.py:name"),
        ("prd", "after a colon: prd:25%"),
        ("prd:0.001%", "at least 0.01%"),
        ("luck.py:mine", "only built-in randomizers"),
        ("deck:10,10", "name=value"),
        ("deck:hits=10", "also needs misses"),
        ("deck:hits=1,mises=1", "Did you mean 'misses'?"),
        ("deck:hits=1,hits=2", "hits is given twice"),
        ("deck:hits=1,,misses=1", "Something is missing"),
        ("deck:hits=1 misses=1", "Expected a comma"),
        ("deck:hits=0,misses=0", "no cards"),
        ("deck:hits=1.5,misses=1", "hits must be a whole number"),
        ("deck:hits=1,misses=1,top=2", "Make top 1 or less"),
        ("deck:hits=1e9,misses=1", "allow(shuffled_cards"),
        ("cards:20,hit=21", "a card from 1 to 20"),
        ("split:hits=15,misses=5,parts=3", "divides 20"),
        ("split:hits=15,misses=5,parts=2,top=8", "Make top 7 or less"),
        ("pity:1%", "A pity needs hard"),
        ("pity:1%,soft=5,hard=9", "soft with step"),
        ("pity:1%,soft=9,step=1%,hard=5", "Make soft 5 or less"),
        ("pity:1%,soft=9,step=0", "never rises"),
        ("breaker:50%,longest=1e12", "tries between hits"),
        ("capped:10%,longest=3", "Raise it to 25% or more, or allow longest=9"),
        ("capped:0%,longest=3", "Raise it to 25% or more."),
        ("capped:50%,longest=1e8", "allow(randomizer_states"),
        ("entropy:0.3333333333333333", "too fine"),
        ("bag:a=0", "The count of 'a'"),
        ("bag:a=1e6", "allow(shuffled_cards"),
        ("bag:coin*3,gem", "write coin=3"),
        ("bag:a,b,norepeat", "write repeats=no"),
        ("bag:a,b,repeats=no,repeats=no", "repeats is given twice"),
        ("bag:a=2,repeats=no", "has to repeat"),
        ('bag:1,"1"', "both as a number and as text"),
        ('bag:"a', "double quotes"),
        ('bag:"a\\q"', "write a backslash"),
        ('bag:""', "An item must be some text"),
        (5, "Expected a randomizer"),
        (print, "Put @randomizer"),
    ],
)
def test_refusals(spec, said):
    with pytest.raises(OddsmithError) as caught:
        parse(spec)
    assert said in str(caught.value)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: bag("IOT"), "in order"),
        (lambda: bag({"I", "O"}), "in order"),
        (lambda: bag([]), "empty"),
        (lambda: bag([[1]]), "An item must be"),
        (lambda: bag(["a\0"]), "An item must be"),
        (lambda: bag(["a", "b"], repeats="no"), "True or False"),
        (lambda: entropy(None), "must be written like"),
    ],
)
def test_refusals_in_python(make, said):
    with pytest.raises(OddsmithError, match=said):
        make()


def test_parse_never_runs_a_file(tmp_path):
    (tmp_path / "luck.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(OddsmithError):
        parse(f"{tmp_path / 'luck.py'}:mine")
    assert not (tmp_path / "ran").exists()


def test_every_mangled_spec_is_a_working_randomizer_or_a_refusal():
    luck, worked = random.Random(1), 0
    scraps = [*',:="\\%/.-e \n\0\ud800\u0663\u00b2', "0", "1", "99", "1e99", "top=", "9" * 500, ""]
    for _ in range(2500):
        text = list(luck.choice(SPECS))
        for _ in range(luck.randint(1, 3)):
            at = luck.randrange(len(text) + 1)
            text[at : at + luck.randint(0, 2)] = [luck.choice(scraps)]
        try:
            made = parse("".join(text))
        except OddsmithError as error:
            assert str(error)
            continue
        assert parse(made.name) == made
        assert Stream(made).draw() in (made.items or (True, False))
        worked += 1
    assert worked > 100
