"""Sheets that say how often each face came up: tallies down and across."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile
from math import lgamma, log
from statistics import median

from oddsmith.errors import OddsmithError, quoted
from oddsmith.rolls.cells import Face, is_date, read_count
from oddsmith.rolls.dice import COMMON_SIDES, TENS
from oddsmith.rolls.entries import Entry, Found, Skipped
from oddsmith.rolls.layouts.columns import chosen_columns, group_columns
from oddsmith.rolls.layouts.grid import Grid, cell_at, counts_up, is_value
from oddsmith.rolls.layouts.headings import Role, role_of
from oddsmith.rolls.options import Options, either_way
from oddsmith.sheets.splitting import TALLY_MARKS
from oddsmith.sheets.tables import Row

_DECISIVE = 6.0  # in natural logarithms: about 400 to 1
_WIDEST = 200
_NOT_COUNTS = (Role.DERIVED, Role.DATE, Role.FACE, Role.DIE, Role.PLAYER)


def tally_down(grid: Grid, options: Options) -> Found | None:
    """A row for each face, and a column of counts for each die."""
    faces = _face_column(grid, options)
    if faces is None:
        return None
    groups = group_columns(grid, but=faces)
    others = [c for c in range(grid.width) if c != faces and c not in groups]
    columns = chosen_columns(grid, options, _count_columns(grid, others))
    lengths = {column: _faces_in(grid, column, options) for column in columns}
    entries: dict[tuple[str, int], Entry] = {}
    skipped = Skipped()
    for position, (row, owner) in enumerate(zip(grid.body, _owners(grid, groups), strict=True)):
        face, place = _face_named(grid, row, faces, columns), grid.sheet.place(row.line)
        if face is None:
            skipped.add(row.text, place)
            continue
        for column in (column for column in columns if position < lengths[column]):
            name = f"{owner} {_die_name(grid, column, len(columns))}".strip()
            entry = entries.setdefault((owner.casefold(), column), Entry(name, is_tally=True))
            entry.add_count(face, count_in(cell_at(row.cells, column), place), place)
    notes = [skipped.sentence("row", "with no face")] if skipped.count else []
    return Found(list(entries.values()), "a tally with a row for each face", notes)


def tally_across(grid: Grid, options: Options) -> Found | None:
    """A first row of faces, and a row of counts for each die."""
    rows = [Row(0, grid.header)] * bool(grid.header and _names_faces(grid, grid.header))
    rows += grid.body
    if len(rows) < 2 or grid.width > _WIDEST or not _names_faces(grid, rows[0].cells):
        return None
    top, *counts = (row.cells for row in rows)
    labelled = not all(is_value(cells[0], grid.reader) for cells in counts)
    small = all((read_count(cell) or 0) <= grid.width for cells in counts for cell in cells)
    if small and len(counts) > 1 and not labelled and options.read_as is None:
        return None  # rolls, whose first row happens to be in order
    if labelled and len(top) == grid.width - 1 and grid.reader.faces(top[0]):
        top = ("", *top)
    labels = next(at for at, cell in enumerate(top) if grid.reader.faces(cell)) or labelled
    names = (" ".join(filter(None, cells[:labels])) for cells in counts)
    header = (_corner(top[0], grid.width), *names) if labels else ()
    columns = [[cell_at(cells, c) for cells in (top, *counts)] for c in range(labels, grid.width)]
    body = [Row(rows[1].line, tuple(c)) for c in columns if role_of(c[0]) is not Role.DERIVED]
    found = tally_down(replace(grid, header=header, body=body), options)
    return found and replace(found, shape="a tally with a column for each face")


def _corner(heading: str, width: int) -> str:
    """What the numbers along the top are. They may number the rolls, if there are many."""
    if role_of(heading) in (Role.INDEX, Role.FACE) or (
        role_of(heading) is Role.ROLL and width > 14
    ):
        return heading
    return "face" if width < 40 else ""


def _owners(grid: Grid, groups: list[int]) -> Iterator[str]:
    """The die of each row. Its name is often written only beside its first face."""
    owner = ""
    for row in grid.body:
        owner = " ".join(cell_at(row.cells, column) for column in groups).strip() or owner
        yield owner


def count_in(cell: str, place: str) -> int:
    """An empty cell is a face that never came up."""
    count = read_count(cell) if cell not in ("", "-") else 0
    if not isinstance(count, int) or count < 0:
        raise OddsmithError(
            f"The count at {place} is {quoted(cell)}. A count must be a whole number, 0 or more."
        )
    return count


def _face_column(grid: Grid, options: Options) -> int | None:
    """The column that lists the faces, if the sheet is a tally."""
    unmarked = grid.width < 2 and not all(row.cells[0].endswith(":") for row in grid.body)
    if unmarked or len(grid.body) < 2:
        return None
    roles = [grid.role(column) for column in range(grid.width)]
    told = Role.COUNT in roles or options.read_as == "counts"
    named = [column for column, role in enumerate(roles) if role is Role.FACE][:1]
    # Unless a heading says otherwise, faces stand at one side of a table.
    sides = [c for c in range(grid.width) if c < 3 or c >= grid.width - 2]
    for column in dict.fromkeys(named + sides):
        if roles[column] in (Role.COUNT, Role.DATE, Role.DERIVED):
            continue
        others = _count_columns(grid, [c for c in range(grid.width) if c != column])
        if others and _lists_faces(grid, column, others, told, options):
            return column
    return None


def _lists_faces(grid: Grid, column: int, others: list[int], told: bool, options: Options) -> bool:
    """Whether the column names each face once. `told` is whether anything says there are counts."""
    role, cells = grid.role(column), _first_dies_cells(grid, column)
    faces = [face for cell in cells if (face := grid.reader.face(cell)) is not None]
    beside = {grid.role(other) for other in others}
    counted = told and not beside & {Role.ROLL, Role.NATURAL}
    if not faces:
        named = role is Role.FACE or (counted and len(others) == 1 and role is not Role.DIE)
        return named and len(set(cells)) == len(cells) > 1 and not any(map(is_date, cells))
    if len(set(faces)) < len(faces):  # a face may be tallied again on another day
        return role is Role.FACE and Role.COUNT in beside
    if 2 * len(faces) <= len(cells) or len(faces) < 2:
        return False
    if role is Role.FACE or (counted and role in (Role.ROLL, Role.NATURAL)):
        return not all(counts_up(grid.column(other)) for other in others)
    numbered = role is Role.INDEX and grid.heading(column).casefold() != "number"
    if not _every_face(faces, options):
        return len(others) == 1 and not numbered and _most_faces(faces)
    if told or not all(isinstance(face, int) for face in faces):
        return True
    if numbered or Role.NATURAL in beside:
        return False
    return _counts_not_rolls(grid, faces, others, options)


def _first_dies_cells(grid: Grid, column: int) -> list[str]:
    owners = list(_owners(grid, group_columns(grid, but=column)))
    cells = zip(grid.column(column), owners, strict=True)
    return [cell for cell, owner in cells if cell and owner == owners[0]]


def _most_faces(faces: list[Face]) -> bool:
    """Whether these are a die's faces in order, less a few that never came up."""
    numbers = [face for face in faces if isinstance(face, int) and face > 0]
    if numbers != faces or numbers != sorted(numbers) or len(numbers) < 5:
        return False
    return numbers[-1] <= 20 and len(numbers) >= 0.7 * numbers[-1]


