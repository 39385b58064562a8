"""Loot tables, and reading them from the sheets that designers keep."""
