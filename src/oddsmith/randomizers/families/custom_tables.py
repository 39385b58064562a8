"""A user's randomizer as tables of whole numbers, which is how streams and exports run it."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain
from math import prod
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.randomizers.definition import Labels, Workings
from oddsmith.randomizers.draw_inputs import Input
from oddsmith.randomizers.families.custom_order import outcome_rank
from oddsmith.randomizers.families.custom_states import StateTable
from oddsmith.randomizers.items import Item, check_names
from oddsmith.randomizers.machine import Machine, Transition, merged
from oddsmith.randomizers.mechanism import Blueprint, Mechanism, Numbers
from oddsmith.randomizers.thresholds import COARSE_SCALE, coarse, whole_odds
from oddsmith.report.words import listing


class Tabled(Mechanism):
    STARTS: int
    START_BELOW: tuple[int, ...]
    FIRST_MOVE: tuple[int, ...]
    MOVE_BELOW: tuple[int, ...]
    MOVE_GIVES: tuple[int, ...]
    MOVE_TO: tuple[int, ...]
    state: int

    def start(self) -> None:
        """Start in the first state whose threshold a random number is below."""
        number = self.below(self.START_BELOW[self.STARTS - 1])
        while number >= self.START_BELOW[self.state]:
            self.state += 1

    def outcome(self, row: int) -> int:
        """Of a row's moves, make the first whose threshold a random number is below."""
        number = self.below(self.MOVE_BELOW[self.FIRST_MOVE[row + 1] - 1])
        move = self.FIRST_MOVE[row]
        while number >= self.MOVE_BELOW[move]:
            move += 1
        self.state = self.MOVE_TO[move]
        return self.MOVE_GIVES[move]


class TabledHits(Tabled):
    def draw(self) -> bool:
        """Each state has a row of moves."""
        return self.outcome(self.state) == 1


class TabledItems(Tabled):
    def draw(self) -> int:
        """Each state has a row of moves."""
        return self.outcome(self.state)


class TabledInputs(Tabled):
    SETTINGS: int
    FIRST_VALUE: tuple[int, ...]
    INPUT_VALUES: tuple[int, ...]

    def place(self, which: int, value: int) -> int:
        """Where a value is among those of one input, by binary search."""
        low = self.FIRST_VALUE[which]
        high = self.FIRST_VALUE[which + 1] - 1
        while low < high:
            middle = (low + high) // 2
            passed = self.INPUT_VALUES[middle] < value
            low = middle + 1 if passed else low
            high = high if passed else middle
        return low


class TabledInputHits(TabledInputs):
    def draw(self, setting: int) -> bool:
        """Each state has a row of moves for each setting of the inputs."""
        return self.outcome(self.state * self.SETTINGS + setting) == 1


class TabledInputItems(TabledInputs):
    def draw(self, setting: int) -> int:
        """Each state has a row of moves for each setting of the inputs."""
        return self.outcome(self.state * self.SETTINGS + setting)


def tabled(table: StateTable, inputs: tuple[Input, ...] = ()) -> Workings:
    starts, rows, exact, words = table
    every_move = list(chain.from_iterable(rows))
    items = _items({move.outcome for move in every_move})
    places = {outcome: place for place, outcome in enumerate(items or (False, True))}
    move_below = (_thresholds([way.chance for way in ways], exact) for ways in rows)
    tables: dict[str, tuple[Any, ...]] = {
        "START_BELOW": _thresholds(starts, exact),
        "FIRST_MOVE": (0, *accumulate(map(len, rows))),
        "MOVE_BELOW": tuple(chain.from_iterable(move_below)),
        "MOVE_GIVES": tuple(places[move.outcome] for move in every_move),
        "MOVE_TO": tuple(move.state for move in every_move),
    }
    if inputs:
        tables["FIRST_VALUE"] = (0, *accumulate(len(one.values) for one in inputs))
        tables["INPUT_VALUES"] = tuple(code for one in inputs for code in one.codes)
    # The tables, and not the function's name or text, decide which saves it can load.
    identity = ";".join(",".join(map(str, numbers)) for numbers in tables.values())
    width = prod(len(one.values) for one in inputs)
    states = len(rows) // width
    kinds = (TabledInputHits, TabledInputItems) if inputs else (TabledHits, TabledItems)
    constants: dict[str, Numbers] = {"STARTS": len(starts), "SETTINGS": width, **tables}
    blueprint = Blueprint(kinds[bool(items)], constants, {"state": states - 1}, inputs=inputs)

    def varied(labels: Labels, settings: Sequence[int]) -> list[Machine]:
        labels = labels or {0: False, 1: True}

        def moves(setting: int, state: int) -> list[Transition]:
            return merged((labels[got], to, p) for got, to, p in rows[state * width + setting])

        first: dict[Hashable, Fraction] = dict(enumerate(starts))
        return [
            Machine(first, partial(moves, setting), states, None, exact=exact, words=words)
            for setting in settings
        ]

    def usual(labels: Labels) -> Machine:
        if inputs:
            raise OddsmithError(
                f"This randomizer needs {listing(one.name for one in inputs)} for each draw, which"
                " cannot be given here. Make another that calls it with the values to use."
            )
        return varied(labels, [0])[0]

    return Workings(blueprint, usual, states, identity, varied, items)


def _items(outcomes: set[Item]) -> tuple[Item, ...]:
    """Numbers in order, and then the rest. True and False alone are hits and misses, not items."""
    if outcomes <= {True, False}:
        return ()
    if all(isinstance(outcome, int) for outcome in outcomes):
        return tuple(sorted(map(int, outcomes)))
    check_names(outcomes, "The randomizer")
    return tuple(sorted(outcomes, key=outcome_rank))


def _thresholds(chances: Sequence[Fraction], exact: bool) -> tuple[int, ...]:
    totals = list(accumulate(chances))
    if not exact:
        totals = [Fraction(coarse(total), COARSE_SCALE) for total in totals]
    return tuple(whole_odds(totals)[0])