def _every_face(faces: list[Face], options: Options) -> bool:
    """Whether these are all the faces of some die, each once."""
    if options.die and {options.die.face(face) for face in faces} == set(options.die.die.weights):
        return True
    numbers = sorted(face for face in faces if isinstance(face, int))
    if not numbers or tuple(numbers) in (TENS, (*TENS[1:], 100)):
        return True
    in_a_row = numbers == list(range(numbers[0], numbers[0] + len(faces)))
    return in_a_row and numbers[0] in (-4, -1, 0, 1, 2, 3)


def _counts_not_rolls(grid: Grid, faces: list[Face], others: list[int], options: Options) -> bool:
    """Beside 1, 2, 3 and so on may stand a tally, or rolls that were numbered as they fell."""
    size = len(faces)
    if faces != list(range(1, size + 1)) and faces != list(range(size)):
        return bool(grid.header) or (len(others) == 1 and size > 2)
    cells = [cell for other in others for cell in grid.column(other)]
    values = [count for count in map(read_count, cells) if isinstance(count, int)]
    if not values or min(values) < 0 or options.sides not in (None, size):
        return False
    if median(values) > 100 or any(map(_is_marks, cells)):
        return True
    if size not in COMMON_SIDES or (size == 2 and len(others) > 1 and not grid.header):
        return False
    no_roll = max(values) > (options.sides or 100) or (0 in values and max(values) != 9)
    block = len(others) > 3 and not grid.header
    return no_roll or (size <= 12 and not block) or _likelier_counts(values, size, options)


