"""The search for the fewest changes that bring every team into a band.

A combination is a row of numbers, one for each dial: the place of its value. Combinations are tried
by their number of changes, fewest first, so the first that fit are the smallest. Where there are
too many with that number, only those one change on from the best so far are tried (beam search).
"""

from collections.abc import Sequence
from math import prod
from typing import Protocol

import numpy as np

from oddsmith.engine.backup import Places
from oddsmith.engine.model import Floats
from oddsmith.limits import FIT_SETTINGS

UNWRITTEN = -1  # a dial whose value as written is not among those tried

_BEAMS = (1000, 100, 10, 3, 1)


class Scorer(Protocol):
    def misses(self, rows: Places) -> Floats:
        """How far each combination is from the band: 0 inside it, infinite if it has no answer."""

    def affords(self, rows: Places, share: float) -> bool:
        """Whether their races would take no more than this share of the work left."""


def search(sizes: Sequence[int], written: Sequence[int], scorer: Scorer) -> tuple[Places, bool]:
    """The combinations weighed, and whether no better one can have been missed."""
    base = np.array(written, np.intp)
    weighed: list[Places] = []
    is_whole, best = True, np.where(base == UNWRITTEN, np.array(sizes) // 2, base)[None]
    for changes in range(int((base != UNWRITTEN).sum()) + 1):
        rows = _all_with(changes, sizes, written)
        if rows is None or not (len(rows) == 1 or scorer.affords(rows, 0.5)):
            is_whole = False
            rows = _promising(best, changes, sizes, base, scorer)
        if not len(rows):
            break
        weighed.append(rows)
        misses = scorer.misses(rows)
        if not misses.min():
            break
        best = rows[np.argsort(misses, kind="stable")[: _BEAMS[0]]]
    return np.concatenate(weighed or [best]), is_whole


def _all_with(changes: int, sizes: Sequence[int], written: Sequence[int]) -> Places | None:
    """Every combination with this many changes that could have been left. None if too many."""
    free = [size for size, at in zip(sizes, written, strict=True) if at != UNWRITTEN]
    ways = [prod(sizes) // prod(free)] + [0] * changes
    for size in free:
        ways = [same + (size - 1) * fewer for same, fewer in zip(ways, [0, *ways], strict=False)]
    if ways[-1] > FIT_SETTINGS.value:
        return None
    rows, made, left = np.zeros((1, 0), np.intp), np.zeros(1, np.intp), len(free)
    for size, at in zip(sizes, written, strict=True):
        left -= at != UNWRITTEN
        made = made[:, None] + ((np.arange(size) != at) & (at != UNWRITTEN))
        row, value = np.nonzero((made <= changes) & (made + left >= changes))
        rows, made = np.column_stack([rows[row], value]), made[row, value]
    return rows


def _promising(
    best: Places, changes: int, sizes: Sequence[int], base: Places, scorer: Scorer
) -> Places:
    """The neighbours of the best so far, and then of the best of those while they improve."""
    found, least = np.zeros((0, len(sizes)), np.intp), np.inf
    while True:
        for width in _BEAMS:
            rows = _neighbours(best[:width], sizes)
            rows = rows[((rows != base) & (base != UNWRITTEN)).sum(axis=1) == changes]
            if scorer.affords(rows, 1 if width == 1 else 0.2):
                break
        else:
            return found
        found = np.unique(np.concatenate([found, rows]), axis=0)
        if not len(found) or not 0 < (misses := scorer.misses(found)).min() < least:
            return found
        best, least = found[np.argsort(misses, kind="stable")], misses.min()


def _neighbours(rows: Places, sizes: Sequence[int]) -> Places:
    """These combinations, and those that differ from one of them in one dial."""
    turned = []
    for dial, size in enumerate(sizes):
        turned.append(rows.repeat(size, axis=0))
        turned[-1][:, dial] = np.tile(np.arange(size), len(rows))
    return np.concatenate(turned)
