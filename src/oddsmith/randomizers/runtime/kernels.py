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
from oddsmith.randomizers.threefry import ATTEMPT, PARITY, ROTATIONS

# The cells: the random number and later the outcome, the mark to draw again, and the state.
NUMBER, AGAIN, STATE = range(3)
_BUFFER_CELLS = 2048

inlined: Callable[[Any], Any] = njit(forceinline=True, error_model="numpy")
word: Any = np.uint32


@lru_cache(maxsize=64)
def compiled(randomizer: Randomizer, method: str) -> Callable[..., int]:
    """A kernel, as `batch.py` describes one, for the mechanism's `start` or `draw`."""
    blueprint = randomizer._workings.blueprint
    translation = Translation(blueprint, _CellSyntax(blueprint), [method])
    names: dict[str, Any] = {"below": below, "ones": ones, "nth_zero": nth_zero}
    for name, value in translation.constants.items():
        names[name] = value if isinstance(value, int) else np.array(value, np.int64)
    draw = "draw(cells, setting)" if blueprint.takes_setting else "draw(cells)"
    body = f"return {draw}" if method == "draw" else "start(cells); return 0"
    # This source is made of our own methods and of numbers: nothing in it comes from a user.
    exec(f"{translation}\ndef act(cells, setting): {body}", names)
    for name in [*translation.methods, "act"]:
        names[name] = inlined(names[name])
    return _kernel(names["act"], len(blueprint.greatest))


def _kernel(act: Any, words: int) -> Callable[..., int]:
    rows = STATE + words
    lanes = 1 << max(0, (_BUFFER_CELLS // rows).bit_length() - 1)
    new_cells, new_buffer = _stack_of(rows, types.int64), _stack_of(rows * lanes, types.int64)
    new_block = _stack_of(2 * lanes, types.uint32)

    def kernel(
        keys: Any, low: int, high: int, state: Any, settings: Any, outcomes: Any, again: Any
    ) -> int:
        cells, buffer, block, marked = new_cells(), new_buffer(), new_block(), 0
        shared, usual = len(settings) == 1, settings[0]
        for first in range(0, len(outcomes), lanes):
            count = min(lanes, len(outcomes) - first)
            for lane in range(count):
                player = np.uint64(first + lane)
                x0, x1 = threefry(keys[0, player], keys[1, player], word(low), word(high))
                block[lane], block[lanes + lane] = x0, x1
            # Results wait in a buffer: writing them at once makes the compiler give up on vectors.
            for lane in range(count):
                player = np.uint64(first + lane)
                cells[NUMBER] = np.int64(block[lanes + lane] % ATTEMPT) << 32 | block[lane]
                cells[AGAIN] = 0
                for row in range(words):
                    cells[STATE + row] = state[row, player]
                cells[NUMBER] = act(cells, usual if shared else settings[player])
                for row in range(rows):
                    buffer[row * lanes + lane] = cells[row]
            for row in range(words):
                for lane in range(count):
                    player, after = np.uint64(first + lane), buffer[(STATE + row) * lanes + lane]
                    before = np.int64(state[row, player])
                    state[row, player] = before if buffer[AGAIN * lanes + lane] else after
            for lane in range(count):
                outcomes[np.uint64(first + lane)] = buffer[NUMBER * lanes + lane]
                again[np.uint64(first + lane)] = buffer[AGAIN * lanes + lane]
                marked += buffer[AGAIN * lanes + lane]
        return marked

    made: Callable[..., int] = njit(nogil=True, error_model="numpy")(kernel)
    return made


def _stack_of(size: int, kind: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_data_type(kind), size)

    return intrinsic(lambda _: (types.CPointer(kind)(), emit))


def _count_ones(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(*arguments)


ones = intrinsic(lambda _, bits: (types.int64(types.int64), _count_ones))


@inlined
def threefry(key0: Any, key1: Any, x0: Any, x1: Any) -> Any:
    """As `threefry.threefry`, but kept to 32-bit words so that each rotation is one instruction."""
    key2 = word(key0 ^ key1 ^ word(PARITY))
    x0, x1 = mix(word(x0 + key0), word(x1 + key1), ROTATIONS[0], key1, key2 + 1)
    x0, x1 = mix(x0, x1, ROTATIONS[1], key2, key0 + 2)
    x0, x1 = mix(x0, x1, ROTATIONS[0], key0, key1 + 3)
    x0, x1 = mix(x0, x1, ROTATIONS[1], key1, key2 + 4)
    return mix(x0, x1, ROTATIONS[0], key2, key0 + 5)


@inlined
def mix(x0: Any, x1: Any, turns: Any, key0: Any, key1: Any) -> Any:
    for turn in turns:
        x0 = word(x0 + x1)
        x1 = word((word(x1 << word(turn)) | word(x1 >> word(32 - turn))) ^ x0)
    return word(x0 + word(key0)), word(x1 + word(key1))


@inlined
def below(cells: Any, bound: int) -> Any:
    # Only floats can be divided in vectors, and under 2**52 the quotient's floor is exact.
    bits, size = np.float64(cells[NUMBER]), np.float64(bound)
    run = np.floor(bits / size) * size
    cells[AGAIN] = run > SCALE - size
    return np.int64(bits - run)


@inlined
def nth_zero(dealt: int, skip: int) -> int:
    """A binary search by halves of the word."""
    free, place = ~dealt, 0
    for width in (16, 8, 4, 2, 1):
        count = ones(free >> place & (1 << width) - 1)
        beyond = skip >= count
        skip -= count if beyond else 0
        place += width if beyond else 0
    return 1 << place


class _CellSyntax(Syntax):
    """Python again, with each word of state in its cell."""

    comment = "#"
    end = close = ""
    truths = ("False", "True")
    branch = "if {}:"
    loop = "while {}:"
    count = "for {name} in range({stop}):"
    choice = "{yes} if {test} else {no}"
    operators: ClassVar = {}
    declared: ClassVar = {"int": "{} = {}", "bool": "{} = {}"}

    def __init__(self, blueprint: Blueprint) -> None:
        sizes = [1 if isinstance(bound, int) else len(bound) for bound in blueprint.bounds.values()]
        self.cells = dict(zip(blueprint.bounds, accumulate(sizes, initial=STATE), strict=False))

    def heading(self, method: Method) -> str:
        return f"def {self.call(method.name, method.parameters)}:"

    def call(self, method: str, arguments: list[str]) -> str:
        return self.function(method, ["cells", *arguments])

    def function(self, name: str, arguments: list[str]) -> str:
        return f"{name}({', '.join(arguments)})"

    def field(self, name: str, index: str | None) -> str:
        return f"cells[{self.cells[name]} + {index or 0}]"
