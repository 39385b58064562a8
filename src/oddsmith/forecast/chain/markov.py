"""A randomizer as a Markov chain whose every move is a hit or a miss, and the chain's shape."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Link = tuple[Fraction, bool, int]  # its chance, whether it hits, and the next state


@dataclass(frozen=True, eq=False)
class HitChain:
    """States are numbered from 0, every one can be reached, and no move has a chance of 0.

    A chain is not `exact` when its chances were rounded from irrational numbers. The `unlisted`
    states are the far end of a ladder, which no float could give the chance of reaching.
    """

    start: Mapping[int, Fraction]
    moves: Sequence[Sequence[Link]]
    exact: bool = True
    unlisted: int = 0
    states: Sequence[Hashable] = ()  # as the randomizer's machine has them

    def __len__(self) -> int:
        return len(self.moves)

    def mirrored(self) -> "HitChain":
        """Hits and misses swapped, so that what is said of losing runs is said of lucky ones."""
        moves = [[(chance, not hit, to) for chance, hit, to in row] for row in self.moves]
        return HitChain(self.start, moves, self.exact)

    @cached_property
    def hits(self) -> csr_array:
        return self._matrix(hitting=True)

    @cached_property
    def misses(self) -> csr_array:
        return self._matrix(hitting=False)

    @cached_property
    def hit_chances(self) -> Floats:
        return np.asarray(self.hits @ np.ones(len(self)))

    def vector(self, chances: Mapping[int, Fraction | float]) -> Floats:
        vector = np.zeros(len(self))
        vector[list(chances)] = [float(chance) for chance in chances.values()]
        return vector

    @cached_property
    def renews(self) -> bool:
        """Whether every hit is a fresh start, as it is for dice and pity timers."""
        landings = {to for row in self.moves for _, hit, to in row if hit}
        return len(landings) == 1 and landings == self.start.keys()

    @cached_property
    def is_ladder(self) -> bool:
        """Whether the state is just the number of misses since the last hit."""
        rows = enumerate(self.moves)
        climbs = all(to == (0 if hit else rung + 1) for rung, row in rows for _, hit, to in row)
        return climbs and list(self.start) == [0]

    @cached_property
    def longest(self) -> int | None:
        """The most misses in a row, or None if misses can go round a loop (Kahn's algorithm)."""
        onward = [[to for _, hit, to in row if not hit] for row in self.moves]
        ways_in = [0] * len(self)
        for to in (to for row in onward for to in row):
            ways_in[to] += 1
        behind = [0] * len(self)
        ready = [state for state, ways in enumerate(ways_in) if not ways]
        for state in ready:
            for to in onward[state]:
                behind[to] = max(behind[to], behind[state] + 1)
                ways_in[to] -= 1
                if not ways_in[to]:
                    ready.append(to)
        return max(behind) + self.unlisted if len(ready) == len(self) else None

    @cached_property
    def phases(self) -> NDArray[np.intp]:
        """Each state's place in a cycle that every move advances by one, such as a deck's.

        Start states are at place 0. With no such cycle, so are all the others.
        """
        depth = dict.fromkeys(self.start, 0)
        queue, period = list(depth), 0
        for state in queue:
            for _, _, to in self.moves[state]:
                if to not in depth:
                    depth[to] = depth[state] + 1
                    queue.append(to)
                period = gcd(period, depth[state] + 1 - depth[to])
        return np.array([depth[state] % period for state in range(len(self))], dtype=np.intp)

    @cached_property
    def hopeful(self) -> NDArray[np.bool_]:
        """The states from which another hit is still possible."""
        sources: list[list[int]] = [[] for _ in self.moves]
        for state, row in enumerate(self.moves):
            for _, _, to in row:
                sources[to].append(state)
        hopeful = [any(hit for _, hit, _ in row) for row in self.moves]
        queue = [state for state, hope in enumerate(hopeful) if hope]
        for state in queue:
            for source in sources[state]:
                if not hopeful[source]:
                    hopeful[source] = True
                    queue.append(source)
        return np.array(hopeful)

    def _matrix(self, hitting: bool) -> csr_array:
        entries = [
            (state, to, float(chance))
            for state, row in enumerate(self.moves)
            for chance, hit, to in row
            if hit == hitting
        ]
        table = np.array(entries).reshape(-1, 3)
        places = table[:, 0].astype(np.intp), table[:, 1].astype(np.intp)
        return csr_array((table[:, 2], places), shape=(len(self), len(self)))
