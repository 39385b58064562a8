"""Threefry for a row of players at once, as LLVM's vector instructions.

Each round waits for the one before it, so a single vector leaves most of a processor idle. A row is
several vectors wide, and their rounds overlap.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from oddsmith.randomizers.threefry import ATTEMPT, threefry

ROW = 32


def _emits(instruction: str) -> Callable[["Lanes", "Lanes | int"], "Lanes"]:
    def operate(self: "Lanes", other: "Lanes | int") -> "Lanes":
        right = other.value if isinstance(other, Lanes) else self.value.type([other] * ROW)
        return Lanes(self.builder, getattr(self.builder, instruction)(self.value, right))

    return operate


@dataclass
class Lanes:
    """A word for each player of a row. Arithmetic on it writes the instructions that will do it."""

    builder: Any
    value: Any

    __add__, __xor__ = _emits("add"), _emits("xor")
    __and__, __or__ = _emits("and_"), _emits("or_")
    __lshift__, __rshift__ = _emits("shl"), _emits("lshr")


def _emit_encrypt(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    buffer, low_at, high_at, *counter = arguments
    row = ir.VectorType(ir.IntType(32), ROW)
    places = [
        builder.bitcast(builder.gep(buffer, [at]), row.as_pointer()) for at in (low_at, high_at)
    ]
    keys = [builder.load(place, align=4) for place in places]
    firsts = [builder.insert_element(row(None), word, row.element(0)) for word in counter]
    counters = [builder.shuffle_vector(first, first, row(None)) for first in firsts]
    low, high = threefry(*(Lanes(builder, value) for value in [*keys, *counters]))
    for place, result in zip(places, (low, high & (ATTEMPT - 1)), strict=True):
        builder.store(result.value, place, align=4)


@intrinsic  # type: ignore[untyped-decorator]
def encrypt(_: Any, buffer: Any, low_at: Any, high_at: Any, low: Any, high: Any) -> Any:
    """Replace a row of keys, at two places in the buffer, by their 52-bit numbers for a counter."""
    return types.void(buffer, types.intp, types.intp, types.uint32, types.uint32), _emit_encrypt
