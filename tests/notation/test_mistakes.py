import random
import re
import sys

import pytest

from oddsmith import LimitError, OddsmithError, allow, odds, sample
from oddsmith.errors import TextError
from oddsmith.notation.compare import compare
from oddsmith.notation.parse.dialects import DIALECTS
from oddsmith.report.result import report_of


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("", "", "no roll here"),
        ("2d6+", "", "ends too soon"),
        ("2d6+*3", "*", "Expected a number or dice"),
        ("[fire]2d6", "[", "goes after"),
        ("d20+@{strength}", "@{strength}", "character sheet"),
        ("d20+@abilities.str.mod", "@abilities.str.mod", "character sheet"),
        ("roll 3d6", "roll", "dice alone"),
        ("banana", "banana", "Expected a number or dice"),
        ("2d6x10", "2d6x10", "To multiply, write 2d6*10"),
        ("2d6!=7", "2d6!=7", "space before !="),
        ("{2d6}!=6", "!=", "two readings"),
        ("6#4d6d1", "#", "repeat(6, 4d6d1)"),
        ("d20+5 >= DC", "DC", "DC has no value"),
        ("d20+5 >= dc", "dc", "dc has no value"),
        ("Nd10cs>=T", "N", "N and T have no value"),
        ("if d6 > 3 then hit else miss", "hit", "quotation marks"),
        ("if d6 > 3 then 1", "", 'Expected "else"'),
        ("if d6 > 3: 1 else 2", ":", 'Expected "then"'),
        ("d6 and d8", "d6", "To add, write +"),
        ("r = d6; r = 1 or 2", "2", "r in [1, 2]"),
        ("r = d6; r = r + 1; r", "r", "already names a roll"),
        ("r = d20 r + 5", "r", "semicolon"),
        ("d6; d8", ";", "follows a named roll"),
        ("r = d6; r; r", "r", "Only a named roll"),
        ("p = 4d6; p kh3", "kh", "highest(p, 2)"),
        ("p = 4d6; {p}cs>3", "{p}cs>3", "count(p >= 5)"),
        ("p = 4d6+1; highest(p)", "highest(p)", "takes a pool"),
        ("highest(d8, d6)", "highest(d8, d6)", "max(a, b)"),
        ("count(5d6!>=5)", "count(5d6!>=5)", "space before the sign"),
        ("r = d20; repeat(2, r + 1)", "repeat(2, r + 1)", "rolled only once"),
        ("repeat(4d6kh3, 6)", "repeat(4d6kh3, 6)", "number first"),
        ("p = 3d6; repeat(2, count(p > d6))", "c", "outside the brackets"),
        ('1 + "hit"', '"hit"', "number is needed"),
        ('"hit', '"', "never closed"),
        ("6d6cs[5-6]", "-", "two dots"),
        ("6d6cs[6..5]", "6..5", "lower number up"),
        ("7d6u", "7d6u", "cannot all differ"),
        ("3d6u!", "!", "cannot also"),
        ("2d", "", "number of sides"),
        ("d{1,2}", "{", "square brackets"),
        ("1+d0", "d0", "cannot have 0 sides"),
        ("d2.5", "d2.5", "cannot have 2.5 sides"),
        ("d(d2-1)", "d(d2-1)", "cannot have 0 sides"),
        ("1.5d6", "1.5d6", "must be whole"),
        ("(d4-2)d6", "(d4-2)d6", "can be -1"),
        ("2*(d6+1", "(", "never closed"),
        ("(d6}", "}", "Expected )"),
        ("d6)", ")", "never opened"),
        ("2d6[fire", "[", "label ends with ]"),
        ("1,000d6", ",", "no commas"),
        ("2(d6)", "(", "Put a sign"),
        ("2d6 3", "3", "Put a sign"),
        ("2d6 fire", "fire", "put # before it"),
        ("4d6 drop lowest", "drop", "4d6dl1"),
        ("4d6+1kh3", "kh", "straight after its dice"),
        ("4d6q", "q", "modifiers are"),
        ("2d6 $ 3", "$", "signs are"),
        ("2d6 x 10", "x 10", "To multiply, write * 10"),
        ("2d6r 1", "r 1", "write r1"),
        ("2d6r<", "", "plain number"),
        ("2d6min", "min", "needs a number"),
        ("2d6p", "p", "needs a condition"),
        ("4d6kh1.5", "1.5", "whole number of dice"),
        ("5d10>7f1", "f", "dialect='roll20'"),
        ("5d10cs>7!", "!", "before the count"),
        ("d20cs>19cf<2", "cf<2", "dialect='roll20'"),
        ("{d4,d6}!", "{d4,d6}!", "dice inside"),
        ("{2d4+d8}kh2r1", "{2d4+d8}kh2r1", "dice inside"),
        ("(2d4+d8)kh2", "(2d4+d8)kh2", "chooses among dice"),
        ("1d4d6", "1d4d6", "(1d4)d6"),
        ("d00", "d00", "d100 or d%"),
        ("d20=>15", ">", "write >="),
        ("d20 < = 15", "=", "write <="),
        ("d20<>15", ">", "write !="),
        ("d6²", "²", "write ^2"),
        ("5d6mt0", "0", "at least one die"),
        ("5d6cs6mt", "5d6cs6mt", "takes a pool"),
        ("{d4,d6}cs", "{d4,d6}cs", "needs a condition"),
        ("{2d6-d4}kh1", "{2d6-d4}kh1", "added together"),
        ("1+2d6kh3", "2d6kh3", "Cannot keep 3 dice out of only 2"),
        ("4d6kh2dl3", "4d6kh2dl3", "Cannot drop 3 dice out of only 2"),
        ("{d4,d6}kh3", "{d4,d6}kh3", "3 totals"),
        ("{2d4+d6}kh4", "{2d4+d6}kh4", "4 dice out of only 3"),
        ("d1!", "d1!", "never stop"),
        ("d6!!>0", "d6!!>0", "never stop"),
        ("d6rr<=6", "d6rr<=6", "rerolled on every face"),
        ("d(d2)!", "d(d2)!", "never stop"),
        ("6/(d6-1)", "(d6-1)", "zero"),
        ("6%(d2-1)", "(d2-1)", "zero"),
        ("flor(d6)", "flor", "Did you mean 'floor'"),
        ("floor d6", "floor", "needs brackets"),
        ("floor(d6, d4)", "floor(d6, d4)", "takes one roll"),
        ("max(3d6)", "max(3d6)", "3d6kh1"),
        ("wins(3d6)", "wins(3d6)", "takes two rolls"),
        ("largest_set(5d6+1)", "largest_set(5d6+1)", "takes a pool"),
        ("5d10>7>3", "7>3", "5d10cs>=8"),
        ("2d6 adv", "adv", "starts with 1d20"),
        ("d[]", "]", "Expected a face"),
        ("d[1 2]", "2", "Expected ]"),
        ("d[9..0]", "9..0", "runs up"),
        ("d[1:1/0]", "1/0", "weight is written"),
        ("d[1:0]", "[1:0]", "cannot land"),
        ("d[1:30%,0:30%]", "[1:30%,0:30%]", "add up to 100%"),
    ],
)
def test_a_mistake_is_pointed_at_and_explained(text, marked, words):
    with pytest.raises(TextError) as raised:
        odds(text)
    error = raised.value
    assert words in error.problem
    assert (error.text, text[error.start : error.end]) == (text, marked)


