"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Rules

# One-die Liar's Dice takes 1.2 million; the sum of eight separate rolls of a d6 takes 13 million.
RULE_STEPS = Limit("rule_steps", 20_000_000, "rolls and choices replayed")
# A rule takes microseconds to get from one roll to the next.
RULE_SECONDS = Limit("rule_seconds", 4, "seconds")
# In f(a) + f(b), f(b) waits for f(a) to end. Parts that keep splitting would pile up for ever.
WAITING_PARTS = Limit("waiting_parts", 24, "parts waiting to be played")
