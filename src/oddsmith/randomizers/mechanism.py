"""What every randomizer runs on: whole-number state, and at most one random number a draw.

A mechanism's methods are its only definition. A `Stream` calls them, `machine.py` follows every
way that they can go, and `translation.py` rewrites them for the batch and for each engine. They
therefore keep to a small part of Python: whole numbers from 0 to 2**53, `if`, `while`, `for` over
a `range`, constants in capitals and state in lower case. A method never mixes up true and false
with numbers, and every draw must be safe from any state within the blueprint's bounds.
A draw that calls `chance` twice asks about the same number, and must give the same `out_of`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from oddsmith.randomizers.draw_inputs import Dial, Input

# Random numbers and thresholds have 52 bits, which JavaScript's and Lua's floats hold exactly.
SCALE = 2**52
# Cards to a word of a mask. Thirty keeps a word a small, positive integer in every engine.
WORD_CARDS = 30

Numbers = int | tuple[int, ...]
Words = tuple[int, ...]


class Mechanism:
    """One player's state, and the rule that draws from it. State starts at zero."""

    below: Callable[[int], int]
    draw: Callable[..., int]
    next_number: Callable[..., int]

    def start(self) -> None:
        """Set up a new player."""

    def chance(self, hits: int, out_of: int) -> bool:
        """True with a chance of the first number over the second."""
        return self.below(out_of) < hits


def ones(word: int) -> int:
    """How many bits of a word are set."""
    return word.bit_count()


def place_of(bit: int) -> int:
    """Which power of two it is."""
    return ones(bit - 1)


def nth_zero(word: int, skip: int) -> int:
    """The lowest clear bit, as a power of two, after passing over `skip` of them."""
    for _ in range(skip):
        word |= word + 1
    return ~word & (word + 1)


@dataclass(frozen=True)
class Blueprint:
    """A mechanism with its constants. `bounds` has the greatest value of each word of state.

    With a `dial` or `inputs`, its `draw` takes one number, which is called the draw's setting.
    """

    kind: type[Mechanism]
    constants: Mapping[str, Numbers]
    bounds: Mapping[str, Numbers] = field(default_factory=dict)
    dial: Dial | None = None
    inputs: tuple[Input, ...] = ()

    @property
    def takes_setting(self) -> bool:
        return bool(self.dial or self.inputs)

    @property
    def deals(self) -> bool:
        """Whether there is a number behind each hit or miss, which `Stream.deal` gives."""
        return hasattr(self.kind, "next_number")

    @property
    def greatest(self) -> Words:
        return _flat(list(self.bounds.values()))

    @property
    def usual(self) -> Words:
        """The arguments of an ordinary draw."""
        return (self.dial.usual,) if self.dial else ()

    def build(self, words: Sequence[int] = ()) -> Mechanism:
        mechanism = self.kind()
        vars(mechanism).update(self.constants)
        self.restore(mechanism, words or [0] * len(self.greatest))
        return mechanism

    def restore(self, mechanism: Mechanism, words: Sequence[int]) -> None:
        rest = iter(words)
        for name, bound in self.bounds.items():
            value = next(rest) if isinstance(bound, int) else [next(rest) for _ in bound]
            setattr(mechanism, name, value)

    def words(self, mechanism: Mechanism) -> Words:
        return _flat([getattr(mechanism, name) for name in self.bounds])


def _flat(values: list[Any]) -> Words:
    return tuple(word for value in values for word in ([value] if type(value) is int else value))
