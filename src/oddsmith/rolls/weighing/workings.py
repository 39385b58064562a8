"""Whether a column of numbers was worked out from others."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, combinations
from math import log

import numpy as np
from numpy.typing import NDArray

from oddsmith.rolls.reading import PLAUSIBLE

Floats = NDArray[np.float64]  # NaN stands for a cell with no number
Figures = list[int | Fraction]

_NEARLY_ALL = 0.9
_MOST_TERMS = 12
_FEWEST_ROWS = 5
_WAYS_OF_2D6 = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)
_FEWEST_REPEATS = 20


def tally_workings(columns: Mapping[int, Figures], faces: Figures) -> set[int]:
    """The columns of a tally that add up the others, or are steps in a test by hand."""
    if len(columns) < 2 or len(faces) < 4:
        return set()
    sums = [sum(row) for row in zip(*columns.values(), strict=True)]
    worked = {c for c, own in columns.items() if len(columns) > 2 and [2 * n for n in own] == sums}
    worked |= {c for c, own in columns.items() if own == [own[0] * n for n in _WAYS_OF_2D6]}
    for column in list(columns)[:_MOST_TERMS]:
        counts = list(map(Fraction, columns[column]))
        if (expected := sum(counts) / Fraction(len(counts))) < 2:
            continue  # a few marks would match by chance
        gaps = [count - expected for count in counts]
        steps = [gaps, [-gap for gap in gaps], list(map(abs, gaps)), [gap**2 for gap in gaps]]
        steps += [list(accumulate(counts)), [f * n for f, n in zip(faces, counts, strict=True)]]
        later = {c for c, own in columns.items() if c > column and any(own) and own in steps}
        worked |= later
        if later:  # only then is an even column the expected counts, and no die's
            worked |= {c for c, own in columns.items() if c != column and set(own) == {expected}}
    return worked


def roll_workings(
    numbers: Mapping[int, Floats], dice: Sequence[int], good: Sequence[int]
) -> Iterator[int]:
    """The columns that add up two others, as a roll and its modifier do, or that follow from the
    dice to their left. `dice` are those that could be dice, and `good` those that look it."""
    filled = {column: np.nan_to_num(own) for column, own in numbers.items()}
    terms = [column for column in filled if filled[column].any()][:_MOST_TERMS]
    for column in {*terms, *list(filled)[-3:]}:
        known = ~np.isnan(numbers[column])
        if known.sum() < _FEWEST_ROWS:
            continue
        own = filled[column][known]
        pairs = (p for p in combinations(terms, 2) if column not in p and set(p) & set(good))
        worked = [filled[a] + filled[b] for a, b in pairs]
        worked += _from_dice([filled[other] for other in dice if other < column])
        matched = bool(worked) and (np.array(worked)[:, known] == own).mean(1).max() > _NEARLY_ALL
        # A second opinion of each roll differs now and then, where two dice nearly always do.
        agreed = ((filled[other][known] == own).mean() for other in terms if other < column)
        matched = matched or (len(own) > _FEWEST_REPEATS and any(0.85 < a < 1 for a in agreed))
        if matched or any(
            _decides(filled[c][known], own) for c in terms if c in good and c < column
        ):
            yield column


def _from_dice(dice: list[Floats]) -> Iterator[Floats]:
    """What people work out from a throw, which may be of only the first few of these columns."""
    yield from (np.roll(own, 1) for own in dice[:_MOST_TERMS] if own.std() > 0.8)
    if len(dice) > 1:
        sums, lowest = np.cumsum(dice, 0)[1:], np.minimum.accumulate(dice)[1:]
        highest = np.maximum.accumulate(dice)[1:]
        for worked in (sums, lowest, highest, sums - lowest, highest - lowest):
            yield from (*worked[:_MOST_TERMS], worked[-1])
        yield dice[0] * dice[1]


def _decides(rolls: Floats, values: Floats) -> bool:
    """Whether each roll always has the same, coarser value beside it, as under `Is it a six?`."""
    faces = len(set(rolls.tolist()))
    if len(rolls) - faces < _FEWEST_REPEATS or not 1 < len(set(values.tolist())) < faces:
        return False
    return len(set(zip(rolls.tolist(), values.tolist(), strict=True))) == faces


def echoes(numbers: Mapping[int, Floats], weights: Mapping[int, float]) -> dict[int, float]:
    """Dice are independent, so a column that moves with a likelier one was worked out from it.

    The evidence of a correlation r over n rows is -n/2 log(1 - r^2), less an allowance for luck.
    """
    if not numbers:
        return {}
    table = np.array(list(map(_without_outliers, numbers.values())))
    known = (~np.isnan(table)).astype(float)
    gaps = np.nan_to_num(table - np.nansum(table, 1, keepdims=True) / known.sum(1).clip(1)[:, None])
    squares = gaps**2 @ known.T  # over the rows that each pair shares
    shared = (gaps @ gaps.T) ** 2 / (squares * squares.T).clip(1e-9)
    rows = (known @ known.T - 2).clip(0)
    evidence = -rows / 2 * np.log1p(-shared.clip(0, 0.99)) - PLAUSIBLE - log(len(table))
    own = np.array([weights[column] for column in numbers])
    likelier = (own[None, :] > own[:, None] + 0.5) & (own[None, :] > 0)
    return dict(zip(numbers, (2 * evidence.clip(0) * likelier).sum(1).tolist(), strict=True))


def _without_outliers(numbers: Floats) -> Floats:
    """One row of wild values, such as a row of sums, would correlate every column."""
    known = np.sort(numbers[~np.isnan(numbers)])
    edge = -(-len(known) // 20)
    return numbers.clip(known[edge], known[-1 - edge]) if len(known) > 2 else numbers
