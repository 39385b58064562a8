"""What a file holds about one die, as written, before it is matched with an honest die."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import TESTED_FACES
from oddsmith.report.words import count_of, listing
from oddsmith.rolls.cells import Face
from oddsmith.rolls.dice import Honest
from oddsmith.rolls.reading import Choice, ColumnReading

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PLACES_SHOWN = 5


class NoRollsError(OddsmithError):
    """Nothing here is a die's record, though another sheet may hold one."""


def some_of(names: Sequence[str], most: int = 6) -> str:
    """The names, or the first few and how many more."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return listing(names)


@dataclass
class Skipped:
    """Counts what was passed over, and remembers where the first few were."""

    count: int = 0
    places: list[str] = field(default_factory=list)

    def add(self, text: str, place: str, times: int = 1) -> None:
        self.add_all(text, [place], times)

    def add_all(self, text: str, places: Sequence[str], times: int) -> None:
        self.count += times
        for place in places[: PLACES_SHOWN - len(self.places)]:
            self.places.append(f"{place} ({quoted(text)})" if text else place)

    @property
    def where(self) -> str:
        more = f" and {self.count - len(self.places):,} more" * (self.count > len(self.places))
        return ", ".join(self.places) + more

    def sentence(self, noun: str, why: str) -> str:
        return f"Skipped {count_of(self.count, noun)} {why}: {self.where}."


class Entry:
    """Rolls in order, or a tally. `name` is empty where the file gives the die none."""

    def __init__(self, name: str, *, is_tally: bool = False, strict: bool = False) -> None:
        self.name = name
        self.is_tally = is_tally
        self.strict = strict  # nobody wrote these down, so an impossible value is no slip
        self.die: Honest | None = None  # where a log states it, or the number of counts does
        self.columns: list[str] = []  # every name of the columns that it was read from
        self.codes: dict[Face, int] = {}
        self.places: list[list[str]] = []  # by code, the first few
        self.tallied: list[int] = []  # by code, for a tally
        self.rolls = array("H")  # codes, in the order rolled
        self.skipped = Skipped()  # cells that hold no face

    @property
    def keys(self) -> list[str]:
        """What an option may call it."""
        return [self.name, *self.columns]

    def code(self, face: Face, place: str) -> int:
        if (code := self.codes.get(face)) is None:
            TESTED_FACES.check(len(self.codes) + 1, f"The value on {place}", "Are these rolls?")
            code = self.codes[face] = len(self.codes)
            self.places.append([])
            self.tallied.append(0)
        if place and len(self.places[code]) < PLACES_SHOWN:
            self.places[code].append(place)
        return code

    def add_roll(self, face: Face, place: str) -> None:
        self.rolls.append(self.code(face, place))

    def add_count(self, face: Face, count: int, place: str) -> None:
        self.tallied[self.code(face, place)] += count

    def order(self) -> "NDArray[np.uint16]":
        import numpy as np

        return np.frombuffer(self.rolls, np.uint16)

    @cached_property
    def seen(self) -> dict[Face, int]:
        """How often each written value came up, once all are in."""
        counts = self.tallied
        if not self.is_tally:
            import numpy as np

            order, step = self.order(), 1 << 20  # bincount widens what it is given eightfold
            parts = (order[start : start + step] for start in range(0, len(order), step))
            empty = np.zeros(len(self.codes), np.int64)
            counts = sum((np.bincount(p, minlength=len(empty)) for p in parts), empty).tolist()
        return dict(zip(self.codes, counts, strict=True))


@dataclass
class Found:
    """The dice found in one sheet or log, and how it was read.

    `skipped` says what was passed over that could be rolls, and `notes` what could not. `weight`
    is the log odds that the sheet is a record of dice at all.
    """

    entries: list[Entry]
    shape: str
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    columns: list[ColumnReading] = field(default_factory=list)
    title: str = ""
    weight: float = inf

    @property
    def rolls(self) -> int:
        return sum(len(entry.rolls) + sum(entry.tallied) for entry in self.entries)


class Proposal(NamedTuple):
    """A way to read a table as counts, and its log odds against the same numbers being rolls."""

    weight: float
    read: Callable[[], Found]
