"""What a report is made of. Features build these; the renderers draw them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from oddsmith.advice import Doubt
from oddsmith.report.figures import Figure, Number, Percent

Record = Mapping[str, object]


@dataclass(frozen=True)
class Bar:
    """A cell that is drawn as a bar, from 0 (nothing) to 1 (the column's full width)."""

    share: float


# A bare int is a count, a bare Fraction or float is a Figure, and None is an empty cell.
Cell = str | Number | Percent | Figure | Bar | None


@dataclass(frozen=True)
class Text:
    """A paragraph. `warning` marks what the reader must not miss; `quiet` is small print."""

    words: str
    tone: Literal["plain", "warning", "quiet"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    title: str = ""


@dataclass(frozen=True)
class Verbatim:
    """Lines whose spacing matters, such as working or source code."""

    lines: str
    title: str = ""


@dataclass(frozen=True)
class Table:
    """The first column names the rows. A narrow terminal splits a wide table and repeats it.

    The short form of a report shows only the first `brief` rows, if that is set. `topic` says
    what a block is about, for a front door that picks among them.
    """

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    brief: int = 0
    topic: str = ""


@dataclass(frozen=True)
class Axis:
    """An axis whose values are text is a row of categories, in the order first given."""

    title: str
    percent: bool = False
    log: bool = False
    from_zero: bool = True  # for the y axis alone


@dataclass(frozen=True)
class Series:
    """Bars never join their points. A `step` holds each value up to the next point, as "at most"
    does, and a `step_before` holds it back to the last point, as "at least" does."""

    name: str
    points: Sequence[tuple[Number | str, Number]]
    mark: Literal["bar", "line", "step", "step_before", "point"] = "bar"


@dataclass(frozen=True)
class Band:
    """A shaded range behind the series: `(x, low, high)` at each x."""

    name: str
    spans: Sequence[tuple[Number | str, Number, Number]]


@dataclass(frozen=True)
class Guide:
    """A labelled straight line at one value of an axis."""

    name: str
    value: Number
    axis: Literal["x", "y"] = "y"


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    band: Band | None = None
    guides: Sequence[Guide] = ()
    topic: str = ""


@dataclass(frozen=True)
class HeatMap:
    """Coloured `(x, y, value)` cells. Text values get a colour each; numbers get a gradient,
    which runs both ways from `centre` when there is one."""

    title: str
    x: Axis
    y: Axis
    legend: Axis
    cells: Sequence[tuple[int | str, int | str, Number | str]]
    centre: Number | None = None


@dataclass(frozen=True)
class More:
    """Blocks for the whole report alone. The short form has `instead` in their place."""

    blocks: Sequence["Block"]
    instead: Sequence["Block"] = ()


Picture = Chart | HeatMap
Block = Text | Bullets | Verbatim | Table | Chart | HeatMap | More


@dataclass(frozen=True)
class Report:
    """One answer: a plain sentence, then the figures, then how they were reached.

    `results` gives the JSON entries, each with a `name`. In them an int is a count, a Fraction is
    exact and a float is not. `rows` gives the flat records of the CSV; without it they are the
    results, less their lists. Both are called only when wanted, since they can be long.

    `doubts` could change a figure, and stand beside the headline. `notes` are hints that could
    not, and go to stderr. A `failure` is the reason that a check did not pass. The terminal leaves
    charts out.
    """

    headline: str
    blocks: Sequence[Block]
    method: str
    results: Callable[[], Iterable[Record]]
    rows: Callable[[], Iterable[Record]] | None = None
    notes: Sequence[str] = ()
    failure: str = ""
    doubts: Sequence[Doubt] = ()

    @property
    def pictures(self) -> list[Picture]:
        return [block for block in self.blocks if isinstance(block, Picture)]
