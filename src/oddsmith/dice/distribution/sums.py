"""The total of many dice, whether their number is fixed or is itself rolled."""

from collections.abc import Iterable
from functools import cache, reduce

from oddsmith.dice.cost import afford, effort, one_budget
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.arithmetic import EXACT_BITS, add, multiply, need_numbers, rounded
from oddsmith.dice.distribution.tails import Tail, hull, image, plus, times
from oddsmith.dice.distribution.ways import (
    Ways,
    Weights,
    constant,
    exact_moments,
    mixture,
    with_tail,
)
from oddsmith.dice.outcomes import all_whole, as_outcome
from oddsmith.dice.symbols import add_symbol_dice, shows_symbols
from oddsmith.errors import OddsmithError, quoted


def add_all(dice: Iterable[Ways]) -> Ways:
    """Added in pairs of like size, which keeps a long sum from taking quadratic time."""
    level = list(dice) or [constant(0)]
    while len(level) > 1:
        level = [reduce(add, level[at : at + 2]) for at in range(0, len(level), 2)]
    return level[0]


def repeat(ways: Ways, count: int) -> Ways:
    """The total of `count` rolls."""
    if shows_symbols(ways):
        return add_symbol_dice([(ways, count)])
    need_numbers("Adding", ways)
    if count == 1 and not isinstance(ways.last, bool):
        return ways
    if not count or (len(ways.weights) == 1 and not ways.tail):
        return constant(as_outcome(count * ways.first))
    step = polynomials.spacing(ways.weights)
    width = (ways.last - ways.first) // step
    sparse = width > 20 * len(ways.weights) ** min(count, 8)
    if sparse or (ways.tail and count * ways.bits > EXACT_BITS):
        return _by_doubling(ways, count)
    length, bits = count * width + 1, count * (ways.total - 1).bit_length()
    each = 8 * effort(bits) if ways.is_even and width < len(ways.weights) else 8 + bits // 10
    afford("This roll", outcomes=length, bits=bits, steps=length * each)
    coefficients = polynomials.power(polynomials.to_coefficients(ways.weights, step), count)
    weights = polynomials.to_weights(coefficients, count * ways.first, step)
    return _as_total(weights, ways.total**count, ways, constant(count))


def repeat_rolled(ways: Ways, counts: Ways) -> Ways:
    """The total of a rolled number of dice."""
    check_counts(counts)
    if len(counts.weights) == 1 and not counts.tail:
        return repeat(ways, counts.first)
    if len(ways.weights) == 1 and not ways.tail and not shows_symbols(ways):
        return multiply(counts, constant(ways.first))
    if all_whole(ways.weights) and not ways.tail and _is_dense(ways):
        return _as_total(*_by_halving(ways, counts), ways, counts)
    with one_budget():
        mixed = mixture(_by_count(ways, counts), counts.total)
    return mixed if shows_symbols(ways) else _as_total(mixed.weights, mixed.total, ways, counts)


def check_counts(counts: Ways) -> None:
    for count in counts.weights:
        if not all_whole([count]) or count < 0:
            raise OddsmithError(
                f"The number of dice must be a whole number, 0 or more, but it can be"
                f" {count if all_whole([count]) else quoted(str(count))}."
            )


def _by_count(ways: Ways, counts: Ways) -> list[tuple[Ways, int]]:
    """The total of each number of dice, with its weight. Long endless totals are kept short."""
    if not ways.tail or counts.last * ways.bits <= EXACT_BITS or shows_symbols(ways):
        return [(repeat(ways, count), share) for count, share in reversed(counts.weights.items())]
    cases, total, rolled, die = [], constant(0), 0, rounded(ways)
    for count, share in counts.weights.items():
        total, rolled = rounded(add(total, repeat(die, count - rolled))), count
        cases.append((total, share))
    return cases


def _as_total(weights: Weights, total: int, die: Ways, counts: Ways) -> Ways:
    """Gives a sum its tail, and its moments by Wald's identities."""
    if not (die.tail or counts.tail):
        return Ways(weights, total)
    spans = [image(times, counts.tail[:2], die.span)] if counts.tail else []
    if die.tail:
        fewest, most = counts.span
        others = image(times, (max(fewest - 1, 0), most - 1), die.span)
        spans.append(image(plus, die.tail[:2], others))
    proven = all(ways.tail.proven for ways in (die, counts) if ways.tail)
    if die.tail and counts.last * die.bits > EXACT_BITS:
        spans.append(image(times, counts.span, die.span))
    n, x = exact_moments(counts), exact_moments(die)
    moments = n and x and (n[0] * x[0], n[0] * x[1] + n[1] * x[0] ** 2)
    return with_tail(weights, total, Tail(*hull(spans), proven), moments)


def _is_dense(ways: Ways) -> bool:
    return bool(max(ways.last, 0) - min(ways.first, 0) <= 50 * len(ways.weights))


def _by_halving(ways: Ways, counts: Ways) -> tuple[Weights, int]:
    """The count's polynomial, evaluated at the die's by splitting it in halves."""
    most, low = counts.last, min(ways.first, 0)
    length = most * (max(ways.last, 0) - low) + 1
    bits = counts.bits + most * ways.bits
    steps = most.bit_length() * length * (2 + bits // 15) + 20 * most
    afford("This roll", outcomes=length, bits=bits, steps=steps)
    total = counts.total * ways.total**most
    slot = polynomials.slot_bits(total.bit_length())
    faces = polynomials.pack(polynomials.to_coefficients(ways.weights, 1), slot)
    die = polynomials.fast_integer(faces << (ways.first - low) * slot, length * slot)
    rolled = cache(die.__pow__)

    def between(first: int, last: int) -> int:
        """The totals for these counts, with `first` dice set aside and the unrolled worth 0."""
        if first == last:
            return counts.weights.get(first, 0)
        middle = (first + last) // 2
        fewer: int = between(first, middle) * ways.total ** (last - middle)
        more: int = between(middle + 1, last) * rolled(middle + 1 - first)
        shift: int = (middle - last) * low * slot
        return (fewer << shift) + more

    return polynomials.to_weights(polynomials.unpack(between(0, most), slot), most * low, 1), total


def _by_doubling(ways: Ways, count: int) -> Ways:
    with one_budget():
        doubled = [ways]
        for _ in range(count.bit_length() - 1):
            doubled.append(add(doubled[-1], doubled[-1]))
        return reduce(add, [die for at, die in enumerate(doubled) if count >> at & 1])
