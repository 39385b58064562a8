"""The reports on a simulation, of one result or of several figures."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor, log10

from oddsmith.games.distribution import Distribution
from oddsmith.games.policies.simulation import FigureSimulation, Simulation
from oddsmith.games.report.bluff import amount
from oddsmith.games.report.players_common import (
    FigureRow,
    by_text,
    clauses,
    figure_blocks,
    flat_figures,
)
from oddsmith.games.report.tables import datum
from oddsmith.games.scoring import figure_text
from oddsmith.report.figures import Number, figure, one_in, percent
from oddsmith.report.model import (
    Block,
    Record,
    Report,
    Text,
)
from oddsmith.rules.players import is_number


def report(run: Simulation) -> Report:
    listed = Distribution(run.distribution, exact=False)
    blocks = [*_cross_check(run), *listed.blocks(run.name, run.view.percentiles)]
    keys = ("name", "policy_name", "rival_name", "value", "error", "plays", "seed", "solved")
    figures = {key: getattr(run, key) for key in keys}
    lists = {
        "interval": run.interval,
        "distribution": listed.records(),
        **({"figures": by_text(run.figures)} if run.figures else {}),
        "percentiles": run.percentiles,
    }
    row = figures | dict(zip(("low", "high"), run.interval or (None, None), strict=True))
    method = _method(run.plays, run.seed)
    return Report(
        _estimate(run), blocks, method, lambda: [figures | lists], lambda: [row], run.notes
    )


def figures_report(run: FigureSimulation) -> Report:
    percentiles, rows = run.figure_percentiles, []
    for name, mean in run.figures.items():
        beside: dict[str, Number] = dict(
            zip(("Likely from", "to"), run.intervals[name], strict=True)
        )
        beside |= {"Solved": run.solved_figures.get(name, 0)} if run.solved_figures else {}
        is_player = name in run.players or (bool(run.players) and is_number(name))
        listed = Distribution(run.distributions[name], exact=False)
        rows.append(
            FigureRow(name, mean, name in run.chances, is_player, listed, percentiles[name], beside)
        )
    how = f" with {run.policy_name}" if run.policy_name else ""
    keys = ("name", "policy_name", "value", "error", "interval", "plays", "seed", "solved")

    def record() -> Record:
        listed = {row.name: row.listed and row.listed.records() for row in rows}
        return {key: getattr(run, key) for key in (*keys, "regret", "percentiles")} | {
            "goal": None if run.goal is None else figure_text(run.goal),
            "players": [*map(datum, run.players)],
            "figures": by_text(run.figures),
            "intervals": by_text(run.intervals),
            "solved_figures": run.solved_figures and by_text(run.solved_figures),
            "figure_percentiles": by_text(percentiles),
            "distribution": listed.get(run.goal),
            "distributions": by_text(listed),
        }

    def csv_rows() -> Iterator[Record]:
        for row in rows:
            ends = dict(zip(("low", "high"), run.intervals[row.name], strict=True))
            lead = {"name": run.name, "figure": figure_text(row.name), "average": row.average}
            yield lead | ends | flat_figures("percentiles", row.percentiles)

    return Report(
        f"In {run.plays:,} plays of {run.name}{how}, {clauses(rows)}.",
        list(figure_blocks(rows, run.view.percentiles)),
        _method(run.plays, run.seed),
        lambda: [record()],
        csv_rows,
        run.notes,
    )


def _method(plays: int, seed: int) -> str:
    method = (
        f"Simulated: {plays:,} plays with seed {seed}, so every figure is an estimate."
        " Intervals made this way hold the true value about 95 times in 100."
    )
    if plays > 3:
        rare = one_in(Fraction(1, plays // 3))
        method += f" A result rarer than {rare} may not have come up at all."
    return method


def _estimate(run: Simulation) -> str:
    how = f" with {run.policy_name}" * bool(run.policy_name) + f" against {run.rival_name}" * bool(
        run.rival_name
    )
    played = f"In {run.plays:,} plays{how}, {run.name}"
    if run.value is None or run.interval is None:
        return f"{played} gave {len(run.distribution.weights):,} different results."
    if not run.error:
        return f"{played} gave {figure(run.value, 4)} every time."
    places = min(12, max(0, 1 - floor(log10(run.error))))
    if run.is_chance:
        value, low, high = (percent(x, max(0, places - 2)) for x in (run.value, *run.interval))
        likely = f"the true chance is very likely between {low} and {high}"
        yes = Distribution(run.distribution, exact=False).yes
        return f"{played} came out {yes} {value} of the time; {likely}."
    value, low, high = (figure(x, places) for x in (run.value, *run.interval))
    return f"{played} averaged {value}; its true worth is very likely between {low} and {high}."


def _cross_check(run: Simulation) -> list[Block]:
    if run.solved is None or run.interval is None:
        return []
    low, high = run.interval
    solved = (
        f"Solving the game gives {percent(run.solved, 2) if run.is_chance else amount(run.solved)}"
    )
    if low - 1e-9 <= run.solved <= high + 1e-9:
        return [Text(f"{solved}, which is inside that interval.")]
    return [Text(f"{solved}, which is outside that interval, as 1 run in 20 will be.", "warning")]
