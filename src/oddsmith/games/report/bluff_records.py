"""Strategies for JSON and CSV, under the names that a game with no secrets uses."""

from collections.abc import Iterator

from oddsmith.games.hidden.decisions import MixedDecision, Strategies
from oddsmith.games.report.tables import datum
from oddsmith.report.model import Record


def nested_records(strategies: Strategies) -> list[Record]:
    """For JSON: a record for each situation."""
    return [_place(decision) | {"options": [*_options(decision)]} for decision in strategies]


def flat_records(strategies: Strategies) -> Iterator[dict[str, object]]:
    """For CSV: a record for each option of each situation."""
    for decision in strategies:
        yield from map(_place(decision).__or__, _options(decision))


def _place(decision: MixedDecision) -> dict[str, object]:
    return {
        "after": decision.after,
        "line": decision._situation.fork.site.line,
        "by": decision.by.name,
        "reached": decision.reached,
        "reach": decision.reach,
    }


def _options(decision: MixedDecision) -> Iterator[dict[str, object]]:
    wasted = set(map(id, decision.never))
    for option, p, worth in zip(decision.options, decision.p, decision.worths, strict=True):
        yield {"option": datum(option), "p": p, "worth": worth, "never": id(option) in wasted}
