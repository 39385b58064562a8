"""One turn of a game that was solved in stages, as an ordinary small game that ends in values.

It gives the turn's decisions, and checks the stages: it is explored one path at a time.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from oddsmith.games.explore.graph import Graph, explore_game
from oddsmith.games.policy import matching_states
from oddsmith.games.stages.carried import by_name
from oddsmith.games.stages.turns import Turns
from oddsmith.games.values import evaluate
from oddsmith.games.worths import Values
from oddsmith.rules.batches.store import UnfitError
from oddsmith.rules.replay import Trace
from oddsmith.rules.states import Call, Placeholder

_TRIED = 5  # turns that carry the same, in looking for a state


def window(turns: Turns, start: Call) -> Graph:
    """The states that carry what the start does. Any other call is replaced by its worth."""
    own = _carried(turns, start)

    @cache
    def worth(call: Call, _key: Any) -> float:
        if not turns.is_solved:
            return 0
        if (position := turns.positions.number(call)) >= len(turns.worths) - 1:
            raise UnfitError
        return float(turns.worths[position])

    def cut(result: Any) -> Any:
        nonlocal own
        if type(result) is not Placeholder:
            return result
        carried = _carried(turns, result.call)
        if carried == (own := own or carried):
            return result
        return result.shift + result.scale * worth(result.call, result.key)

    def rewrite(_: Call, trace: Trace) -> Trace:
        return Trace(trace.shape, list(map(cut, trace.results)))

    return explore_game(start, rewrite, turns.minimize)


def values_at(turns: Turns, position: int) -> Values:
    """Raises UnfitError unless the turn is worth what its stage made it."""
    found = evaluate(window(turns, turns.positions.call(position)))
    if abs(found.floats[0] - turns.worths[position]) > 2 * turns.error + found.error:
        raise UnfitError
    return replace(found, nodes=found.floats, in_fractions=False, error=turns.error)


def check(turns: Turns) -> None:
    """The first turn, or the one asked about, is checked when it is shown. This is another."""
    values_at(turns, len(turns.positions) // 2)


def assumed(turns: Turns, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """What a look-up leaves unsaid of what is carried, as it is in the first turn."""
    calls = map(turns.positions.call, range(len(turns.positions)))
    first = next(call for call in calls if _carried(turns, call))
    return {x: value for x, value in first.arguments.items() if x in turns.carried - wanted.keys()}


def values_with(turns: Turns, wanted: Mapping[str, Any]) -> Values | None:
    """The turn that has a state with these arguments, if there is one."""
    carried = {name: wanted[name] for name in wanted.keys() & turns.carried}
    positions = turns.positions.having(assumed(turns, wanted) | carried)[:_TRIED]
    found = (values_at(turns, position) for position in positions.tolist())
    return next((values for values in found if not wanted or matching_states(values, wanted)), None)


def _carried(turns: Turns, call: Call) -> dict[str, Any]:
    return {name: x for name, x in by_name(call).items() if name in turns.carried}
