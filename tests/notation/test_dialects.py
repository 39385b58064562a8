"""Each spelling in each dialect, against a mean worked out by hand or a plainer spelling."""

from fractions import Fraction

import pytest

from oddsmith import OddsmithError, odds
from oddsmith.notation.compare import compare


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("2d20k1", "553/40"),
        ("2d20kl", "287/40"),
        ("4d6dl1", "15869/1296"),
        ("3d20dh1dl1", "21/2"),
        ("0d6+3", "3"),
        ("d%", "101/2"),
        ("(d4)d6", "35/4"),
        ("2d(3+3)", "7"),
        ("4dF", "0"),
        ("3dc", "3/2"),
        ("d[2,3,3,4,4,5]", "7/2"),
        ("d[0..9]", "9/2"),
        ("d[1:35%, 0:65%]", "7/20"),
        ("d[-1:1/3, 2.5:1]", "13/8"),
        ("floor(3d6/2)", "5"),
        ("round(d2/2 - 1)", "0"),
        ("max(d8, d6+1)", "17/3"),
        ("2d6min3", "8"),
        ("d6!", "21/5"),
        ("d6!>=5", "21/4"),
        ("d6!=1", "21/5"),
        ("d6 != 1", "5/6"),
        ("d6!p", "4"),
        ("1000d6!", "4200"),
        ("2d6k1!!", "259/45"),
        ("6d4xo4", "75/4"),
        ("2d6ra6", "581/72"),
        ("5d10x>=9cs>=8", "15/8"),
        ("2d6ro<=2", "25/3"),
        ("2d6rr<=2", "9"),
        ("5d10>7", "99979/100000"),
        ("5d10cs>=8df1", "1"),
        ("5d10cs>=8df", "-2"),
        ("d6df1", "19/6"),
        ("d6sf<3", "5/2"),
        ("6d6cf", "1"),
        ("6d6cf<3df", "-2"),
        ("5d6odd", "5/2"),
        ("3d6ms>10", "1/2"),
        ("3d6ms<10", "-1/2"),
        ("5 <= 2d6 < 9", "5/9"),
        ("9 > d6! >= 5", "2/9"),
        ("2+3*4-6/4", "25/2"),
        ("-2**2", "-4"),
        ("2^3^2", "512"),
        ("2**-1", "1/2"),
        ("-7//2", "-4"),
        ("-7%3", "2"),
        ("10-3-2", "5"),
        (".5*d4", "5/4"),
    ],
)
def test_means(text, mean):
    assert odds(text).mean == Fraction(mean)


