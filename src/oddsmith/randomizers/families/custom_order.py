"""The order of a user's states and outcomes, on which a seed's draws depend. It may never change.

It goes by a state's value alone. A repr would not do: it can hold an address or a module's name,
list a set in the order of this process's hashes, or change with the version of NumPy or Python.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from math import isfinite
from typing import Any

from oddsmith.dice import Deck, Die


def outcome_rank(outcome: Any) -> tuple[int, int, str]:
    """A hit (or 1), a miss (or 0), other whole numbers from the least, and then all else."""
    if isinstance(outcome, int):
        return (0, -outcome, "") if outcome in (0, 1) else (1, outcome, "")
    return 2, 0, written(outcome)


def written(state: Any) -> str:
    """Text that is the same for equal states, in every process."""
    match state:
        case int():
            return str(int(state))
        case str():
            return ascii(str.__str__(state))
        case float() | Fraction() | Decimal() if isfinite(state):
            return str(Fraction(state))
        case tuple():
            return f"({','.join(map(written, state))})"
        case frozenset():
            return _unordered(state)
        case Deck():
            return _unordered(state.counts.items())
        case Die():
            return _unordered(state.weights.items())
        case Enum():
            return written(state.value)
    return _object(state)


def _unordered(parts: Iterable[Hashable]) -> str:
    return f"{{{','.join(sorted(map(written, parts)))}}}"


def _object(state: Any) -> str:
    kind = type(state)
    if kind.__module__ == "numpy" and hasattr(state, "item"):
        return written(state.item())
    if hasattr(state, "__name__"):  # a function or a class that stands for a state
        return str(state.__name__)
    if is_dataclass(kind):
        return kind.__name__ + written(tuple(getattr(state, part.name) for part in fields(kind)))
    if isinstance(attributes := getattr(state, "__dict__", None), Mapping):
        return kind.__name__ + _unordered(attributes.items())
    return kind.__name__ if " at 0x" in ascii(state) else ascii(state)
