"""A pool seen one face at a time: how many dice can show it, and in how many ways.

This is the sweep of Liu, "Icepool: Efficient Computation of Dice Pool Probabilities" (AIIDE 2022).
Here dice merge as soon as the faces left to them are alike, so that a d6 and a d8 are one kind
from the 6 downwards, and all the rolls that fill the last kept place are counted by subtraction.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, product
from math import comb, lcm, prod
from typing import Any, Protocol, TypeAlias

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.outcomes import Outcome, ordered
from oddsmith.dice.pools.lineups import DieKind, Mix

# How many kept dice show the face, the place that this leads to, and its weight.
Move: TypeAlias = tuple[Any, Any, int]


class Place:
    """The dice of each kind still to be placed, and how many are to be passed over and then kept.

    A source makes each place only once, so that places are told apart by identity, which is fast.
    """

    __slots__ = ("left", "skip", "take")

    def __init__(self, left: tuple[int, ...], skip: int, take: int) -> None:
        self.left, self.skip, self.take = left, skip, take


_START_STEPS = 600  # what it takes to find the place where one line-up starts
DONE = Place((), 0, 0)


class FaceSource(Protocol):
    faces: Sequence[Outcome]
    starts: dict[Any, int]
    total: int

    def moves(self, at: int, place: Any) -> list[Move]: ...


def faces_of(*mixes: Mix, lowest_first: bool = False) -> list[Outcome]:
    dice = {id(k.shown): k.shown for mix in mixes for lineup in mix for k, _ in lineup.groups}
    faces = ordered({face: None for die in dice.values() for face in die.weights})
    return faces if lowest_first else faces[::-1]


class PoolSource:
    def __init__(self, mix: Mix, faces: Sequence[Outcome], *, lowest_first: bool = False) -> None:
        self.faces = faces
        self._kinds = list({kind: None for lineup in mix for kind, _ in lineup.groups})
        afford("This pool", steps=10 * len(faces) * len(self._kinds) + _START_STEPS * len(mix))
        self._weights = [[k.shown.weights.get(face, 0) for face in faces] for k in self._kinds]
        self._rest = [[*accumulate(row[::-1], initial=0)][::-1] for row in self._weights]
        self._twins = _twins(self._kinds, self._weights)
        self._most = max(lineup.kept + lineup.low + lineup.high for lineup in mix)
        self._places: dict[tuple[tuple[int, ...], int, int], Place] = {}
        self._facing = -1
        self._look: object = None
        self._known: dict[Place, list[Move]] = {}
        self._free: dict[Place, int] = {}
        self.starts: dict[Place, int] = {}
        self.total = self._start(mix, lowest_first)

    def moves(self, at: int, place: Place) -> list[Move]:
        if place is DONE:
            return [(0, DONE, 1)]
        if at != self._facing:
            self._turn_to(at)
        if (moves := self._known.get(place)) is None:
            moves = self._known[place] = self._new_moves(at, place)
        if place.skip + place.take == sum(place.left):
            return moves
        filling = self.free(at, place.left)
        for _, after, weight in moves:
            if after not in self._free:
                self._free[after] = self.free(at + 1, after.left)
            filling -= weight * self._free[after]
        return [*moves, (place.take, DONE, filling)] if filling else moves

    def free(self, at: int, left: tuple[int, ...]) -> int:
        """The ways for these dice to fall anywhere from this face on."""
        ways = 1
        for kind, rest, count in zip(self._kinds, self._rest, left, strict=False):
            if count:
                ways *= kind.draws(rest[at], count)
        return ways

    def keeping(self, left: tuple[int, ...], skip: int, take: int) -> tuple[Place, int]:
        """A place to start from, and the weight of the dice there that will never be looked at."""
        return (self._place(left, skip, take), 1) if take else (DONE, self.free(0, left))

    def least_moves(self) -> int:
        """Roughly the fewest moves in a whole sweep, for refusing one before it starts."""
        reach = max(place.skip + place.take for place in self.starts)
        return reach + (max([2, *self._sides()]) - 2) * reach * reach // 2

    def least_rolls(self) -> int:
        """No more than the number of different rolls that can be kept."""
        return max(
            comb(max(count - sum(place.left) + place.take, 0) + faces - 1, faces - 1)
            for place in self.starts
            for count, faces in [(0, 1), *zip(place.left, self._sides(), strict=False)]
        )

    def _sides(self) -> list[int]:
        """For each kind of die; cards count as one side, since they run out."""
        return [1 if kind.deck else len(kind.shown.weights) for kind in self._kinds]

    def _start(self, mix: Mix, lowest_first: bool) -> int:
        cases = []
        sizes = [kind.shown.total for kind in self._kinds]
        for lineup, chance in mix.items():
            counts = dict(lineup.groups)
            left = tuple([counts.get(kind, 0) for kind in self._kinds])
            bits = sum(n * (size - 1).bit_length() for n, size in zip(left, sizes, strict=True))
            afford("This pool", bits=bits, steps=effort(bits, bits // 8))
            rolls = prod(map(DieKind.draws, self._kinds, sizes, left))
            skip = lineup.low if lowest_first else lineup.high
            place, gain = self.keeping(self._merged(0, left), skip, lineup.kept)
            cases.append((place, gain * chance.numerator, chance.denominator * rolls))
        total = lcm(*{out_of for _, _, out_of in cases})
        for place, share, out_of in cases:
            self.starts[place] = self.starts.get(place, 0) + share * (total // out_of)
        return total

    def _turn_to(self, at: int) -> None:
        """The moves found for the last face are kept if this one looks the same to every kind."""
        ends = [
            min(rest[at + 1], self._most if kind.deck else 1)
            for kind, rest in zip(self._kinds, self._rest, strict=True)
        ]
        look = [row[at] for row in self._weights], ends, self._twins[at + 1 : at + 2]
        if look != self._look:
            self._known = {}
        self._facing, self._look, self._free = at, look, {}

    def _new_moves(self, at: int, place: Place) -> list[Move]:
        """If some dice will be dropped, the move that fills the last kept place is left out."""
        left, skip, take = place.left, place.skip, place.take
        most = skip + take - (skip + take < sum(left))
        moves: dict[Place, int] = {}
        for shown, rest, weight in self._showings(at, left, most):
            passed = min(shown, skip)
            after = self._place(self._merged(at + 1, rest), skip - passed, take + passed - shown)
            moves[after] = moves.get(after, 0) + weight
        return [(take - after.take, after, weight) for after, weight in moves.items()]

    def _place(self, left: tuple[int, ...], skip: int, take: int) -> Place:
        if not take:
            return DONE
        if (place := self._places.get((left, skip, take))) is None:
            place = self._places[left, skip, take] = Place(left, skip, take)
        return place

    def _showings(
        self, at: int, left: tuple[int, ...], most: int
    ) -> list[tuple[int, tuple[int, ...], int]]:
        """Each way for up to `most` dice to show this face: how many, those left, the weight."""
        found = [(0, left, 1)]
        for k, count in enumerate(left):
            if not count or not (weight := self._weights[k][at]):
                continue
            rest, top = self._rest[k][at + 1], min(count, most)
            if self._kinds[k].deck:
                counts = range(max(count - rest, 0), min(top, weight) + 1)
                options = [(c, comb(weight, c)) for c in counts]
            else:
                counts = range(0 if rest else count, top + 1)
                options = [(c, comb(count, c) * weight**c) for c in counts]
            if len(found) > 1000:
                afford("This pool", outcomes=len(found) * len(options))
            found = [
                (shown + c, (*others[:k], count - c, *others[k + 1 :]), ways * more)
                for shown, others, ways in found
                for c, more in options
                if shown + c <= most
            ]
        return found

    def _merged(self, at: int, left: tuple[int, ...]) -> tuple[int, ...]:
        if len(left) < 2:
            return left
        merged = [0] * len(left)
        for twin, count in zip(self._twins[at], left, strict=True):
            merged[twin] += count
        return tuple(merged)


def _twins(kinds: list[DieKind], weights: list[list[int]]) -> list[list[int]]:
    """At each face, for each kind, the first kind with the same weights from there on."""
    if len(kinds) < 2:
        return []
    twins = [_firsts([kind.deck and (kind.deck, at) for at, kind in enumerate(kinds)])]
    for column in reversed(list(zip(*weights, strict=True))):
        twins.append(_firsts(zip(twins[-1], column, strict=True)))
    return twins[::-1]


def _firsts(keys: Iterable[Hashable]) -> list[int]:
    seen: dict[Hashable, int] = {}
    return [seen.setdefault(key, at) for at, key in enumerate(keys)]


class Together:
    """Independent pools in one sweep. A move's count is a tuple, with one for each pool."""

    def __init__(self, sources: Sequence[PoolSource]) -> None:
        self.faces = sources[0].faces
        self.total = prod(source.total for source in sources)
        afford("These pools", outcomes=prod(len(source.starts) for source in sources))
        self.starts = {
            tuple(place for place, _ in starts): prod(weight for _, weight in starts)
            for starts in product(*(source.starts.items() for source in sources))
        }
        self._sources = sources
        self._known: dict[tuple[int, int, Place], list[Move]] = {}

    def moves(self, at: int, place: tuple[Place, ...]) -> list[Move]:
        found: list[Move] = [((), (), 1)]
        for which, own in enumerate(place):
            if (key := (which, at, own)) not in self._known:
                self._known[key] = self._sources[which].moves(at, own)
            found = [
                ((*counts, count), (*places, after), ways * more)
                for counts, places, ways in found
                for count, after, more in self._known[key]
            ]
        return found


class DealSource:
    """Several hands from one deck. A place is the room left in each hand."""

    def __init__(self, copies: Sequence[tuple[Outcome, int]], sizes: tuple[int, ...]) -> None:
        self.faces: Sequence[Outcome] = [card for card, _ in copies]
        self._copies = [count for _, count in copies]
        self._rest = [*accumulate(self._copies[::-1], initial=0)][::-1]
        afford("This deal", bits=sum(sizes) * self._rest[0].bit_length())
        self.starts = {sizes: 1}
        undealt = accumulate(sizes, int.__sub__, initial=self._rest[0])
        self.total = prod(map(comb, undealt, sizes))

    def moves(self, at: int, place: tuple[int, ...]) -> list[Move]:
        copies = self._copies[at]
        found: list[Move] = [((), (), 1)]
        for room in place:
            afford("This deal", outcomes=len(found))
            found = [
                ((*counts, c), (*rooms, room - c), ways * comb(copies - sum(counts), c))
                for counts, rooms, ways in found
                for c in range(min(room, copies - sum(counts)) + 1)
            ]
        return [move for move in found if sum(move[1]) <= self._rest[at + 1]]
