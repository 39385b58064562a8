"""What reading gives: each die's tally, how each table was read, and the readings that lost."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from oddsmith.advice import Alternative, Doubt
from oddsmith.dice import Die

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Use = Literal["rolls", "counts", "faces", "by", "ignored"]

# How far one reading leads another, as the natural log of the odds.
PLAUSIBLE = 3.0  # within 20 to 1, the loser is a reading that the verdict must survive
REMOTE = 7.0  # within 1,000 to 1, it is mentioned if it would change the verdict


@dataclass(frozen=True)
class Tally:
    """One physical die's record. `counts` follows the order of `die.weights`; `order`, where it
    is known, gives each roll in turn as an index into `counts`. `slips` counts what was written
    among the rolls and is no face, and `slip_places` says where."""

    name: str
    die: Die
    die_name: str
    counts: tuple[int, ...]
    order: "NDArray[np.uint16] | None" = field(default=None, compare=False, repr=False)
    slips: int = 0
    slip_places: str = ""

    @property
    def record(self) -> tuple[str, tuple[int, ...]]:
        """All that a test of it depends on."""
        return self.die_name, self.counts


@dataclass(frozen=True)
class ColumnReading:
    """`name` is the heading, made unique, and picks the column in any option."""

    number: int
    name: str
    role: Use
    values: tuple[str, ...]
    die: str = ""


@dataclass(frozen=True)
class TableReading:
    """How one sheet or log was read. A log has no columns."""

    file: str
    sheet: str
    layout: str
    columns: tuple[ColumnReading, ...]
    dice: tuple[str, ...]  # the names of its results


@dataclass(frozen=True)
class Choice:
    """A question that the input leaves open, with the answer taken and the one that it led.

    With no `other`, the rival is that these are no die's rolls. `hides_die` is whether the other
    answer has a die that the one taken does not test by itself.
    """

    question: str
    taken: Alternative
    other: Alternative | None
    lead: float
    hides_die: bool = False


@dataclass(frozen=True)
class Rival:
    """The other answer to a choice: it has the tallies `instead` in the place of `replaced`."""

    choice: Choice
    replaced: tuple[Tally, ...]
    instead: tuple[Tally, ...]


@dataclass(frozen=True)
class Reading:
    """The dice found. `unread` are the doubts about parts of the input that may hold more dice,
    and `ignored` the names of the sheets and dice that were left out on request."""

    tallies: tuple[Tally, ...]
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    rivals: tuple[Rival, ...] = ()
    tables: tuple[TableReading, ...] = ()
    unread: tuple[Doubt, ...] = ()
    ignored: tuple[str, ...] = ()

    def __add__(self, other: "Reading") -> "Reading":
        return Reading(
            self.tallies + other.tallies,
            tuple(dict.fromkeys(self.notes + other.notes)),
            self.doubts + other.doubts,
            self.rivals + other.rivals,
            self.tables + other.tables,
            self.unread + other.unread,
            self.ignored + other.ignored,
        )
