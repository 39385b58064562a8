"""Named rolls and pools, against the same game written in Python and tried on every roll."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from oddsmith import OddsmithError, allow, odds, sample
from oddsmith.notation.compare import compare
from oddsmith.notation.evaluate.roller import Roller
from oddsmith.notation.formulas import Formula, parameters
from oddsmith.notation.lines import read
from tests.notation import brute


def straight(dice):
    return max(n for x in dice for n in range(1, 9) if all(x + i in dice for i in range(n)))


class Game:
    """A random text, with a Python function of the faces of its dice."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.sides = []
        self.totals, self.pools = {}, {}
        lines = [self.pool(name) for name in "pq"[: self.random.randint(0, 2)]]
        for name in "abc"[: self.random.randint(1, 3)]:
            text, self.totals[name] = self.number(1)
            lines.append(f"{name} = {text} + 0")
        text, self.play = self.number(3)
        self.text = "; ".join([*lines, text])

    def dice(self, count, sides):
        start = len(self.sides)
        self.sides += [sides] * count
        return lambda faces: sorted(faces[start : start + count])

    def pool(self, name):
        count, sides = self.random.choice([(2, 3), (3, 2), (3, 3)])
        dice = self.dice(count, sides)
        forms = {"": dice, "kh2": lambda f: dice(f)[-2:], "dh1": lambda f: dice(f)[:-1]}
        forms["p1"] = lambda f: [x for x in dice(f) if x != 1]
        modifier = self.random.choice(["", *forms])
        own = self.pools[name] = forms[modifier]
        self.totals[name] = lambda f: sum(own(f))
        return f"{name} = {count}d{sides}{modifier}"

    def some_pool(self):
        names = self.random.choices(list(self.pools), k=self.random.choice([1, 1, 1, 2]))
        pools = [self.pools[name] for name in names]
        return "+".join(names), lambda f: sorted(x for pool in pools for x in pool(f))

    def question(self, depth):
        (p, x), (q, y), (t, z) = self.some_pool(), self.some_pool(), self.number(min(depth, 1))
        k = self.random.randint(1, 3)
        return self.random.choice(
            [
                (f"count({p} >= {k})", lambda f: sum(n >= k for n in x(f))),
                (f"count({p} = ({t}))", lambda f: x(f).count(z(f))),
                (f"count({p} in [1, 3])", lambda f: sum(n != 2 for n in x(f))),
                (f"highest({p}, {k})", lambda f: sum(x(f)[-k:])),
                (f"lowest({p}, {k})", lambda f: sum(x(f)[:k])),
                (f"largest_set({p})", lambda f: max(Counter(x(f)).values(), default=0)),
                (f"longest_straight({p})", lambda f: straight(x(f)) if x(f) else 0),
                (f"wins({p}, {q})", lambda f: brute.wins(x(f), y(f))),
            ]
        )

    def number(self, depth):
        pick = self.random.random()
        if self.pools and pick < 0.25:
            return self.question(depth - 1)
        if depth <= 0:
            if len(self.sides) < 7 and (pick < 0.45 or not self.totals):
                die = self.dice(1, 2)
                return "d2", lambda f: die(f)[0]
            return self.random.choice([*self.totals.items(), ("2", lambda f: 2)])
        (a, x), (b, y), (c, z) = (self.number(depth - 1) for _ in range(3))
        return self.random.choice(
            [
                (f"({a} - {b} + {c})", lambda f: x(f) - y(f) + z(f)),
                (f"({a} * {b} + {c} > 4)", lambda f: int(x(f) * y(f) + z(f) > 4)),
                (f"max({a}, {b}, {c})", lambda f: max(x(f), y(f), z(f))),
                (f"{{{a}, {b}, {c}}}kl2", lambda f: sum(sorted([x(f), y(f), z(f)])[:2])),
                (f"(if {a} > 1 then {b} else {c})", lambda f: y(f) if x(f) > 1 else z(f)),
                (f"(t = {a}; t * t - {b})", lambda f: x(f) ** 2 - y(f))
                if "t =" not in b
                else (a, x),
                (
                    f"({a} > 1 and not {b} = 2 or {c} < 2)",
                    lambda f: int((x(f) > 1 and y(f) != 2) or z(f) < 2),
                ),
            ]
        )


@pytest.mark.parametrize("seed", range(100))
def test_generated_games_against_every_roll(seed):
    game = Game(seed)
    rolls = list(product(*(range(1, sides + 1) for sides in game.sides)))
    expected = {x: Fraction(n, len(rolls)) for x, n in Counter(map(game.play, rolls)).items()}
    brute.assert_agrees(odds(game.text), expected)
    assert set(sample(game.text, seed=seed, times=10).totals) <= set(expected)


