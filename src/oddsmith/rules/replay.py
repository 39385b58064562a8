"""The engine: a rule is run again and again, and each run is steered down a new path.

This is depth-first search by re-execution, as in stateless model checking (Godefroid, VeriSoft).
"""

import random
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import prod
from operator import is_
from types import CodeType, FrameType
from typing import Any, NamedTuple

from oddsmith.errors import OddsmithError
from oddsmith.limits import RULE_SECONDS, RULE_STEPS
from oddsmith.rules.branches import (
    choice_fork,
    choice_key,
    identity,
    in_order,
    is_plain,
    luck_fork,
    luck_key,
)
from oddsmith.rules.forks import Event, Fork, Player, Site, is_ours
from oddsmith.rules.mistakes import (
    NOT_REPEATABLE,
    STATE_EXAMPLE,
    USE_STATE,
    UnrolledError,
    failure,
    mistake,
    raised_at,
    with_secrets,
)
from oddsmith.rules.states import Call, Placeholder, Rule, running, unsigned
from oddsmith.rules.syntax import End, end_of_call
from oddsmith.rules.watchdog import Stuck, prints_diverted, watched

Driver = Callable[[Fork, "Replay"], int]

_LOOP_DEPTH = 200  # a path with this many forks is taken to be in a loop
_NEGLIGIBLE = 1e-18  # in a loop, paths less likely than this are cut
_RARE = 1e-15  # paths less likely than this must no longer matter, or the value is growing
_CALLS_CONFIRMED, _PATHS_CONFIRMED = 32, 2000
_FORKS_KEPT = 500_000
_NOBODY: frozenset[Player] = frozenset()
_NOWHERE: tuple[Any, Any] = (None, None)


class Cut:
    """The result of a path through a plain loop that was too unlikely to follow to its end."""


class Trace(NamedTuple):
    """Every path of one call. `shape` is its tree in depth-first order, with None for a result."""

    shape: list[Fork | None]
    results: list[Any]


class _Looping(BaseException):
    """Leaves a path that has become very long."""


