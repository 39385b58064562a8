"""Finding every state of a user's randomizer, by replaying its function breadth first.

States and moves are put in an order of our own, since a seed's draws depend on that order and must
not change with the way that a function happens to be written or replayed.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from math import inf
from numbers import Integral
from typing import Any, NamedTuple

from oddsmith.dice import Die
from oddsmith.errors import LimitError, OddsmithError, quoted
from oddsmith.limits import RANDOMIZER_PATHS, RANDOMIZER_STATES, STATE_CHARACTERS
from oddsmith.randomizers.families.custom_order import written
from oddsmith.randomizers.machine import Transition, summed
from oddsmith.randomizers.thresholds import coarse
from oddsmith.report.progress import progress
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.states import Call
from oddsmith.rules.trees import paths

_BOUND_IT = "Keep only what changes the chances, and stop counters with min(misses + 1, 10)."
_FREEZE_IT = "Use numbers, text, tuples, frozensets or a Deck, and not lists, sets or dicts."


class StateTable(NamedTuple):
    """States are numbered from 0, the starting ones first."""

    starts: list[Fraction]
    moves: list[list[Transition]]
    exact: bool


def explore(step: Callable[..., object], start: object) -> StateTable:
    with replaying() as replay, progress("Finding the randomizer's states") as reached:
        explorer = _Explorer(step, replay)
        starts = explorer.starts(start)
        moves: list[list[Transition]] = []
        for state in explorer.states:  # which grows as new ones are met
            moves.append(explorer.moves(state))
            reached(len(moves))
    return StateTable(
        starts, moves, not (replay.unbounded or (isinstance(start, Die) and start.tail))
    )


class _Explorer:
    def __init__(self, step: Callable[..., object], replay: Replay) -> None:
        self.step = step
        self.replay = replay
        self.states: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}
        self.texts: dict[Hashable, str] = {}
        self.paths = 0

    def starts(self, start: Any) -> list[Fraction]:
        if not _is_hashable(start):
            raise OddsmithError(f"A randomizer cannot start from {quoted(start)}. {_FREEZE_IT}")
        weights: Mapping[Any, int] = start.weights if isinstance(start, Die) else {start: 1}
        total = sum(weights.values())
        chances = {state: Fraction(weight, total) for state, weight in weights.items()}
        for state in sorted(chances, key=lambda state: self._rank(chances[state], state)):
            self._number(state)
        return [chances[state] for state in self.states]

    def moves(self, state: Hashable) -> list[Transition]:
        """Hits come before misses."""
        chances = summed(self._ways(Call(self.step, (state,))))
        order = sorted(chances, key=lambda way: (not way[0], self._rank(chances[way], way[1])))
        return [Transition(hit, self._number(after), chances[hit, after]) for hit, after in order]

    def _rank(self, chance: Fraction, state: Hashable) -> tuple[int, str]:
        """The less likely comes first, so that what a state is called matters only in a tie."""
        return coarse(chance), self._text(state)

    def _ways(self, call: Call) -> Iterator[tuple[tuple[bool, Hashable], Fraction]]:
        trace = self.replay.trace(*call)
        self.paths += len(trace.results)
        if self.paths > RANDOMIZER_PATHS.value:
            advice = f"Use chance() in place of a large die. {_BOUND_IT}"
            raise self._too_much(RANDOMIZER_PATHS.spent("Finding them", advice))
        for fork in trace.shape:
            if fork is not None and fork.by is not None:
                problem = "A randomizer has no player to choose. Use roll(), chance() or draw()."
                raise mistake(problem, call, site=fork.site)
        for chance, result, events in paths(trace):
            if problem := _fault(result):
                raise mistake(problem, call, events)
            if chance:
                yield (bool(result[0]), result[1]), chance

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


def _fault(result: Any) -> str:
    if not isinstance(result, tuple) or len(result) != 2:
        return f"A randomizer must return (hit, next state), not {quoted(result)}."
    hit, state = result
    is_whole = type(hit).__name__ in ("bool", "bool_") or isinstance(hit, Integral)  # or NumPy's
    if not is_whole and isinstance(hit, Die):
        return "The hit is a whole Die. Roll it, as in roll(d(20)) >= 11."
    if not is_whole or hit not in (0, 1):
        return f"In (hit, next state), the hit must be True or False, not {quoted(hit)}."
    if not _is_hashable(state):
        return f"The next state cannot be {quoted(state)}. {_FREEZE_IT}"
    return ""


def _is_hashable(state: object) -> bool:
    try:
        hash(state)
    except (TypeError, OddsmithError):
        return False
    return True
