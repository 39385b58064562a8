"""From samples to verdicts, with the dice corrected together."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from oddsmith.fairness.holm import Chance, holm, rejects
from oddsmith.fairness.impact import impact_of
from oddsmith.fairness.intervals import (
    FaceCount,
    chances_of,
    faces_of,
    interval,
    questions,
    rolls_to_settle,
    shares_of,
)
from oddsmith.fairness.order import Pattern, patterns_in
from oddsmith.fairness.samples import DieSample
from oddsmith.fairness.tails.approximate import plain_curve
from oddsmith.fairness.tails.choice import Effort, TailChance, tail
from oddsmith.fairness.verdicts import Verdict, as_sse, sse_limit, table_limit, word_for
from oddsmith.report.progress import progress

_EVERYDAY_ROLLS = 10_000  # up to here a die with equal faces is always worth the wait
# The further out a tail, the more its digits cost. Past this one they can change no verdict.
_PLAINLY_LOADED = 1e-12
_QUICK_CELLS = 60_000_000


def judge(
    samples: Sequence[DieSample], alpha: Fraction, tolerance: Fraction, *, exact: bool, seed: int
) -> tuple[Verdict, ...]:
    tails = _tails(samples, alpha, exact, seed)
    adjusted = holm([found.chance for found in tails])
    orders = _orders(samples, alpha)
    # P-values too small to tell apart are ranked by how far the dice strayed.
    ranking = sorted(range(len(samples)), key=lambda i: (tails[i].chance, -samples[i].chi_square))
    ranks = {place: rank for rank, place in enumerate(ranking, 1)}
    return tuple(
        _verdict(sample, tails[i], adjusted[i], orders[i], ranks[i], alpha, tolerance, seed)
        for i, sample in enumerate(samples)
    )


def _tails(
    samples: Sequence[DieSample], alpha: Fraction, exact: bool, seed: int
) -> list[TailChance]:
    def p_value(sample: DieSample) -> TailChance:
        experiment = sample.experiment
        if not exact and plain_curve(experiment, sample.reached) < _PLAINLY_LOADED:
            quick = tail(experiment, sample.reached, Effort(_QUICK_CELLS, seed=seed))
            if quick.chance + quick.error < min(_PLAINLY_LOADED, float(alpha) / len(samples)):
                return quick
        utmost = exact or (len(experiment.kinds) == 1 and sample.rolls <= _EVERYDAY_ROLLS)
        effort = Effort.utmost(fractions=exact, seed=seed) if utmost else Effort(seed=seed)
        return tail(experiment, sample.reached, effort)

    if len(samples) == 1:
        return [p_value(samples[0])]
    tails: list[TailChance] = []
    with progress("Testing dice", len(samples)) as reached:
        for sample in samples:
            tails.append(p_value(sample))
            reached(len(tails))
    return tails


def _orders(samples: Sequence[DieSample], alpha: Fraction) -> list[tuple[Pattern, ...] | None]:
    """The order tests of all the dice, corrected together and apart from the verdicts."""
    found = [
        patterns_in(s.order, s.counts) if s.order is not None and s.counts else None
        for s in samples
    ]
    adjusted = iter(holm([pattern.p_value for patterns in found for pattern in patterns or ()]))

    def corrected(pattern: Pattern) -> Pattern:
        p_value = float(next(adjusted))
        return replace(pattern, p_adjusted=p_value, found=rejects(p_value, alpha))

    return [None if patterns is None else tuple(map(corrected, patterns)) for patterns in found]


def _verdict(
    sample: DieSample,
    found: TailChance,
    adjusted: Chance,
    order: tuple[Pattern, ...] | None,
    rank: int,
    alpha: Fraction,
    tolerance: Fraction,
    seed: int,
) -> Verdict:
    die, counts = sample.die, sample.counts
    faces, shares = _faces(sample, alpha)
    word = word_for(rejects(adjusted, alpha), shares, tolerance)
    return Verdict(
        name=sample.name,
        die=sample.die_name,
        rolls=sample.rolls,
        counts=counts,
        chi_square=sample.chi_square,
        chi_square_limit=table_limit(len(die.weights), alpha),
        sse=as_sse(sample.chi_square, die, sample.rolls),
        sse_limit=sse_limit(die, sample.rolls, alpha),
        p_value=found.chance,
        p_adjusted=adjusted,
        p_error=found.error,
        exact=found.exact,
        method=found.method,
        seed=seed if found.method == "simulated" else None,
        verdict=word,
        rank=rank,
        alpha=alpha,
        tolerance=tolerance,
        least_share=shares[0],
        most_share=shares[1],
        more_rolls=_more_rolls(sample, alpha, tolerance) if word == "undecided" else None,
        faces=faces,
        impact=impact_of(die, counts, alpha) if counts else None,
        order=order,
        honest=die,
    )


def _faces(sample: DieSample, alpha: Fraction) -> tuple[tuple[FaceCount, ...], tuple[float, float]]:
    """Each face's interval, and the extremes among them. A bare total gives the extremes alone."""
    sides = len(sample.die.weights)
    risk = float(alpha) / questions(sides)
    lows, highs = interval(sample.counts or sample.extreme_counts(), sample.rolls, risk)
    if sample.counts is None:
        return (), (float(lows[0]) * sides, float(highs[1]) * sides)
    faces = faces_of(sample.die, sample.counts, (lows, highs))
    return faces, shares_of(faces)


def _more_rolls(sample: DieSample, alpha: Fraction, tolerance: Fraction) -> int:
    chances = chances_of(sample.die)
    counts = np.array(sample.counts) if sample.counts else sample.rolls * chances
    return rolls_to_settle(chances, counts, alpha, tolerance)
