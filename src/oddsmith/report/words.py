"""Small pieces of English that every feature's sentences share."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from oddsmith.report.figures import Number, figure


def listing(items: Iterable[object], joiner: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *rest, last = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {joiner} {last}" if rest else last


def some_of(items: Sequence[object], most: int = 3) -> str:
    """As `listing`, but a long list ends in `and 12 more`."""
    if len(items) <= most:
        return listing(items)
    return listing([*items[: max(1, most - 1)], f"{len(items) - max(1, most - 1):,} more"])


def count_of(count: Number, noun: str, plural: str = "") -> str:
    """`1 roll`, `1,000 rolls`, `2 dice`."""
    amount = figure(count)
    return f"{amount} {noun if amount == '1' else plural or noun + 's'}"


def spans(numbers: Iterable[int], joiner: str = "or") -> str:
    """`1 to 4`, `5 or 6`, `1 to 3, 7 or 9`."""
    parts: list[object] = []
    for _, pairs in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return listing(parts, joiner)


def capital(text: str) -> str:
    """The text with its first letter raised, and the rest left as it is."""
    return text[:1].upper() + text[1:]
