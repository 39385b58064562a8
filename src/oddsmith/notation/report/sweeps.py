"""The report of `odds` across a sweep: a chance, an average, or a chance for each word."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial

from oddsmith.dice import Die
from oddsmith.dice.outcomes import all_numbers, is_number
from oddsmith.dice.report import dice as reporting
from oddsmith.dice.report.running_totals import Ladder
from oddsmith.dice.report.sweeps import sweep_headline
from oddsmith.inputs.sweep_blocks import Columns, sweep_blocks
from oddsmith.inputs.sweeps import settings_name
from oddsmith.notation.compare import Comparison, RollOdds
from oddsmith.notation.report.reading import rank_name
from oddsmith.notation.report.records import labels, read_as, roll_record
from oddsmith.report.figures import Number
from oddsmith.report.model import Axis, Block, More, Record, Report, Table

Line = Sequence[RollOdds | None]  # one text, or one of its places, at each combination

_CHANCE, _AVERAGE = Axis("Chance", percent=True), Axis("Average")
_BRIEF_LINES = 30
_A_NUMBER = "a number"


def sweep_report(comparison: Comparison) -> Report:
    grid, answers = comparison.sweep, comparison.items
    lines = _lines(comparison)
    axis, columns = _figures(lines)
    last = settings_name(grid.combinations()[-1])
    blocks = [*sweep_blocks(grid, axis, columns)]
    for key, share in comparison.percentile.items():
        at = partial(Die.percentile, percent=100 * share)
        found = {name or "Result": _of_numbers(line, at) for name, line in lines.items()}
        blocks += sweep_blocks(grid, Axis(f"Percentile {key}"), found)
    rivals = [] if axis.percent or answers[0].rank else _contests(lines)
    if rivals:
        first, second = lines
        against = Axis(f"Chance for {first} against {second}", percent=True)
        blocks += sweep_blocks(grid, against, {k: [c[0][k] for c in rivals] for k in rivals[0][0]})
    working = [block for line in lines.values() if line[-1] for block in line[-1].working]

    def results() -> Iterator[Record]:
        shares = reporting.with_usual_percentiles([100 * s for s in comparison.percentile.values()])
        against = [contest[side] for side in (0, 1) for contest in rivals] or [{}] * len(answers)
        for answer, own in zip(answers, against, strict=True):
            yield roll_record(answer, {**reporting.result(answer.name, answer.die, shares), **own})

    return Report(
        sweep_headline(grid, axis, columns),
        [
            read_as(answers, f"With {last}, read as"),
            *_fitted(blocks, len(comparison.percentile)),
            *working,
        ],
        reporting.method([(answer.name, answer.die) for answer in answers]),
        results,
        rows=lambda: map(_row, results()),
        notes=list(dict.fromkeys(note for answer in answers for note in answer.notes)),
    )


def _lines(comparison: Comparison) -> dict[str, Line]:
    """A pool may have fewer places at some combinations than at others."""
    size = len(comparison.sweep.combinations())
    names = labels(comparison.items)
    lines: dict[str, list[RollOdds | None]] = {}
    at = -1
    for answer in comparison:
        at += answer.rank in (None, 1)
        label = names[answer.text] if len(names) > 1 else ""
        name = " ".join(filter(None, [label, rank_name(answer.rank) if answer.rank else ""]))
        while name in lines and lines[name][at % size]:  # a text that is given twice
            name += "'"
        lines.setdefault(name, [None] * size)[at % size] = answer
    return dict(lines)


def _figures(lines: dict[str, Line]) -> tuple[Axis, Columns]:
    answers = [answer for line in lines.values() for answer in line if answer]
    if not any(answer.words for answer in answers):
        asked = any(a.question for a in answers) and all(
            {*a.die.weights} <= {0, 1} for a in answers
        )
        axis = _CHANCE if asked else _AVERAGE
        return axis, {
            name or axis.title: _of_numbers(line, lambda die: die.mean)
            for name, line in lines.items()
        }
    columns: dict[str, list[Number | None]] = {}
    for name, line in lines.items():
        own = [answer for answer in line if answer]
        words = list(dict.fromkeys(word for answer in own for word in answer.words))
        prefix = f"{name}: " if name else ""
        for word in words:
            columns[prefix + word] = [Ladder(a.die).exactly(word) if a else None for a in line]
        if any(not isinstance(x, str) for answer in own for x in answer.die.weights):
            columns[prefix + _A_NUMBER] = [a.die.chance(is_number) if a else None for a in line]
    return _CHANCE, columns


def _of_numbers(line: Line, read: Callable[[Die], Number]) -> list[Number | None]:
    return [
        read(answer.die) if answer and all_numbers(answer.die.weights) else None for answer in line
    ]


def _contests(lines: dict[str, Line]) -> list[list[dict[str, Fraction | float]]]:
    pairs = [
        [answer.die for answer in pair if answer] for pair in zip(*lines.values(), strict=True)
    ]
    return (
        [reporting.contests(*pair) for pair in pairs]
        if all(map(reporting.are_rivals, pairs))
        else []
    )


def _fitted(blocks: list[Block], asked: int) -> list[Block]:
    """The first tables that fit a screen, and any that were asked for by name."""
    fitted: list[Block] = []
    used = 0
    for block in blocks:
        is_first = not used
        if isinstance(block, Table):
            used += min(len(block.rows), block.brief) + 4
        is_extra = isinstance(block, Table) and used > _BRIEF_LINES and not (is_first or asked)
        fitted.append(More([block]) if is_extra else block)
    return fitted


def _row(result: Record) -> Record:
    """One line of the table. A setting that is named like a figure is told apart from it."""
    figures = {
        key: value for key, value in result.items() if key not in ("reading", "distribution")
    }
    row: dict[str, object] = {}
    for key, value in figures.items():
        if not isinstance(value, Mapping):
            row[key] = value
            continue
        for inner, item in value.items():
            is_plain = key != "percentiles" and inner not in figures and inner not in row
            row[inner if is_plain else f"{key}.{inner}"] = item
    return row
