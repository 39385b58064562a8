"""Which column of a log holds the player, the attempt, the result and each input."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from oddsmith.advice import Alternative, Doubt, Option
from oddsmith.errors import OddsmithError, unknown
from oddsmith.report.words import listing
from oddsmith.sheets.splitting import Row
from oddsmith.sheets.tables import Sheet

# The usual headings for each role, the surest first.
_HEADINGS = {
    "player": "player user account uid character char hero unit attacker who name device",
    "attempt": "attempt try draw pull seq sequence wish shot attack roll"
    " n index number no step turn",
    "time": "time timestamp ts datetime date when created createdat eventtime",
    "result": "result outcome hit crit critical success proc won win drop item tier rarity piece"
    " card reward prize loot value",
    "rate": "rate chance shown probability odds",
    "target": "target needed need",
}
_AROUND = {"id", "is", "was", "number", "num", "no", "nr", "index", "idx", "name", "count", "utc"}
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


@dataclass
class LogLayout:
    sheet: Sheet
    header: Row | None
    rows: Sequence[Row]
    result: int
    player: list[int] = field(default_factory=list)
    attempt: int | None = None
    time: int | None = None
    inputs: dict[str, int] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def used(self) -> list[int]:
        order = [at for at in (self.attempt, self.time) if at is not None]
        return [self.result, *self.player, *order, *self.inputs.values()]

    def heading(self, at: int) -> str:
        return self.header.cells[at] if self.header else f"column {at + 1}"


def find_layout(
    sheets: Sequence[Sheet],
    name: str,
    named: ColumnNames,
    inputs: Sequence[str],
    is_result: Callable[[str], bool],
) -> LogLayout:
    """`is_result` says whether a word is one that the design could give."""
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
    else:
        layout = _ColumnFinder(sheet, at, name).layout(named, inputs, is_result)
    if others := [other.name for other in filled if other is not sheet]:
        layout.doubts.append(
            Doubt(f"Only the sheet {sheet.name} was read, and not {listing(others)}.")
        )
    return layout


def _header_place(sheet: Sheet, named: ColumnNames, is_result: Callable[[str], bool]) -> int | None:
    """The row with the most known headings, or else the first full row if it holds no result."""
    given = {
        _folded(name) for name in (*named.player, named.attempt, named.time, named.result) if name
    }
    known = given.union(*map(str.split, _HEADINGS.values()))
    opening = sheet.rows[:_TITLE_ROWS]
    width = sorted(len(row.cells) for row in opening)[len(opening) // 2]
    wide = [at for at, row in enumerate(opening) if len(row.filled) >= min(2, width)]
    if not wide:
        return None

    def score(at: int) -> int:
        return len({cell for cell in opening[at].filled if {_folded(cell), _core(cell)} & known})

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
        self.free = {at: cell for at, cell in enumerate(self.header.cells) if cell}

    def layout(
        self, named: ColumnNames, inputs: Sequence[str], is_result: Callable[[str], bool]
    ) -> LogLayout:
        result = self._named(named.result, "result")
        player = [at for one in named.player if (at := self._named(one, "player")) is not None]
        attempt, time = self._named(named.attempt, "attempt"), self._named(named.time, "time")
        given = {
            name: at
            for name in inputs
            if (at := self._first(self._like(name, [_folded(name)]))) is not None
        }
        if not named.player and (found := self._first(self._like("player"))) is not None:
            player = [found]
        if result is None:
            result = self._result(is_result)
        if not (named.attempt or named.time):
            attempt = self._first(
                at for at in self._like("attempt") if self._share(at, _is_count) > 0.5
            )
        if not named.time:
            time = self._first(self._like("time"))
        layout = LogLayout(
            self.sheet,
            self.header,
            self.rows,
            result,
            player,
            attempt,
            time if attempt is None else None,
            given,
        )
        if unused := list(self.free.values()):
            layout.doubts.append(
                Doubt(
                    f"The audit passes over {listing(unused)}. If a column tells one stream of luck"
                    f" from another, name it with the player's, using {Option('player')}."
                )
            )
        return layout

    def _named(self, heading: str | None, option: str) -> int | None:
        if heading is None:
            return None
        found = self._first(
            at for at, cell in self.free.items() if _folded(cell) == _folded(heading)
        )
        if found is None and (heading.casefold() != NONE or option == "result"):
            raise unknown("column", heading, self.free.values(), self.name, option)
        return found

    def _like(self, role: str, first: Sequence[str] = ()) -> list[int]:
        """The free columns whose headings suit a role, the surest first."""
        words = [*first, *_HEADINGS.get(role, "").split()]
        ranks = {
            at: min(words.index(form) for form in forms)
            for at, cell in self.free.items()
            if (forms := {_folded(cell), _core(cell)}.intersection(words))
        }
        return sorted(ranks, key=ranks.__getitem__)

    def _first(self, places: Iterable[int]) -> int | None:
        if (at := next(iter(places), None)) is not None:
            del self.free[at]
        return at

    def _share(self, at: int, suits: Callable[[str], bool]) -> float:
        cells = [row.cells[at] for row in self.rows[:_ROWS_SAMPLED] if at < len(row.cells)]
        return sum(map(suits, cells)) / max(1, len(cells))

    def _result(self, is_result: Callable[[str], bool]) -> int:
        headed = self._like("result")
        unheaded = [at for at in self.free if at not in self._like("attempt")] or list(self.free)
        fitting = [at for at in headed or unheaded if self._share(at, is_result) > 0.9]
        # Where only the words for a hit are known, most of the right column's cells are not.
        fitting = fitting or [at for at in headed if self._share(at, is_result)]
        choices = fitting or headed or unheaded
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


def _folded(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold() or ("no" if heading == "#" else heading)


def _core(heading: str) -> str:
    """`player` from `PlayerID`, and `crit` from `is_crit`."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)
    return "".join(word for word in map(str.casefold, words) if word not in _AROUND)
