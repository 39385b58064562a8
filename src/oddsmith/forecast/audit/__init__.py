"""Whether a game's log could have come from its design."""
