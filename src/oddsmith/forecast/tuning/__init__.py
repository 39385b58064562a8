"""The search for the kindest randomizer that meets a goal."""
