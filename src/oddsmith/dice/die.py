"""The die, which is any distribution with whole weights, and the pool, which is several together.

They share a file because each makes the other. Both are fronts: the algorithms are in
`distribution` and `pools`, which know nothing of either. The algorithms for pools are imported on
first use, so that plain dice start fast.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate
from numbers import Number
from types import MappingProxyType
from typing import Any, NoReturn

from oddsmith.dice.cost import afford, one_budget
from oddsmith.dice.distribution import arithmetic, comparisons, explosions, sums
from oddsmith.dice.distribution.tails import DIE_TAIL
from oddsmith.dice.distribution.ways import (
    Ways,
    conditioned,
    constant,
    exact_moments,
    likely_moment,
    mapped,
    mapped_in_order,
    mixture,
    tally,
    with_unknown_tail,
)
from oddsmith.dice.faces import as_change, listed_items, whole_weights
from oddsmith.dice.outcomes import Outcome, all_numbers, as_test, is_number
from oddsmith.dice.pools.modifiers import AlikeDice, Map, Part, Recipe, SuccessCount
from oddsmith.dice.pools.recipes import Modifiable, in_runs, optional_test, recipe_of
from oddsmith.dice.symbols import as_symbols
from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import as_fraction, as_whole
from oddsmith.report.result import Result

_NOT_SUMMED = "A pool is several dice. Make it one number first, as with .sum()."
_SHOWN_IN_REPR = 20
_NOT_ROLLED = (
    "A die is all of its outcomes at once, so it is neither true nor false, and equals no one"
    " value. In a rule, roll it first: `if roll(d(20)) >= 10`. For a chance, use"
    " d(20).at_least(10) or d(20).chance(20); d(20).equals(20) is a die of booleans."
)
_NO_AVERAGE = (
    "The rarest results of this roll are so large that its average may have no limit. Cap it, or"
    " ask for the chance of reaching some number."
)

Method = Callable[["Die", object], "Die"]


def _operator(operation: Callable[[Ways, Ways], Ways]) -> tuple[Method, Method]:
    """The methods for `die * x` and for `x * die`."""

    def method(a: object, b: object) -> "Die":
        return die_of(operation(ways_of(a), ways_of(b)))

    return method, lambda die, other: method(other, die)


def _rounding(function: Callable[[Any], int]) -> Callable[["Die"], "Die"]:
    def method(die: "Die") -> "Die":
        arithmetic.need_numbers("Rounding", die._ways)
        return die_of(mapped_in_order(die._ways, function, arithmetic.ENDLESS))

    return method


class Die(Result):
    """A list of equally likely faces, or a mapping from each outcome to its weight or chance.

    Dice are immutable, and each use of one is a separate roll: `die + die` is two dice.
    """

    __slots__ = ("_ways",)
    _ways: Ways

    def __init__(self, faces: Iterable[Outcome] | Mapping[Outcome, object]) -> None:
        self._ways = faces._ways if isinstance(faces, Die) else _flattened(*whole_weights(faces))

    @staticmethod
    def symbols(faces: Iterable[object]) -> "Die":
        """A die whose faces, such as `"hit hit surge"` or `""`, add up symbol by symbol."""
        listed, total = whole_weights(faces)
        return die_of(Ways(tally((as_symbols(face), w) for face, w in listed), total))

    @property
    def weights(self) -> Mapping[Outcome, int]:
        """The ways to get each outcome, in order, out of `total`."""
        return MappingProxyType(self._ways.weights)

    @property
    def total(self) -> int:
        """All the ways there are: the weights, and those of the tail."""
        return self._ways.total

    @property
    def tail(self) -> Fraction:
        """The chance left out of an unbounded die's weights."""
        return Fraction(self._ways.missing, self.total)

    @property
    def mean(self) -> Fraction | float:
        """The average: a float only where a tail keeps it from being known exactly."""
        return self._moment(1)

    @property
    def variance(self) -> Fraction | float:
        """The average squared distance from the mean: infinite if the rarest results rule it."""
        return self._moment(2)

    @property
    def spread(self) -> float:
        """The standard deviation."""
        return math.sqrt(_as_float(self.variance))

    @property
    def min(self) -> Outcome:
        """The lowest outcome, or None if there is no lowest."""
        return self._end(0)

    @property
    def max(self) -> Outcome:
        """The highest outcome, or None if there is no highest."""
        return self._end(1)

    def chance(self, when: object) -> Fraction:
        """The chance of one outcome, of any in a list, or of passing a test."""
        return Fraction(self._ways.weight_of(as_test(when, self.weights)), self.total)

    def at_least(self, target: object) -> Fraction:
        """The chance of this number or more."""
        return (self >= target).chance(True)

    def at_most(self, target: object) -> Fraction:
        """The chance of this number or less."""
        return (self <= target).chance(True)

    def beats(self, other: object) -> Fraction:
        """The chance of rolling higher than the other die. A tie is not a win."""
        return (self > other).chance(True)

    def percentile(self, percent: object) -> Outcome:
        """The lowest outcome that at least this percentage of rolls do not exceed."""
        typed = percent.removesuffix("%") if isinstance(percent, str) else percent
        top, bottom = as_fraction(typed, "A percentile").as_integer_ratio()
        if not 0 <= top <= 100 * bottom:
            raise OddsmithError(f"A percentile must be from 0 to 100, not {quoted(percent)}.")
        needed = -(-top * self.total // (100 * bottom))
        running = zip(self.weights, accumulate(self.weights.values()), strict=True)
        return next((outcome for outcome, weight in running if weight >= needed), self.max)

    def map(self, function: Callable[[Outcome], object] | Mapping[Outcome, object]) -> "Die":
        """Replace each outcome, by a function or a mapping. A die that is put in is rolled."""
        return die_of(_changed(self._ways, as_change(function)))

    def given(self, when: object) -> "Die":
        """The die, knowing that its outcome passes the test."""
        return die_of(conditioned(self._ways, as_test(when, self.weights)))

    def joint(self, *others: object) -> "Die":
        """The die of tuples: this die's outcome, then that of each of the others."""
        ways = constant(())
        for other in (self, *others):
            ways = arithmetic.pairwise(lambda seen, x: (*seen, x), ways, ways_of(other))
        return die_of(ways)

    def reroll(self, when: object, *, once: bool = False) -> "Die":
        """Roll these faces again until another comes up, or only once."""
        test = as_test(when, self.weights)
        return die_of(explosions.rerolled(self._ways, self._ways, test, once=once))

    def explode(self, when: object = None) -> "Die":
        """On these faces, or else on the highest, roll again and add, without end."""
        test = None if when is None else as_test(when)
        return die_of(explosions.exploded(self._ways, test, DIE_TAIL))

    def pool(self, count: "int | Die") -> "Pool":
        """So many of this die, rolled together."""
        return pool_of(Recipe((_dice(self, count),)))

    def higher(self, other: object) -> "Die":
        """The better of the two rolls."""
        return die_of(arithmetic.higher(self._ways, ways_of(other)))

    def lower(self, other: object) -> "Die":
        """The worse of the two rolls."""
        return die_of(arithmetic.lower(self._ways, ways_of(other)))

    def equals(self, other: object) -> "Die":
        """The die of booleans: whether the two outcomes are the same."""
        return die_of(comparisons.equal(self._ways, ways_of(other), wanted=True))

    def differs(self, other: object) -> "Die":
        """The die of booleans: whether the two outcomes are different."""
        return die_of(comparisons.equal(self._ways, ways_of(other), wanted=False))

    __add__, __radd__ = _operator(arithmetic.add)
    __sub__, __rsub__ = _operator(arithmetic.subtract)
    __mul__, __rmul__ = _operator(arithmetic.multiply)
    __truediv__, __rtruediv__ = _operator(arithmetic.divide)
    __floordiv__, __rfloordiv__ = _operator(arithmetic.floor_divide)
    __mod__, __rmod__ = _operator(arithmetic.remainder)
    __pow__, __rpow__ = _operator(arithmetic.raise_to)
    __rmatmul__, __matmul__ = _operator(sums.repeat_rolled)
    __and__, __rand__ = _operator(partial(arithmetic.pairwise, operator.and_))
    __or__, __ror__ = _operator(partial(arithmetic.pairwise, operator.or_))
    __lt__, __gt__ = _operator(partial(comparisons.below, or_equal=False))
    __le__, __ge__ = _operator(partial(comparisons.below, or_equal=True))
    __floor__ = _rounding(math.floor)
    __ceil__ = _rounding(math.ceil)
    __trunc__ = _rounding(math.trunc)
    _nearest = _rounding(lambda x: (2 * x + 1) // 2)  # halves go up, as at the table

    def __round__(self, places: int | None = None) -> "Die":
        if places is None:
            return self._nearest()
        unit = Die([10]) ** -as_whole(places, "The number of decimal places", 0)
        return round(self / unit) * unit

    def __neg__(self) -> "Die":
        return self * -1

    def __pos__(self) -> "Die":
        return self + 0

    def __abs__(self) -> "Die":
        return die_of(arithmetic.absolute(self._ways))

    def __invert__(self) -> "Die":
        return self.map(operator.not_)

    def __bool__(self) -> NoReturn:
        raise OddsmithError(_NOT_ROLLED)

    __int__ = __float__ = __bool__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Die):
            return self._ways is other._ways or self._ways == other._ways
        if isinstance(other, Number | str):
            raise OddsmithError(_NOT_ROLLED)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._ways)

    def __reduce__(self) -> tuple[object, ...]:
        return die_of, (self._ways,)

    def __repr__(self) -> str:
        if self._ways.tail or len(self.weights) > _SHOWN_IN_REPR or self._ways.bits > 64:
            first, last = quoted(self._ways.first), quoted(self._ways.last)
            tail = ", and a tail" if self._ways.tail else ""
            return f"<Die of {len(self.weights):,} outcomes from {first} to {last}{tail}>"
        return f"Die({{{', '.join(f'{quoted(x)}: {w}' for x, w in self.weights.items())}}})"

    def _moment(self, power: int) -> Fraction | float:
        arithmetic.need_numbers("An average", self._ways)
        if exact := exact_moments(self._ways):
            return exact[power - 1]
        if (listed := likely_moment(self._ways, power)) is not None:
            return _as_float(listed)
        if power == 1:
            raise OddsmithError(_NO_AVERAGE)
        return math.inf

    def _end(self, which: int) -> Outcome:
        ways = self._ways
        if not (ways.tail and all_numbers(ways.weights)):
            return (ways.first, ways.last)[which]
        return ways.span[which] if is_number(ways.span[which]) else None


