"""Which columns of a list hold a die's rolls.

Each column gets the log odds that it does, as the sum of what its heading says, how well its values
suit a die, whether it looks like its neighbours, and whether it follows from other columns.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf, log
from statistics import median
from typing import NamedTuple

import numpy as np

from oddsmith.advice import Alternative, Option
from oddsmith.rolls.cells import HEADS, TAILS, Face, is_gap
from oddsmith.rolls.dice import named_in
from oddsmith.rolls.entries import NoRollsError, some_of
from oddsmith.rolls.layouts.grid import Grid, counts_up
from oddsmith.rolls.layouts.headings import Role, is_numbered, may_be_derived, mentions_a_die
from oddsmith.rolls.layouts.parting import sorted_throws
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import PLAUSIBLE, REMOTE, Choice
from oddsmith.rolls.weighing.likelihood import as_orderly
from oddsmith.rolls.weighing.which_die import best_score, fits, other_score
from oddsmith.rolls.weighing.workings import Floats, echoes, roll_workings

_HEADINGS = {
    Role.NATURAL: 7.0, Role.ROLL: 5.0, Role.FACE: 4.0, Role.DIE: 2.0, None: 1.0,
    Role.PLAYER: -4.0, Role.INDEX: -5.0, Role.COUNT: -8.0, Role.DERIVED: -8.0, Role.DATE: -12.0,
    Role.CONTEXT: -4.0,
}  # fmt: skip
_NAMES_A_DIE, _NO_HEADER, _PARTLY_DERIVED = 5.0, 5.0, -1.5
_BESIDE_ROLLS, _BESIDE_NATURAL, _WHICH_DIE = -3.0, -7.0, -13.0
_BEST_VALUES, _WORST_VALUES, _CONSTANT, _WORDY, _SPARSE, _FLAG = 4.0, -15.0, -5.0, -6.0, -9.0, -5.0
_TOO_FEW, _NEIGHBOUR, _OTHER_KIND, _FOLLOWS = -6.0, 4.0, 2.0, -20.0
_NOT_ROLLS = -6.0  # a table whose best column is below this is refused
_FEWEST_ROWS = 5
_COIN: dict[Face, Face] = {HEADS: 1, TAILS: 0}
_MOST_ADDED = 12


class RollColumns(NamedTuple):
    """The columns to read, the doubtful calls among them, and the log odds of the best."""

    columns: list[int]
    choices: list[Choice]
    weight: float = inf


class _ValueEvidence(NamedTuple):
    die: str  # the likeliest, if any suits them
    weight: float
    orderly: float  # 0, or less if their order shows them to be no rolls
    leads: Mapping[str, float] = {}  # the weight that each die would give them


def roll_columns(grid: Grid, options: ReadOptions, barred: Sequence[int]) -> RollColumns:
    """Those that were asked for, or else every one that is likelier to be a die than not."""
    told = grid.called(options.dice)
    if asked := grid.called(options.columns):
        return RollColumns(asked, [])
    free = [c for c in range(grid.width) if c not in barred and any(grid.faces(c))]
    series = [column for column in free if is_numbered(grid.heading(column))]
    if len(series) > max(_MOST_ADDED, len(grid.sample)):  # columns too short to be weighed
        return RollColumns(sorted({*series, *told}), [])
    values = {column: _values(grid, column, options) for column in free}
    rolled = {c for c, own in values.items() if own.weight + own.orderly >= _BEST_VALUES}
    for naming in (column for column in _naming_dice(grid) if column not in rolled):
        for column in (column for column in free if column != naming):
            if (weight := _by_kind(grid, column, naming)) > max(0, values[column].weight):
                values[column] = values[column]._replace(weight=weight)
    compared = len(values) > 1 and len(grid.sample) >= _FEWEST_ROWS
    numbers = {column: _numbers(grid, column) for column in values if compared}
    worked = _worked_out(grid, numbers, values)
    weights = _weights(grid, values, worked)
    for column, echo in echoes(numbers, weights).items():
        weights[column] += max(_FOLLOWS, -echo)
    weights |= dict.fromkeys(told, inf)
    # The higher of two dice suits no die by itself.
    for throw in sorted_throws(grid, [c for c in free if not (values[c].orderly or c in worked)]):
        weights |= {column: max(weights[column], REMOTE) for column in throw}
    taken = [column for column in sorted(weights) if weights[column] > 0]
    if not taken and weights:  # people sort their rolls, too
        weights = {
            column: -inf if _numbers_rows(grid, column) else weight - values[column].orderly
            for column, weight in weights.items()
        }
        best = max(weights.values())
        told_so = options.die or options.read_as or grid.with_role(Role.ROLL, Role.NATURAL)
        if grid.header and (best == -inf or (best < _NOT_ROLLS and not told_so)):
            raise _no_column(grid, weights)
        taken = [column for column, weight in weights.items() if weight > min(0, best - 1)]
    choices = list(_choices(grid, weights, taken, values))
    if grid.continues:  # a die's column may be empty at first
        late = (c for c, name in enumerate(grid.header) if name and not any(grid.column(c)))
        taken += [c for c in late if c not in barred and _heading(grid, c) > 0]
    return RollColumns(taken, choices, max(weights.values(), default=inf))


def _numbers_rows(grid: Grid, column: int) -> bool:
    return grid.width > 1 and len(grid.sample) > 3 and counts_up(grid.column(column))


def _worked_out(
    grid: Grid, numbers: Mapping[int, Floats], values: Mapping[int, _ValueEvidence]
) -> set[int]:
    dice = [c for c in numbers if values[c].weight + values[c].orderly > -2 * PLAUSIBLE]
    worked = set(roll_workings(numbers, dice, [c for c in numbers if values[c].weight > 0]))
    return (worked | set(_sums_of_handfuls(grid, numbers))) - set(grid.with_role(Role.NATURAL))


def _weights(
    grid: Grid, values: Mapping[int, _ValueEvidence], worked: set[int]
) -> dict[int, float]:
    shown = {c: own.weight + own.orderly + _FOLLOWS * (c in worked) for c, own in values.items()}
    roles = {grid.role(column) for column in values if shown[column] > -PLAUSIBLE}
    alone = {column: _heading(grid, column, roles) + shown[column] for column in values}
    kinds = Counter(values[column].die for column, weight in alone.items() if weight > 0)
    weights, named = {}, bool(roles & {Role.ROLL, Role.NATURAL})
    for column, (die, weight, orderly, leads) in values.items():
        others = kinds - Counter([die] * (alone[column] > 0))
        gains = (
            lead - weight + _NEIGHBOUR + 2 * log(others[kind])
            for kind, lead in leads.items()
            if others[kind]
        )
        among_dice = bool(others and leads) and not (named or grid.role(column))
        weights[column] = alone[column] + max([_OTHER_KIND * among_dice, *gains])
        if die in ("coin", "d2", "d3") and not orderly and set(kinds) - {"coin", "d2", "d3"}:
            weights[column] += _FLAG * (2 if set(grid.column(column)) <= {"0", "1", ""} else 1)
    return weights


def _heading(
    grid: Grid, column: int, roles: Sequence[Role | None] | set[Role | None] = ()
) -> float:
    """What the heading says. `roles` are those of the headings over values that suit a die."""
    if not grid.header:
        return _NO_HEADER
    heading, role = grid.heading(column), grid.role(column)
    named = Role.ROLL in roles or Role.NATURAL in roles or Role.FACE in roles
    if role is Role.DIE:
        return _HEADINGS[role] + _WHICH_DIE * named
    if role is Role.ROLL and Role.NATURAL in roles:
        return _HEADINGS[None] + _BESIDE_NATURAL
    if role is Role.INDEX and not named and heading.casefold() in ("number", "throw"):
        return _HEADINGS[None]  # if it does number the rows, its order will show that
    if role is not None:
        return _HEADINGS[role]
    if may_be_derived(heading):
        weight = _PARTLY_DERIVED
    elif mentions_a_die(heading) or is_numbered(heading):
        return _NAMES_A_DIE
    else:
        weight = _HEADINGS[None]
    return weight + (_BESIDE_NATURAL if Role.NATURAL in roles else _BESIDE_ROLLS * named)


def _values(grid: Grid, column: int, options: ReadOptions) -> _ValueEvidence:
    faces = [face for cell in grid.faces(column) for face in cell]
    seen = Counter(faces)
    found = fits(seen, [options.die] if options.die else [])
    if not found:
        return _ValueEvidence("", _WORST_VALUES, 0.0)
    die, score = found[0].honest.name, found[0].score
    other = other_score(seen)
    leads = {fit.honest.name: min(_BEST_VALUES, fit.score - other) for fit in found}
    weight = max(_WORST_VALUES, leads[die]) + _TOO_FEW * (
        3 * len(faces) < len(found[0].honest.die.weights)
    )
    cells = [cell for cell in grid.column(column) if not is_gap(cell)]
    weight += _WORDY * (2 * sum(map(bool, grid.faces(column))) < len(cells))
    if grid.header and not grid.heading(column) and 4 * len(cells) < len(grid.sample):
        weight += _SPARSE  # workings beside the table
    numbers = [n for n in (_COIN.get(face, face) for face in faces) if isinstance(n, int)]
    if len(seen) == 1 and len(faces) > _FEWEST_ROWS:
        return _ValueEvidence(die, _CONSTANT, 0.0)
    orderly = min(0.0, score - as_orderly(numbers)) if len(numbers) > _FEWEST_ROWS else 0.0
    if len(numbers) > (3 if column else 2) and numbers == list(range(1, len(numbers) + 1)):
        orderly = -3.0 * len(numbers)
    leads = {kind: weight + lead - leads[die] for kind, lead in leads.items()}
    return _ValueEvidence(die, weight, max(2 * _WORST_VALUES, orderly), leads)


def _naming_dice(grid: Grid) -> list[int]:
    """The columns that could say of what kind each row's die is."""
    first_cells = (next(filter(None, grid.column(c)), "") for c in range(grid.width))
    worded = [column for column, cell in enumerate(first_cells) if mentions_a_die(cell)]
    return list(dict.fromkeys(grid.with_role(Role.DIE) + worded))[:3]


