"""A race as numbers: turns, the track and the board."""