class Pool(Modifiable):
    """Dice rolled together: a list of dice and pools, or a mapping from each die to its number.

    Each modifier gives a new pool, and they apply in the order written. Wherever a method takes
    `when`, that is a face, a list of faces, or a function that tests a face.
    """

    __slots__ = ()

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
        self._recipe = Recipe(in_runs(parts))

    def map(self, function: Callable[[Outcome], object] | Mapping[Outcome, object]) -> "Pool":
        """Replace each die's face, as `Die.map` does."""
        return self._then(Map(as_change(function), _changed))

    def sum(self) -> Die:
        """The total of the dice."""
        from oddsmith.dice.pools import totals

        return die_of(totals.total(self._recipe))

    def count(self, when: object = None, *, failures: object = None) -> Die:
        """How many dice show these faces (or how many there are), less those that are failures."""
        return self._then(SuccessCount(optional_test(when), optional_test(failures))).sum()

    def largest_set(self) -> Die:
        """The most dice that show the same face."""
        from oddsmith.dice.pools import answers

        return die_of(answers.largest_set(self._recipe))

    def longest_straight(self) -> Die:
        """The most consecutive numbers that all show."""
        from oddsmith.dice.pools import answers

        return die_of(answers.longest_straight(self._recipe))

    def wins(self, other: "Pool") -> Die:
        """Pair the dice from the highest down, and count the pairs that this pool wins outright."""
        from oddsmith.dice.pools import answers

        return die_of(answers.wins(self._recipe, recipe_of(other)))

    def rolls(self) -> Die:
        """Every roll, as a tuple with its lowest die first."""
        from oddsmith.dice.pools import answers

        return die_of(answers.rolls(self._recipe))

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
        recipes = list(map(recipe_of, (self, *others)))
        from oddsmith.dice.pools import answers

        states = die_of(answers.swept_pools(recipes, step, start, lowest_first))
        return states.map(finish or (lambda state: state))

    def __add__(self, other: "Pool | Die") -> "Pool":
        if not isinstance(other, Pool | Die):
            raise OddsmithError(_NOT_SUMMED)
        return Pool([self, other])

    def _not_summed(self, *_: object) -> NoReturn:
        raise OddsmithError(_NOT_SUMMED)

    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __floordiv__ = _not_summed
    __lt__ = __le__ = __gt__ = __ge__ = _not_summed

    def __bool__(self) -> NoReturn:
        raise OddsmithError("A pool is neither true nor false. In a rule, use roll(pool) first.")


