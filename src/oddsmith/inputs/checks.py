"""Checks: the band that a figure must stay within, so that a design can be tested in CI."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.report.figures import Number, as_fraction, figure, percent

_ROUNDING = 1e-9  # a float that is on the edge of a band, but for rounding, is inside it
_CHANCES = ("p", "win", "chance", "power", "rate")
_MOST_NAMED = 12


class Check(NamedTuple):
    """`key` is a figure's key in JSON, with a dot for one inside another: `percentiles.90`."""

    key: str
    low: Fraction | None
    high: Fraction | None
    percent: bool = False

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            side = "at most" if self.low is None else "at least"
            return f"{self.key} {side} {self.shown(self.low or self.high or 0)}"
        return f"{self.key} from {self.shown(self.low)} to {self.shown(self.high)}"

    def holds(self, value: Number) -> bool:
        slack = _ROUNDING if isinstance(value, float) else 0
        high_enough = self.low is None or value + slack >= self.low
        return high_enough and (self.high is None or value - slack <= self.high)

    def failure(self, name: object, value: Number | None) -> str:
        """Empty when the check holds. A figure that is missing cannot pass."""
        if value is None:
            return f"{name} has no {self.key}"
        if self.holds(value):
            return ""
        below = self.low is not None and value < self.low
        edge = self.shown((self.low if below else self.high) or 0)
        return f"{name} has {self.key} {self.shown(value)}, {'below' if below else 'above'} {edge}"

    def shown(self, value: Number) -> str:
        return percent(value, 2) if self.percent else figure(value, 4)


def read_checks(given: Any, usual_key: str = "") -> tuple[Check, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    texts = given if several else [] if given is None else [given]
    return tuple(read_check(text, usual_key) for text in texts)


def read_check(text: object, usual_key: str = "") -> Check:
    """`turns=8..10`, or `4..5` for the usual key. Either end may be left open."""
    named, _, span = (text if isinstance(text, str) else "").rpartition("=")
    key, ends = named.strip() or usual_key, [end.strip() for end in span.split("..")]
    if not key or len(ends) != 2 or not any(ends):
        form = (
            "LOW..HIGH, like 4..5 or turns=8..10" if usual_key else "KEY=LOW..HIGH, like mean=4..5"
        )
        raise OddsmithError(f"Write a band as {form}, not {quoted(text)}.", option="check")
    low, high = (as_fraction(end, "The end of a band") if end else None for end in ends)
    if low is not None and high is not None and low > high:
        problem = f"The band {quoted(text)} is backwards. Put the lower end first."
        raise OddsmithError(problem, option="check")
    is_chance = key.lower().replace("-", "_").partition("_")[0] in _CHANCES
    if is_chance and max(low or 0, high or 0) > 1:
        problem = f"{key} is a chance, so write its band like 0..20%, not {quoted(span)}."
        raise OddsmithError(problem, option="check")
    return Check(key, low, high, is_chance or "%" in span)


def failures(checks: Iterable[Check], results: Iterable[Mapping[str, Any]]) -> list[str]:
    """A phrase for each figure that is outside its band. `results` are a report's JSON entries."""
    figures = [(result["name"], dict(_figures(result))) for result in results]
    known = dict.fromkeys(key for _, own in figures for key, v in own.items() if v is not None)
    found = []
    for check in checks:
        key = check.key if check.key in known else check.key.lower().replace("-", "_")
        if key not in known and not any(key in own for _, own in figures):
            raise unknown("figure", check.key, known, option="check")
        found += [check.failure(name, own.get(key)) for name, own in figures]
    return list(filter(None, found))


def failure_text(found: list[str]) -> str:
    more = [f"and {len(found) - _MOST_NAMED:,} more"] if len(found) > _MOST_NAMED else []
    return "; ".join(found[:_MOST_NAMED] + more) + "." if found else ""


def _figures(result: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Number | None]]:
    for key, value in result.items():
        if isinstance(value, Mapping):
            yield from _figures(value, f"{above}{key}.")
        elif value is None or isinstance(value, Number):
            yield f"{above}{key}", value
