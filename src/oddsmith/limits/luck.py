"""Limits on randomizers, their forecasts and their audits."""

from oddsmith.limits.limit import Limit

# --- Randomizers and streams

# Each player carries a bit for every card, and each draw looks through them all.
SHUFFLED_CARDS = Limit("shuffled_cards", 100_000, "cards")
# Each state becomes rows of a table, in memory and in an exported file.
RANDOMIZER_STATES = Limit("randomizer_states", 50_000, "states")
# Finding those states runs the user's function once for every way that a draw can go.
RANDOMIZER_PATHS = Limit("randomizer_paths", 2_000_000, "ways for a draw to go")
# Each value of an input is a row of that table for every state. Hundredths of a percent fit.
INPUT_VALUES = Limit("input_values", 20_000, "values")
# A deck of 52 named cards takes under 1,000. A state that grows without end would fill memory.
STATE_CHARACTERS = Limit("state_characters", 10_000, "characters to write down")
# A count of misses has to fit a 32-bit integer in every engine.
COUNTED_TRIES = Limit("counted_tries", 1_000_000_000, "tries between hits", fixed=True)
# 50 million players of a 20-card deck, in 800 MB.
BATCH_WORDS = Limit("batch_words", 200_000_000, "words of 32 bits")

# --- Forecasts

# Some ten seconds a figure. A run of 400 in 1,000 cards, or of a million with dice, fits.
FORECAST_WORK = Limit("forecast_work", 10_000_000_000, "operations")
# A deck of 300 hits and 300 misses has 90,600. Each takes some 2 kB and 0.1 ms.
FORECAST_STATES = Limit("forecast_states", 100_000, "states")
# More than any game has made, and still well inside the range of a float.
FORECAST_DRAWS = Limit("forecast_draws", 10**18, "draws a player", fixed=True)
# A hundred for each person alive.
PLAYER_BASE = Limit("player_base", 10**12, "players", fixed=True)

# --- Audits

# Each different state that a log leads to is worked out once: some ten seconds and 500 MB in all.
AUDIT_MOVES = Limit("audit_moves", 2_000_000, "moves between states")
