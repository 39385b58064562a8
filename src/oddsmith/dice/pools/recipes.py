"""The modifiers of a pool. Each only adds a step to its recipe; nothing is worked out here."""

from math import inf
from typing import Any, Literal, Self, TypeVar

from oddsmith.dice.outcomes import Test, as_outcome, as_test
from oddsmith.dice.pools.modifiers import (
    AlikeDice,
    Clamping,
    Exploding,
    Modifier,
    Only,
    Part,
    Ranks,
    Rationed,
    Recipe,
    RerollEnd,
    Rerolling,
    most_dice,
)
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import MODIFIERS
from oddsmith.report.figures import as_fraction, as_whole
from oddsmith.report.words import count_of

AnyPool = TypeVar("AnyPool", bound="Modifiable")


class Modifiable:
    """The half of `Pool` whose methods give another pool."""

    __slots__ = ("_depth", "_recipe")
    _recipe: Recipe
    _depth: int

    def highest(self, count: int = 1) -> Self:
        """Keep so many of the highest dice."""
        return self._ranked("keep", "highest", count)

    def lowest(self, count: int = 1) -> Self:
        """Keep so many of the lowest dice."""
        return self._ranked("keep", "lowest", count)

    def middle(self, count: int = 1) -> Self:
        """Keep the middle dice. If the rest are odd in number, the extra one dropped is low."""
        return self._ranked("keep", "middle", count)

    def drop_highest(self, count: int = 1) -> Self:
        return self._ranked("drop", "highest", count)

    def drop_lowest(self, count: int = 1) -> Self:
        return self._ranked("drop", "lowest", count)

    def keep(self, when: object) -> Self:
        """Keep only the dice that show these faces."""
        return self._then(Only(as_test(when), passing=True))

    def drop(self, when: object) -> Self:
        return self._then(Only(as_test(when), passing=False))

    def reroll(self, when: object, *, once: bool = False, most: int | None = None) -> Self:
        """Roll the dice that show these faces again until they do not, or each only `once`.

        `most` limits the rerolls of the whole pool.
        """
        if most is None:
            return self._then(Rerolling(as_test(when), once))
        return self._then(Rationed(as_test(when), once, as_whole(most, "most", 0), replaces=True))

    def reroll_highest(self, count: int = 1) -> Self:
        return self._then(RerollEnd(True, self._available("reroll", count)))

    def reroll_lowest(self, count: int = 1) -> Self:
        return self._then(RerollEnd(False, self._available("reroll", count)))

    def explode(
        self,
        when: object = None,
        *,
        once: bool = False,
        compound: bool = False,
        penetrate: bool = False,
        most: int | None = None,
    ) -> Self:
        """Roll another die for each that shows these faces, or else its highest, and so on.

        `once` stops after one round, `compound` adds the new roll to the die that exploded,
        `penetrate` takes 1 from each new roll, and `most` limits the new dice of the whole pool.
        """
        if most is None:
            return self._then(Exploding(optional_test(when), once, compound, penetrate))
        if compound or penetrate:
            raise OddsmithError(
                "Explosions with a limit add plain dice: they cannot compound or penetrate."
            )
        return self._then(
            Rationed(optional_test(when), once, as_whole(most, "most", 0), replaces=False)
        )

    def clamp(self, low: object = None, high: object = None) -> Self:
        """Count a die below `low` as `low`, and one above `high` as `high`."""
        least = -inf if low is None else as_outcome(as_fraction(low, "The lowest face allowed"))
        most = inf if high is None else as_outcome(as_fraction(high, "The highest face allowed"))
        if least > most:
            raise OddsmithError(
                f"No face is both at least {quoted(low)} and at most {quoted(high)}."
            )
        return self._then(Clamping(least, most))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Modifiable) and _key(self._recipe) == _key(other._recipe)

    def __hash__(self) -> int:
        return hash(self._recipe)

    def __repr__(self) -> str:
        most = most_dice(self._recipe)
        size = "any number" if most == inf else f"up to {most:,}"
        if not self._recipe.modifiers and all(map(_is_fixed, self._recipe.parts)):
            size = f"{most:,}"
        return f"<Pool of {size}: ask for .sum(), .count() or another answer to get a Die>"

    def _ranked(
        self, verb: Literal["keep", "drop"], end: Literal["highest", "lowest", "middle"], count: int
    ) -> Self:
        return self._then(Ranks(verb, end, self._available(verb, count)))

    def _available(self, verb: str, count: int) -> int:
        if type(count) is not int or count < 0:
            count = as_whole(count, f"The number of dice to {verb}", 0)
        if count > (most := most_dice(self._recipe)):
            raise OddsmithError(
                f"You cannot {verb} {count_of(count, 'die', 'dice')} when only {most:,}"
                f" {'is' if most == 1 else 'are'} rolled or left. Roll more, or {verb} fewer."
            )
        return count

    def _then(self, modifier: Modifier) -> Self:
        MODIFIERS.check(self._depth + 1, "This pool")
        parts, modifiers = self._recipe
        pool = object.__new__(type(self))
        pool._recipe, pool._depth = Recipe(parts, (*modifiers, modifier)), self._depth + 1
        return pool


def modified(pool: AnyPool, modifier: Modifier) -> AnyPool:
    """For a modifier that has no public method."""
    return pool._then(modifier)


def in_runs(parts: list[Part]) -> tuple[Part, ...]:
    """Neighbours that are the same die become one part. The order settles who is rerolled first."""
    runs: list[Part] = []
    for part in parts:
        match runs[-1:], part:
            case [AlikeDice(die, int(before))], AlikeDice(other, int(more)) if die is other or (
                not die.tail and die == other
            ):
                runs[-1] = AlikeDice(die, before + more)
            case _:
                runs.append(part)
    return tuple(runs)


def _is_fixed(part: Part) -> bool:
    return not isinstance(part, Recipe) and isinstance(part.number, int)


def optional_test(when: object) -> Test | None:
    return None if when is None else as_test(when)


def recipe_of(pool: object) -> Recipe:
    if not isinstance(pool, Modifiable):
        raise OddsmithError(
            f"A pool is set against a pool, such as d(6).pool(2), not {quoted(pool)}."
        )
    return pool._recipe


def _key(part: Any) -> object:
    """Tuples of different types can be equal, so each part and modifier is paired with its type."""
    if not isinstance(part, Recipe):
        return type(part), part
    return [_key(inner) for inner in (*part.parts, *part.modifiers)]
