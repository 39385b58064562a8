"""Sums, keeps, explosions, sets, opposed pools, symbols and deals, against icepool 2.2.

Oddsmith is given notation wherever there is any, so its times include reading the text.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.harness import ODDSMITH, Measure, peer_python, run_process

PEERS = Path(__file__).parent / "peers"

ABILITY = ["", "s", "s", "s s", "a", "a", "s a", "a a"]
PROFICIENCY = ["", "s", "s", "s s", "s s", "a", "s a", "s a", "s a", "a a", "a a", "s triumph"]
DIFFICULTY = ["", "f", "f f", "t", "t", "t", "t t", "f t"]
CHALLENGE = ["", "f", "f", "f f", "f f", "t", "t", "f t", "f t", "t t", "t t", "f despair"]
GENESYS = f"symbols({[(ABILITY, 2), (PROFICIENCY, 2), (DIFFICULTY, 2), (CHALLENGE, 1)]})"
PACK = "Deck(dict.fromkeys(range(1, 14), 4))"

# What icepool is given for each piece of notation.
NOTATION = {
    "3d6": "3 @ d(6)",
    "20d6": "20 @ d(6)",
    "1000d6": "1000 @ d(6)",
    "100d100": "100 @ d(100)",
    "8d6+4d8+2d12+5": "8 @ d(6) + 4 @ d(8) + 2 @ d(12) + 5",
    "2d20kh1": "d(20).highest(2)",
    "4d6kh3": "d(6).highest(4, 3)",
    "100d20kh50": "d(20).highest(100, 50)",
    "15d10dh5dl5": "d(10).middle(15, 5)",
    "{2d4+2d6+2d8+2d10+2d12}kh3": "Pool({d(s): 2 for s in (4, 6, 8, 10, 12)}).highest(3).sum()",
    "{3d6+2d8+d12}kl4": "Pool({d(6): 3, d(8): 2, d(12): 1}).lowest(4).sum()",
    "10d6!": "10 @ d(6).explode(depth=depth(6, 10))",
    "6d10!!k3": "d(10).explode(depth=depth(10, 6)).highest(6, 3)",
    "5d6!kh3": "d(6).explode_to_pool(5, depth=3).highest(3).sum()",
    "30d10cs>=8": "30 @ (d(10) >= 8)",
    "largest_set(10d10)": "d(10).pool(10).largest_count()",
    "longest_straight(30d20)": "d(20).pool(30).largest_straight()",
    "wins(3d6, 2d6)": "d(6).pool(3).sort_pair('>', d(6).pool(2)).size()",
    "wins(12d10, 12d10)": "d(10).pool(12).sort_pair('>', d(10).pool(12)).size()",
}
WORKLOADS = {
    **{text: (f"odds({text!r})", theirs) for text, theirs in NOTATION.items()},
    "own rule: pairs in 20d10": (
        "d(10).pool(20).sweep(lambda pairs, face, count: pairs + count // 2, 0)",
        "Pairs()(d(10).pool(20))",
    ),
    "Genesys, seven symbol dice": (GENESYS, GENESYS),
    "total of 13 cards": (f"{PACK}.deal(13).sum()", f"{PACK}.deal(13).sum()"),
    "longest straight in 13 cards": (
        f"{PACK}.deal(13).longest_straight()",
        f"{PACK}.deal(13).largest_straight()",
    ),
    "largest set in 7 cards": (f"{PACK}.deal(7).largest_set()", f"{PACK}.deal(7).largest_count()"),
}
TARGETS = {"1000d6": 400, "100d100": 400}


def measures() -> Iterator[Measure]:
    icepool = peer_python("icepool", ["icepool==2.2.2"])
    ratios = []
    for name, (our_code, their_code) in WORKLOADS.items():
        ours = run_process(sys.executable, PEERS / "oddsmith_dice.py", our_code).json
        theirs = run_process(icepool, PEERS / "icepool_dice.py", their_code).json
        compare(name, ours["weights"], theirs["weights"])
        ratios.append(theirs["seconds"] / ours["seconds"])
        times = f"{1000 * ours['seconds']:,.3f} ms against {1000 * theirs['seconds']:,.3f} ms"
        yield Measure(name, ratios[-1], at_least=TARGETS.get(name, 1), detail=times)
    yield Measure(f"geometric mean of {len(ratios)}", geometric_mean(ratios), at_least=20)
    yield Measure(f"median of {len(ratios)}", median(ratios))
    peak = run_process(ODDSMITH, "odds", "1000d6", "--json").megabytes
    yield Measure("peak memory of oddsmith odds 1000d6 --json", peak, "MB", at_most=100)


def compare(name: str, *answers: list[tuple[object, str]]) -> None:
    """Equal to the last digit, or to within the tails where dice explode."""
    ours, theirs = ({json.dumps(x, sort_keys=True): int(w, 16) for x, w in a} for a in answers)
    our_total, their_total = sum(ours.values()), sum(theirs.values())
    allowed = our_total * their_total // 10**12 if "!" in name else 0
    for outcome in ours.keys() | theirs.keys():
        if abs(ours.get(outcome, 0) * their_total - theirs.get(outcome, 0) * our_total) > allowed:
            raise AssertionError(f"The two libraries disagree about {outcome} in {name}.")
