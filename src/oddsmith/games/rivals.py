"""Notices several players who have been written as one `RIVAL`."""

from collections import defaultdict
from typing import Any

import numpy as np

from oddsmith.advice import Doubt
from oddsmith.errors import quoted
from oddsmith.games.explore.graph import Graph
from oddsmith.report.words import listing
from oddsmith.rules.forks import ME, RIVAL, Player
from oddsmith.rules.players import is_name

_LOOKED_AT = 400  # choices of each side
_MOST_SEATS = 8


def rivals_as_one(graph: Graph) -> tuple[Doubt, ...]:
    """The sign is an argument with one value whenever ME chooses, and several others for RIVAL."""
    if not {ME, RIVAL} <= set(graph.board.players):
        return ()
    mine, theirs = _seats(graph, ME), _seats(graph, RIVAL)
    for name, seats in theirs.items():
        own = mine.get(name, {})
        if len(own) == 1 and 2 <= len(seats) < _MOST_SEATS and own.keys().isdisjoint(seats):
            words = (
                f"RIVAL chooses when {name} is {listing(map(quoted, seats), 'or')}. If those are"
                " different players, they have been solved as one team that cares only about"
                " beating ME, so this is ME's worst case. For players who are each out for"
                f" themselves, write choose(options, by={name}) and return the winner."
            )
            return (Doubt(words),)
    return ()


def _seats(graph: Graph, side: Player) -> dict[str, dict[Any, None]]:
    """The values that each argument, or the first item of one, has when this side chooses."""
    board = graph.board
    nodes = np.flatnonzero(board.mover == board.players.index(side))
    looked_at = np.concatenate([nodes[:_LOOKED_AT], nodes[:: 1 + len(nodes) // _LOOKED_AT]])
    seats: dict[str, dict[Any, None]] = defaultdict(dict)
    for state in graph.states_at(looked_at).tolist():
        for name, value in graph.call(state).arguments.items():
            if type(value) is tuple and value and is_name(value[0]):
                seats[f"{name}[0]"][value[0]] = None
            elif is_name(value):
                seats[name][value] = None
    return seats
