"""Looks ahead for an argument that grows without end, which a breadth-first search finds late.

For each argument in turn, it explores the states in which that argument is largest first. In a
game with an end, it soon stops setting records.
"""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from heapq import heappop, heappush
from random import Random
from time import process_time
from typing import Any

from oddsmith.errors import LimitError, OddsmithError
from oddsmith.limits import GROWING_BYTES, RUNAWAY_MOVES
from oddsmith.rules.forks import Fork
from oddsmith.rules.mistakes import by_simulating, mistake
from oddsmith.rules.replay import Replay, Trace, replaying
from oddsmith.rules.states import Call, Placeholder, parameters_of, unsigned

Rewrite = Callable[[Call, Trace], Trace]
Size = int | float | Fraction

_PATIENCE = 2_000  # moves tried since the last record
_SECONDS, _SECONDS_A_RECORD = 0.5, 0.0005
_MANY_RECORDS = 10_000
_MANY_PATHS = 50  # where states have more, only a few of each one's paths are tried
_STEADY_GROWTH = 5  # looks, each of which found the longest arguments yet


class Lengthening:
    """Tells arguments that keep getting longer from those that were always long."""

    def __init__(self) -> None:
        self._longest = self._growths = 0

    def size(self, newest: Call) -> int:
        """In bytes, or 0 if they have not been growing."""
        size = sum(map(sys.getsizeof, newest.values))
        self._growths += size > self._longest
        self._longest = max(size, self._longest)
        return size * (self._growths > _STEADY_GROWTH)


def or_simulate() -> str:
    return f"If the game is just very large, estimate it with {by_simulating()}."


def or_count_outside(call: Call) -> str:
    """Nothing for a plain loop, whose counters are taken out of its states for it."""
    is_loop = hasattr(call.rule, "_oddsmith_variables")
    return "" if is_loop else f", or return 1 + {call.name}(...) instead of counting in an argument"


def placed_at(refusal: LimitError, call: Call) -> LimitError:
    return refusal.saying(mistake(refusal.problem, call).problem)


def refuse_runaways(
    start: Call, names: Iterable[str], rewrite: Rewrite | None, paths: float
) -> None:
    """Raise if one of these arguments seems never to stop growing.

    `paths` is about how many each state has.
    """
    until = process_time() + _SECONDS
    for name in names:
        if refusal := _Scout(name, rewrite, paths).climb(start, until):
            raise refusal


class _Scout:
    def __init__(self, name: str, rewrite: Rewrite | None, paths: float) -> None:
        self.name, self.rewrite, self.paths = name, rewrite, int(paths)
        self.seen: set[Any] = set()
        self.waiting: list[tuple[Size, float, Call]] = []  # the largest first, and then the latest
        self.moves = self.records = 0
        self.lengthening, self.rng = Lengthening(), Random(0)
        self.best_path: tuple[int, ...] = ()  # the one that has lately added the most

    def climb(self, start: Call, until: float) -> OddsmithError | None:
        self._note(start, 0)
        record: Size = -1
        is_sampled = self.paths > _MANY_PATHS and not self.rewrite
        due = patience = _PATIENCE * max(1, self.paths * is_sampled // _MANY_PATHS)
        # Mistakes in the rule are left to the full search, which can say what led to them.
        with suppress(OddsmithError, TypeError), replaying() as replay:
            while self.waiting and not replay.hidden and self._has_time(until):
                depth, _, call = heappop(self.waiting)
                if -depth > record:
                    record, due = -depth, self.moves + patience
                    if refusal := self._judge(call):
                        return refusal
                elif self.moves > due:
                    break
                (self._sample if is_sampled else self._expand)(call, replay, -depth)
        return None

    def _has_time(self, until: float) -> bool:
        """Where each state is slow, the full search or a census will tell sooner."""
        return process_time() < until + self.records * _SECONDS_A_RECORD

    def _expand(self, call: Call, replay: Replay, size: Size) -> None:
        trace = replay.trace(*call, cut=True)
        results = (self.rewrite(call, trace) if self.rewrite else trace).results
        self.moves += len(results)
        for result in results:
            self._meet(result, size)

    def _sample(self, call: Call, replay: Replay, size: Size) -> None:
        """Go the way that has been best, and now and then another. It counts as a whole tree."""
        self.moves += self.paths
        reached = self._meet(replay.play(*call, self._as_before), size)
        if reached <= size or self.records % 8 == 0:
            result = replay.play(*call, lambda fork, _: self.rng.randrange(len(fork.answers)))
            if self._meet(result, size) > max(reached, size):
                self.best_path = replay.path
            elif reached <= size:
                heappush(self.waiting, (-size, -self.rng.random() * len(self.seen), call))

    def _as_before(self, fork: Fork, replay: Replay) -> int:
        known = self.best_path[replay.depth : replay.depth + 1]
        return min(sum(known), len(fork.answers) - 1)

    def _meet(self, result: Any, size_before: Size) -> Size:
        """The size of the state that a result leads to, if it is a new one."""
        if type(result) is not Placeholder or (key := (result.rule, result.key)) in self.seen:
            return -1
        self.seen.add(key)
        return self._note(result.call, size_before)

    def _note(self, call: Call, size_before: Size) -> Size:
        names = parameters_of(call.rule) if call.values else ()
        size = _size(call.values[names.index(self.name)]) if self.name in names else size_before
        heappush(self.waiting, (-size, -len(self.seen), call))
        return size

    def _judge(self, call: Call) -> OddsmithError | None:
        """The refusal, if this is one record too many."""
        self.records += 1
        if self.records >= _MANY_RECORDS and self.moves > RUNAWAY_MOVES.value:
            limit = RUNAWAY_MOVES
        elif self.records % 64 == 0 and self.lengthening.size(call) > GROWING_BYTES.value:
            limit = GROWING_BYTES
        else:
            return None
        cause = f"Its states may never end, because {self.name} grows and grows."
        advice = f"{cause} Stop or cap it at some size{or_count_outside(call)}."
        return placed_at(limit.spent("This game", f"{advice} {or_simulate()}"), call)


def _size(value: Any, levels: int = 3) -> Size:
    """How far a number is from 0, or how much a collection holds."""
    if isinstance(value, int | float | Fraction):
        return unsigned(value)
    if isinstance(value, str):
        return len(value)
    if is_dataclass(value):
        value = tuple(getattr(value, field.name, 0) for field in fields(value))
    if levels and isinstance(value, tuple | frozenset):
        return len(value) + sum(_size(item, levels - 1) for item in value)
    return 0
