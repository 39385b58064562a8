"""The report on the settings of one parameter, or several."""

from collections.abc import Iterator
from itertools import groupby

from oddsmith.abilities.rating.worth import Balance, Target, Worth
from oddsmith.abilities.report.common import bonus, worth_table
from oddsmith.inputs.sweep_blocks import sweep_pictures, sweep_tables
from oddsmith.inputs.sweeps import SweepGrid, setting_text, settings_name
from oddsmith.report.figures import Percent, figure, percent
from oddsmith.report.model import Axis, Block, Cell, Guide, More, Table
from oddsmith.report.words import listing

_MOST_NAMED = 2
_BRIEF_ROWS = 24  # among all the teams


def headline(balance: Balance) -> str:
    swept = _by_team(balance)
    more = [f"{len(swept) - _MOST_NAMED:,} more below"] if len(swept) > _MOST_NAMED else []
    if target := balance.target:
        found = [
            f"{_setting(w)} for {'+'.join(w.team)} ({_amount(w)})"
            for w in balance.nearest[:_MOST_NAMED]
        ]
        strengths = [worth.strength for worth in balance]
        beyond = "" if min(strengths) <= target.mean <= max(strengths) else "; try a wider range"
        nearest = f"The nearest to {target.words} is {listing(found + more)}{beyond}."
        return nearest + _wins_words(balance.nearest[0], next(iter(swept.values())), target)
    ranges = [_range(name, worths) for name, worths in list(swept.items())[:_MOST_NAMED]]
    return f"On average, {'; '.join(ranges + more)}."


def blocks(balance: Balance) -> list[Block]:
    swept = _by_team(balance)
    brief = max(6, _BRIEF_ROWS // len(swept))
    tables = [
        _table(balance, name, worths, brief, name == [*swept][-1]) for name, worths in swept.items()
    ]
    shown = tables if len(tables) <= 3 else [More(tables, tables[:3])]
    return [*shown, *_pictures(balance, swept)]


def _wins_words(nearest: Worth, others: list[Worth], target: Target) -> str:
    """Equal averages need not win equally often."""
    if nearest.win_against_target is None:
        return ""
    rival = "+".join(target.team) or "that flat bonus"
    words = (
        f" So set, {'+'.join(nearest.team)} beats {rival} {percent(nearest.win_against_target)} of"
        " the time, with a coin toss for seats"
    )
    raced = {
        w.name: (abs(win - 0.5), win, w)
        for w in others
        if (win := w.win_against_target) is not None
    }
    miss, win, fairest = min(raced.values(), key=lambda entry: entry[0])
    if miss >= raced[nearest.name][0]:
        return f"{words}."
    return f"{words}; {_setting(fairest)} is fairer, at {percent(win)}."


def _table(balance: Balance, name: str, worths: list[Worth], brief: int, is_last: bool) -> Block:
    keys = [parameter.rpartition(".")[2] for parameter in worths[0].settings]
    nearest = {worth.name for worth in balance.nearest}
    extras: dict[str, list[Cell]] = {}
    if balance.target:
        wins = [worth.win_against_target for worth in worths]
        extras["Beats it"] = [None if win is None else Percent(win, 1) for win in wins]
        extras["Target"] = ["nearest" * (worth.name in nearest) for worth in worths]
    labels = [", ".join(map(setting_text, worth.settings.values())) for worth in worths]
    table = worth_table(name, ", ".join(keys), labels, worths, extras, brief, has_caption=is_last)
    if len(keys) != 2 or len(worths) <= brief:
        return table
    return More([table], _grids(balance, name, worths))


def _grids(balance: Balance, name: str, worths: list[Worth]) -> list[Table]:
    grid = _grid(balance, worths[0])
    axis = Axis(f"The flat bonus that {name} is like")
    return sweep_tables(grid, axis, {name: _along(grid, worths, "like_bonus")})


def _pictures(balance: Balance, swept: dict[str, list[Worth]]) -> Iterator[Block]:
    """Teams that are swept over the same parameters share a chart."""
    alike: dict[tuple[str, ...], dict[str, list[Worth]]] = {}
    for name, worths in swept.items():
        alike.setdefault(tuple(worths[0].settings), {})[name] = worths
    target, base = balance.target, balance[0].terms.base
    figures = {"like_bonus": Axis("The flat bonus that it is like")}
    if balance[0].win is not None:
        figures["win"] = Axis("Wins against plain rivals", percent=True)
    else:
        figures["turns"] = Axis("Average turns to finish")
    for teams in alike.values():
        grid = _grid(balance, next(iter(teams.values()))[0])
        for key, axis in figures.items():
            guides = (
                [Guide("Target", target.mean - base.mean)] if target and key == "like_bonus" else []
            )
            columns = {name: _along(grid, worths, key) for name, worths in teams.items()}
            yield from sweep_pictures(grid, axis, columns, guides)


def _grid(balance: Balance, worth: Worth) -> SweepGrid:
    return SweepGrid({name: balance.grid.values[name] for name in worth.settings})


def _along(grid: SweepGrid, worths: list[Worth], key: str) -> list[float | None]:
    known = {settings_name(worth.settings): getattr(worth, key) for worth in worths}
    return [known.get(settings_name(settings)) for settings in grid.combinations()]


def _by_team(balance: Balance) -> dict[str, list[Worth]]:
    return {name: list(run) for name, run in groupby(balance, lambda w: "+".join(w.team))}


def _setting(worth: Worth) -> str:
    return worth.name.removeprefix("+".join(worth.team)).strip()


def _amount(worth: Worth) -> str:
    return f"like {bonus(worth.like_bonus)}" if worth.by_wins else f"{figure(worth.mean)} a turn"


def _range(name: str, worths: list[Worth]) -> str:
    low, high = (pick(worths, key=lambda worth: worth.strength) for pick in (min, max))
    verb = "is" if low.by_wins else "moves"
    if low.strength == high.strength:
        return f"{name} {verb} {_amount(low)} at every setting tried"
    most = bonus(high.like_bonus) if low.by_wins else figure(high.mean)
    least = f"is like {bonus(low.like_bonus)}" if low.by_wins else f"moves from {_amount(low)}"
    joiner = "and" if low.by_wins else "to"
    return f"{name} {least} with {_setting(low)} {joiner} {most} with {_setting(high)}"
