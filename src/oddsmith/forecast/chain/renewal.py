"""Chains for which every hit is a fresh start, so that the waits for hits are independent.

If w[k] is the chance that a wait takes k draws, the chance u[n] of a fresh start at draw n obeys
the renewal equation, u[n] = w[1] u[n-1] + ... + w[n] u[0], with u[0] = 1. It is solved for twice as
many draws at a time, until u reaches its limit of 1 / (the mean wait). A wait that is long enough
to be a run never renews, so w adds up to less than 1, and is first made to by exponential tilting.
"""

from math import exp, expm1

import numpy as np

from oddsmith.forecast.chain.markov import Floats
from oddsmith.forecast.chain.work import ARRAY_CALL, Work

_SETTLED = 1e-10
_NEGLIGIBLE = 1e-18
_DIRECT_PRODUCTS = 400_000
_FFT_COST, _FFT_BYTES = 50, 48
# Waits that are nearly always the same length take too long to settle.
_PATIENCE_IN_WAITS = 64
_PATIENCE_IN_DRAWS = 2**15


def fresh_starts(waits: Floats, lost: float, draws: int, work: Work) -> float | None:
    """The expected number of fresh starts within `draws` draws, the first one included.

    `waits[n]` is the chance that the next comes n draws after the last, and `lost` the chance that
    it never does. Gives None if the count does not settle.
    """
    if not waits.any():
        return 1.0
    decay, tilted = _tilt(waits, lost, work)
    limit = 1 / float(tilted @ np.arange(len(tilted)))
    starts = np.ones(1)
    while len(starts) <= draws and exp(-decay * len(starts)) > _NEGLIGIBLE * limit:
        # Each later value is an average of the last few, so none can stray further than they do.
        if len(starts) >= len(waits) and np.all(abs(starts[-len(waits) :] / limit - 1) < _SETTLED):
            rest = _geometric_sum(decay, draws + 1 - len(starts))
            return _decayed_sum(starts, decay) + limit * exp(-decay * len(starts)) * rest
        if len(starts) > max(_PATIENCE_IN_DRAWS, _PATIENCE_IN_WAITS * len(waits)):
            return None
        starts = _doubled(starts, tilted, work)
    return _decayed_sum(starts[: draws + 1], decay)


def convolve(first: Floats, second: Floats, work: Work) -> Floats:
    if len(first) * len(second) <= _DIRECT_PRODUCTS:
        work.spend(len(first) * len(second) / 2 + 2 * ARRAY_CALL)
        return np.convolve(first, second)
    length = len(first) + len(second) - 1
    size = 1 << (length - 1).bit_length()
    work.hold(_FFT_BYTES * size)
    work.spend(_FFT_COST * size)
    product = np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size), size)
    return product[:length]


def _doubled(starts: Floats, waits: Floats, work: Work) -> Floats:
    """The first start beyond those known begins the same pattern again."""
    known = len(starts)
    recent = starts[-len(waits) :]
    first_beyond = convolve(recent, waits[: 2 * known], work)[len(recent) :][:known]
    return np.concatenate([starts, convolve(first_beyond, starts, work)[:known]])


def _tilt(waits: Floats, lost: float, work: Work) -> tuple[float, Floats]:
    """The d for which waits[n] * exp(d * n) adds up to 1, by Newton's method, and those terms."""
    work.spend(400 * len(waits) + 20 * ARRAY_CALL)
    lengths = np.flatnonzero(waits)
    chances = waits[lengths]
    logs = np.log(chances)
    # Both are at or above the root, and from above a convex function is solved without overshoot.
    decay = max(0.0, min(lost / float(chances @ lengths), float(np.min(-logs / lengths))))
    while True:
        terms = np.exp(logs + decay * lengths)
        excess = float(terms @ -np.expm1(-decay * lengths)) - lost
        step = excess / float(terms @ lengths)
        if step <= 1e-15 * decay:
            break
        decay -= step
    tilted = np.zeros(len(waits))
    tilted[lengths] = terms / terms.sum()
    return decay, tilted


def _decayed_sum(starts: Floats, decay: float) -> float:
    return float(starts @ np.exp(-decay * np.arange(len(starts))))


def _geometric_sum(decay: float, terms: int) -> float:
    return expm1(-decay * terms) / expm1(-decay) if decay * terms > _NEGLIGIBLE else terms
