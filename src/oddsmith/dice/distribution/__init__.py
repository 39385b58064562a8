"""Exact arithmetic on distributions, beneath `Die`."""
