"""One figure across a sweep: a table and a line for one parameter, a grid and a map for two."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from oddsmith.inputs.sweeps import SweepGrid, setting_text
from oddsmith.report.figures import Figure, Number, Percent
from oddsmith.report.model import Axis, Block, Cell, Chart, Guide, HeatMap, Picture, Series, Table

# For each thing measured, its figure at each of the grid's combinations, in order.
Columns = Mapping[str, Sequence[Number | None]]

_BRIEF_ROWS = 24


def sweep_blocks(grid: SweepGrid, axis: Axis, columns: Columns, places: int = 2) -> list[Block]:
    """`axis` says what the figure is, and whether it is a chance."""
    return [*sweep_tables(grid, axis, columns, places), *sweep_pictures(grid, axis, columns)]


def sweep_tables(grid: SweepGrid, axis: Axis, columns: Columns, places: int = 2) -> list[Table]:
    def cell(value: Number | None) -> Cell:
        if value is None:
            return None
        return Percent(value, min(places, 2)) if axis.percent else Figure(value, places)

    if len(grid.names) != 2:
        headers = [*grid.names, *columns]
        rows = [
            [*map(setting_text, settings.values()), *(cell(c[at]) for c in columns.values())]
            for at, settings in enumerate(grid.combinations())
        ]
        return [Table(f"{axis.title} by {', '.join(grid.names)}", headers, rows, brief=_BRIEF_ROWS)]
    (down, lefts), (across, tops) = grid.values.items()
    width = len(tops)
    return [
        Table(
            f"{_subject(axis, name, columns)}, by {down} (down) and {across} (across)",
            [down, *map(setting_text, tops)],
            [
                [setting_text(left), *map(cell, figures[at * width : (at + 1) * width])]
                for at, left in enumerate(lefts)
            ],
            brief=_BRIEF_ROWS,
        )
        for name, figures in columns.items()
    ]


def sweep_pictures(
    grid: SweepGrid, axis: Axis, columns: Columns, guides: Sequence[Guide] = ()
) -> list[Picture]:
    """Three or more parameters have no picture."""
    if len(grid.names) == 1:
        [(name, values)] = grid.values.items()
        series = [_series(column, values, figures) for column, figures in columns.items()]
        upright = Axis(axis.title, axis.percent, from_zero=axis.percent or series[0].mark == "bar")
        return [Chart(f"{axis.title} by {name}", Axis(name), upright, series, guides=guides)]
    if len(grid.names) != 2:
        return []
    down, across = grid.names
    return [
        HeatMap(
            f"{_subject(axis, name, columns)}, by {down} and {across}",
            Axis(across),
            Axis(down),
            axis,
            [
                (_place(settings[across], grid, across), _place(settings[down], grid, down), value)
                for settings, value in zip(grid.combinations(), figures, strict=True)
                if value is not None
            ],
        )
        for name, figures in columns.items()
    ]


def _series(name: str, values: Sequence[Any], figures: Sequence[Number | None]) -> Series:
    pairs = [(x, y) for x, y in zip(values, figures, strict=True) if y is not None]
    if len(values) > 1 and all(type(x) in (int, float, Fraction) for x in values):
        return Series(name, sorted(pairs), "line")
    return Series(name, [(setting_text(x), y) for x, y in pairs])


def _place(value: Any, grid: SweepGrid, name: str) -> int | str:
    all_whole = all(type(other) is int for other in grid.values[name])
    return int(value) if all_whole else setting_text(value)


def _subject(axis: Axis, name: str, columns: Columns) -> str:
    return axis.title if len(columns) == 1 else f"{axis.title}: {name}"
