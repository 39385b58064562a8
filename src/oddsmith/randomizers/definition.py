"""The `Randomizer` that users hold, and the canonical text that names it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from hashlib import sha256

from oddsmith.advice import Doubt
from oddsmith.randomizers.draw_inputs import Input
from oddsmith.randomizers.items import Item
from oddsmith.randomizers.machine import Machine, summed
from oddsmith.randomizers.mechanism import Blueprint

# What each item is to be called in a machine. Items with one label may then be merged.
Labels = Mapping[Item, Hashable]


@dataclass(frozen=True)
class Workings:
    """`merged` gives the machine of an ordinary draw. `varied` gives one for each of some settings,
    all with the same states. `identity` is what a fingerprint is taken of."""

    blueprint: Blueprint
    merged: Callable[[Labels], Machine]
    states: int
    identity: str = ""
    varied: Callable[[Labels, Sequence[int]], list[Machine]] | None = None
    items: tuple[Item, ...] = ()

    @classmethod
    def of(
        cls,
        blueprint: Blueprint,
        machine: Machine,
        states: int | None = None,
        varied: Callable[[Sequence[int]], list[Machine]] | None = None,
    ) -> "Workings":
        """For a randomizer that hits or misses."""
        unlabelled = None if varied is None else lambda _, settings: varied(settings)
        return cls(blueprint, lambda _: machine, states or machine.size, varied=unlabelled)


class Randomizer:
    """A way to decide hits and misses, or to deal items, for `streaks`, `Stream` or `export`."""

    _built_in = True
    _inputs: tuple[Input, ...] = ()
    _doubts: tuple[Doubt, ...] = ()  # about the sheet or the notation that it was read from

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
        """What it can deal. It is empty for a randomizer that hits or misses."""
        return self._items or self._workings.items

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of what a draw takes. A built-in one's `rate` or `target` may be left out."""
        if self._built_in and (dial := self._workings.blueprint.dial):
            return (dial.name,)
        return tuple(given.name for given in self._inputs)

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

    @cached_property
    def _machine(self) -> Machine:
        return self._workings.merged({item: item for item in self.items})

    def _draws(self) -> list[tuple[Item, "InState", Fraction]]:
        """Each way for the first draw to go, which is how `draw` in a rule uses it like a deck."""
        ways = summed(
            ((outcome, following), start * chance)
            for state, start in self._machine.starts.items()
            for outcome, following, chance in InState(self, state)._draws()
        )
        return [(outcome, following, chance) for (outcome, following), chance in ways.items()]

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


@dataclass(frozen=True, repr=False)
class InState:
    """A randomizer that a rule has drawn from, and the state that it is in."""

    randomizer: Randomizer
    state: Hashable

    def _draws(self) -> list[tuple[Item, "InState", Fraction]]:
        moves = self.randomizer._machine.moves(self.state)
        return [(got, InState(self.randomizer, state), chance) for got, state, chance in moves]

    def __repr__(self) -> str:
        return f"{self.randomizer.name} ({self.randomizer._machine.words(self.state)})"


def doubted(randomizer: Randomizer, doubts: Iterable[Doubt]) -> Randomizer:
    """Mark a randomizer that was just made with the doubts about what it was read from."""
    randomizer._doubts = tuple(doubts)
    return randomizer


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