@pytest.mark.parametrize(
    ("dialect", "text", "ours"),
    [
        (None, "4 D 6 KH 3", "4d6kh3"),
        (None, "4 d 6 k h 3", "4d6kh3"),
        (None, "{2d4+d8}!kh2", "{2d4!+d8!}kh2"),
        (None, "{2d4+d8+1}r1", "2d4r1+d8r1+1"),
        (None, "４ｄ６ｋｈ３", "4d6kh3"),
        (None, "2×(d8 − 1) ≥ 4", "2*(d8-1) >= 4"),
        (None, "d6 ≠ 3", "d6 != 3"),
        (None, "d6!≥5", "d6!>=5"),
        (None, "4d6d", "4d6kh3"),
        (None, "4d6pl1", "4d6kh3"),
        (None, "4d6ph", "4d6kl3"),
        (None, "3d6!pl1", "3d6!dl1"),
        (None, "3d6xkh2", "3d6!6kh2"),
        (None, "3d6e6", "3d6!"),
        (None, "2d6r", "2d6ro=1"),
        (None, "2d6mi2ma5", "2d6min2max5"),
        (None, "5d10cs>=8f1", "5d10cs>=8df1"),
        (None, "5d10cs>=8kh3", "5d10kh3cs>=8"),
        (None, "(d8, d6)kh1", "max(d8, d6)"),
        (None, "(4d6)kh3", "4d6kh3"),
        (None, "{2d6, d8}kl1", "min(2d6, d8)"),
        (None, "{2d6+2d6}kh3", "4d6kh3"),
        (None, "{4d6+2}kh3", "4d6kh3+2"),
        (None, "{d8, d6}!=7", "d8+d6 != 7"),
        (None, "largest_set(2d6+3d6)", "largest_set(5d6)"),
        ("roll20", "2d6ro<2", "2d6ro<=2"),
        ("roll20", "2d6r<2", "2d6rr<=2"),
        ("roll20", "8d6r2r4r6", "8d[1,3,5]"),
        ("roll20", "d6r1ro2", "d[2:1, 3:6, 4:6, 5:6, 6:6]"),
        ("roll20", "3d6!>5", "3d6!>=5"),
        ("roll20", "3d6!5!6", "3d6!>=5"),
        ("roll20", "2d6k1!!", "2d6!!k1"),
        ("roll20", "4d6kh3r1", "4d6rr1kh3"),
        ("roll20", "5d10>7", "5d10cs>=7"),
        ("roll20", "5d10=7", "5d10cs7"),
        ("roll20", "5d10>7!", "5d10!cs>=7"),
        ("roll20", "5d10>7f1", "5d10cs>=7df1"),
        ("roll20", "10d6<4f>5", "10d6cs<=4df>=5"),
        ("roll20", "5d10>7 >= 2", "5d10cs>=7 >= 2"),
        ("roll20", "1d20+13>21", "d20+13 >= 21"),
        ("roll20", "1d20cs>19cf<2+5", "d20+5"),
        ("roll20", "8d6sd>4", "8d6cs>=4"),
        ("roll20", "{3d20+5}>21f<10", "3d20cs>=16df<=5"),
        ("roll20", "{2d6!}>4", "2d6!cs>=4"),
        ("roll20", "{2d6, d8+1}>7", "(2d6 >= 7) + (d8 >= 6)"),
        ("roll20", "{d20*2}>21", "d20 >= 11"),
        ("roll20", "{2d4+d8}kh2", "{d4, d4, d8}kh2"),
        ("roll20", "{1d6, 5 + 0d0}kh1", "max(d6, 5)"),
        ("roll20", "{[[2d6]], {5}}kh1", "max(2d6, 5)"),
        ("roll20", "{[[2d6]]+d8}kh1", "max(2d6, d8)"),
        ("roll20", "5d6m3>4+1", "5d6+1"),
        ("roll20", "(5/2)d6", "3d6"),
        ("roll20", "(d6-4)%2", "d[-1,0,-1,0,1,0]"),
        ("foundry", "2d6r<2", "2d6ro1"),
        ("foundry", "2d6rr<=2", "2d[3..6]"),
        ("foundry", "2d6k1x", "2d6k1!"),
        ("foundry", "2d6xo", "2d6xo6"),
        ("foundry", "5d10cs>7", "5d10cs>=8"),
        ("foundry", "{3d6}cs>10", "3d6 > 10"),
        ("foundry", "4d6min2k3", "4d[2,2,3,4,5,6]kh3"),
        ("avrae", "2d6ro<2", "2d6ro1"),
        ("avrae", "4d6k3", "3*4d6cs3"),
        ("avrae", "2d6k>4", "2d[0:4,5,6]"),
        ("avrae", "2d6k5k6", "2d[0:4,5,6]"),
        ("avrae", "2d6p<5", "2d[0:4,5,6]"),
        ("avrae", "2d6rr1rr2", "2d[3..6]"),
        ("avrae", "2d6ro1ro2", "2d6ro<=2"),
        ("avrae", "3d6e>4", "3d6!>=5"),
        ("avrae", "4d6kh3kh2", "4d6kh3"),
        ("avrae", "4d6kh1kl1", "p = 4d6; highest(p) + lowest(p)"),
        ("avrae", "3d6kl1k6", "p = 3d6; lowest(p) * (lowest(p) < 6) + 6 * count(p = 6)"),
        ("avrae", "1d6 + 1d4 e4", "d6+d4"),
        ("avrae", "(1d6)d6", "d6"),
        ("avrae", "1d6=3", "d6"),
        ("avrae", "1d6==3", "d6 = 3"),
        ("foundry", "4d6min3cs>=3", "4d6cs>=3"),
        ("foundry", "1d6max5x", "1d6xmax5"),
        ("foundry", "2d6min3r1", "2d6r1min3"),
        ("foundry", "2d6min3df1", "2d[-1,3,3,4,5,6]"),
        ("foundry", "4d6kh0", "4d6kh1"),
        ("foundry", "6d6df", "6d[-1,2..6]"),
        ("foundry", "1d20cs<=(10+5)", "d20 <= 15"),
        (None, "6d6cs[5,6]", "6d6cs>=5"),
        (None, "6d6cs=[1, >4]", "6d6cs<=3"),
        (None, "6d6cs[5,6]df", "6d6cs>=5df<5"),
        (None, "5d6r[2..5]", "5d[1:10, 2..5:4, 6:10]"),
        (None, "d6![5,6]", "d6!>=5"),
        (None, "d6![fire]", "d6!"),
        (None, "4d6kh(1+2)", "4d6kh3"),
        (None, "2d6 in [7, 11..12]", "d[0:27, 1:9]"),
        (None, "d6 not in 2..5", "d6 <= 2"),
        (None, "d6! = [1, 8]", "d[0:29, 1:7]"),
        (None, "6d6u", "21"),
        (None, "2d3ukh1", "d[2,3,3]"),
        (None, "(d2)d2u", "d[1,2,3,3]"),
        ("avrae", "5d6ph1pl1", "5d6dh1dl1"),
        ("avrae", "4d6rol1", "4d6kh3+d6"),
        ("avrae", "5d10>7", "5d10 > 7"),
        ("avrae", "d6!=6", "d6 != 6"),
        ("avrae", "d%", "10*(d10-1)"),
        ("avrae", "(1d4,1d6,)kh1", "max(d4, d6)"),
        ("avrae", "(2d6,)kh1", "2d6"),
        ("roll20", "2d(7/2)", "2d4"),
        ("avrae", "(1d20+5)k>24", "d[0:19,25]"),
        ("avrae", "(d6-4)/2", "d[-1,-1,0,0,0,1]"),
        ("avrae", "(d6-4)//2", "d[-2,-1,-1,0,0,1]"),
        ("avrae", "d6/2*2", "d6"),
        ("avrae", "3>2>1", "0"),
    ],
)
def test_the_same_as_a_plainer_spelling(dialect, text, ours):
    assert odds(text, dialect=dialect) == odds(ours)


