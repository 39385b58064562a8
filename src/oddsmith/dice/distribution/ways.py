"""The bare form of a distribution, on which every algorithm here works. `Die` is its front."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import gcd, inf, lcm
from operator import mul
from typing import TypeAlias

from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution.tails import LARGEST_TAIL, Bound, Span, Tail, hull
from oddsmith.dice.outcomes import (
    Outcome,
    Test,
    all_numbers,
    all_whole,
    as_outcome,
    ordered,
    unhashable,
)
from oddsmith.errors import OddsmithError

Weights: TypeAlias = dict[Outcome, int]
Moments: TypeAlias = tuple[Fraction, Fraction]  # the mean and the variance

# Where nothing can be proved, an end is taken to be where the list was cut if it is rarer than one
# in _FAR_OUT, and not even _NEAR_TAIL times as likely as the tail.
_FAR_OUT = 10**9
_NEAR_TAIL = 10**6
_SETTLED = 1000  # the last outcome listed must add less than one part in this to a moment
_TOO_RARE = (
    "This die goes on for ever, and meets the condition so rarely, if at all, that the outcomes"
    " left out of its list could change the answer. Try a likelier condition."
)


class Ways:
    """Whole weights, in order of outcome, out of `total`. Nothing changes one once it is made.

    With a `tail` the weights add up to less than the total, and each is a lower bound. `moments`
    are then those of the whole, uncut distribution, if they are known.
    """

    __slots__ = ("_hash", "moments", "tail", "total", "weights")

    def __init__(
        self,
        weights: Weights,
        total: int,
        tail: Tail | None = None,
        moments: Moments | None = None,
    ) -> None:
        self.weights = weights
        self.total = total
        self.tail = tail
        self.moments = moments
        self._hash: int | None = None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ways) or self.weights.keys() != other.weights.keys():
            return False
        if self.total == other.total:
            return self.weights == other.weights
        theirs = other.weights
        return all(w * other.total == theirs[x] * self.total for x, w in self.weights.items())

    def __hash__(self) -> int:
        if self._hash is None:
            common = gcd(self.total, *self.weights.values())
            self._hash = hash(frozenset([(x, w // common) for x, w in self.weights.items()]))
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        # The hash stays behind: that of text differs from one process to the next.
        return Ways, (self.weights, self.total, self.tail, self.moments)

    @property
    def bits(self) -> int:
        return self.total.bit_length()

    @property
    def missing(self) -> int:
        """The weight of the tail."""
        return self.total - sum(self.weights.values()) if self.tail else 0

    @property
    def is_even(self) -> bool:
        return not self.tail and len(set(self.weights.values())) == 1

    @property
    def first(self) -> Outcome:
        return next(iter(self.weights))

    @property
    def last(self) -> Outcome:
        return next(reversed(self.weights))

    @property
    def span(self) -> Span:
        """The least and greatest of a die of numbers, the tail included."""
        listed = self.first, self.last
        return hull([listed, self.tail[:2]]) if self.tail else listed

    @property
    def true_ends(self) -> list[Outcome]:
        """The first and last outcomes listed, unless the tail goes on for ever beyond them."""
        ends = zip((self.first, self.last), self.tail or (0, 0), strict=False)
        return [outcome for outcome, bound in ends if not isinstance(bound, float)]

    def weight_of(self, test: Test) -> int:
        return sum(weight for outcome, weight in self.weights.items() if test(outcome))


def constant(outcome: Outcome) -> Ways:
    return Ways({outcome: 1}, 1)


def in_order(weights: Mapping[Outcome, int]) -> Weights:
    return {outcome: weights[outcome] for outcome in ordered(weights)}


def tally(pairs: Iterable[tuple[object, int]]) -> Weights:
    """The weights of equal outcomes added together, in order."""
    weights: Weights = {}
    for value, weight in pairs:
        outcome = as_outcome(value)
        try:
            weights[outcome] = weights.get(outcome, 0) + weight
        except TypeError:
            raise unhashable(value) from None
    return in_order(weights)


def with_tail(weights: Weights, total: int, tail: Tail, moments: Moments | None = None) -> Ways:
    """A tail that is empty, or proven to hold one outcome alone, is a tail no longer."""
    missing = total - sum(weights.values())
    if not missing:
        return Ways(weights, total)
    if tail.proven and tail.low == tail.high:
        return Ways(tally([*weights.items(), (tail.low, missing)]), total)
    return Ways(weights, total, tail, moments)


def with_unknown_tail(weights: Weights, total: int, true_ends: Collection[Outcome] = ()) -> Ways:
    """For the results of a user's function, of which nothing is known beyond those listed.

    `true_ends` are what became of the ends of a die that did not go on for ever there.
    """
    if not (missing := total - sum(weights.values())):
        return Ways(weights, total)
    common = min(total // _FAR_OUT, missing * _NEAR_TAIL)
    low: Bound = -inf
    high: Bound = inf
    if all_numbers(weights):
        first, last = next(iter(weights)), next(reversed(weights))
        if isinstance(first, bool) or first in true_ends or weights[first] > common:
            low = first
        if isinstance(last, bool) or last in true_ends or weights[last] > common:
            high = last
    return Ways(weights, total, Tail(low, high, proven=False))


def listed_moments(ways: Ways) -> Moments:
    """The mean and variance of the listed outcomes, as if there were no others."""
    weights = ways.weights
    total = sum(weights.values())
    if all_whole(weights):
        moved = list(map(mul, weights, weights.values()))
        first, second = sum(moved), sum(map(mul, weights, moved))
    else:
        first, second = _fraction_sum(weights, 1), _fraction_sum(weights, 2)
    mean = Fraction(first, total)
    return mean, Fraction(second, total) - mean**2


def _fraction_sum(weights: Weights, power: int) -> Fraction:
    """Adding by denominator saves putting each running total in lowest terms."""
    tops: dict[int, int] = {}
    for outcome, weight in weights.items():
        top, bottom = outcome.as_integer_ratio()
        tops[bottom] = tops.get(bottom, 0) + top**power * weight
    return sum((Fraction(top, bottom**power) for bottom, top in tops.items()), Fraction())


def likely_moment(ways: Ways, power: int) -> Fraction | None:
    """The listed mean (1) or variance (2), unless the outcomes left out could decide it."""
    moments = listed_moments(ways)
    size = max(abs(moments[power - 1]), 1)
    for end in {ways.first, ways.last}.difference(ways.true_ends):
        chance = Fraction(ways.weights[end], ways.total)
        if chance < LARGEST_TAIL and chance * abs(end - moments[0]) ** power * _SETTLED > size:
            return None
    return moments[power - 1]


def exact_moments(ways: Ways) -> Moments | None:
    if ways.moments is None and not ways.tail and all_numbers(ways.weights):
        ways.moments = listed_moments(ways)
    return ways.moments


def mapped(ways: Ways, function: Callable[[Outcome], object]) -> Ways:
    afford("Changing each outcome", steps=5 * len(ways.weights))
    weights = tally(zip(map(function, ways.weights), ways.weights.values(), strict=True))
    ends = [function(end) for end in ways.true_ends] if ways.tail else []
    return with_unknown_tail(weights, ways.total, ends)


def mapped_in_order(ways: Ways, function: Callable[[Outcome], Outcome], ends: Span) -> Ways:
    """For a function that never falls, and tends to `ends` far below and far above."""
    result = mapped(ways, function)
    if not ways.tail:
        return result
    low, high, proven = ways.tail
    low = ends[0] if low == -inf else function(low)
    high = ends[1] if high == inf else function(high)
    return with_tail(result.weights, result.total, Tail(low, high, proven))


def given(ways: Ways, test: Test) -> Ways | None:
    """Only the outcomes that pass. The tail is kept whole, since any of it might pass."""
    weights = {outcome: weight for outcome, weight in ways.weights.items() if test(outcome)}
    total = sum(weights.values()) + ways.missing
    return with_unknown_tail(weights, total, ways.true_ends) if weights else None


def conditioned(ways: Ways, test: Test) -> Ways:
    """As `given`, but refusing a condition that leaves nothing, or too large a tail."""
    result, rare = given(ways, test), _TOO_RARE
    if not result:
        nothing = "No outcome of this die meets the condition, so nothing is left."
        raise OddsmithError(rare if ways.tail else nothing)
    if ways.tail and result.total * LARGEST_TAIL <= ways.missing < ways.total * LARGEST_TAIL:
        raise OddsmithError(rare)
    return result


def mixture(cases: Sequence[tuple[Ways, int]], total: int) -> Ways:
    """Each die with its weight out of `total`. Weight that is not accounted for joins the tail."""
    if len(cases) == 1 and cases[0][1] == total:
        return cases[0][0]
    scale = lcm(*{ways.total for ways, _ in cases})
    entries = sum(len(ways.weights) for ways, _ in cases)
    afford("Mixing these dice", steps=2 * entries * effort(scale.bit_length(), total.bit_length()))
    merged: Weights = {}
    for ways, share in cases:
        factor = share * (scale // ways.total)
        for outcome, weight in ways.weights.items():
            merged[outcome] = merged.get(outcome, 0) + weight * factor
    weights = in_order(merged)
    tails = [ways.tail for ways, _ in cases if ways.tail]
    accounted = sum(share for _, share in cases) == total
    if accounted and not tails:
        return Ways(weights, total * scale)
    if not accounted:
        usual = [ways for ways, share in cases if share * _FAR_OUT > total]
        ends = [end for ways in usual for end in ways.true_ends]
        return with_unknown_tail(weights, total * scale, ends)
    tail = Tail(*hull(tail[:2] for tail in tails), all(tail.proven for tail in tails))
    return with_tail(weights, total * scale, tail, _mixed_moments(cases, total))


def _mixed_moments(cases: Sequence[tuple[Ways, int]], total: int) -> Moments | None:
    mean = square = Fraction()
    for ways, share in cases:
        if not (moments := exact_moments(ways)):
            return None
        mean += moments[0] * share / total
        square += (moments[1] + moments[0] ** 2) * share / total
    return mean, square - mean**2
