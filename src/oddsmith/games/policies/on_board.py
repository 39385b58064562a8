"""Policies applied to a game that has already been explored, which is far quicker for a large one.

It gives the same game as `open_games` does by rewriting each state. Where `1 - f(...)` passes the
turn, the board is laid out twice, and the second copy is for when the rival is the rule's ME.
"""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np

from oddsmith.engine.model import END, LUCK, NOTHING, Board, Ints, offsets, runs
from oddsmith.games.explore.graph import Graph
from oddsmith.games.policies.built_in import BEST, Mix, Moment
from oddsmith.games.policies.meetings import chooser
from oddsmith.games.policies.seats import Seats
from oddsmith.report.progress import progress
from oddsmith.rules.forks import RIVAL, Event, Fork
from oddsmith.rules.trees import walk


class Following:
    """`board` has the policies' choices as luck, and nothing at the nodes that they never reach."""

    def __init__(self, graph: Graph, seats: Seats) -> None:
        self._graph, self._seats, self._size = graph, seats, graph.board.size
        self.swaps = any(payoff.scale < 0 for payoff in graph.board.payoffs)
        self.rival_forks: dict[Fork, None] = {}
        self._places: dict[int, list[tuple[Fork, tuple[Event, ...]]]] = {}
        self._whole = whole = _twice(graph.board) if self.swaps else graph.board
        self._kind, self._chance = whole.kind.copy(), whole.chance.copy()
        self._chances = list(whole.chances)
        self._kept = np.ones(len(whole.target), bool)
        self.board = self._followed()

    def node(self, state: int, swapped: bool, events: list[Event]) -> int:
        """The node that these events lead to from the start of a state."""
        whole, node = self._whole, self._graph.roots[state] + self._size * swapped
        for event in events:
            node = whole.target[whole.first[node] + event.branch]
        return int(node)

    def _followed(self) -> Board:
        whole, degree = self._whole, np.diff(self._whole.first)
        reached = np.zeros(whole.size + 1, bool)
        reached[[0, END]], frontier, count = True, np.zeros(1, np.int64), 0
        with progress("Following the policy") as done:
            while len(frontier):
                self._decide(frontier[whole.kind[frontier] != LUCK])
                edges = runs(whole.first[frontier], degree[frontier])
                onward = whole.target[edges[self._kept[edges]]]
                frontier = np.unique(onward[~reached[onward]])
                reached[frontier] = True
                done(count := count + len(frontier))
        unmet = np.flatnonzero(~reached[:-1])
        self._kept &= reached[whole.source]
        target, payoff, stubs = whole.target.copy(), whole.payoff.copy(), whole.first[unmet]
        self._kept[stubs], self._kind[unmet], self._chance[stubs] = True, LUCK, 0
        # A stub pays what some real ending does, so that it adds no result or figure of its own.
        endings = np.flatnonzero((whole.target == END) & reached[whole.source] & self._kept)
        target[stubs], payoff[stubs] = END, whole.payoff[endings[0]] if len(endings) else NOTHING
        columns = {"target": target, "payoff": payoff, "chance": self._chance}
        changed = replace(whole, kind=self._kind, chances=self._chances, **columns)  # type: ignore[arg-type]
        return changed.keeping(self._kept)

    def _decide(self, nodes: Ints) -> None:
        """Nodes at one place in one shape share a fork, and a blind policy's answer."""
        if not len(nodes):
            return
        graph, own = self._graph, nodes % self._size
        states = graph.states_at(own)
        keys = np.asarray(graph.shape_of)[states], own - graph.roots[states], nodes >= self._size
        order = np.lexsort(keys)
        is_new = np.any([np.diff(key[order]) for key in keys], axis=0)
        for group in np.split(order, np.flatnonzero(is_new) + 1):
            shape, place, swapped = (key[group[0]].item() for key in keys)
            fork, seen = self._forks_of(shape)[place]
            who = chooser(fork, swapped)
            if who is RIVAL:
                self.rival_forks[fork] = None
            if (policy := self._seats[who]) is BEST:
                continue
            asked = states[group[:1] if policy.blind else group].tolist()
            alike: dict[Mix | None, list[int]] = defaultdict(list)
            for at, state in enumerate(asked):
                alike[policy.mix(Moment(graph.call(state), fork, seen))].append(at)
            for mix, members in alike.items():
                if mix is not None:
                    self._fix(nodes[group if policy.blind else group[members]], fork, mix)

    def _fix(self, nodes: Ints, fork: Fork, mix: Mix) -> None:
        starts = self._whole.first[nodes]
        self._kind[nodes] = LUCK
        self._kept[starts[:, None] + np.arange(len(fork.options))] = False
        for branch, weight in zip(mix.branches, mix.weights, strict=True):
            self._kept[starts + branch] = True
            if len(mix.branches) > 1:
                self._chance[starts + branch] = len(self._chances)
                self._chances.append(Fraction(weight, sum(mix.weights)))

    def _forks_of(self, shape: int) -> list[tuple[Fork, tuple[Event, ...]]]:
        if shape not in self._places:
            steps = walk(self._graph.shapes[shape])
            self._places[shape] = [(fork, tuple(path)) for fork, path in steps if fork]
        return self._places[shape]


def _twice(board: Board) -> Board:
    """Two copies, with each edge that flips the sign crossing from one to the other."""
    flips, ends = board.payoffs_where([p.scale < 0 for p in board.payoffs]), board.target == END
    copies = [np.where(ends, END, board.target + board.size * away) for away in (flips, ~flips)]
    assert board.mover is not None
    return replace(
        board,
        kind=np.tile(board.kind, 2),
        mover=np.tile(board.mover, 2),
        first=offsets(np.tile(np.diff(board.first), 2)),
        target=np.concatenate(copies).astype(np.int32),
        chance=np.tile(board.chance, 2),
        payoff=np.tile(board.payoff, 2),
    )
