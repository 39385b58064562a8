"""Guesses which arguments a turn only passes along. A wrong guess is found out, and costs little."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from oddsmith.games.explore.explored import Explored
from oddsmith.rules.states import Call, parameters_of

_SAMPLE = 300  # states
_ENDS_SAMPLED = 8
_MOSTLY = 0.45


def guesses(found: Explored) -> Iterator[frozenset[str]]:
    """Sets of arguments that differ from state to state, yet that most states leave alone."""
    done = len(found.shape_of)
    states = {done * at * 7919 // _SAMPLE % done for at in range(_SAMPLE)}
    kept, values = Counter[str](), defaultdict(set)
    for state in sorted(states):
        onward = found.successors(state)
        after = [by_name(found.call(x)) for x in onward[:: 1 + len(onward) // _ENDS_SAMPLED]]
        for name, value in by_name(found.call(state)).items():
            values[name].update([value, *(other.get(name, value) for other in after)])
            kept[name] += bool(after) and all(name in x and x[name] == value for x in after)
    names = [x for x, n in kept.most_common() if n >= _MOSTLY * len(states) and len(values[x]) > 1]
    return (frozenset(names[:count]) for count in range(len(names), 0, -1))


def by_name(call: Call) -> dict[str, Any]:
    """Every argument just as it is passed."""
    return dict(zip(parameters_of(call.rule) if call.values else (), call.values, strict=False))