@pytest.mark.parametrize(
    ("text", "plainer"),
    [
        ("x = d20", "d20"),
        ("x = d6; x - x;", "0"),
        ("d1 = d6; d2 = d6; d1 + d2", "2d6"),
        ("a = d4; b = a + d4; c = b + d4; c + c", "2 * 3d4"),
        ("n = d4; nd6", "(d4)d6"),
        ("n = d3; p = nd4; highest(p) + 0 * n * p", "(d3)d4kh1"),
        ("s = d4; 2ds - 2ds + 0 * s", "s = d4; p = 2d(s); q = 2d(s); p - q"),
        ("t = d6; 3d6cs>=t", "count(3d6 >= d6)"),
        ("t = d6; 3d6cs>=t + 0 * t", "3d6cs>=(d6)"),
        ("p = 3d6; q = p + d8; highest(q, 2) + 0 * p * q", "{3d6+d8}kh2"),
        ("p = 4d6; p - lowest(p)", "4d6kh3"),
        ("p = 4d6u; p - lowest(p)", "4d6ukh3"),
        ("p = repeat(3, 2d4); p - highest(p) - lowest(p)", "{2d4, 2d4, 2d4}dh1dl1"),
        ("p = 3d6; count(p = 1 or p = 6)", "3d6cs>=5"),
        ("p = 3d6; count(2 <= p < 5) + count(5 <= p)", "3d6cs>=2"),
        ("b = d4; repeat(3, d6 + b)", "3d6 + 3*d4"),
        ("repeat(2, r = d6; r + r)", "2 * 2d6"),
        ("repeat(d4, d6)", "(d4)d6"),
        ("r = d6 - 1; if r > 0 and 6 / r > 2 then 60 / r else 0", "d[0:4, 60, 30]"),
        ("r = d6; if r = 1 then 5 elif r < 4 then 6 else 7", "d[5, 6:2, 7:3]"),
        ('w = if d2 = 1 then "a" else "b"; w = "a"', "dc"),
        ("r = d6!; r >= 8", "d6! >= 8"),
    ],
)
def test_the_same_as_a_plainer_text(text, plainer):
    assert odds(text) == odds(plainer)


def test_a_pool_that_explodes_keeps_its_tail():
    both = odds("p = 4d10!; count(p >= 8) - count(p = 1)")
    assert both.mean == pytest.approx(float(odds("4d10!cs>=8df1").mean), abs=1e-12)
    assert 0 < both.tail < 1e-12
    assert odds("r = d6!; r + r").max is None
    ties = odds("p = 3d6!; count(p = highest(p))")
    assert ties.tail < 1e-12
    assert float(ties.chance(3)) == pytest.approx(5 / 216 + 10 * (5 / 6) ** 3 / 216)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("p = 30d10; count(p >= 6) + 2 * (count(p == 10) // 2)", "30d10cs>=6 + 2*(30d10cs10//2)"),
        ("p = 30d10; highest(p) + count(p >= 8) - lowest(p, 2)", "30d10kh1+30d10cs>=8-30d10kl2"),
        ("p = 30d10; p + count(p = 1)", "30d10 + 3"),
        ("p = 20d6; count(p = highest(p))", "p = 20d6; count(p = lowest(p))"),
        ("a = 8d10; b = 8d10; wins(a, b) - wins(b, a)", "0"),
        ("a = d100; b = d100; c = d100; e = d100; a + b + c + e - a - b - c + (e > 0)", "d100+1"),
    ],
)
def test_rolls_are_not_listed_and_names_are_not_multiplied_out(text, mean):
    with allow(dice_steps=30_000_000, outcomes=50_000):
        assert odds(text).mean == odds(mean).mean


def test_a_long_chain_of_names_is_followed_one_at_a_time():
    steps = "".join(f"s{n + 1} = if s{n} > 9 then s{n} else s{n} + d4; " for n in range(30))
    with allow(dice_steps=1_000_000):
        assert set(odds(f"s0 = d4; {steps} s30").weights) == {10, 11, 12, 13}


def test_words_keep_the_order_written():
    die = odds("r = 2d6+1; if r <= 6 then \"miss\" else if r <= 9 then “weak hit” else 'hit'")
    assert dict(die.weights) == {"miss": 10, "weak hit": 16, "hit": 10}
    assert list(die.weights) == ["miss", "weak hit", "hit"]


def test_a_named_pool_is_rolled_once_in_a_sample():
    text, faces = "p = 4d6; highest(p, 2) * 100 + count(p = 2) * 10 + p", [2, 5, 2, 6]
    assert Roller(text, lambda _: faces.pop(0)).roll(read(text).tree) == 1135


