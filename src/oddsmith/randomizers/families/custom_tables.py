"""A user's randomizer as tables of whole numbers, which is how streams and exports run it."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, chain
from typing import Any

from oddsmith.randomizers.definition import Workings
from oddsmith.randomizers.families.custom_states import StateTable
from oddsmith.randomizers.machine import Machine
from oddsmith.randomizers.mechanism import Blueprint, Mechanism
from oddsmith.randomizers.thresholds import COARSE_SCALE, coarse, whole_odds


class Tabled(Mechanism):
    STARTS: int
    START_BELOW: tuple[int, ...]
    FIRST_MOVE: tuple[int, ...]
    MOVE_BELOW: tuple[int, ...]
    MOVE_HITS: tuple[int, ...]
    MOVE_TO: tuple[int, ...]
    state: int

    def start(self) -> None:
        """Start in the first state whose threshold a random number is below."""
        number = self.below(self.START_BELOW[self.STARTS - 1])
        while number >= self.START_BELOW[self.state]:
            self.state += 1

    def draw(self) -> bool:
        """Of this state's moves, make the first whose threshold a random number is below."""
        number = self.below(self.MOVE_BELOW[self.FIRST_MOVE[self.state + 1] - 1])
        move = self.FIRST_MOVE[self.state]
        while number >= self.MOVE_BELOW[move]:
            move += 1
        self.state = self.MOVE_TO[move]
        return self.MOVE_HITS[move] == 1


def tabled(explored: StateTable) -> Workings:
    starts, moves, exact = explored
    every_move = list(chain.from_iterable(moves))
    move_below = (_thresholds([way.chance for way in ways], exact) for ways in moves)
    tables: dict[str, tuple[Any, ...]] = {
        "START_BELOW": _thresholds(starts, exact),
        "FIRST_MOVE": (0, *accumulate(map(len, moves))),
        "MOVE_BELOW": tuple(chain.from_iterable(move_below)),
        "MOVE_HITS": tuple(int(move.outcome) for move in every_move),
        "MOVE_TO": tuple(move.state for move in every_move),
    }
    blueprint = Blueprint(Tabled, {"STARTS": len(starts), **tables}, {"state": len(moves) - 1})
    machine = Machine(dict(enumerate(starts)), moves.__getitem__, len(moves), None, exact=exact)
    # The tables, and not the function's name or text, decide which saves it can load.
    identity = ";".join(",".join(map(str, table)) for table in tables.values())
    return Workings(blueprint, lambda _: machine, len(moves), identity)


def _thresholds(chances: Sequence[Fraction], exact: bool) -> tuple[int, ...]:
    totals = list(accumulate(chances))
    if not exact:
        totals = [Fraction(coarse(total), COARSE_SCALE) for total in totals]
    return tuple(whole_odds(totals)[0])
