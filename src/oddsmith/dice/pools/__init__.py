"""Exact algorithms for dice that are looked at together, beneath `Pool`."""
