"""What was asked about a game, beyond its rule and settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any


@dataclass(frozen=True)
class View:
    at: Mapping[str, Any] = field(default_factory=dict)
    long_run: bool = False
    explain: bool = False
    percentiles: Mapping[str, Fraction] = field(default_factory=dict)  # by key: those asked for
    exact: bool = False
    goal: object = None
    minimize: bool = False
    is_brief: bool = False  # only the figures are wanted, as in a sweep
