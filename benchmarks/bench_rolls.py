"""Reading long roll files, against `numpy.loadtxt` on the same files, and made-up sheets."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import ODDSMITH, Measure, best_time, run_process
from oddsmith.rolls import read_rolls
from tests.rolls.made_up_sheets import made_up, outcome

ROLLS = 10_000_000
SHEETS = range(100_000, 100_600)  # seeds that the reader was not tuned on


def write(path: Path, rolls: int, across: int, header: str) -> None:
    faces = np.random.default_rng(1).integers(1, 21, (rolls // across, across)).tolist()
    path.write_text(header + "".join(",".join(map(str, row)) + "\n" for row in faces))


def measures() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rolls.csv"
        ours = partial(read_rolls, [path])
        for shape, across, header in (("in 4 columns", 4, "a,b,c,d\n"), ("one a line", 1, "")):
            write(path, ROLLS, across, header)
            theirs = partial(
                np.loadtxt, path, int, delimiter=",", skiprows=int(bool(header)), ndmin=2
            )
            orders = np.column_stack([tally.order for tally in ours().tallies])
            assert (orders + 1 == theirs()).all()
            us, them = best_time(ours), best_time(theirs)
            name = f"10 million rolls {shape}: time over numpy.loadtxt"
            yield Measure(name, us / them, at_most=3, detail=f"{us:.2f} s, {them:.2f} s")
        peak = run_process(ODDSMITH, "fair", path, "--json").megabytes
        yield Measure("10 million rolls: peak memory of `fair`", peak, "MB", at_most=500)
        write(path, ROLLS // 10, 1, "")
        yield Measure("Time for 10 million rolls over 1 million", us / best_time(ours), at_most=12)
    ends = Counter(outcome(made_up(seed)) for seed in SHEETS)
    detail = f"{ends['refused']} refused with a way out, {ends['wrong']} misread"
    true = 100 * ends["true"] / len(SHEETS)
    yield Measure(
        "Made-up sheets that give their true counts", true, "%", at_least=95, detail=detail
    )
