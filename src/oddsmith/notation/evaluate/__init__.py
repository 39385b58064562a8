"""Syntax tree to exact odds, or to one real roll."""
