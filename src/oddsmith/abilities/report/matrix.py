"""The report on every team against every other."""

from collections.abc import Iterator

from oddsmith.abilities.racing.standings import Matrix, Standing
from oddsmith.abilities.report.common import BRIEF_ROWS, check_blocks, unsolved_block
from oddsmith.abilities.report.race_terms import board_blocks, margin, method, over, sampling_record
from oddsmith.inputs.checks import failure_text
from oddsmith.report.figures import Figure, Percent, percent
from oddsmith.report.model import Axis, Bar, Block, Cell, HeatMap, More, Record, Report, Table, Text

_WIDEST = 84  # columns of the terminal, for the rivals


def standing_report(standing: Standing) -> Report:
    return report(Matrix((standing,)))


def report(matrix: Matrix) -> Report:
    ranked = sorted(matrix, key=lambda standing: -round(standing.win, 9))
    best, worst, terms = ranked[0], ranked[-1], ranked[0].terms
    last = f", and {worst.name} wins least, {percent(worst.win)}" if worst is not best else ""
    names = list(dict.fromkeys([*(s.name for s in ranked), *best.against]))
    # A team beats itself half of the time, which also keeps both axes in one order.
    wins = {s.name: {**s.against, s.name: 0.5} for s in ranked}
    cells = [(rival, n, wins[n][rival]) for n in wins for rival in names if rival in wins[n]]
    axes = Axis("Against"), Axis("Team"), Axis("Wins", percent=True)
    advantage = Figure(100 * sum(standing.seat_advantage for standing in ranked) / len(ranked), 1)
    error = max(standing.error for standing in ranked)
    return Report(
        f"{best.name} wins {percent(best.win)} of its races against the others over"
        f" {over(terms.track)}{last}{margin(terms, error)}.",
        [
            *check_blocks(matrix, "every team has"),
            _table(ranked, names),
            Text(f"Going first is worth {advantage} percentage points on average."),
            *board_blocks(terms.track),
            *unsolved_block(matrix.unsolved),
            HeatMap("Chance of winning, averaged over seats", *axes, cells, centre=0.5),
        ],
        method(terms, error),
        lambda: _standings(matrix),
        lambda: _rows(matrix, names),
        terms.notes,
        failure_text(list(matrix.failures)),
    )


def _table(ranked: list[Standing], names: list[str]) -> Block:
    title, caption = "Chance that the row wins", "Each figure is averaged over both seats."
    rows: list[list[Cell]] = [
        [
            s.name,
            Percent(s.win, 1),
            *(Percent(s.against[n], 1) if n in s.against else None for n in names),
        ]
        for s in ranked
    ]
    whole = Table(title, ["Team", "Overall", *names], rows, caption)
    if max(map(len, names)) + sum(max(len(name), 5) + 2 for name in names) <= _WIDEST:
        return whole
    rows = [[s.name, Percent(s.win, 1), Bar(s.win)] for s in ranked]
    return More([whole], [Table(title, ["Team", "Overall", ""], rows, caption, 2 * BRIEF_ROWS)])


def _standings(matrix: Matrix) -> Iterator[Record]:
    for standing in matrix:
        keys = ("name", "win", "error", "seat_advantage", "against")
        yield {key: getattr(standing, key) for key in keys} | {**sampling_record(standing.terms)}
    for name, reason in matrix.unsolved.items():
        yield {"name": name, "win": None, "problem": reason}


def _rows(matrix: Matrix, names: list[str]) -> Iterator[Record]:
    for s in matrix:
        rivals = {f"against {name}": s.against.get(name) for name in names}
        yield {"name": s.name, "win": s.win, "seat_advantage": s.seat_advantage, **rivals}
