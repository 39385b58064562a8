"""The ways in which people lay out rolls in a sheet."""
