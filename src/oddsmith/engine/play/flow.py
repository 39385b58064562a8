"""Chance flowing forward through a solved game, from the start to the results.

It carries a tally, the scale and shift met so far, which turns the result at the end of a path
into the result of the game.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from oddsmith.engine.linear import (
    ONE,
    ZERO,
    Budget,
    Equations,
    OverBudgetError,
    Row,
    to_fmpq,
    to_fraction,
)
from oddsmith.engine.model import END, Exact, Floats, Ints, Payoff, to_float
from oddsmith.engine.play.chain import Play
from oddsmith.engine.play.tallies import totals
from oddsmith.engine.sparse import solver
from oddsmith.limits import LISTED_RESULTS
from oddsmith.report.progress import progress

Tally = tuple[Exact, Exact]
Spot = tuple[int, Tally]
Steps = dict[int, list[tuple[int, fmpq, Payoff]]]  # by node: each target, chance and payoff
Chances = dict[Any, Fraction]  # by outcome

LEFT_OUT = object()  # the outcome of the games that were not followed to their end

_START: Tally = (1, 0)
_NEGLIGIBLE = 1e-18
_FEW_TALLIES = 16
_TAIL_LENGTH = 10  # times the mean


class Flow:
    """The edges that play can take before the game ends or comes to a standstill."""

    def __init__(self, play: Play, standstill: Any = 0) -> None:
        self.play, self.board = play, (board := play.board)
        self.moving = play.parts.reached & ~play.closed
        self.edges = self.moving[board.source]
        self.ending = self.edges & ((board.target == END) | play.closed[board.target])
        self.standstill = Payoff(0, 0, standstill)  # the result of playing on for ever

    def outcome(self, tally: Tally, payoff: Payoff) -> Any:
        """The result of an edge that ends the game, or leads to a standstill."""
        if payoff.result is None:
            tally, payoff = _after(tally, payoff), self.standstill
        if tally == _START or not _is_amount(payoff.result):
            return payoff.result
        return _after(tally, payoff)[1]

    def has_few_tallies(self) -> bool:
        """Whether going round each loop gives only a few tallies, rather than ever new ones."""
        return bool(
            _tallies(self.board.payoffs_on(self.edges & self.play.parts.inside(self.board)))
        )

    def from_the_value(self, value: Fraction | float, error: float) -> Chances | None:
        """When there are just two results, their average fixes the chance of each."""
        tallies, ends = (
            _tallies(self.board.payoffs_on(self.edges & ~self.ending)),
            self.board.payoffs_on(self.ending),
        )
        outcomes = {self.outcome(tally, payoff) for tally in tallies for payoff in ends}
        if len(outcomes) != 2 or not all(map(_is_amount, outcomes)):
            return None
        low, high = sorted(outcomes)
        p = (Fraction(value) - low) / (high - low)
        is_precise = min(p, 1 - p) * (high - low) > 1e6 * error
        return {low: 1 - p, high: p} if is_precise else None


def flow_exactly(flow: Flow, budget: Budget) -> Chances:
    """Part by part, from the start. Raises OverBudgetError when it would take too long."""
    parts = flow.play.parts
    budget.spend(8 * int(flow.edges.sum()))
    chances = [to_fmpq(chance) for chance in flow.board.chances]
    results: dict[Any, fmpq] = defaultdict(fmpq)
    arrived: dict[int, dict[Tally, fmpq]] = defaultdict(lambda: defaultdict(fmpq))
    arrived[0][_START] = ONE
    for nodes in reversed([*islice(parts, parts.label[0] + 1)]):
        entries = {(node, t): p for node in nodes for t, p in arrived.pop(node, {}).items()}
        if flow.moving[nodes[0]]:
            steps = {node: _steps_from(flow, node, chances) for node in nodes}
        else:
            steps = {node: [(END, ONE, flow.standstill)] for node in nodes}
        for (node, tally), visits in _visits(entries, steps, budget):
            budget.spend(4 * len(steps[node]), visits)
            for target, p, payoff in steps[node]:
                if target == END:
                    results[flow.outcome(tally, payoff)] += visits * p
                elif target not in steps:
                    arrived[target][_after(tally, payoff)] += visits * p
    return {outcome: to_fraction(p) for outcome, p in results.items()}


def _steps_from(flow: Flow, node: int, chances: list[fmpq]) -> list[tuple[int, fmpq, Payoff]]:
    board = flow.board
    edges = slice(*board.first[node : node + 2])
    columns = (column[edges].tolist() for column in (board.target, board.chance, board.payoff))
    return [(to, chances[p], board.payoffs[pay]) for to, p, pay in zip(*columns, strict=True)]


def _visits(entries: dict[Spot, fmpq], steps: Steps, budget: Budget) -> Iterable[tuple[Spot, fmpq]]:
    """How often each node of one part is visited with each tally."""
    if not any(target in steps for ways in steps.values() for target, _, _ in ways):
        return entries.items()
    spots, place = list(entries), {spot: at for at, spot in enumerate(entries)}
    rows: dict[int, Row] = defaultdict(lambda: defaultdict(fmpq))
    for at, (node, tally) in enumerate(spots):
        budget.spend(2 * len(steps[node]))
        for target, p, payoff in steps[node]:
            if target in steps:
                spot = (target, _after(tally, payoff))
                if place.setdefault(spot, len(spots)) == len(spots):
                    spots.append(spot)
                rows[place[spot]][at] += p
    equations = Equations([rows[at] for at in range(len(spots))], budget)
    return zip(spots, equations.solve([entries.get(spot, ZERO) for spot in spots]), strict=True)


class _Route(NamedTuple):
    """The edges that share a payoff, and either all end the game or all carry on."""

    payoff: Payoff
    ends: bool
    sources: Ints
    targets: Ints
    chances: Floats


def flow_in_floats(flow: Flow, mean: float, steps: float) -> dict[Any, float]:
    """Until hardly any chance is left in play. Raises OverBudgetError if that takes too long."""
    if not flow.moving[0]:
        return {flow.standstill.result: 1.0}
    _refuse_long_totals(flow, mean)
    results = None
    with suppress(OverBudgetError):
        results = _by_totals(flow, steps)
    results = results or _by_tallies(flow, Budget(steps))
    return {outcome: p for outcome, p in results.items() if p > 0}


def _refuse_long_totals(flow: Flow, mean: float) -> None:
    """A loop that pays has totals of many times the mean, and each lap must be followed."""
    board = flow.board
    looping = board.payoffs_on(flow.edges & flow.play.parts.inside(board))
    if any(p.shift for p in looping) and all(p.scale == 1 for p in looping):
        ends, onward = (board.payoffs_on(x) for x in (flow.ending, flow.edges & ~flow.ending))
        last, largest = (
            max((abs(to_float(p.shift)) for p in x), default=0) for x in (ends, onward)
        )
        if _TAIL_LENGTH * (abs(mean) - last) / largest > LISTED_RESULTS.value:
            raise OverBudgetError


def _by_totals(flow: Flow, steps: float) -> dict[Any, float] | None:
    if (found := totals(flow.play, flow.ending, flow.moving, steps)) is None:
        return None
    results: dict[Any, float] = defaultdict(float, {LEFT_OUT: found.left_out})
    counts, ends = np.nonzero(found.ended)
    Budget(steps).spend(len(counts))
    chances = found.ended[counts, ends].tolist()
    for count, end, p in zip(counts.tolist(), ends.tolist(), chances, strict=True):
        results[flow.outcome((1, count * found.unit), found.ends[end])] += p
    return results


def _by_tallies(flow: Flow, budget: Budget) -> dict[Any, float]:
    """One tally at a time, smallest first. It is slower, and allows any scales and shifts."""
    size = int(flow.moving.sum())
    visits, routes = _routes(flow)
    results: dict[Any, float] = defaultdict(float)
    waiting: dict[Tally, Floats] = {_START: np.eye(1, size)[0]}
    queue: list[tuple[int, Exact, Tally]] = [(0, 0, _START)]
    with progress("Results listed") as reached:
        while queue:
            lap, height, tally = heappop(queue)
            seen = visits(waiting.pop(tally))
            budget.spend(20 + size / 20 + len(routes) * (10 + tally[0].denominator.bit_length()))
            for payoff, ends, sources, targets, chances in routes:
                moved = seen[sources] * chances
                if (total := float(moved.sum())) < _NEGLIGIBLE or ends:
                    results[flow.outcome(tally, payoff) if ends else LEFT_OUT] += total
                    continue
                if (onward := _after(tally, payoff)) not in waiting:
                    budget.spend(size / 20)
                    waiting[onward] = np.zeros(size)
                    shift = max(onward[1], -onward[1])
                    heappush(queue, (lap + (shift <= height), shift, onward))
                np.add.at(waiting[onward], targets, moved)
            reached(len(results))
    return results


def _routes(flow: Flow) -> tuple[Callable[[Floats], Floats], list[_Route]]:
    """From arrivals to visits along the edges that leave the tally alone; and the other edges."""
    board, place = flow.board, np.cumsum(flow.moving) - 1
    sources, targets, chances = place[board.source], place[board.target], board.float_chances()
    is_bare = board.payoffs_where([payoff[:2] == _START for payoff in board.payoffs])
    plain = flow.edges & ~flow.ending & is_bare
    visits = solver(place[-1] + 1, targets[plain], sources[plain], chances[plain])
    others = np.flatnonzero(flow.edges & ~plain)
    codes = 2 * board.payoff[others] + flow.ending[others]
    order = np.argsort(codes, kind="stable")
    distinct, starts = np.unique(codes[order], return_index=True)
    return visits, [
        _Route(board.payoffs[code // 2], bool(code % 2), sources[at], targets[at], chances[at])
        for code, at in zip(distinct, np.split(others[order], starts[1:]), strict=True)
    ]


def _is_amount(result: object) -> bool:
    return isinstance(result, int | Fraction)


def _after(tally: Tally, payoff: Payoff) -> Tally:
    scale, shift = tally
    return scale * payoff.scale, shift + scale * payoff.shift


def _tallies(payoffs: list[Payoff]) -> list[Tally]:
    """All that these payoffs can make, in any number and order. Empty if there are many."""
    tallies = [_START]
    for tally in tallies:
        tallies += {_after(tally, payoff) for payoff in payoffs}.difference(tallies)
        if len(tallies) > _FEW_TALLIES:
            return []
    return tallies
