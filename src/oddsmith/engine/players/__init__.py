"""Games in which each player cares for a figure of their own."""
