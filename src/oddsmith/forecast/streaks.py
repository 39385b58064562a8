"""`streaks`: how each randomizer's luck will feel."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.question import Amount, question_of
from oddsmith.forecast.results import Forecasts
from oddsmith.limits import FORECAST_DRAWS
from oddsmith.report.figures import as_whole

if TYPE_CHECKING:
    from oddsmith.randomizers import Randomizer


def streaks(
    *randomizers: "str | Randomizer",
    run: Amount,
    draws: Amount | None = None,
    players: Amount | None = None,
    per_hour: Amount | None = None,
    hours: Amount | None = None,
    hit: str | int | Iterable[str | int] | None = None,
    hits: Amount = 1,
    shortcut: bool = False,
    sweep: str | Iterable[Amount] | None = None,
    exact: bool = False,
) -> Forecasts:
    """Forecast runs of `run` or more misses, for players who each make `draws` draws (1,000).

    `per_hour` and `hours` can stand in for `draws`. `hit` names the items of a bag that are hits,
    and `hits` is how many a player is trying to collect. `shortcut` adds the usual rough count,
    and `sweep` repeats the forecast at other rates, such as "10%..90%:10%". With `exact`, some
    seconds are spent on finding fractions where floats would otherwise be given.
    """
    from oddsmith.forecast.rate_sweep import rates_of, swept
    from oddsmith.forecast.subject import Subject
    from oddsmith.randomizers.spec import read

    if not randomizers:
        raise OddsmithError("Name at least one randomizer, such as dice:50%.")
    question = question_of(run, draws, players, per_hour, hours, exact)
    wanted = as_whole(hits, "The number of hits")
    FORECAST_DRAWS.check(wanted, "Collecting that many hits")
    rates = None if sweep is None else rates_of(sweep)
    found = [read(given) for given in randomizers]
    if hit is not None and not any(randomizer.items for randomizer in found):
        raise OddsmithError(
            f"{Option('hit', hit)} names an item in a bag, and there is no bag here. For the tries"
            f" needed to collect several hits, use {Option('hits')}.",
            option="hit",
        )
    hit = tuple(hit) if isinstance(hit, Iterable) and not isinstance(hit, str) else hit
    subjects = [
        Subject(randomizer, question, hit, given.strip() if isinstance(given, str) else "")
        for given, randomizer in zip(randomizers, found, strict=True)
    ]
    sweeps, notes = swept(subjects, rates) if rates else ([()] * len(subjects), [])
    forecasts = (
        replace(subject.in_full(wanted, shortcut), sweep=points or None)
        for subject, points in zip(subjects, sweeps, strict=True)
    )
    return Forecasts(tuple(forecasts), _notes=tuple(notes))
