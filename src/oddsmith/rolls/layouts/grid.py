"""A sheet's table, and what can be asked of its cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from oddsmith.limits import FILE_DICE
from oddsmith.rolls.cells import Face, FaceReader, plain, read_count
from oddsmith.rolls.layouts.headings import Role, role_of
from oddsmith.rolls.reading import ColumnReading, Use
from oddsmith.sheets.tables import Row, Sheet

_CUT_THOUSANDS = re.compile(r"[1-9]\d? \d{3}")
_STRETCH, _STRETCHES = 200, 25
_CELLS_SHOWN, _LONGEST_SHOWN = 5, 40


@dataclass(frozen=True)
class Grid:
    """`header` is empty when the columns have no names."""

    sheet: Sheet
    reader: FaceReader
    titles: Sequence[Row]
    header: tuple[str, ...]
    body: Sequence[Row]
    skipped: Mapping[str, Sequence[Row]]  # by what they are
    continues: bool = False  # the body is only a part of a long file
    notes: tuple[str, ...] = ()  # how its cells were rewritten
    naturals: tuple[int, ...] = ()  # the columns that were rewritten as the faces rolled

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in self.body), default=0)

    def heading(self, column: int) -> str:
        return cell_at(self.header, column).rstrip(":")

    def role(self, column: int) -> Role | None:
        return Role.NATURAL if column in self.naturals else role_of(self.heading(column))

    def with_role(self, *roles: Role) -> list[int]:
        return sorted(column for role in roles for column in self._by_role.get(role, ()))

    @cached_property
    def _by_role(self) -> dict[Role | None, list[int]]:
        columns: dict[Role | None, list[int]] = {}
        for column in range(min(self.width, len(self.header))):
            columns.setdefault(self.role(column), []).append(column)
        return columns

    @cached_property
    def sample(self) -> Sequence[Row]:
        """The rows that are weighed: all of them, or stretches from all through a long table."""
        if len(self.body) <= _STRETCH * _STRETCHES:
            return self.body
        starts = range(0, len(self.body), len(self.body) // _STRETCHES)
        return [row for start in starts for row in self.body[start : start + _STRETCH]]

    @cached_property
    def column(self) -> Callable[[int], list[str]]:
        """A column's cells in the sample."""
        return cache(lambda column: [cell_at(row.cells, column) for row in self.sample])

    def carried(self, column: int) -> list[str]:
        """The same, where a name is written only beside the first of its rows."""
        return _filled_in(self.column(column))

    @cached_property
    def faces(self) -> Callable[[int], list[tuple[Face, ...]]]:
        """The faces in each of those cells."""
        return cache(lambda column: list(map(self.reader.faces, self.column(column))))

    def label(self, column: int) -> str:
        """A name that no other column has."""
        return self._labels[column]

    def names(self, column: int) -> list[str]:
        """All that an option may call the column. A heading outranks another column's number."""
        number = [str(column + 1)] * (str(column + 1) not in self.header)
        return [self.label(column), f"column {column + 1}", *number, self.heading(column)]

    def called(self, names: Iterable[str]) -> list[int]:
        found = (column for name in names for column in self._by_name.get(plain(name), ()))
        return list(dict.fromkeys(found))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for column in range(len(self._labels)):
            for name in filter(None, self.names(column)):
                columns.setdefault(plain(name), []).append(column)
        return columns

    @cached_property
    def _labels(self) -> list[str]:
        """Repeated headings are told apart by the names in the row above, or by their places."""
        headings = [self.heading(column) for column in range(max(self.width, len(self.header)))]
        above = self.titles[-1].cells if self.titles and len(self.titles[-1].filled) > 1 else ()
        groups = _filled_in([cell_at(above, column) for column in range(len(headings))])
        uses = Counter(map(plain, headings))
        names = [
            f"{group} {heading}".strip() if uses[plain(heading)] > 1 and heading else heading
            for group, heading in zip(groups, headings, strict=True)
        ]
        uses = Counter(map(plain, names))
        return [
            f"column {at}" if not name else name + f" (column {at})" * (uses[plain(name)] > 1)
            for at, name in enumerate(names, 1)
        ]

    def described(self, uses: Mapping[int, Use]) -> list[ColumnReading]:
        """Each column that holds anything, with its use and its first few cells."""
        columns = []
        for column in range(min(self.width, FILE_DICE.value)):
            cells = filter(None, (cell_at(row.cells, column) for row in self.sample))
            if first := tuple(cell[:_LONGEST_SHOWN] for cell in islice(cells, _CELLS_SHOWN)):
                use = uses.get(column, "ignored")
                columns.append(ColumnReading(column + 1, self.label(column), use, first))
        return columns

    @cached_property
    def holds_values(self) -> Callable[[int], bool]:
        """Whether faces or counts fill a column, allowing for many a `n/a` among them."""

        def holds(column: int) -> bool:
            cells = Counter(filter(None, self.column(column)))
            values = sum(times for cell, times in cells.items() if is_value(cell, self.reader))
            return 4 * values > cells.total()

        return cache(holds)


def _filled_in(cells: list[str]) -> list[str]:
    """Each empty cell takes the one before it."""
    last = ""
    return [last := cell or last for cell in cells]


def cell_at(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def is_value(cell: str, reader: FaceReader) -> bool:
    return bool(reader.faces(cell)) or read_count(cell) is not None


def is_data(row: Row, reader: FaceReader) -> bool:
    return any(is_value(cell, reader) for cell in row.cells)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these are 1, 2, 3 and so on, or the same from 0."""
    numbers = [read_count(cell) for cell in cells]
    return numbers in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def rejoined(cells: Sequence[str]) -> str:
    """The number whose thousands were taken for two cells, as in an unquoted `3,246`; else ""."""
    return "".join(cells) if _CUT_THOUSANDS.fullmatch(" ".join(cells)) else ""
