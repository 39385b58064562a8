"""Races solved: alone, in a duel, or in a field."""
