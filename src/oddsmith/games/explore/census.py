"""Estimates how many states a game has, from some plays made at random (capture and recapture).

If f1 states were met in just one of T plays and f2 in just two, then about

    (T - 1) / T * f1^2 / (2 (f2 + 3))

more were missed. This is Chao's estimator, which errs low where states differ in likelihood.
The likeliest are near the start, so those that the search has found are counted and not sampled.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from math import inf, log10, prod
from random import Random
from time import process_time
from typing import Any, NamedTuple

from oddsmith.errors import OddsmithError
from oddsmith.games.explore.explored import Explored
from oddsmith.games.explore.runaway import or_count_outside, or_simulate
from oddsmith.report.words import listing
from oddsmith.rules.forks import Fork
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.states import Call, Placeholder, parameters_of

_LONGEST_PLAY = 1500  # states
_FEWEST_PLAYS = 8
_SECOND_TRIES = 4  # at a move that would end the play
_KNOWN_SAMPLED = 2000  # of the states that have been explored
_LUCK = 3  # added to the states met twice, which by luck may be too few
_SETTLED = 30  # states met in just two plays, which is enough to trust a low estimate


class Census(NamedTuple):
    least: float
    most: float  # if the arguments took their values in every combination
    values: dict[str, int]  # how many each argument was seen to take, the most first
    is_growing: bool  # whether the search itself is wide enough to bear the estimate out
    newest: Call

    def advice(self) -> str:
        """How large the game is, what makes it so, and what to do."""
        counts = [f"{name} ({count:,} or more)" for name, count in self.values.items()][:4]
        size = f"It has an estimated {_roughly(self.least)}"
        size += f" to {_roughly(self.most)} states." if self.most > 2 * self.least else " states."
        blame = f"The arguments with the most different values are {listing(counts)}."
        if len(counts) == 1:
            blame = f"That is down to the different values of {counts[0]}."
        cure = (
            f"If one grows without end, cap it{or_count_outside(self.newest)}."
            " Leave out whatever no longer matters."
        )
        why = _never_merged(self.newest) or f"{blame} {cure}" * bool(counts)
        return " ".join(filter(None, [size, why, or_simulate()]))


def census(found: Explored, seconds: float, room: float) -> Census:
    """It stops early once it is clear that the game has far fewer states than there is room for."""
    met, plays, longest, until = Counter[Any](), 0, 0, process_time() + seconds
    calls = [found.call(state) for state in range(0, len(found), 1 + len(found) // _KNOWN_SAMPLED)]
    # Mistakes in the rule are left to the full search, which can say what led to them.
    with suppress(OddsmithError, TypeError), replaying() as replay:
        while (now := process_time()) < until:
            path = played(found.start, replay, Random(plays), now + seconds / _FEWEST_PLAYS / 1.5)
            play = {(x.rule, x.key): x.call for x in path}
            calls += play.values()
            met.update((rule, key) for rule, key in play if not found.has(rule, key))
            plays, longest = plays + 1, max(longest, len(play))
            if plays >= _FEWEST_PLAYS and plays & (plays - 1) == 0:
                estimate, twice = _chao(met, plays)
                until *= (twice < _SETTLED and len(met) > plays) or len(found) + estimate > room / 3
    values, most = _values(calls)
    unexplored = _chao(met, plays)[0] if plays >= _FEWEST_PLAYS else 0
    least = max(len(found), min(most, len(found) + unexplored))
    is_growing = (len(found) - len(found.shape_of)) * longest > room
    return Census(least, most, values, is_growing, found.call(-1))


def played(call: Call, replay: Replay, rng: Random, until: float = inf) -> Iterator[Placeholder]:
    """The states of one play. It leans its own way at each fork, so that plays spread far apart."""
    leanings: dict[Any, float] = defaultdict(lambda: 4 ** rng.uniform(-1, 1))

    def driver(fork: Fork, _: Replay) -> int:
        return int(len(fork.answers) * rng.random() ** leanings[fork.site, fork.end] * 0.999999)

    for _ in range(_LONGEST_PLAY):
        results = (replay.play(*call, driver) for _ in range(_SECOND_TRIES))
        onward = next((result for result in results if type(result) is Placeholder), None)
        if onward is None or process_time() > until:
            return
        yield onward
        call = onward.call


def _chao(met: Counter[Any], plays: int) -> tuple[float, int]:
    times = Counter(met.values())
    return len(met) + (plays - 1) / plays * times[1] ** 2 / (2 * (times[2] + _LUCK)), times[2]


def _values(calls: list[Call]) -> tuple[dict[str, int], int]:
    """How many values each named argument takes, and how many combinations there could be."""
    by_rule: dict[Any, list[Call]] = defaultdict(list)
    for call in calls:
        by_rule[call.rule].append(call)
    counts, combinations = Counter[str](), 0
    for rule, own in by_rule.items():
        columns = [set(column) for column in zip(*(call.values for call in own), strict=True)]
        combinations += prod(map(_possible, columns))
        names, shown = parameters_of(rule) if columns else (), own[0].arguments
        counts |= {x: len(seen) for x, seen in zip(names, columns, strict=True) if x in shown}
    return {name: count for name, count in counts.most_common() if count > 1}, combinations


def _possible(seen: set[Any]) -> int:
    """A sample shows most of the values of a number, but few of those of a tuple or a deck."""
    if all(isinstance(value, int | float | str) for value in seen) or len(seen) == 1:
        return len(seen)
    if all(isinstance(value, tuple) for value in seen) and len(set(map(len, seen))) == 1:
        return prod(_possible(set(items)) for items in zip(*seen, strict=True))
    return len(seen) * max(1, len(seen) // 100)


def _roughly(amount: float) -> str:
    return f"{float(f'{amount:.2g}'):,.0f}" if amount < 10**15 else f"10^{log10(amount):.0f}"


def _equals_only_itself(kind: type) -> bool:
    return not any("__eq__" in vars(base) for base in kind.__mro__[:-1])


def _never_merged(call: Call) -> str:
    """What to say if an argument would make every state a new one."""
    for name, value in call.arguments.items():
        is_constant = value is None or callable(value) or isinstance(value, Enum)
        if _equals_only_itself(type(value)) and not is_constant:
            return (
                f"The argument {name} is an object that equals only itself, so no two states are"
                " ever merged. Use a tuple or a frozen dataclass."
            )
    return ""
