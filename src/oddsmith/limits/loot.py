"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Loot

# The largest card games have some 30,000 cards.
LOOT_ITEMS = Limit("loot_items", 100_000, "items")
# The chance of each number of copies is worked out, for every item.
LOOT_COPIES = Limit("loot_copies", 20_000, "copies or rolls")
# A second or two. Past it, runs that drop several items at once are simulated.
COLLECTION_STEPS = Limit("collection_steps", 400_000_000, "steps")
# About half a minute. A simulation that nobody asked for takes a tenth of it.
COLLECTION_ROLLS = Limit("collection_rolls", 300_000_000, "simulated rolls")
# A longer distribution is given in even steps of several runs.
COLLECTION_ROWS = Limit("collection_rows", 100_000, "rows of a distribution")
# Past this, a float cannot count single runs.
COLLECTION_RUNS = Limit("collection_runs", 10**14, "runs", fixed=True)
# Chances are right to about 1e-15, which must be small beside one player's share.
COLLECTORS = Limit("collectors", 10**10, "players", fixed=True)
