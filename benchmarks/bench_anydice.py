"""AnyDice programs, against dyceum 0.5. Each side's time includes reading the program."""

import json
import sys
from collections.abc import Iterator
from math import isclose
from pathlib import Path
from statistics import geometric_mean

from benchmarks.harness import Measure, peer_python, run_process

TIMER = Path(__file__).parent / "peers" / "time_anydice.py"
NOTICEABLE = 0.05  # seconds; a program that the peer runs faster than this is left out of the mean

PROGRAMS = {
    "big sums": "output 30d20 + 20d12 - 10d8",
    "keep the best": 'loop N over {4..12} { output [highest 4 of Nd12] named "[N]" }',
    "exploding pool": 'set "explode depth" to 4 output [highest 3 of 7d[explode d10]]',
    "chosen ranks": "output {1, 3, 5}@8d10",
    "products": "output d60 * d60 * d20 / d6",
    "table of attacks": """
        function: swing ROLL:n plus BONUS:n at ARMOUR:n {
          if ROLL = 20 { result: 4d6 + BONUS }
          if ROLL > 1 & ROLL + BONUS >= ARMOUR { result: 2d6 + BONUS }
          result: 0
        }
        loop BONUS over {2..8} { loop ARMOUR over {10..20} {
          output 3d[swing [highest 1 of 2d20] plus BONUS at ARMOUR]
        } }""",
    "hits and glitches": """
        function: judge POOL:s {
          if 2 * (POOL = 1) > #POOL { result: -1 }
          result: POOL >= 7
        }
        loop N over {1..7} { output [judge Nd10] }""",
    "pairs, face by face": """
        function: pairs in POOL:s {
          PAIRS: 0
          loop FACE over {1..8} { PAIRS: PAIRS + (POOL = FACE) / 2 }
          result: PAIRS
        }
        output [pairs in 8d8]""",
    "opposed pools": """
        function: OURS:s against THEIRS:s {
          WON: 0
          loop I over {1..#THEIRS} { WON: WON + (I@OURS > I@THEIRS) }
          result: WON
        }
        output [4d6 against 4d6]""",
    "mixed pool": """
        function: best two of A:s B:s C:s { result: {1, 2}@[sort {A, B, C}] }
        output [best two of 2d6 2d8 1d12]""",
    "three numbers": """
        function: action A:n against X:n and Y:n { result: (A > X) + (A > Y) }
        loop BONUS over {0..4} { output [action 2d6 + BONUS against d20 and d20] }""",
    "rounds to win": """
        function: rounds LEFT:n {
          if LEFT <= 0 { result: 0 }
          result: 1 + [rounds LEFT - d6]
        }
        set "maximum function depth" to 20
        output [rounds 12]""",
    "rolled number of dice": "output (4d6)d(2d8)",
}
# Too large to time in the peer.
LARGE = {
    "product of four d100": "output 1d100 * 1d100 * 1d100 * 1d100",
    "hits and glitches in 60d10": PROGRAMS["hits and glitches"].replace("{1..7}", "{60}"),
    "rounds to deal 100 damage": (
        PROGRAMS["rounds to win"].replace("to 20", "to 110").replace("rounds 12", "rounds 100")
    ),
}


def measures() -> Iterator[Measure]:
    peer = peer_python("dyceum", ["dyceum==0.5.0rc6"])
    theirs = run_process(peer, TIMER, "dyceum", json.dumps(PROGRAMS)).json
    ours = run_process(sys.executable, TIMER, "oddsmith", json.dumps(PROGRAMS | LARGE)).json
    ratios = []
    for name in PROGRAMS:
        (slow, expected), (quick, means) = theirs[name], ours[name]
        if not all(isclose(a, b, abs_tol=1e-6) for a, b in zip(means, expected, strict=True)):
            raise AssertionError(f"{name}: the averages are {means}, and dyceum's {expected}")
        ratios += [slow / quick] * (slow > NOTICEABLE)
        detail = f"{1000 * quick:,.1f} ms against {1000 * slow:,.0f} ms"
        yield Measure(f"AnyDice: {name}", slow / quick, detail=detail)
    mean = geometric_mean(ratios)
    yield Measure(f"AnyDice: mean of the {len(ratios)} that take over 50 ms", mean, at_least=10)
    for name in LARGE:
        yield Measure(f"AnyDice: {name}", ours[name][0], "s", at_most=10)
