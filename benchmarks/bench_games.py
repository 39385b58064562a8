"""Games with loops: Pig, against OpenSpiel's value iteration and the Storm model checker."""

import compileall
from collections.abc import Iterator
from math import isclose

from benchmarks.harness import ODDSMITH, ROOT, Measure, best_time, peer_python, run_process
from oddsmith import solve

PIG = f"{ROOT / 'examples' / 'rules.py'}:pig"
PIG_TO_100 = 0.53059272527


def measures() -> Iterator[Measure]:
    compileall.compile_dir(ROOT / "src", quiet=1)  # as installing does, and as the peers are
    yield from _pig_to_20()
    yield from _pig_to_100()
    yield _against_hold_at_20()


def _pig_to_20() -> Iterator[Measure]:
    python = peer_python("openspiel", ["open_spiel", "cvxpy", "ecos"])
    theirs = run_process(python, "benchmarks/peers/openspiel_pig.py")
    agree(solve(PIG, {"goal": 20}).value, theirs.json["value"])
    ours, their_solve = best_time(lambda: solve(PIG, {"goal": 20})), theirs.json["seconds"]
    detail = f"{ours:.3f} s against {their_solve:.2f} s"
    yield Measure(
        "Pig to 20, faster than OpenSpiel", their_solve / ours, at_least=10, detail=detail
    )
    whole = run_process(ODDSMITH, "solve", PIG, "--set", "goal=20").seconds
    detail = f"{whole:.2f} s against {theirs.seconds:.2f} s"
    yield Measure("The same, whole process", theirs.seconds / whole, detail=detail)


def _pig_to_100() -> Iterator[Measure]:
    ours = run_process(ODDSMITH, "solve", PIG, "--json")
    [result] = ours.json["results"]
    agree(result["value"], PIG_TO_100)
    detail = f"{result['states']:,} states in {ours.seconds:.1f} s, error {result['error']:.0e}"
    yield Measure(
        "Two-player Pig to 100, memory", ours.megabytes, "MB", at_most=1000, detail=detail
    )


def _against_hold_at_20() -> Measure:
    commands = (
        [peer_python("storm", ["stormpy>=2"]), "benchmarks/peers/storm_pig.py"],
        [ODDSMITH, "solve", "benchmarks/pig_against_hold_at_20.py:my_turn", "--json"],
    )
    rounds = [[run_process(*command) for command in commands] for _ in range(3)]
    theirs, ours = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True))
    agree(ours.json["results"][0]["value"], theirs.json["value"])
    name, ratio = "Pig to 100 against hold-at-20, times Storm", ours.seconds / theirs.seconds
    detail = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s, whole process"
    return Measure(name, ratio, at_most=1.5, detail=detail)


def agree(ours: float, theirs: float) -> None:
    if not isclose(ours, theirs, abs_tol=1e-8):
        raise AssertionError(f"The answers differ: {ours} here and {theirs} there.")
