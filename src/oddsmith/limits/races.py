"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Abilities and races

# Pushing your luck on top of pushing your luck, with a d20, needs under a tenth of this.
TURN_BRANCHES = Limit("turn_branches", 2_000_000, "branches in one turn")
# Each takes 8 bytes, several times over: about 1 GB in all. A track of 1,000 spaces fits.
RACE_FIGURES = Limit("race_figures", 40_000_000, "figures held at once")
# A few minutes' work. A race of 40 spaces with tokens takes a thousandth of it.
RACE_STEPS = Limit("race_steps", 20_000_000_000, "steps")
# Some seconds a team, and enough for a track of several hundred. Past it, turns stay a decimal.
TURN_FRACTIONS = Limit("turn_fractions", 5_000_000, "steps of exact arithmetic")
# Far more than any track has spaces.
TURN_MOVES = Limit("turn_moves", 100_000, "different moves")
# Every pair of a cast of 300.
TEAMS = Limit("teams", 100_000, "teams or races")
