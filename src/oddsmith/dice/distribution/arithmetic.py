"""Operations on two independent dice, which carry tails and exact moments along."""

import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate
from math import floor, inf

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution import polynomials
from oddsmith.dice.distribution.tails import Bound, Tail, hull, image, plus, times
from oddsmith.dice.distribution.ways import (
    Moments,
    Ways,
    Weights,
    constant,
    exact_moments,
    mapped,
    mapped_in_order,
    tally,
    with_tail,
    with_unknown_tail,
)
from oddsmith.dice.outcomes import Outcome, all_numbers, all_whole, as_outcome, ordered
from oddsmith.dice.symbols import add_symbol_dice, shows_symbols
from oddsmith.errors import OddsmithError, quoted

Operation = Callable[[Outcome, Outcome], Outcome]

ENDLESS = (-inf, inf)
EXACT_BITS = 1500  # past this, the weights in an endless sum are rounded down into its tail
_ROUNDED_BITS = 128
_FRACTION_STEPS = 200  # to make, merge and sort one outcome that is not a whole number


def need_numbers(purpose: str, *dice: Ways) -> None:
    """`purpose` opens the sentence."""
    for ways in dice:
        if not all_numbers(ways.weights):
            odd = next(x for x in ways.weights if not all_numbers([x]))
            raise OddsmithError(
                f"{purpose} needs numbers, but one outcome is {quoted(odd)}."
                " Turn the outcomes into numbers with .map() first."
            )


def pairwise(operation: Operation, left: Ways, right: Ways) -> Ways:
    """Any operation at all, by trying every pair of outcomes."""
    weights, total = _pairs(operation, left, right), left.total * right.total
    if not (left.tail or right.tail):
        return Ways(weights, total)
    ends = [operation(a, b) for a in left.true_ends for b in right.true_ends]
    return with_unknown_tail(weights, total, ends)


def add(left: Ways, right: Ways) -> Ways:
    if shows_symbols(left) and shows_symbols(right):
        return add_symbol_dice([(left, 1), (right, 1)])
    need_numbers("Adding", left, right)
    is_shift = 1 in (len(left.weights), len(right.weights))
    if (left.tail or right.tail) and left.bits + right.bits > EXACT_BITS and not is_shift:
        left, right = rounded(left), rounded(right)
    weights, total = _added(left, right), left.total * right.total
    if not (left.tail or right.tail):
        return Ways(weights, total)
    a, b = exact_moments(left), exact_moments(right)
    moments = a and b and (a[0] + b[0], a[1] + b[1])
    return with_tail(weights, total, _tail_of(plus, left, right), moments)


def subtract(left: Ways, right: Ways) -> Ways:
    need_numbers("Subtracting", left, right)
    return add(left, multiply(right, constant(-1)))


def multiply(left: Ways, right: Ways) -> Ways:
    need_numbers("Multiplying", left, right)
    weights, total = _multiplied(left, right), left.total * right.total
    if not (left.tail or right.tail):
        return Ways(weights, total)
    moments = _product_moments(exact_moments(left), exact_moments(right))
    return with_tail(weights, total, _tail_of(times, left, right), moments)


def divide(left: Ways, right: Ways) -> Ways:
    _check_divisor(left, right)
    return multiply(left, _reciprocal(right))


def floor_divide(left: Ways, right: Ways) -> Ways:
    _check_divisor(left, right)
    if left.tail or right.tail:
        return mapped_in_order(divide(left, right), floor, ENDLESS)
    return pairwise(operator.floordiv, left, right)


def remainder(left: Ways, right: Ways) -> Ways:
    _check_divisor(left, right)
    result = pairwise(operator.mod, left, right)
    if not result.tail or right.tail:
        return result
    low, high = result.first, result.last
    if left.last - left.first < 2 * max(-right.first, right.last):  # too few to show them all
        gap = all_whole(left.weights) and all_whole(right.weights)
        low, high = min(right.first + gap, 0), max(right.last - gap, 0)
    return Ways(result.weights, result.total, Tail(low, high, proven=False))


