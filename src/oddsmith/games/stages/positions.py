"""The positions between turns, numbered as they are met and kept as rows of codes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from oddsmith.engine.model import Ints, Mask
from oddsmith.games.stages.carried import by_name
from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Coded, Column
from oddsmith.rules.batches.grouping import grouped
from oddsmith.rules.batches.store import Store
from oddsmith.rules.states import Call, Rule

_EMPTY = -1
_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing


class Positions:
    """A hash table with linear probing, in which a whole array of rows is looked up at once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._arguments: dict[int, int] = {}  # how many, by the code of the rule
        self._codes = np.zeros((1, 64), dtype=np.int32)  # a position's rule, and then each argument
        self._slots = np.full(256, _EMPTY, dtype=np.int32)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def numbers(self, rule: Rule, arguments: Sequence[Column], size: int) -> Ints:
        """The position in each row. Any that are new are added."""
        self._store.keep(rule)
        self._arguments[self._store.code(rule)] = len(arguments)
        if (more := 1 + len(arguments) - len(self._codes)) > 0:
            self._codes = np.pad(self._codes, ((0, more), (0, 0)))
        of_row, examples = grouped(columns.arrays(arguments), size)
        codes = np.zeros((len(self._codes), len(examples)), dtype=np.int32)
        for at, column in enumerate([rule, *arguments]):
            codes[at] = self._coded(columns.take(column, examples), len(examples))
        return self._found(codes)[of_row]

    def number(self, call: Call) -> int:
        self._store.codes_of_arguments(call.values)
        return int(self.numbers(call.rule, call.values, 1)[0])

    def call(self, position: int) -> Call:
        rule, *values = self._codes[:, position].tolist()
        found = map(self._store.values.__getitem__, values[: self._arguments[rule]])
        return Call(self._store.values[rule], tuple(found))

    def columns(self, positions: Ints) -> Iterator[tuple[Rule, Ints, list[Column]]]:
        """For each rule among them, its positions and their arguments."""
        for rule, count in list(self._arguments.items()):
            if len(own := positions[self._codes[0, positions] == rule]):
                codes = self._codes[1 : 1 + count, own].astype(np.intp)
                yield (
                    self._store.values[rule],
                    own,
                    [columns.decoded(x, self._store) for x in codes],
                )

    def having(self, wanted: dict[str, Any]) -> Ints:
        """The positions whose arguments, as a user would name them, have these values."""
        found: Mask = np.zeros(self._size, dtype=bool)
        for _, own, _ in self.columns(np.arange(self._size)):
            names = list(by_name(self.call(own[0])))
            for name, value in wanted.items() if wanted.keys() <= set(names) else ():
                of_row, examples = grouped([self._codes[1 + names.index(name), own]], len(own))
                shown = (self.call(position).arguments for position in own[examples].tolist())
                own = own[np.array([x.get(name) == value for x in shown])[of_row]]
                if not len(own):
                    break
            found[own] = wanted.keys() <= set(names)
        return np.flatnonzero(found)

    def _coded(self, column: Column, size: int) -> Any:
        if type(column) is Coded:
            return column.codes
        of_row, examples = grouped(columns.arrays([column]), size)
        values = columns.real(columns.take(column, examples), len(examples), self._store)
        hash(values[0])  # a list may be no argument
        return np.array(list(map(self._store.code, values)))[of_row]

    def _found(self, codes: Ints) -> Ints:
        """The number of each of these different rows of codes."""
        self._make_room(self._size + codes.shape[1])
        numbers = np.empty(codes.shape[1], dtype=np.int64)
        rows, slots = np.arange(len(numbers)), self._first_slots(codes)
        while len(rows):
            empty = np.flatnonzero(self._slots[slots] == _EMPTY)
            new = empty[np.unique(slots[empty], return_index=True)[1]]
            self._codes[:, self._size : self._size + len(new)] = codes[:, rows[new]]
            self._slots[slots[new]] = np.arange(self._size, self._size + len(new))
            self._size += len(new)
            numbers[rows] = held = self._slots[slots]
            is_other = (self._codes[:, held] != codes[:, rows]).any(axis=0)
            rows, slots = rows[is_other], (slots[is_other] + 1) % len(self._slots)
        return numbers

    def _first_slots(self, codes: Ints) -> Ints:
        mixed = np.zeros(codes.shape[1], dtype=np.uint64)
        for row in codes[::-1]:  # from the end, so that padding with zeros changes nothing
            mixed = (mixed + row.astype(np.uint64)) * _ODD
            mixed ^= mixed >> np.uint64(32)
        return (mixed % np.uint64(len(self._slots))).astype(np.intp)

    def _make_room(self, size: int) -> None:
        if size <= self._codes.shape[1]:
            return
        self._codes = np.pad(self._codes, ((0, 0), (0, size)))
        self._slots = np.full(4 * self._codes.shape[1], _EMPTY, dtype=np.int32)
        rows, slots = np.arange(self._size), self._first_slots(self._codes[:, : self._size])
        while len(rows):
            is_free = self._slots[slots] == _EMPTY
            self._slots[slots[is_free]] = rows[is_free]
            is_lost = self._slots[slots] != rows
            rows, slots = rows[is_lost], (slots[is_lost] + 1) % len(self._slots)