@pytest.mark.parametrize(
    ("text", "settings", "plainer"),
    [
        ("d20+5 >= DC", {"DC": 15}, "d20 >= 10"),
        ("d20 + dex >= ac", {"AC": 15, "dex": 5}, "d20 >= 10"),
        ("Nd10cs>=T >= 3", {"N": 5, "T": 7}, "5d10cs>=7 >= 3"),
        ("nd10cs>=target", {"n": 5, "target": 7}, "5d10cs>=7"),
        ("NdSkhK+B", {"N": 4, "S": 6, "K": 3, "B": -1}, "4d6kh3-1"),
        ("ndskk", {"n": 4, "s": 6, "k": 3}, "4d6kh3"),
        ("Nd10!!kK", {"N": 3, "K": 2}, "3d10!!k2"),
        ("Nd6kh3", {"N": 2}, "2d6"),
        ("d6!T", {"T": 5}, "d6!5"),
        ("2d6rR", {"R": 2}, "2d6r2"),
        ("2dF", {"F": 4}, "2d4"),
        ("NdF", {"N": 4}, "4dF"),
        ("2d6minM", {"M": 3}, "2d6min3"),
        ("4d6cs[L..6]", {"L": 5}, "4d6cs>=5"),
        ("L <= 2d6 <= L+2", {"L": 5}, "5 <= 2d6 <= 7"),
        ("d[1:P, 0:3]", {"P": 1}, "d4 = 1"),
        ("if N = 0 then 2d6kl1 else Nd6kh1", {"N": 0}, "2d6kl1"),
        ("p = if adv then 2d20 else d20; highest(p)", {"adv": True}, "2d20kh1"),
        ('if mode = "low" then d4 else d6', {"mode": "low"}, "d4"),
        ("AC = 10; d20 >= AC", {"AC": 12}, "d20 >= 12"),
        ("AC = 10; d20 >= AC", {}, "d20 >= 10"),
        ("highest(W) + 0 * W", {"W": "2d6"}, "2d6kh1"),
        ("s = 3d6cs6; s >= S", {"S": 2}, "3d6cs6 >= 2"),
        ("t = 1; d6 + t + T", {"T": 2}, "d6+3"),
        ("f = d6; h = d4; 4dF + f + 2d4kH + h", {}, "4dF+d6+2d4kh1+d4"),
        ("d6 * half", {"half": 0.5}, "d6/2"),
    ],
)
def test_parameters(text, settings, plainer):
    assert odds(text, settings=settings) == odds(plainer)


def test_parameters_are_listed_before_they_have_values():
    assert parameters("T = 8; NdSkhKcs>=T >= DC + d4") == dict.fromkeys("NSK") | {
        "T": 8,
        "DC": None,
    }
    assert parameters("r = 4dF; r + 2d20kH") == {}
    assert list(parameters("if gap > 3 then 9 / (N - 1) else roll")) == ["gap", "N", "roll"]


def test_a_setting_that_the_text_has_no_place_for_is_refused():
    with pytest.raises(OddsmithError, match="no parameter called 'AV' in the roll"):
        compare("d20 >= AC", settings={"AV": 3})


def test_a_formula_is_worked_out_for_many_values():
    rule = Formula("if gap > 3 then roll + 2 else roll")
    assert rule.parameters == ("gap", "roll")
    assert [rule.die({"gap": gap, "roll": 4, "me": 0}).min for gap in (3, 4)] == [4, 6]


def test_ranks_are_the_order_statistics():
    places = compare("4d6!kh3", ranks=True)
    assert [place.name for place in places] == ["highest", "2nd highest", "3rd highest"]
    assert sum(place.die.mean for place in places) == pytest.approx(float(odds("4d6!kh3").mean))
    assert compare("b = d2; repeat(3, d4 + b)", ranks=True)[1].die == odds("3d4dh1dl1 + d2")
    with pytest.raises(OddsmithError, match="same number of dice"):
        compare("4d6!", ranks=True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a = d20+5\nb = 2d6\nif a >= 15 then b else 0", "(d20+5 >= 15) * 2d6"),
        ("  n = 3\r\n\r\n  d6 + n\r\n", "d6+3"),
        ("r = d6;\nr = 1\n or r = 6", "d6 <= 2"),
        ("r = d6\nif\n r = 6\n then 2\n else 0", "2 * (d6 = 6)"),
        ("hits = count(4d6 >= 3); count(hits d6 >= 4)", "4d6cs>=5"),
    ],
)
def test_a_line_break_can_end_a_naming_and_a_space_can_follow_a_name(typed, meant):
    assert odds(typed) == odds(meant)
