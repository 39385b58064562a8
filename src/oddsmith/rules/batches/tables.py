"""Runs a step in Python, once for each different input, and remembers what it gave (tabling)."""

import ast
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, compress, count
from operator import is_, not_
from typing import Any, NamedTuple

import numpy as np

from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Column, Ints
from oddsmith.rules.batches.forest import LEAF, Shapes
from oddsmith.rules.batches.grouping import grouped, ranges
from oddsmith.rules.batches.program.steps import Compute
from oddsmith.rules.batches.store import Store
from oddsmith.rules.replay import Replay
from oddsmith.rules.states import Rule
from oddsmith.rules.verbs import chance, choose, draw, roll

_MOST_ROWS = 8_000_000

# By input, its shape and how many paths it has; and by output, its code on each path.
_Learnt = tuple[list[int], list[int], Sequence[Sequence[int]]]


class Inputs(NamedTuple):
    """The different inputs in a batch."""

    given: Sequence[Column]
    of_row: Ints
    examples: Ints
    keys: list[tuple[int, ...]]
    known: dict[tuple[int, ...], int]  # the table's entries for inputs of this form
    new: list[int]


class Outputs(NamedTuple):
    columns: list[Column]  # with a row for each path of each row that came in
    shapes: Ints | None  # by row that came in; None if the step made no roll or choice
    counts: Ints | None


