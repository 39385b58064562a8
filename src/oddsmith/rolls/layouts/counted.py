"""Sheets that say how often each face came up, with a row for each face."""

from dataclasses import replace
from functools import partial
from itertools import compress, dropwhile
from math import inf, lgamma, log

from oddsmith.errors import OddsmithError, quoted
from oddsmith.rolls.cells import Face, is_date, read_count
from oddsmith.rolls.dice import COMMON_SIDES, TENS
from oddsmith.rolls.entries import Entry, Found, Proposal, Skipped
from oddsmith.rolls.layouts.grid import Grid, cell_at, counts_up
from oddsmith.rolls.layouts.headings import Role, is_occasion, is_sitting, may_be_derived
from oddsmith.rolls.layouts.labels import label_columns
from oddsmith.rolls.layouts.listed import owner_name
from oddsmith.rolls.layouts.parting import likeliest_parting, told_parting, weight_apart
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import Use
from oddsmith.rolls.weighing.counts import lead_of_counts, size_weight
from oddsmith.rolls.weighing.workings import tally_workings
from oddsmith.sheets.splitting import TALLY_MARKS
from oddsmith.sheets.tables import Row

_MOST_FACES_LISTED = 100
_NOT_COUNTS = (Role.DERIVED, Role.DATE, Role.FACE, Role.DIE, Role.PLAYER)
# What each heading adds to the log odds of a tally, over the faces and over the counts.
_OVER_FACES = {Role.FACE: 8.0, Role.INDEX: -8.0}
_OVER_COUNTS = {Role.COUNT: 12.0, Role.ROLL: -2.0, Role.NATURAL: -10.0}
_TALLY_MARKS, _EVERY_FACE, _MOST_FACES, _SOME_FACES, _REPEATED = 20.0, 4.0, 3.0, -8.0, -10.0
_BESIDE_ROLLS, _BLOCK = -60.0, -3.0
_FEW_ROWS = 3.0  # hardly anyone tests a die on a dozen rolls


def tally_down(grid: Grid, options: ReadOptions) -> Proposal | None:
    """A row for each face, and a column of counts for each die."""
    unmarked = grid.width < 2 and not all(row.cells[0].endswith(":") for row in grid.body)
    rolled = grid.with_role(Role.NATURAL) and not (grid.with_role(Role.COUNT) or options.read_as)
    if unmarked or len(grid.body) < 2 or (rolled and len(grid.body) > _MOST_FACES_LISTED):
        return None
    # Unless a heading says otherwise, faces stand at one side of a table.
    sides = [c for c in range(grid.width) if c < 3 or c >= grid.width - 2]
    told = grid.called(options.faces)[:1]
    barred = grid.called([*options.ignore, *options.by])
    candidates = [c for c in dict.fromkeys(grid.with_role(Role.FACE) + sides) if c not in barred]
    weights = {column: tally_weight(grid, column, options) for column in told or candidates}
    best = max(weights, key=weights.__getitem__, default=None)
    if best is None or (weights[best] == -inf and not told):
        return None
    return Proposal(weights[best], partial(read_down, grid, best, options))


def count_in(cell: str, place: str) -> int:
    """An empty cell is a face that never came up."""
    count = read_count(cell) if cell not in ("", "-") else 0
    if not isinstance(count, int) or count < 0:
        raise OddsmithError(
            f"The count at {place} is {quoted(cell)}. A count must be a whole number, 0 or more."
        )
    return count


def read_down(
    grid: Grid,
    first: int,
    options: ReadOptions,
    part: str = "column",
    *,
    one_die: bool = False,
    repeats: bool = False,
) -> Found:
    """The tally whose faces are in the column `first`. `part` is what the user calls a column.

    With `one_die` the columns are probably sittings of one die, and with `repeats` those that
    share a heading are.
    """
    columns = _count_columns(grid, first, options)
    names = {c: grid.heading(c) if repeats else _die_name(grid, c, columns) for c in columns}
    if _is_folded(grid, {_faces_beside(grid, first, column) for column in columns}):
        names = dict.fromkeys(columns, "")
    found = _read_columns(grid, first, options, names)
    sittings = one_die or all(is_occasion(grid.heading(column)) for column in columns)
    way = told_parting(options) or (part if options.by or options.columns else "")
    if len(columns) > 1 and sittings and not way:
        way, choices = likeliest_parting({part: weight_apart([e.seen for e in found.entries])})
    else:
        choices = []
    if way == "nothing":
        found = _read_columns(grid, first, options, dict.fromkeys(columns, ""))
        found.notes += [f"Added up {len(columns):,} {part}s as one die."] * (len(columns) > 1)
    return replace(found, choices=found.choices + choices)


