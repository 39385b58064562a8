"""The engine: a rule is run again and again, and each run is steered down a new path.

This is depth-first search by re-execution, as in stateless model checking (Godefroid, VeriSoft).
"""

import random
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from operator import is_
from typing import Any, NamedTuple

from oddsmith.errors import OddsmithError
from oddsmith.limits import RULE_SECONDS, RULE_STEPS
from oddsmith.rules.branches import (
    choice_fork,
    choice_key,
    in_order,
    luck_fork,
    luck_key,
    same_result,
)
from oddsmith.rules.forks import Event, Fork
from oddsmith.rules.known_forks import NOWHERE, KnownForks
from oddsmith.rules.long_paths import FADED, NEGLIGIBLE, GrowingError, LongPath
from oddsmith.rules.mistakes import (
    NOT_REPEATABLE,
    USE_STATE,
    failure,
    mistake,
    raised_at,
)
from oddsmith.rules.players import figures
from oddsmith.rules.states import Call, Rule, running
from oddsmith.rules.watchdog import Stuck, prints_diverted, watched

Driver = Callable[[Fork, "Replay"], int]

_LOOP_DEPTH = 200  # a path with this many forks is taken to be in a loop
_CALLS_CONFIRMED, _PATHS_CONFIRMED = 32, 2000


class Cut:
    """The result of a path through a plain loop that was too unlikely to follow to its end."""


class Trace(NamedTuple):
    """Every path of one call. `shape` is its tree in depth-first order, with None for a result."""

    shape: list[Fork | None]
    results: list[Any]


class _Looping(BaseException):
    """Leaves a path that has become very long."""


