"""The sweep over faces that carries a small state: the engine under every pool rule."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeAlias

from oddsmith.dice.cost import FEWER, afford, effort, one_budget
from oddsmith.dice.distribution.ways import Weights
from oddsmith.dice.outcomes import Outcome
from oddsmith.dice.pools.sources import FaceSource, Move, PoolSource
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import DICE_STEPS
from oddsmith.report.progress import progress

Step: TypeAlias = Callable[[Any, Outcome, Any], Any]
Tables: TypeAlias = dict[Any, dict[int, int]]  # for each place, the weight of each state's number

MOVE_STEPS = 30  # what it takes to find one move
_CALL_STEPS = 30  # and to call a step once
_JOB = "This pool"


@contextmanager
def pacing(source: FaceSource) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that is told each face's steps, and refuses a sweep that is running away."""
    faces, before = len(source.faces), 0

    def pay(at: int, steps: int) -> None:
        """Forecasts the whole from this face's cost: over every face left while the cost is
        still doubling, and over half of them once it has levelled off."""
        nonlocal before
        ahead = faces - at - 1 if steps > 2 * before else (faces - at) // 2
        DICE_STEPS.check(steps * ahead, _JOB, FEWER)
        before = steps
        afford(_JOB, steps=steps)
        reached(at)

    with one_budget(), progress("Working through the faces", faces) as reached:
        yield pay


def moves_from(source: FaceSource, at: int, places: Iterable[Any]) -> dict[Any, list[Move]]:
    moves, found = {}, 0
    for place in places:
        moves[place] = source.moves(at, place)
        if (found := found + len(moves[place])) > 100_000:
            afford(_JOB, outcomes=found // 2)
    return moves


def count_in(collections: Iterable[Sized]) -> int:
    return sum(map(len, collections))


def sweep(source: FaceSource, step: Step, start: object) -> Weights:
    """The weight of each state that the last face leaves, out of the source's total."""
    numbers: dict[object, int] = {}
    tables = {place: {_number(start, numbers): weight} for place, weight in source.starts.items()}
    each = 3 * effort(source.total.bit_length())
    with pacing(source) as pay:
        for at, face in enumerate(source.faces):
            moves = moves_from(source, at, tables)
            pay(at, sum(len(moves[p]) * (MOVE_STEPS + each * len(t)) for p, t in tables.items()))
            states, numbers = list(numbers), {}
            tables = _advance(tables, moves, partial(_Stepped, step, states, numbers, face))
    weights = [0] * len(numbers)
    for table in tables.values():
        for number, weight in table.items():
            weights[number] += weight
    return dict(zip(numbers, weights, strict=True))


def kept_rolls(source: PoolSource) -> Weights:
    """The kept dice of each roll as a tuple, lowest first, from a source that starts highest."""
    afford_sweep(source)
    afford("Listing every roll", outcomes=source.least_rolls(), bits=source.total.bit_length())
    return sweep(source, lambda seen, face, count: (face,) * count + seen, ())


def afford_sweep(source: PoolSource) -> None:
    DICE_STEPS.check(source.least_moves() * 4 * effort(source.total.bit_length()), _JOB, FEWER)


class _Stepped(dict[int, int]):
    """The step for one face and count, called only once for each state.

    States go by number, since a tuple would be hashed afresh at every look-up.
    """

    def __init__(
        self,
        step: Step,
        states: list[object],
        numbers: dict[object, int],
        face: Outcome,
        count: object,
    ) -> None:
        self.step, self.states, self.numbers = step, states, numbers
        self.face, self.count = face, count

    def __missing__(self, number: int) -> int:
        state = self.step(self.states[number], self.face, self.count)
        following = self[number] = _number(state, self.numbers)
        return following


def _advance(
    tables: Tables, moves: dict[Any, list[Move]], stepper: Callable[[object], _Stepped]
) -> Tables:
    advanced: Tables = {}
    stepped: dict[Any, _Stepped] = {}
    held = checked = 0
    for place, table in tables.items():
        for count, after, weight in moves[place]:
            if (follow := stepped.get(count)) is None:
                follow = stepped[count] = stepper(count)
            target = advanced.setdefault(after, {})
            held -= len(target)
            for state, ways in table.items():
                following = follow[state]
                target[following] = target.get(following, 0) + ways * weight
            if (held := held + len(target)) > checked + 100_000:
                afford(_JOB, outcomes=(checked := held))
    afford(_JOB, steps=_CALL_STEPS * count_in(stepped.values()))
    return advanced


def _number(state: object, numbers: dict[object, int]) -> int:
    try:
        return numbers.setdefault(state, len(numbers))
    except TypeError:
        raise OddsmithError(
            f"The state of a sweep must be a number, text or a tuple of them, not {quoted(state)}."
        ) from None
