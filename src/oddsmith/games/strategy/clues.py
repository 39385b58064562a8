"""What a player can go by: the rule's variables, and what has happened since they were set.

A deck, a list or an object is no use in a sentence, so it is broken into plain numbers such as
`len(bag)`, `scores[0]` and `orc.health`.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import lru_cache
from itertools import compress
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from oddsmith.dice import Deck
from oddsmith.dice.outcomes import ordered
from oddsmith.engine.model import Floats, Ints
from oddsmith.games.explore.endings import is_amount
from oddsmith.games.explore.graph import Graph
from oddsmith.games.strategy.decisions import Decision, Decisions
from oddsmith.report.figures import figure
from oddsmith.rules.forks import Event, Fork, option_text
from oddsmith.rules.states import Call, parameters_of

TOTAL = "the total rolled"

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_NOUNS = {"roll": "roll", "draw": "card", "chance": "chance"}
_SHORT_TEXT, _FEW_ITEMS, _FEW_KINDS, _MOST_LABELS = 24, 4, 8, 40
_COUNT = ".count("

Part = tuple[str, Any]


class ClueValues(NamedTuple):
    """One thing's value at many decisions; NaN where it has none. Text is a place in `labels`."""

    numbers: Floats
    labels: tuple[str, ...] = ()

    def text(self, number: float) -> str:
        if self.labels:
            return self.labels[int(number)]
        return str(int(number)) if number.is_integer() else figure(number)

    def at(self, rows: Any) -> "ClueValues":
        return ClueValues(self.numbers[rows], self.labels)


def known_at(decision: Decision) -> dict[str, Any]:
    return {**decision.state, **happenings(decision.events)}


def happenings(events: Sequence[Event]) -> dict[str, Any]:
    """The result of each event, by the name that a sentence would give it."""
    counts = Counter(map(_noun, events))
    seen: Counter[str] = Counter()
    found = {}
    for event in events:
        seen[noun := _noun(event)] += 1
        found[_name(noun, seen[noun], counts[noun], event)] = event.result
    return found


def total_rolled(events: Sequence[Event]) -> dict[str, int]:
    rolled = [event.result for event in events if event.fork.verb == "roll"]
    return {TOTAL: sum(rolled)} if len(rolled) > 1 and {*map(type, rolled)} == {int} else {}


def _noun(event: Event) -> str:
    return _label(event.fork) or _NOUNS.get(event.fork.verb, "choice")


@lru_cache(maxsize=4096)
def _label(fork: Fork) -> str:
    return fork.label


def _name(noun: str, nth: int, count: int, event: Event) -> str:
    is_variable = noun == _label(event.fork)
    if count == 1:
        return noun if is_variable else f"the {noun}"
    if is_variable or nth > len(_ORDINALS):
        return f"{noun} {nth}"
    return f"the {_ORDINALS[nth - 1]} {noun}"


def value_text(value: Any) -> str:
    """A variable's value in full, with an object as its fields."""
    if isinstance(value, Deck):
        return (
            ", ".join(f"{n} x {option_text(card)}" for card, n in value.counts.items()) or "empty"
        )
    if isinstance(value, Mapping):
        return (
            ", ".join(f"{option_text(key)}: {value_text(x)}" for key, x in value.items()) or "empty"
        )
    if repr(value).startswith("<") and not isinstance(value, Enum) and (named := _fields(value)):
        return ", ".join(f"{name}={option_text(x)}" for name, x in named.items() if _is_plain(x))
    return option_text(frozenset(value) if type(value) is set else value)


def is_short(value: Any) -> bool:
    """Whether a sentence could name it."""
    return not isinstance(value, Deck) and len(value_text(value)) <= _SHORT_TEXT


def parts_of(name: str, value: Any, depth: int = 2) -> Iterator[Part]:
    """The plain numbers and words that a value is made of."""
    if _is_plain(value):
        yield name, value
    elif isinstance(value, Deck):
        yield f"len({name})", len(value)
        counts = value.counts if len(value.counts) <= 2 * _FEW_KINDS else {}
        yield from ((f"{name}{_COUNT}{card!r})", copies) for card, copies in counts.items())
    elif not depth:
        return
    elif named := _fields(value):
        for field, inner in named.items():
            yield from parts_of(f"{name}.{field}", inner, depth - 1)
    elif isinstance(value, Mapping):
        for key, inner in value.items() if len(value) <= _FEW_KINDS else ():
            yield from parts_of(f"{name}[{key!r}]", inner, depth - 1)
    elif isinstance(value, tuple | list | set | frozenset):
        if isinstance(value, tuple | list) and len(value) <= _FEW_ITEMS:
            for place, inner in enumerate(value):
                yield from parts_of(f"{name}[{place}]", inner, depth - 1)
        yield f"len({name})", len(value)
        if {*map(type, value)} <= {int}:
            yield f"sum({name})", sum(value)


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, int | str | Enum) or is_amount(value)


