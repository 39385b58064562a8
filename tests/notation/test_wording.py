import pytest

from oddsmith.notation.compare import compare


def remarks(text, dialect=None):
    answer = compare(text, dialect=dialect)
    return " ".join(map(str, [*answer.notes, *answer.doubts]))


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
        ("3d8u", "roll three d8, reroll any that matches another"),
        ("d6r[1,3..4]", "roll a d6, reroll each 1 or die from 3 to 4 once"),
        ("repeat(6, 3d6)kh1", "take six separate totals of three d6, keep the highest"),
        (
            'r = d20; if r = 20 then "crit" else if r > 1 and not r < 9 then 2d6 else 0',
            'roll a d20, and call that r; if r is exactly 20, "crit"; otherwise if r is over 1 and'
            " it is false that (r is under 9), two d6; otherwise 0",
        ),
        (
            "p = 4d6; count(p >= 5) + highest(p, 2)",
            "roll four d6, and call that p; take the number of dice in p that are at least 5,"
            " add the highest two of p",
        ),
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
        ("d6!=6", ["avrae"]),
        ("2d6r1", ["roll20"]),
        ("2d6ro<2", ["roll20"]),
        ("5d10>7", ["roll20"]),
        ("500d10>7", ["roll20"]),
        ("3d6cs6 = 1", []),
        ("4 <= 3d6kh1 <= 5", []),
        ("2d6 > 7", []),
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
    said = remarks(text)
    assert [d for d in ("roll20", "foundry", "avrae") if f"dialect='{d}'" in said] == dialects


def test_a_chosen_dialect_needs_no_note():
    assert not remarks("5d10>7", "roll20")


@pytest.mark.parametrize(
    ("dialect", "text", "words"),
    [
        (None, "/r 2d6 plus 3", "'plus 3' was taken as a comment"),
        (None, "/r 1d20 adv", "write 2d20kh1"),
        (None, "/r 1d8 slashing + 2d6", "write [slashing]"),
        (None, "4d6kh[3]", "'[3]' was taken as a label"),
        (None, "3d6x5", "To multiply, write 3d6*5"),
        (None, "5d6cs>=8", "no face meets the condition"),
        (None, "5d10cs >= 2", "remove the space"),
        (None, "a = d6; b = d8; a", "b is named but never used"),
        (None, "r = d20; repeat(2, if r > 9 then d6 else 0)", "shared by every repeat"),
        (None, "N = 2; Nd6kh3", "fewer dice are rolled"),
        ("roll20", "!r 2d6ro<2", "marked as a line from Avrae"),
        ("avrae", "1d6 + 1d4 e4", "'e4' was taken as a comment"),
        ("avrae", "3d20ph1pl1", "same one twice"),
        ("foundry", "1d6max5x", "put them last"),
    ],
)
def test_a_likely_slip_is_a_doubt(dialect, text, words):
    assert words in " ".join(map(str, compare(text, dialect=dialect).doubts))


@pytest.mark.parametrize(
    ("text", "hinted"),
    [
        ("if d20 = 20 then 4d6 else if d20+7 >= 15 then 2d6 else 0", True),
        ("d20 = 20 or d20+5 >= 15", True),
        ("(d20+7 >= 15) * 2d6 + (d20 = 20) * 2d6", True),
        ("(d6+2 > d10) + (d6+2 > d10)", True),
        ("5d10cs>=8 - 5d10cs1", True),
        ("count(5d10 >= 8) - count(5d10 = 1)", True),
        ("3d6kh1 - 3d6kl1", True),
        ("d20+5 > d20+2", False),
        ("2d20kh1 > 2d20kl1", False),
        ("(d20 >= 11) * d8 + (d20 >= 11) * d8", False),
        ("2d6 + 2d6", False),
        ("if d20 > 10 then 2d6+4 else 2d6", False),
        ("a = d6+2; (a > d10) + (a > d10)", False),
        ("r = d6; if r + 2 > d10 then 1 else r + 2 > d10", False),
    ],
)
def test_dice_written_twice_get_a_hint_where_one_roll_was_likely_meant(text, hinted):
    assert ("For one roll, name it" in remarks(text)) == hinted


def test_a_compounded_die_can_pass_its_highest_face():
    assert "no face" not in remarks("5d6!!cs>=8")
