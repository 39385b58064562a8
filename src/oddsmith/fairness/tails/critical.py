"""The least chi-square that the exact test rejects."""

from dataclasses import replace
from fractions import Fraction
from math import log

import numpy as np
from scipy.special import chdtri

from oddsmith.fairness.holm import NEARLY_ONE, rejects
from oddsmith.fairness.tails.choice import (
    PRECISE,
    SMALLEST,
    Effort,
    TailChance,
    may_count,
    tail,
)
from oddsmith.fairness.tails.experiment import Experiment
from oddsmith.fairness.tails.fourier import Damped

_DAMPED_ALPHA = 5e-4
_LONGEST_WINDOW = 10**7
_NEAR_CURVE = 0.2


def critical(
    experiment: Experiment, alpha: Fraction, effort: Effort
) -> tuple[Fraction, TailChance]:
    """That chi-square and the chance of a false alarm, which is 0 if the rolls are too few."""
    floats = replace(effort, fractions=False)
    guess = Fraction(float(chdtri(experiment.faces - 1, float(alpha))))
    score, size = (
        _read_off(experiment, alpha, guess, floats)
        or _along_curve(experiment, alpha, guess, floats)
        or _search(experiment, alpha, guess, floats)
    )
    chi_square = experiment.scoring.chi_square(score)
    return chi_square, tail(experiment, chi_square, effort) if effort.fractions else size


def _read_off(
    experiment: Experiment, alpha: Fraction, guess: Fraction, effort: Effort
) -> tuple[int, TailChance] | None:
    """One transform gives the tail of every score up to its last: the answer is usually there."""
    last = experiment.scoring.reaching(guess * Fraction(11, 10)) + 2
    worthwhile = experiment.faces > 2 and alpha >= _DAMPED_ALPHA and last <= _LONGEST_WINDOW
    if not worthwhile or not may_count(experiment, guess, effort):
        return None
    if not effort.allows(planned := Damped(experiment, 0, last, Fraction(1))):
        return None
    chances, error = planned.tails()
    score = int(np.argmax(chances <= float(alpha) * NEARLY_ONE))
    if not score or error > PRECISE * chances[score]:
        return None
    return score, TailChance(float(chances[score]), error, "fourier")


def _along_curve(
    experiment: Experiment, alpha: Fraction, guess: Fraction, effort: Effort
) -> tuple[int, TailChance] | None:
    """Where tails are only estimates, a search would chase their noise. If the one at the table's
    limit is r times alpha, with r near 1, the limit is the table's for alpha / r."""
    if may_count(experiment, guess, effort):
        return None
    found = tail(experiment, guess, effort)
    ratio = float(found.chance / alpha)
    if found.method not in ("rounded", "curve") or abs(ratio - 1) > _NEAR_CURVE:
        return None
    limit = Fraction(float(chdtri(experiment.faces - 1, min(1.0, float(alpha) / ratio))))
    error = found.error + float(alpha) * (ratio - 1) ** 2
    return experiment.scoring.reaching(limit), TailChance(float(alpha), error, found.method)


def _search(
    experiment: Experiment, alpha: Fraction, guess: Fraction, effort: Effort
) -> tuple[int, TailChance]:
    """Close in from both sides, by interpolating the log of the tail and halving in turn."""
    scoring = experiment.scoring
    tails: dict[int, TailChance] = {0: TailChance(1.0, 0.0, "fraction")}

    def is_rejected(score: int) -> bool:
        tails[score] = tail(experiment, scoring.chi_square(score), effort)
        return rejects(tails[score].chance, alpha)

    low, high, growth = 0, scoring.reaching(guess) + 1, Fraction(1, 50)
    while not is_rejected(high):
        low, high, growth = high, high + int(high * growth) + 1, growth * 3
    stalled = 0
    while high - low > 1 and not _as_near_as_known(low, high, tails[high], alpha):
        above, below = (log(max(tails[end].chance, SMALLEST)) for end in (low, high))
        part = 0.5 if stalled > 1 else (above - log(alpha)) / (above - below)
        middle = min(high - 1, max(low + 1, low + int((high - low) * Fraction(part))))
        width = high - low
        low, high = (low, middle) if is_rejected(middle) else (middle, high)
        stalled = stalled + 1 if 2 * (high - low) > width + 1 else 0
    return high, tails[high]


def _as_near_as_known(low: int, high: int, size: TailChance, alpha: Fraction) -> bool:
    return not size.exact and (size.chance > 0.999 * alpha or 10_000 * (high - low) < high)
