"""Hands of cards, drawn without replacement."""
