"""Best play: every decision in a game, in words, as a simple rule, or looked up by state."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from oddsmith.engine.model import LUCK
from oddsmith.errors import unknown
from oddsmith.games.explore.graph import Graph
from oddsmith.games.strategy.decisions import Decision, Decisions
from oddsmith.games.strategy.exact_words import Advice, advice
from oddsmith.games.strategy.simple_play import SimplePlay, simple_plays
from oddsmith.games.worths import Values
from oddsmith.rules.states import Rule, parameters_of

__all__ = ["Decision", "Policy", "matching_states"]


class Policy:
    """The decisions of a game, in the order found. `words` sums them up and `at` looks them up."""

    def __init__(self, values: Values) -> None:
        self.decisions = Decisions(values, np.flatnonzero(values.graph.board.kind != LUCK))

    def __len__(self) -> int:
        return len(self.decisions)

    def __iter__(self) -> Iterator[Decision]:
        return iter(self.decisions)

    def __str__(self) -> str:
        return "; ".join(self.words) or "there is nothing to choose"

    def __repr__(self) -> str:
        return f"<Policy: {self}>"

    @property
    def words(self) -> list[str]:
        """A short sentence for each line of the rule that makes a choice."""
        return [each.sentence for each in self.advice]

    @cached_property
    def simple(self) -> list[SimplePlay]:
        """For choices that no short sentence describes: a few thresholds, and what they lose."""
        return simple_plays([each.line for each in self.advice if not each.is_complete])

    def at(self, /, **state: Any) -> list[Decision]:
        """The decisions in every state that has these arguments: `policy.at(me=40, you=60)`."""
        return list(self.decisions.within(matching_states(self.decisions.values, state)))

    @cached_property
    def lines(self) -> list[Decisions]:
        return self.decisions.by_line() if self else []

    @cached_property
    def advice(self) -> list[Advice]:
        return advice(self.lines)


def matching_states(values: Values, wanted: Mapping[str, Any]) -> list[int]:
    """The states that have these arguments."""
    graph = values.graph
    names = {rule: _names(graph, rule) for rule in graph.rules}
    known = dict.fromkeys(name for each in names.values() for name in each)
    for name in wanted.keys() - known.keys():
        raise unknown("state argument", name, known, option="at")
    rules = (rule for rule in names if names[rule] and wanted.keys() <= names[rule].keys())
    return sorted(state for rule in rules for state in _with_arguments(graph, rule, wanted))


def _names(graph: Graph, rule: Rule) -> dict[str, None]:
    """Empty for a rule that is not a @state, which is one state with no arguments."""
    states = graph.states_of(rule).values()
    ends = (min(states), max(states)) if states else ()  # a loop's variables may be unset at first
    return {name: None for state in ends for name in graph.call(state).arguments}


def _with_arguments(graph: Graph, rule: Rule, wanted: Mapping[str, Any]) -> Iterable[int]:
    states, parameters = graph.states_of(rule), parameters_of(rule)
    found: Iterable[tuple[Any, ...]] = states
    for name, value in wanted.items():
        if name in parameters and not isinstance(value, list | set | dict):
            at = parameters.index(name)
            found = [key for key in found if key[at] == value]
        else:
            found = [
                key for key in found if _is(graph.call(states[key]).arguments.get(name), value)
            ]
    return map(states.__getitem__, found)


def _is(held: Any, wanted: Any) -> bool:
    return bool(held == wanted or (type(wanted) is list and held == tuple(wanted)))
