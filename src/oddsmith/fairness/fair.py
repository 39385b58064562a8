"""`fair`: is this die honest?"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from oddsmith.advice import Analysis, Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.fairness.judge import judge
from oddsmith.fairness.report.phrases import fraction_notes
from oddsmith.fairness.rivals import doubts_about
from oddsmith.fairness.samples import pooled, pooling_notes, sample_of, sample_of_total
from oddsmith.fairness.settings import Typed, alpha_of, rolls_of, seed_of, tolerance_of
from oddsmith.fairness.verdicts import Verdicts
from oddsmith.rolls import Reading, Source, from_counts, from_rolls, read_rolls
from oddsmith.rolls.options import Dice, Names, ReadOptions, Ways

Given = str | PathLike[str] | Source | Iterable[Any]


def fair(
    *sources: Given,
    counts: str | Sequence[int] | Mapping[Any, int] | None = None,
    sse: Typed | None = None,
    rolls: int | str | None = None,
    die: Dice = None,
    column: Names = None,
    read_as: Ways = None,
    by: Names = "die",
    ignore: Names = None,
    faces: Names = None,
    alpha: Typed = 0.05,
    tolerance: Typed = 0.1,
    pool: bool = False,
    explain: bool = False,
    exact: bool = False,
    seed: int = 0,
) -> Verdicts:
    """Test dice for bias, from files, lists of rolls, `counts`, or an `sse` and its `rolls`.

    `column`, `by`, `ignore`, `faces` and `read_as` correct how a file is read, and `die` may give
    each column its own: `{"Red": "d6"}`. With `exact`, a p-value is a Fraction where feasible.
    """
    risk, closeness, seed = alpha_of(alpha), tolerance_of(tolerance), seed_of(seed)
    _check_one_form(bool(sources), counts is not None, sse is not None, rolls is not None)
    files = [source for source in sources if isinstance(source, str | PathLike | Source)]
    told: dict[str, Any] = {"column": column, "read_as": read_as, "ignore": ignore, "faces": faces}
    told = {name: value for name, value in (told | {"by": by != "die" and by}).items() if value}
    if files and len(files) == len(sources):
        reading = read_rolls(files, die=die, **told)
    elif told:
        option = next(iter(told))
        problem = f"{Option(option)} says how to read a file, and none was given."
        raise OddsmithError(problem, option=option)
    elif counts is not None:
        reading = from_counts(counts, die=die)
    else:
        reading = _read_lists(sources, die)
    tested = pooled if pool else lambda tallies: tallies
    doubts, hiding = doubts_about(reading, risk, tested)
    samples = list(map(sample_of, tested(reading.tallies)))
    notes = [*reading.notes, *(pooling_notes(reading.tallies) if pool and samples else ())]
    if sse is not None:
        if (honest := ReadOptions().plus(die).die) is None:
            problem = f"An SSE does not show which die was rolled. Add {Option('die', 'd20')}."
            raise OddsmithError(problem, option="die")
        sample, doubts = sample_of_total(sse, rolls_of(rolls), *honest)
        samples = [sample]
    verdicts = judge(samples, risk, closeness, exact=exact, seed=seed)
    if exact:
        notes += fraction_notes([v.name for v in verdicts], [v.p_value for v in verdicts])
    return Verdicts(verdicts, tuple(notes), explain, reading.tables, hiding, doubts=doubts)


def _check_one_form(sources: bool, counts: bool, sse: bool, rolls: bool) -> None:
    total = f"{Option('sse')} with {Option('rolls')}"
    if sse != rolls:
        raise OddsmithError(f"An SSE and its rolls go together: give {total}.", option="rolls")
    if not (sources or counts or sse):
        raise OddsmithError(
            "There are no rolls to test. Name a file of rolls, give each face's count with"
            f" {Option('counts', '6,5,5,7,4,3')}, or type rolls as they land with"
            f" {Analysis('fair', (Option('live', True),))}."
        )
    if sources + counts + sse > 1:
        raise OddsmithError(f"Give the rolls in one way: files, {Option('counts')}, or {total}.")


def _read_lists(lists: Sequence[Given], die: Dice) -> Reading:
    readings = []
    for place, given in enumerate(lists, 1):
        if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
            raise OddsmithError(
                f"fair() takes either files or lists of rolls, and cannot use {quoted(given)} here."
                " Write fair('rolls.csv'), fair([3, 1, 6]) or fair(counts=[6, 5, 5, 7, 4, 3])."
            )
        readings.append(from_rolls(given, die=die, name=f"die {place}" * (len(lists) > 1)))
    return sum(readings, Reading(()))
