"""Plainly written games of many shapes, against the first release. It takes six minutes."""

import compileall
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.bench_games import agree
from benchmarks.harness import ODDSMITH, ROOT, Measure, peer_python, run_process

FIRST_RELEASE = "19661ee"
# As written, most take the first release 5 to 10 s. These settings make each about twice as large.
LARGER = {
    "pig": "goal=100",
    "bumping_race": "finish=70",
    "farkle": "enough=3000",
    "duel": "potions=3",
    "pontoon": "limit=39",
    "shut_the_box": "dice='2d7'",
    "siege": "attackers=50",
    "orchard": "trees=(10,10,10,10)",
    "market": "days=13",
    "miner": "air=120",
}


def measures() -> Iterator[Measure]:
    compileall.compile_dir(ROOT / "src", quiet=1)  # as installing does, and as the peer is
    release = _first_release()
    # The release compiles its kernels on its first large game, and keeps them.
    run_process(release, "solve", "benchmarks/plain_games.py:pig", "--set", "goal=70")
    every = []
    for size, is_larger in (("small", False), ("larger", True)):
        ratios = []
        for game, setting in LARGER.items():
            yield (measure := _against(release, game, ("--set", setting) * is_larger))
            ratios.append(measure.value)
        yield _mean(f"Geometric mean of the {size} games", ratios)
        every += ratios
    yield _mean("Geometric mean of all", every, at_least=5)


def _against(release: Path, game: str, flags: tuple[str, ...]) -> Measure:
    question = "solve", f"benchmarks/plain_games.py:{game}", *flags, "--json"
    before, theirs, after = (run_process(x, *question) for x in (ODDSMITH, release, ODDSMITH))
    agree(*(run.json["results"][0]["value"] for run in (before, theirs)))
    ours = (before.seconds + after.seconds) / 2  # on both sides of theirs, as speed wanders
    name = f"{' '.join([game, *flags[1:]])}, faster than the first release"
    detail = f"{ours:.1f} s against {theirs.seconds:.1f} s, whole process"
    return Measure(name, theirs.seconds / ours, at_least=1, detail=detail)


def _mean(name: str, ratios: list[float], at_least: float | None = None) -> Measure:
    detail = f"the median is {median(ratios):.1f}"
    return Measure(name, geometric_mean(ratios), at_least=at_least, detail=detail)


def _first_release() -> Path:
    """Its command, installed from this repository's history."""
    archive = ROOT / ".peers" / f"oddsmith-{FIRST_RELEASE}.tar.gz"
    archive.parent.mkdir(exist_ok=True)
    packing = ["git", "archive", "--prefix=oddsmith/", "--output", str(archive), FIRST_RELEASE]
    subprocess.run(packing, cwd=ROOT, check=True)
    return peer_python("first-release", [str(archive)]).with_name("oddsmith")
