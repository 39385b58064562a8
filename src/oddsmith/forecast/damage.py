"""How much a numbered deck steadies a total, such as damage, against rolling a die.

Let card c give an amount with mean m[c] and variance v[c]. Dealing k of n cards gives a total with
variance k mean(v) + k var(m) (n - k) / (n - 1). A die has the same without the last factor, which
is the finite population correction. Passes through the deck are independent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.chain.counts import Chance

Moments = tuple[Chance, Chance]  # a mean and a variance


@dataclass(frozen=True)
class TotalSpread:
    """A total over some draws from a fresh deck: its mean, and its standard deviation with the deck
    and with a die of as many sides."""

    draws: int
    mean: Chance
    spread: float
    dice_spread: float


@dataclass(frozen=True)
class DeckTotal(TotalSpread):
    """For all of a player's draws. `by_draws` has it for shorter fights too."""

    by_draws: tuple[TotalSpread, ...] = ()


def damage_total(
    chances: Mapping[int, Fraction], top: int, damage: str | None, draws: int
) -> DeckTotal:
    """Each hit deals `damage`, or else 1. `chances` has each card's chance to hit."""
    on_hit = (
        _damage_moments(damage, list(chances))
        if damage
        else [(Fraction(1), Fraction(0))] * len(chances)
    )
    moments = [
        (p * mean, p * variance + p * (1 - p) * mean**2)
        for p, (mean, variance) in zip(chances.values(), on_hit, strict=True)
    ]
    return _totals(moments, top, draws)


def card_total(size: int, top: int, draws: int) -> DeckTotal:
    """Each card's number is the amount."""
    return _totals([(Fraction(card), Fraction(0)) for card in range(1, size + 1)], top, draws)


def _damage_moments(text: str, cards: list[int]) -> list[Moments]:
    """The roll may use the card's number, as `card`."""
    from oddsmith.notation.formulas import odds, parameters

    by_card = "card" in map(str.casefold, parameters(text, names=["card"]))
    dice = (
        [odds(text, settings={"card": n}) for n in cards] if by_card else [odds(text)] * len(cards)
    )
    if any(isinstance(result, str) for die in set(dice) for result in die.weights):
        raise OddsmithError(
            f"Damage must be a number, which {quoted(text)} is not.", option="damage"
        )
    return [(die.mean, die.variance) for die in dice]


def _totals(moments: Sequence[Moments], top: int, draws: int) -> DeckTotal:
    size = len(moments)
    lengths = sorted({n for n in (size // 4, size // 2, size, 5 * size // 2) if 0 < n < draws})
    each = [_total(moments, top, length) for length in (*lengths, draws)]
    return DeckTotal(**vars(each[-1]), by_draws=tuple(each))


def _total(moments: Sequence[Moments], top: int, draws: int) -> TotalSpread:
    passes, rest = divmod(draws, len(moments))
    parts = [(passes, _dealt(moments, len(moments)))]
    if top and rest:
        parts += [
            (1, moments[top - 1]),
            (1, _dealt([*moments[: top - 1], *moments[top:]], rest - 1)),
        ]
    elif rest:
        parts += [(1, _dealt(moments, rest))]
    mean, variance = (sum(times * part[at] for times, part in parts) for at in (0, 1))
    return TotalSpread(draws, mean, sqrt(variance), sqrt(draws * _dealt(moments, 1)[1]))


def _dealt(moments: Sequence[Moments], count: int) -> Moments:
    """Of the total of that many different cards."""
    size = len(moments)
    mean = sum(m for m, _ in moments) / Fraction(size)
    within = sum(v for _, v in moments) / Fraction(size)
    between = sum((m - mean) ** 2 for m, _ in moments) / Fraction(size)
    return count * mean, count * (within + between * Fraction(size - count, max(1, size - 1)))
