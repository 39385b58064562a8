"""Sweeps: every combination of some parameters' values, the last parameter varying fastest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from itertools import islice, product
from math import prod
from typing import Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.inputs.settings import parse_sweep
from oddsmith.limits import SWEEP_SETTINGS
from oddsmith.report.figures import plain_number

Settings = dict[str, Any]


@dataclass(frozen=True)
class SweepGrid:
    """The values of each swept parameter. With no parameters, it has one empty combination."""

    values: Mapping[str, tuple[Any, ...]]

    def __bool__(self) -> bool:
        return bool(self.values)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.values)

    def combinations(self) -> list[Settings]:
        size = prod(map(len, self.values.values()))
        SWEEP_SETTINGS.check(size, "This sweep", "Take bigger steps, as in 0..1000:100.")
        every = product(*self.values.values())
        return [dict(zip(self.values, values, strict=True)) for values in every]


def read_sweeps(given: Any, settings: Iterable[str] = ()) -> SweepGrid:
    """From `"a=1..6"`, `("a", [1, 2])`, a list of those, or `{"a": range(3), "b": "1..6"}`.

    `settings` are the names that already have a fixed value, and so cannot be swept.
    """
    values: dict[str, tuple[Any, ...]] = {}
    fixed = set(settings)
    for name, tried in map(_one_sweep, _each_sweep(given)):
        if name in values:
            problem = f"{Option('sweep')} gives {name} twice. Give all its values at once."
            raise OddsmithError(problem, option="sweep")
        if name in fixed:
            both = f"{Option('settings')} and {Option('sweep')}"
            raise OddsmithError(f"{name} is given to both {both}. Choose one.", option="sweep")
        values[name] = tried
    return SweepGrid(values)


def settings_name(settings: Mapping[str, Any]) -> str:
    """`bonus=3 rolls=2`."""
    return " ".join(f"{name}={setting_text(value)}" for name, value in settings.items())


def setting_text(value: object) -> str:
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return plain_number(value)
    if isinstance(value, Enum):
        return value.name
    if type(value) is tuple:
        return f"({', '.join(map(setting_text, value))})"
    return str(getattr(value, "__name__", value) if callable(value) else value)


def _each_sweep(given: Any) -> list[Any]:
    match given:
        case None:
            return []
        case Mapping():
            return [f"{n}={v}" if isinstance(v, str) else (n, v) for n, v in given.items()]
        case (str(name), _) if "=" not in name:
            return [given]
        case list() | tuple():
            return list(given)
    return [given]


def _one_sweep(sweep: Any) -> tuple[str, tuple[Any, ...]]:
    match sweep:
        case str():
            return parse_sweep(sweep)
        case (str(name), Iterable() as given):
            if values := tuple(islice(given, SWEEP_SETTINGS.value + 1)):
                SWEEP_SETTINGS.check(len(values), "This sweep")
                return name, values
    raise OddsmithError(
        f'Write a sweep like "bonus=1..6" or ("bonus", [1, 2]), not {quoted(sweep)}.',
        option="sweep",
    )
