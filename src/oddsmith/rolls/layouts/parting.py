"""Whether columns or rows that have no names of their own are each a die, or all one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from oddsmith.advice import Alternative, Option
from oddsmith.rolls.cells import Face, read_count
from oddsmith.rolls.layouts.grid import Grid, counts_up
from oddsmith.rolls.layouts.headings import Role, is_numbered, is_occasion
from oddsmith.rolls.options import ReadOptions
from oddsmith.rolls.reading import Choice
from oddsmith.rolls.weighing.which_die import best_score, gain_from_parting, other_score

# The log odds that the parts are each a die, before their values are seen.
UNNAMED_APART = -5.0
_TWO_NUMBERED_APART = 4.5  # `Roll 1, Roll 2` are often two dice,
_EACH_MORE_NUMBERED = -1.3  # and `Roll 1` to `Roll 10` seldom ten
_FEWEST_APART = 20  # rolls in each part
_MOST_APART = 24
_FEWEST_SORTED, _MOST_TIES = 15, 0.4  # rows, and the share whose faces are all alike

Parts = Sequence[Mapping[Face, int]]


def told_parting(options: ReadOptions) -> str:
    return next((way for way in ("row", "column", "nothing") if options.groups_by(way)), "")


def parting_of_rolls(
    grid: Grid, options: ReadOptions, columns: list[int], owned: bool
) -> tuple[str, list[Choice]]:
    """`column`, `row` or `nothing`, and what else may be so. If `owned`, a label names the die."""
    if told := told_parting(options):
        return told, []
    if len(columns) < 2:
        return "column" if grid.header else "nothing", []
    if grid.called([*options.columns, *options.dice]):
        return "column", []
    if _is_wrapped(grid, columns):
        return "nothing", []
    headings = [grid.heading(column) for column in columns]
    short = len(grid.sample) < _FEWEST_APART
    numbered = all(map(is_numbered, headings)) or (short and counts_up(headings))
    if grid.header and not (numbered or all(map(is_occasion, headings))):
        return "column", []
    if owned:
        return "nothing", []
    by_column = [Counter(face for cell in grid.faces(c) for face in cell) for c in columns]
    rows = zip(*map(grid.faces, columns), strict=True)
    by_row = [Counter(face for cell in row for face in cell) for row in rows]
    weights = {"column": weight_apart(by_column), "row": weight_apart(by_row)}
    if numbered:
        prior = _TWO_NUMBERED_APART + _EACH_MORE_NUMBERED * (len(columns) - 2)
        weights["column"] = max(UNNAMED_APART, prior) + (gain_apart(by_column) or 0.0)
    return likeliest_parting(weights)


def gain_apart(parts: Parts) -> float | None:
    """The evidence that the parts are different dice. None if they are too many or too small."""
    if 1 < len(parts) <= _MOST_APART and min(sum(p.values()) for p in parts) >= _FEWEST_APART:
        return gain_from_parting(parts)
    return None


def weight_apart(parts: Parts) -> float | None:
    return None if (gain := gain_apart(parts)) is None else UNNAMED_APART + gain


def likeliest_parting(weights: Mapping[str, float | None]) -> tuple[str, list[Choice]]:
    """From the log odds of each way to part the rolls, against their being all of one die."""
    known = {way: weight for way, weight in weights.items() if weight is not None}
    known["nothing"] = 0.0
    best = max(known, key=known.__getitem__)
    question = "Nothing says whether these are the rolls of one die or of several."
    return best, [
        Choice(question, _parted(best), _parted(other), known[best] - weight, best == "nothing")
        for other, weight in known.items()
        if other != best
    ]


def sorted_throws(grid: Grid, columns: Sequence[int]) -> list[list[int]]:
    """The runs of neighbouring columns that each hold one throw, written in order of size."""
    runs: list[list[int]] = []
    for a, b in pairwise(c for c in columns if grid.role(c) is not Role.DIE):
        worked_out = (grid.role(a) is Role.DERIVED) != (grid.role(b) is Role.DERIVED)
        if b == a + 1 and not worked_out and _sorted_rows(grid, [a, b]):
            runs += [[*runs.pop(), b] if runs and runs[-1][-1] == a else [a, b]]
    return [run for run in runs if _is_one_throw(_sorted_rows(grid, run))]


def _is_one_throw(throws: list[list[int]]) -> bool:
    """A roll is in order with its total too, or with the better of it and another."""
    if not throws:
        return False
    seen = Counter[Face](face for throw in throws for face in throw)
    ties = sum(throw[0] == throw[-1] for throw in throws)
    first, last = ({throw[at] for throw in throws} for at in (0, -1))
    overlap = len(throws[0]) > 2 or 2 * len(first & last) >= len(seen)
    return ties < _MOST_TIES * len(throws) and overlap and best_score(seen) > other_score(seen)


def _sorted_rows(grid: Grid, columns: Sequence[int]) -> list[list[int]]:
    """The numbers in each row, if there are enough rows and all are in order with some ties."""
    throws, steps = [], set()
    for cells in zip(*map(grid.faces, columns), strict=True):
        throw = [own[0] for own in cells if own and isinstance(own[0], int)]
        if len(throw) == len(columns):
            throws.append(throw)
            steps |= {(a > b) - (a < b) for a, b in pairwise(throw)}
        if steps >= {1, -1}:
            return []
    return throws if len(throws) >= _FEWEST_SORTED and len(steps) == 2 else []


def _is_wrapped(grid: Grid, columns: list[int]) -> bool:
    """Whether one list was folded to fit a page, with its numbering running on."""
    if columns[0] == 0 or len({grid.heading(column) for column in columns}) > 1:
        return False
    numbering = [cell for column in columns for cell in grid.column(column - 1) if cell]
    is_index = grid.role(columns[0] - 1) in (Role.INDEX, Role.ROLL, None)
    return is_index and read_count(numbering[0] if numbering else "") == 1 and counts_up(numbering)


def _parted(way: str) -> Alternative:
    words = "they are all of one die" if way == "nothing" else f"each {way} is a die"
    return Alternative(words, (Option("by", way),))
