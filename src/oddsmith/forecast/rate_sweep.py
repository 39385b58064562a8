"""The same forecast at other hit rates."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.question import Amount
from oddsmith.forecast.results import Forecast
from oddsmith.forecast.subject import Subject
from oddsmith.inputs.settings import parse_sweep
from oddsmith.randomizers.adjusted import with_rate
from oddsmith.randomizers.definition import rate_text
from oddsmith.report.figures import as_chance
from oddsmith.report.progress import progress
from oddsmith.report.words import listing

Sweep = tuple[Forecast, ...]


def rates_of(sweep: str | Iterable[Amount]) -> list[Fraction]:
    """From a list, or from text such as `25%,50%` or `rate=1%..5%:0.5%`. The name is optional."""
    if isinstance(sweep, Iterable) and not isinstance(sweep, str):
        sweep = ",".join(map(str, sweep))
    if not isinstance(sweep, str) or not sweep.strip():
        raise OddsmithError(f"Write a sweep like 10%..90%:10% or 25%,50%, not {quoted(sweep)}.")
    name, rates = parse_sweep(sweep if "=" in sweep else f"rate={sweep}")
    if name != "rate":
        raise OddsmithError(f"Only the rate can be swept, as in 10%..90%:10%, not {quoted(name)}.")
    # As text, a refusal quotes 3/2 and not Fraction(3, 2).
    return sorted({as_chance(str(rate), "Each rate of a sweep") for rate in rates})


def swept(subjects: Sequence[Subject], rates: list[Fraction]) -> tuple[list[Sweep], list[str]]:
    """Each subject's forecasts, and notes on the rates that it cannot have."""
    sweeps, notes = [], []
    for subject in subjects:
        others = {rate: with_rate(subject.randomizer, rate) for rate in rates}
        # A small deck can come out the same at neighbouring rates.
        distinct = dict.fromkeys(filter(None, others.values()))
        forecasts = []
        with progress(f"Sweeping {subject.name}", len(distinct)) as reached:
            for other in distinct:
                forecasts.append(Subject(other, subject.question).summary())
                reached(len(forecasts))
        sweeps.append(tuple(forecasts))
        if missing := [rate_text(rate) for rate, other in others.items() if other is None]:
            which = listing(missing, "or") if forecasts else "any of the rates in the sweep"
            notes.append(f"{subject.name} cannot be set to {which}.")
    if not any(sweeps):
        raise OddsmithError(f"{notes[0]} Sweep one that can, such as dice, deck or prd.")
    return sweeps, notes
