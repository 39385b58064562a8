"""`streaks`: how each randomizer's luck will feel."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.input_mix import missing_inputs, mix_of
from oddsmith.forecast.question import Amount, StreakQuestion, percentiles_of, question_of
from oddsmith.forecast.results import Forecast, Forecasts
from oddsmith.inputs.prices import price_of
from oddsmith.inputs.sweeps import SweepGrid, settings_name
from oddsmith.limits import FORECAST_DRAWS
from oddsmith.randomizers.adjusted import adjusted_name, check_settings, with_settings
from oddsmith.randomizers.definition import Randomizer
from oddsmith.randomizers.families.numbered import is_numbered
from oddsmith.randomizers.forms import Hit
from oddsmith.randomizers.spec import name_as_given
from oddsmith.report.figures import as_whole
from oddsmith.report.progress import progress

if TYPE_CHECKING:
    from oddsmith.randomizers.spec import Spec


def streaks(
    *randomizers: "Spec",
    run: Amount | None = None,
    draws: Amount | None = None,
    players: Amount | None = None,
    per_hour: Amount | None = None,
    hours: Amount | None = None,
    hit: Hit = None,
    hits: Amount = 1,
    price: Amount | None = None,
    inputs: Mapping[str, Any] | Iterable[str] | None = None,
    in_turn: bool = False,
    damage: str | int | None = None,
    shortcut: bool = False,
    settings: Mapping[str, Any] | None = None,
    sweep: Any = None,
    percentile: Any = None,
    exact: bool = False,
) -> Forecasts:
    """Forecast runs of `run` or more misses, for players who each make `draws` draws (1,000).

    `per_hour` and `hours` can stand in for `draws`. `hit` names the items that are hits, `hits` is
    how many a player is trying for, and `price` is that of each try. `inputs` are the values that
    draws are given, such as `{"rate": "10%,50%"}`, at random or else `in_turn`. `damage` is what a
    numbered deck's hits deal. `shortcut` adds the usual rough count of runs. `sweep` repeats the
    forecast at other rates ("10%..90%:10%") or other settings ("hard=70..90"). With `exact`, some
    seconds are spent on finding fractions where floats would otherwise be given.
    """
    from oddsmith.forecast.subject import Subject
    from oddsmith.forecast.sweeps import at_rates, grid_of, rates_of

    if not randomizers:
        raise OddsmithError("Name at least one randomizer, such as dice:50%.")
    question = replace(
        question_of(run, draws, players, per_hour, hours, exact),
        mix=mix_of(inputs, in_turn),
        percentiles=percentiles_of(percentile),
        hits=as_whole(hits, "The number of hits"),
        price=None if price is None else price_of(price),
        damage=None if damage is None else str(damage),
        shortcut=shortcut,
    )
    fixed = dict(settings or {})
    grid = grid_of(sweep, fixed)
    _check_question(question, grid)
    hit = tuple(hit) if isinstance(hit, Iterable) and not isinstance(hit, str) else hit
    values = question.mix.values if question.mix else None
    # A sweep of the rate alone is kept within each forecast. Any other gives one for each setting.
    first = {} if grid.names == ("rate",) else grid.combinations()[0]
    found = [with_settings(spec, fixed | first, values) for spec in randomizers]
    known = [name for _, names in found for name in names]
    check_settings(fixed, known, "settings")
    check_settings(first, known, "sweep")
    question = _suited(question, [randomizer for randomizer, _ in found], hit)
    doubts = question.mix.doubts if question.mix else ()
    if first or (grid and any("rate" in names and not one._built_in for one, names in found)):
        every = _across(grid, randomizers, fixed, question, hit)
        swept = tuple(dict.fromkeys(name_as_given(spec) for spec in randomizers))
        return Forecasts(every, grid=grid, swept=swept, doubts=doubts)
    subjects = [
        Subject(
            randomizer,
            question,
            hit,
            adjusted_name(spec, randomizer, fixed, names),
        )
        for spec, (randomizer, names) in zip(randomizers, found, strict=True)
    ]
    sweeps, notes = at_rates(subjects, rates_of(grid)) if grid else ([()] * len(subjects), [])
    forecasts = (
        replace(subject.in_full(), sweep=points or None, settings=fixed)
        for subject, points in zip(subjects, sweeps, strict=True)
    )
    return Forecasts(tuple(forecasts), notes=tuple(notes), doubts=doubts)


def _check_question(question: StreakQuestion, grid: SweepGrid) -> None:
    FORECAST_DRAWS.check(question.hits, "Collecting that many hits")
    if question.shortcut and not question.run:
        problem = f"The shortcut counts runs. Say how long one is, as in {Option('run', 10)}."
        raise OddsmithError(problem, option="run")
    if question.mix and "rate" in grid.names:
        problem = f"{Option('inputs')} sets each draw's odds, so there is no rate to sweep."
        raise OddsmithError(problem, option="sweep")


def _suited(question: StreakQuestion, found: list[Randomizer], hit: Hit) -> StreakQuestion:
    """The question, once it is known to make sense for these randomizers."""
    if question.mix:
        question = replace(question, mix=question.mix.suited_to(found))
    elif needy := next((randomizer for randomizer in found if randomizer._inputs), None):
        raise missing_inputs(needy)
    if hit is not None and not any(randomizer.items for randomizer in found):
        raise OddsmithError(
            f"{Option('hit', hit)} names an item, and nothing here deals items. For the tries"
            f" needed to collect several hits, use {Option('hits')}.",
            option="hit",
        )
    in_turn = question.mix and question.mix.in_turn
    if question.damage and (in_turn or not any(map(is_numbered, found))):
        raise OddsmithError(
            f"{Option('damage')} compares a numbered deck, such as cards:20,hit=11, with dice. It"
            " needs one, and targets that come at random.",
            option="damage",
        )
    return question


def _across(
    grid: SweepGrid,
    specs: Iterable["Spec"],
    fixed: dict[str, Any],
    question: StreakQuestion,
    hit: Hit,
) -> tuple[Forecast, ...]:
    from oddsmith.forecast.subject import Subject

    jobs = [(spec, swept) for spec in dict.fromkeys(specs) for swept in grid.combinations()]
    values = question.mix.values if question.mix else None
    forecasts: list[Forecast] = []
    with progress("Sweeping", len(jobs)) as reached:
        for spec, swept in jobs:
            try:
                randomizer, names = with_settings(spec, fixed | swept, values)
                name = adjusted_name(spec, randomizer, fixed | swept, names)
                forecast = Subject(randomizer, question, hit, name).summary()
            except OddsmithError as error:
                raise error.saying(f"With {settings_name(swept)}: {error.problem}") from None
            forecasts.append(replace(forecast, settings=fixed | swept))
            reached(len(forecasts))
    return tuple(forecasts)
