"""`collect`: the runs that it takes to get a drop, or to finish a set."""
