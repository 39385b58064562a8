"""Auditing ten million rows, against `fair` on as many rolls."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import ODDSMITH, Measure, run_process
from oddsmith import Stream

ROWS = 10_000_000
SPEC = "prd:25%"


def measures() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from long_logs(Path(folder))


def long_logs(folder: Path) -> Iterator[Measure]:
    log, bare, rolls = folder / "log.csv", folder / "bare.txt", folder / "rolls.csv"
    players = 100_000
    batch, faces = Stream.batch(SPEC, players, seed=1), np.random.default_rng(1)
    with log.open("w") as draws, bare.open("w") as listed, rolls.open("w") as table:
        draws.write("attempt,player,hit\n")
        table.write("attempt,die,roll\n")
        for attempt in range(1, ROWS // players + 1):
            hits, rolled = batch.draw().tolist(), faces.integers(1, 21, players).tolist()
            draws.write("".join(f"{attempt},p{at},{hit:d}\n" for at, hit in enumerate(hits)))
            table.write("".join(f"{attempt},red,{face}\n" for face in rolled))
            listed.write("".join(f"{face}\n" for face in rolled))
    ours = run_process(ODDSMITH, "audit", log, SPEC, "--json")
    assert [ours.json["results"][0][key] for key in ("draws", "players")] == [ROWS, players]
    for shape, path in (("in three columns", rolls), ("one a line", bare)):
        theirs = run_process(ODDSMITH, "fair", path, "--json").seconds
        name, detail = (
            f"10 million rows: time over `fair`, {shape}",
            f"{ours.seconds:.1f} s, {theirs:.1f} s",
        )
        yield Measure(name, ours.seconds / theirs, at_most=5, detail=detail)
    yield Measure("10 million rows: peak memory of `audit`", ours.megabytes, "MB", at_most=1000)