@pytest.mark.parametrize(
    ("dialect", "text", "roll"),
    [
        (None, "/r 1d20+5", "d20+5"),
        (None, "/roll 1d20 + 5 Roll for Initiative", "d20+5"),
        (None, "/gmroll 2d6 damage", "2d6"),
        (None, "/r 1d20 Dex save", "d20"),
        (None, "!r 1d8+3 damage", "d8+3"),
        (None, "/r 1d20+5 \\ +5 to hit", "d20+5"),
        (None, "1d20+5 # with adv, says the GM", "d20+5"),
        (None, "/r 1d20+5 DC 15", "d20+5"),
        (None, "[[1d20+5]] to hit", "d20+5"),
        (None, "[[/r 2d6]]{Fire damage}", "2d6"),
        (None, "[[ [[1d4]]d[[6]] ]]", "(d4)d6"),
        (None, "2d6[fire] + 1d4 [cold] + 3[STR][magic]", "2d6+d4+3"),
        (None, "1d20+2 &{tracker}", "d20+2"),
        (None, "\t1d20\u00a0+\u200b5\n", "d20+5"),
        (None, "1d20+5 adv", "2d20kh1+5"),
        (None, "/r 1d20+5 adv", "d20+5"),
        (None, "/r 1d20+5 and pray", "d20+5"),
        (None, "/r 1d8+3 slashing + 2d6 fire", "d8+3+2d6"),
        (None, "!r 1d8+3 slashing + 2d6 fire", "d8+3"),
        (None, "[[2d6ro<2]]", "2d6ro<=2"),
        (None, "/r 5d10>7", "5d10cs>=7"),
        (None, "[[/r 2d6r1]]", "2d6ro1"),
        (None, "/br 5d10cs>7", "5d10cs>=8"),
        (None, "!r 1d%", "10*(d10-1)"),
        ("oddsmith", "!r 1d%", "d100"),
        ("roll20", "/roll 1d20+5 Perception, no disadvantage", "d20+5"),
        ("roll20", "/roll 1d8+3 damage with advantage", "d8+3"),
        ("avrae", "1d20 ADV", "d20"),
        ("avrae", "1d20 advantage", "d20"),
        ("avrae", "2+1d20 adv", "d20+2"),
        (None, "!r 1d20+5 Stealth dis", "2d20kl1+5"),
        ("avrae", "1d20ro1+5 adv to hit", "2d20kh1ro1+5"),
        ("avrae", "8d6 Fireball!", "8d6"),
        ("avrae", "1d8 max damage", "d8"),
        ("Roll20", "2d6 for 3 rounds", "2d6"),
    ],
)
def test_what_people_paste(dialect, text, roll):
    assert odds(text, dialect=dialect) == odds(roll)