@pytest.mark.parametrize(
    ("dialect", "text", "words"),
    [
        ("roll20", "d2r1!", "never stop"),
        ("roll20", "d2r1r2", "never stop"),
        ("roll20", "5d10f1", "count of successes"),
        ("foundry", "{2d4+d8}kh2", "2 totals out of only 1"),
        ("roll21", "d6", "Did you mean 'roll20'"),
        ("foundry", "{d6,d8}min3", "takes only k, d, cs and cf"),
        (None, "output 3d6", "oddsmith.anydice"),
        (None, 'X: 3d6\noutput X named "x"', "oddsmith.anydice"),
        (None, "[highest 3 of 4d6]", "oddsmith.anydice"),
        (None, 20, "is text"),
    ],
)
def test_other_refusals(dialect, text, words):
    with pytest.raises(OddsmithError, match=words):
        odds(text, dialect=dialect)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1000000d1000000", "limit"),
        ("1000000d100kh999000", "limit"),
        ("d[1..1000000000]", "outcomes"),
        ("d(d10000)", "outcomes"),
        ("(" * 400 + "d6" + ")" * 400, "nesting"),
        ("-" * 400 + "d6", "nesting"),
        ("2^" * 400 + "2", "nesting"),
        ("d(" * 400 + "6", "nesting"),
        ("d6" + "r1" * 400, "modifiers"),
        ("d6" + "s" * 400, "modifiers"),
        ("d6+" * 40_000 + "1", "characters"),
        ("".join(f"a{n}_ = d6; " for n in range(99)) + "1", "named rolls"),
        ("if d2 = 1 then 1 else " * 99 + "0", "nesting"),
        ("a=d100; b=d100; c=d100; e=d100; a*b*c*e + (a+b+c+e)**2", "Use fewer names"),
        ("9" * 5000, "digits"),
        ("9" * 90 + "*" + "9" * 90, "digits"),
        ("9^9^9^9", "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_too_much_is_refused(text, words):
    with pytest.raises(LimitError, match=words):
        odds(text)


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("(1+", ")"),
        ("{", "+d1}kh1"),
        ("{d1,", "}kh1min1"),
        ("abs(", ")"),
        ("(", ")d1kh1"),
        ("d(", ")"),
    ],
)
def test_the_deepest_nesting_allowed_leaves_room_on_the_stack(opener, closer):
    text = opener * 50 + "d1" + closer * 50
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(800)
    try:
        assert compare([text], explain=True).die.min == sample(text).totals[0]
    finally:
        sys.setrecursionlimit(before)


