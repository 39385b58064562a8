"""A policy drawn as a map: the best option over two of the things that it depends on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from oddsmith.games.policy import Decision, Decisions, Policy, matching_states
from oddsmith.games.report.advice import clues, happenings
from oddsmith.report.model import Axis, HeatMap
from oddsmith.report.words import listing
from oddsmith.rules.forks import option_text

_MOST_CELLS, _MOST_COLOURS, _MOST_LABELS = 12_000, 10, 40
_GLANCE = 200  # decisions looked at to choose the axes


def policy_map(policy: Policy, fixed: Mapping[str, Any]) -> list[HeatMap]:
    """Arguments beyond two keep their `fixed` values, or else those of the first decision."""
    line = max(policy._lines, key=len)
    sample = line.sample(_GLANCE)
    names = [name for name in _axes(sample) if name not in fixed]
    if not names:
        return []
    x, y = names[0], names[-1]
    rest = {name: sample[0].state[name] for name in names[1:-1] if name in sample[0].state}
    shown = line.within(matching_states(policy._values, {**rest, **fixed}))
    cells = _cells(shown, x, y) if len(shown) <= _MOST_CELLS else []
    if not cells:
        return []
    held = listing(f"{name} is {option_text(value)}" for name, value in {**rest, **fixed}.items())
    title = f"The best option{f' when {held}' if held else ''}"
    return [HeatMap(title, Axis(x), Axis(y if y != x else "Decision"), Axis("Best option"), cells)]


def _axes(decisions: Sequence[Decision]) -> list[str]:
    """The clues that vary, and are whole numbers or few enough to label."""
    seen: dict[str, dict[str, Any]] = defaultdict(dict)
    for decision in decisions:
        for name, value in clues(decision).items():
            seen[name][option_text(value)] = value
    return [
        name
        for name, values in seen.items()
        if len(values) > 1
        and (len(values) <= _MOST_LABELS or all(type(value) is int for value in values.values()))
    ]


def _cells(decisions: Decisions, x: str, y: str) -> list[tuple[Any, Any, str]]:
    best: dict[tuple[Any, Any], set[str]] = defaultdict(set)
    for state, events, option in decisions.bests():
        known = state if x in state and y in state else {**state, **happenings(events)}
        if x in known and y in known:
            row = _label(known[y]) if y != x else "best"
            best[_label(known[x]), row].add(option if type(option) is str else option_text(option))
    cells = [
        (*spot, min(texts) if len(texts) == 1 else "it depends") for spot, texts in best.items()
    ]
    is_readable = len({text for _, _, text in cells}) <= _MOST_COLOURS and len(cells) <= _MOST_CELLS
    return cells if is_readable else []


def _label(value: Any) -> int | str:
    return value if type(value) is int else option_text(value)
