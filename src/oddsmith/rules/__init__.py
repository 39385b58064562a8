"""An ordinary function becomes a tree of rolls and choices, by being replayed once per path."""

from oddsmith.rules.forks import ME, RIVAL, Player
from oddsmith.rules.players import figures
from oddsmith.rules.states import state
from oddsmith.rules.verbs import chance, choose, draw, roll, seen_only_by

__all__ = [
    "ME",
    "RIVAL",
    "Player",
    "chance",
    "choose",
    "draw",
    "figures",
    "roll",
    "seen_only_by",
    "state",
]
