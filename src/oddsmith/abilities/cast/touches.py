"""`shove()` and `swap()`: what an ability can do to a rival.

Each is a fork with one branch, so that it keeps its place among the ability's rolls.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from oddsmith.abilities.cast.ability import purse_in_use
from oddsmith.abilities.model.base_roll import FURTHEST
from oddsmith.errors import OddsmithError, quoted
from oddsmith.rules.verbs import choose_as


class Shove(NamedTuple):
    rival: int
    spaces: int

    def __str__(self) -> str:
        return f"shove({self.rival}, {self.spaces})"


class Swap(NamedTuple):
    rival: int

    def __str__(self) -> str:
        return f"swap({self.rival})"


def shove(rival: int, spaces: int) -> None:
    """Move `rivals[rival]` now: back if `spaces` is negative, as far as the start, or on, as far
    as one short of the finish. The space where it stops has no effect."""
    purse_in_use("shove")
    how_far = _whole(spaces, "shove() moves a rival a whole number of spaces")
    choose_as("shove", (Shove(_rival(rival, "shove"), how_far),))


def swap(rival: int) -> None:
    """Change places with `rivals[rival]` now. The move is then made from the new place."""
    purse_in_use("swap")
    choose_as("swap", (Swap(_rival(rival, "swap")),))


def _rival(rival: object, verb: str) -> int:
    return _whole(rival, f"{verb}() takes a rival's place in rivals, such as 0")


def _whole(number: Any, wanted: str) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        if number == (whole := int(number)) and abs(whole) < FURTHEST:
            return whole
    raise OddsmithError(f"{wanted}, not {quoted(number)}.")
