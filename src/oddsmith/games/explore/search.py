"""Breadth-first search: a state at a time while there are few, and then in batches.

Following one path at a time is the definition of right. Batches record just what it would, and
whatever goes wrong in one is left for it to meet and to put into words.
"""

from collections.abc import Callable
from time import process_time
from typing import TYPE_CHECKING

from oddsmith.errors import OddsmithError
from oddsmith.games.explore.explored import Explored
from oddsmith.games.explore.runaway import Rewrite
from oddsmith.games.explore.size_limits import SizeWatch
from oddsmith.report.progress import progress
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.watchdog import Stuck

if TYPE_CHECKING:
    from oddsmith.rules.batches.expansion import Batches, Expansion

# Sizes in paths.
WORTH_BATCHING = 12_000  # a smaller game is explored before batches would have warmed up
SMALLEST_BATCH = 300
_FIRST_BATCH, _LARGEST_BATCH = 4_000, 250_000
_STRETCH = 1_000  # followed one at a time, between looks at the game's size

_SLOW = 0.15  # seconds, after which even a game with fewer paths is worth batching
_ALLOWANCE = 0.5  # seconds that batches may lose while they learn the rule
_SPARE = 0.04  # the share of time spent on trying batches that have been losing, and on checks
_TICK = 0.001  # seconds; a coarse clock may show none for a batch
_MOST_VALUES = 3_000_000  # in the batches' store, before it is emptied


class MisledError(Exception):
    """A batch disagreed with following its paths one at a time, so no batch can be trusted."""


class Search:
    def __init__(self, found: Explored, rewrite: Rewrite | None, in_batches: bool) -> None:
        self.found, self.rewrite, self.in_batches = found, rewrite, in_batches
        self._batches: Batches | None = None
        self._depth, self._next_level = 0, 1  # the moves to the latest state, and where more begin
        self._paths_a_state = 1.0
        self._slow_seconds, self._slow_paths = 0.0, 0
        self._batch_paths = _FIRST_BATCH
        self._credit = _ALLOWANCE  # seconds that batches have saved lately
        self._unchecked = 0.0  # seconds that may be spent on checking them

    def run(self, is_solved_otherwise: Callable[[bool], bool] = lambda _: False) -> None:
        """The question is asked when the game looks large, and a yes ends the search.

        It is told whether the game would otherwise be refused.
        """
        found, watch = self.found, SizeWatch(self.found, self.rewrite)
        with replaying() as replay:
            while self._until_worried(replay, watch):
                refusal, may_not_fit = watch.look_ahead()
                if may_not_fit and is_solved_otherwise(refusal is not None):
                    return
                if refusal:
                    raise refusal
            found.unbounded = replay.unbounded

    def _until_worried(self, replay: Replay, watch: SizeWatch) -> bool:
        """False if it got to the end, or to a secret."""
        found = self.found
        with progress("States explored") as reached:
            while (done := len(found.shape_of)) < len(found):
                moves = found.moves
                if not (self._suits_a_batch(done) and self._batch(replay, done)):
                    self._one_at_a_time(replay, done)
                if found.hidden:
                    break
                self._paths_a_state = (found.moves - moves) / (len(found.shape_of) - done)
                if watch.is_worried(self._depth):
                    return True
                reached(len(found.shape_of))
        return False

    def _one_at_a_time(self, replay: Replay, state: int) -> None:
        found, rewrite, began, moves = self.found, self.rewrite, process_time(), self.found.moves
        while state < len(found) and found.moves < moves + _STRETCH:
            call = found.call(state)
            try:
                trace = replay.trace(*call, cut=True)
            except OddsmithError as error:
                raise found.with_route(error, state) from error.__cause__
            if replay.hidden:
                found.secret = trace
                return
            found.record(rewrite(call, trace) if rewrite else trace)
            self._arrive(state := state + 1)
        spent = process_time() - began
        self._slow_seconds += spent
        self._slow_paths += found.moves - moves
        self._credit = max(self._credit, min(_ALLOWANCE, self._credit + _SPARE * spent))

    def _arrive(self, state: int) -> None:
        if state == self._next_level:
            self._depth, self._next_level = self._depth + 1, len(self.found)

    def _suits_a_batch(self, done: int) -> bool:
        waiting = (len(self.found) - done) * self._paths_a_state
        is_slow = self.found.moves + waiting >= WORTH_BATCHING or self._slow_seconds > _SLOW
        is_large = waiting >= SMALLEST_BATCH and is_slow
        return self.in_batches and is_large and done > 0 and self._credit > 0

    def _batch(self, replay: Replay, first: int) -> bool:
        """Whether the next states were explored as a batch."""
        from oddsmith.rules.batches.expansion import Batches, collection_paused

        found, began, moves = self.found, process_time(), self.found.moves
        if self._batches is None or len(self._batches.store.values) > _MOST_VALUES:
            self._batches = Batches(replay)
        stop = min(self._next_level, first + 1 + int(self._batch_paths / self._paths_a_state))
        try:
            with collection_paused():
                expansion = self._batches.expand(*found.calls(slice(first, stop)))
                if replay.hidden:
                    raise OddsmithError
                self._unchecked += _SPARE * (process_time() - began + _TICK)
                self._check(replay, self._batches, expansion, first)
                found.record_many(expansion)
                del expansion
        except MisledError:
            raise
        except MemoryError:  # these states have far more paths than the last ones had
            self._batch_paths, self._credit = _FIRST_BATCH, self._credit - _ALLOWANCE
            return False
        except (Exception, Stuck):
            replay.forget()
            self.in_batches = False
            return False
        self._arrive(stop)
        saved = (found.moves - moves) * self._slow_seconds / self._slow_paths
        saved -= process_time() - began
        self._credit = min(self._credit + saved, 4 * _ALLOWANCE)
        # A batch may have lost just because it was small, but a loss must stay small too.
        room = _LARGEST_BATCH if saved > 0 else max(_FIRST_BATCH, found.moves // 2)
        self._batch_paths = min(2 * self._batch_paths, room, _LARGEST_BATCH)
        return True

    def _check(
        self, replay: Replay, batches: "Batches", expansion: "Expansion", first: int
    ) -> None:
        """Follow a state or two of the batch one path at a time, and compare."""
        size = len(expansion.counts)
        for at in {size - 1, first * 7919 % size}:
            if self._unchecked > 0:
                began, slow = process_time(), replay.trace(*self.found.call(first + at), cut=True)
                if not batches.agree(slow, expansion.trace(at)):
                    raise MisledError
                self._unchecked -= process_time() - began