class Replay(KnownForks):
    """Runs rules, inside `with replaying() as replay`."""

    __slots__ = (
        "_calls", "_deepest", "_driver", "_floor", "_last", "_shape", "_steps",
        "depth", "forks", "picks",
    )  # fmt: skip

    def __init__(self) -> None:
        super().__init__()
        self.forks: list[Fork] = []  # the path being followed
        self.picks: list[int] = []
        self.depth = 0  # how far along it the rule has come
        self._shape: list[Fork | None] = []
        self._deepest = _LOOP_DEPTH
        self._steps = RULE_STEPS.value
        self._floor = 0.0  # in a loop, paths less likely than this are cut
        self._driver: Driver | None = None
        self._calls = 0
        self._last: tuple[Rule, tuple[Any, ...]] | None = None

    def trace(self, rule: Rule, values: tuple[Any, ...] = (), *, cut: bool = False) -> Trace:
        """Follow every path. With `cut`, the negligible paths of a plain loop end in `Cut`."""
        trace: Trace = self._run(self._all_paths, rule, values, cut)
        if self._calls <= _CALLS_CONFIRMED and len(trace.results) <= _PATHS_CONFIRMED:
            again = self._run(self._all_paths, rule, values, cut)
            is_alike = all(map(same_result, trace.results, again.results))
            if len(trace.shape) != len(again.shape) or not is_alike:
                raise mistake(NOT_REPEATABLE, Call(rule, values))
        return trace

    def traces(
        self, part: Rule, inputs: Iterable[tuple[Any, ...]], rest: Rule | None = None
    ) -> list[Trace]:
        """Every path through part of a rule, for each input. A mistake is not put into words.

        If the part ends with a fork, `rest` may give its result from the answer there, or None.
        """
        traces = []
        with self._in_part():
            for values in inputs:
                self._calls += 1
                trace = rest and self._one_fork(part, values, rest)
                traces.append(trace or self._search(part, values, self._steps))
        return traces

    def results(self, part: Rule, inputs: Iterable[tuple[Any, ...]]) -> list[Any] | None:
        """As `traces`, and quicker, for a part that makes no roll or choice. None if it does."""
        self.forks, self.picks, self._shape, self.depth, results = [], [], [], 0, []
        with self._in_part():
            for values in inputs:
                self._calls += 1
                results.append(part(*values))
                if self.depth:
                    return None
        return results

    def first_forks(self, part: Rule, inputs: Iterable[tuple[Any, ...]]) -> list[Fork]:
        """As `traces`, where only the fork that the part makes is wanted."""
        found = []
        with self._in_part():
            for values in inputs:
                self.forks, self.picks, self._shape, self.depth = [], [], [], 0
                self._calls += 1
                part(*values)
                found.append(self.forks[0])
        return found

    @contextmanager
    def _in_part(self) -> Iterator[None]:
        self._driver, self._floor, self._deepest = None, 0, _LOOP_DEPTH
        token, self._busy = running.set(self), True
        try:
            yield
        except MemoryError:
            raise
        except (Exception, SystemExit, _Looping) as error:
            raise OddsmithError from error
        finally:
            self._busy = False
            running.reset(token)

    def _one_fork(self, part: Rule, values: tuple[Any, ...], rest: Rule) -> Trace | None:
        """In one run, where there would be one for each branch."""
        self.forks, self.picks, self._shape, self.depth = [], [], [], 0
        results = [part(*values)]
        fork, *others = self.forks
        results += map(
            rest, () if others else (fork.answers if fork.by is None else fork.options)[1:]
        )
        return None if others or None in results else Trace([fork, *[None] * len(results)], results)

    def play(self, rule: Rule, values: tuple[Any, ...], driver: Driver) -> Any:
        """Follow one path. The driver is given each fork and this replay, and picks the branch."""
        return self._run(self._one_path, rule, values, driver)

    @property
    def is_playing(self) -> bool:
        """Whether it is following one path, and not every path."""
        return self._driver is not None

    @property
    def events(self) -> list[Event]:
        """The path so far."""
        return list(map(Event, self.forks[: self.depth], self.picks))

    @property
    def path(self) -> tuple[int, ...]:
        """The branches taken so far."""
        return tuple(self.picks[: self.depth])

    def luck(self, verb: str, source: Any) -> Any:
        depth = self.depth
        if depth < len(self.picks):
            fork = self.forks[depth]
            if fork.source is not source and not _equal(fork.source, source):
                raise OddsmithError(NOT_REPEATABLE)
            self.depth = depth + 1
            return fork.answers[self.picks[depth]]
        frame = sys._getframe(2)
        code, fork = self._latest.get(frame.f_lasti, NOWHERE)
        is_again = code is frame.f_code and fork.hidden_from is self.hidden_from
        if not (is_again and fork.source is source and fork.verb is verb):
            fork = self._look_up(frame, luck_fork, verb, (source,), luck_key(source))
        return fork.answers[self._enter(fork)]

    def choice(self, verb: str, options: Any, by: Any) -> Any:
        offered = options if type(options) is list else in_order(options)
        depth = self.depth
        if depth < len(self.picks):
            fork = self.forks[depth]
            if fork.by != by or fork.source not in (len(offered), offered):
                raise OddsmithError(NOT_REPEATABLE)
            self.depth = depth + 1
            return offered[fork.answers[self.picks[depth]]]
        frame = sys._getframe(2)
        code, fork = self._latest.get(frame.f_lasti, NOWHERE)
        is_again = code is frame.f_code and fork.hidden_from is self.hidden_from and fork.by is by
        if not (is_again and _same_objects(fork.source, offered) and fork.verb is verb):
            fork = self._look_up(frame, choice_fork, verb, (offered, by), choice_key(offered, by))
        return offered[fork.answers[self._enter(fork)]]

    def _enter(self, fork: Fork) -> int:
        """Take the first branch of a fork that the path has not reached before."""
        if self.depth >= self._deepest:
            self._check_depth()
        pick = self._driver(fork, self) if self._driver else 0
        self._shape.append(fork)
        self.forks.append(fork)
        self.picks.append(pick)
        self.depth += 1
        return pick

    def _check_depth(self) -> None:
        if self._driver:
            raise RULE_STEPS.spent("One play of this rule", "It may be in a loop that never ends.")
        if not self._floor or self._path().likelihood < self._floor:
            raise _Looping
        if self.depth**2 > 2 * self._steps:
            raise self._path().endless("or nearly so")

    def _run(self, job: Callable[..., Any], rule: Rule, values: Any, detail: Any) -> Any:
        self._calls += 1
        self._last = rule, values
        token = running.set(self)
        self._busy = True
        try:
            return job(rule, values, detail)
        except Stuck as error:
            advice = f"It may never return: look for a loop that has no way out. {USE_STATE}"
            late = RULE_SECONDS.spent("The time without a roll, a choice or a result", advice)
            told = mistake(str(late), Call(rule, values), self.events, raised_at(error))
            raise late.saying(told.problem) from None
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise failure(error, Call(rule, values), self.events) from error
        finally:
            self._busy = False
            running.reset(token)

    def _one_path(self, rule: Rule, values: tuple[Any, ...], driver: Driver) -> Any:
        self.forks, self.picks, self._shape, self.depth = [], [], [], 0
        self._driver, self._deepest = driver, self._steps // 10
        if (result := rule(*values)) is None:
            raise OddsmithError(_NO_RESULT)
        return figures(result) if type(result) is dict else result

    def _all_paths(self, rule: Rule, values: tuple[Any, ...], cut: bool) -> Trace:
        self._driver, self._floor, self._deepest = None, 0, _LOOP_DEPTH
        try:
            return self._search(rule, values, self._steps)
        except (_Looping, RecursionError):
            self._floor, self._deepest = NEGLIGIBLE, 0
        trace = self._search(self._until_negligible, (rule, values, cut), self._steps // 10)
        if self._calls == 1 and len(trace.results) <= _PATHS_CONFIRMED:
            self._look_past_the_cut(rule, values)
        return trace

    def _look_past_the_cut(self, rule: Rule, values: tuple[Any, ...]) -> None:
        """A very rare result may be so large that it decides the average."""
        self._floor = FADED
        try:
            self._search(self._until_negligible, (rule, values, True), self._steps // 100)
        except GrowingError:
            raise
        except Exception:  # nothing else that happens so rarely can matter
            return

    def _search(self, rule: Rule, values: tuple[Any, ...], budget: int) -> Trace:
        forks = self.forks = []
        picks = self.picks = []
        shape = self._shape = []
        results = []
        steps, checkpoint = 0, budget // 20
        while True:
            self.depth = 0
            result = rule(*values)
            if (depth := self.depth) != len(picks) or result is None:
                raise OddsmithError(NOT_REPEATABLE if depth != len(picks) else _NO_RESULT)
            results.append(figures(result) if type(result) is dict else result)
            shape.append(None)
            if (steps := steps + depth) > checkpoint:
                self._path().check_budget(steps, budget, bool(self._floor))
                checkpoint += budget // 20
            while depth:
                depth -= 1
                if (pick := picks[depth] + 1) < len(forks[depth].answers):
                    picks[depth] = pick
                    break
                del picks[depth], forks[depth]
            else:
                return tuple.__new__(Trace, (shape, results))  # quicker than calling the class

    def _until_negligible(self, rule: Rule, values: tuple[Any, ...], cut: bool) -> Any:
        try:
            result = rule(*values)
        except _Looping:
            if not cut:
                raise OddsmithError(_NO_END) from None
            self.unbounded = True
            return Cut
        self._path().refuse_growth(result)
        return result

    def _path(self) -> LongPath:
        return LongPath(self.forks, self.picks, self.hidden)

    def _progress(self) -> object:
        return (self._calls, len(self._shape), self.depth) if self._busy else None


_NO_RESULT = "The rule returned None. Every path through it needs a return with a value."
_NO_END = "This loop has no last round. Give it a limit, or use an exploding die such as d6!."


@contextmanager
def replaying() -> Iterator[Replay]:
    """A replay, with the guards up. It costs a thread, so use one for many calls."""
    replay, before = Replay(), random.getstate()
    with prints_diverted(), watched(replay._progress):
        yield replay
        # Another thread could have used the random module quite properly.
        if replay._last and random.getstate() != before and threading.active_count() <= 2:
            raise mistake(NOT_REPEATABLE, Call(*replay._last))


@contextmanager
def labelled(label: str) -> Iterator[None]:
    """Give a label to the forks made inside this block, in a rule that is being replayed."""
    replay = running.get()
    assert replay is not None
    before, replay.label = replay.label, label
    replay._latest.clear()
    try:
        yield
    finally:
        replay.label = before


def _same_objects(known: Any, offered: list[Any]) -> bool:
    return type(known) is list and len(known) == len(offered) and all(map(is_, known, offered))


def _equal(first: Any, second: Any) -> bool:
    return type(first) is type(second) and bool(first == second)
