"""The report on teams of two."""

from collections.abc import Sequence

from oddsmith.abilities.rating.findings import is_same
from oddsmith.abilities.rating.worth import Balance, Worth
from oddsmith.abilities.report.cast import policy_blocks, token_blocks, token_chart
from oddsmith.abilities.report.common import bonus, brief_bullets, worth_table
from oddsmith.abilities.report.race_terms import over
from oddsmith.report.figures import figure, percent
from oddsmith.report.model import Axis, Block, HeatMap, More
from oddsmith.report.words import count_of

_MOST_TOKEN_TURNS = 5


def headline(balance: Balance) -> str:
    best, partner = balance[0], balance.partner
    others = [worth for worth in balance if set(worth.team) != set(best.team)]
    pace = f"needs {count_of(best.turns, 'turn')} for {over(best.terms.track)}"
    if best.win is not None:
        pace = f"wins {percent(best.win)} against plain rivals over {over(best.terms.track)}"
    rest = ""
    if others and others[0].rank == best.rank:
        rest = f", as does {others[0].name}"
    elif others:
        win, turns = others[0].win, others[0].turns
        its = f"needs {figure(turns)}" if win is None else f"wins {percent(win)}"
        rest = f", and the next best, {others[0].name}, {its}"
    if partner:
        [other] = set(best.team) - {partner}
        return f"The best partner for {partner} is {other}: {best.name} {pace}{rest}."
    return f"The strongest team is {best.name}: it {pace}{rest}."


def blocks(balance: Balance) -> list[Block]:
    labels, worths = zip(*_one_order(balance.items), strict=True)
    synergies = [None if worth.synergy is None else bonus(worth.synergy) for worth in worths]
    caption = " ".join(
        [
            "Synergy is what the team gains beyond its two bonuses added up. a+b is a on top of b.",
            *["* marks a team that is the same in either order."] * (len(worths) < len(balance)),
        ]
    )
    title, extras = "Teams, strongest first", {"Synergy": synergies}
    spenders = token_blocks([worth for worth in worths if worth.tokens][:_MOST_TOKEN_TURNS])
    return [
        worth_table(title, "Team", labels, worths, extras, more_caption=caption),
        *brief_bullets([*_synergies(balance.items), *balance.findings], "Worth a look"),
        More([*spenders, *policy_blocks(balance.items[:1])]),
        *_heat_map(balance.items, "Synergy: spaces a turn beyond the parts", "synergy", 0),
        *_heat_map(balance.items, "Turns to finish", "turns", None),
        *token_chart(balance.items[:3]),
    ]


def _one_order(teams: Sequence[Worth]) -> list[tuple[str, Worth]]:
    """Each team with its label, less the second order of a pair whose order does not matter."""
    shown: dict[tuple[str, ...], tuple[str, Worth]] = {}
    for worth in teams:
        _, twin = shown.get(worth.team[::-1], ("", None))
        if twin and is_same(twin, worth):
            shown[twin.team] = f"{twin.name} *", twin
        else:
            shown[worth.team] = worth.name, worth
    return list(shown.values())


def _synergies(teams: Sequence[Worth]) -> list[str]:
    gains = {w.name: w.synergy for w in teams if w.synergy is not None and w.synergy > 1e-9}
    return [
        f"{name} has the most synergy: {figure(gains[name])} spaces a turn beyond its parts."
        for name in sorted(gains, key=lambda name: -gains[name])[:1]
    ]


def _heat_map(teams: Sequence[Worth], title: str, key: str, centre: int | None) -> list[Block]:
    cells = [
        (worth.team[1], worth.team[0], round(float(value), 6))
        for worth in sorted(teams, key=lambda worth: worth.team)
        if (value := getattr(worth, key)) is not None
    ]
    axes = Axis("Beneath"), Axis("On top"), Axis(key.title())
    return [HeatMap(title, *axes, cells, centre)] if cells else []
