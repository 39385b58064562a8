"""Limits on exploring a game."""

from oddsmith.limits.limit import Limit

# Two-player Pig to 100 has 480,447, or a million when an argument says whose turn it is.
STATES = Limit("states", 1_500_000, "states")
# A game that takes 10,000 moves just to reach its later states usually has a runaway counter.
LONG_GAME_STATES = Limit("long_game_states", 250_000, "states in a game over 10,000 moves long")
# About a second of looking ahead, and enough to cross a track of 200,000 squares with a d6.
RUNAWAY_MOVES = Limit("runaway_moves", 250_000, "moves tried while one argument kept growing")
# An argument that gets longer with every move would fill the memory before the states ran out.
GROWING_BYTES = Limit("growing_bytes", 2000, "bytes of arguments that keep getting longer")
# Each takes some 100 bytes while the game is solved. Pig to 100 has 3.4 million.
MOVES = Limit("moves", 25_000_000, "ways out of its states")
# Where a turn is stored once, only the positions between turns count. Yahtzee has 357,632.
BETWEEN_TURNS = Limit("between_turns", 3_000_000, "positions between turns")
# A few minutes. A turn's moves count again at each position: Yahtzee has 6 billion.
STAGED_MOVES = Limit("staged_moves", 100_000_000_000, "moves in all its turns")
# A step is about a microsecond of arithmetic on fractions.
SOLVER_STEPS = Limit("solver_steps", 60_000_000, "steps of arithmetic")
# Each setting is a whole solve.
SWEEP_SETTINGS = Limit("sweep_settings", 1_000, "settings")
