"""The report on the settings of one parameter."""

from itertools import groupby

from oddsmith.abilities.report.common import feel_caption, feel_cells, feel_headers
from oddsmith.abilities.worth import Balance, Worth
from oddsmith.report.figures import Number, figure
from oddsmith.report.model import Axis, Block, Chart, Guide, Series, Table
from oddsmith.report.words import listing
from oddsmith.rules.forks import option_text

_MOST_NAMED = 2


def headline(balance: Balance) -> str:
    key, swept = balance._subject, _by_team(balance)
    more = [f"{len(swept) - _MOST_NAMED:,} more below"] if len(swept) > _MOST_NAMED else []
    if target := balance._target:
        found = [
            f"{key}={option_text(w.setting)} for {'+'.join(w._team)} ({figure(w.mean)} a turn)"
            for w in balance.nearest[:_MOST_NAMED]
        ]
        means = [worth.mean for worth in balance]
        beyond = "" if min(means) <= target.mean <= max(means) else "; try a wider range"
        return f"The nearest to {target.words} is {listing(found + more)}{beyond}."
    ranges = [_range(name, key, worths) for name, worths in list(swept.items())[:_MOST_NAMED]]
    return f"On average, {'; '.join(ranges + more)}."


def blocks(balance: Balance) -> list[Block]:
    key, swept, target = balance._subject, _by_team(balance), balance._target
    nearest = {worth.name for worth in balance.nearest}
    tables = [
        Table(
            name,
            [key, *feel_headers(balance[0]), *["Target"] * bool(target)],
            [
                [option_text(w.setting), *feel_cells(w), *["nearest"] * (w.name in nearest)]
                for w in worths
            ],
            feel_caption(balance[0]) if name == list(swept)[-1] else "",
        )
        for name, worths in swept.items()
    ]
    guides = [Guide("Target", target.mean)] if target else []
    means = Axis("Average spaces a turn", from_zero=False)
    turns = Axis("Average turns to finish", from_zero=False)
    return [
        *tables,
        Chart(f"Worth as {key} changes", Axis(key), means, _lines(swept, "mean"), guides=guides),
        Chart(f"Turns as {key} changes", Axis(key), turns, _lines(swept, "turns")),
    ]


def _by_team(balance: Balance) -> dict[str, list[Worth]]:
    return {name: list(run) for name, run in groupby(balance, lambda w: "+".join(w._team))}


def _range(name: str, key: str, worths: list[Worth]) -> str:
    low, high = (pick(worths, key=lambda worth: worth.mean) for pick in (min, max))
    if low.mean == high.mean:
        return f"{name} moves {figure(low.mean)} a turn at every {key} tried"
    return (
        f"{name} moves from {figure(low.mean)} a turn with {key}={option_text(low.setting)}"
        f" to {figure(high.mean)} with {key}={option_text(high.setting)}"
    )


def _lines(swept: dict[str, list[Worth]], key: str) -> list[Series]:
    return [
        Series(name, [(_along(worth.setting), getattr(worth, key)) for worth in worths], "line")
        for name, worths in swept.items()
    ]


def _along(setting: object) -> Number | str:
    is_number = isinstance(setting, Number) and not isinstance(setting, bool)
    return setting if is_number else option_text(setting)  # type: ignore[return-value]
