"""Counts with no faces beside them: one list, or a column or a row for each die."""

from collections.abc import Sequence
from functools import partial
from math import inf

from oddsmith.errors import OddsmithError
from oddsmith.rolls.cells import read_count
from oddsmith.rolls.dice import named_in
from oddsmith.rolls.entries import Entry, Found, Proposal
from oddsmith.rolls.layouts.counted import count_in
from oddsmith.rolls.layouts.grid import Grid, cell_at, counts_up, is_value, rejoined
from oddsmith.rolls.layouts.headings import Role, is_sitting, role_of
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import Use
from oddsmith.rolls.weighing.counts import lead_of_counts, size_weight
from oddsmith.rolls.weighing.which_die import die_of_counts
from oddsmith.sheets.tables import Row

Placed = Sequence[tuple[str, str]]  # each cell, with where it is
_Lists = list[tuple[str, Placed]]  # each die's name, with its cells

# What each sign adds to the log odds of counts.
_CALLED_COUNTS, _CALLED_ROLLS, _ROW_EACH, _NO_FACES, _NO_NAMES = 14.0, -6.0, 1.0, -4.0, -6.0
_AMONG_OTHERS = -20.0
_LONGEST, _MOST_UNNAMED = 200, 30


def bare_counts(name: str, cells: Placed, options: ReadOptions) -> Entry:
    """The counts of the faces in order."""
    told = options.die_for([name])
    if len(cells) < 2 or (told and len(told.die.weights) != len(cells)):
        needed = f"{told.name} has {len(told.die.weights)}" if told else "a die has 2 or more"
        raise OddsmithError(
            f"{name or 'The tally'} has {len(cells)} counts, but {needed} different faces. Give"
            " one count for each, 0 if it never came up."
        )
    counts = [count_in(cell, place) for cell, place in cells]
    die = told or named_in(name)
    if die is None or len(die.die.weights) != len(cells):
        die = die_of_counts(counts).honest
    entry = Entry(name, is_tally=True)
    entry.die = die
    for face, count, (_, place) in zip(die.die.weights, counts, cells, strict=True):
        entry.add_count(face, count, place)
    return entry


def rows_of_counts(grid: Grid, options: ReadOptions) -> Proposal | None:
    """A name and then a count for each face."""
    labels = [row.cells[0] for row in grid.body]
    if any(not cell or is_value(cell, grid.reader) for cell in labels) or len(labels) > _LONGEST:
        return None
    rows = [(row.cells[0].rstrip(":"), _figures(grid, row, 1)) for row in grid.body]
    rows = [(name, cells) for name, cells in rows if cells]  # a name alone is a subheading
    if not rows or max(len(cells) for _, cells in rows) < 3 or all(map(is_sitting, labels)):
        return None
    headings = [heading.casefold() for heading in grid.header[1:]]
    called = any(role_of(name) is Role.COUNT for name, _ in rows) or (
        len(headings) > 1 and all(h.startswith(("face", "side", "count")) for h in headings[:2])
    )
    if not (called or options.read_as) and (len(headings) > 1 or len(set(labels)) < len(labels)):
        return None
    weight = _CALLED_COUNTS * called
    weight = _weighed(rows, options, weight + _ROW_EACH * min(len(rows), 4))
    uses: dict[int, Use] = dict.fromkeys(range(1, grid.width), "counts")
    uses[0] = "by"
    return Proposal(
        weight, partial(_read, grid, rows, uses, "a tally with a row for each die", options)
    )


