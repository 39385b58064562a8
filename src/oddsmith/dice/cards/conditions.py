"""Reads what is wanted of a hand, such as `2<=lands<=5` or `aces+kings>=2 or jokers>0`."""

import operator
import re
from collections.abc import Callable, Sequence
from itertools import compress
from math import inf
from typing import NamedTuple

from oddsmith.errors import TextError, unknown

SIGNS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_SPELLINGS = {
    "==": "=",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "=<": "<=",
    "=>": ">=",
    "−": "-",
    ",": "and",
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
}
_MARK = re.compile(r"[<>=!]=|=[<>]|&&?|\|\|?|[-+<>=≤≥≠−,]|(?:and|or)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,18}(?!\w)")
_RANGE = re.compile(r"(\d{1,18})\s*(?:\.\.|[-–−]|to\b)\s*(\d{1,18})(?!\w)", re.IGNORECASE)
_FACTOR = re.compile(r"(\d{1,18})\s*[*×]")
_WORD = re.compile(r"\w+")
_LONGEST = 5000  # characters: far more than a condition on a hundred kinds of card


class Inequality(NamedTuple):
    """`offset` plus each kind's count times its factor, compared with 0."""

    factors: tuple[int, ...]
    offset: int
    sign: str


# It holds when all the comparisons of any one of its alternatives do.
Want = list[list[Inequality]]


def read_want(text: str, kinds: Sequence[str]) -> Want:
    if len(text) > _LONGEST:
        raise TextError(f"A condition can have {_LONGEST:,} characters at most.", text, _LONGEST)
    return _Reader(text, kinds).want()


class _Reader:
    def __init__(self, text: str, kinds: Sequence[str]) -> None:
        self.text, self.kinds, self.at = text, kinds, 0
        longest_first = sorted(enumerate(kinds), key=lambda pair: -len(pair[1]))
        names = "|".join(f"(?P<k{place}>{re.escape(name)})" for place, name in longest_first)
        self.names = re.compile(rf"(?:{names})(?!\w)", re.IGNORECASE)

    def want(self) -> Want:
        alternatives = [self.chain()]
        while joiner := self.mark("and", "or"):
            if joiner == "or":
                alternatives.append([])
            alternatives[-1] += self.chain()
        if self.at < len(self.text):
            raise self.mistake("This does not belong here. Join conditions with 'and' or 'or'.")
        return alternatives

    def chain(self) -> list[Inequality]:
        """`a <= b <= c` is two comparisons, and so is `a = 2..5`."""
        start, left, found = self.at, self.total(), []
        while sign := self.mark(*SIGNS):
            if sign == "=" and (span := self.take(_RANGE)):
                *factors, offset = left
                low, high = sorted(map(int, span.groups()))
                found.append(Inequality(tuple(factors), offset - low, ">="))
                found.append(Inequality(tuple(factors), offset - high, "<="))
                break
            right = self.total()
            *factors, offset = map(operator.sub, left, right)
            found.append(Inequality(tuple(factors), offset, sign))
            left = right
        if not found:
            raise self.mistake(f"A condition compares two things, as in '{self.kinds[0]}>=1'.")
        if not all(any(comparison.factors) for comparison in found):
            raise TextError(
                "Each comparison must depend on a kind of card.", self.text, start, self.at
            )
        return found

    def total(self) -> list[int]:
        """The factor of each kind, and last the plain number."""
        total, sign = [0] * (len(self.kinds) + 1), "+"
        while sign:
            factor = self.take(_FACTOR)
            place, amount = self.term()
            amount *= int(factor[1]) if factor else 1
            total[place] += amount if sign == "+" else -amount
            sign = self.mark("+", "-")
        return total

    def term(self) -> tuple[int, int]:
        if name := self.take(self.names):
            return int(str(name.lastgroup)[1:]), 1
        if number := self.take(_NUMBER):
            return -1, int(number[0])
        if word := self.take(_WORD):
            problem = unknown("kind of card", word[0], self.kinds)
            raise TextError(str(problem), self.text, *word.span())
        raise self.mistake(
            f"A kind of card or a whole number belongs here, as in '{self.kinds[0]}>=1'."
        )

    def mark(self, *wanted: str) -> str:
        """The next sign or joining word, which is taken only if it is one of these."""
        if found := self.take(_MARK):
            if (mark := _SPELLINGS.get(found[0], found[0].lower())) in wanted:
                return mark
            self.at = found.start()
        return ""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.at = len(self.text) - len(self.text[self.at :].lstrip())
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def mistake(self, problem: str) -> TextError:
        return TextError(problem, self.text, self.at)


def all_of(texts: Sequence[str], wants: Sequence[Want]) -> str:
    """Several wants as one, with brackets wherever an `or` would be misread."""
    pairs = zip(texts, wants, strict=True)
    return " and ".join(f"({t})" if len(wants) > 1 and len(w) > 1 else t for t, w in pairs)


def want_words(want: Want, kinds: Sequence[str]) -> str | None:
    """`2 to 5 lands`, or None if it is more than ranges of counts and is clearer as typed."""
    options = [_ranges(option) for option in want]
    if not all(options):
        return None
    return " or ".join(
        " and ".join(
            f"{_amount(low, high)} {'+'.join(compress(kinds, factors))}"
            for factors, (low, high) in ranges.items()
        )
        for ranges in options
    )


def _ranges(option: list[Inequality]) -> dict[tuple[int, ...], tuple[int, float]]:
    """The least and most that each sum of kinds may come to."""
    ranges: dict[tuple[int, ...], tuple[int, float]] = {}
    for factors, offset, sign in option:
        direction = max(factors) or min(factors)
        if abs(direction) != 1 or set(factors) - {0, direction} or sign == "!=":
            return {}
        target, counted = -offset * direction, tuple(map(abs, factors))
        below, at, above = (SIGNS[sign](direction * side, 0) for side in (-1, 0, 1))
        low, high = ranges.get(counted, (0, inf))
        low = low if below else max(low, target + (not at))
        high = high if above else min(high, target - (not at))
        if low > high:
            return {}
        ranges[counted] = low, high
    return ranges


def _amount(low: int, high: float) -> str:
    if high == inf:
        return f"{low:,} or more"
    if low == high:
        return f"exactly {low:,} of the" if low else "no"
    return f"{low:,} to {high:,}" if low else f"{high:,} or fewer"
