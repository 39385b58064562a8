from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from oddsmith import OddsmithError, cards

LANDS = "cards lands=24 --deck 60 --draw 7"


def any_condition(random):
    def side():
        terms = random.sample(["a", "b", "c"], random.randint(1, 2))
        return random.choice("+-").join(terms)

    def comparison():
        signs = random.choices(["<", "<=", ">", ">=", "==", "!="], k=2)
        ends = [f"{random.randint(0, 3)}{signs[0]}", ""]
        return f"{random.choice(ends)}{side()}{signs[1]}{random.randint(0, 3)}"

    return random.choice([" and ", " or "]).join(comparison() for _ in range(random.randint(1, 3)))


@pytest.mark.parametrize("seed", range(40))
def test_any_conditions_against_every_hand(seed):
    random = Random(seed)
    kinds = {kind: random.randint(0, 3) for kind in "abc"}
    deck = "".join(kind * copies for kind, copies in kinds.items()) + "x" * random.randint(1, 2)
    wants = [any_condition(random) for _ in range(random.randint(1, 2))] + ["a<=b"] * (seed % 2)
    codes = [compile(want, "want", "eval") for want in wants]
    for draw, p in enumerate(cards(kinds, deck=len(deck), draw=1, want=wants).by_cards_drawn):
        hands = [{kind: hand.count(kind) for kind in kinds} for hand in combinations(deck, draw)]
        assert p == Fraction(sum(all(eval(c, h) for c in codes) for h in hands), len(hands))


def test_the_answer_in_words_and_as_data(cli):
    text = cli.text(f"{LANDS} --want '2<=lands<=5'")
    assert "the chance of 2 to 5 lands is 84.4%" in text
    assert "7 (asked) 84.39%" in text
    (result,) = cli.results(f"{LANDS} --want '2 ≤ LANDS ≤ 5' --exact")
    assert result["p"] == result["by_cards_drawn"][7]["p"] == "137172/162545"
    assert len(cli(f"{LANDS} --csv").out.splitlines()) == 62


@pytest.mark.parametrize(
    ("want", "words"),
    [
        (["aces>1"], "2 or more aces"),
        (["3>aces+kings"], "2 or fewer aces+kings"),
        (
            ["aces=0 or 1=kings", "kings<4"],
            "(no aces or exactly 1 of the kings) and 3 or fewer kings",
        ),
        (["aces>kings", "aces!=2"], "aces>kings and aces!=2"),
    ],
)
def test_conditions_are_put_in_words_where_that_is_clearer(want, words):
    assert f"the chance of {words} is" in " ".join(
        str(cards("aces=4 kings=4", deck=52, draw=5, want=want)).split()
    )


def test_with_no_condition_one_of_each_is_wanted():
    odds = cards("aces=4, black kings=2 7s=4", deck=52, draw=3)
    assert odds.name == "aces>=1 and black kings>=1 and 7s>=1"
    assert (odds.p, odds.in_hand["aces"].mean) == (Fraction(32, 22100), Fraction(3, 13))


def test_many_kinds_and_big_decks_stay_small():
    singles = cards({f"c{n}": 1 for n in range(40)}, deck=99, draw=98)
    assert singles.p == Fraction(59, 99)
    assert cards("prize=500000", deck=10**6, draw=101, want="prize>50").p == Fraction(1, 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cards lands=70 --deck 60 --draw 7", "70 cards, but the deck has only 60"),
        ("cards lands=24 --deck 60 --draw 61", "cannot draw 61 cards"),
        ("cards lands --deck 60 --draw 7", "NAME=NUMBER"),
        ("cards lands=x --deck 60 --draw 7", "whole number"),
        ("cards 7=4 --deck 60 --draw 7", "a name that is not a number"),
        ("cards a=1 A=2 --deck 60 --draw 7", "given twice"),
        ("cards a=1 --deck 1e9 --draw 1e8", "limit"),
        (f"{LANDS} --want 'lands>1' 'lands<=4'", "its own --want"),
        (f"{LANDS} --want 'land>=2'", "Did you mean 'lands'?"),
        (f"{LANDS} --want lands", "compares two things"),
        (f"{LANDS} --want 'lands>='", "belongs here"),
        (f"{LANDS} --want '3>2'", "must depend on a kind of card"),
        (f"{LANDS} --want 'lands>2.5'", "does not belong here"),
        (f"{LANDS} --want {'lands+' * 1000}", "characters at most"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli.refusal(line)


def test_any_text_gives_an_answer_or_a_refusal():
    random, answered = Random(0), 0
    pieces = ["a", "b", ">=", "<", "=", "1", "+", "-", " or ", ",", " ", "(", "²", "\0", "9" * 30]
    for _ in range(1500):
        want = "".join(random.choices(pieces[: random.choice([6, 15])], k=random.randint(0, 5)))
        try:
            answered += 0 <= cards("a=1 b=2", deck=4, draw=2, want=want).p <= 1
        except OddsmithError:
            continue
    assert answered > 10


@pytest.mark.parametrize(
    ("want", "same"),
    [
        ("aces=1-3", "1<=aces<=3"),
        ("aces == 1..3 && kings=0 to 1", "1<=aces<=3 and kings<2"),
        ("2*aces+kings>=3 || kings=2", "aces+aces+kings>=3 or kings=2"),
        ("aces=2-kings", "aces+kings=2"),
    ],
)
def test_other_spellings_of_a_condition(want, same):
    typed, plain = (cards("aces=4 kings=4", deck=52, draw=5, want=text) for text in (want, same))
    assert 0 < typed.p == plain.p


@pytest.mark.parametrize("kinds", ["'aces=4, kings=4'", "aces=4, kings=4", "'aces = 4;kings = 4'"])
def test_one_argument_may_name_several_kinds(cli, kinds):
    (result,) = cli.results(f"cards {kinds} --deck 52 --draw 5")
    assert result["kinds"] == {"aces": 4, "kings": 4}


def test_a_kind_the_draw_or_a_name_can_be_swept(cli):
    line = "cards lands --deck 60 --want 'lands>=N' --set N=2 --sweep lands=22,24 --sweep draw=7..8"
    results = cli.results(f"{line} --exact")
    assert results[2]["settings"] == {"N": 2, "lands": 24, "draw": 7}
    assert results[2]["p"] == str(cards("lands=24", deck=60, draw=7, want="lands>=2").p)
    assert "by lands (down) and draw (across)" in cli.text(line)
    assert "Did you mean 'lands'" in cli.refusal(f"{LANDS} --sweep land=1..3")
    assert "--deck" in cli.refusal("cards lands=3 --draw 2")


def test_a_percentile_is_the_cards_to_draw_for_that_chance(cli):
    assert cards("joker=1", deck=10, draw=1, percentile=[50, 91]).percentiles == {"50": 5, "91": 10}
    assert "first reaches 90% with 5 cards" in cli.text(f"{LANDS} --percentile 90")


def test_the_chance_can_be_checked(cli):
    assert [cli(f"{LANDS} --check {band}").status for band in ("90%..", "p=..90%")] == [0, 1]


def test_the_report_is_short(cli):
    for line in (LANDS, "cards a=20 b=20 c=9 --deck 99 --draw 30"):
        assert len(cli(line).out.splitlines()) <= 40
