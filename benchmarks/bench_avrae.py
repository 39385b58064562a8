"""The Avrae dialect against Avrae's own `d20` package, on generated rolls. It checks, not times.

The package is run on every way that the dice can fall, so its odds are exact, apart from the far
ends of endless rerolls and explosions. Ours must lie within what that leaves open.
"""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from random import Random

from benchmarks.harness import Measure, peer_python, run_process
from oddsmith import Die, OddsmithError
from oddsmith.notation.compare import compare
from oddsmith.notation.parse.modifier_order import BOTH_ENDS

ROLLS = 1200
PEER = Path(__file__).parent / "peers" / "d20_rolls.py"
TAILS = [" e2", " kh1", "=2", " fire", " to hit + 1d4", " [cold]", " d4"]


def modifier(random: Random, dice: int, sides: int, operators: list[str]) -> str:
    operator, face = random.choice(operators), random.randint(1, sides)
    selectors = [f"{face}", f"<{face}", f">{face}"]
    if operator in ("k", "p", "ro"):
        selectors += [f"{end}{random.randint(1, dice)}" for end in "hl"]
    return operator + (f"{face}" if operator in ("mi", "ma") else random.choice(selectors))


def dice(random: Random, most: int) -> str:
    count, sides = random.randint(1, most), random.randint(3, 4)
    operators = ["k", "k", "p", "p", "ro", "ro", "rr", "ra", "e", "mi", "ma"]
    modifiers = (modifier(random, count, sides, operators) for _ in range(random.randint(0, most)))
    return f"{count}d{sides}{''.join(modifiers)}"


def roll(random: Random) -> str:
    a, b, number = dice(random, 2), dice(random, 1), random.randint(1, 4)
    sign = random.choice(["+", "-", "*", "/", "//", "%", "==", "!=", ">=", "<=", " < ", " > "])
    twice = [random.choice(["k", "p", "ro"])]
    return random.choice(
        [
            *[dice(random, 3)] * 5,
            f"{a} + {b}",
            "3d4" + "".join(modifier(random, 3, 4, twice) for _ in "ab"),
            f"({b} - 3){sign}{number}",
            f"-{b} {sign} {number} {random.choice('+*/<')} 2",
            f"({a}, {b}, {number}){modifier(random, 2, 4, ['k', 'p'])}",
            f"({a}){modifier(random, 1, 4, ['k', 'p'])}",
            f"({b})d4",
            f"d% + {b}{random.choice(TAILS)}",
        ]
    )


def agree(ours: Die, theirs: dict[str, str]) -> bool:
    """No chance of theirs is above ours, so neither can any be lower by more than they left out."""
    return all(Fraction(p) <= ours.chance(int(total)) + ours.tail for total, p in theirs.items())


def measures() -> Iterator[Measure]:
    random = Random(1)
    texts = list(dict.fromkeys(roll(random) for _ in range(ROLLS)))
    answers = run_process(peer_python("d20", ["d20==1.1.2"]), PEER, *texts).json
    same, warned, refused, different = (list[str]() for _ in range(4))
    for text, theirs in zip(texts, answers, strict=True):
        try:
            (ours,) = compare(text, dialect="avrae")
        except OddsmithError:
            refused.append(text)
            continue
        if theirs is not None and agree(ours.die, theirs):
            same.append(text)
        else:
            has_doubt = any(doubt.words == BOTH_ENDS for doubt in ours.doubts)
            (warned if has_doubt else different).append(text)
    yield Measure(f"rolls with the odds that d20 gives, of {len(texts)}", len(same), "rolls")
    for name, found in [("refused", refused), ("different on ties, with a doubt", warned)]:
        yield Measure(name, len(found), "rolls", detail=" ".join(found[:3]))
    yield Measure(
        "different otherwise", len(different), "rolls", at_most=0, detail=" | ".join(different)
    )
