"""What each method gives: for any number of runs, the chance that a player has not finished."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from oddsmith.limits import COLLECTION_RUNS

Floats = NDArray[np.float64]
Runs = NDArray[np.int64]
Wanted = Mapping[str, int]  # the copies wanted of each item
Method = Literal["structure", "states", "simulation"]

NEGLIGIBLE = 1e-14  # a chance of not having finished at which the methods stop
_TAIL = 1e-9


class Outlook(ABC):
    method: Method
    mean: float
    error: float  # of the mean: an estimate, or half the 95% interval of a simulation
    finest: float = 10 * NEGLIGIBLE  # the least chance that it can tell from none
    players: int | None = None  # how many were simulated

    @abstractmethod
    def unfinished(self, runs: Runs) -> Floats: ...

    @abstractmethod
    def missing(self) -> dict[str, float]:
        """The share of players who still lack each item, just before the median player finishes.

        Where protection makes a table's items stand or fall together, the table is named.
        """

    @property
    def last(self) -> int:
        """Where a listing of the runs needed may stop."""
        return self.leaving(_TAIL) or 1

    def reaching(self, share: Fraction | float) -> int | None:
        """The fewest runs by which this share of players has finished."""
        return self.leaving(float(1 - share))

    def leaving(self, unfinished: float) -> int | None:
        """The fewest runs that leave no more than this share unfinished. None if too fine."""
        if unfinished < self.finest:
            return None
        most = min(unfinished * (1 + 1e-10), 1 - 1e-13)  # on the edge, but for rounding, is within
        low, high = 0, 1
        while self._at(high) > most:
            low, high = high, 4 * high
            COLLECTION_RUNS.check(low, "Finishing this collection")
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self._at(middle) > most else (low, middle)
        return high

    def _at(self, runs: int) -> float:
        return float(self.unfinished(np.array([runs]))[0])
