"""Guesses which arguments a turn only passes along. A wrong guess is soon found out."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from random import Random
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.games.explore.census import played
from oddsmith.rules.replay import replaying
from oddsmith.rules.states import Call, parameters_of

_PLAYS, _STATES = 6, 60  # in each play
_MOSTLY = 0.6


def guesses(start: Call) -> Iterator[frozenset[str]]:
    """Sets of arguments that change in a play at random, but that most of its moves leave alone."""
    moves: list[tuple[dict[str, Any], dict[str, Any]]] = []
    with suppress(OddsmithError), replaying() as replay:
        for seed in range(_PLAYS):
            play = islice(played(start, replay, Random(seed)), _STATES)
            moves += pairwise(by_name(onward.call) for onward in play)
    pairs = [(name, a[name] == b[name]) for a, b in moves for name in a if name in b]
    kept = Counter(name for name, is_kept in pairs if is_kept)
    changed = {name for name, is_kept in pairs if not is_kept}
    names = [x for x, count in kept.most_common() if count >= _MOSTLY * len(moves) and x in changed]
    return (frozenset(names[:count]) for count in range(len(names), 0, -1))


def by_name(call: Call) -> dict[str, Any]:
    """Every argument just as it is passed."""
    return dict(zip(parameters_of(call.rule) if call.values else (), call.values, strict=False))
