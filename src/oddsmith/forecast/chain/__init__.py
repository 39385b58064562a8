"""A randomizer as a Markov chain, and what can be computed on it."""
