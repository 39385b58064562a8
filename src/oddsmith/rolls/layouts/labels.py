"""Which columns tell one die from another, by the log odds of their headings and their values."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, groupby
from math import inf
from typing import NamedTuple

from oddsmith.advice import Alternative, Option
from oddsmith.errors import OddsmithError
from oddsmith.limits import FILE_DICE
from oddsmith.rolls.cells import Face, is_date
from oddsmith.rolls.layouts.grid import Grid, counts_up
from oddsmith.rolls.layouts.headings import (
    Role,
    is_numbered,
    is_outcome,
    is_sitting,
    may_be_derived,
    may_name_dice,
    mentions_a_die,
)
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import REMOTE, Choice
from oddsmith.rolls.weighing.which_die import best_score, gain_from_parting, other_score

# Players may share dice, so they are parted only on request, or if their rolls plainly differ.
_HEADINGS = {Role.DIE: 8.0, Role.PLAYER: -5.0, Role.CONTEXT: -7.5, None: -4.0}
_NUMBERED_DICE = 6.5  # numbers under `Die`
_CONTEXT_AT_MOST = -3.5  # what a roll was for may show that dice differ, but is no die's name
_MAY_NAME, _NAMES_DICE, _IN_TURN, _ROW_EACH = 4.5, 8.0, 4.5, 9.0
_OUTCOME = 6.0  # by this much, a part that suits no die shows that the rolls decided the label
_COUNTED_AFRESH, _FEWEST_IN_BLOCK = 5.0, 20
_FEWEST_EACH = 4
_FEWEST_WEIGHED, _MOST_WEIGHED = 10, 60  # rolls in a part, and parts


class LabelColumns(NamedTuple):
    columns: list[int]
    choices: list[Choice]


def told_labels(grid: Grid, options: ReadOptions) -> list[int]:
    named = grid.called(options.by)
    if options.groups_by("player") and not grid.called(["player"]):
        if not (players := grid.with_role(Role.PLAYER)):
            raise OddsmithError(
                f"{Option('by', 'player')} needs a chat log, or a column headed Player or"
                f" Character. {Option('by')} also takes any other column's name.",
                option="by",
            )
        named = [players[0], *named]
    return named


def label_columns(
    grid: Grid, options: ReadOptions, used: Sequence[int], rolls: Sequence[int] = ()
) -> LabelColumns:
    """Those that are not `used` for figures. `rolls` are the columns whose values are evidence."""
    told, barred = told_labels(grid, options), {*used, *grid.called(options.ignore)}
    if options.groups_by("nothing"):
        return LabelColumns(told, [])
    weights = dict.fromkeys(told, inf)
    priors = {c: _prior(grid, c, rolls) for c in range(grid.width) if c not in {*barred, *told}}
    for column in sorted(priors, key=lambda column: -priors[column]):
        taken = [other for other, weight in weights.items() if weight > 0]
        weights[column] = priors[column]
        if -inf < priors[column] < REMOTE:
            weights[column] += _values(grid, column, taken, rolls)
        if grid.role(column) is Role.CONTEXT:
            weights[column] = min(weights[column], _CONTEXT_AT_MOST)
    close = [column for column, weight in weights.items() if abs(weight) < REMOTE]
    return LabelColumns(
        [*told, *sorted(c for c, weight in weights.items() if 0 < weight < inf)],
        [_choice(grid, column, weights[column]) for column in close],
    )


def _prior(grid: Grid, column: int, rolls: Sequence[int]) -> float:
    cells = [cell.casefold() for cell in grid.column(column) if cell]
    names, role, heading = set(cells), grid.role(column), grid.heading(column)
    if not names or len(names) > FILE_DICE.value or any(map(is_date, cells[:5])):
        return -inf
    if len(rolls) == 1 and len(cells) > _FEWEST_WEIGHED and _one_roll_each(grid, names, rolls[0]):
        return -inf
    if role is Role.DIE:
        return _NUMBERED_DICE if grid.holds_values(column) and len(names) > 1 else _HEADINGS[role]
    hinted = may_name_dice(heading)
    could_number = (hinted or role is Role.PLAYER) and all(map(str.isdecimal, names))
    if grid.holds_values(column) and not could_number:
        known = role not in (None, Role.INDEX) or is_sitting(heading) or may_be_derived(heading)
        return _numbered_blocks(grid, cells, role) if rolls and not known else -inf
    headings = [grid.heading(roll) for roll in rolls]
    row_each = len(rolls) >= _FEWEST_EACH and all(map(is_numbered, headings))
    written = len(grid.sample) * max(1, len(rolls))
    if written < (_FEWEST_EACH if rolls else 2) * len(names) or all(map(is_outcome, names)):
        return -inf
    if (all(map(is_sitting, names)) and not hinted) or role in (Role.DATE, Role.DERIVED):
        return -inf
    if 2 * sum(map(mentions_a_die, names)) > len(names) and role is not Role.CONTEXT:
        return _NAMES_DICE if role is not Role.PLAYER or hinted else 0.0
    if len(names) < 2 or (role not in _HEADINGS and not hinted):
        return -inf
    weight = _HEADINGS[None] + _MAY_NAME if hinted else _HEADINGS[role]
    if row_each and role is not Role.PLAYER:
        return weight + _ROW_EACH
    # A die is usually given all its rolls before the next is picked up.
    in_turn = len(list(groupby(cells))) == len(names) and (role is not Role.PLAYER or hinted)
    return weight + _IN_TURN * in_turn


def _numbered_blocks(grid: Grid, cells: list[str], role: Role | None) -> float:
    """Long runs of one number may each be a die, the more so if a count of rolls starts afresh."""
    runs = [len(list(run)) for _, run in groupby(cells)]
    if len(runs) < 2 or min(runs) < _FEWEST_IN_BLOCK:
        return -inf
    starts = list(accumulate(runs[:-1], initial=0))
    firsts = ({tuple(grid.column(c)[at : at + 3]) for at in starts} for c in range(grid.width))
    restarts = any(len(own) == 1 and counts_up(*own) for own in firsts)
    return _HEADINGS[None] + _COUNTED_AFRESH * (
        restarts or (role is Role.INDEX and len(runs) > len(set(cells)))
    )


def _one_roll_each(grid: Grid, names: set[str], rolls: int) -> bool:
    return 2 * len(names) > sum(map(len, grid.faces(rolls)))


def _values(grid: Grid, column: int, taken: list[int], rolls: Sequence[int]) -> float:
    """The evidence that the column parts dice which the columns already `taken` leave together."""
    if not rolls:
        return 0.0
    if _follows_from_total(grid, column, rolls):
        return -inf
    groups: dict[tuple[str, ...], dict[str, list[Face]]] = {}
    owners = zip(*map(grid.carried, [column, *taken]), strict=True)
    for at, (own, *others) in enumerate(owners):
        for roll in rolls:
            key = (str(roll), *others) if len(rolls) < _FEWEST_EACH else tuple(others)
            faces = grid.faces(roll)[at]
            groups.setdefault(key, {}).setdefault(own.casefold(), []).extend(faces)
    parted = [list(parts.values()) for parts in groups.values() if len(parts) > 1]
    if not parted:
        return -inf
    if sum(map(len, parted)) > _MOST_WEIGHED:
        return 0.0
    seen = [[Counter(part) for part in parts if len(part) >= _FEWEST_WEIGHED] for parts in parted]
    if any(other_score(part) > best_score(part) + _OUTCOME for parts in seen for part in parts):
        return -inf
    return sum(gain_from_parting(parts) for parts in seen if len(parts) > 1)


def _follows_from_total(grid: Grid, column: int, rolls: Sequence[int]) -> bool:
    """Whether throws with the same total always have the same label, such as Big or Small."""
    labels: dict[int, str] = {}
    for label, *cells in zip(grid.carried(column), *map(grid.faces, rolls), strict=True):
        total = sum(face for cell in cells for face in cell if isinstance(face, int))
        if labels.setdefault(total, label) != label:
            return False
    return len(grid.sample) - len(labels) >= _FEWEST_IN_BLOCK


def _choice(grid: Grid, column: int, weight: float) -> Choice:
    name = grid.label(column)
    apart = Alternative(f"each {name} has its own die", (Option("by", name),))
    shared = Alternative("it makes no difference", (Option("ignore", name),))
    answers = (apart, shared) if weight > 0 else (shared, apart)
    question = f"{name} may or may not tell one die from another."
    return Choice(question, *answers, abs(weight), hides_die=weight <= 0)
