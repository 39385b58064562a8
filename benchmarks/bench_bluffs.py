"""Hidden information: Leduc poker against OpenSpiel's linear programme, and Liar's Dice."""

import sys
from collections.abc import Iterator
from math import isclose
from pathlib import Path

from benchmarks.harness import ODDSMITH, ROOT, Finished, Measure, peer_python, run_process

RULES = ROOT / "examples" / "bluffs.py"
LIARS_DICE = -7 / 258  # the published value for one die each

# Timed as the peer's script times itself: in a new process, from the rules to both strategies,
# with the libraries already loaded.
OURS = f"""
import json, time
import oddsmith.games.explore.graph, oddsmith.games.hidden.optimal
from oddsmith import solve
start = time.perf_counter()
value = solve({f"{RULES}:leduc"!r}).value
print(json.dumps({{"value": float(value), "seconds": time.perf_counter() - start}}))
"""


def measures() -> Iterator[Measure]:
    python = peer_python("openspiel", ["open_spiel", "cvxpy", "ecos"])
    theirs, ours, command = _in_turn(
        [python, ROOT / "benchmarks" / "peers" / "openspiel_leduc.py"],
        [sys.executable, "-c", OURS],
        [ODDSMITH, "solve", f"{RULES}:leduc", "--json"],
    )
    for value in (ours[0].json["value"], command[0].json["results"][0]["value"]):
        _agree(value, theirs[0].json["value"])
    solving = [min(run.json["seconds"] for run in runs) for runs in (ours, theirs)]
    yield _ratio("Leduc poker against OpenSpiel's programme, solving", *solving)
    whole = [min(run.seconds for run in runs) for runs in (command, theirs)]
    yield _ratio("Leduc poker against OpenSpiel's programme, whole process", *whole)

    dice = run_process(ODDSMITH, "solve", f"{RULES}:liars_dice", "--json")
    _agree(dice.json["results"][0]["value"], LIARS_DICE)
    took = f"{dice.seconds:.1f} s"
    yield Measure(
        "One-die Liar's Dice, peak memory", dice.megabytes, "MB", at_most=1000, detail=took
    )


def _in_turn(*commands: list[str | Path]) -> list[list[Finished]]:
    """Five runs of each command, taking turns so that a busy spell slows them all alike."""
    rounds = [[run_process(*command) for command in commands] for _ in range(5)]
    return [list(runs) for runs in zip(*rounds, strict=True)]


def _ratio(name: str, ours: float, theirs: float) -> Measure:
    return Measure(name, theirs / ours, at_least=1, detail=f"{ours:.2f} s against {theirs:.2f} s")


def _agree(ours: float, theirs: float) -> None:
    if not isclose(ours, theirs, abs_tol=1e-7):
        raise AssertionError(f"The answers differ: {ours} and {theirs}.")
