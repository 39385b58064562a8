"""Finding every state of a user's randomizer, by replaying its function breadth first.

States and moves are put in an order of our own, since a seed's draws depend on that order and must
not change with the way that a function happens to be written or replayed.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from inspect import isfunction, signature
from itertools import product
from math import inf, prod
from typing import Any, NamedTuple

from oddsmith.dice import Die
from oddsmith.errors import LimitError, OddsmithError, quoted
from oddsmith.limits import RANDOMIZER_PATHS, RANDOMIZER_STATES, STATE_CHARACTERS
from oddsmith.randomizers.draw_inputs import Input
from oddsmith.randomizers.families.custom_order import outcome_rank, written
from oddsmith.randomizers.machine import Transition, summed
from oddsmith.randomizers.thresholds import coarse
from oddsmith.report.progress import progress
from oddsmith.report.words import listing
from oddsmith.rules.loops import results_of
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Replay, Trace, replaying
from oddsmith.rules.states import Call, parameters_of
from oddsmith.rules.trees import paths

_SHORT_TRACE = 2_000  # results
_BOUND_IT = "Keep only what changes the chances, and stop counters with min(misses + 1, 10)."
_FREEZE_IT = "Use numbers, text, tuples, frozensets or a Deck, and not lists, sets or dicts."


class StateTable(NamedTuple):
    """States are numbered from 0, the starting ones first.

    `moves` has a row for each state and, within a state, for each combination of the inputs.
    """

    starts: list[Fraction]
    moves: list[list[Transition]]
    exact: bool
    words: Callable[[int], str]


def explore(
    step: Callable[..., object],
    start: object,
    inputs: Sequence[Input],
    settings: Mapping[str, Any],
) -> StateTable:
    RANDOMIZER_PATHS.check(prod(len(one.values) for one in inputs), "Trying every input")
    names = [one.name for one in inputs]
    calls = [
        _call_with(step, {**settings, **dict(zip(names, values, strict=True))})
        for values in product(*(one.values for one in inputs))
    ]
    with replaying() as replay, progress("Finding the randomizer's states") as reached:
        explorer = _StateFinder(step, replay)
        starts = explorer.starts(start)
        states, moves = explorer.states, []
        for done, state in enumerate(states):  # which grows as new ones are met
            moves += [explorer.moves(Call(rule, (state, *rest))) for rule, rest in calls]
            reached(done)
    exact = not (replay.unbounded or (isinstance(start, Die) and start.tail))
    called = next(iter(parameters_of(step)), "state")
    return StateTable(starts, moves, exact, lambda at: f"{called}={quoted(states[at])}")


def _call_with(step: Callable[..., object], named: Mapping[str, Any]) -> Call:
    """All but the state. Values go by position where they can, so that a mistake shows them."""
    if not named:
        return Call(step)
    try:
        bound = signature(step).bind(None, **named)
    except TypeError as error:
        raise OddsmithError(
            f"{Call(step).name} must take its state and then {listing(named)}, as in def"
            f" {Call(step).name}(state, {', '.join(named)}). Python says: {error}."
        ) from None
    return Call(partial(step, **bound.kwargs) if bound.kwargs else step, bound.args[1:])


class _StateFinder:
    def __init__(self, step: Callable[..., object], replay: Replay) -> None:
        self.step = step
        self.replay = replay
        self.looped = results_of(step) if isfunction(step) else None
        self.states: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}
        self.texts: dict[Hashable, str] = {}
        self.paths = 0
        self.traces_well = False

    def starts(self, start: Any) -> list[Fraction]:
        if not _is_hashable(start):
            raise OddsmithError(f"A randomizer cannot start from {quoted(start)}. {_FREEZE_IT}")
        weights: Mapping[Any, int] = start.weights if isinstance(start, Die) else {start: 1}
        total = sum(weights.values())
        chances = {state: Fraction(weight, total) for state, weight in weights.items()}
        for state in sorted(chances, key=lambda state: self._rank(chances[state], state)):
            self._number(state)
        return [chances[state] for state in self.states]

    def moves(self, call: Call) -> list[Transition]:
        chances = summed(
            ((_plain(got), after), p) for (got, after), p in self._results(call).items() if p
        )
        order = sorted(
            chances, key=lambda way: (outcome_rank(way[0]), self._rank(chances[way], way[1]))
        )
        return [Transition(got, self._number(after), chances[got, after]) for got, after in order]

    def _rank(self, chance: Fraction, state: Hashable) -> tuple[int, str]:
        """The less likely comes first, so that what a state is called matters only in a tie."""
        return coarse(chance), self._text(state)

    def _results(self, call: Call) -> Mapping[Any, Fraction]:
        """The chance of each (outcome, next state)."""
        # Asking whether a loop needs solving costs a trace, so it is asked only when in doubt.
        if not self.traces_well and (chances := self._solved(call)):
            return chances
        try:
            trace = self.replay.trace(*call)
        except OddsmithError:
            if self.traces_well and (chances := self._solved(call)):
                self.traces_well = False
                return chances
            raise
        self.traces_well = len(trace.results) <= _SHORT_TRACE
        self._count(len(trace.results))
        for fork in trace.shape:
            if fork is not None and fork.by is not None:
                problem = "A randomizer has no player to choose. Use roll(), chance() or draw()."
                raise mistake(problem, call, site=fork.site)
        with suppress(TypeError, OddsmithError):  # a result that is not hashable
            if not any(map(_fault, traced := _chances(trace))):
                return traced
        raise next(
            mistake(problem, call, events)
            for _, result, events in paths(trace)
            if (problem := _fault(result))
        )

    def _solved(self, call: Call) -> Mapping[Any, Fraction]:
        """Empty unless the function has a loop that is too long to trace."""
        chances = self.looped and call.rule is self.step and self.looped(*call.values)
        self._count(len(chances or ()))
        if problem := next(filter(None, map(_fault, chances or ())), ""):
            raise mistake(problem, call)
        return chances or {}

    def _count(self, ways: int) -> None:
        self.paths += ways
        if self.paths > RANDOMIZER_PATHS.value:
            advice = f"Use chance() in place of a large die. {_BOUND_IT}"
            raise self._too_much(RANDOMIZER_PATHS.spent("Finding them", advice))

    def _number(self, state: Hashable) -> int:
        if state not in self.numbers:
            if len(self.states) >= RANDOMIZER_STATES.value:
                advice = f"It had got as far as the state {quoted(state)}. {_BOUND_IT}"
                raise self._too_much(RANDOMIZER_STATES.spent("Finding them", advice))
            self.numbers[state] = len(self.states)
            self.states.append(state)
        return self.numbers[state]

    def _text(self, state: Hashable) -> str:
        if state not in self.texts:
            length: float
            try:
                length = len(self.texts.setdefault(state, written(state)))
            except (RecursionError, ValueError):  # too deep, or an integer too long to print
                length = inf
            if length > STATE_CHARACTERS.value:
                raise self._too_much(STATE_CHARACTERS.spent("One of its states", _BOUND_IT))
        return self.texts[state]

    def _too_much(self, refusal: LimitError) -> LimitError:
        return LimitError(f"{Call(self.step).name} has too many states. {refusal}")


def _chances(trace: Trace) -> dict[Any, Fraction]:
    """Of each result. Paths are added up in whole numbers, since fractions are slow."""
    results = iter(trace.results)
    sums: dict[tuple[Any, int], int] = defaultdict(int)
    waiting = [(1, 1)]
    for fork in trace.shape:
        ways, total = waiting.pop()
        if fork is None:
            sums[next(results), total] += ways
        else:
            total *= fork.total
            waiting += [(ways * weight, total) for weight in reversed(fork.weights)]
    return summed((result, Fraction(ways, total)) for (result, total), ways in sums.items())


def _plain(outcome: Any) -> Any:
    return outcome.item() if type(outcome).__module__ == "numpy" else outcome


def _fault(result: Any) -> str:
    if not isinstance(result, tuple) or len(result) != 2:
        return f"A randomizer must return (outcome, next state), not {quoted(result)}."
    outcome, state = result
    if isinstance(outcome, Die):
        return "The outcome is a whole Die. Roll it, as in roll(d(20)) >= 11."
    if outcome is None or not _is_hashable(outcome):
        return (
            f"The outcome cannot be {quoted(outcome)}. Give True or False, a number, or a name such"
            ' as "rare" or "nothing".'
        )
    if not _is_hashable(state):
        return f"The next state cannot be {quoted(state)}. {_FREEZE_IT}"
    return ""


def _is_hashable(state: object) -> bool:
    try:
        hash(state)
    except (TypeError, OddsmithError):
        return False
    return True
