"""Arithmetic on FLINT's fractions, which are ten times as quick as Python's."""

from flint import fmpq

from oddsmith.engine.linear import ONE, ZERO, Row


def to_float(number: fmpq) -> float:
    return int(number.p) / int(number.q)


def add(total: Row, more: Row, times: fmpq = ONE) -> Row:
    """Add a multiple of one sum of unknowns into another, dropping those that cancel."""
    for unknown, multiplier in more.items():
        if combined := total.pop(unknown, ZERO) + times * multiplier:
            total[unknown] = combined
    return total
