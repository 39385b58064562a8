"""A program's outputs, in the tables and charts of `odds`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from oddsmith.any_dice.program import ProgramOutput, ProgramOutputs
from oddsmith.dice.die import Die
from oddsmith.dice.report import dice
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.inputs.sweep_blocks import sweep_blocks
from oddsmith.inputs.sweeps import SweepGrid
from oddsmith.report.model import Axis, Block, More, Record, Report, Text
from oddsmith.report.words import listing

_MOST_NAMED = 3
_MOST_SWEPT = 6  # outputs, each with a column or a grid of its own
_ROUNDED = "Every roll is counted. Fractions that grew to thousands of digits are rounded to 120."


def report(outputs: ProgramOutputs) -> Report:
    named = [(x.name, x.distribution) for x in outputs if x.distribution is not None]
    empty = _empty([x.name for x in outputs if x.distribution is None])
    if not named:
        method = "Exact: every roll is counted."
        return Report(empty, [], method, lambda: _results(outputs, []), lambda: _rows(outputs))
    # A comparison gives 0 or 1, but so may the first of a series of counts.
    faces = {face for _, die in named for face in die.weights}
    questions = {name for name, _ in named} if faces == {0, 1} else set()
    found = dice.report(named, questions=questions, percentile=outputs.percentiles)
    blocks = found.blocks
    if swept := _swept(outputs, are_chances=bool(questions)):
        blocks = [*swept, More(blocks)]
    return replace(
        found,
        blocks=[Text(empty, "warning"), *blocks] if empty else blocks,
        method=_ROUNDED if outputs.rounded else found.method,
        results=lambda: _results(outputs, found.results()),
        rows=lambda: _rows(outputs),
    )


def report_one(output: ProgramOutput) -> Report:
    return report(ProgramOutputs((output,), SweepGrid({}), (), rounded=False))


def _empty(names: list[str]) -> str:
    if not names:
        return ""
    more = [f"{len(names) - _MOST_NAMED:,} more"] * (len(names) > _MOST_NAMED)
    return (
        f"{listing(names[:_MOST_NAMED] + more)} {'has' if len(names) == 1 else 'have'} no results"
        " at all. That comes of an empty sequence, or of a function that reaches no result."
    )


def _swept(outputs: ProgramOutputs, are_chances: bool) -> list[Block]:
    """The first output of each run is set beside the first of the others, and so on."""
    runs = outputs.grid.combinations()
    each = len(outputs) // len(runs)
    in_step = [x.settings for x in outputs] == [
        {**outputs[0].settings, **swept} for swept in runs for _ in range(each)
    ]
    if not outputs.grid or not in_step or each > _MOST_SWEPT:
        return []
    columns: dict[str, Sequence[Die | None]] = {}
    for at in range(each):
        label, *others = {x.label for x in outputs.items[at::each]}
        heading = f"output {at + 1}" if others or label in columns else label
        columns[heading] = [x.distribution for x in outputs.items[at::each]]
    means = {name: [None if x is None else x.mean for x in own] for name, own in columns.items()}
    axis = Axis("Chance", percent=True) if are_chances else Axis("Average")
    blocks = sweep_blocks(outputs.grid, axis, means)
    for key, share in read_percentiles(outputs.percentiles).items():
        figures = {
            name: [None if x is None else x.percentile(100 * share) for x in own]
            for name, own in columns.items()
        }
        blocks += sweep_blocks(outputs.grid, Axis(f"Not exceeded {key}% of the time"), figures, 0)
    return blocks


def _results(outputs: ProgramOutputs, of_dice: Iterable[Record]) -> Iterator[Record]:
    """The empty die has the same keys as any other, with nothing in them."""
    filled = iter(of_dice)
    nothing = dict.fromkeys(dice.result("", Die([0])))
    for output in outputs:
        is_empty = output.distribution is None
        own = {**nothing, "name": output.name, "distribution": []} if is_empty else next(filled)
        yield {**own, "settings": output.settings}


def _rows(outputs: ProgramOutputs) -> Iterator[Record]:
    for output in outputs:
        swept = {name: output.settings[name] for name in outputs.grid.names}
        if output.distribution is None:
            blank = dict.fromkeys(next(dice.rows([("", Die([0]))])))
            yield {**blank, "name": output.name, **swept}
        else:
            yield from ({**row, **swept} for row in dice.rows([(output.name, output.distribution)]))