def _by_kind(grid: Grid, column: int, naming: int) -> float:
    """A column that mixes d4s with d20s suits no one die, so each kind is weighed by itself."""
    parts: dict[str, Counter[Face]] = {}
    for name, faces in zip(grid.carried(naming), grid.faces(column), strict=True):
        parts.setdefault(name, Counter()).update(faces)
    largest = sorted(parts.items(), key=lambda part: -part[1].total())[:_MOST_ADDED]
    leads = [
        min(_BEST_VALUES, best_score(seen, filter(None, [named_in(name)])) - other_score(seen))
        for name, seen in largest
        if len(seen) > 1 and other_score(seen) > -inf
    ]
    return median(leads) if leads else _WORST_VALUES


def _numbers(grid: Grid, column: int) -> Floats:
    """NaN stands for a cell that is not one whole number."""
    cells = grid.faces(column)
    return np.array(
        [c[0] if len(c) == 1 and isinstance(c[0], int) else np.nan for c in cells], float
    )


def _sums_of_handfuls(grid: Grid, numbers: Mapping[int, Floats]) -> Iterator[int]:
    """The columns that add up the several faces in another's cells."""
    for handfuls in (c for c in numbers if any(len(cell) > 1 for cell in grid.faces(c))):
        sums = [sum(n for n in cell if isinstance(n, int)) for cell in grid.faces(handfuls)]
        yield from (c for c, own in numbers.items() if c != handfuls and (own == sums).mean() > 0.9)


