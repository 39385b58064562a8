"""A smaller game with the same solution, in which situations that play alike are one.

In poker with no flushes, the jack of hearts and the jack of spades are such twins. They are found
by colour refinement: sequences keep the same colour while all that they touch is coloured alike.
Colours are 64-bit hashes. A clash would show in the best-response check, which uses the full game.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from oddsmith.engine.linear import ZERO
from oddsmith.games.hidden.sequence_form import Sequences, Viewpoint

Colours = NDArray[np.uint64]
Item = TypeVar("Item")


class Folding(NamedTuple):
    """One player's side of the smaller game, and where each of their sequences went."""

    side: Viewpoint
    places: list[int]

    def unfold(self, folded: Sequence[Item]) -> list[Item]:
        return [folded[place] for place in self.places]

    def share_out(self, totals: Sequence[fmpq]) -> list[fmpq]:
        """Each sequence's equal part of what it and its twins are worth together."""
        twins = Counter(self.places)
        return self.unfold([total / twins[place] for place, total in enumerate(totals)])


def folded(side: Viewpoint) -> tuple[Folding, Folding] | None:
    """The smaller game from this side and from the other, if there are any twins."""
    colours = _colours(side)
    (own, rows), (other, columns) = map(_fold, (side.own, side.other), colours)
    if own.count + other.count == side.own.count + side.other.count:
        return None
    twins, gains = Counter(rows), {}
    for place, sequence in {rows[sequence]: sequence for sequence in side.gains}.items():
        totals: dict[int, fmpq] = defaultdict(lambda: ZERO)
        for reply, gain in side.gains[sequence].items():
            totals[columns[reply]] += gain
        gains[place] = {reply: gain * twins[place] for reply, gain in totals.items()}
    small = Viewpoint(own, other, gains)
    return Folding(small, rows), Folding(small.opposite(), columns)


def _fold(sequences: Sequences, colours: list[int]) -> tuple[Sequences, list[int]]:
    small, places = Sequences(), [0]
    first: dict[int, range] = {}
    for situation, options in sequences.offered.items():
        if (colour := colours[options.start]) not in first:
            first[colour] = small.at(situation, places[sequences.parent[situation]])
        places += first[colour]
    return small, places


def _colours(side: Viewpoint) -> tuple[list[int], list[int]]:
    """Both players' sequences are numbered in one run, this side's first."""
    split = side.own.count
    parent, eldest = (
        np.append(mine, theirs + split)
        for mine, theirs in zip(_family(side.own), _family(side.other), strict=True)
    )
    sizes: dict[object, int] = {}
    entries = [
        (own, split + other, sizes.setdefault((gain.p, gain.q), len(sizes)))
        for own, row in side.gains.items()
        for other, gain in row.items()
    ]
    rows, columns, gains = np.array(entries, np.int64).reshape(-1, 3).T
    near, far = np.append(rows, columns), np.append(columns, rows)
    amounts = _mixed(np.tile(gains, 2).astype(np.uint64))
    ranks = np.arange(len(parent)) - eldest
    ranks[[0, split]] = -1, -2
    colours, count = _mixed(ranks.astype(np.uint64)), 0
    while count < (count := len(np.unique(colours))):
        touching = (
            colours[parent],
            _totals(eldest, colours, len(colours))[eldest],
            _totals(parent, colours, len(colours)),
            _totals(near, _mixed(amounts + colours[far]), len(colours)),
        )
        for neighbours in touching:
            colours = _mixed(_mixed(colours) + neighbours)
    return colours[:split].tolist(), colours[split:].tolist()


def _family(sequences: Sequences) -> NDArray[np.int64]:
    """For each sequence, the one that leads to it; and the first option of its situation."""
    pairs = [(parent, options.start) for parent, options in sequences.forks() for _ in options]
    return np.array([(0, 0), *pairs], np.int64).T


def _totals(places: NDArray[np.int64], colours: Colours, length: int) -> Colours:
    totals = np.zeros(length, np.uint64)
    np.add.at(totals, places, colours)
    return totals


def _mixed(colours: Colours) -> Colours:
    """The SplitMix64 hash."""
    colours = colours + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        colours = (colours ^ (colours >> np.uint64(shift))) * np.uint64(factor)
    return colours
