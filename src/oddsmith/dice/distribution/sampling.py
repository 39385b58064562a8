"""Weighted picks, exact however long the weights are."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from random import Random

from oddsmith.dice.outcomes import Outcome


class Sampler:
    """Picks among the listed outcomes; a tail is too small for any simulation to notice."""

    def __init__(self, weights: Mapping[Outcome, int]) -> None:
        self._outcomes = list(weights)
        self._up_to = list(accumulate(weights.values()))

    def pick(self, random: Random) -> Outcome:
        return self._outcomes[bisect_right(self._up_to, random.randrange(self._up_to[-1]))]
