"""The law of the total score, by a two-dimensional Fourier transform over (rolls, score).

A transform's error is absolute and its axes wrap round. So an ordinary tail is found as one less
the chance of the scores beneath it, damped so that little wraps (Abate and Whitt), and a tiny one
is tilted until it is ordinary (Keich and Nagarajan). Both know their cost before they pay it.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, exp, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsmith.fairness.tails.dominant_face import Spectrum, caps_for, dominant_chance
from oddsmith.fairness.tails.experiment import Experiment
from oddsmith.fairness.tails.poisson import Counts, Floats, Tilt
from oddsmith.report.progress import progress

_DAMPING = log(1e7)  # at the threshold; what wraps round from 1.5 times as far is under 1e-10
_DAMPED_ERROR = 1e-12
_SPARE_DIGITS = log(1e5)  # a tilt need not go all the way, and a gentler one has shorter axes
_TILTED_ERROR = log(1e-10)
_ROUNDING = 1e-16
_DOMINANT_ERROR = 1e-8  # relative
_NEGLIGIBLE_COUNT = 1e-24
_SMALLEST_LOG = -722.0  # far below the smallest chance that is reported
_CACHED_CELLS = 16_384


class Tails(NamedTuple):
    """The chance of each score or more, from the first asked for to the last, and their error."""

    chances: Floats
    error: float


@dataclass(frozen=True)
class Transform:
    """A transform that is ready to run: tilted counts, and the length of each axis."""

    counts: Counts
    weights: Floats
    rolls_axis: int
    score_axis: int

    @property
    def cells(self) -> int:
        return len(self.weights) * self.rolls_axis * (self.score_axis // 2 + 1)

    def chances(self) -> Floats:
        """The tilted chance of each total score, jointly with the counts adding up to the rolls."""
        frequencies = self.score_axis // 2 + 1
        rows = min(frequencies, max(8, _CACHED_CELLS // self.rolls_axis))
        faces = [_FaceTransform(self, kind, rows) for kind in range(len(self.weights))]
        beyond_first = self.counts.rolls - sum(face.first * face.copies for face in faces)
        turns = np.arange(self.rolls_axis) * (beyond_first % self.rolls_axis)
        at_rolls = _phases(-turns, self.rolls_axis) / self.rolls_axis
        spectrum = np.empty(frequencies + rows, complex)
        with progress("Adding up every way that the rolls could fall", frequencies) as reached:
            for start in range(0, frequencies, rows):
                product = faces[0].spectrum(start)
                for face in faces[1:]:
                    product *= face.spectrum(start)
                product *= at_rolls
                spectrum[start : start + rows] = product.sum(axis=1)
                reached(start)
        return np.fft.irfft(spectrum[:frequencies], self.score_axis)


class _FaceTransform:
    """The transform of all the faces of one kind, a block of score frequencies at a time."""

    def __init__(self, grid: Transform, kind: int, rows: int) -> None:
        span = _span(grid.weights[kind])
        self.first = grid.counts.firsts[kind] + span.start
        self.copies = int(grid.counts.faces[kind])
        self.period = grid.score_axis
        self.scores = (grid.counts.scores[kind, span] % self.period).astype(np.int64)
        turns = np.arange(rows)[:, None] * self.scores
        self.block = grid.weights[kind, span] * _phases(turns, self.period)
        self.padded = np.zeros((rows, grid.rolls_axis), complex)

    def spectrum(self, start: int) -> Spectrum:
        shift = _phases(start * self.scores, self.period)
        np.multiply(self.block, shift, out=self.padded[:, : len(shift)])
        one = np.fft.fft(self.padded)
        power = one.copy() if self.copies > 1 else one
        # NumPy's own power of a complex array is several times slower than squaring.
        for bit in f"{self.copies:b}"[1:]:
            power *= power
            if bit == "1":
                power *= one
        return power


class Damped:
    """Tails from `first` to `last` steps of score, to about 11 decimal places."""

    def __init__(self, experiment: Experiment, first: int, last: int, step: Fraction) -> None:
        self.first, self.last = first, max(1, last)
        self.tilt = Tilt(score=-_DAMPING / self.last)
        self.grid: Transform | None = None
        highest = experiment.scoring.chi_square(ceil((self.last + experiment.faces) * step))
        counts = Counts.below(experiment, caps_for(experiment, highest), step)
        if counts.possible:
            weights, self.log_scale = counts.tilted(self.tilt, 0)
            rolls_axis = _rolls_axis(counts, self.tilt, self.last, log(_DAMPED_ERROR))
            self.grid = Transform(counts, weights, rolls_axis, _fast_length(1.5 * self.last))
        self.asked = last - first + 1

    def tails(self) -> Tails:
        if self.grid is None:
            return Tails(np.ones(self.asked), _DAMPED_ERROR)
        tilted = self.grid.chances()
        chances = tilted[: self.last] * np.exp(
            self.log_scale - self.tilt.score * np.arange(self.last)
        )
        tails = np.clip(1 - np.concatenate([[0.0], np.cumsum(chances)]), 0, 1)[self.first :]
        rounding = _rounding(self.grid, tilted) * exp(self.log_scale + _DAMPING)
        wrapped = exp(-1.5 * _DAMPING) * float(tails[-1])
        return Tails(tails[: self.asked], 3 * _DAMPED_ERROR + rounding + wrapped)


class Tilted:
    """Tails from `first` to `last` steps of score, to about 8 digits of the first."""

    def __init__(self, experiment: Experiment, first: int, last: int, step: Fraction) -> None:
        self.first, self.last = first, last
        self.grid: Transform | None = None
        caps = caps_for(experiment, experiment.scoring.chi_square(ceil(last * step)))
        self.dominant = dominant_chance(experiment, caps)
        log_dominant = log(max(self.dominant, exp(_SMALLEST_LOG)))
        self.log_error = log_dominant + _TILTED_ERROR
        counts = Counts.below(experiment, caps, step)
        if not counts.possible:
            return
        best = counts.best_tilt(first)
        best = best if best.score > 0 else Tilt()
        log_bound = counts.log_bound(best, first)
        if log_bound < max(self.log_error, _SMALLEST_LOG):
            self.log_error = max(self.log_error, log_bound)
            return
        # A Chernoff bound runs about this far above the truth.
        log_likely = max(log_dominant, log_bound - log(2500 * sqrt(experiment.rolls)))
        self.log_error = log_likely + _TILTED_ERROR
        self.tilt = _gentlest(counts, best, first, log_bound + _SPARE_DIGITS)
        weights, self.log_scale = counts.tilted(self.tilt, first)
        rolls_axis = _rolls_axis(counts, self.tilt, first, self.log_error)
        self.grid = Transform(counts, weights, rolls_axis, self._score_axis(counts, best))

    def _score_axis(self, counts: Counts, best: Tilt) -> int:
        """Long enough that neither the scores beyond it nor their wrapping round can matter."""
        needed = float(counts.faces @ counts.scores.max(axis=1)) + 1
        further = (counts.best_tilt(ceil(times * (self.first + 1))) for times in (1.2, 2, 3, 5))
        for tilt in [best, *further]:
            if tilt.score > self.tilt.score:
                excess = counts.log_bound(tilt, self.first) - self.log_error
                dropped = self.first + excess / tilt.score
                needed = min(needed, max(dropped, excess / (tilt.score - self.tilt.score)))
        return _fast_length(max(needed, self.last + 1))

    def tails(self) -> Tails:
        asked, error = self.last - self.first + 1, 5 * exp(self.log_error)
        error += _DOMINANT_ERROR * self.dominant
        if self.grid is None:
            return Tails(np.full(asked, self.dominant), error)
        tilted = self.grid.chances()
        beyond = tilted[self.first :]
        rest = np.cumsum((beyond * np.exp(-self.tilt.score * np.arange(len(beyond))))[::-1])[::-1]
        scale = exp(self.log_scale)
        tails = np.clip(self.dominant + scale * np.maximum(rest[:asked], 0), 0, 1)
        return Tails(tails, error + scale * _rounding(self.grid, tilted))


def _gentlest(counts: Counts, best: Tilt, score: int, log_bound: float) -> Tilt:
    """The least part of the best tilt that brings the bound down to `log_bound`."""
    low, high = 0.0, 1.0
    for _ in range(14):
        part = (low + high) / 2
        enough = counts.log_bound(Tilt(part * best.gap, part * best.score), score) <= log_bound
        low, high = (low, part) if enough else (part, high)
    return Tilt(high * best.gap, high * best.score)


def _rolls_axis(counts: Counts, tilt: Tilt, score: int, log_error: float) -> int:
    """Long enough for each face's counts, and for totals that wrap onto the rolls not to matter."""
    pushes = [push / sqrt(counts.rolls) for push in (0.5, 1.5, 3, 6, 11, 20)]
    needed = max(
        min(
            (counts.log_bound(Tilt(tilt.gap + sign * push, tilt.score), score) - log_error) / push
            for push in pushes
        )
        for sign in (-1, 1)
    )
    spans = map(_span, counts.tilted(tilt, score)[0])
    return _fast_length(max(needed, *(span.stop - span.start for span in spans)))


def _rounding(grid: Transform, tilted: Floats) -> float:
    """An allowance for the floats: raising to the number of faces multiplies their error."""
    products = int(grid.counts.faces.sum()) + 10 * len(grid.weights) + 10
    return _ROUNDING * products * float(np.abs(tilted).sum())


def _span(weights: Floats) -> slice:
    kept = np.flatnonzero(weights > _NEGLIGIBLE_COUNT)
    return slice(int(kept[0]), int(kept[-1]) + 1)


def _phases(turns: NDArray[np.int64], period: int) -> Spectrum:
    phases: Spectrum = np.exp(turns % period * (-2j * np.pi / period))
    return phases


def _fast_length(least: float) -> int:
    """The least even length from here on that has small factors alone."""
    half = max(1, ceil(least / 2))
    odd_parts = (1, 3, 5, 9, 15, 25, 27, 45, 75)
    return 2 * min(odd << (-(-half // odd) - 1).bit_length() for odd in odd_parts)