def _read_columns(grid: Grid, first: int, options: ReadOptions, names: dict[int, str]) -> Found:
    """`names` has the die that each column of counts is added to."""
    columns = list(names)
    faces = {column: _faces_beside(grid, first, column) for column in columns}
    groups, choices = label_columns(grid, options, [*columns, *faces.values()])
    lengths = {column: _faces_in(grid, column, options) for column in columns}
    entries: dict[tuple[str, str], Entry] = {}
    skipped, owners = Skipped(), [""] * len(groups)
    for position, row in enumerate(grid.body):
        owners = [cell_at(row.cells, c) or last for c, last in zip(groups, owners, strict=True)]
        owner = " ".join(map(partial(owner_name, grid), groups, owners))
        place = grid.sheet.place(row.line)
        named = {c: _face_named(grid, row, faces[c], c) for c in columns if position < lengths[c]}
        if named and all(face is None for face in named.values()):
            skipped.add(row.text, place)
        for column, face in named.items():
            if face is not None:
                if (entry := entries.get(key := (owner.casefold(), names[column]))) is None:
                    entry = entries[key] = Entry(f"{owner} {key[1]}".strip(), is_tally=True)
                    entry.columns = list(filter(None, grid.names(column)))
                entry.add_count(face, count_in(cell_at(row.cells, column), place), place)
    uses: dict[int, Use] = dict.fromkeys(columns, "counts")
    uses |= dict.fromkeys(faces.values(), "faces")
    uses |= dict.fromkeys(groups, "by")
    notes = [skipped.sentence("row", "with no face")] if skipped.count else []
    shape = "a tally with a row for each face"
    return Found(list(entries.values()), shape, notes, [], choices, grid.described(uses))


def tally_weight(grid: Grid, column: int, options: ReadOptions, *, unsure: bool = False) -> float:
    """The log odds of a tally whose faces are in this column, against a list of rolls.

    Odd counts do not overrule plain headings, unless the heading of the faces is `unsure`.
    """
    role, others = grid.role(column), _count_columns(grid, column, options)
    sittings = role is Role.INDEX and is_sitting(grid.heading(column))
    if not others or sittings or role in (Role.COUNT, Role.DATE):
        return -inf
    beside = max(_OVER_COUNTS.get(grid.role(other) or Role.DIE, 0.0) for other in others)
    if role is Role.DERIVED and beside <= 0 and grid.column(column)[:3] != ["2", "3", "4"]:
        return -inf  # a `Sum` may list the faces of 2d6
    numbers_rows = role is Role.INDEX and grid.heading(column).casefold() != "number"
    weight = beside + (_OVER_FACES.get(role or Role.DIE, 0.0) * (numbers_rows or role is Role.FACE))
    rows = _first_dies_rows(grid, column, others, options)
    cells = [cell for row in rows if (cell := cell_at(row.cells, column))]
    faces = [face for cell in cells if (face := grid.reader.face(cell)) is not None]
    lists = [[cell_at(row.cells, c) for row in rows if cell_at(row.cells, column)] for c in others]
    marked = any(_is_marks(cell) and len(cell) > 1 for own in lists for cell in own)
    weight += _TALLY_MARKS * marked + _BLOCK * (len(others) > 3 and not grid.header)
    weight += _BESIDE_ROLLS * (2 * len(cells) < len(rows))
    if not faces:  # the faces may be words
        told = beside > 0 or options.read_as == "counts"
        named = role is Role.FACE or (told and len(others) == 1 and role is not Role.DIE)
        distinct = len(set(cells)) == len(cells) > 1 and not any(map(is_date, cells))
        return weight if named and distinct else -inf
    if len(set(faces)) < len(faces):  # a face may be tallied again on another day
        counted = beside > 0 and all(2 * sum(map(bool, own)) > len(own) for own in lists)
        return weight + _REPEATED if counted and role in (Role.FACE, Role.ROLL) else -inf
    if 2 * len(faces) <= len(cells) or len(faces) < 2 or (all(map(counts_up, lists)) and faces[2:]):
        return -inf
    least = -_EVERY_FACE if weight > 0 and not unsure else -inf
    weight += _as_faces(faces, options)
    counts = [[read_count(cell) for cell in _trimmed(own)] for own in lists]
    return weight + max(
        least, lead_of_counts(counts, options, weight, pooled=unsure or not grid.header)
    )


def _as_faces(faces: list[Face], options: ReadOptions) -> float:
    """The log odds that these different values list a die's faces, and do not number the rows."""
    size = len(faces)
    if faces in (list(range(1, size + 1)), list(range(size))):
        return _EVERY_FACE + size_weight(size, options.sides) + _FEW_ROWS * (3 < size <= 12)
    if every_face(faces, options):  # as rolls, they would hardly all differ
        return min(2 * _EVERY_FACE, 1 + size * log(size) - lgamma(size + 1))
    numbers = [face for face in faces if isinstance(face, int) and face > 0]
    in_order = numbers == faces == sorted(numbers) and size >= 5
    most = in_order and numbers[-1] <= 20 and size >= 0.7 * numbers[-1]
    return _MOST_FACES if most else _SOME_FACES


def _trimmed(cells: list[str]) -> list[str]:
    kept = list(dropwhile(lambda cell: cell in ("", "-"), reversed(cells)))
    return [cell if cell not in ("", "-") else "0" for cell in reversed(kept)]


