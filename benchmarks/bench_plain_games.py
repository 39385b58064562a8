"""Plainly written games of many shapes, against the first release. It takes a few minutes."""

import compileall
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.bench_games import agree
from benchmarks.harness import ODDSMITH, ROOT, Measure, peer_python, run_process

FIRST_RELEASE = "19661ee"
GAMES = (
    "pig", "bumping_race", "farkle", "duel", "pontoon",
    "shut_the_box", "siege", "orchard", "market", "miner",
)  # fmt: skip


def measures() -> Iterator[Measure]:
    compileall.compile_dir(ROOT / "src", quiet=1)  # as installing does, and as the peer is
    programs, ratios = (ODDSMITH, _first_release()), []
    # The release compiles its kernels on its first large game, and keeps them.
    run_process(programs[1], "solve", "benchmarks/plain_games.py:pig", "--set", "goal=70")
    for game in GAMES:
        question = "solve", f"benchmarks/plain_games.py:{game}", "--json"
        rounds = [[run_process(program, *question) for program in programs] for _ in range(2)]
        ours, theirs = (min(runs, key=lambda x: x.seconds) for runs in zip(*rounds, strict=True))
        agree(*(run.json["results"][0]["value"] for run in (ours, theirs)))
        ratios.append(theirs.seconds / ours.seconds)
        detail = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s, whole process"
        yield Measure(
            f"{game}, faster than the first release", ratios[-1], at_least=1, detail=detail
        )
    detail = f"the median is {median(ratios):.1f}"
    yield Measure("Their geometric mean", geometric_mean(ratios), at_least=5, detail=detail)


def _first_release() -> Path:
    """Its command, installed from this repository's history."""
    archive = ROOT / ".peers" / f"oddsmith-{FIRST_RELEASE}.tar.gz"
    archive.parent.mkdir(exist_ok=True)
    packing = ["git", "archive", "--prefix=oddsmith/", "--output", str(archive), FIRST_RELEASE]
    subprocess.run(packing, cwd=ROOT, check=True)
    return peer_python("first-release", [str(archive)]).with_name("oddsmith")
