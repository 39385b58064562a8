"""Text that is read, or refused, with a word on what was probably meant."""

import pytest

from oddsmith import LimitError, OddsmithError, allow, odds
from oddsmith.notation.compare import compare


@pytest.mark.parametrize(
    ("text", "words"),
    [("d66", "10*d6+d6"), ("highest(d6, 2)", "max(d6, 2)"), ("k = d4; 4d6k", "never used")],
)
def test_a_likely_slip_is_a_doubt(text, words):
    assert words in str(*compare(text)[0].doubts)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6-L", "4d6dl1"),
        ("d20 with advantage", "2d20kh1"),
        ("6x4d6kh3", "repeat"),
        ("d100 <= 45%", "Leave the % off"),
    ],
)
def test_a_refusal_gives_our_spelling(text, words):
    with pytest.raises(OddsmithError, match=words):
        odds(text)


def test_a_small_roll_is_read_once_under_the_same_limits():
    assert odds("7d6") is odds("7d6")
    with allow(outcomes=10), pytest.raises(LimitError):
        odds("7d6")
