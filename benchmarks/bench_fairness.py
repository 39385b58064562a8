"""The exact test, against the Monte Carlo test that one would write in NumPy."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from benchmarks.harness import Measure, best_time
from oddsmith import fair, plan

SAMPLES = 1_000_000
AT_ONCE = 20_000  # batches that fit the cache are quicker than one large array


def monte_carlo(counts: list[int]) -> float:
    """The share of a million honest dice whose counts are at least as uneven."""
    random, faces = np.random.default_rng(1), len(counts)
    squares, reached = sum(count * count for count in counts), 0
    for _ in range(SAMPLES // AT_ONCE):
        tallies = random.multinomial(sum(counts), [1 / faces] * faces, AT_ONCE)
        reached += np.count_nonzero(np.einsum("ij,ij->i", tallies, tallies) >= squares)
    return reached / SAMPLES


def rolled(faces: int, rolls: int, last: float = 1.0) -> list[int]:
    """Counts for a die whose last face has `last` times the weight of another.

    Our cost grows with the chi-square, so these are the most uneven of twenty seeded tests.
    """
    weights = np.array([1.0] * (faces - 1) + [last])
    tallies = np.random.default_rng(2).multinomial(rolls, weights / weights.sum(), 20)
    return tallies[(tallies**2).sum(axis=1).argmax()].tolist()


def against_monte_carlo(name: str, counts: list[int], target: float | None) -> Measure:
    result = fair(counts=counts)
    p_value, simulated = result.p_value, monte_carlo(counts)
    if not result.exact or abs(p_value - simulated) > 4 * sqrt(p_value / SAMPLES) + 2 / SAMPLES:
        raise AssertionError(f"{name}: we give {p_value}, and simulation gives {simulated}.")
    ours = best_time(lambda: fair(counts=counts))
    theirs = best_time(lambda: monte_carlo(counts), repeats=2)
    detail = f"{1000 * ours:.1f} ms against {theirs:.2f} s; p = {p_value:.2g}"
    return Measure(f"{name}, against Monte Carlo", theirs / ours, at_least=target, detail=detail)


def measures() -> Iterator[Measure]:
    yield against_monte_carlo("1,000 rolls of an honest d20", rolled(20, 1000), 10)
    yield against_monte_carlo("1,000 rolls of a loaded d20", rolled(20, 1000, last=2.2), 10)
    yield against_monte_carlo("10,000 rolls of an honest d20", rolled(20, 10_000), None)
    counts = rolled(6, 100_000)
    seconds = best_time(lambda: fair(counts=counts), repeats=2)
    yield Measure("Exact test of 100,000 rolls of a d6", seconds, "s")
    seconds = best_time(lambda: plan("d20", bias="20x2"), repeats=2)
    yield Measure("Rolls needed to catch a doubled 20, with its curve", seconds, "s")
    seconds = best_time(lambda: fair(counts=[0, 1035, 918, 1131, 1275, 1072]), repeats=2)
    yield Measure("Test of a plainly loaded d6, on 5,431 rolls", seconds, "s", at_most=0.5)
    yield Measure("A table of plans for 3d6", best_time(lambda: plan("3d6"), repeats=1), "s")
