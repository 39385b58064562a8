"""Whether lists of numbers are counts or rolls. Counts cluster round their mean; rolls spread."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import inf

from oddsmith.rolls.cells import Face
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import REMOTE
from oddsmith.rolls.weighing.likelihood import as_totals
from oddsmith.rolls.weighing.which_die import best_score, die_of_counts, other_score

# The log odds that a list of this length is a tally. Few people test a die on six rolls.
_SIZES = dict.fromkeys((4, 6, 8, 10, 11, 12), 0.0) | {2: -2.0, 3: -2.0, 20: -1.0, 100: -7.0}
_ODD_SIZE, _WRONG_SIZE = -8.0, -12.0
_LONG_AND_ODD = -24.0
_NEITHER = -4.0  # the log prior of their being neither
_DECISIVE = 12.0
_MOST_LISTS, _LONGEST = 30, 200


def size_weight(size: int, sides: int | None = None) -> float:
    """`sides` is the number of faces, where the die is named."""
    if sides is not None:
        return _WRONG_SIZE if size != sides else 1.0 if size <= 20 else -3.0
    return _SIZES.get(size, _ODD_SIZE if size <= 30 else _LONG_AND_ODD)


def lead_of_counts(
    lists: Sequence[Sequence[int | Fraction | None]],
    options: ReadOptions,
    prior: float,
    pooled: bool = False,
) -> float:
    """The log Bayes factor for each list being a die's tally, against its being that die's rolls.

    If `pooled`, the rolls would all be of one die. Against a hopeless `prior` it is not worked out.
    """
    if prior + _DECISIVE < -REMOTE:
        return 0.0
    wholes = [[n for n in own if isinstance(n, int) and n >= 0] for own in lists[:_MOST_LISTS]]
    written = sum(number is not None for own in lists[:_MOST_LISTS] for number in own)
    if 2 * sum(map(len, wholes)) <= written or max(map(len, wholes)) > _LONGEST:
        return -inf
    wholes = [own for own in wholes if len(own) > 1 and any(own)]
    counts = sum(die_of_counts(own).score for own in wholes)
    counts += as_totals(list(map(sum, wholes)))
    rolls = [[n for own in wholes for n in own]] if pooled and wholes else wholes
    return min(_DECISIVE, counts - sum(_as_rolls(own, options) for own in rolls))


def _as_rolls(numbers: Sequence[int], options: ReadOptions) -> float:
    seen: Counter[Face] = Counter(numbers)
    return max(best_score(seen, [options.die] if options.die else []), other_score(seen) + _NEITHER)
