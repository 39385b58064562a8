"""A randomizer as analyses see it: states, and weighted moves between them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from oddsmith.randomizers.mechanism import Blueprint, Words
from oddsmith.report.words import count_of

Key = TypeVar("Key")


class Transition(NamedTuple):
    outcome: Any
    state: Hashable
    chance: Fraction


def after_misses(state: Words) -> str:
    return f"after {count_of(state[0], 'miss', 'misses')}" if state else "any draw"


@dataclass(frozen=True)
class Machine:
    """States that behave alike may be merged. `size` bounds how many can be reached.

    `shown` is the rate that players are told, and `block` the draws in one pass through a deck.
    When `exact` is false the chances are not quite the ideal: they were solved or rounded
    to 52 bits, or come from an exploding die whose tail was left out. `words` names a state.
    """

    starts: Mapping[Hashable, Fraction]
    moves: Callable[[Any], Sequence[Transition]]
    size: int
    shown: Fraction | None
    block: int | None = None
    exact: bool = True
    words: Callable[[Any], str] = after_misses


def summed(weighted: Iterable[tuple[Key, Fraction]]) -> dict[Key, Fraction]:
    """The total chance of each key, in the order first met."""
    totals: dict[Key, Fraction] = {}
    for key, chance in weighted:
        totals[key] = totals[key] + chance if key in totals else chance
    return totals


def merged(moves: Iterable[tuple[Any, Hashable, Fraction]]) -> list[Transition]:
    """One move for each outcome and next state."""
    totals = summed(((outcome, state), chance) for outcome, state, chance in moves)
    return [Transition(outcome, state, chance) for (outcome, state), chance in totals.items()]


class Follower:
    """Runs a mechanism once for each thing that its one random number can do.

    A run starts with a range that the number lies in. A question that parts of the range would
    answer differently splits it, and leaves the other parts for later runs.
    """

    def __init__(
        self, blueprint: Blueprint, settings: Words | None = None, method: str = "draw"
    ) -> None:
        self.blueprint = blueprint
        self.mechanism = blueprint.build()
        vars(self.mechanism).update(below=self._below, chance=self._chance)
        self.settings = blueprint.usual if settings is None else settings
        self.act = getattr(self.mechanism, method)
        self.waiting: list[tuple[int, int, int]] = []
        self.low, self.high, self.out_of = 0, 1, 1

    def starts(self) -> dict[Words, Fraction]:
        fresh = (0,) * len(self.blueprint.greatest)
        return summed((after, p) for (_, after), p in self._follow(fresh, self.mechanism.start))

    def draws(self, state: Words) -> dict[tuple[int, Words], Fraction]:
        """The chance of each (outcome, next state)."""
        return summed(self._follow(state, lambda: self.act(*self.settings)))

    def _follow(
        self, state: Words, act: Callable[[], Key]
    ) -> Iterator[tuple[tuple[Key, Words], Fraction]]:
        self.waiting = [(0, 1, 1)]
        while self.waiting:
            self.low, self.high, self.out_of = self.waiting.pop()
            self.blueprint.restore(self.mechanism, state)
            outcome = act()
            chance = Fraction(self.high - self.low, self.out_of)
            yield (outcome, self.blueprint.words(self.mechanism)), chance

    def _below(self, bound: int) -> int:
        if self.out_of == 1:
            self.out_of = bound
            self.waiting += [(number, number + 1, bound) for number in range(bound - 1, 0, -1)]
        return self.low

    def _chance(self, hits: int, out_of: int) -> bool:
        if self.out_of == 1:
            self.high = self.out_of = out_of
        if self.low < hits < self.high:
            self.waiting.append((hits, self.high, out_of))
            self.high = hits
        return self.high <= hits


def followed(
    blueprint: Blueprint,
    size: int,
    shown: Fraction | None,
    *,
    exact: bool = True,
    alike: Callable[[Words], Words] = tuple,
    words: Callable[[Any], str] = after_misses,
    settings: Words | None = None,
    method: str = "draw",
) -> Machine:
    """The machine that a mechanism traces out. `alike` picks one of the states that hit alike."""

    def moves(state: Words) -> list[Transition]:
        draws = Follower(blueprint, settings, method).draws(state).items()
        return merged((outcome, alike(after), p) for (outcome, after), p in draws)

    starts: dict[Hashable, Fraction]
    starts = summed((alike(state), p) for state, p in Follower(blueprint).starts().items())
    return Machine(starts, moves, size, shown, exact=exact, words=words)