def _fields(value: Any) -> dict[str, Any]:
    names = [field.name for field in fields(value)] if is_dataclass(value) else ()
    names = names or getattr(value, "_fields", ())
    own = {} if callable(value) else getattr(value, "__dict__", {})
    return {name: getattr(value, name) for name in names or own if not name.startswith("_")}


def clues_at(decisions: Decisions, wanted: Collection[str] = ()) -> dict[str, ClueValues]:
    """The clues that every one of these decisions has, and that are not always the same.

    If only some are `wanted`, others may be left out.
    """
    places, place_of = decisions.places()
    paths, path_of = _places([path for _, path in places])
    unnamed = [[event for event in path if not _label(event.fork)] for path in paths]
    rows = zip(paths, unnamed, strict=True)
    events = _columns([happenings(path) | total_rolled(rolls) for path, rolls in rows])
    found, place_of = clues_in(decisions.values.graph, decisions.states, wanted), path_of[place_of]
    found |= {name: clue.at(place_of) for name, clue in events.items()}
    return {name: clue for name, clue in found.items() if clue.numbers.min() < clue.numbers.max()}


def clues_in(graph: Graph, states: Ints, wanted: Collection[str] = ()) -> dict[str, ClueValues]:
    """The variables of some states. There may be millions, so they are read a column at a time."""
    is_wanted = np.bincount(states, minlength=len(graph)) > 0
    every_rule, every_value = graph.calls(slice(None))
    rules = list(compress(every_rule, is_wanted.tolist()))
    values = list(compress(every_value, is_wanted.tolist()))
    found: dict[str, ClueValues] = {}
    if len(set(rules)) > 1 or not _is_as_stored(first := Call(rules[0], values[0])):
        found = _columns([Call(*call).arguments for call in zip(rules, values, strict=True)])
    else:
        for name in (name for name in first.arguments if not wanted or name in wanted):
            pick = itemgetter(parameters_of(first.rule).index(name))
            found |= _column(name, list(map(pick, values)))
    state_of = (np.cumsum(is_wanted) - 1)[states]
    return {name: clue.at(state_of) for name, clue in found.items()}


def _is_as_stored(call: Call) -> bool:
    """A loop keeps its dicts and objects in a frozen form, which has no names."""
    stored = dict(zip(parameters_of(call.rule) if call.values else (), call.values, strict=True))
    named = call.arguments.items()
    return all(stored.get(name) == (tuple(x) if type(x) is list else x) for name, x in named)


def _places(values: Sequence[Any]) -> tuple[list[Any], Ints]:
    """The different values, and the place of each among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return list(places), np.fromiter(map(places.__getitem__, values), int, len(values))


def _column(name: str, values: Sequence[Any]) -> dict[str, ClueValues]:
    """One variable's clues, worked out once for each value that it takes."""
    distinct, place_of = _places(values)
    found = _columns([{name: value} for value in distinct])
    return {part: clue.at(place_of) for part, clue in found.items()}


def _columns(rows: Sequence[Mapping[str, Any]]) -> dict[str, ClueValues]:
    parts = [dict(part for pair in row.items() for part in parts_of(*pair)) for row in rows]
    found = {}
    for name in dict.fromkeys(name for row in parts for name in row):
        values = [row.get(name, 0 if _COUNT in name else np.nan) for row in parts]
        kinds = {*map(type, values)}
        if kinds != {bool} and all(is_amount(x) and not abs(x) > 1e15 for x in {*values}):
            found[name] = ClueValues(np.array(values, dtype=float))
        elif len(seen := {*values} - {np.nan}) <= _MOST_LABELS and all(map(is_short, seen)):
            places = {value: place for place, value in enumerate(ordered(seen))}
            numbers = np.array([places.get(value, np.nan) for value in values], dtype=float)
            found[name] = ClueValues(numbers, tuple(map(option_text, places)))
    return found