def pool_of(recipe: Recipe) -> Pool:
    pool = object.__new__(Pool)
    pool._recipe, pool._depth = recipe, 0
    return pool


def _dice(die: object, count: object) -> AlikeDice:
    if not isinstance(die, Die):
        raise OddsmithError(f"A pool is made of dice, such as d(6), not of {quoted(die)}.")
    if isinstance(count, Die):
        counts = ways_of(count)
        sums.check_counts(counts)
        fixed = len(counts.weights) == 1 and not counts.tail
        return AlikeDice(ways_of(die), int(counts.first) if fixed else counts)
    if type(count) is not int or count < 0:
        count = as_whole(count, "The number of dice", 0)
    return AlikeDice(ways_of(die), count)


def _changed(ways: Ways, change: Callable[[Outcome], object]) -> Ways:
    with one_budget():
        results = {x: change(x) for x in ways.weights}
        if _holds_dice(results.values()):
            return mixture([(ways_of(results[x]), w) for x, w in ways.weights.items()], ways.total)
        return mapped(ways, results.__getitem__)


def d(sides: int) -> Die:
    """The ordinary die, numbered from 1."""
    if type(sides) is not int or sides < 1:
        sides = as_whole(sides, "The number of sides on a die")
    if sides <= 1000:
        return _small_die(sides)
    afford("This die", outcomes=sides, steps=sides)
    return _small_die.__wrapped__(sides)


