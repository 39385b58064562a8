"""Where the outcomes that an endless die leaves out can lie, followed by interval arithmetic."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeAlias

Bound: TypeAlias = int | Fraction | float  # a float is always infinite
Span: TypeAlias = tuple[Bound, Bound]

# What no result leaves out more than.
LARGEST_TAIL = Fraction(1, 10**12)
# What one pool leaves out, so that a thousand of them together leave out under 1e-12.
POOL_TAIL = Fraction(1, 10**15)
# A plain sum cannot know how many of it will be rolled, so it leaves room for a million.
DIE_TAIL = Fraction(1, 10**18)


class Tail(NamedTuple):
    """The outcomes left out lie from `low` to `high`.

    When that is not `proven`, the bounds say only which ends of the die go on for ever.
    """

    low: Bound
    high: Bound
    proven: bool = True

    @property
    def certain_span(self) -> Span:
        return (self.low, self.high) if self.proven else (-inf, inf)


def hull(spans: Iterable[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    return min(lows), max(highs)


def image(operation: Callable[[Bound, Bound], Bound], left: Span, right: Span) -> Span:
    """The span of an operation that takes its extremes at the corners."""
    corners = [operation(a, b) for a in left for b in right]
    return min(corners), max(corners)


def plus(a: Bound, b: Bound) -> Bound:
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


def times(a: Bound, b: Bound) -> Bound:
    if not a or not b:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b
