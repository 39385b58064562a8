"""What a run took for granted about the variables that were withheld from it.

A step that needs nothing else is run on their examples, and an `if` goes the examples' way. The
run then holds for any other values that would go the same ways (as in concolic execution).
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Column, Ints, Unknown
from oddsmith.rules.batches.grouping import grouped
from oddsmith.rules.batches.store import Store, UnfitError
from oddsmith.rules.batches.tables import StepTable

Known = Mapping[Unknown, Column]


class _Derivation(NamedTuple):
    table: StepTable
    given: Sequence[Column]
    outputs: list[Unknown]


class _Equality(NamedTuple):
    left: Column
    right: Column


class Premises:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._listed: dict[Any, _Derivation | _Equality] = {}  # in the order made

    def derived(self, table: StepTable, given: Sequence[Column]) -> list[Unknown]:
        """The outputs of a step. Empty if it also needs what differs by row, or does more."""
        if columns.arrays(given):
            return []
        if (key := (table, *self._forms(given))) not in self._listed:
            examples = [columns.example(column, self._store) for column in given]
            if (found := _applied(table, examples, 1)) is None:
                return []
            names = ((len(self._listed), at) for at in range(len(found)))
            outputs = [columns.withheld(*x, self._store) for x in zip(names, found, strict=True)]
            self._listed[key] = _Derivation(table, given, outputs)
        return self._listed[key][-1]

    def assumed(self, truth: Unknown) -> bool:
        self.are_equal(truth, truth.example)
        return bool(truth.example)

    def are_equal(self, left: Column, right: Column) -> bool:
        """Whether they are for the examples. If so, that becomes a premise."""
        if left is right:
            return True
        if columns.arrays([left, right]) or not self._equal(
            columns.example(left, self._store), columns.example(right, self._store)
        ):
            return False
        self._listed[self._forms([left, right])] = _Equality(left, right)
        return True

    def admitted(self, known: Known, size: int) -> tuple[Ints, Known]:
        """The rows for which every premise holds, with their values and all that was derived."""
        rows, known = np.arange(size), dict(known)
        for premise in self._listed.values():
            if isinstance(premise, _Derivation):
                found = _applied(premise.table, filled(premise.given, known), len(rows))
                if found is None:
                    raise UnfitError
                known.update(zip(premise.outputs, found, strict=True))
                continue
            sides = filled(premise, known)
            of_row, examples = grouped(columns.arrays(sides), len(rows))
            pairs = columns.real_rows(
                [columns.take(x, examples) for x in sides], len(examples), self._store
            )
            holds = np.array([self._equal(*pair) for pair in pairs])[of_row]
            rows, known = rows[holds], {x: columns.take(known[x], holds) for x in known}
            if not len(rows):
                break
        return rows, known

    def _forms(self, given: Sequence[Column]) -> tuple[Any, ...]:
        return tuple(columns.form(column, self._store) for column in given)

    def _equal(self, left: Any, right: Any) -> bool:
        return bool(self._store.key(left) == self._store.key(right))


def filled(given: Sequence[Column], known: Known) -> list[Column]:
    """With each unknown that is now known put in its place."""

    def fill(leaf: Column) -> Column:
        return known.get(leaf, leaf) if type(leaf) is Unknown else leaf

    return [columns.mapped(column, fill) for column in given]


def _applied(table: StepTable, given: Sequence[Column], size: int) -> list[Column] | None:
    """None if the step rolls, chooses, or changes or shares a list."""
    found = table.outputs(table.inputs(given, size))
    return None if found.shapes is not None or table.changes or table.shares else found.columns
