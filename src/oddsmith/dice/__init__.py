"""Dice, pools and decks, and the exact algorithms beneath them."""

from importlib import import_module
from typing import TYPE_CHECKING

from oddsmith.dice.die import Die, Pool, d

__all__ = ["Deck", "Die", "Pool", "d"]

if TYPE_CHECKING:
    from oddsmith.dice.deck import Deck
else:

    def __getattr__(name: str) -> object:
        if name != "Deck":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.deck").Deck  # on first use, so that dice start fast
