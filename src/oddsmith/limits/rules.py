"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Rules

# One-die Liar's Dice takes 1.2 million; the sum of eight separate rolls of a d6 takes 13 million.
RULE_STEPS = Limit("rule_steps", 20_000_000, "rolls and choices replayed")
# A rule takes microseconds to get from one roll to the next.
RULE_SECONDS = Limit("rule_seconds", 4, "seconds")