class StepTable:
    def __init__(self, step: Compute, store: Store, shapes: Shapes, replay: Replay) -> None:
        self.step, self.store, self.shapes, self.replay = step, store, shapes, replay
        self.changed: list[int] = []  # the inputs that it may change in place, and so gives back
        self.changes = self.shares = (
            False  # whether it has changed a list, or put one in two places
        )
        self._forks = False  # whether it has made a roll or a choice
        self._forget()

    def inputs(self, given: Sequence[Column], size: int) -> Inputs:
        arrays = columns.arrays(given)
        of_row, examples = grouped(arrays, size)
        keys = list(zip(*(array[examples].tolist() for array in arrays), strict=True)) or [()]
        known = self._entries[tuple(columns.form(column, self.store) for column in given)]
        new = list(compress(count(), map(not_, map(known.__contains__, keys))))
        return Inputs(given, of_row, examples, keys, known, new)

    def __len__(self) -> int:
        return len(self._counts)

    @property
    def paths(self) -> float:
        """For one input, on average."""
        return len(self._codes[0]) / len(self) if len(self) else 1

    def outputs(self, inputs: Inputs) -> Outputs:
        while inputs.new and not self._learn(inputs):
            self._forget()
            inputs = self.inputs(inputs.given, len(inputs.of_row))
        entries = np.array(list(map(inputs.known.__getitem__, inputs.keys)))
        shapes, firsts, counts = (
            np.frombuffer(x, np.int64)[entries] for x in (self._shapes, self._firsts, self._counts)
        )
        paths = ranges(firsts, counts)
        found = [
            columns.decoded(np.frombuffer(x, np.int64)[paths], self.store) for x in self._codes
        ]
        if (shapes == LEAF).all():
            return Outputs([columns.take(x, inputs.of_row) for x in found], None, None)
        if counts @ np.bincount(inputs.of_row) > _MOST_ROWS:
            raise MemoryError
        rows = ranges((np.cumsum(counts) - counts)[inputs.of_row], counts[inputs.of_row])
        widened = [columns.take(column, rows) for column in found]
        return Outputs(widened, shapes[inputs.of_row], counts[inputs.of_row])

    @cached_property
    def function(self) -> Rule:
        return self.step.scope.compiled(self.step.statement, self.step.inputs, self.step.outputs)

    @cached_property
    def _from_answer(self) -> Callable[[Any], list[int] | None] | None:
        """For `x = choose(...)` and its like, the outputs follow from the answer alone."""
        step, store = self.step, self.store
        match step.statement:
            case ast.Assign([ast.Name() | ast.Tuple() as target], ast.Call(verb)) if any(
                step.scope.meaning(verb) is known for known in (roll, chance, draw, choose)
            ):
                answer = ast.copy_location(ast.Name(step.scope.add(), ast.Load()), target)
                statement = ast.copy_location(ast.Assign([target], answer), target)
                assigned = step.scope.compiled(statement, [answer.id], step.outputs)
            case _:
                return None

        def coded(answer: Any) -> list[int] | None:
            store.met.clear()
            codes = list(map(store.code, assigned(answer)))
            return None if store.met else codes  # a list may be one of the inputs too

        return coded

    def _forget(self) -> None:
        self._entries: dict[Any, dict[tuple[int, ...], int]] = defaultdict(dict)
        self._shapes, self._firsts, self._counts = array("q"), array("q"), array("q")
        self._codes = [array("q") for _ in (*self.step.outputs, *self.changed)]

    def _learn(self, inputs: Inputs) -> bool:
        """False if the step turns out to change an input, and so needs another output."""
        given = [columns.take(column, inputs.examples[inputs.new]) for column in inputs.given]
        self._lent = [at for at, x in enumerate(given) if columns.can_change(x, self.store)]
        rows, changed = columns.real_rows(given, len(inputs.new), self.store), len(self.changed)
        found = None if self._forks else self._without_forks(rows)
        shapes, counts, codes = found or self._with_forks(rows)
        if len(self.changed) > changed:
            return False
        inputs.known.update(zip(map(inputs.keys.__getitem__, inputs.new), count(len(self))))
        self._firsts.extend(accumulate(counts[:-1], initial=len(self._codes[0])))
        self._shapes.extend(shapes)
        self._counts.extend(counts)
        for column, new in zip(self._codes, codes, strict=True):
            column.extend(new)
        return True

    def _without_forks(self, rows: list[tuple[Any, ...]]) -> _Learnt | None:
        is_lending = bool(self._lent or self.changed)
        found = self.replay.results(self._with_copies if is_lending else self.function, rows)
        if found is None:
            self._forks = True
            return None
        codes = columns.transposed(found)
        if not is_lending:
            self.store.met.clear()
            codes = list(map(self.store.codes, codes))
            if len(set(self.store.met)) < len(self.store.met):  # maybe only in different rows
                codes = columns.transposed(list(map(self._codes_of, found)))
        return [LEAF] * len(rows), [1] * len(rows), codes

    def _with_forks(self, rows: list[tuple[Any, ...]]) -> _Learnt:
        part = self._with_copies if self._lent or self.changed else self._coded
        traces = self.replay.traces(part, rows, None if self.changed else self._from_answer)
        return (
            [self.shapes.number(tuple(shape)) if shape[0] else LEAF for shape, _ in traces],
            [len(results) for _, results in traces],
            columns.transposed([codes for _, results in traces for codes in results]),
        )

    def _coded(self, *values: Any) -> list[int]:
        return self._codes_of(self.function(*values))

    def _codes_of(self, outputs: Sequence[Any]) -> list[int]:
        met = self.store.met
        met.clear()
        codes = list(map(self.store.code, outputs))
        self.shares |= len(met) > 1 and len(set(met)) < len(met)
        return codes

    def _with_copies(self, *values: Any) -> list[int]:
        """As `_coded`, for a step that is given lists, which it might change or keep."""
        store, step, copies = self.store, self.step, list(values)
        for at in self._lent:
            copies[at] = store.copy(values[at])
        outputs = self.function(*copies)
        for at in self._lent:
            if not _is_untouched(copies[at], values[at], store):
                self.changes = True
                if step.reads[at] in step.walked:
                    self.shares = True  # with the loop that is going through it
                if at not in self.changed and step.reads[at] not in step.writes:
                    self.changed.append(at)
        store.met.clear()
        codes = list(map(store.code, (*outputs, *(copies[at] for at in self.changed))))
        for at in self._lent if store.met else ():
            is_kept = step.reads[at] in step.needed_after and step.reads[at] not in step.writes
            if is_kept and at not in self.changed:
                store.key(copies[at])
        self.shares |= len(set(store.met)) < len(store.met)
        return codes


def _is_untouched(copy: Any, original: Any, store: Store) -> bool:
    if type(copy) in (list, dict, Counter) and len(copy) == len(original):
        is_alike = type(copy) is list or all(map(is_, copy.values(), original.values()))
        if is_alike and all(map(is_, copy, original)):
            return True
    return bool(store.key(copy) == store.key(original))
