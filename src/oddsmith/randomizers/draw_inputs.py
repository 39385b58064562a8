"""What a draw can be given: a built-in randomizer's rate or target, or a user's own inputs."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import INPUT_VALUES
from oddsmith.randomizers.items import is_number, item_name
from oddsmith.report.figures import as_chance, as_fraction, as_whole, figure
from oddsmith.report.words import listing

# Added to round a rate to a notch. Just over a half, so that a 32-bit float rounds the same way.
HALF = 0.501
_VALUES_LISTED = 12


@dataclass(frozen=True)
class Dial:
    """The number that `draw` takes, for a mechanism whose odds can change from draw to draw.

    What a game asks for is held to a notch from 0 to `notches`: a target is one already, and a
    rate is rounded to the nearest. The number is that notch, unless it has to be `solved` from it.
    """

    name: str  # "target" or "rate", as `Stream.draw` calls it
    usual: int
    notches: int
    solved: Callable[[int], int] | None = None

    def at(self, notch: int) -> int:
        return self.solved(notch) if self.solved else notch

    def notch(self, given: object) -> int:
        """Worked out as every exported file works it out, so a rate is rounded as a float."""
        if self.name == "rate":
            return int(float(as_chance(given, "The rate")) * self.notches + HALF)
        # Modifiers can push a target off either end of the deck.
        return min(max(as_whole(given, "The target", least=-(2**31)), 0), self.notches)


@dataclass(frozen=True)
class Input:
    """One input of a user's randomizer, and every value that it may have."""

    name: str
    values: tuple[Any, ...]

    @cached_property
    def is_whole(self) -> bool:
        return all(map(_is_whole, self.values))

    @property
    def is_percentage(self) -> bool:
        return self.is_whole and self.values[0] >= 0 and 50 < self.values[-1] <= 100

    @property
    def codes(self) -> list[int]:
        """The values as an exported file takes them: whole numbers, or else places in the list."""
        return list(map(int, self.values) if self.is_whole else range(len(self.values)))

    @property
    def choices(self) -> str:
        first, last = self.values[0], self.values[-1]
        if self.is_whole and len(self.values) == last - first + 1 > 2:
            return f"a whole number from {first} to {last}"
        if len(self.values) <= _VALUES_LISTED:
            return listing(map(item_name, self.values), "or")
        opening = ", ".join(map(item_name, self.values[:3]))
        return f"one of its {len(self.values):,} values ({opening}, ... {item_name(last)})"

    def place(self, given: object) -> int:
        """Where a value is in the list. Numbers and names may be typed as text."""
        if isinstance(given, str) and given.endswith("%") and self.is_percentage:
            given = given[:-1]
        try:
            return self._places[given]
        except (KeyError, TypeError):
            if (place := self._places.get(_spelled(given))) is not None:
                return place
        typed = figure(given, 6) if isinstance(given, Fraction) else quoted(given)
        problem = f"The input {self.name} must be {self.choices}, not {typed}."
        raise OddsmithError(problem, option="inputs")

    @cached_property
    def _places(self) -> dict[object, int]:
        spelled = {_spelled(value): place for place, value in enumerate(self.values)}
        return spelled | {value: place for place, value in enumerate(self.values)}


def declared_inputs(inputs: object) -> tuple[Input, ...]:
    """From `{"shown": range(101)}`. Whole numbers are put in order, and others keep theirs."""
    if not isinstance(inputs, Mapping) or not all(isinstance(name, str) for name in inputs):
        raise OddsmithError(
            f'List each input with its values, as in inputs={{"shown": range(101)}}, not'
            f" {quoted(inputs)}."
        )
    return tuple(_declared(name, values) for name, values in inputs.items())


def _declared(name: str, given: Any) -> Input:
    given = getattr(given, "weights", given)  # a Die stands for its faces
    in_order = isinstance(given, Iterable) and not isinstance(given, str)
    values = list(islice(given, INPUT_VALUES.value + 1)) if in_order else []
    if len(values) > INPUT_VALUES.value:
        raise INPUT_VALUES.spent(f"The input {name}", "Round it to fewer values.")
    if values and all(map(_is_whole, values)):
        return Input(name, tuple(sorted(set(values))))
    if (
        values
        and all(isinstance(v, Hashable) for v in values)
        and not isinstance(given, set | frozenset)
    ):
        return Input(name, tuple(dict.fromkeys(values)))
    raise OddsmithError(
        f"The input {name} needs a list of every value that it can have, such as range(101) or"
        f' ["near", "far"], not {quoted(given)}.'
    )


def _is_whole(value: object) -> bool:
    return isinstance(value, bool) or is_number(value)


def _spelled(value: object) -> object:
    """The same for `0.35` and `"35%"`, and for `True` and `"true"`."""
    try:
        return as_fraction(value)
    except OddsmithError:
        name = item_name(value).strip().casefold()
        return {"true": 1, "false": 0}.get(name, name)
