"""What `collect` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from oddsmith.advice import Doubt
from oddsmith.collection.outlook import Method, Outlook
from oddsmith.inputs.prices import Price
from oddsmith.inputs.sweeps import SweepGrid
from oddsmith.limits import COLLECTION_ROWS
from oddsmith.report.result import Result, Results


@dataclass(frozen=True)
class Collection(Result):
    """The runs that a player needs. `unluckiest` is the median of the worst among `players`.

    `missing` gives the share of players who lack each item as the median player finishes, the
    highest first. A figure that is too far out for the method is None.
    """

    name: str
    mean: Fraction | float
    error: float
    percentiles: Mapping[str, int | None]
    wanted: Mapping[str, int] = field(repr=False)
    missing: Mapping[str, float] = field(repr=False)
    method: Method
    protect: bool
    rolls: int
    players: int | None
    unluckiest: int | None
    within: Mapping[int, float]
    price: Price | None
    simulated: int | None
    seed: int | None
    settings: Mapping[str, Any]
    outlook: Outlook = field(repr=False, compare=False)
    doubts: tuple[Doubt, ...] = ()

    @property
    def hardest(self) -> str:
        """The item that holds people up."""
        return next(iter(self.missing))

    @property
    def cost(self) -> Fraction | float | None:
        return None if self.price is None else self.price.amount * self.mean

    @property
    def distribution(self) -> dict[int, float]:
        """The chance of needing each number of runs, or up to `distribution_step` - 1 fewer."""
        return self._listed[0]

    @property
    def tail(self) -> float:
        """The chance of needing more runs than `distribution` lists."""
        return self._listed[1]

    @property
    def distribution_step(self) -> int:
        return -(-self._last // COLLECTION_ROWS.value)

    @cached_property
    def _last(self) -> int:
        return self.outlook.last

    @cached_property
    def _listed(self) -> tuple[dict[int, float], float]:
        step = self.distribution_step
        runs = np.arange(0, self._last + step, step)
        unfinished = np.minimum.accumulate(self.outlook.unfinished(runs))
        pairs = zip(runs[1:].tolist(), (-np.diff(unfinished)).tolist(), strict=True)
        return {n: p for n, p in pairs if p > 1e-15}, float(unfinished[-1])


@dataclass(frozen=True)
class Collections(Results[Collection]):
    source: str
    grid: SweepGrid
