"""Dice, pools and decks, and the exact algorithms beneath them."""

from importlib import import_module
from typing import TYPE_CHECKING

from oddsmith.dice.die import Die, d

__all__ = ["Deck", "Die", "Pool", "d"]

if TYPE_CHECKING:
    from oddsmith.dice.deck import Deck
    from oddsmith.dice.pool import Pool
else:
    # These load on first use, so that plain dice start fast.
    _HOMES = {"Deck": "deck", "Pool": "pool"}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
