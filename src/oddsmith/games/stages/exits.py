"""What a stage's exits are worth at a block of positions: the rest of the rule, run on each pair.

Most pairs are alike. In Yahtzee the box is chosen without looking at the dice, and then the dice
matter only through their score. So the positions are run by themselves as far as they can go, then
the exits are, and only the exits that still differ are paired with positions.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from oddsmith.engine.model import Floats, Ints
from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Coded, Column, Unknown
from oddsmith.rules.batches.forest import Forest, Shape, Shapes
from oddsmith.rules.batches.grouping import grouped, starts_of
from oddsmith.rules.batches.machine import BatchMachine, Halt, RowBatch
from oddsmith.rules.batches.premises import Known, filled
from oddsmith.rules.batches.store import UnfitError
from oddsmith.rules.forks import ME, RIVAL, Fork, Player

# From a column of results, and the place in the block of each row's position, to their worths.
Price = Callable[[Column, Ints], Floats]

_PAIRS = 120_000  # run at once
_FEW_EXITS, _FEW_OPTIONS = 8, 40


class Worths(NamedTuple):
    """Exit e at position p is worth the `best` of `table[row_of[e], p]` among the options."""

    best: np.ufunc
    options: list[tuple[Ints, Floats]]

    def at(self, positions: slice, out: Floats) -> None:
        (row_of, table), *others = self.options
        out[:] = table[row_of, positions]
        for row_of, table in others:
            self.best(out, table[row_of, positions], out=out)


@dataclass
class StageExits:
    """The different rows that stopped at one step. `low` wants the result low."""

    machine: BatchMachine
    shapes: Shapes
    low: Player
    stop: Halt
    widest_roll: int = 0  # the most terms in one sum of chances, for bounding its rounding
    _merged: dict[Any, tuple[list[Halt], Ints]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.stop.batch.tips)

    def worths(self, known: Known, size: int, price: Price) -> Worths:
        found = self._apart(known, size, price) if len(self) > _FEW_EXITS else None
        table = None if found else self._paired(self.stop, known, np.arange(size), price)
        return found or Worths(np.maximum, [(np.arange(len(self)), table)])  # type: ignore[list-item]

    def _apart(self, known: Known, size: int, price: Price) -> Worths | None:
        """None unless the positions by themselves make at most one choice, all for one player."""
        registers, own = self._hidden(self.stop.batch.registers, "exit")
        forest, start = (
            Forest(size, self.shapes),
            RowBatch(np.arange(size), _filled(registers, known)),
        )
        stops = self.machine.run([Halt(self.stop.step, start)], forest)
        if (chooser := _only_chooser(forest)) is None:
            return None
        best, barred = (np.minimum, np.inf) if chooser is self.low else (np.maximum, -np.inf)
        options, root_of = [], forest.root_of()
        for option in (option for stop in stops for option in self._by_option(stop)):
            registers, theirs = self._hidden(option.batch.registers, "position")
            merged, row_of = self._run_alone(option.step, registers, own)
            rows = root_of[option.batch.tips]
            worths = np.vstack([self._paired(stop, theirs, rows, price) for stop in merged])
            table = np.full((len(worths), size), barred)
            if np.bincount(rows).max() == 1:
                table[:, rows] = worths
            else:
                best.at(table.T, rows, worths.T)
            options.append((row_of, table))
        return Worths(best, options)

    def _by_option(self, stop: Halt) -> Iterator[Halt]:
        """Divided so that what the next step reads from the positions is constant, if that pays."""
        step, batch, store = stop.step, stop.batch, self.machine.store
        read = [batch.registers[name] for name in step.reads]
        of_row, examples = grouped(columns.arrays(read), len(batch.tips))
        if len(examples) > _FEW_OPTIONS:
            yield stop
            return
        for group in range(len(examples)):
            piece = batch.rows(np.flatnonzero(of_row == group), step.needed)
            for name in step.reads:
                piece.registers[name] = columns.mapped(
                    piece.registers[name], lambda x: columns.example(x, store) if _varies(x) else x
                )
            yield Halt(step, piece)

    def _run_alone(
        self, step: Any, registers: dict[str, Column], own: Known
    ) -> tuple[list[Halt], Ints]:
        """The exits that still differ when they have gone as far as they can, and which each is."""
        forms = (columns.form(registers[name], self.machine.store) for name in sorted(registers))
        if (key := (step, *sorted(registers), *forms)) not in self._merged:
            start = Halt(step, RowBatch(np.arange(len(self)), _filled(registers, own)))
            stops = self.machine.run([start], forest := Forest(len(self), self.shapes))
            merged: list[Halt] = []
            row_of = np.empty(len(self), dtype=np.intp)
            for stop in [start] if forest.growths else stops:
                different, of_row = without_repeats(stop)
                row_of[stop.batch.tips] = of_row + sum(len(x.batch.tips) for x in merged)
                merged.append(different)
            self._merged[key] = merged, row_of
        return self._merged[key]

    def _paired(self, stop: Halt, known: Known, rows: Ints, price: Price) -> Floats:
        """By exit and by position, with every pair run as a row of its own."""
        exits = len(stop.batch.tips)
        table, width = np.empty((exits, len(rows))), 1 + _PAIRS // exits
        for first in range(0, len(rows), width):
            part = np.arange(first, min(first + width, len(rows)))
            left, right = np.repeat(np.arange(exits), len(part)), np.tile(part, exits)
            forest, _, worths = self._run_pairs(stop, left, right, known, rows, price)
            table[:, part] = self._backed_up(forest, worths).reshape(exits, -1)
        return table

    def sampled(
        self, exits: Ints, places: Ints, known: Known, price: Price, random: np.random.Generator
    ) -> Iterator[tuple[Ints, Column]]:
        """One way of best play from each of these exits at its position: some rows, and results."""
        rows = np.arange(places.max() + 1)
        forest, ends, worths = self._run_pairs(self.stop, exits, places, known, rows, price)
        reached = np.arange(forest.size)
        for shape, tips, firsts in self._grown(forest):
            ways = ((worths[firsts + end], reached[firsts + end]) for end in count())
            worths[tips], reached[tips] = self._drawn(iter(shape), ways, random)
        for end in ends:
            if len(own := np.flatnonzero(np.isin(end.batch.tips, reached[: forest.roots]))):
                yield forest.root_of()[end.batch.tips[own]], columns.take(end.result, own)

    def _run_pairs(
        self, stop: Halt, left: Ints, right: Ints, known: Known, rows: Ints, price: Price
    ) -> tuple[Forest, list[Halt], Floats]:
        """The trees of these exits at these positions, their ends, and the ends' worths by tip."""
        registers = stop.batch.rows(left, stop.step.needed).registers
        used = known.keys() & {
            x for x in columns.leaves([*registers.values()]) if type(x) is Unknown
        }
        registers = _filled(registers, {x: columns.take(known[x], right) for x in used})
        forest, start = Forest(len(left), self.shapes), RowBatch(np.arange(len(left)), registers)
        ends = self.machine.run([Halt(stop.step, start)], forest)
        worths, places = np.empty(forest.size), rows[right][forest.root_of()]
        for end in ends:
            worths[end.batch.tips] = price(end.result, places[end.batch.tips])
        return forest, ends, worths

    def _grown(self, forest: Forest) -> Iterator[tuple[Shape, Ints, Ints]]:
        """From the ends back: a shape, the tips that grew it, and the first new tip of each."""
        for growth in reversed(forest.growths):
            starts, order = growth.new.start + starts_of(growth.counts), np.argsort(growth.shapes)
            for alike in np.split(order, np.flatnonzero(np.diff(growth.shapes[order])) + 1):
                yield self.shapes.listed[growth.shapes[alike[0]]], growth.tips[alike], starts[alike]

    def _backed_up(self, forest: Forest, worths: Floats) -> Floats:
        for shape, tips, firsts in self._grown(forest):
            worths[tips] = self._folded(iter(shape), (worths[firsts + end] for end in count()))
        terms = sum(2 * int(growth.counts.max()) for growth in forest.growths)
        self.widest_roll = max(self.widest_roll, terms)
        return worths[: forest.roots]

    def _folded(self, shape: Iterator[Fork | None], ends: Iterator[Floats]) -> Any:
        if (fork := next(shape)) is None:
            return next(ends)
        branches = np.array([self._folded(shape, ends) for _ in fork.options])
        if fork.by is None:
            return np.array([float(chance) for chance in fork.chances]) @ branches
        return branches.min(axis=0) if side(fork) is self.low else branches.max(axis=0)

    def _drawn(
        self, shape: Iterator[Fork | None], ends: Iterator[Any], random: np.random.Generator
    ) -> Any:
        """As `_folded`, but each end is worths and tips, and it also gives the tips reached."""
        if (fork := next(shape)) is None:
            return next(ends)
        branches = [self._drawn(shape, ends, random) for _ in fork.options]
        worths, tips = map(np.array, zip(*branches, strict=True))
        rows = np.arange(tips.shape[1])
        if fork.by is None:
            chances = np.array([float(chance) for chance in fork.chances])
            return chances @ worths, tips[random.choice(len(chances), len(rows), p=chances), rows]
        picks = worths.argmin(axis=0) if side(fork) is self.low else worths.argmax(axis=0)
        return worths[picks, rows], tips[picks, rows]

    def _hidden(self, registers: dict[str, Column], kind: str) -> tuple[dict[str, Column], Known]:
        """With an unknown in place of everything that differs by row; and what those stand for."""
        hidden: dict[Unknown, Column] = {}

        def hide(leaf: Column) -> Column:
            if not _varies(leaf):
                return leaf
            unknown = columns.withheld((kind, len(hidden)), leaf, self.machine.store)
            hidden[unknown] = leaf
            return unknown

        return {name: columns.mapped(registers[name], hide) for name in sorted(registers)}, hidden


def without_repeats(stop: Halt) -> tuple[Halt, Ints]:
    """Its different rows, and which of those each row is."""
    needed = stop.batch.registers.keys() & stop.step.needed
    arrays = columns.arrays([stop.batch.registers[name] for name in needed])
    of_row, examples = grouped(arrays, len(stop.batch.tips))
    return Halt(stop.step, stop.batch.rows(examples, needed)), of_row


def side(fork: Fork) -> Player:
    if fork.by is not ME and fork.by is not RIVAL:
        raise UnfitError
    return fork.by


def _only_chooser(forest: Forest) -> Player | None:
    choosers = set()
    for growth in forest.growths:
        for number in np.unique(growth.shapes).tolist():
            fork, *ends = forest.shapes.listed[number]
            if any(ends) or growth.tips.max() >= forest.roots or (fork and fork.by is None):
                return None
            choosers.update([side(fork)] if fork else [])
    return None if len(choosers) > 1 else next(iter(choosers), ME)


def _filled(registers: dict[str, Column], known: Known) -> dict[str, Column]:
    return dict(zip(registers, filled(list(registers.values()), known), strict=True))


def _varies(leaf: Column) -> bool:
    return type(leaf) in (np.ndarray, Coded)
