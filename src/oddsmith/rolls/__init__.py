"""Reading rolls from the files that people keep: lists, tallies, spreadsheets and chat logs."""

from oddsmith.rolls.dice import face_of, faces_in_words, honest_die
from oddsmith.rolls.given import from_counts, from_rolls
from oddsmith.rolls.read import read_rolls
from oddsmith.rolls.reading import Reading, Tally
from oddsmith.sheets.source import Source, load

__all__ = [
    "Reading", "Source", "Tally", "face_of", "faces_in_words", "from_counts", "from_rolls",
    "honest_die", "load", "read_rolls",
]  # fmt: skip
