"""The pool: dice or cards looked at together. Modifiers are noted, and worked out when asked."""

from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import Any, Literal, NoReturn

from oddsmith.dice.cost import one_budget
from oddsmith.dice.die import NOT_SUMMED, Die, die_of, ways_of
from oddsmith.dice.distribution.sums import check_counts
from oddsmith.dice.distribution.ways import in_order, with_unknown_tail
from oddsmith.dice.faces import as_change, listed_items
from oddsmith.dice.outcomes import Outcome, Test, as_outcome, as_test
from oddsmith.dice.pools import patterns
from oddsmith.dice.pools.apply_modifiers import arranged
from oddsmith.dice.pools.face_sweep import Step, afford_sweep, kept_rolls, sweep
from oddsmith.dice.pools.modifiers import (
    Clamp,
    Dice,
    Explode,
    Map,
    Modifier,
    Only,
    Part,
    Ranks,
    Rationed,
    Recipe,
    Reroll,
    RerollEnd,
    Score,
    most_dice,
)
from oddsmith.dice.pools.sources import PoolSource, Source, Together, faces_of
from oddsmith.dice.pools.totals import total
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import MODIFIERS
from oddsmith.report.figures import as_fraction, as_whole
from oddsmith.report.words import count_of


class Pool:
    """Dice rolled together: a list of dice and pools, or a mapping from each die to its number.

    Each modifier gives a new pool, and they apply in the order written. Wherever a method takes
    `when`, that is a face, a list of faces, or a function that tests a face.
    """

    __slots__ = ("_depth", "_recipe")
    _recipe: Recipe
    _depth: int

    def __init__(self, dice: "Iterable[Die | Pool] | Mapping[Die, int | Die]") -> None:
        parts: list[Part] = []
        self._depth = 0
        for item, count in listed_items(dice, "Pool([d(6), d(8)]) or Pool({d(6): 2, d(8): 1})"):
            if not isinstance(item, Pool):
                parts.append(_dice(item, count))
                continue
            if isinstance(dice, Mapping):
                raise OddsmithError("Join pools in a list, as in Pool([a, b]), or with a + b.")
            own = item._recipe
            parts += [own] if own.modifiers else own.parts
            self._depth = max(self._depth, item._depth)
        self._recipe = Recipe(_in_runs(parts))

    def highest(self, count: int = 1) -> "Pool":
        """Keep so many of the highest dice."""
        return self._ranked("keep", "highest", count)

    def lowest(self, count: int = 1) -> "Pool":
        """Keep so many of the lowest dice."""
        return self._ranked("keep", "lowest", count)

    def middle(self, count: int = 1) -> "Pool":
        """Keep the middle dice. If the rest are odd in number, the extra one dropped is low."""
        return self._ranked("keep", "middle", count)

    def drop_highest(self, count: int = 1) -> "Pool":
        return self._ranked("drop", "highest", count)

    def drop_lowest(self, count: int = 1) -> "Pool":
        return self._ranked("drop", "lowest", count)

    def keep(self, when: object) -> "Pool":
        """Keep only the dice that show these faces."""
        return self._then(Only(as_test(when), passing=True))

    def drop(self, when: object) -> "Pool":
        return self._then(Only(as_test(when), passing=False))

    def reroll(self, when: object, *, once: bool = False, most: int | None = None) -> "Pool":
        """Roll the dice that show these faces again until they do not, or each only `once`.

        `most` limits the rerolls of the whole pool.
        """
        if most is None:
            return self._then(Reroll(as_test(when), once))
        return self._then(Rationed(as_test(when), once, as_whole(most, "most", 0), replaces=True))

    def reroll_highest(self, count: int = 1) -> "Pool":
        return self._then(RerollEnd(True, self._available("reroll", count)))

    def reroll_lowest(self, count: int = 1) -> "Pool":
        return self._then(RerollEnd(False, self._available("reroll", count)))

    def explode(
        self,
        when: object = None,
        *,
        once: bool = False,
        compound: bool = False,
        penetrate: bool = False,
        most: int | None = None,
    ) -> "Pool":
        """Roll another die for each that shows these faces, or else its highest, and so on.

        `once` stops after one round, `compound` adds the new roll to the die that exploded,
        `penetrate` takes 1 from each new roll, and `most` limits the new dice of the whole pool.
        """
        if most is None:
            return self._then(Explode(_optional(when), once, compound, penetrate))
        if compound or penetrate:
            raise OddsmithError(
                "Explosions with a limit add plain dice: they cannot compound or penetrate."
            )
        return self._then(
            Rationed(_optional(when), once, as_whole(most, "most", 0), replaces=False)
        )

    def clamp(self, low: object = None, high: object = None) -> "Pool":
        """Count a die below `low` as `low`, and one above `high` as `high`."""
        least = -inf if low is None else as_outcome(as_fraction(low, "The lowest face allowed"))
        most = inf if high is None else as_outcome(as_fraction(high, "The highest face allowed"))
        if least > most:
            raise OddsmithError(
                f"No face is both at least {quoted(low)} and at most {quoted(high)}."
            )
        return self._then(Clamp(least, most))

    def map(self, function: Callable[[Outcome], object] | Mapping[Outcome, object]) -> "Pool":
        """Replace each die's face, as `Die.map` does."""
        return self._then(Map(as_change(function)))

    def sum(self) -> Die:
        """The total of the dice."""
        return die_of(total(self._recipe))

    def count(self, when: object = None, *, failures: object = None) -> Die:
        """How many dice show these faces (or how many there are), less those that are failures."""
        return self._then(Score(_optional(when), _optional(failures))).sum()

    def largest_set(self) -> Die:
        """The most dice that show the same face."""
        sizes = patterns.largest_set(arranged(self._recipe))
        return die_of(patterns.within(sizes, most_dice(self._recipe)))

    def longest_straight(self) -> Die:
        """The most consecutive numbers that all show."""
        mix = arranged(self._recipe)
        endless = any(kind.shown.tail for lineup in mix for kind, _ in lineup.groups)
        most = most_dice(self._recipe) if endless else 0
        return die_of(patterns.within(patterns.longest_straight(mix), most))

    def wins(self, other: "Pool") -> Die:
        """Pair the dice from the highest down, and count the pairs that this pool wins outright."""
        ours, theirs = self._recipe, _recipe_of(other)
        won = patterns.wins(arranged(ours), arranged(theirs))
        return die_of(patterns.within(won, min(most_dice(ours), most_dice(theirs))))

    def rolls(self) -> Die:
        """Every roll, as a tuple with its lowest die first."""
        mix = arranged(self._recipe)
        source = PoolSource(mix, faces_of(mix))
        return die_of(with_unknown_tail(in_order(kept_rolls(source)), source.total))

    def sweep(
        self,
        step: Callable[..., Any],
        start: object,
        *,
        finish: Callable[[Any], object] | None = None,
        against: "Pool | Iterable[Pool]" = (),
        lowest_first: bool = False,
    ) -> Die:
        """Your own rule. `step(state, face, count)` gives the next state, for each face in turn.

        Faces come highest first, even those that no die shows. Each pool `against` adds a count
        to the call. The outcome is the last state, or what `finish` makes of it.
        """
        others = against if isinstance(against, Iterable) else [against]
        mixes = [arranged(_recipe_of(pool)) for pool in (self, *others)]
        faces = faces_of(*mixes, lowest_first=lowest_first)
        sources = [PoolSource(mix, faces, lowest_first=lowest_first) for mix in mixes]
        for source in sources:
            afford_sweep(source)
        if len(sources) == 1:
            return swept(sources[0], step, start, finish)
        return swept(Together(sources), spread_counts(step), start, finish)

    def __add__(self, other: "Pool | Die") -> "Pool":
        if not isinstance(other, Pool | Die):
            raise OddsmithError(NOT_SUMMED)
        return Pool([self, other])

    def _not_summed(self, *_: object) -> NoReturn:
        raise OddsmithError(NOT_SUMMED)

    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __floordiv__ = _not_summed
    __lt__ = __le__ = __gt__ = __ge__ = _not_summed

    def __bool__(self) -> NoReturn:
        raise OddsmithError("A pool is neither true nor false. In a rule, use roll(pool) first.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pool) and _key(self._recipe) == _key(other._recipe)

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
    ) -> "Pool":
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

    def _then(self, modifier: Modifier) -> "Pool":
        MODIFIERS.check(self._depth + 1, "This pool")
        parts, modifiers = self._recipe
        return pool_of(Recipe(parts, (*modifiers, modifier)), self._depth + 1)


