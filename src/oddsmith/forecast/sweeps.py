"""The same forecast at other hit rates, or at other settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from typing import Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.results import Forecast
from oddsmith.forecast.subject import Subject
from oddsmith.inputs.sweeps import SweepGrid, read_sweeps
from oddsmith.randomizers.adjusted import with_rate
from oddsmith.randomizers.definition import rate_text
from oddsmith.report.figures import as_chance
from oddsmith.report.progress import progress
from oddsmith.report.words import listing

Sweep = tuple[Forecast, ...]


def grid_of(sweep: Any, settings: Iterable[str]) -> SweepGrid:
    """As `read_sweeps`, except that values with no name are rates: `"25%,50%"` or `[0.25, 0.5]`."""
    if isinstance(sweep, Iterable) and not isinstance(sweep, str | Mapping):
        sweep = list(sweep)
        if all(isinstance(one, Real | str) and "=" not in str(one) for one in sweep):
            sweep = ",".join(map(str, sweep))
    if isinstance(sweep, bool) or (isinstance(sweep, str) and not sweep.strip()):
        problem = f"Write a sweep like 10%..90%:10% or hard=70..90, not {quoted(sweep)}."
        raise OddsmithError(problem, option="sweep")
    return read_sweeps(
        f"rate={sweep}" if isinstance(sweep, str) and "=" not in sweep else sweep, settings
    )


def rates_of(grid: SweepGrid) -> list[Fraction]:
    # As text, a refusal quotes 3/2 and not Fraction(3, 2).
    return sorted({as_chance(str(rate), "Each rate of a sweep") for rate in grid.values["rate"]})


def at_rates(subjects: Sequence[Subject], rates: list[Fraction]) -> tuple[list[Sweep], list[str]]:
    """Each subject's forecasts, and notes on the rates that it cannot have."""
    sweeps, notes = [], []
    for subject in subjects:
        others = {rate: with_rate(subject.randomizer, rate) for rate in rates}
        # A small deck can come out the same at neighbouring rates.
        distinct = {other: rate for rate, other in others.items() if other}
        forecasts = []
        with progress(f"Sweeping {subject.name}", len(distinct)) as reached:
            for other, rate in distinct.items():
                forecast = Subject(other, subject.question).summary()
                forecasts.append(replace(forecast, settings={"rate": rate}))
                reached(len(forecasts))
        sweeps.append(tuple(forecasts))
        if missing := [rate_text(rate) for rate, other in others.items() if other is None]:
            which = listing(missing, "or") if forecasts else "any of the rates in the sweep"
            notes.append(f"{subject.name} cannot be set to {which}.")
    if not any(sweeps):
        raise OddsmithError(f"{notes[0]} Sweep one that can, such as dice, deck or prd.")
    return sweeps, notes
