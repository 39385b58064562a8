"""Policies in a game with no secrets: their choices become luck, and the rest is solved.

In a game where `1 - f(...)` passes the turn, one state may be either player's. So each is kept
twice, once for each seat, and a policy is followed only in its own.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from math import inf
from typing import Any, NamedTuple

from oddsmith.engine.linear import OverBudgetError
from oddsmith.engine.model import Board
from oddsmith.engine.solve import EndlessLoopError, solve_board
from oddsmith.errors import OddsmithError
from oddsmith.games import scoring
from oddsmith.games.explore.endings import is_text
from oddsmith.games.explore.graph import Graph, explore_game
from oddsmith.games.figure_solution import FigureSolution, solved_for_figures
from oddsmith.games.policies.built_in import Mix, Moment
from oddsmith.games.policies.meetings import Meeting, MeetingScore, Spot, chooser
from oddsmith.games.policies.on_board import Following
from oddsmith.games.policies.seats import Seats
from oddsmith.games.values import evaluate
from oddsmith.games.view import View
from oddsmith.games.worths import Values, values_in
from oddsmith.rules.forks import RIVAL, Event, Fork
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Trace
from oddsmith.rules.states import Call, Placeholder, Rule
from oddsmith.rules.trees import Node, grow

_FORKS_NOTED = 100
_SHAPES_KEPT, _PRUNINGS_KEPT = 1024, 4


class TooManyStates(BaseException):
    """Stops an exploration that was only worth making if it stayed small."""


def meet_openly(
    call: Call, seats: Seats, name: str, view: View, most_paths: float = inf
) -> Meeting:
    """Explores only where the policies can go."""
    table = _Seating(seats, most_paths)
    graph = explore_game(call, table.rewrite if seats.given else None, view.minimize)
    if graph.hidden:
        from oddsmith.games.hidden.knowledge import ACROSS_STATES

        raise mistake(ACROSS_STATES, call, None)
    figures = _figures(graph, graph.board, seats, name, view)
    values = figures.values if figures else evaluate(graph, exact=view.exact)

    def node(spot: Spot) -> int:
        seated = Call(table.seated(spot.call.rule, spot.swapped and table.swaps), spot.call.values)
        return values.node_at(seated, spot.path)

    return _meeting(values, figures, node, table.paths, list(table.rival_forks), table.swaps)


def meet_on_board(graph: Graph, seats: Seats, name: str, view: View) -> Meeting | None:
    """None if the game has no value, which `meet_openly` can explain."""
    if not seats.given:
        figures = _figures(graph, graph.board, seats, name, view)
        solved = figures.values if figures else evaluate(graph, exact=view.exact)
        return _meeting(solved, figures, lambda spot: solved.node_at(spot.call, spot.path), 0, [])
    following = Following(graph, seats)
    board = following.board
    try:
        figures = _figures(graph, board, seats, name, view)
        values = (
            figures.values if figures else values_in(graph, solve_board(board, exact=view.exact))
        )
    except (OddsmithError, EndlessLoopError, OverBudgetError):
        return None
    if 0 in values.drift:
        return None

    def node(spot: Spot) -> int:
        return following.node(graph.state(spot.call), spot.swapped, list(spot.events))

    forks = list(following.rival_forks)
    return _meeting(values, figures, node, len(board.target), forks, following.swaps)


def _figures(
    graph: Graph, board: Board, seats: Seats, name: str, view: View
) -> FigureSolution | None:
    """None for a game with one result, which must then be a number."""
    if scoring.has_figures(board, view, seats.met):
        return solved_for_figures(name, graph, view, board, list(seats.met))
    if view.goal is not None:
        raise scoring.no_figures(name)
    if any(map(is_text, board.payoffs_on())):
        problem = (
            "Some results are not numbers, so one policy cannot be weighed against another. Return"
            " a score, or True for a win."
        )
        raise mistake(problem, graph.start, None)
    return None


def _meeting(
    values: Values,
    figures: FigureSolution | None,
    node: Callable[[Spot], int],
    paths: int,
    rival_forks: list[Fork],
    swaps: bool = False,
) -> Meeting:
    def best(spot: Spot) -> Mix:
        branches = tuple(values.best(node(spot)))
        return Mix(branches, (1,) * len(branches))

    score = MeetingScore(values.value, values.error, values.tail, paths, rival_forks, swaps)
    return Meeting(score, best, values, figures)


class _Pruned(NamedTuple):
    """A tree after the policies have chosen: its shape, the ends left, and what they answered."""

    shape: list[Fork | None]
    ends: list[int]
    answers: list[tuple[Fork, tuple[Event, ...], Mix | None]]


class _Seating:
    """Rewrites each state's tree with the players in their seats."""

    def __init__(self, seats: Seats, most_paths: float) -> None:
        self._seats, self._most_paths = seats, most_paths
        self._twin_of: dict[Rule, Rule] = {}
        self._original: dict[Rule, Rule] = {}
        self.rival_forks: dict[Fork, None] = {}
        self.paths = 0
        self._earlier = lru_cache(_SHAPES_KEPT)(_no_prunings)

    @property
    def swaps(self) -> bool:
        return bool(self._twin_of)

    def seated(self, rule: Rule, swapped: bool) -> Rule:
        """The rule itself, or the twin that stands for it when the rival is its ME."""
        if swapped and rule not in self._twin_of:
            self._twin_of[rule] = twin = partial(rule)
            self._original[twin] = rule
        return self._twin_of[rule] if swapped else rule

    def rewrite(self, call: Call, trace: Trace) -> Trace:
        swapped = call.rule in self._original
        call = Call(self._original[call.rule], call.values) if swapped else call
        self.paths += len(trace.results)
        if self.paths > self._most_paths:
            raise TooManyStates
        pruned = self._pruned(call, trace.shape, swapped)
        results = [self._onward(trace.results[end], swapped) for end in pruned.ends]
        return Trace(pruned.shape, results)

    def _pruned(self, call: Call, shape: list[Fork | None], swapped: bool) -> _Pruned:
        """Most states have the shape of an earlier one, and get the same answers."""
        earlier = self._earlier(tuple(shape), swapped)
        for pruned in earlier:
            for fork, seen, mix in pruned.answers:
                if self._mix(Moment(call, fork, seen), swapped) != mix:
                    break
            else:
                return pruned
        earlier.appendleft(self._prune(call, shape, swapped))
        return earlier[0]

    def _prune(self, call: Call, shape: list[Fork | None], swapped: bool) -> _Pruned:
        new = _Pruned([], [], [])
        root = grow(Trace(shape, list(range(len(shape)))))
        waiting: list[tuple[Any, tuple[Event, ...]]] = [(root, ())]
        while waiting:
            node, seen = waiting.pop()
            if type(node) is not Node:
                new.shape.append(None)
                new.ends.append(node)
                continue
            fork, mix = node.fork, None
            if fork.by is not None and len(fork.options) > 1:
                mix = self._mix(Moment(call, fork, seen), swapped)
                new.answers.append((fork, seen, mix))
            if mix is None or len(mix.branches) > 1:
                new.shape.append(_as_luck(fork, mix) if mix else fork)
            for branch in reversed(mix.branches if mix else range(len(fork.options))):
                child = node.children[branch]
                waiting.append((child, (*seen, Event(fork, branch)) if type(child) is Node else ()))
        return new

    def _mix(self, moment: Moment, swapped: bool) -> Mix | None:
        fork = moment.fork
        who = chooser(fork, swapped)
        if who is RIVAL and len(self.rival_forks) < _FORKS_NOTED:
            self.rival_forks[fork] = None
        return self._seats[who].mix(moment)

    def _onward(self, result: Any, swapped: bool) -> Any:
        if type(result) is not Placeholder or swapped == (result.scale < 0):
            return result
        return result.like(self.seated(result.rule, True), result.scale, result.shift)


def _no_prunings(shape: tuple[Fork | None, ...], swapped: bool) -> deque[_Pruned]:
    return deque(maxlen=_PRUNINGS_KEPT)


@lru_cache(maxsize=4096)
def _as_luck(fork: Fork, mix: Mix) -> Fork:
    options = tuple(fork.options[branch] for branch in mix.branches)
    return replace(
        fork, verb="roll", by=None, options=options, answers=options, weights=mix.weights
    )
