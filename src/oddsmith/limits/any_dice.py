"""The limits of one area."""
