"""The totals of kept dice as polynomials, each packed into one integer."""

from collections.abc import Sequence
from math import lcm

from oddsmith.dice.cost import FEWER, afford, effort
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.polynomials import Exact
from oddsmith.dice.distribution.ways import Ways, with_unknown_tail
from oddsmith.dice.pools import keep_equal as keeps
from oddsmith.dice.pools.face_sweep import MOVE_STEPS, count_in, moves_from, pacing
from oddsmith.dice.pools.lineups import Lineup
from oddsmith.dice.pools.sources import Move, Place, PoolSource
from oddsmith.limits import DICE_BYTES

_JOB = "Keeping these dice"


class Packing:
    """A slot for each total, wide enough once every worth is brought to one denominator."""

    def __init__(self, source: PoolSource, worths: list[Ways], values: list[Exact]) -> None:
        self.source, self.worths, self.base = source, worths, values[0]
        takes = {place.take for place in source.starts}
        self.most = max(takes)
        self.step = polynomials.spacing(values, [0, self.base] if len(takes) > 1 else [0])
        self.width = (values[-1] - self.base) // self.step
        self.low = min(take * self.base for take in takes)
        self.length = (max(take * values[-1] for take in takes) - self.low) // self.step + 1
        self.scale = lcm(*{die.total for die in worths})
        self.bits = source.total.bit_length() + max(self.most, 1) * (self.scale - 1).bit_length()
        self.slot = polynomials.slot_bits(self.bits)

    def by_horner(self, lineup: Lineup) -> Ways:
        ((kind, dice),) = lineup.groups
        size = self.length * self.slot
        steps = len(self.worths) * self.most * 20 * effort(size)
        afford(_JOB, outcomes=self.length, bits=self.bits, steps=steps)
        weights = [kind.shown.weights[face] for face in self.source.faces]
        worths = [polynomials.fast_integer(p << n, size) for p, n in map(self._packed, self.worths)]
        return self._unpacked(keeps.best_of_any(weights, worths, dice, self.most))

    def by_sweep(self, crowds: Sequence[int]) -> Ways:
        source, size = self.source, self.length * self.slot // (4 if crowds else 1)
        rolled = any(len(die.weights) > 1 for die in self.worths)
        each = MOVE_STEPS + effort(size // 6, self.bits // 4) * (30 if rolled else 1)
        steps = 0 if crowds else source.least_moves() * each // 2
        afford(_JOB, outcomes=self.length, bits=self.bits, steps=steps)
        totals = {place: self._start(place, weight) for place, weight in source.starts.items()}
        with pacing(source) as pay:
            for at, die in enumerate(self.worths):
                moves = moves_from(source, at, totals)
                if crowds and (fewest := self.most - crowds[at]):
                    moves = {p: [m for m in moves[p] if m[1].take >= fewest] for p in moves}
                DICE_BYTES.check(len(totals) * size // 8, _JOB, FEWER)
                pay(at, count_in(moves.values()) * each // 2)
                totals = _advance(totals, moves, *self._packed(die))
        return self._unpacked(sum(totals.values()))

    def _unpacked(self, packed: int) -> Ways:
        weights = polynomials.to_weights(polynomials.unpack(packed, self.slot), self.low, self.step)
        return with_unknown_tail(weights, self.source.total * self.scale**self.most)

    def _start(self, place: Place, weight: int) -> int:
        take = place.take
        shift = (take * self.base - self.low) // self.step * self.slot
        packed: int = weight * self.scale ** (self.most - take) << shift
        return polynomials.fast_integer(packed, self.length * self.slot)

    def _packed(self, die: Ways) -> tuple[int, int]:
        """A worth's polynomial from its own lowest value, and how far that is shifted."""
        factor, shift = self.scale // die.total, (die.first - self.base) // self.step * self.slot
        if len(die.weights) == 1:
            return factor * die.weights[die.first], shift
        packed = polynomials.pack(polynomials.to_coefficients(die.weights, self.step), self.slot)
        return polynomials.fast_integer(packed * factor, self.length * self.slot), shift


def _advance(
    totals: dict[Place, int], moves: dict[Place, list[Move]], worth: int, shift: int
) -> dict[Place, int]:
    after: dict[Place, int] = {}
    for place, packed in totals.items():
        for kept, following, weight in moves[place]:
            factor = weight * worth**kept
            term = packed if factor == 1 else packed * factor
            if kept:
                term <<= shift * kept
            after[following] = after[following] + term if following in after else term
    return after
