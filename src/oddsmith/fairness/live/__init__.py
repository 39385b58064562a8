"""Testing a die as its rolls land."""