def _first_dies_rows(grid: Grid, faces: int, counts: list[int], options: ReadOptions) -> list[Row]:
    groups = label_columns(grid, options, [faces, *counts]).columns
    owners = list(zip(*map(grid.carried, groups), strict=True)) or [()] * len(grid.sample)
    return [row for row, owner in zip(grid.sample, owners, strict=True) if owner == owners[0]]


def every_face(faces: list[Face], options: ReadOptions) -> bool:
    """Whether these are all the faces of some die, each once."""
    if options.die and {options.die.face(face) for face in faces} == set(options.die.die.weights):
        return True
    numbers = sorted(face for face in faces if isinstance(face, int))
    if not numbers or tuple(numbers) in (TENS, (*TENS[1:], 100)):
        return True
    in_a_row = numbers == list(range(numbers[0], numbers[0] + len(faces)))
    return in_a_row and numbers[0] in (-4, -1, 0, 1, 2, 3)


def _is_marks(cell: str) -> bool:
    return cell[:1] in TALLY_MARKS and read_count(cell) is not None


def _faces_beside(grid: Grid, first: int, column: int) -> int:
    """Tallies that stand side by side each have their own column of faces."""
    heading = grid.heading(first)
    twins = [c for c in range(column) if heading and grid.heading(c) == heading]
    return twins[-1] if twins else first


def _is_folded(grid: Grid, faces: set[int]) -> bool:
    """Whether the columns of faces continue one another, as 1 to 10 and 11 to 20 do."""
    return len(faces) > 1 and counts_up([c for own in sorted(faces) for c in grid.column(own) if c])


def _count_columns(grid: Grid, faces: int, options: ReadOptions) -> list[int]:
    if asked := [c for c in grid.called(options.columns) if c != faces]:
        return asked
    barred = {faces, *grid.called([*options.ignore, *options.by])}
    if grid.heading(faces):
        barred |= {c for c, heading in enumerate(grid.header) if heading == grid.header[faces]}
    columns = [column for column in range(grid.width) if column not in barred]
    filled = [c for c in columns if grid.holds_values(c) and grid.role(c) not in _NOT_COUNTS]
    worked = _workings(grid, filled, faces)
    filled = [column for column in filled if column not in worked]
    named = [c for c in filled if grid.role(c) is Role.COUNT]
    whole = [c for c in filled if _mostly_whole(grid.column(c))]
    only_total = [c for c in columns if grid.heading(c).casefold().startswith("total")]
    return sorted({*(named or whole or filled or only_total), *grid.called(options.dice)} - barred)


def _workings(grid: Grid, columns: list[int], faces: int) -> set[int]:
    """The columns that repeat the marks beside them, or that are worked out from the counts."""
    listed = list(map(bool, grid.column(faces)))  # a row with no face has the totals
    numbers = {
        column: [read_count(cell) or 0 for cell in compress(grid.column(column), listed)]
        for column in (*columns, faces)
    }
    marked = {c for c in columns if any(map(_is_marks, grid.column(c)))}
    worked = {
        c for c in columns if c - 1 in marked and c not in marked and numbers[c] == numbers[c - 1]
    }
    worked |= {c for c in columns if len(set(numbers[c])) == 1 and _could_be_expected(grid, c)}
    if len(grid.sample) <= _MOST_FACES_LISTED:
        worked |= tally_workings(
            {c: numbers[c] for c in columns if c not in worked}, numbers[faces]
        )
    return worked


def _could_be_expected(grid: Grid, column: int) -> bool:
    heading = grid.heading(column)
    return heading in ("E", "Ei") or (may_be_derived(heading) and grid.role(column) is None)


def _mostly_whole(cells: list[str]) -> bool:
    counts = [read_count(cell) for cell in cells if any(map(str.isdecimal, cell))]
    return 2 * sum(isinstance(count, int) for count in counts) >= len(counts)


def _face_named(grid: Grid, row: Row, faces: int, column: int) -> Face | None:
    cell = cell_at(row.cells, faces)
    if (face := grid.reader.face(cell)) is not None:
        return face
    counted = read_count(cell_at(row.cells, column)) is not None
    if not counted or (not cell and row is grid.body[-1]):  # a last row with no face is a total
        return None
    if grid.holds_values(faces):
        raise OddsmithError(
            f"The count at {grid.sheet.place(row.line)} is for {quoted(cell)}, which is not a"
            " face. Correct the face, or remove the row."
        )
    return cell.rstrip(":")


def _faces_in(grid: Grid, column: int, options: ReadOptions) -> int:
    """How many rows belong to a column: a d6's ends early in a sheet that it shares with a d20."""
    filled = [at for at, row in enumerate(grid.body, 1) if cell_at(row.cells, column).strip("-")]
    if options.die or grid.width < 3 or not filled:
        return len(grid.body)
    return next((sides for sides in COMMON_SIDES if sides >= filled[-1]), len(grid.body))


def _die_name(grid: Grid, column: int, columns: list[int]) -> str:
    plain_count = len(columns) == 1 and (grid.role(column) is not None or not grid.heading(column))
    return "" if plain_count else grid.label(column)
