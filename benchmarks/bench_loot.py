"""`collect` on items of unequal chance, against its own size and against simulating players."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Measure, best_time
from oddsmith import collect
from oddsmith.sheets.source import Source

PLAYERS = 10_000


def weights(items: int) -> list[int]:
    """Every item has its own weight, and the commonest is 50 times the rarest."""
    return np.rint(np.geomspace(1000, 50_000, items)).astype(int).tolist()


def solved(items: int) -> float:
    rows = "".join(f"item {at},{weight}\n" for at, weight in enumerate(weights(items)))
    found = collect(Source("loot.csv", f"Item,Weight\n{rows}".encode()))
    str(found)  # the percentiles, the curve and the hardest item are part of the answer
    return found.mean


def simulated(items: int) -> float:
    """The quickest way known to us: a wait for each new item, and no draw for each roll."""
    random, chances = np.random.default_rng(1), np.array(weights(items)) / sum(weights(items))
    order = np.argsort(random.exponential(size=(PLAYERS, items)) / chances, axis=1)
    still_new = np.cumsum(chances[order[:, ::-1]], axis=1).clip(max=1)
    return float(random.geometric(still_new).sum(axis=1).mean())


def measures() -> Iterator[Measure]:
    assert abs(simulated(1000) / solved(1000) - 1) < 0.01
    small, large = (best_time(lambda n=n: solved(n)) for n in (100, 1000))
    sampling = best_time(lambda: simulated(1000))
    yield Measure("1,000 items over 100", large / small, at_most=30, detail=f"{large:.3f} s")
    yield Measure(
        "10,000 players in NumPy over 1,000 items",
        sampling / large,
        at_least=1,
        detail=f"{sampling:.2f} s",
    )
