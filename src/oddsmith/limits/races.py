"""The limits of abilities and races."""

from oddsmith.limits.limit import Limit

# --- Abilities and races

# Pushing your luck on top of pushing your luck, with a d20, needs under a tenth of this.
TURN_BRANCHES = Limit("turn_branches", 2_000_000, "branches in one turn")
# A longer chain is taken to be a loop. Python's own stack allows little more.
TURN_STAGES = Limit("turn_stages", 200, "@state calls in a row in one turn", fixed=True)
# About a minute's work. An ability that looks at who leads needs a few dozen.
TURN_KINDS = Limit("turn_kinds", 50_000, "runs of one team's abilities")
# Each takes 8 bytes, several times over: about 1 GB in all. A track of 1,000 spaces fits.
RACE_FIGURES = Limit("race_figures", 40_000_000, "figures held at once")
# About 1 GB, which holds four teams on 50 spaces. A larger race is sampled.
RACE_CHANCES = Limit("race_chances", 120_000_000, "chances of winning held at once")
# A few minutes' work. A race of 40 spaces with tokens takes a thousandth of it.
RACE_STEPS = Limit("race_steps", 20_000_000_000, "steps")
# About half a minute. A race of three or more that is likely to take longer is sampled.
CROWD_STEPS = Limit("crowd_steps", 6_000_000_000, "steps")
# A second or two. In a sampled race, a larger pair of teams is judged by their paces alone.
PAIR_STEPS = Limit("pair_steps", 1_000_000_000, "steps for one pair of teams")
# Hundreds of rounds, for each 100 spaces. A sampled race that is still going may have no end.
RACE_MOVES = Limit("race_moves", 5_000, "moves")
# Some seconds a team, and enough for a track of several hundred. Past it, turns stay a decimal.
TURN_FRACTIONS = Limit("turn_fractions", 5_000_000, "steps of exact arithmetic")
# Far more than any track has spaces.
TURN_MOVES = Limit("turn_moves", 100_000, "different moves")
# Every pair of a cast of 300.
TEAMS = Limit("teams", 100_000, "teams or races")
# As many as sit at most tables, and as the reports have room for.
RACE_SEATS = Limit("race_seats", 6, "teams in one race", fixed=True)
# Each one is a level of recursion, and real teams have two or three.
TEAM_MEMBERS = Limit("team_members", 12, "abilities in one team", fixed=True)
# A bluff's linear programme grows with the square of this.
BLUFF_CLAIMS = Limit("bluff_claims", 1_000, "claims in a bluff", fixed=True)
# A minute or two. Every pair of 8 abilities, at 5 settings each, takes a thirtieth of it.
FIT_STEPS = Limit("fit_steps", 10_000_000_000, "steps in all the races of a fit")
# Under a second for each number of changes. Past it, only the most promising are tried.
FIT_SETTINGS = Limit("fit_settings", 500_000, "combinations of settings weighed at once")
