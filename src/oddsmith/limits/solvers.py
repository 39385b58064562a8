"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Bluffs

# The linear programme has an unknown for each. One-die Liar's Dice has about 49,000.
BLUFF_OPTIONS = Limit("bluff_options", 500_000, "options")
# Deciding whether a best strategy needs mixing is NP-hard. Past some seconds, `automatic` is null.
AUTOMATIC_STEPS = Limit("automatic_steps", 3_000_000, "steps")
# Where floats cannot tell two strategies apart, a game this small is solved again in fractions.
EXACT_OPTIONS = Limit("exact_options", 600, "options")
# Comparing all of a player's best strategies triples the time, and adds little to a long listing.
COMPARED_OPTIONS = Limit("compared_options", 6_000, "options")

# --- Policies and simulation

# Some minutes of sampling. Ten thousand plays of Pig to 100 pass through about 700,000 states.
SAMPLED_STEPS = Limit("sampled_steps", 50_000_000, "calls of the rule")
# Each of the rival's replies means solving the game again, so a large game is tried against fewer.
REPLY_PATHS = Limit("reply_paths", 400_000, "paths")

# --- Solving

# Fractions that nobody asked for take under a second. A loop's edges count several times over.
EXACT_EDGES = Limit("exact_edges", 150_000, "edges")
# Past this, the fractions of a game with loops never fit in the steps, even when asked for.
EXACT_LOOP_EDGES = Limit("exact_loop_edges", 400_000, "edges")
# A longer list takes seconds to print. Percentiles then come from sampling the solved game.
LISTED_RESULTS = Limit("listed_results", 300_000, "different totals")
# Each solves the whole game again. With three players and loops there may be nothing to find.
EQUILIBRIUM_EDGES = Limit("equilibrium_edges", 3_000_000, "edges of all the ways of playing tried")