def _likelier_counts(values: list[int], size: int, options: Options) -> bool:
    """Counts cluster round their mean, as Poisson variables do, while rolls spread evenly."""
    mean = sum(values) / len(values)
    sides = options.sides or min(n for n in COMMON_SIDES if n >= max(values))
    as_counts = sum(value * log(mean) - mean - lgamma(value + 1) for value in values)
    lead_of_rolls = -len(values) * log(sides) - as_counts
    # Twenty rows are far more often a d20's tally, and a hundred more often a hundred rolls.
    if lead_of_rolls < (_DECISIVE if size <= 20 else -_DECISIVE):
        return True
    if size == 100 and lead_of_rolls > _DECISIVE:
        return False
    raise either_way(f"The numbers beside 1 to {size}")


def _is_marks(cell: str) -> bool:
    return cell[:1] in TALLY_MARKS and read_count(cell) is not None


def _count_columns(grid: Grid, columns: list[int]) -> list[int]:
    filled = [c for c in columns if grid.holds_values(c) and grid.role(c) not in _NOT_COUNTS]
    filled = [c for c in filled if not _is_working(grid, c)]
    named = [c for c in filled if grid.role(c) is Role.COUNT]
    whole = [c for c in filled if _mostly_whole(grid.column(c))]
    only_total = [c for c in columns if grid.heading(c).casefold().startswith("total")]
    return named or whole or filled or only_total


def _is_working(grid: Grid, column: int) -> bool:
    """The hand method's expected count, or the sum of the marks to its left."""
    cells = grid.column(column)
    if grid.heading(column) == "E":
        return len(set(cells)) == 1
    marks = grid.column(column - 1) if column else []
    same = all(
        (read_count(a) or 0) == (read_count(b) or 0) for a, b in zip(marks, cells, strict=False)
    )
    return any(map(_is_marks, marks)) and same


def _mostly_whole(cells: list[str]) -> bool:
    kinds = Counter(isinstance(count, int) for count in map(read_count, cells) if count is not None)
    return kinds[True] >= kinds[False]


def _face_named(grid: Grid, row: Row, faces: int, columns: list[int]) -> Face | None:
    cell = cell_at(row.cells, faces)
    if (face := grid.reader.face(cell)) is not None:
        return face
    counted = any(read_count(cell_at(row.cells, column)) is not None for column in columns)
    if not counted or (not cell and row is grid.body[-1]):  # a last row with no face is a total
        return None
    if grid.holds_values(faces):
        raise OddsmithError(
            f"The count at {grid.sheet.place(row.line)} is for {quoted(cell)}, which is not a"
            " face. Correct the face, or remove the row."
        )
    return cell.rstrip(":")


def _faces_in(grid: Grid, column: int, options: Options) -> int:
    """How many rows belong to a column: a d6's ends early in a sheet that it shares with a d20."""
    filled = [row for row, cell in enumerate(grid.column(column), 1) if cell.strip("-")]
    if options.die or grid.width < 3 or not filled:
        return len(grid.body)
    return next((sides for sides in COMMON_SIDES if sides >= filled[-1]), len(grid.body))


def _die_name(grid: Grid, column: int, columns: int) -> str:
    plain_count = columns == 1 and (grid.role(column) is not None or not grid.heading(column))
    return "" if plain_count else grid.label(column)


def _names_faces(grid: Grid, cells: Sequence[str]) -> bool:
    """Whether the row lists a die's faces in order, perhaps after a few labels."""
    named = [grid.reader.face(cell) for cell in cells if cell and role_of(cell) is not Role.DERIVED]
    faces = list(dropwhile(lambda face: face is None, named))
    if len(named) - len(faces) > 3 or None in faces or len(set(faces)) < len(faces):
        return False
    backwards = len(faces) > 5 and faces[::-1] == list(range(1, len(faces) + 1))
    in_order = faces[:3] in ([1, 2, 3], [0, 1, 2], [2, 3, 4], [3, 4, 5], [-1, 0, 1], [-4, -3, -2])
    special = faces in (["heads", "tails"], ["tails", "heads"], list(TENS), [1, 0, -1])
    return (in_order or backwards or special) and _every_face(faces, Options())
