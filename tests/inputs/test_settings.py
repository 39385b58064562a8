import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction

import pytest

from oddsmith import OddsmithError, chance, solve
from oddsmith.inputs.settings import parse_settings, parse_sweep

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("20", 20), ("-0.5", -0.5), ("1/2", HALF), ("50%", HALF), ("true", True), ("None", None),
        ("2d6+1", "2d6+1"), ("'a b'", "a b"), ("(1, 2)", (1, 2)), ("1,2", (1, 2)),
    ],
)  # fmt: skip
def test_settings(text, value):
    assert repr(parse_settings([f"x={text}"])) == repr({"x": value})


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1..3", (1, 2, 3)), ("1..-1", (1, 0, -1)), ("0..1:0.5", (0, HALF, 1)),
        ("0.5..1.5:1", (HALF, 3 * HALF)), ("0%..100%:50%", (0, HALF, 1)), ("5", (5,)),
        ("d6, d8", ("d6", "d8")), ("(1,2),(3,)", ((1, 2), (3,))),
    ],
)  # fmt: skip
def test_sweeps(text, values):
    assert parse_sweep(f"hero.x={text}") == ("hero.x", values)


@pytest.mark.parametrize(
    ("parse", "text", "words"),
    [
        (parse_settings, ["x"], "NAME=VALUE"),
        (parse_settings, ["x=1", "x=2"], "twice"),
        (parse_settings, ["x=print('run')"], "Cannot read the value"),
        (parse_sweep, "1..6", "NAME=FROM..TO"),
        (parse_sweep, "x=1..", "Write the range like"),
        (parse_sweep, "x=a..b", "Each end of the range"),
        (parse_sweep, "x=1..2:0", "cannot be 0"),
        (parse_sweep, "x=1..1e30", "Take bigger steps"),
    ],
)
def test_what_cannot_be_read(parse, text, words):
    with pytest.raises(OddsmithError, match=words):
        parse(text)


def test_any_text_gives_settings_or_a_clean_error():
    rng, read = random.Random(0), 0
    pieces = [*"019.,:%/-()[]{}'\"\\\0 e", "..", "1e999", "9" * 5000, "(" * 300]
    for _ in range(3000):
        text = "x=" + "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        with suppress(OddsmithError):
            read += len(parse_settings([text]))
        with suppress(OddsmithError):
            read += bool(parse_sweep(text))
    assert read > 100


def test_a_sweep_finds_the_nearest_setting_on_any_executor():
    def either(p):
        return chance(p) or chance(p)

    alone = solve(either, sweep="p=0%..100%:10%", target="50%", workers=1)
    assert (alone.nearest.setting, alone.nearest.value) == (Fraction(3, 10), Fraction(51, 100))
    with ThreadPoolExecutor(2) as executor:
        assert solve(either, sweep="p=0%..100%:10%", target="50%", executor=executor) == alone


def test_dice_can_be_set_and_a_plain_rule_has_no_states_to_look_up(cli, tmp_path):
    (tmp_path / "r.py").write_text("from oddsmith import *\ndef t(die='d6'): return roll(die)")
    rule = f"{tmp_path / 'r.py'}:t"
    assert cli.results("solve --set die=d[1:3,5:1]", rule)[0]["value"] == 2
    assert "no state argument called 'die'" in cli.refusal("solve --at die=d6", rule)
