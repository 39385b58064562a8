"""A mechanism compiled by Numba, to draw for many players at once.

One player's random number and state are copied into a few cells on the stack, which the compiler
turns into registers. The helpers here never branch, so it can then draw for several players with
each vector instruction. A mechanism's constants are compiled in too, which is why a kernel is kept
for the life of the process and not cached on disk.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.exports.translation import Method, Syntax, Translation
from oddsmith.randomizers.mechanism import SCALE, Blueprint
from oddsmith.randomizers.runtime.vectors import ROW, encrypt
from oddsmith.randomizers.threefry import ATTEMPT

# The cells: the random number's two words, the first of which later holds the outcome; the mark
# to draw again; and the state.
LOW, HIGH, AGAIN, STATE = range(4)
_BUFFER_CELLS = 2048
# With every constant below this, a product of two fits in 32 bits, which suits vectors.
_SMALL = 2**15

inlined: Callable[[Any], Any] = njit(forceinline=True, error_model="numpy")
word: Any = np.uint32
narrow: Any = np.int32


@lru_cache(maxsize=64)
def compiled(randomizer: Randomizer, method: str, usual: bool) -> Callable[..., int]:
    """A kernel, as `batch.py` describes one, for the mechanism's `start` or `draw`.

    One for `usual` draws has their setting compiled in.
    """
    blueprint = randomizer._workings.blueprint
    translation = Translation(blueprint, _CellSyntax(blueprint), [method])
    numbers = [*blueprint.constants.values(), *blueprint.usual]
    small = all(np.max(np.abs(value)) < _SMALL for value in numbers)
    whole: Any = narrow if small else np.int64
    names: dict[str, Any] = {
        "whole": whole,
        "ones": ones,
        "nth_zero": nth_zero,
        "place_of": place_of,
    }
    names["below"] = below_small if small else below
    for name, value in translation.constants.items():
        names[name] = whole(value) if isinstance(value, int) else np.array(value, whole)
    setting = blueprint.usual[0] if usual and blueprint.usual else "setting"
    draw = f"draw(cells, whole({setting}))" if blueprint.takes_setting else "draw(cells)"
    body = f"return {draw}" if method == "draw" else "start(cells); return 0"
    # This source is made of our own methods and of numbers: nothing in it comes from a user.
    exec(f"{translation}\ndef act(cells, setting): {body}", names)
    for name in [*translation.methods, "act"]:
        names[name] = inlined(names[name])
    return _kernel(names["act"], len(blueprint.greatest))


def _kernel(act: Any, words: int) -> Callable[..., int]:
    """Every word of state is below 2**31, so a cell is 32 bits whatever the mechanism works in."""
    rows = STATE + words
    lanes = 1 << max(0, (_BUFFER_CELLS // rows).bit_length() - 1)
    span = max(lanes, ROW)
    new_cells, new_buffer, new_bits = map(_stack_of, (rows, rows * lanes, 2 * span))

    def kernel(
        keys: Any, low: int, high: int, state: Any, settings: Any, outcomes: Any, again: Any
    ) -> int:
        cells, buffer, bits, marked = new_cells(), new_buffer(), new_bits(), 0
        shared, usual = len(settings) == 1, settings[0]
        for first in range(0, len(outcomes), lanes):
            count = min(lanes, len(outcomes) - first)
            for lane in range(count):
                player = np.uint64(first + lane)
                bits[lane], bits[span + lane] = keys[0, player], keys[1, player]
            for lane in range(0, count, ROW):
                encrypt(bits, lane, span + lane, low, high)
            # Results wait in a buffer: writing them at once makes the compiler give up on vectors.
            any_again = narrow(0)
            for lane in range(count):
                player = np.uint64(first + lane)
                cells[LOW], cells[HIGH] = bits[lane], bits[span + lane]
                cells[AGAIN] = 0
                for row in range(words):
                    cells[STATE + row] = state[row, player]
                cells[LOW] = act(cells, usual if shared else settings[player])
                any_again = narrow(any_again | cells[AGAIN])
                for row in range(rows):
                    buffer[row * lanes + lane] = cells[row]
            if any_again:
                marked += put_back(buffer, lanes, state[:, first : first + count], again[first:])
            for row in range(words):
                for lane in range(count):
                    state[row, np.uint64(first + lane)] = buffer[(STATE + row) * lanes + lane]
            for lane in range(count):
                outcomes[np.uint64(first + lane)] = buffer[LOW * lanes + lane]
        return marked

    made: Callable[..., int] = njit(nogil=True, error_model="numpy")(kernel)
    return made


@inlined
def put_back(buffer: Any, lanes: int, state: Any, again: Any) -> int:
    """Mark the players whose number is thrown away, and give them the state that they had."""
    marked = 0
    for lane in range(state.shape[1]):
        if buffer[AGAIN * lanes + lane]:
            again[lane], marked = True, marked + 1
            for row in range(len(state)):
                buffer[(STATE + row) * lanes + lane] = state[row, lane]
    return marked


def _stack_of(size: int) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_data_type(types.int32), size)

    return intrinsic(lambda _: (types.CPointer(types.int32)(), emit))


def _count_ones(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(*arguments)


ones = intrinsic(lambda _, bits: (types.int32(types.int32), _count_ones))


@inlined
def remainder(cells: Any, size: float) -> Any:
    # Only floats can be divided in vectors, and under 2**52 the quotient's floor is exact. Without
    # AVX-512, only signed 32-bit numbers become floats in vectors.
    low = np.float64(narrow(cells[LOW] ^ narrow(-(2**31)))) + 2.0**31
    bits = np.float64(cells[HIGH]) * 2.0**32 + low
    return bits - np.floor(bits / size) * size, bits


@inlined
def below(cells: Any, bound: int) -> Any:
    number, bits = remainder(cells, np.float64(bound))
    cells[AGAIN] = bits - number > SCALE - bound
    return np.int64(number)


@inlined
def below_small(cells: Any, bound: int) -> Any:
    """The last run of numbers can be incomplete only where the bits are nearly all ones."""
    number = narrow(remainder(cells, np.float64(narrow(bound)))[0])
    # As a word, number - bound is 2**32 less the numbers from this one to the end of its run.
    cells[AGAIN] = (cells[HIGH] == ATTEMPT - 1) & (word(cells[LOW]) > word(number - bound))
    return number


@inlined
def place_of(bit: int) -> Any:
    """A power of two's logarithm is the exponent of its float."""
    return narrow((np.float32(narrow(bit)).view(np.int32) >> 23) - 127)


