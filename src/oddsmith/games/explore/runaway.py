"""Looks ahead for an argument that grows without end, which a breadth-first search finds late.

For each argument in turn, it explores the states in which that argument is largest first. In a
game with an end, it soon stops setting records.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from heapq import heappop, heappush
from typing import Any

from oddsmith.errors import LimitError, OddsmithError
from oddsmith.games.explore.size_limits import SIMULATE, Gauge
from oddsmith.limits import RUNAWAY_MOVES
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Trace, replaying
from oddsmith.rules.states import Call, Placeholder, parameters_of, unsigned

Rewrite = Callable[[Call, Trace], Trace]
Size = int | float | Fraction

_PATIENCE = 5_000  # moves tried since the last record
_SCOUT_AFTER = 100_000  # moves
_MANY_RECORDS = 10_000


class SizeWatch:
    def __init__(self, found: Any, rewrite: Rewrite | None) -> None:
        self.found, self.rewrite, self.gauge, self.scouted = found, rewrite, Gauge(), False

    def check(self, depth: int) -> None:
        found = self.found
        if refusal := self.gauge.refusal(found.call(-1), len(found), found.moves, depth):
            raise refusal
        if not self.scouted and found.moves > _SCOUT_AFTER and len(found.shape_of) < len(found):
            self.scouted = True
            refuse_runaways(found.start, found.call(-1), self.rewrite)


def refuse_runaways(start: Call, newest: Call, rewrite: Rewrite | None) -> None:
    """Raise if an argument of the newest state, or of the first, seems never to stop growing."""
    for name in {**start.arguments, **newest.arguments}:
        if refusal := _Scout(name, rewrite).climb(start):
            raise refusal


class _Scout:
    def __init__(self, name: str, rewrite: Rewrite | None) -> None:
        self.name, self.rewrite = name, rewrite
        self.seen: set[Any] = set()
        self.waiting: list[tuple[Size, int, Call]] = []  # the largest first, and then the latest
        self.moves = self.records = 0
        self.gauge = Gauge()

    def climb(self, start: Call) -> OddsmithError | None:
        self._note(start, 0)
        record: Size = -1
        due = _PATIENCE
        # Mistakes in the rule are left to the full search, which can say what led to them.
        with suppress(OddsmithError, TypeError), replaying() as replay:
            while self.waiting and not replay.hidden:
                depth, _, call = heappop(self.waiting)
                if -depth > record:
                    record, due = -depth, self.moves + _PATIENCE
                    if refusal := self._judge(call):
                        return refusal
                elif self.moves > due:
                    break
                self._expand(call, replay.trace(*call, cut=True), -depth)
        return None

    def _expand(self, call: Call, trace: Trace, size: Size) -> None:
        results = (self.rewrite(call, trace) if self.rewrite else trace).results
        self.moves += len(results)
        for result in results:
            if type(result) is Placeholder and (key := (result.rule, result.key)) not in self.seen:
                self.seen.add(key)
                self._note(result.call, size)

    def _note(self, call: Call, size_before: Size) -> None:
        names = parameters_of(call.rule) if call.values else ()
        size = _size(call.values[names.index(self.name)]) if self.name in names else size_before
        heappush(self.waiting, (-size, -len(self.seen), call))

    def _judge(self, call: Call) -> OddsmithError | None:
        """The refusal, if this is one record too many."""
        self.records += 1
        if self.records < _MANY_RECORDS or self.moves <= RUNAWAY_MOVES.value:
            return None if self.records % 64 else self.gauge.refusal(call, 0, 0, 0)
        advice = (
            f"Its states may never end, because {self.name} grows and grows. Stop or cap it at some"
            f" size, or return 1 + {call.name}(...) instead of counting in an argument. {SIMULATE}"
        )
        return mistake(str(RUNAWAY_MOVES.spent("This game", advice)), call, kind=LimitError)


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
