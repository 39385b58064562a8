"""Ways of deciding hits and misses. The names in `__all__` are public; all else is private."""

from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.exports import export as export
from oddsmith.randomizers.families.bags import bag
from oddsmith.randomizers.families.counters import breaker, capped, dice, entropy, pity, prd
from oddsmith.randomizers.families.custom import randomizer as randomizer
from oddsmith.randomizers.families.decks import cards, deck, split
from oddsmith.randomizers.runtime.stream import Stream as Stream

__all__ = [
    "Randomizer", "bag", "breaker", "capped", "cards", "deck", "dice", "entropy", "pity", "prd",
    "split",
]  # fmt: skip
