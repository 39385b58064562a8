"""Pieces that every report on several figures shares: solved, swept or simulated."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from oddsmith.games.distribution import Distribution
from oddsmith.games.scoring import figure_text
from oddsmith.report.figures import Figure, Number, Percent, figure, percent
from oddsmith.report.model import Axis, Bar, Block, Cell, Chart, More, Series, Table
from oddsmith.report.words import capital, listing
from oddsmith.rules.forks import player_text
from oddsmith.rules.players import is_number

Item = TypeVar("Item")

_IN_HEADLINE, _BRIEF_ROWS = 5, 10
_USUAL = ("5", "50", "95")


class FigureRow(NamedTuple):
    """One figure, ready to show. `beside` has further columns, by their headings."""

    name: Hashable
    average: Number
    is_chance: bool
    is_player: bool
    listed: Distribution | None
    percentiles: Mapping[str, Any]
    beside: Mapping[str, Number]

    @property
    def label(self) -> str:
        return figure_label(self.name, [self.name] * self.is_player, self.is_chance)


def figure_label(name: Hashable, players: Collection[Hashable], is_chance: bool) -> str:
    """`Ada wins`, `player 2` or `bust`."""
    if name not in players and not (players and is_number(name)):
        return figure_text(name)
    return f"{player_text(name)} wins" if is_chance else player_text(name)


def shown(amount: Number, is_chance: bool, places: int = 2) -> str:
    return percent(amount, 2) if is_chance else figure(amount, places)


def by_text(figures: Mapping[Hashable, Item]) -> dict[str, Item]:
    return {figure_text(name): item for name, item in figures.items()}


def flat_figures(key: str, nested: Mapping[str, Any]) -> dict[str, Any]:
    """Columns for CSV, named as a check names them: `figures.bust`."""
    flat: dict[str, Any] = {}
    for name, item in nested.items():
        inner = f"{key}.{name}"
        flat |= flat_figures(inner, item) if isinstance(item, dict) else {inner: item}
    return flat


def clauses(rows: list[FigureRow]) -> str:
    """`Ada wins 40% of the time and Bea 60%; turns averages 2.7`."""
    said = []
    if winners := [row for row in rows if row.is_player and row.is_chance]:
        first, *later = winners[:_IN_HEADLINE]
        others = (f"{player_text(row.name)} {percent(row.average)}" for row in later)
        said.append(listing([f"{first.label} {percent(first.average)} of the time", *others]))
    rest = [row for row in rows if not (row.is_player and row.is_chance)]
    amounts = list(map(_clause, rest, [False, *(row.is_chance for row in rest)]))
    said += [listing(amounts[: max(1, _IN_HEADLINE - len(winners))])] if amounts else []
    return "; ".join(said)


def _clause(row: FigureRow, follows_a_chance: bool) -> str:
    if not row.is_chance:
        return f"{row.label} averages {figure(row.average)}"
    chance = percent(row.average)
    return f"{row.label} {chance if follows_a_chance else f'happens {chance} of the time'}"


def figure_blocks(rows: list[FigureRow], asked: Collection[str]) -> Iterator[Block]:
    """A table of the chances and one of the amounts, then each amount's own distribution."""
    if chances := [row for row in rows if row.is_chance]:
        yield _chances(chances)
        bars = Series("Chance", [(capital(row.label), row.average) for row in chances])
        yield Chart("How often each happens", Axis(""), Axis("Chance", percent=True), [bars])
    if amounts := [row for row in rows if not row.is_chance]:
        yield _amounts(amounts, sorted({*_USUAL, *asked}, key=float))
    for row in amounts:
        varies = row.listed and len(row.listed.die.weights) > 1
        blocks = row.listed.blocks(row.label) if row.listed and varies else []
        for chart in [block for block in blocks if isinstance(block, Chart)][:2]:
            axis = replace(chart.x, title=capital(row.label))
            yield replace(chart, title=f"{chart.title}: {row.label}", x=axis)
        if tables := [block for block in blocks if not isinstance(block, Chart)]:
            yield More(tables)


def _chances(rows: list[FigureRow]) -> Table:
    body: list[list[Cell]] = [
        [
            capital(row.label),
            Percent(row.average),
            *map(Percent, row.beside.values()),
            Bar(min(1.0, max(0.0, float(row.average)))),
        ]
        for row in rows
    ]
    return Table("", ["", "Chance", *rows[0].beside, ""], body, brief=_BRIEF_ROWS)


def _amounts(rows: list[FigureRow], keys: list[str]) -> Table:
    keys = [key for key in keys if any(row.percentiles.get(key) is not None for row in rows)]
    body: list[list[Cell]] = [
        [
            capital(row.label) if row.is_player else row.label,
            *(Figure(amount, 4) for amount in (row.average, *row.beside.values())),
            *(row.percentiles.get(key) for key in keys),
        ]
        for row in rows
    ]
    caption = (
        f"Under {keys[-1]}% is the amount that {keys[-1]}% of games do not exceed." if keys else ""
    )
    headers = ["", "Average", *rows[0].beside, *(f"{key}%" for key in keys)]
    return Table("", headers, body, caption, brief=_BRIEF_ROWS)
