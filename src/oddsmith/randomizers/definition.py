"""The `Randomizer` that users hold, and the canonical text that names it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from hashlib import sha256

from oddsmith.randomizers.machine import Machine
from oddsmith.randomizers.mechanism import Blueprint

Item = str | int


@dataclass(frozen=True)
class Workings:
    """`merged` takes the items that count as hits. `identity` is what a fingerprint is taken of."""

    blueprint: Blueprint
    merged: Callable[[frozenset[Item]], Machine]
    states: int
    identity: str = ""

    @classmethod
    def of(cls, blueprint: Blueprint, machine: Machine, states: int | None = None) -> "Workings":
        return cls(blueprint, lambda _: machine, states or machine.size)


class Randomizer:
    """A way of deciding hits and misses. `streaks`, `Stream` and `export` each take one."""

    _built_in = True

    def __init__(
        self,
        name: str,
        description: str,
        workings: Workings | Callable[[], Workings],
        items: tuple[Item, ...] = (),
    ) -> None:
        self._name = name
        self._description = description
        self._given = workings
        self._items = items

    @property
    def name(self) -> str:
        """The SPEC of a built-in randomizer, or the name of the user's function."""
        return self._name

    @property
    def description(self) -> str:
        """What it does, in a sentence."""
        return self._description

    @property
    def items(self) -> tuple[Item, ...]:
        """What a bag holds. It is empty for a randomizer that hits or misses."""
        return self._items

    @property
    def state_bits(self) -> int:
        """The fewest bits that can hold one player's state, apart from the generator's."""
        return (self._workings.states - 1).bit_length()

    @cached_property
    def _workings(self) -> Workings:
        return self._given() if callable(self._given) else self._given

    @cached_property
    def _fingerprint(self) -> int:
        return fingerprint_of(self._workings.identity or self.name)

    def __eq__(self, other: object) -> bool:
        if self._built_in and isinstance(other, Randomizer) and other._built_in:
            return self.name == other.name
        return self is other

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Randomizer {self.name}>"


def fingerprint_of(identity: str) -> int:
    """The first 32 bits of the text's SHA-256."""
    return int.from_bytes(sha256(identity.encode("utf-8", "replace")).digest()[:4], "big")


def spec_text(family: str, *leading: Fraction | int, **options: Fraction | int | None) -> str:
    """A canonical SPEC, without the options that are None. Fingerprints depend on this text."""
    named = [f"{key}={_number_text(value)}" for key, value in options.items() if value is not None]
    return f"{family}:{','.join([*map(_number_text, leading), *named])}"


def rate_text(rate: Fraction) -> str:
    """`12.5%` where up to 18 decimal places say it exactly, and otherwise `1/3`."""
    scaled = rate * 10**20
    if scaled.denominator != 1:
        return str(rate)
    whole, decimals = divmod(scaled.numerator, 10**18)
    return f"{whole}.{decimals:018}".rstrip("0").rstrip(".") + "%"


def _number_text(number: Fraction | int) -> str:
    return rate_text(number) if isinstance(number, Fraction) else str(number)
