"""Cuts a function's text into blocks, joined by jumps."""
