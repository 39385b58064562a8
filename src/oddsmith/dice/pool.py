"""Where the deck finds the pool."""

from oddsmith.dice.die import Pool, pool_of

__all__ = ["Pool", "pool_of"]
