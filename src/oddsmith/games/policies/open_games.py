"""Policies in a game with no secrets: their choices become luck, and the rest is solved.

In a game where `1 - f(...)` passes the turn, one state may be either player's. So each is kept
twice, once for each seat, and a policy is followed only in its own.
"""

from collections import deque
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from oddsmith.games.distribution import distribution
from oddsmith.games.explore.endings import is_text
from oddsmith.games.explore.graph import explore_game
from oddsmith.games.hidden.knowledge import ACROSS_STATES
from oddsmith.games.policies.built_in import BEST, Mix, Moment
from oddsmith.games.policies.meetings import Meeting, Players, Score, Spot
from oddsmith.games.values import evaluate
from oddsmith.rules.forks import RIVAL, Event, Fork
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Trace
from oddsmith.rules.states import Call, Placeholder, Rule
from oddsmith.rules.trees import Node, grow

_FORKS_NOTED = 100
_SHAPES_KEPT, _PRUNINGS_KEPT = 1024, 4


def meet_openly(call: Call, players: Players, minimize: bool) -> Meeting:
    table = _Table(players)
    graph = explore_game(call, table.rewrite if table.has_policies else None, minimize)
    if graph.hidden:
        raise mistake(ACROSS_STATES, call, None)
    if any(map(is_text, graph.payoffs)):
        problem = (
            "Some results are not numbers, so one policy cannot be weighed against another. Return"
            " a score, or True for a win."
        )
        raise mistake(problem, call, None)
    values = evaluate(graph)

    def best(spot: Spot) -> Mix:
        seated = Call(table.seated(spot.call.rule, spot.swapped and table.swaps), spot.call.values)
        branches = tuple(values.best(seated, spot.path))
        return Mix(branches, (1,) * len(branches))

    forks = list(table.rival_forks)
    score = Score(values.value, values.error, values.tail, table.paths, forks, table.swaps)
    return Meeting(score, best, partial(distribution, values))


class _Pruned(NamedTuple):
    """A tree after the policies have chosen: its shape, the ends left, and what they answered."""

    shape: list[Fork | None]
    ends: list[int]
    answers: list[tuple[Fork, tuple[Event, ...], Mix | None]]


class _Table:
    """Rewrites each state's tree with the players in their seats."""

    def __init__(self, players: Players) -> None:
        self._players = players
        self._twin_of: dict[Rule, Rule] = {}
        self._original: dict[Rule, Rule] = {}
        self.rival_forks: dict[Fork, None] = {}
        self.paths = 0
        self._earlier = lru_cache(_SHAPES_KEPT)(_no_prunings)
        self.has_policies = any(policy is not BEST for policy in players.values())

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
        assert fork.by is not None
        chooser = fork.by.other if swapped else fork.by
        if chooser is RIVAL and len(self.rival_forks) < _FORKS_NOTED:
            self.rival_forks[fork] = None
        return self._players[chooser].mix(moment)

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
