"""Whether a group of draws has more or fewer of an outcome than luck could explain.

Draw i had the chance p[i] under the design, given all that came before it. The count less the sum
of the p[i] is then a martingale with variance V, the sum of p[i] (1 - p[i]). Where all the chances
are equal, the count's tail is the binomial one. Where they differ, two tails are each wider than
the true one, and the narrower is taken: the binomial at the mean chance (Hoeffding), and the
Poisson with variance V. Many groups are tested, and they share alpha by Bonferroni's inequality.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from oddsmith.forecast.audit.cells import Array

POWER = 0.8
_UNREMARKABLE = 0.5  # standard deviations, within which a p-value is given as 1
_CERTAIN = 1e-12  # a variance below this leaves nothing to test


class GroupCounts(NamedTuple):
    """For each group: its draws, how many gave the outcome, and that count's mean and variance.

    `name` gives the words for a group and for its outcome.
    """

    topic: str
    name: Callable[[int], tuple[str, str]]
    draws: Array
    seen: Array
    expected: Array
    variance: Array

    @property
    def tests(self) -> int:
        return int(np.count_nonzero(self.variance > _CERTAIN))

    def p_values(self) -> Array:
        """Two-sided, for each group by itself."""
        from scipy.special import betainc, gammainc

        p_values = np.ones(len(self.draws))
        off = abs(self.seen - self.expected)
        far = (self.variance > _CERTAIN) & (off > _UNREMARKABLE * np.sqrt(self.variance))
        draws, seen, expected, variance = (part[far] for part in self[2:])
        above, mean = seen > expected, (expected / draws).clip(0, 1)
        count, chance = np.where(above, seen, draws - seen), np.where(above, mean, 1 - mean)
        binomial = betainc(count, draws - count + 1, chance)
        equal = variance >= draws * mean * (1 - mean) * (1 - 1e-9)
        poisson = np.where(equal, 1, gammainc(variance + off[far], variance))
        p_values[far] = np.minimum(1, 2 * np.minimum(binomial, poisson))
        return p_values

    def could_miss(self, alpha: float) -> Array:
        """The error in each group's rate that a test at this alpha would notice 4 times in 5."""
        alarm, notice = -NormalDist().inv_cdf(alpha / 2), NormalDist().inv_cdf(POWER)
        # The second term allows for whole counts, and for the long tail of a rare outcome.
        edge = alarm * np.sqrt(self.variance) + (alarm**2 + 2) / 6
        count = edge + notice * np.sqrt(self.variance + edge)
        return np.asarray(np.minimum(1, count / np.maximum(self.draws, 1)))