@lru_cache(maxsize=128)  # a rule asks for the same die on every replay
def _small_die(sides: int) -> Die:
    return die_of(Ways(dict.fromkeys(range(1, sides + 1), 1), sides))


def die_of(ways: Ways) -> Die:
    die = object.__new__(Die)
    die._ways = ways
    return die


def ways_of(value: object) -> Ways:
    """A die's distribution. Anything else is a die that always shows it."""
    if isinstance(value, Die):
        return value._ways
    if hasattr(type(value), "sweep"):
        raise OddsmithError(_NOT_SUMMED)
    return constant(value) if type(value) is int else Ways(tally([(value, 1)]), 1)


def partial_die(chances: Mapping[Outcome, Fraction], tail: Fraction) -> Die:
    """The die with these chances, which leave out `tail`."""
    listed, total = whole_weights(chances)
    missing = tail / (1 - tail) * total
    weights = tally((outcome, weight * missing.denominator) for outcome, weight in listed)
    return die_of(with_unknown_tail(weights, total * missing.denominator + missing.numerator))


def _flattened(pairs: list[tuple[Outcome, int]], total: int) -> Ways:
    if _holds_dice(face for face, _ in pairs):
        return mixture([(ways_of(face), weight) for face, weight in pairs], total)
    return Ways(tally(pairs), total)


def _holds_dice(faces: Iterable[object]) -> bool:
    """Pools count too, so that they get the message that says to sum them."""
    return any(issubclass(kind, Die) or hasattr(kind, "sweep") for kind in set(map(type, faces)))


def _as_float(number: Fraction | float) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
