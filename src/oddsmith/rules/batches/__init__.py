"""Runs a `@state` function on many states at once, as a database runs a query on columns.

The function's syntax tree is cut into steps (`program`), and a batch of rows flows through them
(`machine`): an `if` divides the batch, and a roll or a choice widens it (`forest`). Arithmetic on
whole numbers and short tuples is done by NumPy (`shortcuts`). Any other step is run by Python
itself, once for each different input (`tables`), so the rule never sees anything but real values.
"""
