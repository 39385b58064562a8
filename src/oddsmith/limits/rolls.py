"""The limits of one area."""

from oddsmith.limits.limit import Limit

# --- Roll files and spreadsheets

# Ten million dated rolls take about 150 MB.
FILE_BYTES = Limit("file_bytes", 500_000_000, "bytes")
# A workbook is held in memory as a full rectangle, however few of its cells are filled.
SHEET_CELLS = Limit("sheet_cells", 5_000_000, "cells")
# Each die in a file is a test of its own.
FILE_DICE = Limit("file_dice", 2_000, "dice in one file")
# Rolls are stored as 16-bit numbers.
TESTED_FACES = Limit("tested_faces", 10_000, "faces", fixed=True)

# --- Fairness

# About half a minute, and enough for any 10,000 rolls of a d20. Past it a p-value is approximated.
TRANSFORM_CELLS = Limit("transform_cells", 3_000_000_000, "cells of a Fourier transform")
# About ten seconds. Past it `--exact` gives a decimal, and says so.
FRACTION_STEPS = Limit("fraction_steps", 10_000_000_000, "steps of whole-number arithmetic")
# Floats count exactly only so far, and a billion rolls a second would take eleven days.
TESTED_ROLLS = Limit("tested_rolls", 10**15, "rolls", fixed=True)
# A plan takes hundreds of p-values, each the slower for every different chance. 5d6 has 13.
PLANNED_KINDS = Limit("planned_kinds", 30, "different chances among its faces")
# A live test weighs every face after every roll: a million rolls of a d20 take ten seconds or so.
LIVE_COUNTS = Limit("live_counts", 20_000_000, "rolls times faces")
