import pytest

from oddsmith.notation.compare import compare


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6kh3", "roll four d6, keep the highest three"),
        ("2d20kl+5 >= 15", "roll two d20, keep the lowest, add 5, ask whether that is at least 15"),
        ("2*(d8-1)", "take 2, multiply by (roll a d8, subtract 1)"),
        ("floor(30d6/2.5)", "roll 30 d6, divide by 2.5, round down"),
        ("max(d8, d6+1)", "take the higher of a d8 and (roll a d6, add 1)"),
        ("-4dF", "roll four Fate dice, change the sign"),
        ("(d4)d6", "roll a d4, roll that many d6"),
        ("2d6r<3", "roll two d6, reroll each die under 3 once"),
        ("d6rr1", "roll a d6, reroll each 1 until it shows something else"),
        ("d6min3", "roll a d6, count any die under 3 as 3"),
        ("d6!", "roll a d6, on each 6 roll an extra die (again and again)"),
        ("d6!!", "roll a d6, on each 6 roll again and add it to that die (again and again)"),
        ("d6p>=5", "roll a d6, drop each die of 5 or more"),
        ("2d6ra6", "roll two d6, roll one more die if there is any 6"),
        ("5d10cs>7df1", "roll five d10, count 1 for each die over 7, count -1 for each 1"),
        ("{d8,2d6}kh1", "take a d8 and two d6 as separate totals, keep the highest"),
        ("{d8+2d6}dl1", "take a d8 and two d6 as one pool, drop the lowest"),
        ("3 <= d6 < 5", "roll a d6, ask whether that is at least 3 and under 5"),
        ("6d6mt3", "roll six d6, count the sets of three or more matching dice"),
        ("largest_set(5d6)", "roll five d6, count the dice in the largest matching set"),
    ],
)
def test_reading(text, words):
    assert compare([text]).reading == words


@pytest.mark.parametrize(
    ("text", "dialects"),
    [
        ("4d6k3", ["avrae"]),
        ("d%", ["avrae"]),
        ("3d6/2", ["avrae"]),
        ("d6!=6", ["foundry", "avrae"]),
        ("2d6r1", ["roll20"]),
        ("2d6ro<2", ["roll20"]),
        ("5d10>7", ["roll20"]),
        ("500d10>7", ["roll20"]),
        ("5d10cs>7", ["roll20"]),
        ("1d20cs>=19+5", ["roll20"]),
        ("5d10cs>=8", []),
        ("floor(d6/2)", []),
        ("2d6k1!!", ["roll20"]),
        ("{2d4+d8}kh1", ["foundry"]),
        ("2d6rr1rr2", ["avrae"]),
        ("4d6kh3", []),
        ("2d6 >= 7", []),
        ("d20>=10", []),
        ("d6!", []),
        ("2d6*2/2", []),
    ],
)
def test_a_note_names_each_dialect_that_would_give_other_odds(text, dialects):
    notes = " ".join(compare([text]).notes)
    assert [d for d in ("roll20", "foundry", "avrae") if f"--dialect {d}" in notes] == dialects


def test_a_chosen_dialect_needs_no_note():
    assert compare(["5d10>7"], dialect="roll20").notes == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("/r 2d6 plus 3", "'plus 3' was taken as a comment"),
        ("2d6x10", "To multiply, write *"),
        ("2d6!=7", "put a space before !="),
        ("5d6cs>=8", "no face meets the condition"),
        ("5d10cs >= 2", "remove the space"),
    ],
)
def test_a_likely_slip_gets_a_note(text, words):
    assert words in " ".join(compare([text]).notes)


@pytest.mark.parametrize("text", ["3d20ph1pl1", "4d6kh3kl1", "4d6ro1rol1"])
def test_a_known_difference_from_avrae_gets_a_note(text):
    assert "its odds can differ" in compare([text], dialect="avrae").notes[0]


def test_a_compounded_die_can_pass_its_highest_face():
    assert not any("no face" in note for note in compare(["5d6!!cs>=8"]).notes)
