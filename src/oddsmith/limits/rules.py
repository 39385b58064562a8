"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Rules

# One-die Liar's Dice takes 1.2 million; the sum of eight separate rolls of a d6 takes 13 million.
RULE_STEPS = Limit("rule_steps", 20_000_000, "rolls and choices replayed")
# A rule takes microseconds to get from one roll to the next.
RULE_SECONDS = Limit("rule_seconds", 4, "seconds")
# In f(a) + f(b), f(b) waits for f(a) to end. Parts that keep splitting would pile up for ever.
WAITING_PARTS = Limit("waiting_parts", 12, "parts waiting to be played")
# A plain loop with fewer than this is followed path by path, which takes no time that can be felt.
UNROLLED_STEPS = Limit("unrolled_steps", 100_000, "rolls and choices in a loop that is not merged")
# About three seconds of looking for the point beyond which an endless counter no longer matters.
ENDLESS_MOVES = Limit("endless_moves", 400_000, "moves followed in a loop with an endless counter")
# Fitting a simple strategy and trying it out takes about half a second for this many.
STRATEGY_MOVES = Limit("strategy_moves", 1_000_000, "moves in a game that gets a simple strategy")
