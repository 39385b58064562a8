"""The one graph: every state that a rule can reach, found breadth first."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from oddsmith.engine.components import towards
from oddsmith.engine.model import END, NOTHING, ONWARD, Board, Ints, Mask, Payoff
from oddsmith.errors import OddsmithError
from oddsmith.games.explore.endings import ending, hashable, objection, onward, unhashable
from oddsmith.games.explore.layout import Shape, lay_out
from oddsmith.games.explore.runaway import Rewrite, refuse_runaways
from oddsmith.games.explore.size_limits import Gauge
from oddsmith.report.progress import progress
from oddsmith.rules.forks import ME, RIVAL, Event, story
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Trace, replaying
from oddsmith.rules.states import Call, Placeholder, Rule, state_key
from oddsmith.rules.trees import walk

_CHECK_EVERY = 256  # states
_SCOUT_AFTER = 100_000  # moves


class Graph:
    """The states of a game, the tree of each, and the board that they make together."""

    def __init__(self, start: Call, minimize: bool) -> None:
        self.start = start
        self.minimize = minimize
        self.unbounded = False  # whether some chance is left out, by a die or by a cut loop
        self.secret: Trace | None = None  # the first tree with a hidden fork; exploring stops there
        self.shapes: list[Shape] = []
        self.shape_of = array("i")
        self.payoffs = [Payoff(1, 0), Payoff(0, 0, 0)]
        self._rules: list[Rule] = []
        self._values: list[tuple[Any, ...]] = []
        self._states: dict[Rule, dict[tuple[Any, ...], int]] = defaultdict(dict)
        self._shape_places: dict[Shape, int] = {}
        self._payoff_places: dict[Any, int] = {(1, 0): ONWARD, (None, int, 0): NOTHING}
        self._first_end = array("q")  # by state: where its ends begin in the two arrays below
        self._end_states, self._end_payoffs = array("i"), array("i")
        self._gauge, self._scouted = Gauge(), False

    def __len__(self) -> int:
        return len(self._values)

    @property
    def hidden(self) -> bool:
        return self.secret is not None

    @property
    def board(self) -> Board:
        return self._laid_out[0]

    @property
    def roots(self) -> Ints:
        """The first node of each state, and then the number of nodes."""
        return self._laid_out[1]

    @property
    def rules(self) -> list[Rule]:
        return list(self._states)

    def states_of(self, rule: Rule) -> Mapping[tuple[Any, ...], int]:
        """One function's states, by a key that starts with their arguments."""
        return self._states[rule]

    def call(self, state: int) -> Call:
        return Call(self._rules[state], self._values[state])

    def shape(self, state: int) -> Shape:
        return self.shapes[self.shape_of[state]]

    def state(self, call: Call) -> int:
        return self._states[call.rule][state_key(call.values)]

    def state_at(self, node: int) -> int:
        return int(self.states_at(np.array(node)))

    def states_at(self, nodes: Ints) -> Ints:
        return np.searchsorted(self.roots, nodes, side="right") - 1

    def mistake(self, problem: str, state: int, end: int | None = None) -> OddsmithError:
        """The error for a problem with a state, or with one of its ends."""
        events = None if end is None else self._path(state, end)
        return self._with_route(mistake(problem, self.call(state), events), state)

    def mistake_in_loop(self, problem: str, node: int, edges: Mask) -> OddsmithError:
        """The error for a problem with a loop through a node, with one way round by these edges."""
        board, state = self.board, self.state_at(node)
        near = np.flatnonzero(edges)
        ways = zip(
            near.tolist(), *(x[near].tolist() for x in (board.source, board.target)), strict=True
        )
        homeward = towards({node: END}, ways)
        lap = [
            edge for edge in board.edges(node) if edges[edge] and board.target[edge] in homeward
        ][:1]
        while lap and board.target[lap[-1]] != node:
            lap.append(homeward[board.target[lap[-1]]])
        turn = next(
            (at for at, edge in enumerate(lap) if board.source[edge] == self.roots[state]), 0
        )
        lap, error = lap[turn:] + lap[:turn], self.mistake(problem, state)
        events = story(event for edge in lap for event in self._event(edge))
        return OddsmithError(f"{error} One way round the loop: {events}.") if events else error

    def _event(self, edge: int) -> list[Event]:
        """What happens along an edge: nothing, in a state that has no fork."""
        node = self.board.source[edge]
        state = self.state_at(node)
        forks = [fork for fork in self.shape(state) if fork]
        branch = edge - self.board.first[node]
        return [Event(forks[node - self.roots[state]], branch)] if forks else []

    def mistake_at(self, problem: str, payoff: int) -> OddsmithError:
        """The error for a problem with a payoff, placed where it first turned up."""
        return self.mistake(problem, *self._locate(self._end_payoffs.index(payoff)))

    @cached_property
    def _laid_out(self) -> tuple[Board, Ints]:
        arrays = (self.shape_of, self._first_end, self._end_states, self._end_payoffs)
        shape_of, first_end, states, payoffs = map(np.asarray, arrays)
        low = ME if self.minimize else RIVAL
        return lay_out(self.shapes, shape_of, first_end, states, payoffs, self.payoffs, low)

    def _explore(self, rewrite: Rewrite | None) -> None:
        self._add_start()
        depth, next_level = 0, 1
        with replaying() as replay, progress("States explored") as reached:
            for state, (rule, values) in enumerate(zip(self._rules, self._values, strict=True)):
                try:
                    trace = replay.trace(rule, values, cut=True)
                except OddsmithError as error:
                    raise self._with_route(error, state) from error.__cause__
                if replay.hidden:
                    self.secret = trace
                    return
                self._record(state, rewrite(Call(rule, values), trace) if rewrite else trace)
                if state + 1 == next_level:
                    depth, next_level = depth + 1, len(self._values)
                if state % _CHECK_EVERY == 0 or len(trace.shape) > _CHECK_EVERY:
                    self._check_size(depth, rewrite)
                    reached(state)
            self._check_size(depth, rewrite)
            self.unbounded = replay.unbounded

    def _check_size(self, depth: int, rewrite: Rewrite | None) -> None:
        newest, moves = self.call(-1), len(self._end_states)
        if refusal := self._gauge.refusal(newest, len(self), moves, depth):
            raise refusal
        if not self._scouted and moves > _SCOUT_AFTER and len(self.shape_of) < len(self):
            self._scouted = True
            refuse_runaways(self.start, newest, rewrite)

    def _add_start(self) -> None:
        rule, values = self.start
        if not hashable(values):
            raise mistake(unhashable(self.start), self.start)
        self._states[rule][state_key(values)] = 0
        self._rules.append(rule)
        self._values.append(values)

    def _record(self, state: int, trace: Trace) -> None:
        shape = tuple(trace.shape)
        if (place := self._shape_places.get(shape)) is None:
            place = self._shape_places[shape] = len(self.shapes)
            self.shapes.append(shape)
        self.shape_of.append(place)
        self._first_end.append(len(self._end_states))
        try:
            self._record_ends(trace.results)
        except (TypeError, OddsmithError) as error:
            end = len(self._end_states) - self._first_end[state]
            raise self.mistake(objection(trace.results[end], error), state, end) from None

    def _record_ends(self, results: list[Any]) -> None:
        places, end_states, end_payoffs = self._payoff_places, self._end_states, self._end_payoffs
        tables, count = self._states, len(self._values)
        for result in results:
            if type(result) is not Placeholder:
                state, place = END, places.get((None, type(result), result))
            else:
                if (state := tables[result.rule].setdefault(result.key, count)) == count:
                    self._rules.append(result.rule)
                    self._values.append(result.values)
                    count += 1
                is_bare = not result.shift and result.scale == 1
                place = ONWARD if is_bare else places.get((result.scale, result.shift))
            end_payoffs.append(self._add_payoff(result) if place is None else place)
            end_states.append(state)

    def _add_payoff(self, result: Any) -> int:
        is_call = type(result) is Placeholder
        self.payoffs.append(onward(result.scale, result.shift) if is_call else ending(result))
        key = (result.scale, result.shift) if is_call else (None, type(result), result)
        return self._payoff_places.setdefault(key, len(self.payoffs) - 1)

    def _with_route(self, error: OddsmithError, state: int) -> OddsmithError:
        if state == 0:
            return error
        route = story(event for step in reversed([*self._steps_back(state)]) for event in step)
        way = f"by way of: {route}" if route else "with no roll or choice"
        return type(error)(f"{error} The game got there from {self.start}, {way}.")

    def _steps_back(self, state: int) -> Iterator[tuple[Event, ...]]:
        targets, first_met = np.unique(self._end_states, return_index=True)
        while state:
            state, end = self._locate(int(first_met[np.searchsorted(targets, state)]))
            yield self._path(state, end)

    def _locate(self, place: int) -> tuple[int, int]:
        """The state that an end belongs to, and which of its ends it is."""
        state = bisect_right(self._first_end, place) - 1
        return state, place - self._first_end[state]

    def _path(self, state: int, end: int) -> tuple[Event, ...]:
        ends = (path for fork, path in walk(self.shape(state)) if fork is None)
        return tuple(next(islice(ends, end, None)))


def explore_game(start: Call, rewrite: Rewrite | None = None, minimize: bool = False) -> Graph:
    """Every state that the call can reach. `rewrite` may change each state's tree on the way."""
    graph = Graph(start, minimize)
    graph._explore(rewrite)
    return graph
