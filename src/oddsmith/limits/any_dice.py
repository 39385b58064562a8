"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- AnyDice programs

# The longest programs that people share run to some twenty thousand characters.
PROGRAM_LENGTH = Limit("program_length", 200_000, "characters")
# A step is one operation of a loop or a function, so this is some half a minute of work.
PROGRAM_STEPS = Limit("program_steps", 40_000_000, "steps of a program")
# Every output is kept, to be shown. Three loops, one inside another, make a few thousand.
PROGRAM_OUTPUTS = Limit("program_outputs", 10_000, "outputs")
# A sequence of this length takes up to 80 MB.
SEQUENCE_LENGTH = Limit("sequence_length", 2_000_000, "numbers in a sequence")
# Each call that is under way takes several levels of Python's stack.
CALL_DEPTH = Limit("call_depth", 2_000, "calls, one inside another", fixed=True)
