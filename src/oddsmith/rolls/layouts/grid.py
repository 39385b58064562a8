"""A sheet's table, and what can be asked of its cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from oddsmith.rolls.cells import FaceReader, read_count
from oddsmith.rolls.layouts.headings import Role, role_of
from oddsmith.sheets.tables import Row, Sheet

_CUT_THOUSANDS = re.compile(r"[1-9]\d? \d{3}")


@dataclass(frozen=True)
class Grid:
    """`header` is empty when the columns have no names."""

    sheet: Sheet
    reader: FaceReader
    titles: Sequence[Row]
    header: tuple[str, ...]
    body: Sequence[Row]
    skipped: Mapping[str, Sequence[Row]]  # by what they are
    continues: bool = False  # the body is only the start of a long file

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in self.body), default=0)

    def heading(self, column: int) -> str:
        return cell_at(self.header, column).rstrip(":")

    def role(self, column: int) -> Role | None:
        return role_of(self.heading(column))

    def with_role(self, *roles: Role) -> list[int]:
        return sorted(column for role in roles for column in self._by_role.get(role, ()))

    @cached_property
    def _by_role(self) -> dict[Role | None, list[int]]:
        columns: dict[Role | None, list[int]] = {}
        for column in range(min(self.width, len(self.header))):
            columns.setdefault(self.role(column), []).append(column)
        return columns

    def column(self, column: int) -> list[str]:
        return [cell_at(row.cells, column) for row in self.body]

    def label(self, column: int) -> str:
        return self.heading(column) or f"column {column + 1}"

    def holds_values(self, column: int) -> bool:
        """Whether faces or counts fill the column, allowing for many a `n/a` among them."""
        cells = [cell for cell in self.column(column) if cell]
        return 4 * sum(is_value(cell, self.reader) for cell in cells) > len(cells)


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
