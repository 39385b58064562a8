"""The report on teams of two."""

from collections.abc import Sequence
from math import isclose

from oddsmith.abilities.findings import is_same
from oddsmith.abilities.report.cast import policy_blocks, token_blocks, token_chart
from oddsmith.abilities.report.common import (
    MOST_ROWS,
    bonus,
    feel_caption,
    feel_cells,
    feel_headers,
    findings_block,
)
from oddsmith.abilities.worth import Balance, Worth
from oddsmith.report.figures import figure
from oddsmith.report.model import Axis, Block, Cell, HeatMap, Table
from oddsmith.report.words import count_of

_SLOWEST_SHOWN = 5
_MOST_TOKEN_TURNS = 5


def headline(balance: Balance) -> str:
    best, partner = balance[0], balance._subject
    pace = f"{count_of(best.turns, 'turn')} for {count_of(best._terms.track, 'space')}"
    others = [worth for worth in balance if set(worth._team) != set(best._team)]
    tied = bool(others) and isclose(others[0].turns, best.turns)
    runner_up = (
        f", and the next best, {others[0].name}, needs {figure(others[0].turns)}" if others else ""
    )
    rest = f", as does {others[0].name}" if tied else runner_up
    if partner:
        [other] = set(best._team) - {partner}
        return f"The best partner for {partner} is {other}: {best.name} needs {pace}{rest}."
    return f"The strongest team is {best.name}: it needs {pace}{rest}."


def blocks(balance: Balance) -> list[Block]:
    labelled = _one_order(balance.items)
    rows: list[list[Cell]] = [
        [label, *feel_cells(worth), None if worth.synergy is None else bonus(worth.synergy)]
        for label, worth in labelled
    ]
    caption = [
        "a+b is a on top of b.",
        "* marks a team that is the same in either order." * (len(labelled) < len(balance)),
        "Synergy is the spaces a turn that the team gains beyond its two bonuses added up.",
        feel_caption(balance[0]),
    ]
    if len(rows) > MOST_ROWS:
        hidden = len(rows) - MOST_ROWS
        rows[MOST_ROWS - _SLOWEST_SHOWN : -_SLOWEST_SHOWN] = [[f"({hidden:,} more)"]]
        caption.append("Every team is in --csv and --json.")
    headers = ["Team", *feel_headers(balance[0]), "Synergy"]
    return [
        Table("Teams, fastest first", headers, rows, " ".join(filter(None, caption))),
        *findings_block([*_synergies(balance.items), *balance.findings]),
        *token_blocks([worth for _, worth in labelled if worth.tokens][:_MOST_TOKEN_TURNS]),
        *policy_blocks(balance.items[:1]),
        *_heat_map(balance.items, "Synergy: spaces a turn beyond the parts", "synergy", 0),
        *_heat_map(balance.items, "Turns to finish", "turns", None),
        *token_chart(balance.items[:3]),
    ]


def _one_order(teams: Sequence[Worth]) -> list[tuple[str, Worth]]:
    """Each team with its label, less the second order of a pair whose order does not matter."""
    shown: dict[tuple[str, ...], tuple[str, Worth]] = {}
    for worth in teams:
        _, twin = shown.get(worth._team[::-1], ("", None))
        if twin and is_same(twin, worth):
            shown[twin._team] = f"{twin.name} *", twin
        else:
            shown[worth._team] = worth.name, worth
    return list(shown.values())


def _synergies(teams: Sequence[Worth]) -> list[str]:
    gains = {w.name: w.synergy for w in teams if w.synergy is not None and w.synergy > 1e-9}
    return [
        f"{name} has the most synergy: {figure(gains[name])} spaces a turn beyond its parts."
        for name in sorted(gains, key=lambda name: -gains[name])[:1]
    ]


def _heat_map(teams: Sequence[Worth], title: str, key: str, centre: int | None) -> list[Block]:
    cells = [
        (worth._team[1], worth._team[0], round(float(value), 6))
        for worth in sorted(teams, key=lambda worth: worth._team)
        if (value := getattr(worth, key)) is not None
    ]
    axes = Axis("Beneath"), Axis("On top"), Axis(key.title())
    return [HeatMap(title, *axes, cells, centre)] if cells else []
