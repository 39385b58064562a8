"""What can be done to a pool, as data, so that each answer can choose how to work it out."""

from collections.abc import Callable, Collection, Sequence
from math import inf
from typing import Literal, NamedTuple, TypeAlias, cast

from oddsmith.dice.distribution.arithmetic import need_numbers
from oddsmith.dice.distribution.tails import Bound, Tail
from oddsmith.dice.distribution.ways import Ways, mapped, mapped_in_order, with_tail
from oddsmith.dice.outcomes import Outcome, Test


class Ranks(NamedTuple):
    """Keep or drop dice by their place in order."""

    verb: Literal["keep", "drop"]
    end: Literal["highest", "lowest", "middle"]
    dice: int

    def dropped(self, size: int) -> tuple[int, int]:
        """How many of `size` dice go from the low end, and from the high end."""
        named = min(self.dice, size)
        gone = size - named if self.verb == "keep" else named
        if self.end == "middle":
            return gone - gone // 2, gone // 2
        return (gone, 0) if (self.verb == "keep") == (self.end == "highest") else (0, gone)


class RerollEnd(NamedTuple):
    """Reroll the highest or lowest dice, once."""

    highest: bool
    dice: int


class Picking(NamedTuple):
    """Keep, drop or reroll the places that `choose` gives for the faces, lowest first."""

    choose: Callable[[Sequence[Outcome]], Collection[int]]
    verb: Literal["keep", "drop", "reroll"]


class Only(NamedTuple):
    """Keep the dice whose faces pass the test, or those whose faces fail it."""

    test: Test
    passing: bool

    def keeps(self, face: Outcome) -> bool:
        return bool(self.test(face)) == self.passing


class Rerolling(NamedTuple):
    test: Test
    once: bool


class Exploding(NamedTuple):
    test: Test | None
    once: bool
    compound: bool
    penetrate: bool


class Rationed(NamedTuple):
    """Rerolls, or explosions into new dice, of which the whole pool gets `most` in all."""

    test: Test | None
    once: bool
    most: int
    replaces: bool


class Map(NamedTuple):
    """The function may give dice, which only the front knows how to `apply`."""

    function: Callable[[Outcome], object]
    apply: Callable[[Ways, Callable[[Outcome], object]], Ways]

    def change(self, ways: Ways) -> Ways:
        return self.apply(ways, self.function)


class Clamping(NamedTuple):
    low: Bound = -inf
    high: Bound = inf

    def change(self, ways: Ways) -> Ways:
        need_numbers("Clamping", ways)
        return mapped_in_order(ways, lambda face: min(max(face, self.low), self.high), self)


class SuccessCount(NamedTuple):
    """A success is worth 1 and a failure -1. With no test, every die is a success."""

    success: Test | None
    failure: Test | None

    def change(self, ways: Ways) -> Ways:
        scores = mapped(ways, self._score)
        least = (self.success is None) - (self.failure is not None)
        return with_tail(scores.weights, scores.total, Tail(scores.first, 1, scores.first == least))

    def _score(self, face: Outcome) -> int:
        failed = self.failure is not None and bool(self.failure(face))
        return (self.success is None or bool(self.success(face))) - failed


Change: TypeAlias = Map | Clamping | SuccessCount
EachDie: TypeAlias = (
    Change | Only | Rerolling | Exploding
)  # what one die does, whatever the others show
Modifier: TypeAlias = EachDie | Ranks | RerollEnd | Rationed | Picking


class AlikeDice(NamedTuple):
    die: Ways
    number: int | Ways


class Cards(NamedTuple):
    copies: tuple[tuple[Outcome, int], ...]
    number: int


class Recipe(NamedTuple):
    """A pool: what goes in, and what is then done to it, in order."""

    parts: tuple["Part", ...]
    modifiers: tuple[Modifier, ...] = ()


Part: TypeAlias = AlikeDice | Cards | Recipe


def most_dice(part: Part) -> int | float:
    """The most dice that there can be, which is infinite after an explosion into new dice."""
    if not isinstance(part, Recipe):
        return part.number if isinstance(part.number, int) else cast(int, part.number.span[1])
    most = sum(map(most_dice, part.parts))
    for modifier in part.modifiers:
        match modifier:
            case Ranks(verb, _, dice):
                most = min(most, dice) if verb == "keep" else max(most - dice, 0)
            case Exploding(once=once, compound=False) if most:
                most = 2 * most if once else inf
            case Rationed(most=extra, replaces=False) if most:
                most += extra
    return most


def has_endless_faces(part: Part) -> bool:
    """Whether a single die can run to any value."""
    if not isinstance(part, Recipe):
        return isinstance(part, AlikeDice) and part.die.tail is not None
    compounds = (isinstance(m, Exploding) and m.compound and not m.once for m in part.modifiers)
    return any(compounds) or any(map(has_endless_faces, part.parts))
