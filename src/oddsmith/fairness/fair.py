"""`fair`: is this die honest?"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from oddsmith.advice import Analysis, Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.fairness.judge import judge
from oddsmith.fairness.report.phrases import fraction_notes
from oddsmith.fairness.samples import pooled, sample_of, sample_of_total
from oddsmith.fairness.settings import Typed, alpha_of, rolls_of, seed_of, tolerance_of
from oddsmith.fairness.verdicts import Verdicts
from oddsmith.rolls import Reading, Source, from_counts, from_rolls, honest_die, read_rolls

Given = str | PathLike[str] | Source | Iterable[Any]


def fair(
    *sources: Given,
    counts: str | Sequence[int] | Mapping[Any, int] | None = None,
    sse: Typed | None = None,
    rolls: int | str | None = None,
    die: str | Die | None = None,
    column: str | Sequence[str] | None = None,
    read_as: Literal["rolls", "counts"] | None = None,
    by: Literal["die", "player"] = "die",
    alpha: Typed = 0.05,
    tolerance: Typed = 0.1,
    pool: bool = False,
    explain: bool = False,
    exact: bool = False,
    seed: int = 0,
) -> Verdicts:
    """Test dice for bias, from files, lists of rolls, `counts`, or an `sse` and its `rolls`.

    With `exact`, a p-value is a Fraction where that is feasible.
    """
    risk, closeness = alpha_of(alpha), tolerance_of(tolerance)
    seed = seed_of(seed)
    _check_one_form(bool(sources), counts is not None, sse is not None, rolls is not None)
    files = bool(sources) and all(isinstance(s, str | PathLike | Source) for s in sources)
    if not files and (column or read_as or by != "die"):
        named = f"{Option('column')}, {Option('read_as')} and {Option('by')}"
        raise OddsmithError(f"{named} say how to read a file, and none was given.")
    if sse is not None:
        if die is None:
            raise OddsmithError(
                f"An SSE does not show which die was rolled. Add {Option('die', 'd20')}.",
                option="die",
            )
        sample, notes = sample_of_total(sse, rolls_of(rolls), *honest_die(die))
        samples = [sample]
    else:
        if files:
            paths: Any = sources
            reading = read_rolls(paths, die=die, column=column or None, read_as=read_as, by=by)
        else:
            reading = _read_lists(sources, die) if counts is None else from_counts(counts, die=die)
        reading = pooled(reading) if pool else reading
        samples, notes = list(map(sample_of, reading.tallies)), list(reading.notes)
    verdicts = judge(samples, risk, closeness, exact=exact, seed=seed)
    if exact:
        notes += fraction_notes([v.name for v in verdicts], [v.p_value for v in verdicts])
    return Verdicts(verdicts, tuple(notes), explain)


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


def _read_lists(lists: Sequence[Given], die: str | Die | None) -> Reading:
    readings = []
    for place, given in enumerate(lists, 1):
        if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
            raise OddsmithError(
                f"fair() takes either files or lists of rolls, and cannot use {quoted(given)} here."
                " Write fair('rolls.csv'), fair([3, 1, 6]) or fair(counts=[6, 5, 5, 7, 4, 3])."
            )
        readings.append(from_rolls(given, die=die, name=f"die {place}" * (len(lists) > 1)))
    notes = dict.fromkeys(note for reading in readings for note in reading.notes)
    return Reading(tuple(t for reading in readings for t in reading.tallies), tuple(notes))
