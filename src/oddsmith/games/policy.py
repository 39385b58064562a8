"""Best play: every decision in a game, what each option is worth, and which to take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from oddsmith.engine.model import LUCK, Ints, offsets
from oddsmith.errors import unknown
from oddsmith.games.worths import Values
from oddsmith.rules.forks import Event, Fork, Player, story
from oddsmith.rules.states import parameters_of, unsigned
from oddsmith.rules.trees import walk

Place = tuple[Fork, tuple[Event, ...]]

_TIE = 1e-13  # floats that differ by less than this share are taken to be equal


@dataclass(frozen=True)
class Decision:
    """One choice: `state` has the rule's arguments, and `after` what has happened in this call."""

    state: Mapping[str, Any]
    by: Player
    options: tuple[Any, ...]
    worths: tuple[Fraction | float, ...]
    reached: bool  # whether it can come up when everybody plays their best
    _fork: Fork = field(repr=False)
    _events: tuple[Event, ...] = field(repr=False)
    _pick: int = field(repr=False)
    _good: tuple[int, ...] = field(repr=False)  # the pick, and any option just as good

    @property
    def best(self) -> Any:
        return self.options[self._pick]

    @property
    def after(self) -> str:
        return story(self._events)

    @property
    def margin(self) -> Fraction | float:
        """How much better the best option is than the next."""
        best = self.worths[self._pick]
        others = (worth for at, worth in enumerate(self.worths) if at != self._pick)
        return 0 if len(self._good) > 1 else min(unsigned(best - worth) for worth in others)


class Policy:
    """The decisions of a game, in the order found. `words` sums them up and `at` looks them up."""

    def __init__(self, values: Values) -> None:
        self._values, self._graph = values, values.graph
        self._nodes = np.flatnonzero(self._graph.board.kind != LUCK)
        self._places: dict[int, list[Place]] = {}

    def __len__(self) -> int:
        return len(self._nodes)

    def __iter__(self) -> Iterator[Decision]:
        return self._decisions(self._nodes)

    def __str__(self) -> str:
        return "; ".join(self.words) or "there is nothing to choose"

    def __repr__(self) -> str:
        return f"<Policy: {self}>"

    @cached_property
    def words(self) -> list[str]:
        """A short sentence for each line of the rule that makes a choice."""
        from oddsmith.games.report.advice import advice

        return advice(self._lines)

    def at(self, /, **state: Any) -> list[Decision]:
        """The decisions in every state that has these arguments: `policy.at(me=40, you=60)`."""
        found = Decisions(self, self._nodes).within(matching_states(self._values, state))
        return found.head(len(found))

    @cached_property
    def _lines(self) -> list["Decisions"]:
        """The decisions, by the line of the rule that makes them."""
        graph, states = self._graph, self._graph.states_at(self._nodes)
        lines: dict[object, int] = {}
        by_shape = [
            [lines.setdefault((f.site, f.verb, f.by), len(lines)) for f in shape if f]
            for shape in graph.shapes
        ]
        starts = offsets(np.array([len(forks) for forks in by_shape]))
        places = starts[np.asarray(graph.shape_of)[states]] + self._nodes - graph.roots[states]
        line = np.array([line for forks in by_shape for line in forks], dtype=int)[places]
        return [
            Decisions(self, self._nodes[line == each]) for each in np.flatnonzero(np.bincount(line))
        ]

    def _decisions(self, nodes: Ints) -> Iterator[Decision]:
        graph, values = self._graph, self._values
        columns = (nodes.tolist(), *self._located(nodes), values.parts.reached[nodes].tolist())
        for node, state, at, pick, reached in zip(*columns, strict=True):
            fork, events = self._places_in(state)[at]
            worths = tuple(values.worths(node))
            good = (pick,) if node in values.stalling else _as_good(worths, pick)
            arguments, by = graph.call(state).arguments, fork.by
            assert by is not None
            yield Decision(arguments, by, fork.options, worths, reached, fork, events, pick, good)

    def _located(self, nodes: Ints) -> tuple[list[int], list[int], list[int]]:
        """For each node: its state, its place among that state's forks, and its best branch."""
        graph = self._graph
        states = graph.states_at(nodes)
        picks = self._values.picks[nodes] - graph.board.first[nodes]
        return states.tolist(), (nodes - graph.roots[states]).tolist(), picks.tolist()

    def _places_in(self, state: int) -> list[Place]:
        shape = self._graph.shape_of[state]
        if shape not in self._places:
            forks = walk(self._graph.shapes[shape])
            self._places[shape] = [
                (f, () if f.by is None else tuple(path)) for f, path in forks if f
            ]
        return self._places[shape]


class Decisions:
    """Some of a policy's decisions, made only when they are looked at."""

    def __init__(self, policy: Policy, nodes: Ints) -> None:
        self._policy, self._nodes = policy, nodes

    def __len__(self) -> int:
        return len(self._nodes)

    def reached(self) -> "Decisions":
        """Those that can come up when everybody plays their best."""
        nodes = self._nodes
        return Decisions(self._policy, nodes[self._policy._values.parts.reached[nodes]])

    def within(self, states: Sequence[int]) -> "Decisions":
        graph = self._policy._graph
        wanted = np.zeros(len(graph), dtype=bool)
        wanted[list(states)] = True
        return Decisions(self._policy, self._nodes[wanted[graph.states_at(self._nodes)]])

    def head(self, count: int) -> list[Decision]:
        return list(self._policy._decisions(self._nodes[:count]))

    def bests(self) -> Iterator[tuple[Mapping[str, Any], tuple[Event, ...], Any]]:
        """Each one's arguments, path and best option. It is quicker than making decisions."""
        policy, nodes = self._policy, self._nodes
        for state, at, pick in zip(*policy._located(nodes), strict=True):
            fork, events = policy._places_in(state)[at]
            yield policy._graph.call(state).arguments, events, fork.options[pick]

    def sample(self, most: int) -> list[Decision]:
        """Evenly spread, and all of them if there are no more than this."""
        step = -(-len(self._nodes) // most)
        return list(self._policy._decisions(self._nodes[::step]))


def matching_states(values: Values, wanted: Mapping[str, Any]) -> list[int]:
    """The states that have these arguments."""
    graph = values.graph
    # A rule that is not a @state is one state with no arguments.
    names = {rule: parameters_of(rule) for rule in graph.rules if any(graph.states_of(rule))}
    known = dict.fromkeys(name for parameters in names.values() for name in parameters)
    for name in wanted.keys() - known.keys():
        raise unknown("state argument", name, known)
    return sorted(
        state
        for rule, parameters in names.items()
        if wanted.keys() <= set(parameters)
        for state in _with_arguments(graph.states_of(rule), parameters, wanted)
    )


def _with_arguments(
    states: Mapping[tuple[Any, ...], int], parameters: Sequence[str], wanted: Mapping[str, Any]
) -> Iterable[int]:
    found: Iterable[tuple[Any, ...]] = states
    for name, value in wanted.items():
        at = parameters.index(name)
        found = [arguments for arguments in found if arguments[at] == value]
    return map(states.__getitem__, found)


def _as_good(worths: Sequence[Fraction | float], pick: int) -> tuple[int, ...]:
    best = worths[pick]
    slack = _TIE * unsigned(best) if isinstance(best, float) and unsigned(best) < 1e300 else 0
    return tuple(
        at for at, worth in enumerate(worths) if at == pick or unsigned(worth - best) <= slack
    )
