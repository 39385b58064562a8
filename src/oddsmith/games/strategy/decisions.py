"""The choices of a solved game: what each option is worth, and which to take."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from oddsmith.engine.model import Floats, Ints, offsets
from oddsmith.games.worths import Values
from oddsmith.rules.forks import Event, Fork, story
from oddsmith.rules.states import unsigned
from oddsmith.rules.trees import walk

Place = tuple[Fork, tuple[Event, ...]]  # a fork, and the path to it within one call

TIE = 1e-13  # floats that differ by less than this share are taken to be equal


@dataclass(frozen=True)
class Decision:
    """One choice: `state` has the rule's arguments, and `after` what has happened in this call."""

    state: Mapping[str, Any]
    by: Hashable
    options: tuple[Any, ...]
    worths: tuple[Fraction | float, ...]
    reached: bool  # whether it can come up when everybody plays their best
    fork: Fork = field(repr=False)
    events: tuple[Event, ...] = field(repr=False)
    pick: int = field(repr=False)
    good: tuple[int, ...] = field(repr=False)  # the pick, and any option just as good

    @property
    def best(self) -> Any:
        return self.options[self.pick]

    @property
    def after(self) -> str:
        return story(self.events)

    @property
    def margin(self) -> Fraction | float:
        """How much better the best option is than the next."""
        best = self.worths[self.pick]
        others = (worth for at, worth in enumerate(self.worths) if at != self.pick)
        return 0 if len(self.good) > 1 else min(unsigned(best - worth) for worth in others)


class Decisions:
    """Some of a game's choices, by their nodes. Each is made a `Decision` only when looked at."""

    def __init__(
        self, values: Values, nodes: Ints, places: dict[int, list[Place]] | None = None
    ) -> None:
        self.values, self.nodes = values, nodes
        self._places = {} if places is None else places  # by shape, and shared with subsets

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, some: slice | np.ndarray[Any, Any]) -> "Decisions":
        return Decisions(self.values, self.nodes[some], self._places)

    def __iter__(self) -> Iterator[Decision]:
        graph, values, nodes = self.values.graph, self.values, self.nodes
        picks = values.picks[nodes] - graph.board.first[nodes]
        columns = nodes, self.states, nodes - graph.roots[self.states], picks
        rows = zip(*(x.tolist() for x in (*columns, values.parts.reached[nodes])), strict=True)
        for node, state, at, pick, reached in rows:
            fork, events = self._places_in(graph.shape_of[state])[at]
            worths = tuple(values.worths(node))
            good = (pick,) if node in values.stalling else _as_good(worths, pick)
            arguments = graph.call(state).arguments
            yield Decision(
                arguments, fork.by, fork.options, worths, reached, fork, events, pick, good
            )

    @cached_property
    def states(self) -> Ints:
        return self.values.graph.states_at(self.nodes)

    @cached_property
    def fork(self) -> Fork:
        """The first one's."""
        return self[:1].places()[0][0][0]

    @property
    def visits(self) -> Floats:
        """How often a game meets each. If play may never end, all that it reaches count alike."""
        visits = self.values.visits
        return (self.values.parts.reached if visits is None else visits)[self.nodes].astype(float)

    def reached(self) -> "Decisions":
        """Those that can come up when everybody plays their best."""
        return self[self.values.parts.reached[self.nodes]]

    def within(self, states: Sequence[int]) -> "Decisions":
        return self[np.isin(self.states, states)]

    def commonest(self, count: int) -> "Decisions":
        """Those that a game meets most often, in the order found."""
        return (
            self
            if len(self) <= count
            else self[np.sort(np.argpartition(-self.visits, count)[:count])]
        )

    def sample(self, most: int) -> "Decisions":
        """Evenly spread, and all of them if there are no more than this."""
        return self[:: max(1, -(-len(self) // most))]

    def places(self) -> tuple[list[Place], Ints]:
        """The different places that they are made in, and which each decision has."""
        graph = self.values.graph
        shapes = np.asarray(graph.shape_of)[self.states].astype(np.int64)
        codes = shapes << 32 | self.nodes - graph.roots[self.states]
        distinct, place_of = np.unique(codes, return_inverse=True)
        pairs = (divmod(code, 1 << 32) for code in distinct.tolist())
        return [self._places_in(shape)[at] for shape, at in pairs], place_of

    def by_line(self) -> list["Decisions"]:
        """Grouped by the line of the rule that makes them, and by who chooses."""
        graph, states = self.values.graph, self.states
        lines: dict[object, int] = {}
        by_shape = [
            [lines.setdefault((f.site, f.verb, f.by), len(lines)) for f in shape if f]
            for shape in graph.shapes
        ]
        starts = offsets(np.array([len(forks) for forks in by_shape]))
        places = starts[np.asarray(graph.shape_of)[states]] + self.nodes - graph.roots[states]
        line = np.array([line for forks in by_shape for line in forks], dtype=int)[places]
        return [self[line == each] for each in np.flatnonzero(np.bincount(line))]

    def _places_in(self, shape: int) -> list[Place]:
        if shape not in self._places:
            tree = self.values.graph.shapes[shape]
            last = max(at for at, f in enumerate(tree) if f and f.by is not None)
            forks = walk(tree[: last + 1])
            self._places[shape] = [
                (f, () if f.by is None else tuple(path)) for f, path in forks if f
            ]
        return self._places[shape]


def _as_good(worths: Sequence[Fraction | float], pick: int) -> tuple[int, ...]:
    best = worths[pick]
    slack = TIE * unsigned(best) if isinstance(best, float) and unsigned(best) < 1e300 else 0
    return tuple(
        at for at, worth in enumerate(worths) if at == pick or unsigned(worth - best) <= slack
    )
