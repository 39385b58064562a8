"""Which column of a log holds the player, the attempt, the result and each input."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError, unknown
from oddsmith.forecast.audit.headings import folded, is_known, names_input, rank_of
from oddsmith.report.words import listing
from oddsmith.sheets.splitting import Row
from oddsmith.sheets.tables import Sheet

_STARS = re.compile(r"([1-7])[-_ ]?(?:stars?|[★☆⭐*])?", re.IGNORECASE)
_TITLE_ROWS = 30
_ROWS_SAMPLED = 1000
NONE = "none"


@dataclass(frozen=True)
class ColumnNames:
    """The headings that the user gave. A player may be named by several columns together."""

    player: tuple[str, ...] = ()
    attempt: str | None = None
    time: str | None = None
    result: str | None = None
    inputs: Mapping[str, str] = field(default_factory=dict)
    only: Mapping[str, str] = field(default_factory=dict)


class Expected(NamedTuple):
    """What a design leads one to look for. `is_result` says whether it could give a word."""

    inputs: Sequence[str]
    is_result: Callable[[str], bool]
    has_cards: bool
    has_featured: bool
    has_nothing: bool


@dataclass
class LogLayout:
    """`only` has the word that a draw's row must hold in a column. `streams` are the headings,
    passed over, of what may keep its own luck. `blank` is what an empty result means."""

    sheet: Sheet
    header: Row | None
    rows: Sequence[Row]
    result: int
    player: list[int] = field(default_factory=list)
    attempt: int | None = None
    time: int | None = None
    inputs: dict[str, int] = field(default_factory=dict)
    featured: int | None = None
    only: dict[int, str] = field(default_factory=dict)
    streams: list[str] = field(default_factory=list)
    blank: Literal["a mistake", "nothing", "no draw"] = "a mistake"
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def used(self) -> list[int]:
        others = [at for at in (self.attempt, self.time, self.featured) if at is not None]
        return [self.result, *self.player, *others, *self.inputs.values(), *self.only]

    def heading(self, at: int) -> str:
        return self.header.cells[at] if self.header else f"column {at + 1}"


def stars_of(word: str) -> int:
    """5 from `5`, `5-star` or `5★`, and 0 from what is no such rarity."""
    return int(found[1]) if (found := _STARS.fullmatch(word)) else 0


def find_layout(
    sheets: Sequence[Sheet], name: str, named: ColumnNames, expected: Expected
) -> LogLayout:
    is_result = expected.is_result
    filled = [sheet for sheet in sheets if sheet.rows]
    if not filled:
        raise OddsmithError(f"{name} is empty. A log has a row for each draw.")
    headed = [
        (sheet, at)
        for sheet in filled
        if (at := _header_place(sheet, named, is_result)) is not None
    ]
    sheet, at = headed[0] if headed else (filled[0], None)
    if at is None:
        layout = _without_header(sheet, name, is_result)
        for option in ("inputs", "only"):
            if getattr(named, option):
                problem = f"{name} has no headings, so {Option(option)} cannot name a column."
                raise OddsmithError(problem, option=option)
    else:
        layout = _ColumnFinder(sheet, at, name).layout(named, expected)
    if others := [other.name for other in filled if other is not sheet]:
        layout.doubts.append(
            Doubt(f"Only the sheet {sheet.name} was read, and not {listing(others)}.")
        )
    return layout


def _header_place(sheet: Sheet, named: ColumnNames, is_result: Callable[[str], bool]) -> int | None:
    """The row with the most known headings, or else the first full row if it holds no result."""
    typed = *named.player, named.attempt, named.time, named.result, *named.inputs.values()
    given = {folded(name) for name in (*typed, *named.only) if name}
    opening = sheet.rows[:_TITLE_ROWS]
    width = sorted(len(row.cells) for row in opening)[len(opening) // 2]
    wide = [at for at, row in enumerate(opening) if len(row.filled) >= min(2, width)]
    if not wide:
        return None

    def score(at: int) -> int:
        if at != wide[0] and _is_among_draws(opening, at, is_result):
            return 0
        return len({cell for cell in opening[at].filled if folded(cell) in given or is_known(cell)})

    best = max(wide, key=score)
    if score(best) > 1 or (
        score(best)
        and opening[best].cells not in {r.cells for r in opening[best + 1 :]}
        and best == wide[0]
        and not _has_numbers(opening[best])
    ):
        return best
    first = opening[wide[0]]
    return None if _has_numbers(first) or any(map(is_result, first.filled)) else wide[0]


def _is_among_draws(rows: Sequence[Row], at: int, is_result: Callable[[str], bool]) -> bool:
    """`shot, hit` could be headings, but not if it comes again, or just below another result."""
    cells, above = rows[at].cells, rows[at - 1].cells
    places = [k for k, cell in enumerate(cells) if cell and is_result(cell)]
    follows = len(above) == len(cells) and any(above[k] and is_result(above[k]) for k in places)
    return follows or (bool(places) and cells in {row.cells for row in rows[at + 1 :]})


def _has_numbers(row: Row) -> bool:
    return any(cell.isdecimal() for cell in row.cells)


def _without_header(sheet: Sheet, name: str, is_result: Callable[[str], bool]) -> LogLayout:
    width = max(len(row.cells) for row in sheet.rows)
    if width > 3 or not is_result(sheet.rows[0].cells[-1]):
        raise OddsmithError(
            f"{name} has no headings. Start it with a row that names its columns, such as"
            " player,attempt,result, and give each draw a row."
        )
    layout = LogLayout(
        sheet, None, sheet.rows, width - 1, [0] * (width > 1), 1 if width == 3 else None
    )
    if width > 1:
        roles = ["player", "attempt", "result"] if width == 3 else ["player", "result"]
        layout.doubts.append(Doubt(f"With no headings, the columns were read as {listing(roles)}."))
    return layout


class _ColumnFinder:
    def __init__(self, sheet: Sheet, header_at: int, name: str) -> None:
        self.sheet, self.name = sheet, name
        self.header, self.rows = sheet.rows[header_at], sheet.rows[header_at + 1 :]
        self.sample = self.rows[:_ROWS_SAMPLED]
        self.free = {at: cell for at, cell in enumerate(self.header.cells) if cell}

    def layout(self, named: ColumnNames, expected: Expected) -> LogLayout:
        """The columns that the user named are taken first."""
        result = self._named(named.result, "result")
        player = [at for one in named.player if (at := self._named(one, "player")) is not None]
        attempt, time = self._named(named.attempt, "attempt"), self._named(named.time, "time")
        only = self._only(named.only)
        inputs = self._inputs(named.inputs, expected.inputs)
        featured = None
        if expected.has_featured and (result is not None or self._like("result")):
            featured = self._first(self._like("featured"))
        if result is None:
            result = self._result(expected)
        if not named.player and (found := self._first(self._players())) is not None:
            player = [found]
        if not (named.attempt or named.time):
            attempt = self._first(self._counts("attempt"))
        if not named.time:
            time = self._first(self._like("time"))
        time = time if attempt is None else None
        layout = LogLayout(
            self.sheet,
            self.header,
            self.rows,
            result,
            player,
            attempt,
            time,
            inputs,
            featured,
            only,
        )
        layout.streams = [self.free[at] for at in self._like("stream")]
        if self._blanks_are_events(result, expected):
            layout.blank = "no draw"
        elif expected.has_nothing:
            layout.blank = "nothing"
        if unused := list(self.free.values()):
            layout.doubts.append(
                Doubt(
                    f"The audit passes over {listing(unused)}. If one keeps luck of its own, as a"
                    f" weapon or a banner may, add it to the player's with {Option('player')}."
                )
            )
        return layout

    def _blanks_are_events(self, result: int, expected: Expected) -> bool:
        """Whether the rows with no result are of other kinds of event than those with one."""
        if not (events := self._like("event")):
            return (
                self.sheet.separator is None
                and self.sheet.unit == "line"
                and not expected.has_nothing
            )
        kinds = {
            (row.cells[events[0] :][:1], any(row.cells[result : result + 1])) for row in self.sample
        }
        return 1 < len(kinds) == len({kind for kind, _ in kinds})

    def _only(self, words: Mapping[str, str]) -> dict[int, str]:
        places = ((self._named(heading, "only"), word) for heading, word in words.items())
        only = {at: word for at, word in places if at is not None}
        wanted = (r for r in self.sample if all(r.cells[k : k + 1] == (only[k],) for k in only))
        self.sample = tuple(wanted) or self.sample
        return only

    def _inputs(self, headings: Mapping[str, str], taken: Sequence[str]) -> dict[str, int]:
        for name in headings:
            if name not in taken:
                raise unknown("input", name, taken, "the design", "inputs")
        places = {name: self._named(heading, "inputs") for name, heading in headings.items()}
        for name in (name for name in taken if name not in places):
            alike = [at for at, cell in self.free.items() if names_input(cell, name)]
            alike += self._like(name)
            is_number = name in ("rate", "target")  # a target may also be a goblin
            places[name] = self._first(
                at for at in alike if not is_number or self._share(at, _is_number) > 0.5
            )
        return {name: at for name, at in places.items() if at is not None}

    def _players(self) -> list[int]:
        """With no player, a log of many games has a history for each."""
        return self._like("player") or self._like("game")

    def _counts(self, role: str) -> list[int]:
        return [at for at in self._like(role) if self._share(at, _is_count) > 0.5]

    def _named(self, heading: str | None, option: str) -> int | None:
        if heading is None:
            return None
        found = self._first(at for at, cell in self.free.items() if folded(cell) == folded(heading))
        if found is None and (heading.casefold() != NONE or option in ("result", "only")):
            raise unknown("column", heading, self.free.values(), self.name, option)
        return found

    def _like(self, role: str) -> list[int]:
        """The free columns whose headings suit a role, the surest first."""
        ranks = ((rank_of(cell, role), at) for at, cell in self.free.items())
        return [at for _, at in sorted((rank, at) for rank, at in ranks if rank is not None)]

    def _first(self, places: Iterable[int]) -> int | None:
        if (at := next(iter(places), None)) is not None:
            del self.free[at]
        return at

    def _cells(self, at: int) -> list[str]:
        return [cell for row in self.sample for cell in row.cells[at : at + 1] if cell]

    def _share(self, at: int, suits: Callable[[str], object]) -> float:
        cells = self._cells(at)
        return sum(bool(suits(cell)) for cell in cells) / max(1, len(cells))

    def _cards(self) -> list[int]:
        """A `roll` that mostly rises counts the draws, and is not what they dealt."""
        return [at for at in self._counts("card") if not _mostly_rises(self._cells(at))]

    def _result(self, expected: Expected) -> int:
        is_result = expected.is_result
        headed = self._like("result") + (self._cards() if expected.has_cards else [])
        others = self._like("attempt") + self._players()[:1] + self._like("time")
        unheaded = [at for at in self.free if at not in others] or list(self.free)
        fitting = [at for at in headed or unheaded if self._share(at, is_result) > 0.9]
        # Where only the words for a hit are known, most of the right column's cells are not.
        fitting = fitting or [at for at in headed if self._share(at, is_result)]
        starred = [at for at in self._like("rarity") if self._share(at, stars_of) > 0.9]
        choices = fitting or starred or headed or unheaded
        if len(choices) == 1:
            del self.free[choices[0]]
            return choices[0]
        raise OddsmithError(
            f"Say which column of {self.name} holds each draw's result."
            if choices
            else f"{self.name} has no column for each draw's result. Add one.",
            option="result",
            alternatives=[
                Alternative(self.free[at], (Option("result", self.free[at]),)) for at in choices
            ],
        )


def _is_count(cell: str) -> bool:
    return bool(re.fullmatch(r"#?\d[\d,]*(\.0+)?", cell))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d.,/]+ ?%?", cell))


def _mostly_rises(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 20]
    return 4 * sum(a > b for a, b in pairwise(numbers)) < len(numbers)
