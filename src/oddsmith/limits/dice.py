"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Dice and cards

# Room for a die with a million sides, or for a d1000 times a d1000.
OUTCOMES = Limit("outcomes", 2_000_000, "outcomes")
# Room for 10,000d6, whose 50,001 counts have up to 7,800 digits each.
DICE_BYTES = Limit("dice_bytes", 400_000_000, "bytes of exact counts")
# A step is one small multiplication and addition, so this is some twenty seconds of work.
DICE_STEPS = Limit("dice_steps", 150_000_000, "steps of dice arithmetic")
# Real rolls have four or five, and each one is a level of Python's stack.
MODIFIERS = Limit("modifiers", 100, "modifiers", fixed=True)
# A singleton deck has a hundred different cards.
KINDS = Limit("card_kinds", 250, "kinds of card or conditions")

# --- Notation

# The longest macros that people paste run to a few hundred characters.
NOTATION_LENGTH = Limit("notation_length", 100_000, "characters")
# Brackets are read and worked out by recursion, which must stay well inside Python's own limit.
NESTING = Limit("nesting", 50, "levels of nesting", fixed=True)
# Each name that depends on another is a level of recursion. Real rolls have two or three.
NAMED_ROLLS = Limit("named_rolls", 60, "named rolls", fixed=True)
# Each place in a pool is worked out by itself, and has a row of its own in the report.
RANKS = Limit("ranks", 100, "places")
# Squared for a variance, a longer number would no longer fit in a float.
DIGITS = Limit("digits", 100, "digits", fixed=True)
# Every die of a sample is kept, to be shown; a million take some ten seconds.
SAMPLE_STEPS = Limit("sample_steps", 1_000_000, "dice and operations")
