"""Which method answers: the most exact one that the effort allows."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, sqrt
from sys import float_info
from typing import Literal

import numpy as np

from oddsmith.fairness.tails.approximate import (
    curve_tail,
    plain_curve,
    simulated_tail,
    tail_ceiling,
)
from oddsmith.fairness.tails.dominant_face import caps_for, sum_of_chances
from oddsmith.fairness.tails.experiment import Experiment
from oddsmith.fairness.tails.fourier import Damped, Tilted
from oddsmith.fairness.tails.whole import whole_tail, whole_work
from oddsmith.limits import FRACTION_STEPS, TRANSFORM_CELLS

Method = Literal["fraction", "binomial", "fourier", "rounded", "curve", "simulated"]

SMALLEST = 1e-307  # a smaller chance is given as this, which is then an upper bound
PRECISE = 3e-7  # a damped tail with more relative error than this is worked again, tilted
_LONGEST_SCORE = 10**9
_LARGEST_TABLE = 400_000
_ORDINARY = 3e-4  # a tail above this is damped, and one below it is tilted
_CLOSE_ENOUGH = 1e-3
_SMOOTH_HONEST, _SMOOTH_BIASED = 2, 20  # rolls of the rarest face from which a sketch is the curve
_CELLS_A_COUNT = 5  # simulating one face's count takes about as long


@dataclass(frozen=True)
class Effort:
    """What a tail may cost. The default is about three seconds at the worst."""

    cells: int = 400_000_000
    fractions: bool = False
    seed: int = 0
    sketch: bool = False  # a point on a chart, for which a rougher estimate will do

    @classmethod
    def utmost(cls, *, fractions: bool, seed: int) -> "Effort":
        return cls(TRANSFORM_CELLS.value, fractions, seed)

    def allows(self, method: Damped | Tilted) -> bool:
        return method.grid is None or method.grid.cells <= min(self.cells, TRANSFORM_CELLS.value)

    @property
    def for_estimates(self) -> int:
        """The cells for an estimate, which is meant to be quick."""
        return min(self.cells // 8, Effort.cells // 8, TRANSFORM_CELLS.value)


@dataclass(frozen=True)
class TailChance:
    chance: Fraction | float
    error: float
    method: Method

    @property
    def exact(self) -> bool:
        """Whether it was computed from the multinomial itself."""
        return self.method in ("fraction", "binomial", "fourier")


def tail(experiment: Experiment, chi_square: Fraction, effort: Effort) -> TailChance:
    """The chance of a chi-square at least this large."""
    score = experiment.scoring.reaching(chi_square)
    if not score or not 0 < chi_square <= experiment.largest:
        certain = chi_square <= experiment.largest
        return TailChance(
            Fraction(certain) if effort.fractions else float(certain), 0.0, "fraction"
        )
    if effort.fractions and whole_work(experiment, score) <= FRACTION_STEPS.value:
        return TailChance(whole_tail(experiment, score), 0.0, "fraction")
    found = _counted(experiment, chi_square, effort) or _estimated(experiment, chi_square, effort)
    if found.chance < SMALLEST and experiment.is_honest:
        return TailChance(SMALLEST, max(SMALLEST, found.error), found.method)
    return found


def _can_transform(experiment: Experiment) -> bool:
    """Whether the table of counts is small enough to plan a transform on."""
    commonest = max(kind.actual for kind in experiment.kinds)
    return len(experiment.kinds) * (80 * sqrt(experiment.rolls * commonest) + 800) <= _LARGEST_TABLE


def may_count(experiment: Experiment, chi_square: Fraction, effort: Effort) -> bool:
    """False if an exact ordinary tail is surely too much work, which saves planning it."""
    score = experiment.scoring.reaching(chi_square)
    affordable = score <= effort.cells / _least_cells_a_step(experiment)
    return experiment.faces == 2 or (affordable and _can_transform(experiment))


def _least_cells_a_step(experiment: Experiment) -> float:
    """A transform has at least this many cells for each step of the score."""
    return len(experiment.kinds) * sqrt(experiment.rolls * experiment.rarest)


def _counted(experiment: Experiment, chi_square: Fraction, effort: Effort) -> TailChance | None:
    if experiment.faces == 2:
        chance = min(1.0, sum_of_chances(experiment, caps_for(experiment, chi_square)))
        return TailChance(
            chance, chance * float_info.epsilon * (1e4 + sqrt(experiment.rolls)), "binomial"
        )
    if experiment.is_honest and tail_ceiling(experiment, chi_square) < SMALLEST:
        return TailChance(0.0, 0.0, "fourier")
    score = experiment.scoring.reaching(chi_square)
    ordinary = plain_curve(experiment, chi_square) > _ORDINARY  # a far tail may need no transform
    if score > _LONGEST_SCORE or not _can_transform(experiment):
        return None
    if ordinary and not may_count(experiment, chi_square, effort):
        return None
    found = None
    for method in _transforms(experiment, chi_square):
        if not effort.allows(planned := method(experiment, score, score, Fraction(1))):
            return found if found and found.error <= 1e-4 * found.chance else None
        chances, error = planned.tails()
        found = TailChance(float(chances[0]), error, "fourier")
        if error <= PRECISE * found.chance:
            break
    return found


def _transforms(experiment: Experiment, chi_square: Fraction) -> list[type[Damped | Tilted]]:
    # Rare faces make a tail far heavier than the curve, and one face's share is a floor under it.
    one_face = sum_of_chances(experiment, caps_for(experiment, chi_square))
    likely = max(plain_curve(experiment, chi_square), 3 * one_face)
    return [Damped, Tilted] if likely > _ORDINARY else [Tilted]


def _estimated(experiment: Experiment, chi_square: Fraction, effort: Effort) -> TailChance:
    """Cheaper estimates first, until one is close; otherwise the one with the least error."""
    best = TailChance(*curve_tail(experiment, chi_square), "curve")
    close = _CLOSE_ENOUGH * (best.chance if experiment.is_honest else 3)
    smooth = _SMOOTH_HONEST if experiment.is_honest else _SMOOTH_BIASED
    if effort.sketch and experiment.rolls * experiment.rarest >= smooth:
        return best
    if best.error > close and _can_transform(experiment):
        best = min(best, _rounded(experiment, chi_square, effort), key=lambda found: found.error)
    if best.error > max(1e-4, 0.2 * best.chance):
        counts = effort.for_estimates // _CELLS_A_COUNT
        simulated = TailChance(
            *simulated_tail(experiment, chi_square, counts, effort.seed), "simulated"
        )
        best = min(best, simulated, key=lambda found: found.error)
    return best


def _rounded(experiment: Experiment, chi_square: Fraction, effort: Effort) -> TailChance:
    """The transform with scores rounded to coarser steps, which moves a total by at most half a
    step a face. The tails that far to either side hold the true one between them."""
    score = experiment.scoring.reaching(chi_square)
    method = _transforms(experiment, chi_square)[0]
    slack, steps = experiment.faces / 2, min(score, 1_000_000)
    if method is Damped:
        steps = min(steps, floor(effort.for_estimates / _least_cells_a_step(experiment)))
    while steps > slack + 1:
        first, last = floor(steps - slack), ceil(steps + slack) + 1
        planned = method(experiment, first, last, Fraction(score, steps))
        if planned.grid is None or planned.grid.cells <= effort.for_estimates:
            chances, error = planned.tails()
            # A rounded total of n steps stands for those from n - 1/2 up.
            middle = steps + (1 - steps / score) / 2
            chance = float(np.interp(middle, np.arange(first, last + 1), chances))
            spread = float(max(chances[0] - chance, chance - chances[-1]))
            return TailChance(chance, spread + error, "rounded")
        steps = floor(0.8 * steps * effort.for_estimates / planned.grid.cells)
    return TailChance(1.0, 1.0, "rounded")