@pytest.mark.parametrize(
    ("dialect", "text", "ours", "lacking"),
    [
        ("foundry", "d6!", "d6!", "!"),
        ("foundry", "(d4,d6)kh1", "max(d4, d6)", "(a,b)"),
        ("roll20", "d6rr<2", "d6rr<=2", "rr"),
        ("roll20", "5d10>7df1", "5d10cs>=7df1", "df"),
        ("roll20", "4d6kh3min3r1", "4d6rr1min3kh3", "min"),
        ("roll20", "largest_set(5d6r1)//2", "largest_set(5d6rr1)//2", "largest_set or //"),
        ("avrae", "4d6dl1", "4d6kh3", "dl"),
        ("avrae", "{2d4+d[1,9]}kh2+dF", "{2d4+d[1,9]}kh2+dF", "d[...], {a,b} or dF"),
    ],
)
def test_a_dialect_borrows_what_its_tool_lacks(dialect, text, ours, lacking):
    (answer,) = compare([text], dialect=dialect).items
    assert answer.die == odds(ours)
    assert f"itself has no {lacking}," in answer.doubts[0].words


@pytest.mark.parametrize("text", ["2d6r1", "5d10cs>7"])
def test_a_spelling_that_the_tools_disagree_on_is_not_borrowed(text):
    with pytest.raises(OddsmithError, match="dialect='oddsmith'"):
        odds(text, dialect="avrae")


def test_a_line_that_two_tools_read_differently_offers_both():
    with pytest.raises(OddsmithError, match="Roll20 or Foundry") as raised:
        odds("/r 2d6r1")
    chosen = [alternative.options[0].value for alternative in raised.value.alternatives]
    assert chosen == ["roll20", "foundry"]


def test_a_comparison_gives_numbers_and_not_booleans():
    for text in ("2d6 >= 7", "d6 = 3", "2 <= d6 <= 3"):
        assert [(type(face), face) for face in odds(text).weights] == [(int, 0), (int, 1)]


def test_a_long_sum_is_not_a_deep_one():
    assert odds("+".join(["1"] * 3000)).mean == 3000
    assert odds("+".join(["d6"] * 300) + "-d4-2 > 1000") == odds("300d6-d4 > 1002")
    assert odds("d6! + 1 - d4! + 1/2 + 1 + 1").mean == Fraction(131, 30)
