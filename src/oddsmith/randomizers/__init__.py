"""Ways of deciding hits and misses. The names in `__all__` are public; all else is private."""

from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.exports import export as export
from oddsmith.randomizers.families.bags import bag
from oddsmith.randomizers.families.counters import breaker, capped, dice, entropy, prd
from oddsmith.randomizers.families.custom import randomizer as randomizer
from oddsmith.randomizers.families.decks import deck, split
from oddsmith.randomizers.families.loot import loot
from oddsmith.randomizers.families.numbered import cards
from oddsmith.randomizers.families.pity import pity
from oddsmith.randomizers.runtime.stream import Stream as Stream

__all__ = [
    "Randomizer", "bag", "breaker", "capped", "cards", "deck", "dice", "entropy", "loot", "pity",
    "prd", "split",
]  # fmt: skip
