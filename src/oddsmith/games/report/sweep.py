"""The report of a game solved at many settings."""

from collections.abc import Hashable, Iterator

from oddsmith.games.report.players_common import by_text, figure_label, flat_figures, shown
from oddsmith.games.sweeps import Sweep, SweptGame
from oddsmith.inputs.sweep_blocks import sweep_pictures, sweep_tables
from oddsmith.inputs.sweeps import setting_text
from oddsmith.report.figures import Figure, Number, Percent
from oddsmith.report.model import Axis, Block, Cell, Guide, More, Record, Report, Table
from oddsmith.report.words import capital

_PLACES = 4
_BRIEF_ROWS = 24


def report(sweep: Sweep) -> Report:
    return Report(
        _headline(sweep),
        [*_tables(sweep), *_pictures(sweep)],
        sweep.method or _method(sweep),
        lambda: [_record(sweep, item) for item in sweep],
        lambda: [_row(sweep, item) for item in sweep],
    )


def _lead(sweep: Sweep) -> Hashable | None:
    return next(iter(sweep.figure_names), None) if sweep.measured is None else sweep.measured


def _measures(sweep: Sweep) -> list[Hashable | None]:
    """The leading figure first."""
    return [*dict.fromkeys([_lead(sweep), *sweep.figure_names])]


def _is_chance(sweep: Sweep, name: Hashable | None) -> bool:
    return all(name in item.chances for item in sweep if name is None or name in item.figures)


def _label(sweep: Sweep, name: Hashable | None) -> str:
    if name is None:
        return "chance" if _is_chance(sweep, name) else "worth"
    return figure_label(name, sweep[0].players, _is_chance(sweep, name))


def _headline(sweep: Sweep) -> str:
    lead = _lead(sweep)
    low, high = (pick(sweep, key=lambda item: item.amount(lead)) for pick in (min, max))

    def text(amount: Number) -> str:
        return shown(amount, _is_chance(sweep, lead), _PLACES)

    if sweep.target is not None and (nearest := sweep.nearest):
        beyond = not low.amount(lead) <= sweep.target <= high.amount(lead)
        return (
            f"For {sweep.subject}, {nearest.name} comes nearest to the target of"
            f" {text(sweep.target)}{'' if lead is None else f' for {_label(sweep, lead)!r}'},"
            f" with {text(nearest.amount(lead))}"
            f"{'; the target lies outside the range swept' if beyond else ''}."
        )
    subject = f"The {_label(sweep, lead)} of {sweep.subject}"
    if lead is not None:
        subject = f"In {sweep.subject}, {_label(sweep, lead)!r}"
    least, most = text(low.amount(lead)), text(high.amount(lead))
    if low.amount(lead) == high.amount(lead):
        return f"{subject} is {least} at every setting of {sweep.parameter} tried."
    return f"{subject} runs from {least} at {low.name} to {most} at {high.name}."


def _axis(sweep: Sweep, name: Hashable | None) -> Axis:
    return Axis(capital(_label(sweep, name)), percent=_is_chance(sweep, name))


def _tables(sweep: Sweep) -> list[Block]:
    if len(sweep.grid.names) != 2:
        return [_table(sweep)]
    first, *others = (
        table
        for name in _measures(sweep)
        for axis in [_axis(sweep, name)]
        for table in sweep_tables(sweep.grid, axis, {"": [x.amount(name) for x in sweep]}, _PLACES)
    )
    return [first, *[_table(sweep)] * bool(sweep.asked), *[More(others)] * bool(others)]


def _table(sweep: Sweep) -> Table:
    def cell(name: Hashable | None, amount: Number) -> Cell:
        return Percent(amount) if _is_chance(sweep, name) else Figure(amount, _PLACES)

    columns: dict[str, list[Cell]] = {}
    for name in _measures(sweep):
        title = capital(_label(sweep, name))
        columns[title] = [cell(name, item.amount(name)) for item in sweep]
        for key in () if _is_chance(sweep, name) else sweep.asked:
            own = [x.percentiles if name is None else x.figure_percentiles.get(name) for x in sweep]
            columns[f"{key}%" if name is None else f"{title} {key}%"] = [
                (found or {}).get(key) for found in own
            ]
    if sweep.target is not None:
        gaps = [item.amount(sweep.measured) - sweep.target for item in sweep]
        is_chance = _is_chance(sweep, sweep.measured)
        columns["From target"] = [
            Percent(gap) if is_chance else Figure(gap, _PLACES, signed=True) for gap in gaps
        ]
        columns[""] = ["nearest" if item.nearest else None for item in sweep]
    rows: list[list[Cell]] = [
        [*map(setting_text, item.settings.values()), *(cells[at] for cells in columns.values())]
        for at, item in enumerate(sweep)
    ]
    title = f"{'Figures' if sweep.figure_names else next(iter(columns))} by {sweep.parameter}"
    return Table(title, [*sweep.grid.names, *columns], rows, brief=_BRIEF_ROWS)


def _pictures(sweep: Sweep) -> Iterator[Block]:
    """Chances share a chart, and each other figure has its own, since their units differ."""
    names = _measures(sweep)
    chances = [name for name in names if _is_chance(sweep, name)]
    groups = dict.fromkeys((*chances,) if name in chances else (name,) for name in names)
    for group in groups:
        axis = _axis(sweep, group[0]) if len(group) == 1 else Axis("Chance", percent=True)
        columns = {
            sweep.subject if name is None else _label(sweep, name): [x.amount(name) for x in sweep]
            for name in group
        }
        has_target = sweep.target is not None and sweep.measured in group
        guides = [Guide("Target", sweep.target or 0)] * has_target
        yield from sweep_pictures(sweep.grid, axis, columns, guides)


def _method(sweep: Sweep) -> str:
    amounts = (item.amount(name) for item in sweep for name in _measures(sweep))
    if not any(isinstance(amount, float) for amount in amounts):
        return "Exact: each setting was solved in fractions."
    error = float(max(item.error for item in sweep))
    within = f", to within {error:.1e}" if error else ""
    return f"Each setting was solved separately, in floating point{within}."


def _record(sweep: Sweep, item: SweptGame) -> Record:
    record = {key: getattr(item, key) for key in ("name", "setting", "settings", "value", "error")}
    if sweep.target is not None:
        record["nearest"] = item.nearest
    if sweep.figure_names:
        record |= {"figures": by_text(item.figures), "regret": item.regret}
    if sweep.asked:
        record["percentiles"] = item.percentiles
    if sweep.asked and sweep.figure_names:
        record["figure_percentiles"] = by_text(item.figure_percentiles)
    return record


def _row(sweep: Sweep, item: SweptGame) -> Record:
    row = dict(_record(sweep, item))
    for key in ("settings", "figures", "percentiles", "figure_percentiles"):
        if isinstance(nested := row.pop(key, None), dict):
            row |= flat_figures(key, nested)
    return row
