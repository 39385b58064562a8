"""A randomizer as a forecast sees it: states, and weighted moves between them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from oddsmith.randomizers.mechanism import Blueprint, Words

Key = TypeVar("Key")


class Transition(NamedTuple):
    outcome: Any
    state: Hashable
    chance: Fraction


@dataclass(frozen=True)
class Machine:
    """States that hit alike may be merged. `size` bounds how many can be reached.

    `shown` is the rate that players are told, and `block` the draws in one pass through a deck.
    When `exact` is false the chances are not quite the ideal: they were solved or rounded
    to 52 bits, or come from an exploding die whose tail was left out.
    """

    starts: Mapping[Hashable, Fraction]
    moves: Callable[[Any], Sequence[Transition]]
    size: int
    shown: Fraction | None
    block: int | None = None
    exact: bool = True


def summed(weighted: Iterable[tuple[Key, Fraction]]) -> dict[Key, Fraction]:
    """The total chance of each key, in the order first met."""
    totals: dict[Key, Fraction] = {}
    for key, chance in weighted:
        totals[key] = totals[key] + chance if key in totals else chance
    return totals


class Follower:
    """Runs a mechanism once for each thing that its one random number can do."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.mechanism = blueprint.build()
        vars(self.mechanism).update(below=self._below, chance=self._chance)
        self.ways: list[tuple[int, Fraction]] = []
        self.way = 0

    def starts(self) -> dict[Words, Fraction]:
        fresh = (0,) * len(self.blueprint.greatest)
        return summed((after, p) for (_, after), p in self._follow(fresh, self.mechanism.start))

    def draws(self, state: Words) -> dict[tuple[int, Words], Fraction]:
        """The chance of each (outcome, next state)."""
        return summed(self._follow(state, lambda: self.mechanism.draw(*self.blueprint.usual)))

    def _follow(
        self, state: Words, act: Callable[[], Key]
    ) -> Iterator[tuple[tuple[Key, Words], Fraction]]:
        self.ways, self.way = [(0, Fraction(1))], 0
        while self.way < len(self.ways):
            self.blueprint.restore(self.mechanism, state)
            outcome = act()
            yield (outcome, self.blueprint.words(self.mechanism)), self.ways[self.way][1]
            self.way += 1

    def _below(self, bound: int) -> int:
        if self.way == 0:
            self.ways = [(number, Fraction(1, bound)) for number in range(bound)]
        return self.ways[self.way][0]

    def _chance(self, hits: int, out_of: int) -> int:
        if self.way == 0:
            p = Fraction(min(hits, out_of), out_of)
            self.ways = [way for way in [(True, p), (False, 1 - p)] if way[1]]
        return self.ways[self.way][0]


def followed(
    blueprint: Blueprint,
    size: int,
    shown: Fraction,
    *,
    exact: bool = True,
    alike: Callable[[Words], Words] = tuple,
) -> Machine:
    """The machine that a mechanism traces out. `alike` picks one of the states that hit alike."""

    def moves(state: Words) -> list[Transition]:
        draws = Follower(blueprint).draws(state).items()
        merged = summed(((bool(hit), alike(after)), p) for (hit, after), p in draws)
        return [Transition(hit, after, p) for (hit, after), p in merged.items()]

    starts: dict[Hashable, Fraction]
    starts = summed((alike(state), p) for state, p in Follower(blueprint).starts().items())
    return Machine(starts, moves, size, shown, exact=exact)