def columns_of_counts(grid: Grid, options: ReadOptions) -> Proposal | None:
    """Counts under headings, or under none."""
    if grid.width > _LONGEST or (len(grid.body) > _LONGEST and not options.read_as):
        return None
    long = len(grid.body) > max(_MOST_UNNAMED, options.sides or 0) and len(grid.body) != 100
    if long and grid.width > 2 and not (options.read_as or grid.with_role(Role.COUNT)):
        return None
    barred = grid.called(options.ignore)
    filled = [c for c in range(grid.width) if grid.holds_values(c) and c not in barred]
    if not filled:
        return None
    asked = grid.called(options.columns)
    if grid.header or grid.width == 1 or asked:
        kept = [c for c in filled if grid.role(c) not in (Role.DERIVED, Role.INDEX, Role.DATE)]
        filled = asked or kept or filled
        generic = len(filled) == 1 and (grid.role(filled[0]) or not grid.header)
        lists = [("" if generic else grid.label(c), _column(grid, c)) for c in filled]
        roles = {grid.role(column) for column in filled}
        rolls = bool(roles & {Role.ROLL, Role.NATURAL, Role.FACE})
        weight = _CALLED_COUNTS if roles == {Role.COUNT} else _NO_FACES + _CALLED_ROLLS * rolls
        # Bare counts stand alone. Beside a numbering they are a tally down, or no tally.
        numbered = any(
            counts_up([cell for cell, _ in cells]) for _, cells in lists[:-1] + lists[1:]
        )
        weight += _AMONG_OTHERS * (numbered or (len(filled) < grid.width and not asked))
    else:
        lists = _unheaded(grid, options)
        weight = _NO_FACES + _NO_NAMES * ((len(lists) > 1) + (len(lists) > _MOST_UNNAMED))
    weight = _weighed(lists, options, weight, pooled=not grid.header)
    uses: dict[int, Use] = dict.fromkeys(filled, "counts")
    shape = "counts, one for each face in order"
    return Proposal(weight, partial(_read, grid, lists, uses, shape, options))


def _read(
    grid: Grid, lists: _Lists, uses: dict[int, Use], shape: str, options: ReadOptions
) -> Found:
    entries = [bare_counts(name, cells, options) for name, cells in lists]
    for entry in entries:
        entry.columns = [entry.name] if entry.name else [grid.label(min(uses))]
    return Found(entries, shape, columns=grid.described(uses))


def _weighed(lists: _Lists, options: ReadOptions, weight: float, pooled: bool = False) -> float:
    """Counts are as many as their die has faces, and need not be faces themselves."""
    sizes = []
    for name, cells in lists:
        die = options.die or named_in(name)
        sizes.append(size_weight(len(cells), len(die.die.weights) if die else None))
    counts = [[read_count(cell or "0") for cell, _ in cells] for _, cells in lists]
    if any(2 * own.count(None) > len(own) for own in counts):
        return -inf
    usual = sorted(sizes)[len(sizes) // 2]  # one that is cut short should be an error, not rolls
    weight += usual * min(len(sizes), 3)
    return weight + lead_of_counts(counts, options, weight, pooled)


def _unheaded(grid: Grid, options: ReadOptions) -> list[tuple[str, Placed]]:
    """A die for each row, unless the rows make one die between them."""
    places = [grid.sheet.place(row.line) for row in grid.body]
    wide = [row.cells for row in grid.body if len(row.cells) > 1]
    if len(grid.body) > 1 and all(map(rejoined, wide)):
        return [("", [("".join(r.cells), at) for r, at in zip(grid.body, places, strict=True)])]
    rows = [_figures(grid, row, 0) for row in grid.body]
    if len(rows) == 1 or sum(map(len, rows)) == options.sides:
        return [("", [cell for row in rows for cell in row])]
    return list(zip(places, rows, strict=True))


def _figures(grid: Grid, row: Row, first: int) -> Placed:
    kept = [c for c in range(first, len(row.cells)) if grid.role(c) is not Role.DERIVED]
    place = grid.sheet.place(row.line)
    return [(figure, place) for c in kept for figure in _parted(row.cells[c])]


def _parted(cell: str) -> list[str]:
    return cell.split() if read_count(cell) is None and cell[:1].isdigit() else [cell]


def _column(grid: Grid, column: int) -> Placed:
    cells = [(cell_at(row.cells, column), grid.sheet.place(row.line)) for row in grid.body]
    while cells and not cells[-1][0]:
        cells.pop()
    return cells
