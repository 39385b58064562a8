"""Every way that one ability can go, with `move()` standing for any move beneath it.

Equal `@state` calls are replayed once, so that an ability's rolls need not multiply.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from oddsmith.abilities.cast.ability import Ability, Purse
from oddsmith.dice import Die
from oddsmith.errors import LimitError, OddsmithError
from oddsmith.limits import RULE_STEPS, TURN_BRANCHES, TURN_STAGES
from oddsmith.rules.branches import identity
from oddsmith.rules.forks import Event, Fork
from oddsmith.rules.mistakes import UnrolledError
from oddsmith.rules.replay import Replay, Trace, replaying
from oddsmith.rules.states import Call, Placeholder
from oddsmith.rules.trees import walk

Folded = TypeVar("Folded")

_BRANCHES_A_PATH = 8  # replaying a path costs about as much as building this many branches


@dataclass(frozen=True)
class _Stage:
    """A `@state` call that is still to be played, with the tokens spent on the way to it."""

    key: Hashable
    spent: int
    call: Placeholder = field(compare=False)


class _LoopError(Exception):
    """The `@state` calls can go on for ever."""


class Paths(NamedTuple):
    """`traces` has each stage after those that it leads to. The turn itself, None, is last.

    A path ends in another stage, in `Cut`, or in the spaces moved and the tokens spent.
    """

    traces: dict[_Stage | None, Trace]
    hidden: bool
    unbounded: bool

    @property
    def size(self) -> int:
        return sum(len(trace.shape) for trace in self.traces.values())

    @property
    def any_end(self) -> tuple[int, int]:
        ends = (end for trace in self.traces.values() for end in trace.results)
        return next((end for end in ends if isinstance(end, tuple)), (0, 0))

    def rewritten(self, new: Callable[[Fork, Sequence[Event], Call | None], Fork]) -> "Paths":
        """The same paths with each fork replaced, given the way to it within its `@state` call."""
        traces = {}
        for stage, trace in self.traces.items():
            call = Call(stage.call.rule, stage.call.values) if stage else None
            shape = [fork and new(fork, events, call) for fork, events in walk(trace.shape)]
            traces[stage] = Trace(shape, trace.results)
        return self._replace(traces=traces)

    def fold(
        self, at_end: Callable[[Any], Folded], at_fork: Callable[[Fork, list[Folded]], Folded]
    ) -> Folded:
        """A trace lists each fork before its branches, so read backwards it runs from the ends."""
        folded: dict[_Stage | None, Folded] = {}
        for stage, trace in self.traces.items():
            ends = reversed(trace.results)
            stack: list[Folded] = []
            for fork in reversed(trace.shape):
                if fork is not None:
                    stack.append(at_fork(fork, [stack.pop() for _ in fork.options]))
                else:
                    end = next(ends)
                    stack.append(folded[end] if type(end) is _Stage else at_end(end))
            folded[stage] = stack[0]
        return folded[None]


_replay: ContextVar[Replay | None] = ContextVar("replay", default=None)


@contextmanager
def shared_replay() -> Iterator[Replay]:
    """The replay of any enclosing block. Starting one costs more than running a small ability."""
    if (outer := _replay.get()) is not None:
        yield outer
        return
    with replaying() as replay:
        token = _replay.set(replay)
        try:
            yield replay
        finally:
            _replay.reset(token)


def paths_of(ability: Ability, moves: Die, facts: Mapping[str, Any]) -> Paths:
    """The chances of the `moves` decide only how far an endless loop is followed."""
    with in_sheet_terms(ability), shared_replay() as replay:
        replay.hidden = replay.unbounded = False
        try:
            traces = _Tracer(ability, moves, facts, replay, merging=True).traces()
        except _LoopError:
            traces = _unrolled(ability, _Tracer(ability, moves, facts, replay, merging=False))
    return Paths(traces, replay.hidden, replay.unbounded)


def endless(ability: Ability) -> OddsmithError:
    return OddsmithError(
        f"One turn of {ability.name} can go on for too long to follow. Give its loop a last round,"
        " such as a number of rolls or a total at which it must stop."
    )


def _unrolled(ability: Ability, tracer: "_Tracer") -> dict[_Stage | None, Trace]:
    try:
        return tracer.traces()
    except (UnrolledError, LimitError) as error:
        if isinstance(error, LimitError) and error.limit != RULE_STEPS.name:
            raise
        raise endless(ability) from None  # not the advice to use @state, which it already does


@contextmanager
def in_sheet_terms(ability: Ability) -> Iterator[None]:
    """A template's mistakes are told without its Python, which its user never wrote."""
    try:
        yield
    except OddsmithError as error:
        if not ability.in_sheet:
            raise
        if isinstance(error, UnrolledError) or getattr(error, "limit", "") == RULE_STEPS.name:
            advice = "Use smaller numbers in its row, or smaller dice."
            raise RULE_STEPS.spent(f"One turn of {ability.name}", advice) from None
        cause = error.__cause__ if isinstance(error.__cause__, OddsmithError) else error
        where = f"{ability.row or ability.name}: "
        raise cause.saying(where + cause.problem.removeprefix(where)) from None


class _Tracer:
    def __init__(
        self, ability: Ability, moves: Die, facts: Mapping[str, Any], replay: Replay, merging: bool
    ) -> None:
        def move() -> int:
            spaces: int = replay.luck("move", moves)
            return spaces

        self._ability, self._move, self._replay = ability, move, replay
        self._facts, self._merging = facts, merging
        self._traces: dict[_Stage | None, Trace] = {}
        self._paths_left = TURN_BRANCHES.value // _BRANCHES_A_PATH

    def traces(self) -> dict[_Stage | None, Trace]:
        self._follow(None, TURN_STAGES.value)
        return self._traces

    def _follow(self, stage: _Stage | None, room: int) -> None:
        if not room:
            raise _LoopError
        rule = self._ability.as_rule(lambda: self._play(stage))
        trace = self._replay.trace(rule, cut=True)
        if stage:
            self._paths_left -= len(trace.results)
        if self._paths_left < 0:
            advice = "Use fewer rolls, or smaller dice."
            raise TURN_BRANCHES.spent(f"One turn of {self._ability.name}", advice)
        for end in trace.results:
            if type(end) is _Stage and end not in self._traces:
                self._follow(end, room - 1)
        self._traces[stage] = trace

    def _play(self, stage: _Stage | None) -> _Stage | tuple[int, int]:
        ability = self._ability
        purse = Purse(ability, stage.spent if stage else 0, self._facts)
        end = ability.resume(purse, stage.call) if stage else ability.begin(purse, self._move)
        while isinstance(end, Placeholder):
            if self._merging:
                with suppress(TypeError):  # a call that holds a list, say, cannot be looked up
                    hash(key := identity(end))
                    return _Stage(key, purse.spent, end)
            end = ability.resume(purse, end)
        return end, purse.spent
