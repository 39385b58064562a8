"""What `race` works out beyond one race: matrices, fits, and how each team plays."""
