"""A fitted rule in words. Neighbouring cases that turn on the same clue share a sentence."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from oddsmith.games.strategy.clues import ClueValues
from oddsmith.games.strategy.thresholds import Clause, Ranges
from oddsmith.report.words import listing

_WHOLE = (-np.inf, np.inf)


class _Stretch(NamedTuple):
    """Within `ranges`, and while `clue` is from `low` up to but not `high`, follow one tactic."""

    ranges: Ranges
    clue: str
    low: float
    high: float
    tactic: int


def sentences(
    cases: Sequence[Clause], clues: Mapping[str, ClueValues], tactics: Sequence[str]
) -> list[str]:
    stretches = [each for at in range(len(cases)) for each in _stretches(cases, at)]
    groups = groupby(stretches, lambda each: (each.ranges, each.clue))
    in_order = {name: clues[name] for case in cases for name in case.ranges} | dict(clues)
    return [_sentence(_joined(list(group)), in_order, tactics) for _, group in groups]


def _stretches(cases: Sequence[Clause], at: int) -> list[_Stretch]:
    case = cases[at]
    # A case with no threshold of its own can join a neighbour's, if only that clue parts them.
    beside = (x for x in cases[max(0, at - 1) : at + 2] if x.clue in case.ranges)
    alike = (x.clue for x in beside if _without(x.ranges, x.clue) == _without(case.ranges, x.clue))
    clue = case.clue or next(alike, "")
    (low, high), others = case.ranges.get(clue, _WHOLE), _without(case.ranges, clue)
    if not case.clue:
        return [_Stretch(others, clue, low, high, case.below)]
    halves = (low, case.least, case.below), (case.least, high, case.above)
    return [_Stretch(others, clue, *half) for half in halves]


def _without(ranges: Ranges, clue: str) -> Ranges:
    return {name: ends for name, ends in ranges.items() if name != clue}


def _joined(stretches: Sequence[_Stretch]) -> list[_Stretch]:
    runs = (list(run) for _, run in groupby(stretches, lambda each: each.tactic))
    return [run[0]._replace(high=run[-1].high) for run in runs]


def _sentence(
    stretches: Sequence[_Stretch], clues: Mapping[str, ClueValues], tactics: Sequence[str]
) -> str:
    first, last = stretches[0], stretches[-1]
    ranges, name = first.ranges, first.clue
    if (first.low, last.high) != _WHOLE:
        ranges = {name: (first.low, last.high)} | ranges
    where = listing(f"{x} is {_values(clues[x], *ranges[x])}" for x in clues if x in ranges)
    # What is done at the low end goes without saying, unless that is for one value only.
    is_flipped = len(stretches) == 2 and len(_inside(clues[name], first.low, first.high)) == 1
    usual = last.tactic if is_flipped else first.tactic
    special = [
        f"{tactics[x.tactic]} when {name} is {_values(clues[name], x.low, x.high)}"
        for x in stretches
        if x.tactic != usual
    ]
    act = ", ".join([*special, f"else {tactics[usual]}"]) if special else tactics[usual]
    return f"if {where}: {act}" if where else act if special else f"always {act}"


def _inside(clue: ClueValues, low: float, high: float) -> list[float]:
    every = np.unique(clue.numbers)
    return every[(low <= every) & (every < high)].tolist()  # type: ignore[no-any-return]


def _values(clue: ClueValues, low: float, high: float) -> str:
    inside = list(map(clue.text, _inside(clue, low, high)))
    if clue.labels or len(inside) <= 2:
        return listing(inside, "or")
    if high > clue.numbers.max():
        return f"{inside[0]} or more"
    return f"{inside[-1]} or less" if low <= clue.numbers.min() else f"{inside[0]} to {inside[-1]}"
