"""Seeded random programs: the short cuts change no answer, and nothing ends in a traceback."""

import random
import re
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest

from oddsmith import Die, OddsmithError, allow, anydice
from oddsmith.any_dice import calls
from oddsmith.any_dice.library import LIBRARY
from oddsmith.any_dice.machine import ProgramMachine

SIGNS = ["+", "-", "*", "/", "^", "@", "d", "&", "|", "=", "!=", "<", ">", "<=", ">="]
JUNK = [*SIGNS, *'(){}[],:"\\#!.%\n\0é', "..", "9" * 30, "output", "if", "else", "result", "named"]
SMALL = {"program_steps": 60_000, "dice_steps": 200_000, "outcomes": 3000, "sequence_length": 500}


def value(rng, depth=2):
    def part():
        return value(rng, depth - 1)

    if depth == 0 or rng.random() < 0.2:
        return rng.choice(["0", "1", "2", "3", "-1", "A", "B", "C", "d3", "2d3", "d{}", "{}"])
    match rng.randrange(8):
        case 0:
            return f"{rng.choice('-!#d')}({part()})"
        case 1:
            return rng.choice([f"{{{part()}, {part()}}}", f"{{1..3:2, {part()}}}"])
        case 2:
            return f"[{re.sub('[?]', lambda _: part(), rng.choice(list(LIBRARY)))}]"
        case 3 | 4:
            return f"[{rng.choice('fg')} {part()} with {part()}]"
    return f"({part()} {rng.choice(SIGNS)} {part()})"


def statement(rng, last):
    inner = rng.choice([f"{rng.choice('ABC')}: {value(rng)}", f"{last} {value(rng)}"])
    loop = f"loop {rng.choice('BC')} over {{1, 2}} {{ {inner} }}"
    return rng.choice([inner, loop, f"if #({value(rng, 1)}) = 1 {{ {inner} }}"])


def program(rng):
    lines = ["A: 2 B: 2d2 C: {1, 3}", f'set "maximum function depth" to {rng.randint(1, 4)}']
    for name in "fg":
        kinds = rng.choices("nsd?", k=2)
        body = f"{statement(rng, 'result:')} result: {value(rng)}"
        lines.append(f"function: {name} A:{kinds[0]} with B:{kinds[1]} {{ {body} }}")
    lines += [statement(rng, "output"), f"output [f {value(rng, 1)} with {value(rng, 1)}]"]
    return "\n".join([*lines, f"output {value(rng)}"])


def answer(text):
    with allow(**SMALL), suppress(OddsmithError):
        return [output.distribution for output in anydice(text)]
    return None


def test_remembering_calls_changes_no_answer(monkeypatch):
    rng = random.Random(1)
    answers = {text: answer(text) for text in (program(rng) for _ in range(250))}
    monkeypatch.setattr(ProgramMachine, "recall", lambda *_: None)
    compared = 0
    for text, quick in answers.items():
        if quick and (slow := answer(text)):
            assert quick == slow, text
            compared += 1
    assert compared > 100


def test_merging_alike_faces_changes_no_answer(monkeypatch):
    rng = random.Random(2)
    uses = [
        "(S >= T)", "(2 < S)", "(S != 3)", "(T - 1 >= S)", "[count {1, T, T} in S]", "#S",
        "[S contains T + 1]", "(S = U)", "(S > {3, 2})", "1@S", "[peek]", "(S = d2)",
    ]  # fmt: skip
    texts = [
        f"""function: peek {{ result: S + 0 }}
        function: S:s at T:n {{ U: T result: {" + 7 * ".join(rng.sample(uses, 2))} }}
        output [3d{{1..5, 2}} at {rng.choice(["2", "4", "d3"])}]"""
        for _ in range(100)
    ]
    quick = [anydice(text).distribution for text in texts]
    monkeypatch.setattr(calls, "merged", lambda dice, _: dice)
    assert quick == [anydice(text).distribution for text in texts]


@pytest.mark.parametrize("seed", range(30))
def test_positions_and_sorted_rolls_against_every_roll(seed):
    rng = random.Random(seed)
    faces, number = rng.choices(range(-2, 6), k=4), rng.randint(1, 5)
    positions, order = rng.choices(range(7), k=rng.randint(1, 3)), rng.choice(["highest", "lowest"])
    rolls = (sorted(roll, reverse=order == "highest") for roll in product(faces, repeat=number))
    totals = Counter(sum(roll[at - 1] for at in positions if 0 < at <= number) for roll in rolls)
    outputs = anydice(
        f"""set "position order" to "{order} first"
        function: pick S:s {{ result: P@S }} output P@{number}dF output [pick {number}dF]""",
        settings={"P": positions, "F": faces},
    )
    assert [output.distribution for output in outputs] == [Die(totals)] * 2


def test_mangled_programs_give_an_answer_or_a_plain_error():
    rng = random.Random(3)
    carets = 0
    for _ in range(600):
        words = re.findall(r"\w+|\s+|.", program(rng))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(words))
            words[at : at + rng.randint(0, 2)] = rng.choices(JUNK, k=rng.randint(0, 2))
        try:
            with allow(**SMALL):
                anydice("".join(words))
        except OddsmithError as error:
            carets += bool(re.match(r"Line \d+: .*\^$", str(error), re.DOTALL))
    assert carets > 400
