"""The exact chance of each result of a function that has loops and no choices, as a randomizer is.

States are taken out one at a time (state elimination): if s leads back to itself with chance q,
then each way into s goes straight on to t with chance P(s, t) / (1 - q).
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from types import FunctionType
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.limits import ENDLESS_MOVES
from oddsmith.rules.loops.merging import outside_of, unrolls
from oddsmith.rules.loops.reading.effects import Effect, Effects
from oddsmith.rules.loops.reading.obstacles import cannot_merge, kept_outside, obstacle_in
from oddsmith.rules.loops.reading.scopes import FunctionScope
from oddsmith.rules.loops.rewriting import RewrittenRule
from oddsmith.rules.mistakes import definition, mistake
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.states import Call, Placeholder, Rule
from oddsmith.rules.trees import paths

Chances = dict[Any, Fraction]

_SHORT = 2_000  # steps


def results_of(function: FunctionType) -> Callable[..., Chances | None] | None:
    """From its arguments to the chances, or to None where tracing will do. None with no loop."""
    effects, scope = Effects(), FunctionScope.of(function, {})
    if not scope or Effect.LOOP not in effects.of_scope(scope):
        return None
    return _LoopResults(RewrittenRule(effects, outside_of(Call(function)), ()), scope)


class _LoopResults:
    def __init__(self, program: RewrittenRule, scope: FunctionScope) -> None:
        self._program, self._scope = program, scope
        self._merged: Rule | None = None
        program.merging.pays_numbers = False

    def __call__(self, *values: Any) -> Chances | None:
        call = Call(self._scope.function, values)
        if self._merged is None and unrolls(call, _SHORT):
            return None
        try:
            self._merged = self._merged or self._program.rewritten(self._scope)
            with replaying() as replay:
                rows = _rows(Call(self._merged, values), replay)
            if name := self._program.merging.outside.changed():
                raise cannot_merge(kept_outside(name), definition(call.rule))
        except OddsmithError as error:
            with replaying() as replay:
                try:
                    replay.trace(*call)
                except OddsmithError:
                    raise obstacle_in(error) or error from None
            return None
        return None if replay.unbounded else _eliminated(rows, call)


def _rows(start: Call, replay: Replay) -> list[Chances]:
    """By state, the chance of each next state's number, or of each result alone in a tuple."""
    calls, numbers, moves = [start], dict[Any, int](), 0
    rows: list[Chances] = []
    for call in calls:
        trace = replay.trace(*call)
        for fork in (fork for fork in trace.shape if fork and fork.by is not None):
            raise mistake("There is no player here to choose.", call, site=fork.site)
        row: Chances = defaultdict(Fraction)
        rows.append(row)
        for chance, result, events in paths(trace):
            if type(result) is Placeholder:
                number = numbers.setdefault((result.rule, result.key), len(calls))
                calls += [result.call] * (number == len(calls))
                row[number] += chance
                continue
            try:
                row[result,] += chance
            except TypeError:
                problem = "The result holds a list, a set or a dict. Use a tuple or a frozenset."
                raise mistake(problem, call, events) from None
        if (moves := moves + 10 * len(trace.results)) > ENDLESS_MOVES.value:
            advice = "One of its variables may grow without end. Stop it with min(x + 1, 10)."
            raise mistake(str(ENDLESS_MOVES.spent("This loop", advice)), call)
    return rows


def _eliminated(rows: list[Chances], start: Call) -> Chances:
    sources: dict[Any, set[int]] = defaultdict(set)
    for number, row in enumerate(rows):
        for target in row:
            sources[target].add(number)
    for number in range(len(rows) - 1, 0, -1):
        if not (leaving := 1 - (row := rows[number]).pop(number, 0)):
            raise mistake("This loop can go on for ever. Give it a way out.", start)
        for source in (source for source in sources.pop(number) if source < number):
            share = rows[source].pop(number) / leaving
            for target, chance in row.items():
                rows[source][target] += share * chance
                sources[target].add(source)
    return {result: chance for (result,), chance in rows[0].items()}
