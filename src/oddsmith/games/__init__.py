"""Solving a rule: its value, its best play and the distribution of its result."""