def raise_to(base: Ways, exponent: Ways) -> Ways:
    need_numbers("A power", base, exponent)
    if not all_whole(exponent.weights):
        raise OddsmithError("A power must be a whole number, or the answer would not be exact.")
    if exponent.first < 0:
        _check_divisor(exponent, base)
    longest = max(max(abs(x.numerator), x.denominator) for x in base.weights).bit_length()
    bits = longest * max(-exponent.first, exponent.last)
    pairs = len(base.weights) * len(exponent.weights)
    afford("This power", outcomes=pairs, bits=bits, steps=pairs * effort(bits, bits // 8))
    result = pairwise(lambda a, b: Fraction(a) ** b, base, exponent)
    if result.tail and result.tail.low == -inf and base.span[0] >= 0:
        return Ways(result.weights, result.total, result.tail._replace(low=0))
    return result


def absolute(ways: Ways) -> Ways:
    need_numbers("Dropping the sign", ways)
    result = mapped(ways, abs)
    if not ways.tail:
        return result
    low, high, proven = ways.tail
    if ways.span[0] >= 0:
        return ways
    tail = Tail(max(low, -high, result.first if low < 0 < high else 0), max(-low, high), proven)
    return with_tail(result.weights, result.total, tail._replace(proven=proven and low * high >= 0))


def higher(left: Ways, right: Ways) -> Ways:
    """Both dice are at most x exactly when the higher is."""
    if not (all_numbers(left.weights) and all_numbers(right.weights)):
        return pairwise(max, left, right)
    outcomes = ordered(left.weights.keys() | right.weights.keys())
    afford("Taking the higher die", steps=4 * len(outcomes) * effort(left.bits, right.bits))
    up_to = [accumulate([ways.weights.get(x, 0) for x in outcomes]) for ways in (left, right)]
    both = [0, *map(operator.mul, *up_to)]
    rises = zip(outcomes, map(operator.sub, both[1:], both), strict=True)
    weights, total = {x: weight for x, weight in rises if weight}, left.total * right.total
    if not (left.tail or right.tail):
        return Ways(weights, total)
    return with_tail(weights, total, _tail_of(max, left, right))


def lower(left: Ways, right: Ways) -> Ways:
    if not (all_numbers(left.weights) and all_numbers(right.weights)):
        return pairwise(min, left, right)
    flip = constant(-1)
    return multiply(higher(multiply(left, flip), multiply(right, flip)), flip)


def _reciprocal(ways: Ways) -> Ways:
    result = mapped(ways, lambda x: Fraction(1, x))
    if not ways.tail or ways.tail.low <= 0 <= ways.tail.high:
        return result
    high, low = (0 if isinstance(end, float) else Fraction(1, end) for end in ways.tail[:2])
    return Ways(result.weights, result.total, Tail(low, high, ways.tail.proven))


def _afford_pairs(left: Ways, right: Ways, each: int) -> None:
    pairs, bits = len(left.weights) * len(right.weights), left.bits + right.bits
    steps = pairs * (each + effort(left.bits, right.bits))
    afford("Combining these dice", outcomes=pairs // 2, bits=bits, steps=steps)


def _multiplied(left: Ways, right: Ways) -> Weights:
    """Each product is first a whole number that sorts as it does, since fractions are slow."""
    if all_whole(left.weights) and all_whole(right.weights):
        return _pairs(operator.mul, left, right)
    _afford_pairs(left, right, _FRACTION_STEPS // 3)
    ours, theirs = (
        [(*x.as_integer_ratio(), weight) for x, weight in ways.weights.items()]
        for ways in (left, right)
    )
    # Two different fractions are at least one over the product of their denominators apart.
    fine = (max(bottom for _, bottom, _ in ours) * max(bottom for _, bottom, _ in theirs)) ** 2
    found: dict[int, list[int]] = {}
    for a, b, ways in ours:
        for c, d, more in theirs:
            found.setdefault(a * c * fine // (b * d), [a * c, b * d, 0])[2] += ways * more
    products = map(found.__getitem__, sorted(found))
    return {Fraction(a, b) if a % b else a // b: weight for a, b, weight in products}


def _pairs(operation: Operation, left: Ways, right: Ways) -> Weights:
    _afford_pairs(
        left, right, 4 if all_whole(left.weights) and all_whole(right.weights) else _FRACTION_STEPS
    )
    others = right.weights.items()
    try:
        return tally((operation(a, b), v * w) for a, v in left.weights.items() for b, w in others)
    except TypeError as error:
        raise OddsmithError(
            f"Outcomes such as {quoted(left.last)} and {quoted(right.last)} cannot be combined"
            f" in this way: {error}."
        ) from None


def _added(left: Ways, right: Ways) -> Weights:
    if len(left.weights) < len(right.weights):
        left, right = right, left
    if len(right.weights) == 1:
        shift, scale = right.first, right.weights[right.first]
        afford("Adding a number", steps=2 * len(left.weights) * effort(left.bits))
        if type(shift) is int:
            return {x + shift: weight * scale for x, weight in left.weights.items()}
        return {as_outcome(x + shift): weight * scale for x, weight in left.weights.items()}
    step = polynomials.spacing(left.weights, right.weights)
    length = (left.last - left.first + right.last - right.first) // step + 1
    if length > 2 * len(left.weights) * len(right.weights):
        return _pairs(operator.add, left, right)
    bits = left.bits + right.bits
    each = (4 if type(step) is int else _FRACTION_STEPS) + bits // 12
    afford("Adding these dice", outcomes=length, bits=bits, steps=length * each)
    factors = [polynomials.to_coefficients(ways.weights, step) for ways in (left, right)]
    product = polynomials.multiply(factors[0], factors[1], left.total * right.total)
    return polynomials.to_weights(product, left.first + right.first, step)


def _tail_of(operation: Callable[[Bound, Bound], Bound], left: Ways, right: Ways) -> Tail:
    """A result is left out when either die's outcome is."""
    cut = [(a.tail, b) for a, b in [(left, right), (right, left)] if a.tail]
    spans = [image(operation, tail[:2], other.span) for tail, other in cut]
    return Tail(*hull(spans), all(tail.proven for tail, _ in cut))


def _product_moments(a: Moments | None, b: Moments | None) -> Moments | None:
    return a and b and (a[0] * b[0], a[1] * b[1] + a[1] * b[0] ** 2 + b[1] * a[0] ** 2)


def _check_divisor(dividend: Ways, divisor: Ways) -> None:
    need_numbers("Dividing", dividend, divisor)
    if 0 in divisor.weights:
        raise OddsmithError(
            f"This divides by something that {'can be' if len(divisor.weights) > 1 else 'is'} zero."
            " Keep the divisor away from 0, for example by taking the higher of it and 1."
        )


def rounded(ways: Ways) -> Ways:
    """The die with shorter weights. What is rounded away, under 1e-30, joins its tail."""
    if ways.bits <= _ROUNDED_BITS:
        return ways
    scaled = ((x, (weight << _ROUNDED_BITS) // ways.total) for x, weight in ways.weights.items())
    weights = {x: weight for x, weight in scaled if weight}
    tail = Tail(*ways.span, not ways.tail or ways.tail.proven)
    return with_tail(weights, 1 << _ROUNDED_BITS, tail, exact_moments(ways))
