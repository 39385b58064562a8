"""What `tune` searches: each family's randomizers at one true rate, the strictest first."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import ceil, expm1, lcm, log1p, prod
from typing import NamedTuple

from oddsmith.forecast.input_mix import InputMix
from oddsmith.randomizers import (
    Randomizer,
    breaker,
    capped,
    cards,
    deck,
    dice,
    entropy,
    pity,
    prd,
    split,
)

# Larger decks are hardly less guessable, and each player has to carry one.
_MOST_CARDS = 200
_MOST_NUMBERED = 40
_MOST_DECK_STATES = 3_000
_LONGEST_RAMP = 16
_MOST_RAMPS = 5_000
_DIGITS = 12


class Candidates(NamedTuple):
    """`make` takes each of `settings`, along which runs get longer and draws harder to guess."""

    make: Callable[[int], Randomizer]
    settings: Sequence[int] = (0,)


def tightest_cap(rate: Fraction) -> int:
    """No randomizer can hit so seldom with fewer misses in a row than this."""
    return ceil(1 / rate) - 1


def families(rate: Fraction, loosest_cap: int) -> Iterator[Candidates]:
    yield Candidates(lambda _: dice(rate))
    if rate == 1:
        return
    caps = range(tightest_cap(rate), loosest_cap + 1)
    yield Candidates(lambda cap: capped(rate, longest=cap), caps)
    yield Candidates(lambda cap: _breaker(rate, cap), caps)
    ramps = [cap for cap in caps[:_MOST_RAMPS] if _can_ramp(rate, cap)]
    yield Candidates(lambda cap: _pity(rate, cap), ramps)
    yield Candidates(lambda _: prd(rate))
    yield Candidates(lambda _: entropy(rate))
    for top in (0, 1):
        yield _decks(rate, top)
        yield _splits(rate, top)


def changing_families(mix: InputMix, mean: Fraction) -> Iterator[Candidates]:
    """Those that take odds with each draw. A numbered deck has a card for each step of the odds."""
    usual = max(round(mean, 4), Fraction(1, 10_000))
    for make in (dice, prd, entropy):
        yield Candidates(lambda _, make=make: make(usual))  # type: ignore[misc]
    least = lcm(*(chance.denominator for chance in mix.shown or ()))
    sizes = (
        [mix.die] if "target" in mix.values else range(least, max(least, _MOST_NUMBERED) + 1, least)
    )
    for topped in (False, True):
        yield Candidates(partial(_numbered, mean, topped), sizes if least <= _MOST_CARDS else ())


def _numbered(rate: Fraction, topped: bool, size: int) -> Randomizer:
    return cards(size, hit=min(size, size + 1 - round(rate * size)), top=size if topped else None)


def _decks(rate: Fraction, top: int) -> Candidates:
    hits, misses = rate.numerator, rate.denominator - rate.numerator
    sizes = range(1, max(1, _MOST_CARDS // rate.denominator) + 1)
    return Candidates(
        lambda copies: deck(hits=copies * hits, misses=copies * misses, top=top),
        [copies for copies in sizes if (copies * hits + 1) * copies * misses <= _MOST_DECK_STATES],
    )


def _splits(rate: Fraction, top: int) -> Candidates:
    """Parts of a size that cannot hold the rate alone, and as many as it takes to average it."""

    def make(size: int) -> Randomizer:
        total = lcm(size, rate.denominator)
        hits = int(total * rate)
        return split(hits=hits, misses=total - hits, parts=total // size, top=top)

    def suits(size: int) -> bool:
        total = lcm(size, rate.denominator)
        return size < total <= _MOST_CARDS and size * rate >= 1

    return Candidates(make, [size for size in range(2, _MOST_CARDS) if suits(size)])


def _breaker(rate: Fraction, cap: int) -> Randomizer:
    return breaker(_base_rate(rate, lambda base: _tries_within(base, cap + 1)), longest=cap)


def _pity(rate: Fraction, cap: int) -> Randomizer:
    soft, step = _ramp(cap)
    base = _base_rate(rate, lambda base: _pity_tries(base, cap))
    return pity(base, soft=soft, step=step, hard=cap + 1)


def _ramp(cap: int) -> tuple[int, Fraction]:
    """As gachas do it: the chance climbs over the last fifth of the tries, by a whole percent."""
    length = min(_LONGEST_RAMP, ceil(cap / 5))
    return cap + 1 - length, Fraction(100 // (length + 1), 100)


def _can_ramp(rate: Fraction, cap: int) -> bool:
    return cap > 1 and _pity_tries(0, cap) * rate >= 1


def _pity_tries(base: float, cap: int) -> float:
    soft, step = _ramp(cap)
    missing = [max(0, 1 - base - float(step) * rise) for rise in range(1, cap + 2 - soft)]
    on_ramp = sum(prod(missing[:tries]) for tries in range(len(missing) + 1))
    return _tries_within(base, soft - 1) + (1 - base) ** (soft - 1) * on_ramp


def _tries_within(chance: float, most: int) -> float:
    """The mean tries for a hit at a steady chance, giving up after `most`."""
    return -expm1(most * log1p(-chance)) / chance if chance else most


def _base_rate(rate: Fraction, mean_tries: Callable[[float], float]) -> Fraction:
    """The everyday chance which, together with the forced hits, makes the true rate `rate`."""
    low, high = 0.0, min(float(rate), 1 - 2**-53)
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (middle, high) if mean_tries(middle) * rate > 1 else (low, middle)
    places = _DIGITS + len(str(int(1 / rate))) - 1
    return round(Fraction(low), places)