SPELLINGS = (
    "d d d d6 d6 2d4 3d6 d20 4dF d% d[1,2,2] 0 1 1 2 3 6 10 999999999 .5 + + - * / // % ** ( ) ( ) "
    "{ } [ ] [[ ]] , .. : < > <= >= = != ! !! !p k kh kl dh dl p r ro rr ra rol x xo e cs cf df f "
    "sf ms s even min max mi floor( abs( max( wins( largest_set( longest_straight( /r adv # ≥ − ² "
    'r = ; if then else and or not in u N T "a" count( highest( repeat( \x00 İ ٣ 😀'
)
PIECES = SPELLINGS.split() + [" "] * 5
SEEDS = [
    "4d6r1kh3+2",
    "{2d4+d8!}kh2",
    "wins(3d6!!,2d6kl1)",
    "floor((d4)d6/2) >= 3",
    "5d10x>=9cs>=8df1",
    "(d8,d(d6))kh1",
    "d[1:2,-3..0]!p",
    'r = 2d6; if r in [2..4, 12] or not r > 5 then "a" else r',
    "p = 4d6u; N = 2; count(p >= (N+1)) - lowest(p, N) + wins(p, Nd6)",
    "repeat(3, a = d4; a * a)kh2",
]


def mangled(rng):
    if rng.random() < 0.25:
        return "".join(rng.choices(PIECES, k=rng.randint(1, 7)))
    parts = re.findall(r"\d+|[a-z_]+|.", rng.choice(SEEDS))
    for _ in range(rng.choice([1, 1, 2, 3])):
        at = rng.randint(0, len(parts))
        parts[at : at + rng.randint(0, 2)] = rng.choices(PIECES, k=rng.randint(0, 2))
    return "".join(parts)


def test_any_text_gives_a_result_or_one_of_our_errors():
    rng = random.Random(1)
    answered = 0
    with allow(dice_steps=100_000, outcomes=20_000, sample_steps=10_000):
        for _ in range(2000):
            text, dialect = mangled(rng), rng.choice([None, None, *DIALECTS])
            try:
                sample(text, dialect=dialect, seed=1)
                answered += bool(report_of(compare([text], dialect=dialect, explain=True)).headline)
            except OddsmithError as error:
                assert str(error)
            except Exception as error:
                error.add_note(f"from {text!r} in {dialect}")
                raise
    assert answered > 100
