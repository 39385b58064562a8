"""Games with hidden information: bluffs, and moves made at the same time."""
