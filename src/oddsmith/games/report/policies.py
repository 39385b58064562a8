"""The report on a given policy."""

from collections.abc import Iterator
from dataclasses import asdict
from fractions import Fraction

from oddsmith.games.distribution import Distribution
from oddsmith.games.policies.built_in import BEST
from oddsmith.games.policies.trial import PolicyTrial
from oddsmith.games.report.bluff import amount, strategy_blocks, worth_tables
from oddsmith.games.report.bluff_records import nested_records
from oddsmith.games.view import View
from oddsmith.report.figures import Figure, Percent, figure, percent
from oddsmith.report.model import (
    Axis,
    Block,
    Cell,
    Chart,
    Guide,
    More,
    Record,
    Report,
    Series,
    Table,
    Text,
)
from oddsmith.rules.forks import RIVAL
from oddsmith.rules.states import Call


def report(trial: PolicyTrial) -> Report:
    blocks: list[Block] = [*_comparison(trial), *_replies(trial)]
    blocks += strategy_blocks(trial.best_reply, RIVAL, "RIVAL's best reply")
    worths = worth_tables(trial.best_reply, RIVAL, "What the policy is worth against each choice")
    blocks += worths if trial.view.explain or not worths else [More(worths)]
    blocks += _outcomes(trial.listed, trial.name, trial.view, trial.is_chance)
    if not trial.listed and trial.percentiles:
        rows: list[list[Cell]] = [[trial.name, *trial.percentiles.values()]]
        blocks.append(Table("", ["", *(f"{key}%" for key in trial.percentiles)], rows))
    if trial.view.explain:
        blocks += _working(trial)
    method = f"Floating point, within {figure(trial.error)}" if trial.error else "Exact"
    method += ": the policy's choices are treated as dice, and the rest of the game is solved."
    if trial.tail:
        method += f" A chance of {figure(trial.tail)} from endless rolls is left out."
    return Report(
        _verdict(trial),
        blocks,
        method,
        lambda: [_trial_record(trial)],
        lambda: _rows(trial),
        trial.notes,
    )


def _outcomes(listed: Distribution | None, name: str, view: View, is_chance: bool) -> list[Block]:
    """The summary of a distribution, with its charts. The rest is for the whole report."""
    if listed is None or (is_chance and not view.percentiles):
        return []
    first, *rest = listed.blocks(name, view.percentiles)
    tables = [block for block in rest if not isinstance(block, Chart)]
    charts = [block for block in rest if isinstance(block, Chart)]
    return [first, *[More(tables)] * bool(tables), *charts]


def _working(trial: PolicyTrial) -> Iterator[Block]:
    if trial.worked is None:
        yield Text(
            "With the policy fixed, its choices are as good as dice. The rival takes the option"
            " that leaves it worth least in each situation, and the value is the average of those."
        )
        return
    from oddsmith.games.report.working import working

    yield Text("The policy's choices are made first, so only luck and free choices are left.")
    graph = trial.worked.graph
    if len({Call(rule).name for rule in graph.rules}) < len(graph.rules):
        yield Text("A state that appears twice does so once for each player's turn.", "quiet")
    yield from working(trial.worked)


def _cell(value: Fraction | float, is_chance: bool) -> Cell:
    return Percent(value) if is_chance else Figure(value, 4)


def _axis(is_chance: bool) -> Axis:
    return Axis("Chance", percent=True) if is_chance else Axis("Worth")


def _verdict(trial: PolicyTrial) -> str:
    rival = "the rival's best reply" if trial.rival_name == BEST.name else trial.rival_name
    against = f" against {rival}" if rival else ""
    worth = f"is worth {amount(trial.value)}"
    if trial.is_chance:
        verb = "is won" if rival else f"comes out {trial.listed.yes if trial.listed else 1}"
        worth = f"{verb} {percent(trial.value, 2)} of the time"
    worth = f"{trial.name} {worth} with {trial.policy_name}{against}"
    if trial.policy_name == BEST.name:
        return f"{worth}."
    if not trial.loss:
        return f"{worth}, which is as good as best play."
    if trial.is_chance:
        return f"{worth}, where best play gets {percent(trial.best, 2)}."
    return f"{worth}, which is {figure(trial.loss, 4)} worse than best play."


def _comparison(trial: PolicyTrial) -> list[Block]:
    worths = {trial.policy_name: trial.value, BEST.name: trial.best}
    chart = Chart(
        "The policy beside best play",
        Axis("Policy"),
        _axis(trial.is_chance),
        [Series(trial.name, [*worths.items()])],
    )
    if len(worths) == 1:
        return [chart]
    rows: list[list[Cell]] = [
        [
            trial.policy_name,
            _cell(trial.value, trial.is_chance),
            _cell(trial.loss, trial.is_chance),
        ],
        [BEST.name, _cell(trial.best, trial.is_chance), None],
    ]
    return [Table("", ["Policy", _axis(trial.is_chance).title, "Loses"], rows), chart]


def _replies(trial: PolicyTrial) -> list[Block]:
    if len(trial.replies) < 2:
        return []
    title = f"What {trial.policy_name} is worth against each reply"
    rows: list[list[Cell]] = [
        [reply.name, _cell(reply.value, trial.is_chance)] for reply in trial.replies
    ]
    fixed = any(reply.name.startswith("always") for reply in trial.replies)
    caption = "Where the named option is not offered, the rival plays their best." * fixed
    bars = Series(trial.policy_name, [(reply.name, reply.value) for reply in trial.replies])
    guide = Guide("best play", trial.best)
    chart = Chart(title, Axis("The rival's reply"), _axis(trial.is_chance), [bars], guides=[guide])
    return [Table(title, ["Reply", chart.y.title], rows, caption, brief=8), chart]


def _figures(trial: PolicyTrial) -> dict[str, object]:
    keys = ("name", "policy_name", "rival_name", "value", "error", "tail", "best", "loss")
    return {key: getattr(trial, key) for key in keys}


def _trial_record(trial: PolicyTrial) -> Record:
    return _figures(trial) | {
        "replies": [asdict(reply) for reply in trial.replies],
        "best_reply": nested_records(trial.best_reply),
        "distribution": trial.listed and trial.listed.records(),
        "distribution_tail": trial.distribution_tail,
        "percentiles": trial.percentiles,
    }


def _rows(trial: PolicyTrial) -> list[Record]:
    """The trial itself, then a row for each further reply."""
    lead = {"name": trial.name, "policy_name": trial.policy_name}
    others = [{"rival_name": r.name, "value": r.value, "error": r.error} for r in trial.replies[1:]]
    return [_figures(trial), *(lead | row for row in others)]
