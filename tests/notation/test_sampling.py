import pytest

from oddsmith import LimitError, OddsmithError, allow, sample
from oddsmith.notation.evaluate.roller import Roller
from oddsmith.notation.parse.chat_lines import parse
from oddsmith.notation.parse.dialects import dialect_named


@pytest.mark.parametrize(
    ("dialect", "text", "faces", "total", "dice"),
    [
        (None, "4d6kh3+1", [2, 5, 2, 6], 14, "2 5 (2) 6"),
        (None, "2d6r1", [1, 3, 1], 4, "1->1 3"),
        (None, "2d6rr1", [1, 3, 1, 4], 7, "1->1->4 3"),
        (None, "2d6!kl1", [6, 3, 6, 2], 2, "(6!) (3) (6!) 2"),
        (None, "2d6!!", [6, 3, 6, 2], 17, "6!+6!+2 3"),
        (None, "d6!p", [6, 6, 2], 12, "6! 6-1! 2-1"),
        (None, "2d6xo", [6, 6, 6, 1], 19, "6! 6! 6 1"),
        (None, "2d6ra6", [6, 6, 6], 18, "6! 6 6"),
        (None, "2d6min3", [1, 4], 7, "1=3 4"),
        (None, "3d10cs>7df1", [9, 1, 8], 1, "9* 1x 8*"),
        (None, "{d4+d8}kh1", [3, 2], 3, "3 (2)"),
        ("roll20", "d6!r1", [1, 6, 1, 2], 8, "1->6! 1->2"),
        ("roll20", "d6r1ro2", [2, 1, 2], 2, "2->1->2"),
    ],
)
def test_what_becomes_of_each_die(dialect, text, faces, total, dice):
    left = list(faces)
    roller = Roller(text, lambda die: left.pop(0))
    assert roller.roll(parse(text, dialect_named(dialect)).tree) == total
    assert " ".join(map(str, roller.terms[-1][1])) == dice
    assert not left


def test_the_dice_are_written_into_the_text():
    assert (
        sample("{2d1, d1[fire]}kh1 + 3").rolls[0].shown
        == "{2d1 [1, 1], d1[fire] [1]}kh1 [2, (1)] + 3"
    )


def test_a_seed_repeats_the_rolls():
    first = sample("4d6!kh3", times=20)
    assert sample("4d6!kh3", times=20, seed=first.seed) == first
    assert sample("4d6!kh3", times=20, seed=first.seed + 1).rolls != first.rolls


def test_a_roll_too_large_for_exact_odds_can_still_be_sampled():
    (roll,) = sample("1000d1000000", seed=1).rolls
    assert len(roll.dice) == 1000
    assert roll.total == sum(die.value for die in roll.dice)


@pytest.mark.parametrize(("text", "times"), [("1000000000d6", 1), ("d6", 10**9), ("d9999!>1", 99)])
def test_too_many_dice_are_refused(text, times):
    with allow(sample_steps=5000), pytest.raises(LimitError, match="sample_steps"):
        sample(text, times=times, seed=1)


def test_a_seed_too_long_to_print_is_refused():
    with pytest.raises(LimitError, match="digits"):
        sample("d6", seed=10**5000)


@pytest.mark.parametrize("options", [{"times": 0}, {"seed": -1}, {"seed": "lucky"}])
def test_bad_options(options):
    with pytest.raises(OddsmithError, match="whole number"):
        sample("d6", **options)