class Replay:
    """Runs rules, inside `with replaying() as replay`."""

    __slots__ = (
        "_busy",
        "_calls",
        "_cutting",
        "_deepest",
        "_driver",
        "_ends",
        "_known",
        "_last",
        "_latest",
        "_shape",
        "_steps",
        "depth",
        "forks",
        "hidden",
        "hidden_from",
        "label",
        "picks",
        "unbounded",
    )  # fmt: skip

    def __init__(self) -> None:
        self.hidden = False  # whether any fork so far was kept from a player
        self.unbounded = False  # whether any die so far had a tail, or any path was cut
        self.hidden_from = _NOBODY
        self.label = ""  # for the forks made now, in place of the names in the code
        self._known: dict[Any, Fork] = {}
        self._ends: dict[int, tuple[CodeType, End]] = {}
        self._latest: dict[int, tuple[CodeType, Fork]] = {}  # by the place in the user's code
        self.forks: list[Fork] = []  # the path being followed
        self.picks: list[int] = []
        self.depth = 0  # how far along it the rule has come
        self._shape: list[Fork | None] = []
        self._deepest = _LOOP_DEPTH
        self._steps = RULE_STEPS.value
        self._cutting = self._busy = False
        self._driver: Driver | None = None
        self._calls = 0
        self._last: tuple[Rule, tuple[Any, ...]] | None = None

    def trace(self, rule: Rule, values: tuple[Any, ...] = (), *, cut: bool = False) -> Trace:
        """Follow every path. With `cut`, the negligible paths of a plain loop end in `Cut`."""
        trace: Trace = self._run(self._all_paths, rule, values, cut)
        if self._calls <= _CALLS_CONFIRMED and len(trace.results) <= _PATHS_CONFIRMED:
            self._confirm(rule, values, trace, self._run(self._all_paths, rule, values, cut))
        return trace

    def traces(
        self, part: Rule, inputs: Iterable[tuple[Any, ...]], rest: Rule | None = None
    ) -> list[Trace]:
        """Every path through part of a rule, for each input. A mistake is not put into words.

        If the part ends with a fork, `rest` may give its result from the answer there, or None.
        """
        self._driver, self._cutting, self._deepest = None, False, _LOOP_DEPTH
        token, self._busy, traces = running.set(self), True, []
        try:
            for values in inputs:
                self._calls += 1
                trace = rest and self._one_fork(part, values, rest)
                traces.append(trace or self._search(part, values, self._steps))
        except MemoryError:
            raise
        except (Exception, SystemExit, _Looping) as error:
            raise OddsmithError from error
        finally:
            self._busy = False
            running.reset(token)
        return traces

    def _one_fork(self, part: Rule, values: tuple[Any, ...], rest: Rule) -> Trace | None:
        """In one run, where there would be one for each branch."""
        self.forks, self.picks, self._shape, self.depth = [], [], [], 0
        results = [part(*values)]
        fork, *others = self.forks
        results += map(
            rest, () if others else (fork.answers if fork.by is None else fork.options)[1:]
        )
        return None if others or None in results else Trace([fork, *[None] * len(results)], results)

    def forget(self) -> None:
        """Meet every fork afresh, and so learn again whether any is hidden."""
        self._known.clear()
        self._latest.clear()
        self.hidden = False

    def play(self, rule: Rule, values: tuple[Any, ...], driver: Driver) -> Any:
        """Follow one path. The driver is given each fork and this replay, and picks the branch."""
        return self._run(self._one_path, rule, values, driver)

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
        code, fork = self._latest.get(frame.f_lasti, _NOWHERE)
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
        code, fork = self._latest.get(frame.f_lasti, _NOWHERE)
        is_again = code is frame.f_code and fork.hidden_from is self.hidden_from and fork.by is by
        if not (is_again and _same_objects(fork.source, offered) and fork.verb is verb):
            fork = self._look_up(frame, choice_fork, verb, (offered, by), choice_key(offered, by))
        return offered[fork.answers[self._enter(fork)]]

    def _look_up(
        self, caller: FrameType, make: Callable[..., Fork], verb: str, given: Any, key: Any
    ) -> Fork:
        """The fork for what was given, made only if this place has not had one with this key."""
        frame = _users_frame(caller)
        site = (frame.f_code.co_filename, frame.f_lineno)
        code, end = self._ends.get(frame.f_lasti, _NOWHERE)
        if code is not frame.f_code:
            end = end_of_call(frame.f_code, frame.f_lasti)
            self._ends[frame.f_lasti] = frame.f_code, end
        key = key and (verb, site, end, self.label, self.hidden_from, key)
        try:
            fork = self._known[key]
        except (KeyError, TypeError):
            fork = self._learn(key, make, verb, *given, Site(*site))
            fork.end, fork.given_label = end, self.label
        if frame is caller and not self.label:
            self._latest[frame.f_lasti] = frame.f_code, fork
        return fork

    def _learn(self, key: Any, make: Callable[..., Fork], *details: Any) -> Fork:
        self._busy = False  # a large pool takes a while, and the dice have limits of their own
        fork = make(*details, self.hidden_from)
        self._busy = True
        self.hidden |= bool(fork.hidden_from)
        self.unbounded |= bool(fork.tail)
        if len(self._known) >= _FORKS_KEPT:
            self._known.clear()
        if key is not None:
            self._known[key] = fork
        return fork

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
        if not self._cutting or self._likelihood() < _NEGLIGIBLE:
            raise _Looping
        if self.depth**2 > 2 * self._steps:
            raise UnrolledError(f"This loop can go on for ever, or nearly so. {self._loop_advice}")

    @property
    def _loop_advice(self) -> str:
        return with_secrets() if self.hidden else f"{USE_STATE} {STATE_EXAMPLE}"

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
        return result

    def _all_paths(self, rule: Rule, values: tuple[Any, ...], cut: bool) -> Trace:
        self._driver, self._cutting, self._deepest = None, False, _LOOP_DEPTH
        try:
            return self._search(rule, values, self._steps)
        except (_Looping, RecursionError):
            self._cutting, self._deepest = True, 0
        return self._search(self._until_negligible, (rule, values, cut), self._steps // 10)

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
            results.append(result)
            shape.append(None)
            if (steps := steps + depth) > checkpoint:
                self._check_budget(steps, budget)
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
        size = result.shift if type(result) is Placeholder else result
        if isinstance(size, int | float | Fraction) and unsigned(size) > 1e6:
            likelihood = self._likelihood()
            if 0 < likelihood < _RARE and unsigned(size) > 1e-6 / likelihood:
                raise UnrolledError(_GROWING)
        return result

    def _check_budget(self, steps: int, budget: int) -> None:
        """Give up at the budget, or sooner if the share of the tree seen so far is hopeless."""
        seen, width = 0.0, 1.0
        for fork, pick in zip(self.forks, self.picks, strict=True):
            width /= len(fork.answers)
            seen += pick * width
        if self._cutting and steps > budget:
            raise UnrolledError(
                f"This loop can go on for ever, in too many ways to follow. {self._loop_advice}"
            )
        if not self._cutting and steps > budget * min(1, 20 * (seen + width)):
            advice = f'Roll dice together where you can, as in roll("8d6"). {USE_STATE}'
            job = "Following every path through this rule"
            raise RULE_STEPS.spent(job, with_secrets() if self.hidden else advice)

    def _likelihood(self) -> float:
        path = zip(self.forks, self.picks, strict=True)
        return prod(fork.weights[at] / sum(fork.weights) for fork, at in path if fork.weights)

    def _confirm(self, rule: Rule, values: tuple[Any, ...], first: Trace, second: Trace) -> None:
        """Two traces of one call must agree."""
        if len(first.shape) != len(second.shape) or not all(
            map(_same_result, first.results, second.results)
        ):
            raise mistake(NOT_REPEATABLE, Call(rule, values))

    def _progress(self) -> object:
        return (self._calls, len(self._shape), self.depth) if self._busy else None


_NO_RESULT = "The rule returned None. Every path through it needs a return with a value."
_NO_END = "This loop has no last round. Give it a limit, or use an exploding die such as d6!."
_GROWING = (
    "This loop can go on for ever, and its result grows so fast that the average may have no"
    f" finite value. {USE_STATE}"
)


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


def _users_frame(frame: FrameType) -> FrameType:
    while is_ours(frame.f_code.co_filename) and frame.f_back:
        frame = frame.f_back
    return frame


def _same_objects(known: Any, offered: list[Any]) -> bool:
    return type(known) is list and len(known) == len(offered) and all(map(is_, known, offered))


def _equal(first: Any, second: Any) -> bool:
    return type(first) is type(second) and bool(first == second)


def _same_result(first: Any, second: Any) -> bool:
    """Whether two results agree, as far as can be told: some objects equal only themselves."""
    if type(first) is Placeholder and type(second) is Placeholder:
        first, second = identity(first)[2:], identity(second)[2:]
    elif Placeholder in (type(first), type(second)):
        return False
    return not is_plain([first, second]) or first == second or first != first  # NaN
