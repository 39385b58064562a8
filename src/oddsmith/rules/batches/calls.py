"""A choice among calls, as in `choose([pot, play(pot + 1)])`.

Every state offers different calls, so a table would never be used twice. Python only makes each
fork, and what is chosen stays in its columns.
"""

import ast
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from oddsmith.rules.batches import columns
from oddsmith.rules.batches.columns import Column, Ints, Onward, Record
from oddsmith.rules.batches.grouping import grouped, ranges, starts_of
from oddsmith.rules.batches.program.steps import Compute
from oddsmith.rules.batches.store import Store
from oddsmith.rules.batches.tables import StepTable
from oddsmith.rules.forks import Fork
from oddsmith.rules.states import Placeholder
from oddsmith.rules.verbs import choose


class Offers(NamedTuple):
    shapes: Ints  # by row
    counts: Ints  # by row: its different options
    places: Ints  # of each of those among the options as written, row after row


def calls_offered(step: Compute, given: Sequence[Column]) -> Record | None:
    """The options, if this step is no more than a choice and some of them are calls."""
    match step.statement:
        case ast.Assign([ast.Name()], ast.Call(verb, [ast.Name(name), *_]) as call) if (
            step.scope.meaning(verb) is choose
            and name in step.inputs
            and sum(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(call)) == 1
        ):
            options = given[step.inputs.index(name)]
            if type(options) is Record and columns.is_sequence(options.kind):
                return options if Onward in map(type, options.items) else None
    return None


def offers(table: StepTable, options: Record, given: Sequence[Column], size: int) -> Offers:
    of_row, examples = grouped(columns.arrays(given), size)
    different = [columns.take(column, examples) for column in given]
    if len(given) == 1 and sum(type(item) is not Onward for item in options.items) <= 1:
        forks = _like_the_first(table, different[0], len(examples))
    else:  # the chooser may vary, or two plain options be the same
        rows = columns.real_rows(different, len(examples), table.store)
        forks = table.replay.first_forks(table.function, rows)
    shapes = np.array([table.shapes.number((x, *[None] * len(x.answers))) for x in forks])
    counts = np.array([len(fork.answers) for fork in forks])
    places = np.array(list(chain.from_iterable(fork.answers for fork in forks)))
    spread = ranges(starts_of(counts)[of_row], counts[of_row])
    return Offers(shapes[of_row], counts[of_row], places[spread])


def _like_the_first(table: StepTable, options: Record, size: int) -> list[Fork]:
    """Forks that differ only in their options. `choose` itself makes any that repeat a call."""
    items = [_each_made_once(item, size, table.store) for item in options.items]
    keys = [[x.key if type(x) is Placeholder else None for x in made] for made in items]
    rows, every = list(zip(*items, strict=True)), range(len(items))
    [first] = table.replay.first_forks(table.function, [(rows[0],)])
    forks = [first.offering(row, every) for row in rows]
    for at, own in enumerate(zip(*keys, strict=True)):
        if len(set(own)) < len(own):
            [forks[at]] = table.replay.first_forks(table.function, [(rows[at],)])
    return forks


def _each_made_once(column: Column, size: int, store: Store) -> list[Any]:
    of_row, examples = grouped(columns.arrays([column]), size)
    different = columns.real(columns.take(column, examples), len(examples), store)
    return list(map(different.__getitem__, of_row.tolist()))
