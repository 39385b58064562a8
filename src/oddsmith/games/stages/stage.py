"""One turn with its carried arguments withheld: the graph that many positions share."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from oddsmith.engine.model import Floats, Ints
from oddsmith.games.stages.carried import by_name
from oddsmith.games.stages.exits import Price, StageExits, side, without_repeats
from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Column, Onward
from oddsmith.rules.batches.expansion import Batches, by_rule
from oddsmith.rules.batches.forest import Forest, Shape
from oddsmith.rules.batches.grouping import starts_of
from oddsmith.rules.batches.machine import Halt
from oddsmith.rules.batches.premises import Known, Premises
from oddsmith.rules.batches.program.steps import Return
from oddsmith.rules.batches.store import UnfitError
from oddsmith.rules.forks import Fork, Player
from oddsmith.rules.players import Figures
from oddsmith.rules.states import Call, Exact, Rule, parameters_of, state_key

if TYPE_CHECKING:
    from oddsmith.engine.backup import Backup

_MOST_STATES = 100_000
_CELLS = 150_000  # nodes times positions backed up at once, which should fit the processor's cache


class _Within(NamedTuple):
    """A path that is worth `shift + scale * (another state of the stage)`. An exit is a number."""

    state: int
    scale: Exact
    shift: Exact


class TurnStage:
    """Starts at a call, whose carried arguments serve as examples. Its states are without them."""

    def __init__(
        self, batches: Batches, call: Call, carried: frozenset[str], low: Player, most_moves: int
    ) -> None:
        self._batches, self._carried, self._low = batches, carried, low
        store, arguments = batches.store, by_name(call)
        self.premises = Premises(store)
        self.unknowns = {
            name: columns.withheld(name, value, store)
            for name, value in arguments.items()
            if name in carried
        }
        self.exits: list[StageExits] = []
        self.moves = 0
        self._calls: list[Call] = []
        self._states: dict[Any, int] = {}
        self._trees: list[tuple[Shape, list[_Within | int]]] = []
        self._state(call.rule, tuple(x for name, x in arguments.items() if name not in carried))
        while len(self._trees) < len(self._calls):
            self._explore(self._calls[len(self._trees) :], most_moves)
        paths = (end for _, ends in self._trees for end in ends if isinstance(end, _Within))
        self._shifts = list({x for end in paths if end[1:] != (1, 0) for x in (0, end.shift)})
        self._order = self._in_order()

    @property
    def states(self) -> int:
        return len(self._calls)

    @property
    def is_worth_sharing(self) -> bool:
        return self.states >= 10 and self.moves >= 4 * sum(map(len, self.exits))

    @property
    def rounding(self) -> float:
        """The most that floats can add to a position's worth, relative to the largest met."""
        terms = 4 + max((exits.widest_roll for exits in self.exits), default=0)
        return 2 * self._backup.rounding + terms * float(np.finfo(float).eps)

    @property
    def has_gains(self) -> bool:
        """Whether a result can be added to or scaled before an exit."""
        return bool(self._shifts)

    @property
    def most_gained(self) -> float:
        """A bound on what any path can add or take away before it gets to an exit."""
        return self.states * max((abs(float(x)) for x in self._shifts), default=0)

    def visit(self, known: Known, size: int, price: Price) -> None:
        """Only ask the price of every result that these positions can lead to."""
        for exits in self.exits:
            exits.worths(known, size, price)

    def worths(self, known: Known, size: int, price: Price) -> Floats:
        """What the turn is worth at each position, given the price of each result."""
        blocks = self._ends(known, size, price)
        return np.concatenate([self._backup.worth(ends).copy() for _, ends in blocks])

    def sampled(
        self, known: Known, places: Ints, price: Price, random: np.random.Generator
    ) -> Iterator[tuple[Ints, Column]]:
        """One turn of best play from each of these places in the block: some plays, and results."""
        taken = np.empty(len(places), dtype=np.intp)
        for block, ends in self._ends(known, int(places.max()) + 1, price):
            own = np.flatnonzero((block.start <= places) & (places < block.stop))
            below = self._backup.played(ends).cumsum(axis=0)[:, places[own] - block.start]
            taken[own] = (below < below[-1] * (1 - random.random(len(own)))).sum(axis=0)
        for exits, first in zip(
            self.exits, accumulate(map(len, self.exits), initial=0), strict=False
        ):
            if len(own := np.flatnonzero((first <= taken) & (taken < first + len(exits)))):
                ways = exits.sampled(taken[own] - first, places[own], known, price, random)
                yield from ((own[rows], result) for rows, result in ways)

    def _ends(self, known: Known, size: int, price: Price) -> Iterator[tuple[slice, Floats]]:
        """What the backup's ends are worth, for a few of the positions at a time."""
        worths = [exits.worths(known, size, price) for exits in self.exits]
        firsts = np.cumsum([0, *map(len, self.exits)])
        width = max(16, _CELLS // self._backup.size)
        for first in range(0, size, width):
            block = slice(first, min(first + width, size))
            ends = np.empty((self._backup.ends, block.stop - first))
            for worth, start, stop in zip(worths, firsts, firsts[1:], strict=False):
                worth.at(block, out=ends[start:stop])
            ends[firsts[-1] :] = np.array(self._shifts, dtype=float)[:, None]
            yield block, ends

    def _state(self, rule: Rule, values: tuple[Any, ...]) -> int:
        state = self._states.setdefault((rule, state_key(values)), len(self._calls))
        if state == len(self._calls):
            self._calls.append(Call(rule, values))
        return state

    def _explore(self, calls: Sequence[Call], most_moves: int) -> None:
        batches = self._batches
        forest, stopped = Forest(len(calls), batches.shapes), []
        for rule, rows in by_rule([call.rule for call in calls]).items():
            own = [calls[row].values for row in rows.tolist()]
            names = parameters_of(rule) if own[0] or self.unknowns else ()
            others = iter(batches.columns(own))
            arguments = [self.unknowns.get(name) or next(others) for name in names]
            machine = batches.machine(rule, len(names))
            stops = machine.run([machine.start(rows, arguments)], forest, self.premises)
            stopped += [(machine, stop) for stop in stops]
        counts, places = forest.ends()
        self.moves += int(counts.sum())
        if self.states > _MOST_STATES or self.moves > most_moves:
            raise UnfitError
        ends: list[Any] = [None] * counts.sum()
        for machine, stop in stopped:
            different, of_row = without_repeats(stop)
            found: Sequence[_Within | int] = self._within(different)
            if not found:
                first = sum(map(len, self.exits))
                self.exits.append(StageExits(machine, batches.shapes, self._low, different))
                found = range(first, first + len(self.exits[-1]))
            for place, row in zip(places[stop.batch.tips].tolist(), of_row.tolist(), strict=True):
                ends[place] = found[row]
        for shape, first, count in zip(
            forest.root_shapes(), starts_of(counts), counts, strict=True
        ):
            self._trees.append((batches.shapes.listed[shape], ends[first : first + count]))

    def _within(self, stop: Halt) -> list[_Within]:
        """Where each row goes, if they all stay in the turn and leave what is carried alone."""
        if not isinstance(stop.step, Return) or type(call := stop.result) is not Onward:
            return []
        size, store = len(stop.batch.tips), self._batches.store
        arguments: dict[str, Column] = by_name(Call(call.rule, tuple(call.arguments)))
        others = [column for name, column in arguments.items() if name not in self._carried]
        terms = columns.real(call.terms, size, store)
        if (
            not self.unknowns
            or arguments.keys() & self._carried != self.unknowns.keys()
            or columns.has_unknown(others)
            or not all(0 < x.scale <= 1 and not isinstance(x.shift, Figures) for x in terms)
            or not all(self._is_passed(arguments[name], name) for name in self.unknowns)
        ):
            return []
        states = (self._state(call.rule, row) for row in columns.real_rows(others, size, store))
        return [_Within(state, x.scale, x.shift) for state, x in zip(states, terms, strict=True)]

    def _is_passed(self, argument: Column, name: str) -> bool:
        is_derived = columns.has_unknown([argument])
        return is_derived and self.premises.are_equal(argument, self.unknowns[name])

    def _in_order(self) -> list[int]:
        """Each state after all that it leads to."""
        onward = (
            (state, {end.state for end in ends if isinstance(end, _Within)})
            for state, (_, ends) in enumerate(self._trees)
        )
        try:
            return list(TopologicalSorter(dict(onward)).static_order())
        except CycleError:
            raise UnfitError from None

    @cached_property
    def _backup(self) -> "Backup":
        from oddsmith.engine.backup import Backup, Pick, Roll  # SciPy is slow to import

        shifts = self._shifts
        exits = sum(map(len, self.exits))
        nodes: list[Any] = [None] * (exits + len(shifts))
        constant, roots = {x: exits + at for at, x in enumerate(shifts)}, dict[int, int]()

        def added(node: Roll | Pick) -> int:
            nodes.append(node)
            return len(nodes) - 1

        def node_of(shape: Iterator[Fork | None], ends: Iterator[_Within | int]) -> int:
            if fork := next(shape):
                children = tuple(node_of(shape, ends) for _ in fork.options)
                if fork.by is None:
                    return added(Roll(children, fork.weights))
                return added(Pick(children, by=int(side(fork) is self._low)))
            if not isinstance(end := next(ends), _Within):
                return end
            if end[1:] == (1, 0):
                return roots[end.state]
            # The weights sum to 1, and the last is on an end that is worth nothing.
            weights: Any = float(end.scale), 1, -float(end.scale)
            return added(Roll((roots[end.state], constant[end.shift], constant[0]), weights))

        for state in self._order:
            roots[state] = node_of(*map(iter, self._trees[state]))  # type: ignore[arg-type]
        added(Roll((roots[0],), (1,)))
        return Backup(nodes, range(exits + len(shifts)))
