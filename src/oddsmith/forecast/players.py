"""What a whole player base meets. Its players are independent, and play equally long.

If one player's count of runs has the characteristic function f(t) = E[exp(i t runs)], the count
for N players has f(t)^N, and the inverse discrete Fourier transform gives its distribution.
"""

from collections.abc import Callable
from math import ceil, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from oddsmith.forecast.chain.counts import Chance, CountDistribution, distribution_of
from oddsmith.forecast.chain.run_embedding import Pairs
from oddsmith.forecast.chain.walks import expm1, log1p
from oddsmith.forecast.chain.work import Work
from oddsmith.forecast.question import StreakQuestion

MOST_RUNS = 10**12  # past this, a float cannot place a count among its likely values

_POINTS = 120
_FADED = 1e-12
_USUAL_WAVES = 20
_WRAPPED = 1e-7  # the chance that may fall outside the counts looked at

Complexes = NDArray[np.complex128]


def players_meeting(chance: Chance, question: StreakQuestion) -> CountDistribution:
    """How many meet a run, which is binomial."""
    from scipy.special import betainc

    players = question.players

    def at_least(count: int) -> float:
        if not 0 < count <= players:
            return float(not count)
        return float(betainc(float(count), float(players - count + 1), float(chance)))

    return distribution_of(at_least, players, _POINTS, players * chance, question.percentiles)


def runs_in_all(
    pairs: Pairs, question: StreakQuestion, mean: Chance, work: Work
) -> CountDistribution:
    """How many runs they meet between them, by Fourier inversion of its characteristic function."""

    def log_wave(angle: float, work: Work = work) -> complex:
        stopped = pairs.stopped(question.draws, -expm1(1j * angle), work)
        return question.players * log1p(-stopped)

    slight = 1 / (2 * float(mean) + 2)
    deviation = sqrt(max(0, -2 * log_wave(slight, work.trial(_USUAL_WAVES)).real)) / slight
    reach = ceil(10 * deviation + 20 + mean / 10**6)
    while True:
        window = _Window(max(0, round(mean) - reach), 2 * reach + 1, log_wave)
        # Counts outside the window wrap round into it, and that shows in its mean.
        if abs(window.mean - mean) <= _WRAPPED * window.width + mean / 10**10:
            return distribution_of(
                window.at_least, window.low + window.width, _POINTS, mean, question.percentiles
            )
        reach *= 4


class _Window:
    """The chances of an odd number of counts from `low`, as a sum of waves."""

    def __init__(self, low: int, width: int, log_wave: Callable[[float], complex]) -> None:
        self.low, self.width = low, width
        waves: list[complex] = []
        for turns in range(1, width // 2 + 1):
            angle = 2 * pi * turns / width
            waves.append(np.exp(log_wave(angle) - 2j * pi * (turns * low % width) / width))
            if turns > _USUAL_WAVES and width > _POINTS and max(map(abs, waves[-3:])) < _FADED:
                break
        self._angles = 2 * pi * np.arange(1, len(waves) + 1) / width
        self._terms: Complexes = np.array(waves) / np.expm1(-1j * self._angles)

    @property
    def mean(self) -> float:
        return self.low + (self.width - 1) / 2 + 2 * float(self._terms.sum().real)

    def at_least(self, count: int) -> float:
        passed = count - self.low
        if not 0 < passed < self.width:
            return float(passed <= 0)
        fewer = passed + 2 * float((self._terms @ np.expm1(-1j * self._angles * passed)).real)
        return min(max(1 - fewer / self.width, 0), 1)
