"""Plain `while` and `for` loops, rewritten as @state functions so that they are solved.

The function is read (`reading`), cut into blocks (`cutting`), asked which variables still matter
(`liveness`), and compiled again (`pieces`). At each of its `stops`, equal variables are one state.
"""

from oddsmith.rules.loops.merging import with_loops
from oddsmith.rules.loops.results import results_of

__all__ = ["results_of", "with_loops"]
