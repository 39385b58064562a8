"""Finds the rows that are alike, as a database's GROUP BY does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.rules.batches.columns import Ints

_ROOM = 2**62


class Groups(NamedTuple):
    of_row: Ints
    examples: Ints  # a row of each group


def grouped(arrays: Sequence[Ints], size: int) -> Groups:
    """Rows are in one group when they agree in every array."""
    keys, span = np.zeros(size, dtype=np.int64), 1
    for array in arrays:
        low = int(array.min())
        digits, width = array - low if low else array, int(array.max()) - low + 1
        if width == 1:
            continue
        is_sparse = width > 256 and _fits_a_table(width, size)
        if width * size > _ROOM or (is_sparse and not _fits_a_table(span * width, size)):
            digits, width = _renumbered(digits, width)
        if span * width > _ROOM:
            keys, span = _renumbered(keys, span)
        keys *= width
        keys += digits
        span *= width
    return _by_key(keys, span)


def _fits_a_table(span: int, size: int) -> bool:
    return span <= 4 * size + 4096


def _renumbered(keys: Ints, span: int) -> tuple[Ints, int]:
    groups = _by_key(keys, span)
    return groups.of_row, len(groups.examples)


def _by_key(keys: Ints, span: int) -> Groups:
    size = len(keys)
    if span == 1:
        return Groups(keys, np.zeros(1, dtype=np.intp))
    if _fits_a_table(span, size):
        table = np.full(span, -1)
        table[keys] = np.arange(size)
        used = np.flatnonzero(table >= 0)
        examples = table[used]
        table[used] = np.arange(len(used))
        return Groups(table[keys], examples)
    if span << (bits := size.bit_length()) > _ROOM:
        _, examples, of_row = np.unique(keys, return_index=True, return_inverse=True)
        return Groups(of_row, examples)
    # Sorting keys with their rows in the low bits is several times quicker than argsort.
    packed = keys << bits
    packed |= np.arange(size)
    packed.sort()
    rows, ordered = packed & ((1 << bits) - 1), packed >> bits
    is_new = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    of_row = np.empty(size, dtype=np.intp)
    of_row[rows] = np.cumsum(is_new) - 1
    return Groups(of_row, rows[is_new])


def starts_of(lengths: Ints) -> Ints:
    """Where each run of these lengths starts, when they are laid end to end."""
    starts: Ints = np.cumsum(lengths) - lengths
    return starts


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`start, start + 1, ...` for each start and length, end to end."""
    spread = np.repeat(starts - starts_of(lengths), lengths)
    spread += np.arange(len(spread))
    return spread