@inlined
def nth_zero(dealt: int, skip: int) -> Any:
    """A binary search by halves of the word, with the clear bits of each part counted first."""
    free, place, left = word(~dealt), word(0), narrow(skip)
    in2 = word(free - word(free >> word(1) & word(0x55555555)))
    in4 = word((in2 & word(0x33333333)) + (in2 >> word(2) & word(0x33333333)))
    in8 = word(word(in4 + (in4 >> word(4))) & word(0x0F0F0F0F))
    in16 = word(in8 + (in8 >> word(8)))
    place, left = pass_over(in16, 16, place, left)
    place, left = pass_over(in8, 8, place, left)
    place, left = pass_over(in4, 4, place, left)
    place, left = pass_over(in2, 2, place, left)
    place, left = pass_over(free, 1, place, left)
    return narrow(word(1) << word(place & word(31)))


@inlined
def pass_over(counts: Any, width: int, place: Any, left: Any) -> Any:
    count = narrow(word(counts >> word(place & word(31))) & word(2 * width - 1))
    beyond = narrow(narrow(count - left - 1) >> 31)  # all ones, or none
    return word(place | word(beyond & width)), narrow(left - (beyond & count))


class _CellSyntax(Syntax):
    """Python again, with each word of state in its cell."""

    comment = "#"
    end = close = ""
    truths = ("False", "True")
    branch = "if {}:"
    loop = "while {}:"
    count = "for {name} in range({stop}):"
    choice = "whole({yes}) if {test} else whole({no})"
    # Numba would widen the result of any arithmetic to 64 bits.
    operators: ClassVar = {sign: f"whole({{}} {sign} {{}})" for sign in ("+", "-", "*", "//", "%")}
    declared: ClassVar = {"int": "{} = whole({})", "bool": "{} = {}"}

    def __init__(self, blueprint: Blueprint) -> None:
        sizes = [1 if isinstance(bound, int) else len(bound) for bound in blueprint.bounds.values()]
        self.cells = dict(zip(blueprint.bounds, accumulate(sizes, initial=STATE), strict=False))

    def heading(self, method: Method) -> str:
        return f"def {self.call(method.name, method.parameters)}:"

    def call(self, method: str, arguments: list[str]) -> str:
        return self.function(method, ["cells", *arguments])

    def function(self, name: str, arguments: list[str]) -> str:
        return f"{name}({', '.join(arguments)})"

    def place_of(self, bit: str) -> str:
        return f"place_of({bit})"

    def added(self, target: str, sign: str, value: str) -> str:
        return f"{target} = whole({target} {sign} ({value}))"

    def field(self, name: str, index: str | None) -> str:
        return f"cells[{self.cells[name]} + {index or 0}]"