def _choices(
    grid: Grid, weights: Mapping[int, float], taken: list[int], values: Mapping[int, _ValueEvidence]
) -> Iterator[Choice]:
    """Columns that are alike in their doubt are asked about together."""
    asked: dict[tuple[bool, bool], list[int]] = {}
    for column, weight in weights.items():
        if column in values and values[column].die and abs(weight) < REMOTE and grid.header:
            asked.setdefault((column in taken, abs(weight) < PLAUSIBLE), []).append(column)
    for (is_taken, plausible), columns in asked.items():
        if is_taken and (not plausible or len(columns) == len(taken)):
            continue
        names = [grid.label(column) for column in columns]
        one = len(names) == 1
        dice = Option("die", {grid.label(column): values[column].die for column in columns})
        rolls = Alternative("it is a die" if one else "they are dice", (dice,))
        other = Alternative(
            "it is no die" if one else "they are not dice", (Option("ignore", names),)
        )
        question = f"{some_of(names)} may or may not hold a die's rolls."
        lead = min(abs(weights[column]) for column in columns)
        answers = (rolls, other) if is_taken else (other, rolls)
        yield Choice(question, *answers, lead, hides_die=not is_taken)


def _no_column(grid: Grid, weights: Mapping[int, float]) -> NoRollsError:
    names = [grid.label(column) for column in sorted(weights, key=lambda c: -weights[c])]
    if any("%" in name or "percent" in name.casefold() for name in grid.header):
        return NoRollsError(
            "No column holds rolls or counts. Percentages cannot be tested, since the verdict"
            " depends on the number of rolls: give how many times each face came up."
        )
    return NoRollsError(
        f"No column looks like a die's rolls, going by the headings and values of"
        f" {some_of(names)}. If one is, name it with {Option('column')}.",
        option="column",
        alternatives=[Alternative(f"Test {n}", (Option("column", n),)) for n in names[:3]],
    )
