"""All of Yahtzee from its plain rule, against a NumPy solver staged by hand. It takes a minute."""

import sys
from collections.abc import Iterator

from benchmarks.bench_games import agree
from benchmarks.harness import ODDSMITH, Measure, run_process


def measures() -> Iterator[Measure]:
    theirs = run_process(sys.executable, "benchmarks/peers/numpy_yahtzee.py")
    ours = run_process(ODDSMITH, "solve", "benchmarks/plain_yahtzee.py:yahtzee", "--json")
    [result] = ours.json["results"]
    agree(result["value"], theirs.json["value"])
    name, ratio = "Yahtzee, times a NumPy solver staged by hand", ours.seconds / theirs.seconds
    detail = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s, whole process"
    yield Measure(name, ratio, at_most=30, detail=detail)
    detail = f"worth {result['value']:.6f}, error {result['error']:.0e}"
    yield Measure("Yahtzee, memory", ours.megabytes, "MB", at_most=4000, detail=detail)
