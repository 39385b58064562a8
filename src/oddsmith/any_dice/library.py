"""AnyDice's built-in functions.

Each is marked with its parameters' kinds, as a program's own function is. One that has a quick way
with dice takes them whole, as the kind `?`, so that their rolls are never listed.
"""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeVar

from oddsmith.any_dice.machine import ProgramMachine
from oddsmith.any_dice.operators import infix, ranked_total
from oddsmith.any_dice.values import (
    EMPTY,
    Handful,
    Numbers,
    Value,
    as_number,
    as_sequence,
    as_total,
    check_length,
    read,
)
from oddsmith.dice import Pool
from oddsmith.dice.cost import afford, effort
from oddsmith.dice.die import die_of, ways_of
from oddsmith.dice.distribution import arithmetic, sums
from oddsmith.dice.distribution.ways import Ways, constant, mapped
from oddsmith.report.figures import percent
from oddsmith.report.words import count_of

Body = TypeVar("Body", bound=Callable[..., Value])

_NONE_KEPT = Handful(constant(0))


class BuiltIn(NamedTuple):
    kinds: str
    body: Callable[..., Value]


LIBRARY: dict[str, BuiltIn] = {}


def _built_in(name: str, kinds: str) -> Callable[[Body], Body]:
    def register(body: Body) -> Body:
        LIBRARY[name] = BuiltIn(kinds, body)
        return body

    return register


@_built_in("absolute ?", "?")
def _absolute(_: ProgramMachine, value: Value) -> Value:
    if not isinstance(value, Handful):
        return abs(as_number(value))
    return Handful(mapped(value.total, abs)) if value.die.weights else EMPTY


@_built_in("count ? in ?", "s?")
def _count(_: ProgramMachine, wanted: Numbers, among: Value) -> Value:
    if isinstance(among, Handful):
        if not among.die.weights:
            return EMPTY
        return Handful(
            sums.repeat(mapped(among.die, Counter(read(wanted)).__getitem__), among.number)
        )
    numbers = as_sequence(among)
    if len(wanted) == 1:
        return read(numbers).count(wanted[0])
    if len(wanted) > 16:
        return sum(map(Counter(read(wanted)).__getitem__, read(numbers)))
    return sum(map(read(numbers).count, wanted))


@_built_in("? contains ?", "?n")
def _contains(machine: ProgramMachine, among: Value, wanted: int) -> Value:
    return infix(">", _count(machine, (wanted,), among), 0)


@_built_in("explode ?", "d")
def _explode(machine: ProgramMachine, dice: Handful) -> Value:
    """The last roll that is allowed counts as it falls, even if it is the highest."""
    die, depth = dice.total, machine.explode_depth
    if not die.weights:
        return EMPTY
    top, again = die.last, die.weights[die.last]
    size, bits = len(die.weights) * (depth + 1), die.bits * (depth + 1)
    afford("This explosion", outcomes=size, bits=bits, steps=4 * size * effort(bits))
    found: dict[int, int] = {}
    scale = die.total**depth
    for extra in range(depth + 1):
        for face, weight in die.weights.items():
            if face != top or extra == depth:
                found[extra * top + face] = found.get(extra * top + face, 0) + weight * scale
        scale = scale * again // die.total
    cut = Fraction(again, die.total) ** (depth + 1)
    machine.doubt(
        "explode",
        f"as in AnyDice, a die explodes at most {count_of(depth, 'time')}, which cuts short"
        f" {percent(cut)} of its rolls. To go further, give it more depth:"
        f' set "explode depth" to {2 * depth + 6}.',
        cut,
    )
    return Handful(Ways(dict(sorted(found.items())), die.total ** (depth + 1)))


@_built_in("highest ? of ?", "nd")
def _highest(_: ProgramMachine, count: int, dice: Handful) -> Value:
    return ranked_total(dice, _positions(1, count, dice)) if count > 0 else _NONE_KEPT


@_built_in("lowest ? of ?", "nd")
def _lowest(_: ProgramMachine, count: int, dice: Handful) -> Value:
    return ranked_total(dice, _positions(1, count, dice), True) if count > 0 else _NONE_KEPT


@_built_in("middle ? of ?", "nd")
def _middle(_: ProgramMachine, count: int, dice: Handful) -> Value:
    first = 1 + max(dice.number - count, 0) // 2
    return ranked_total(dice, _positions(first, count, dice))


def _positions(first: int, count: int, dice: Handful) -> Numbers:
    check_length(count := min(count, dice.number))
    return tuple(range(first, first + count))


@_built_in("highest of ? and ?", "??")
def _higher(_: ProgramMachine, a: Value, b: Value) -> Value:
    return _one_of(a, b, max, arithmetic.higher)


@_built_in("lowest of ? and ?", "??")
def _lower(_: ProgramMachine, a: Value, b: Value) -> Value:
    return _one_of(a, b, min, arithmetic.lower)


def _one_of(
    a: Value, b: Value, of_numbers: Callable[[int, int], int], of_dice: Callable[[Ways, Ways], Ways]
) -> Value:
    if not (isinstance(a, Handful) or isinstance(b, Handful)):
        return of_numbers(as_number(a), as_number(b))
    left, right = as_total(a), as_total(b)
    return Handful(of_dice(left, right)) if left.weights and right.weights else EMPTY


@_built_in("highest ? of ? and ?", "ndd")
def _highest_of_both(_: ProgramMachine, count: int, a: Handful, b: Handful) -> Value:
    return _kept_of_both(count, (a, b), highest=True)


@_built_in("lowest ? of ? and ?", "ndd")
def _lowest_of_both(_: ProgramMachine, count: int, a: Handful, b: Handful) -> Value:
    return _kept_of_both(count, (a, b), highest=False)


def _kept_of_both(count: int, dice: tuple[Handful, Handful], highest: bool) -> Value:
    if not all(side.die.weights for side in dice):
        return EMPTY
    pool = Pool([die_of(side.die).pool(side.number) for side in dice])
    count = max(0, min(count, sum(side.number for side in dice)))
    return Handful(ways_of((pool.highest(count) if highest else pool.lowest(count)).sum()))


@_built_in("maximum of ?", "d")
def _maximum(_: ProgramMachine, dice: Handful) -> Value:
    return int(dice.die.last * dice.number) if dice.die.weights else 0


@_built_in("reverse ?", "?")
def _reverse(_: ProgramMachine, value: Value) -> Value:
    """Each roll of dice would be reversed and then summed, which leaves their total."""
    if isinstance(value, Handful):
        return Handful(value.total)
    return read(as_sequence(value))[::-1] or 0  # though [sort {}] is {}


@_built_in("sort ?", "?")
def _sort(machine: ProgramMachine, value: Value) -> Value:
    if isinstance(value, Handful):
        return Handful(value.total)
    check_length(len(numbers := as_sequence(value)))
    return tuple(sorted(numbers, reverse=not machine.lowest_first))
