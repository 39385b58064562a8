"""Stops the exploring of a game that has grown past a limit, and guesses why it has."""

import sys
from enum import Enum

from oddsmith.errors import LimitError, OddsmithError
from oddsmith.limits import GROWING_BYTES, LONG_GAME_STATES, MOVES, STATES
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.states import Call

_LONG_GAME = 10_000  # moves
_STEADY_GROWTH = 5  # looks, each of which found the longest arguments yet
SIMULATE = (
    "If the game is just very large, estimate it with --simulate 10000 --policy random"
    " --rival random."
)
_SHRINK = (
    "It has too many states. Look for an argument that grows without end: return 1 + rule(...)"
    f" instead of counting in an argument, and leave out whatever no longer matters. {SIMULATE}"
)


class Gauge:
    def __init__(self) -> None:
        self._longest = self._growths = 0

    def refusal(self, newest: Call, states: int, moves: int, depth: int) -> OddsmithError | None:
        """`depth` is the fewest moves that lead from the start to the newest state."""
        size = sum(map(sys.getsizeof, newest.values))
        self._growths += size > self._longest
        self._longest = max(size, self._longest)
        amounts = {
            STATES: states,
            MOVES: moves,
            LONG_GAME_STATES: states * (depth > _LONG_GAME),
            GROWING_BYTES: size * (self._growths > _STEADY_GROWTH),
        }
        for limit, amount in amounts.items():
            if amount > limit.value:
                refusal = limit.spent("This game", _never_merged(newest) or _SHRINK)
                return mistake(str(refusal), newest, kind=LimitError)
        return None


def _equals_only_itself(kind: type) -> bool:
    return not any("__eq__" in vars(base) for base in kind.__mro__[:-1])


def _never_merged(call: Call) -> str:
    """What to say if an argument would make every state a new one."""
    for name, value in call.arguments.items():
        is_constant = value is None or callable(value) or isinstance(value, Enum)
        if _equals_only_itself(type(value)) and not is_constant:
            return (
                f"The argument {name} is an object that equals only itself, so no two states are"
                " ever merged. Use a tuple or a frozen dataclass."
            )
    return ""