def pool_of(recipe: Recipe, depth: int = 0) -> Pool:
    pool = object.__new__(Pool)
    pool._recipe, pool._depth = recipe, depth
    return pool


def pool_of_dice(die: Die, count: int | Die) -> Pool:
    return pool_of(Recipe((_dice(die, count),)))


def swept(source: Source, step: Step, start: object, finish: Callable[[Any], object] | None) -> Die:
    if not callable(step):
        raise OddsmithError(
            f"A sweep needs a function, step(state, face, count), not {quoted(step)}."
        )
    with one_budget():
        states = sweep(source, step, start)
    if None in states and start is not None:
        raise OddsmithError("The step of a sweep gave None. It must return the next state.")
    return die_of(with_unknown_tail(in_order(states), source.total)).map(finish or _same)


def spread_counts(step: Callable[..., Any]) -> Step:
    return (lambda state, face, counts: step(state, face, *counts)) if callable(step) else step


def _same(state: object) -> object:
    return state


def _dice(die: object, count: object) -> Dice:
    if not isinstance(die, Die):
        raise OddsmithError(f"A pool is made of dice, such as d(6), not of {quoted(die)}.")
    if isinstance(count, Die):
        counts = ways_of(count)
        check_counts(counts)
        fixed = len(counts.weights) == 1 and not counts.tail
        return Dice(ways_of(die), int(counts.first) if fixed else counts)
    if type(count) is not int or count < 0:
        count = as_whole(count, "The number of dice", 0)
    return Dice(ways_of(die), count)


def _in_runs(parts: list[Part]) -> tuple[Part, ...]:
    """Neighbours that are the same die become one part. The order settles who is rerolled first."""
    runs: list[Part] = []
    for part in parts:
        match runs[-1:], part:
            case [Dice(die, int(before))], Dice(other, int(more)) if die is other or (
                not die.tail and die == other
            ):
                runs[-1] = Dice(die, before + more)
            case _:
                runs.append(part)
    return tuple(runs)


def _is_fixed(part: Part) -> bool:
    return not isinstance(part, Recipe) and isinstance(part.number, int)


def _optional(when: object) -> Test | None:
    return None if when is None else as_test(when)


def _recipe_of(pool: object) -> Recipe:
    if not isinstance(pool, Pool):
        raise OddsmithError(
            f"A pool is set against a pool, such as d(6).pool(2), not {quoted(pool)}."
        )
    return pool._recipe


def _key(part: Any) -> object:
    """Tuples of different types can be equal, so each part and modifier is paired with its type."""
    if not isinstance(part, Recipe):
        return type(part), part
    return [_key(inner) for inner in (*part.parts, *part.modifiers)]
