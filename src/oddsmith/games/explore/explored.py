"""The states found so far, the tree of each, and the way to any of them from the start."""

from array import array
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from itertools import chain, compress, count, islice, repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from oddsmith.engine.model import END, NOTHING, ONWARD, Ints, Payoff, offsets
from oddsmith.errors import OddsmithError
from oddsmith.games.explore.endings import ending, hashable, objection, onward, unhashable
from oddsmith.games.explore.layout import Shape
from oddsmith.rules.forks import Event, story
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Trace
from oddsmith.rules.states import Call, Placeholder, Rule, state_key
from oddsmith.rules.trees import walk

if TYPE_CHECKING:
    from oddsmith.rules.batches.expansion import Ends, Expansion

_NEW = -2


class Explored:
    """States are numbered as they are first met, and their trees are recorded in that order."""

    def __init__(self, start: Call) -> None:
        self.start = start
        self.unbounded = False  # whether some chance is left out, by a die or by a cut loop
        self.secret: Trace | None = None  # the first tree with a hidden fork; exploring stops there
        self.shapes: list[Shape] = []
        self.shape_of = array("i")
        self.payoffs = [Payoff(1, 0), Payoff(0, 0, 0)]
        self._rules: list[Rule] = [start.rule]
        self._values: list[tuple[Any, ...]] = [start.values]
        self._states: dict[Rule, dict[tuple[Any, ...], int]] = defaultdict(dict)
        self._shape_places: dict[Shape, int] = {}
        self._payoff_places: dict[Any, int] = {(1, 0): ONWARD, (None, int, 0): NOTHING}
        self._first_end = array("q")  # by state: where its ends begin in the two arrays below
        self._end_states, self._end_payoffs = array("i"), array("i")
        if not hashable(start.values):
            raise mistake(unhashable(start), start)
        self._states[start.rule][state_key(start.values)] = 0

    def __len__(self) -> int:
        return len(self._values)

    @property
    def moves(self) -> int:
        """The ends of all the trees so far."""
        return len(self._end_states)

    @property
    def hidden(self) -> bool:
        return self.secret is not None

    @property
    def rules(self) -> list[Rule]:
        return list(self._states)

    def states_of(self, rule: Rule) -> Mapping[tuple[Any, ...], int]:
        """One function's states, by a key that starts with their arguments."""
        return self._states[rule]

    def has(self, rule: Rule, key: tuple[Any, ...]) -> bool:
        return key in self._states.get(rule, ())

    def call(self, state: int) -> Call:
        return Call(self._rules[state], self._values[state])

    def calls(self, states: slice) -> tuple[list[Rule], list[tuple[Any, ...]]]:
        """The rule of each, and the arguments of each."""
        return self._rules[states], self._values[states]

    def shape(self, state: int) -> Shape:
        return self.shapes[self.shape_of[state]]

    def state(self, call: Call) -> int:
        return self._states[call.rule][state_key(call.values)]

    def mistake(self, problem: str, state: int, end: int | None = None) -> OddsmithError:
        """The error for a problem with a state, or with one of its ends."""
        events = None if end is None else self._path(state, end)
        return self.with_route(mistake(problem, self.call(state), events), state)

    def mistake_at(self, problem: str, payoff: int) -> OddsmithError:
        """The error for a problem with a payoff, placed where it first turned up."""
        return self.mistake(problem, *self._locate(self._end_payoffs.index(payoff)))

    def record(self, trace: Trace) -> None:
        """Give the next state its tree."""
        state = len(self.shape_of)
        self.shape_of.append(self._shape_place(tuple(trace.shape)))
        self._first_end.append(len(self._end_states))
        try:
            self._record_ends(trace.results)
        except (TypeError, OddsmithError) as error:
            end = len(self._end_states) - self._first_end[state]
            raise self.mistake(objection(trace.results[end], error), state, end) from None

    def record_many(self, found: "Expansion") -> None:
        """Just as `record` on each in turn, except that an error leaves nothing recorded."""
        places = [found.places[ends.tips] for ends in found.ends]
        states = [
            np.array(list(map(self._states.get(ends.rule, {}).get, ends.keys, repeat(_NEW))))  # type: ignore[arg-type]
            for ends in found.ends
        ]
        payoffs = [np.array(list(map(self._known_payoff, ends.results))) for ends in found.ends]
        result_ofs, call_ofs = [x.result_of for x in found.ends], [x.call_of for x in found.ends]
        for group, at in _in_order_met(payoffs, result_ofs, places).T.tolist():
            result = found.ends[group].results[at]
            known = self._payoff_places.get(_payoff_key(result))
            payoffs[group][at] = self._add_payoff(result) if known is None else known
        self._number_new(found.ends, states, _in_order_met(states, call_ofs, places))
        end_states, end_payoffs = np.full((2, found.counts.sum()), END, dtype=np.intc)
        for ends, place, state_of, payoff_of in zip(
            found.ends, places, states, payoffs, strict=True
        ):
            end_payoffs[place] = payoff_of[ends.result_of]
            if ends.rule is not None:
                end_states[place] = state_of[ends.call_of]
        shapes = np.zeros(len(found.shapes), dtype=np.intc)
        for shape in dict.fromkeys(found.shape_of.tolist()):
            shapes[shape] = self._shape_place(found.shapes[shape])
        self.shape_of.frombytes(shapes[found.shape_of].tobytes())
        self._first_end.frombytes((offsets(found.counts)[:-1] + self.moves).tobytes())
        self._end_states.frombytes(end_states.tobytes())
        self._end_payoffs.frombytes(end_payoffs.tobytes())

    def _number_new(self, ends: list["Ends"], states: list[Ints], new: Ints) -> None:
        """Fill in the states that are new. There are millions, so no loop over them is Python's."""
        groups, flat = new[0].tolist(), (offsets(np.array(list(map(len, states))))[new[0]] + new[1])
        rules: list[Any] = list(map([x.rule for x in ends].__getitem__, groups))
        calls = list(map([*chain(*(x.calls for x in ends))].__getitem__, flat.tolist()))
        keys = list(map([*chain(*(x.keys for x in ends))].__getitem__, flat.tolist()))
        tables, first = list(map(self._states.__getitem__, rules)), len(self)
        numbers = np.array(list(map(dict.setdefault, tables, keys, count(first))), dtype=int)
        is_first = numbers == np.arange(first, first + len(numbers))
        if not is_first.all():  # some were met twice, which has left gaps in the numbers
            numbers = (first + np.cumsum(is_first) - 1)[numbers - first]
            deque(map(dict.__setitem__, tables, keys, numbers.tolist()), maxlen=0)
        self._rules += compress(rules, is_first.tolist())
        self._values += compress(calls, is_first.tolist())
        for group, own in enumerate(states):
            own[new[1][new[0] == group]] = numbers[new[0] == group]

    def _shape_place(self, shape: Shape) -> int:
        if (place := self._shape_places.setdefault(shape, len(self.shapes))) == len(self.shapes):
            self.shapes.append(shape)
        return place

    def _known_payoff(self, result: Any) -> int:
        place = self._payoff_places.get(_payoff_key(result), _NEW)
        if place == _NEW and type(result) is not Placeholder:
            ending(result)  # any objection to it must come before anything is recorded
        return place

    def _record_ends(self, results: list[Any]) -> None:
        places, end_states, end_payoffs = self._payoff_places, self._end_states, self._end_payoffs
        tables, size = self._states, len(self._values)
        for result in results:
            if type(result) is not Placeholder:
                state, place = END, places.get((None, type(result), result))
            else:
                if (state := tables[result.rule].setdefault(result.key, size)) == size:
                    self._rules.append(result.rule)
                    self._values.append(result.values)
                    size += 1
                is_bare = not result.shift and result.scale == 1
                place = ONWARD if is_bare else places.get((result.scale, result.shift))
            end_payoffs.append(self._add_payoff(result) if place is None else place)
            end_states.append(state)

    def _add_payoff(self, result: Any) -> int:
        is_call = type(result) is Placeholder
        self.payoffs.append(onward(result.scale, result.shift) if is_call else ending(result))
        return self._payoff_places.setdefault(_payoff_key(result), len(self.payoffs) - 1)

    def with_route(self, error: OddsmithError, state: int) -> OddsmithError:
        if state == 0:
            return error
        route = story(event for step in reversed([*self._steps_back(state)]) for event in step)
        way = f"by way of: {route}" if route else "with no roll or choice"
        return error.saying(f"{error.problem} The game got there from {self.start}, {way}.")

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


def _payoff_key(result: Any) -> Any:
    is_call = type(result) is Placeholder
    return (result.scale, result.shift) if is_call else (None, type(result), result)


def _in_order_met(numbers: list[Ints], of_rows: list[Ints], places: list[Ints]) -> Ints:
    """The group and the place in it of each number that is new, by its first row's place."""
    found = [np.zeros((3, 0), dtype=np.int64)]
    for group, (known, of_row, place) in enumerate(zip(numbers, of_rows, places, strict=True)):
        if len(new := np.flatnonzero(known == _NEW)):
            first = np.full(len(known), np.iinfo(np.int64).max)
            np.minimum.at(first, of_row, place)
            found.append(np.stack([first[new], np.full(len(new), group), new]))
    table = np.hstack(found)
    return table[1:, np.argsort(table[0])]
