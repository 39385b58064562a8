"""Moves batches of rows through a rule's steps, until each row has returned."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

import numpy as np

from oddsmith.errors import OddsmithError
from oddsmith.rules.batches import columns
from oddsmith.rules.batches.calls import Offers, calls_offered, offers
from oddsmith.rules.batches.columns import Coded, Column, Ints, Unknown
from oddsmith.rules.batches.forest import Forest, Shapes
from oddsmith.rules.batches.grouping import grouped
from oddsmith.rules.batches.operations import UnevenError
from oddsmith.rules.batches.premises import Premises
from oddsmith.rules.batches.program.lowering import program_of, smaller_steps
from oddsmith.rules.batches.program.scopes import is_adaptable, minds_identity
from oddsmith.rules.batches.program.steps import (
    Address,
    Compute,
    Delete,
    Move,
    Return,
    Step,
    StepJump,
    StepList,
    Unfit,
    has_loop,
)
from oddsmith.rules.batches.shortcuts import Shortcut
from oddsmith.rules.batches.store import Store, UnfitError
from oddsmith.rules.batches.tables import Inputs, StepTable
from oddsmith.rules.replay import Replay
from oddsmith.rules.states import Rule

_FEW = 500  # runs of a step in Python, which cost about as much as cutting it
_LOOP = 20  # times as many, for a loop, whose steps are taken over and over by smaller pieces
_MOST_GROUPS = 24  # that a batch is divided into for the sake of a shortcut
_MOST_STEPS = 3_000  # taken by one batch and its pieces


class RecutError(Exception):
    """A step that was cut has been made whole again, so the run must start afresh."""


class RowBatch(NamedTuple):
    tips: Ints  # in the forest, a row each
    registers: dict[str, Column]

    def rows(self, rows: Ints, needed: Iterable[str]) -> "RowBatch":
        kept = self.registers.keys() & needed
        return RowBatch(self.tips[rows], {x: columns.take(self.registers[x], rows) for x in kept})


class Halt(NamedTuple):
    """Rows that have returned, or that wait at a step for something unknown."""

    step: Step
    batch: RowBatch

    @property
    def result(self) -> Column:
        return self.batch.registers[self.step.reads[0]]


@dataclass
class _Habits:
    """What has been learnt about a step."""

    table: StepTable
    leads_on: bool
    spreads: bool = False
    smaller: list[Step] | None = None  # what it can be cut into, once that has been asked
    no_shortcut: set[Any] = field(default_factory=set)  # for inputs of these forms


class BatchMachine:
    """For one rule. The machines of a game share a store, the shapes and a replay."""

    def __init__(
        self, rule: Rule, count: int, store: Store, shapes: Shapes, replay: Replay
    ) -> None:
        if minds_identity(rule):
            raise UnfitError
        self.store, self._shapes, self._replay = store, shapes, replay
        self._rule, self._count = rule, count
        self._whole: set[Address] = set()
        self._premises: Premises | None = None
        self._reset()

    def start(self, tips: Ints, arguments: Sequence[Column]) -> Halt:
        registers = dict(zip(self._program.parameters, arguments, strict=True))
        return Halt(self._program.steps[0], RowBatch(tips, registers))

    def run(
        self, starts: Iterable[Halt], forest: Forest, premises: Premises | None = None
    ) -> list[Halt]:
        """Earlier steps go first, so that the pieces of a batch meet again after an `if`.

        Rows stop where they need something unknown, unless it can be made one of the `premises`.
        """
        self._premises = premises
        waiting: dict[Step, list[RowBatch]] = defaultdict(list)
        for step, batch in starts:
            waiting[step].append(batch)
        stops, taken, program = [], 0, self._program
        while waiting:
            step = min(waiting, key=lambda step: step.place)
            batches = waiting.pop(step)
            try:
                for batch in self._joined(batches, step.needed):
                    taken += 1
                    for onward, piece in self._take(step, batch, forest):
                        if onward is None:
                            stops.append(Halt(step, piece))
                        else:
                            waiting[onward].append(piece)
                if (program.shares and program.changes) or taken > _MOST_STEPS:
                    raise UnfitError
            except (UnfitError, OddsmithError, LookupError, TypeError) as error:
                if isinstance(error, OddsmithError) and not isinstance(error.__cause__, UnfitError):
                    raise  # the rule's own mistake
                if not step.address:
                    raise UnfitError from error
                self._whole.add(step.address[:-1])
                self._reset()
                raise RecutError from error
        return stops

    def _reset(self) -> None:
        self._program: StepList = program_of(self._rule, self._count)
        self._habits: dict[Step, _Habits] = {}

    def _joined(self, batches: list[RowBatch], needed: frozenset[str]) -> Iterator[RowBatch]:
        alike: dict[Any, list[RowBatch]] = defaultdict(list)
        for tips, registers in batches:
            kept = {name: registers[name] for name in needed if name in registers}
            forms = [(name, columns.form(x)) for name, x in kept.items() if batches[1:]]
            alike[tuple(forms)].append(RowBatch(tips, kept))
        for first, *others in alike.values():
            tips, registers = first
            if others:
                parts = first, *others
                tips, sizes = np.concatenate([x.tips for x in parts]), [len(x.tips) for x in parts]
                for name in registers:
                    pieces = [part.registers[name] for part in parts]
                    registers[name] = columns.join(pieces, sizes, self.store)
            yield RowBatch(tips, registers)

    def _take(
        self, step: Step, batch: RowBatch, forest: Forest
    ) -> list[tuple[Step | None, RowBatch]]:
        """Where each piece of the batch goes next: nowhere, if it stops here."""
        if isinstance(step, Return):
            return [(None, batch)]
        if isinstance(step, Unfit):
            raise UnfitError
        following, registers = self._program.steps[step.place + 1], batch.registers
        if isinstance(step, StepJump):
            return self._jump(step, following, batch)
        if isinstance(step, Delete):
            registers.pop(step.writes[0], None)
        elif isinstance(step, Move):
            self._move(step, registers)
        elif isinstance(step, Compute) and not step.is_cut:
            return self._compute(step, batch, forest)
        return [(following, batch)]

    def _jump(
        self, step: StepJump, following: Step, batch: RowBatch
    ) -> list[tuple[Step | None, RowBatch]]:
        if step.if_set:
            return [(step.target if step.reads[0] in batch.registers else following, batch)]
        truth = batch.registers[step.reads[0]] if step.reads else False
        if type(truth) is Unknown:
            if self._premises is None:
                return [(None, batch)]
            truth = self._premises.assumed(truth)
        if type(truth) is bool:
            return [(following if truth else step.target, batch)]
        ways = (following, np.flatnonzero(truth)), (step.target, np.flatnonzero(~truth))
        return [(to, batch.rows(rows, to.needed)) for to, rows in ways if len(rows)]

    def _move(self, step: Move, registers: dict[str, Column]) -> None:
        if not step.reads:
            self.store.keep(step.constant)
        [target], sources = step.writes, set(step.reads).difference(step.writes)
        value = registers[target] = registers[step.reads[0]] if step.reads else step.constant
        if sources & step.needed_after and columns.can_change(value, self.store):
            self._program.shares = True

    def _compute(
        self, step: Compute, batch: RowBatch, forest: Forest
    ) -> list[tuple[Step | None, RowBatch]]:
        if (habits := self._habits.get(step)) is None:
            table = StepTable(step, self.store, self._shapes, self._replay)
            habits = self._habits[step] = _Habits(table, step.scope.leads_on(step.statement))
            # The top of a loop keeps lists for later steps to change, and minds which are shared.
            named = map(step.scope.meaning, ast.walk(step.statement))
            self._program.changes |= any(map(is_adaptable, named))
        given, size = [batch.registers[name] for name in step.reads], len(batch.tips)
        try:
            if self._shortcut(step, habits, batch, given):
                return [(self._program.steps[step.place + 1], batch)]
        except UnevenError as uneven:
            of_row, examples = grouped([uneven.by], size)
            pieces = [
                batch.rows(np.flatnonzero(of_row == n), step.needed) for n in range(len(examples))
            ]
            return [way for piece in pieces for way in self._take(step, piece, forest)]
        if habits.leads_on and self._cut(step, habits, given, inf):
            return [(step, batch)]
        if columns.has_unknown(given):
            derived = self._premises and self._premises.derived(habits.table, given)
            batch.registers.update(zip(step.writes, derived or (), strict=False))
            return [(self._program.steps[step.place + 1] if derived else None, batch)]
        if options := calls_offered(step, given):
            found = offers(habits.table, options, given, size)
            return self._chosen(step, options.items, found, batch, forest)
        inputs = habits.table.inputs(given, size)
        if _is_costly(inputs, habits.table):
            if not habits.spreads and Coded in map(type, columns.leaves(given)):
                habits.spreads = True
                return [(step, batch)]
            if (runs := self._saved_by_cutting(inputs, habits.table)) and self._cut(
                step, habits, given, runs
            ):
                return [(step, batch)]
        onward = self._looked_up(step, habits.table, inputs, batch, forest)
        return [(self._program.steps[step.place + 1], onward)]

    def _shortcut(
        self, step: Compute, habits: _Habits, batch: RowBatch, given: list[Column]
    ) -> bool:
        if (forms := (habits.spreads, *map(columns.form, given))) in habits.no_shortcut:
            return False
        variables = dict(zip(step.inputs, given, strict=True))
        attempt = Shortcut(step.scope, variables, len(batch.tips), self.store, habits.spreads)
        try:
            attempt.run(step.statement)
        except Exception as error:  # if it is the rule's own mistake, Python will make it too
            is_uneven = isinstance(error, UnevenError)
            if is_uneven and 1 < len(np.unique(error.by)) <= _MOST_GROUPS:  # type: ignore[attr-defined]
                raise
            habits.no_shortcut.add(forms)
            return False
        for name in (*step.outputs, *attempt.changed):
            batch.registers[step.scope.registers[name]] = attempt.variables[name]
        for name in attempt.changed:
            self._program.changes = True
            self._program.shares |= step.scope.registers[name] in step.walked
        return True

    def _saved_by_cutting(self, inputs: Inputs, table: StepTable) -> float:
        """About how many runs in Python. Smaller steps must still look up each different object."""
        coded = [leaf for leaf in columns.leaves(inputs.given) if type(leaf) is Coded]
        objects = max((len(np.unique(x.codes[inputs.examples])) for x in coded), default=0)
        if 3 * objects > len(inputs.keys):
            return 0
        runs = len(inputs.new) * table.paths + len(inputs.keys) / 10
        return runs if 5 * objects <= max(_FEW, 50) else 1

    def _cut(self, step: Compute, habits: _Habits, given: list[Column], runs: float) -> bool:
        """`runs` is what it would save in this batch. Only a large saving pays for a loop."""
        if habits.smaller is None:
            examples = (self.store.copy(columns.example(column, self.store)) for column in given)
            named = dict(zip(step.inputs, examples, strict=True))
            habits.smaller = [] if step.address in self._whole else smaller_steps(step, named)
        if not habits.smaller or (has_loop(habits.smaller) and runs < _LOOP * _FEW):
            return False
        self._program.cut(step, habits.smaller)
        return True

    def _chosen(
        self, step: Step, options: Sequence[Column], found: Offers, batch: RowBatch, forest: Forest
    ) -> list[tuple[Step | None, RowBatch]]:
        tips = forest.grow(batch.tips, found.shapes, found.counts)
        rows = np.repeat(np.arange(len(batch.tips)), found.counts)
        pieces = []
        for place in np.unique(found.places).tolist():
            own = np.flatnonzero(found.places == place)
            registers = batch.rows(rows[own], step.needed_after).registers
            registers[step.writes[0]] = columns.take(options[place], rows[own])
            pieces.append(RowBatch(tips[own], registers))
        return [(self._program.steps[step.place + 1], piece) for piece in pieces]

    def _looked_up(
        self, step: Compute, table: StepTable, inputs: Inputs, batch: RowBatch, forest: Forest
    ) -> RowBatch:
        outputs = table.outputs(inputs)
        self._program.shares |= table.shares
        self._program.changes |= table.changes
        written = [*step.writes, *(step.reads[at] for at in table.changed)]
        if outputs.shapes is not None and outputs.counts is not None:
            rows = np.repeat(np.arange(len(batch.tips)), outputs.counts)
            kept = step.needed_after.difference(written).intersection(batch.registers)
            registers = {name: columns.take(batch.registers[name], rows) for name in kept}
            batch = RowBatch(forest.grow(batch.tips, outputs.shapes, outputs.counts), registers)
        batch.registers.update(zip(written, outputs.columns, strict=True))
        return batch


def _is_costly(inputs: Inputs, table: StepTable) -> bool:
    """Whether so many inputs differ that looking them up saves little."""
    new, rows = len(inputs.new), len(inputs.of_row)
    is_learning = new > max(_FEW / 50, rows / 50) and (len(table) + new) * table.paths > _FEW
    return is_learning or len(inputs.keys) > max(2 * _FEW, rows / 4)
