"""Dice as polynomials: a weight is a coefficient, and to add dice is to multiply them.

Short polynomials are packed into one Python integer (Kronecker substitution). Long ones go to
FLINT, which is loaded only then.
"""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, compress, count
from math import gcd, lcm
from operator import sub
from struct import pack as pack_words
from struct import unpack as unpack_words
from typing import Any, cast

from oddsmith.dice.distribution.ways import Weights
from oddsmith.dice.outcomes import all_whole, as_outcome

Exact = int | Fraction

_WORD = 64
_FLINT_BITS = 20_000  # in a product this long, FLINT's speed outweighs copying to it and back


def spacing(*groups: Collection[Exact]) -> Exact:
    """The largest step that reaches every number of each group from the group's first."""
    gaps = [x - first for group in groups for first in [next(iter(group))] for x in group]
    if all_whole(gaps):
        return gcd(*cast("list[int]", gaps)) or 1
    scale = lcm(*(gap.denominator for gap in gaps))
    return cast(Exact, as_outcome(Fraction(gcd(*(int(gap * scale) for gap in gaps)), scale)) or 1)


def to_coefficients(weights: Weights, step: Exact) -> list[int]:
    low, high = next(iter(weights)), next(reversed(weights))
    length = (high - low) // step + 1
    if length == len(weights):
        return list(weights.values())
    coefficients = [0] * length
    for outcome, weight in weights.items():
        coefficients[(outcome - low) // step] = weight
    return coefficients


def to_weights(coefficients: Sequence[int], low: Exact, step: Exact) -> Weights:
    outcomes: Iterable[object] = count(low + 0, step)
    if not all_whole((low, step)):
        outcomes = map(as_outcome, outcomes)
    return dict(compress(zip(outcomes, coefficients, strict=False), coefficients))


def binomials(size: int, most: int) -> list[int]:
    """The ways to pick 0, 1, 2 and so on up to `most`, from `size`."""
    ways = [1]
    for picked in range(min(size, most)):
        ways.append(ways[-1] * (size - picked) // (picked + 1))
    return ways


def slot_bits(bits: int) -> int:
    """How wide a slot to give each packed coefficient, if none is longer than `bits`."""
    return max(_WORD, bits + 7 & ~7)


def pack(coefficients: Sequence[int], slot: int) -> int:
    if slot == _WORD:
        return int.from_bytes(pack_words(f"<{len(coefficients)}Q", *coefficients), "little")
    size = slot // 8
    return int.from_bytes(b"".join([c.to_bytes(size, "little") for c in coefficients]), "little")


def unpack(packed: int, slot: int) -> Sequence[int]:
    length, size = -(-packed.bit_length() // slot), slot // 8
    data = int(packed).to_bytes(length * size, "little")
    if slot == _WORD:
        return unpack_words(f"<{length}Q", data)
    read = int.from_bytes
    return [read(data[at : at + size], "little") for at in range(0, len(data), size)]


def fast_integer(value: int, bits: int) -> int:
    """The value in whichever type works faster once it has grown to `bits`."""
    if bits < _FLINT_BITS:
        return value
    from flint import fmpz

    return cast(int, fmpz(value))


def multiply(left: Sequence[int], right: Sequence[int], total: int) -> Sequence[int]:
    slot = slot_bits(total.bit_length())
    if min(len(left), len(right)) * slot < _FLINT_BITS // 2:
        return unpack(pack(left, slot) * pack(right, slot), slot)
    return _from_flint(_to_flint(left) * _to_flint(right))


def power(coefficients: Sequence[int], exponent: int) -> Sequence[int]:
    total: int = sum(coefficients) ** exponent
    sides, slot = len(coefficients), slot_bits(total.bit_length())
    if coefficients.count(coefficients[0]) == sides and exponent * sides > 40:
        return _even_power(sides, exponent, coefficients[0] ** exponent)
    if exponent * sides * slot < _FLINT_BITS:
        return unpack(pack(coefficients, slot) ** exponent, slot)
    return _from_flint(_to_flint(coefficients) ** exponent)


def _even_power(sides: int, dice: int, first: int) -> list[int]:
    """The coefficients of first * (1 + x + ... + x^(sides - 1))^dice, which are symmetric."""
    length = dice * (sides - 1) + 1
    half = (length + 1) // 2
    rising = (_by_running_sums if dice <= 6 else _by_recurrence)(sides, dice, first, half)
    return rising + rising[: length - half][::-1]


def _by_running_sums(sides: int, dice: int, first: int, length: int) -> list[int]:
    """Adding an even die takes the sum over a sliding window."""
    coefficients = [first] + [0] * (length - 1)
    for _ in range(dice):
        coefficients[sides:] = map(sub, coefficients[sides:], coefficients[:])
        coefficients = list(accumulate(coefficients))
    return coefficients


def _by_recurrence(sides: int, dice: int, first: int, length: int) -> list[int]:
    """From F'/F = n/(1 - x) - n s x^(s - 1)/(1 - x^s), where F = ((1 - x^s)/(1 - x))^n."""
    found = [0] * sides + [first]
    latest, near, far = first, sides + dice * sides, dice * sides - dice + sides + 1
    for k in range(1, length):
        latest = ((dice + k - 1) * latest + (k - near) * found[k] + (far - k) * found[k - 1]) // k
        found.append(latest)
    return found[sides:]


def _to_flint(coefficients: Sequence[int]) -> Any:
    from flint import fmpz_poly

    return fmpz_poly(list(coefficients))


def _from_flint(polynomial: Any) -> list[int]:
    return list(map(int, polynomial.coeffs()))
