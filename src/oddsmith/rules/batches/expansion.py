"""Many calls in, and out come their trees and what each path ends in."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import repeat
from operator import add, itemgetter
from typing import Any, NamedTuple

import numpy as np

from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Coded, Column, Ints, Onward
from oddsmith.rules.batches.forest import Forest, Shape, Shapes
from oddsmith.rules.batches.grouping import Groups, grouped
from oddsmith.rules.batches.machine import BatchMachine, Halt, RecutError
from oddsmith.rules.batches.store import Store, UnfitError
from oddsmith.rules.forks import Fork
from oddsmith.rules.replay import Replay, Trace
from oddsmith.rules.states import Placeholder, Rule, state_key

Values = tuple[Any, ...]

_MOST_RULES = 100


class Ends(NamedTuple):
    """Paths that all end the game, or all go on to states of one rule."""

    tips: Ints
    results: list[Any]  # the different ones; for a call, a placeholder with its scale and shift
    result_of: Ints
    rule: Rule | None = None
    calls: Sequence[Values] = ()  # the different arguments
    keys: Sequence[Values] = ()  # and their `state_key`s
    call_of: Ints = np.zeros(0, dtype=int)


class Expansion(NamedTuple):
    shapes: list[Shape]  # the different ones
    shape_of: Ints
    counts: Ints  # of each call's ends
    places: Ints  # of each tip among all of those
    ends: list[Ends]

    def trace(self, call: int) -> Trace:
        first, results = int(self.counts[:call].sum()), {}
        for ends in self.ends:
            places = self.places[ends.tips] - first
            for row in np.flatnonzero((places >= 0) & (places < self.counts[call])):
                result = ends.results[ends.result_of[row]]
                if ends.rule is not None:
                    result = columns.placeholder(ends.rule, ends.calls[ends.call_of[row]], result)
                results[places[row]] = result
        return Trace(
            list(self.shapes[self.shape_of[call]]), [results[at] for at in sorted(results)]
        )


class Batches:
    """Keeps what is learnt about a game's rules from one batch to the next."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.store, self.shapes = replay, Store(), Shapes()
        self._machines: dict[Rule, BatchMachine] = {}
        # Once glibc has freed a block this large, it reuses the memory of smaller arrays, instead
        # of having the system clear fresh pages for each.
        np.empty(31 * 2**20, np.uint8)

    def machine(self, rule: Rule, arguments: int) -> BatchMachine:
        if rule not in self._machines:
            if len(self._machines) > _MOST_RULES:
                raise UnfitError
            self._machines[rule] = BatchMachine(
                rule, arguments, self.store, self.shapes, self.replay
            )
        return self._machines[rule]

    def columns(self, calls: Sequence[Values]) -> list[Column]:
        return [columns.column_of(values, self.store) for values in columns.transposed(calls)]

    def expand(self, rules: Sequence[Rule], calls: Sequence[Values]) -> Expansion:
        while True:
            with suppress(RecutError):
                forest, stops = Forest(len(calls), self.shapes), []
                for rule, rows in by_rule(rules).items():
                    own = (
                        calls
                        if len(rows) == len(calls)
                        else [*map(calls.__getitem__, rows.tolist())]
                    )
                    machine = self.machine(rule, len(own[0]))
                    stops += machine.run([machine.start(rows, self.columns(own))], forest)
                break
        numbers, shape_of = np.unique(forest.root_shapes(), return_inverse=True)
        shapes = [self.shapes.listed[number] for number in numbers.tolist()]
        return Expansion(shapes, shape_of, *forest.ends(), self.ends(stops))

    def ends(self, stops: Sequence[Halt]) -> list[Ends]:
        alike: dict[Any, list[Halt]] = defaultdict(list)
        for stop in stops:
            alike[columns.form(stop.result)].append(stop)
        found: list[Ends] = []
        for group in alike.values():
            tips = [stop.batch.tips for stop in group]
            result = columns.join([x.result for x in group], list(map(len, tips)), self.store)
            found += self._ends(np.concatenate(tips), result)
        return found

    def agree(self, first: Trace, second: Trace) -> bool:
        """Whether two traces are the same, down to the type of every part of every result."""
        shapes = (list(map(_likeness, trace.shape)) for trace in (first, second))
        results = (list(map(self.store.key, trace.results)) for trace in (first, second))
        return next(shapes) == next(shapes) and next(results) == next(results)

    def _ends(self, tips: Ints, result: Column) -> Iterator[Ends]:
        if type(result) is Onward:
            terms, (term_of, _) = self._different([result.terms], len(tips))
            calls, (call_of, _) = self._different(result.arguments, len(tips))
            keys = _keys(result.arguments, calls)
            yield Ends(tips, [x for (x,) in terms], term_of, result.rule, calls, keys, call_of)
            return
        rows, (result_of, _) = self._different([result], len(tips))
        if any(x is None for (x,) in rows):
            raise UnfitError  # a path with no return, which the replay puts into words
        rules = [x.rule if type(x) is Placeholder else None for (x,) in rows]
        for rule, own in by_rule(rules).items():
            results, places = [rows[at][0] for at in own.tolist()], np.full(len(rows), -1)
            places[own] = np.arange(len(own))
            mine = places[result_of] >= 0
            ends = Ends(tips[mine], results, places[result_of[mine]])
            if rule is not None:
                calls, keys = [x.values for x in results], [x.key for x in results]
                ends = ends._replace(rule=rule, calls=calls, keys=keys, call_of=ends.result_of)
            yield ends

    def _different(self, given: Sequence[Column], size: int) -> tuple[list[Values], Groups]:
        groups = grouped(columns.arrays(given), size)
        examples = [columns.take(column, groups.examples) for column in given]
        size = len(groups.examples)
        return columns.real_rows(
            [self._shared(x, size) for x in examples], size, self.store
        ), groups

    def _shared(self, column: Column, size: int) -> Column:
        """Where many calls have the same few records, each is made once and they all hold that."""
        if (
            type(column) is not columns.Record
            or column.kind is list
            or columns.has_unknown([column])
        ):
            return column
        of_row, examples = grouped(columns.arrays([column]), size)
        if len(examples) > size / 8:
            return column
        records = columns.real(columns.take(column, examples), len(examples), self.store)
        return Coded(np.array(self.store.codes(records))[of_row])


@contextmanager
def collection_paused() -> Iterator[None]:
    """A batch makes many tuples and no cycles, and looking for cycles would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this makes them old, and so seldom searched later either
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()


def by_rule(rules: Sequence[Any]) -> dict[Any, Ints]:
    """The places at which each rule stands."""
    numbers = {rule: number for number, rule in enumerate(dict.fromkeys(rules))}
    if len(numbers) == 1:
        return {rules[0]: np.arange(len(rules))}
    column = np.array(list(map(numbers.__getitem__, rules)))
    return {rule: np.flatnonzero(column == number) for rule, number in numbers.items()}


def _keys(arguments: Sequence[Column], calls: list[Values]) -> list[Values]:
    coded = (at for at, column in enumerate(arguments) if type(column) is Coded)
    if any(len(set(map(type, map(itemgetter(at), calls)))) > 1 for at in coded):
        return list(map(state_key, calls))
    types = state_key(calls[0])[len(arguments) :]
    return list(map(add, calls, repeat(types))) if types else calls


def _likeness(fork: Fork | None) -> Any:
    """Options that are new objects each time make a new fork each time."""
    return fork and (fork.verb, fork.site, fork.by, fork.weights, len(fork.options))
