"""The report on races over a sweep of settings, or on the settings that make a cast fair."""

from collections.abc import Iterator

from oddsmith.abilities.racing.standings import CastSetting, Fit
from oddsmith.abilities.report.common import check_blocks, unsolved_block
from oddsmith.abilities.report.race_terms import board_blocks, method, sampling_record
from oddsmith.advice import Option
from oddsmith.inputs.checks import Check, failure_text
from oddsmith.inputs.sweep_blocks import sweep_pictures, sweep_tables
from oddsmith.inputs.sweeps import SweepGrid, setting_text, settings_name
from oddsmith.report.figures import Percent, percent
from oddsmith.report.model import (
    Axis,
    Block,
    Cell,
    Chart,
    Guide,
    More,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import count_of, listing

_BRIEF_SETTINGS = 5
_WINS = Axis("Chance of winning", percent=True)


def setting_report(setting: CastSetting) -> Report:
    grid = SweepGrid({name: (value,) for name, value in setting.settings.items()})
    return report(Fit((setting,), grid))


def report(fit: Fit) -> Report:
    terms, band = fit[0].terms, fit.target
    seats = "against each other team, averaged over both seats" if fit.in_pairs else "as seated"
    work = (
        f"Wins are {seats}. {count_of(fit.weighed, 'combination')} of settings took"
        f" {count_of(fit.races, 'race')}."
    )
    return Report(
        _fit_headline(fit, band) if band else _sweep_headline(fit),
        [
            *check_blocks(fit, "every team has"),
            *(_fit_blocks(fit, band) if band else _sweep_blocks(fit)),
            *board_blocks(terms.track),
            *unsolved_block(fit.unsolved),
        ],
        f"{work} {method(terms, fit[0].error)}",
        lambda: _records(fit),
        lambda: map(_row, fit),
        terms.notes,
        failure_text(list(fit.failures)),
    )


def _fit_headline(fit: Fit, band: Check) -> str:
    best, within = fit[0], str(band).removeprefix("win ")
    reach = f"{percent(min(best.wins.values()))} to {percent(max(best.wins.values()))}"
    if best.outside:
        out = listing(f"{team} ({percent(best.wins[team])})" for team in best.outside)
        nearest = f"to change {_changes(best)}" if best.changed else "the cast as written"
        return (
            f"No setting tried has every team winning {within}. The nearest is {nearest}, which"
            f" leaves out {out}."
        )
    if not best.changed:
        return f"Nothing needs to change: every team already wins {within}, at {reach}."
    return f"Change {_changes(best)}, and every team wins {within}: they run from {reach}."


def _changes(setting: CastSetting) -> str:
    return listing(
        f"{name}{'' if was is None else f' from {setting_text(was)}'} to"
        f" {setting_text(setting.settings[name])}"
        for name, was in setting.changed.items()
    )


def _fit_blocks(fit: Fit, band: Check) -> Iterator[Block]:
    best = fit[0]
    sides = {"As written": fit.written} if fit.written else {}
    sides |= {"Changed": best} if best.changed else {}
    rows: list[list[Cell]] = [
        [team, *(Percent(side.wins[team], 1) for side in sides.values())] for team in best.wins
    ]
    yield Table("Who wins", ["Team", *sides], rows, brief=12)
    if best.changed:
        changed = {name: setting_text(best.settings[name]) for name in best.changed}
        yield Text(f"To use it: {Option('settings', changed)}")
    rows = [
        [
            settings_name({name: each.settings[name] for name in each.changed}) or "none",
            Percent(min(each.wins.values()), 1),
            Percent(max(each.wins.values()), 1),
            listing(each.outside) if len(each.outside) < 3 else count_of(len(each.outside), "team"),
        ]
        for each in fit
    ]
    headers = ["Changes", "Weakest", "Strongest", "Out"][: 3 + any(each.outside for each in fit)]
    rows = [row[: len(headers)] for row in rows]
    if len(rows) > 1:
        yield Table("The best settings", headers, rows, brief=_BRIEF_SETTINGS)
    tried = "; ".join(f"{n} {', '.join(map(setting_text, v))}" for n, v in fit.grid.values.items())
    values = Text(f"Values tried: {tried}.", "quiet")
    yield values if best.outside and len(tried) < 400 else More([values])
    series = [Series(name, list(side.wins.items())) for name, side in sides.items()]
    edges = [Guide(percent(edge), edge) for edge in (band.low, band.high) if edge is not None]
    yield Chart("Who wins, before and after", Axis("Team"), _WINS, series, guides=edges)


def _sweep_headline(fit: Fit) -> str:
    best = min(fit, key=lambda setting: round(setting.gap, 10))
    (weakest, least), *_, (strongest, most) = sorted(best.wins.items(), key=lambda pair: pair[1])
    return (
        f"The fairest setting is {best.name}: wins run from {percent(least)} for {weakest} to"
        f" {percent(most)} for {strongest}."
    )


def _sweep_blocks(fit: Fit) -> Iterator[Block]:
    by_name = {setting.name: setting for setting in fit}
    found = [by_name.get(settings_name(settings)) for settings in fit.grid.combinations()]
    teams = list(fit[0].wins)
    columns = {team: [each.wins[team] if each else None for each in found] for team in teams}
    if len(fit.grid.names) == 2 and len(teams) == 2:  # the other's is the rest
        del columns[teams[1]]
    axis = Axis(f"Wins of {teams[0]}" if len(columns) == 1 else "Wins", percent=True)
    tables = sweep_tables(fit.grid, axis, columns, 1)
    if len(tables) > 1:
        gaps = {"gap": [each.gap if each else None for each in found]}
        furthest = Axis("The furthest that any team is from an even share", percent=True)
        yield More(tables, sweep_tables(fit.grid, furthest, gaps, 1))
    else:
        yield from tables
    even = Guide("An even share", 1 / (2 if fit.in_pairs else len(teams)))
    yield from sweep_pictures(fit.grid, axis, columns, [even])


def _records(fit: Fit) -> Iterator[Record]:
    for setting in fit:
        keys = ("name", "settings", "changes", "changed", "gap", "win", "wins", "error")
        band = {"in_band": not setting.outside, "outside": setting.outside} if fit.target else {}
        yield (
            {key: getattr(setting, key) for key in keys} | band | {**sampling_record(setting.terms)}
        )


def _row(setting: CastSetting) -> Record:
    wins = {f"win {team}": win for team, win in setting.wins.items()}
    figures = {"changes": setting.changes, "gap": setting.gap, "error": setting.error}
    return {"name": setting.name, **setting.settings, **figures, **wins}
