"""The report of a board that goes round for ever: the share of time in each state."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from oddsmith.advice import Option
from oddsmith.games.report import tables
from oddsmith.games.solution import Solution
from oddsmith.report.figures import Percent, figure, percent
from oddsmith.report.model import (
    Axis,
    Bar,
    Block,
    Cell,
    Chart,
    More,
    Record,
    Series,
    Table,
    Text,
)
from oddsmith.report.words import capital, count_of
from oddsmith.rules.forks import option_text

_SHARES_SHOWN, _MOST_BARS = 60, 500


def long_run_headline(solution: Solution) -> str:
    run, graph = solution.long_run, solution.values.graph
    busiest = max(run.shares, key=run.shares.__getitem__)
    over = f"Over many games of {solution.name}" if run.ends else "In the long run"
    gain = f", and each step is worth {figure(run.per_step, 4)} on average" if run.per_step else ""
    if min(run.shares.values()) >= run.shares[busiest] * (1 - 1e-12) and len(run.shares) > 1:
        return f"{over}, each of {len(run.shares):,} states gets an equal share of the time{gain}."
    share = percent(run.shares[busiest], 2)
    return f"{over}, the busiest state is {graph.call(busiest)}, with {share} of the time{gain}."


def long_run_blocks(solution: Solution) -> Iterator[Block]:
    if (endless := sum(solution.long_run.shares.values())) < 1 - 1e-9:
        ends = percent(1 - endless)
        yield Text(f"The game ends {ends} of the time; the shares add up to the rest.", "warning")
    yield from _share_blocks(solution)


def share_rows(solution: Solution) -> Iterator[Record]:
    for state, share in solution.long_run.shares.items():
        call = solution.values.graph.call(state)
        yield tables.with_state(call.arguments, {"rule": call.name, "share": share})


def _share_blocks(solution: Solution) -> list[Block]:
    """The long-run shares by each argument that varies."""
    graph = solution.values.graph
    calls = [graph.call(state) for state in solution.long_run.shares]
    names = dict.fromkeys(name for call in calls for name in call.arguments)
    by_name = {name: shares for name in names if len(shares := solution.shares(name)) > 1}
    if len({call.rule for call in calls}) > 1 or not by_name:
        by_name["state"] = {str(graph.call(s)): p for s, p in solution.long_run.shares.items()}
    room = max(2, (16 if solution.policy else 30) // len(by_name) - 4)
    return [x for name, shares in by_name.items() for x in _shares_by(name, shares, room)]


def _shares_by(name: str, shares: Mapping[Any, Fraction | float], room: int) -> list[Block]:
    title, most = f"Share of the time, by {name}", max(shares.values())
    busiest = sorted(shares, key=shares.__getitem__, reverse=True)
    is_long = len(shares) > _SHARES_SHOWN
    rows: list[list[Cell]] = [
        [option_text(key), Percent(shares[key]), Bar(float(shares[key] / most))]
        for key in (busiest[: tables.SHOWN] if is_long else shares)
    ]
    more = f"The busiest {tables.SHOWN} of {count_of(len(shares), 'value')}."
    more += f" {Option('csv', True)} has every state."
    table: Block = Table(title, [name, "Share", ""], rows, more if is_long else "")
    if len(shares) > room:
        top: list[list[Cell]] = [
            [option_text(key), Percent(shares[key]), Bar(float(shares[key] / most))]
            for key in busiest[:room]
        ]
        table = More(
            [table],
            [Table(f"{title}: the busiest {room} of {len(shares):,}", [name, "Share", ""], top)],
        )
    is_whole = all(type(key) is int for key in shares)
    keys = (
        shares
        if len(shares) <= (_MOST_BARS if is_whole else _SHARES_SHOWN)
        else busiest[: tables.SHOWN]
    )
    points = [(key if is_whole else option_text(key), shares[key]) for key in keys]
    axes = Axis(capital(name)), Axis("Share of the time", percent=True)
    return [table, Chart(title, *axes, [Series("Share", points)])]
