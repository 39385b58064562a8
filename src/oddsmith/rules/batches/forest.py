"""The trees of a batch of states, grown as its rows meet rolls and choices.

Every row stands at a numbered tip. The first tips are the states themselves.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from oddsmith.rules.batches.columns import Ints
from oddsmith.rules.batches.grouping import grouped, ranges, starts_of
from oddsmith.rules.batches.store import UnfitError
from oddsmith.rules.forks import Fork

Shape = tuple[Fork | None, ...]

LEAF = 0  # the number of the shape that has no fork
_MOST_TIPS = 12_000_000
_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing


class Shapes:
    """Shapes by number: trees in depth-first order, with None for an end."""

    def __init__(self) -> None:
        self.listed: list[Shape] = [(None,)]
        self._numbers = {self.listed[LEAF]: LEAF}
        self._grafted: dict[tuple[int, bytes], int] = {}

    def number(self, shape: Shape) -> int:
        number = self._numbers.setdefault(shape, len(self.listed))
        if number == len(self.listed):
            self.listed.append(shape)
        return number

    def grafted(self, stem: int, twigs: Ints) -> int:
        """The shape made by putting one of these shapes at each end of the stem."""
        key = stem, twigs.tobytes()
        if key not in self._grafted:
            parts = map(self.listed.__getitem__, twigs.tolist())
            pieces = [next(parts) if fork is None else (fork,) for fork in self.listed[stem]]
            self._grafted[key] = self.number(tuple(chain.from_iterable(pieces)))
        return self._grafted[key]


class Growth(NamedTuple):
    """Tips that each grew a shape. Their ends, in order, are the new tips."""

    tips: Ints
    shapes: Ints
    counts: Ints
    new: slice


class Forest:
    def __init__(self, roots: int, shapes: Shapes) -> None:
        self.roots = self.size = roots
        self.shapes = shapes
        self.growths: list[Growth] = []

    def grow(self, tips: Ints, shapes: Ints, counts: Ints) -> Ints:
        """The new tips, when each of these grows a shape with that many ends."""
        first, self.size = self.size, self.size + int(counts.sum())
        if self.size > _MOST_TIPS:
            raise MemoryError
        self.growths.append(Growth(tips, shapes, counts, slice(first, self.size)))
        return np.arange(first, self.size)

    def root_shapes(self) -> Ints:
        shapes = np.full(self.size, LEAF)
        for growth in reversed(self.growths):
            twigs = shapes[growth.new]
            shapes[growth.tips] = self._grafted(growth, twigs) if twigs.any() else growth.shapes
        return shapes[: self.roots]

    def ends(self) -> tuple[Ints, Ints]:
        """How many ends each root has, and each last tip's place among all ends, depth first."""
        counts, places = np.ones(self.size, dtype=np.int64), np.empty(self.size, dtype=np.int64)
        for growth in reversed(self.growths):
            counts[growth.tips] = np.add.reduceat(counts[growth.new], starts_of(growth.counts))
        places[: self.roots] = starts_of(counts[: self.roots])
        for growth in self.growths:
            before = starts_of(counts[growth.new])
            moved = places[growth.tips] - before[starts_of(growth.counts)]
            places[growth.new] = before + np.repeat(moved, growth.counts)
        return counts[: self.roots], places

    def root_of(self) -> Ints:
        """For each tip."""
        roots = np.arange(self.size)
        for growth in self.growths:
            roots[growth.new] = np.repeat(roots[growth.tips], growth.counts)
        return roots

    def _grafted(self, growth: Growth, twigs: Ints) -> Ints:
        starts = starts_of(growth.counts)
        # Tips are grouped by a hash of their twigs, and the groups are then checked.
        mixed = (ranges(np.ones_like(starts), growth.counts) << 32 | twigs).view(np.uint64) * _ODD
        mixed ^= mixed >> np.uint64(29)
        hashes = (np.add.reduceat(mixed * _ODD, starts) >> np.uint64(3)).view(np.int64)
        of_row, examples = grouped([growth.shapes, hashes], len(starts))
        if not np.array_equal(twigs, twigs[ranges(starts[examples][of_row], growth.counts)]):
            raise UnfitError
        columns = (column[examples].tolist() for column in (growth.shapes, starts, growth.counts))
        found = [
            self.shapes.grafted(stem, twigs[start : start + count])
            for stem, start, count in zip(*columns, strict=True)
        ]
        return np.array(found)[of_row]
