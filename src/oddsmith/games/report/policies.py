"""The reports on a policy and on a simulation."""

from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from math import floor, log10

from oddsmith.games.distribution import Distribution
from oddsmith.games.policies.built_in import BEST
from oddsmith.games.policies.simulation import Simulation
from oddsmith.games.policies.trial import Trial
from oddsmith.games.report.bluff import amount, strategy_blocks, worth_tables
from oddsmith.games.report.bluff_records import nested_records
from oddsmith.report.figures import Figure, figure, one_in
from oddsmith.report.model import (
    Axis,
    Block,
    Cell,
    Chart,
    Guide,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.rules.forks import RIVAL


def trial_report(trial: Trial, spread: Distribution | None, notes: Sequence[str]) -> Report:
    blocks: list[Block] = [*_comparison(trial), *_replies(trial)]
    blocks += strategy_blocks(trial.best_reply, RIVAL, "RIVAL's best reply")
    blocks += worth_tables(trial.best_reply, RIVAL, "What the policy is worth against each choice")
    if spread:
        blocks += spread.blocks(trial.name)
    method = f"Floating point, within {figure(trial.error)}" if trial.error else "Exact"
    method += ": the policy's choices are treated as dice, and the rest of the game is solved."
    if trial.tail:
        method += f" A chance of {figure(trial.tail)} from endless rolls is left out."
    record = _trial_record(trial, spread)
    return Report(_verdict(trial), blocks, method, lambda: [record], lambda: _rows(trial), notes)


def _verdict(trial: Trial) -> str:
    rival = "the rival's best reply" if trial.rival_name == BEST.name else trial.rival_name
    against = f" against {rival}" if rival else ""
    worth = f"{trial.name} is worth {amount(trial.value)} with {trial.policy_name}{against}"
    if trial.policy_name == BEST.name:
        return f"{worth}."
    if not trial.loss:
        return f"{worth}, which is as good as best play."
    return f"{worth}, which is {figure(trial.loss, 4)} worse than best play."


def _comparison(trial: Trial) -> list[Block]:
    worths = {trial.policy_name: trial.value, BEST.name: trial.best}
    chart = Chart(
        "The policy beside best play",
        Axis("Policy"),
        Axis("Worth"),
        [Series(trial.name, [*worths.items()])],
    )
    if len(worths) == 1:
        return [chart]
    rows: list[list[Cell]] = [
        [trial.policy_name, Figure(trial.value, 4), Figure(trial.loss, 4)],
        [BEST.name, Figure(trial.best, 4), None],
    ]
    return [Table("", ["Policy", "Worth", "Loses"], rows), chart]


def _replies(trial: Trial) -> list[Block]:
    if len(trial.replies) < 2:
        return []
    title = f"What {trial.policy_name} is worth against each reply"
    rows: list[list[Cell]] = [[reply.name, Figure(reply.value, 4)] for reply in trial.replies]
    fixed = any(reply.name.startswith("always") for reply in trial.replies)
    caption = "Where the named option is not offered, the rival plays their best." * fixed
    bars = Series(trial.policy_name, [(reply.name, reply.value) for reply in trial.replies])
    guide = Guide("best play", trial.best)
    chart = Chart(title, Axis("The rival's reply"), Axis("Worth"), [bars], guides=[guide])
    return [Table(title, ["Reply", "Worth"], rows, caption), chart]


def _figures(trial: Trial) -> dict[str, object]:
    keys = ("name", "policy_name", "rival_name", "value", "error", "tail", "best", "loss")
    return {key: getattr(trial, key) for key in keys}


def _trial_record(trial: Trial, spread: Distribution | None) -> Record:
    return _figures(trial) | {
        "replies": [asdict(reply) for reply in trial.replies],
        "best_reply": nested_records(trial.best_reply),
        "distribution": spread and spread.records(),
        "distribution_tail": spread and float(spread.die.tail),
    }


def _rows(trial: Trial) -> list[Record]:
    """The trial itself, then a row for each further reply."""
    lead = {"name": trial.name, "policy_name": trial.policy_name}
    others = [{"rival_name": r.name, "value": r.value, "error": r.error} for r in trial.replies[1:]]
    return [_figures(trial), *(lead | row for row in others)]


def simulation_report(run: Simulation, notes: Sequence[str]) -> Report:
    spread = Distribution(run.distribution, exact=False)
    blocks = [*_cross_check(run), *spread.blocks(run.name)]
    method = (
        f"Simulated: {run.plays:,} plays with seed {run.seed}, so every figure is an estimate."
        " Intervals made this way hold the true value about 95 times in 100."
    )
    if run.plays > 3:
        rare = one_in(Fraction(1, run.plays // 3))
        method += f" A result rarer than {rare} may not have come up at all."
    keys = ("name", "policy_name", "rival_name", "value", "error", "plays", "seed", "solved")
    figures = {key: getattr(run, key) for key in keys}
    lists = {
        "interval": run.interval,
        "distribution": spread.records(),
    }
    row = figures | dict(zip(("low", "high"), run.interval or (None, None), strict=True))
    return Report(_estimate(run), blocks, method, lambda: [figures | lists], lambda: [row], notes)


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
    value, low, high = (figure(x, places) for x in (run.value, *run.interval))
    return f"{played} averaged {value}; its true worth is very likely between {low} and {high}."


def _cross_check(run: Simulation) -> list[Block]:
    if run.solved is None or run.interval is None:
        return []
    low, high = run.interval
    solved = f"Solving the game gives {amount(run.solved)}"
    if low - 1e-9 <= run.solved <= high + 1e-9:
        return [Text(f"{solved}, which is inside that interval.")]
    return [Text(f"{solved}, which is outside that interval, as 1 run in 20 will be.", "warning")]
