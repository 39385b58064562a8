"""Finds every position between turns, and then what each is worth (backward induction).

    v(position) = the stage's backup of: shift + scale * v(the position after each exit).

With |scale| <= 1, an error in v does not grow on its way back, so the value is out by at most the
number of layers times the rounding in one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from oddsmith.engine.layers import layers, packed
from oddsmith.engine.model import END, Floats, Ints
from oddsmith.errors import OddsmithError
from oddsmith.games.explore.endings import ending, is_amount
from oddsmith.games.stages.carried import by_name
from oddsmith.games.stages.positions import Positions
from oddsmith.games.stages.stage import TurnStage
from oddsmith.limits import BETWEEN_TURNS, STAGED_MOVES
from oddsmith.report.progress import progress
from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Column, Onward
from oddsmith.rules.batches.expansion import Batches
from oddsmith.rules.batches.grouping import grouped
from oddsmith.rules.batches.machine import RecutError
from oddsmith.rules.batches.premises import Known
from oddsmith.rules.batches.store import UnfitError
from oddsmith.rules.forks import ME, RIVAL
from oddsmith.rules.replay import Replay
from oddsmith.rules.states import Call, Placeholder, state_key

_BLOCK = 8192  # positions
_MOST_STAGES = 100
_UNSHARED, _SHARERS = 4, 20  # past the first few large stages, each must serve this many positions
_PATIENCE = 50  # positions, by when a stage must have turned up that is worth sharing


class TooManyTurnsError(Exception):
    """Its argument is the limit that was passed."""


class FaultyTurnError(Exception):
    """The rule makes a mistake somewhere in the turn that starts at its argument."""


class Sharers(NamedTuple):
    """Positions that share a stage, with what is carried at each."""

    stage: TurnStage
    positions: Ints
    known: Known


class Turns:
    """Raises UnfitError if the game cannot be solved a turn at a time with these carried."""

    def __init__(
        self, start: Call, carried: frozenset[str], minimize: bool, replay: Replay, most_moves: int
    ) -> None:
        self.start, self.carried, self.minimize = start, carried, minimize
        self._batches, self._most_moves = Batches(replay), most_moves  # in one stage
        self._stages: dict[Any, list[TurnStage]] = defaultdict(list)  # by how the turn starts
        self.positions = Positions(self._batches.store)
        self.positions.number(start)
        self.states = self.moves = 0  # as if every turn were stored, though some are in several
        self.worths: Floats = np.zeros(0)
        self.error = 0.0
        self.is_chance = True  # whether every play ends in 0 or 1, with nothing added
        self._layers: list[Ints] = []
        self._largest = 0.0

    @property
    def is_solved(self) -> bool:
        return len(self.worths) > 0

    @property
    def gains_within_a_turn(self) -> bool:
        return any(stage.has_gains for alike in self._stages.values() for stage in alike)

    def explore(self) -> None:
        edges, done = [np.zeros(0, dtype=np.int64)], 0
        with progress("Positions between turns") as reached:
            while done < len(self.positions):
                size = _BLOCK if self._has_shared_stage() else _PATIENCE
                block = np.arange(done, min(done + size, len(self.positions)))
                for found, states, moves in self._each(block, self._onward):
                    edges += found
                    self.states, self.moves = self.states + states, self.moves + moves
                reached(done := done + len(block))
                self._check(done)
        if not self._has_shared_stage():
            raise UnfitError
        if (found_layers := layers(np.concatenate(edges), done)) is None:
            raise UnfitError
        self._layers = found_layers

    def solve(self) -> None:
        self.worths, done = np.zeros(len(self.positions) + 1), 0  # with a 0 for END
        with progress("Solving turns", len(self.positions)) as reached:
            for layer in reversed(self._layers):
                for block in np.array_split(layer, 1 + len(layer) // _BLOCK):
                    self.error = max([self.error, *self._each(block, self._back_up)])
                    reached(done := done + len(block))
        self.error *= len(self._layers)
        if not np.isfinite(self.error):
            raise UnfitError

    def _check(self, done: int) -> None:
        replay = self._batches.replay
        if (
            replay.hidden
            or replay.unbounded
            or (done >= _PATIENCE and not self._has_shared_stage())
        ):
            raise UnfitError
        for limit, amount in ((BETWEEN_TURNS, len(self.positions)), (STAGED_MOVES, self.moves)):
            if amount > limit.value:
                raise TooManyTurnsError(limit)

    def _has_shared_stage(self) -> bool:
        return any(stage.is_worth_sharing for alike in self._stages.values() for stage in alike)

    def _onward(self, block: Sharers) -> tuple[list[Ints], int, int]:
        """The edges to later positions, and how many states and moves they stand for."""
        edges, size = [], len(block.positions)

        def note(result: Column, rows: Ints) -> Floats:
            targets, _, shifts = self.terms(result, len(rows))
            edges.append(packed(block.positions[rows[targets != END]], targets[targets != END]))
            return shifts

        block.stage.visit(block.known, size, note)
        exits = sum(map(len, block.stage.exits))
        return (
            edges,
            size * block.stage.states,
            size * (block.stage.moves - exits) + sum(map(len, edges)),
        )

    def _back_up(self, block: Sharers) -> float:
        """Set the positions' worths, and give the most that rounding added to any."""
        stage = block.stage
        self.is_chance &= not stage.most_gained
        self.worths[block.positions] = stage.worths(block.known, len(block.positions), self.price)
        return stage.rounding * (self._largest + stage.most_gained)

    def price(self, result: Column, rows: Ints) -> Floats:
        """What each row of a column of results is worth."""
        targets, scales, shifts = self.terms(result, len(rows))
        onward = self.worths[targets]
        self._largest = max(self._largest, float(np.abs(onward).max() + np.abs(shifts).max()))
        worths: Floats = shifts + scales * onward
        return worths

    def terms(self, result: Column, size: int) -> tuple[Ints, Floats, Floats]:
        """The position, scale and shift in each row of a column of results."""
        is_call = type(result) is Onward
        column = result.terms if is_call else result
        of_row, examples = grouped(columns.arrays([column]), size)
        found = columns.real(columns.take(column, examples), len(examples), self._batches.store)
        scales, shifts = np.array(list(map(_scale_and_shift, found))).T
        self.is_chance &= all(map(_keeps_a_chance, found))
        if is_call:
            targets = self.positions.numbers(result.rule, result.arguments, size)
        else:
            numbers = [
                self.positions.number(x.call) if type(x) is Placeholder else END for x in found
            ]
            targets = np.array(numbers)[of_row]
        return targets, scales[of_row], shifts[of_row]

    def _each(self, positions: Ints, job: Callable[[Sharers], Any]) -> list[Any]:
        """What the job gives for each block. After a mistake, the halves are tried to place it."""
        try:
            while True:
                with suppress(RecutError):
                    return list(map(job, self.blocks(positions)))
                self._stages.clear()
        except OddsmithError:
            if len(positions) == 1:
                raise FaultyTurnError(self.positions.call(positions[0])) from None
            for half in np.array_split(positions, 2):
                self._each(half, job)
            raise UnfitError from None

    def blocks(self, positions: Ints) -> Iterator[Sharers]:
        for rule, own, arguments in self.positions.columns(positions):
            named = by_name(Call(rule, tuple(arguments)))
            others = [column for name, column in named.items() if name not in self.carried]
            of_row, examples = grouped(columns.arrays(others), len(own))
            if len(examples) > _MOST_STAGES:
                raise UnfitError
            for group, example in enumerate(examples.tolist()):
                values = (columns.example(x, self._batches.store, example) for x in others)
                stages = self._stages[rule, state_key(tuple(values))]
                yield from self._sharing(stages, own, named, np.flatnonzero(of_row == group))

    def _may_add_a_stage(self) -> bool:
        """Not if few positions share each, as when something else is carried too."""
        sizes = [stage.moves for alike in self._stages.values() for stage in alike]
        allowed = _UNSHARED * max(sizes, default=0) + self.moves / _SHARERS
        return len(sizes) < _MOST_STAGES and sum(sizes) <= allowed

    def _sharing(
        self, stages: list[TurnStage], positions: Ints, named: dict[str, Column], rows: Ints
    ) -> Iterator[Sharers]:
        """Each position goes to the first stage whose premises hold for it, or has one made."""
        for at in range(_MOST_STAGES):
            if at == len(stages):
                if not self._may_add_a_stage():
                    break
                call = self.positions.call(positions[rows[0]])
                low = ME if self.minimize else RIVAL
                stages.append(TurnStage(self._batches, call, self.carried, low, self._most_moves))
            given = {x: columns.take(named[name], rows) for name, x in stages[at].unknowns.items()}
            admitted, known = stages[at].premises.admitted(given, len(rows))
            if len(admitted):
                yield Sharers(stages[at], positions[rows[admitted]], known)
            if not len(rows := np.delete(rows, admitted)):
                return
        raise UnfitError


def _keeps_a_chance(result: Any) -> bool:
    if type(result) is Placeholder:
        return (result.scale, result.shift) in ((1, 0), (-1, 1))
    return bool(result in (0, 1))


def _scale_and_shift(result: Any) -> tuple[float, float]:
    scale, shift = (result.scale, result.shift) if type(result) is Placeholder else (0, result)
    if not is_amount(shift) or not -1 <= scale <= 1:
        raise UnfitError
    return float(scale), float(ending(shift).shift)
