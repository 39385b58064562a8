"""What every reader of a chat log fills in."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from oddsmith.rolls.entries import Skipped

MERGED = "that compound or penetrate, since the faces rolled are not shown"
TOTAL_ONLY = "whose total is shown without the faces rolled"
UNREADABLE = "that could not be read"
NOBODY = "Unknown"


class Throw(NamedTuple):
    """One physical die, thrown once."""

    player: str
    die: str
    face: int
    place: str


class Log:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.throws: list[Throw] = []
        self.skipped: dict[str, Skipped] = defaultdict(Skipped)  # by the reason

    def add(self, player: str, die: str, face: object, place: str) -> None:
        if isinstance(face, int):
            self.throws.append(Throw(player or NOBODY, die, face, place))
        else:
            self.skip(UNREADABLE, place)

    def skip(self, why: str, place: str) -> None:
        self.skipped[why].add("", place)


def die_of(sides: object) -> str | None:
    """`d20`, from a log's 20 or "20"."""
    text = str(sides)
    return f"d{int(text)}" if text.isdecimal() and len(text) < 9 else None


def objects_in(tree: object, but: tuple[str, ...] = ()) -> Iterator[dict[str, Any]]:
    """Every JSON object in the tree, in order, leaving out what lies under the keys in `but`."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            yield node
            waiting += reversed([value for key, value in node.items() if key not in but])
        elif isinstance(node, list):
            waiting += reversed(node)
