"""A policy drawn as a map: the best option over two of the things that it depends on."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from oddsmith.engine.model import Floats, Mask
from oddsmith.games.policy import Policy, matching_states
from oddsmith.games.strategy.clues import ClueValues, clues_at, value_text
from oddsmith.games.strategy.decisions import Decisions
from oddsmith.games.strategy.tactics import OptionTable
from oddsmith.games.strategy.thresholds import by_use
from oddsmith.report.model import Axis, HeatMap
from oddsmith.report.words import listing
from oddsmith.rules.forks import ME, option_text, player_text

_MOST_CELLS, _MOST_COLOURS, _MOST_MAPS, _MOST_AXES = 12_000, 10, 3, 5
_GLANCE, _MOST_SHOWN = 20_000, 100_000  # decisions looked at: for the axes, and for the cells
_FEW_VALUES = 40
_RARE = 0.001  # the share of play that may lie beyond each end of an axis


def policy_map(policy: Policy, fixed: Mapping[str, Any]) -> list[HeatMap]:
    """Of the states that best play meets, or else of those with the `fixed` values."""
    values = policy.decisions.values
    states = matching_states(values, fixed) if fixed else []
    lines = [line.within(states) if fixed else _usual(line.reached()) for line in policy.lines]
    maps = (
        _map(line, fixed)
        for line in sorted(filter(None, lines), key=len, reverse=True)[:_MOST_MAPS]
    )
    return list(filter(None, maps))


def _usual(line: Decisions) -> Decisions:
    """The commonest decisions: many of them if their clues are plain numbers, quick to read."""
    is_plain = all(not x.events and {*map(type, x.state.values())} <= {int} for x in line[-1:])
    return line.commonest(_MOST_SHOWN if is_plain else _MOST_SHOWN // 30)


def _map(line: Decisions, fixed: Mapping[str, Any]) -> HeatMap | None:
    options = OptionTable(line)
    texts = np.array(list(map(option_text, options.listed)))
    picks = options.starts + line.values.picks[line.nodes] - line.values.board.first[line.nodes]
    used, listed = np.unique(options.listed_at[picks], return_inverse=True)
    words, word_of = np.unique(texts[used], return_inverse=True)
    best = word_of[listed]
    if len(words) > _MOST_COLOURS or not (clues := clues_at(line)):
        return None
    visits = line.visits + 1e-30
    costs = visits[:, None] * (best[:, None] != np.arange(len(words)))
    few = np.argsort(-visits)[:_GLANCE]
    x, y, *others = _axes({name: clue.at(few) for name, clue in clues.items()}, costs[few])
    shown, held = np.ones(len(line), dtype=bool), {n: value_text(v) for n, v in fixed.items()}
    for name in others:
        spots = (clues[x].numbers + 1j * clues[y].numbers)[shown]
        where = np.unique(spots, return_inverse=True)[1]
        if len(np.unique(where * len(words) + best[shown])) > where.max() + 1:
            numbers, where = np.unique(clues[name].numbers[shown], return_inverse=True)
            usual = numbers[np.bincount(where, visits[shown]).argmax()]
            shown &= clues[name].numbers == usual
            held[name] = clues[name].text(float(usual))
    if not fixed:
        shown &= _is_usual(clues[x], visits * shown) & _is_usual(clues[y], visits * shown)
    cells = _cells(clues[x].at(shown), clues[y].at(shown), words[best[shown]])
    if len(cells) > _MOST_CELLS:
        return None
    drawn = [
        (_label(clues[x], across), _label(clues[y], down) if y != x else "best", _one(texts))
        for (across, down), texts in sorted(cells.items())
    ]
    axes = Axis(x), Axis(y if y != x else "Decision"), Axis("Best option")
    return HeatMap(_title(line, held, bool(fixed)), *axes, drawn)


def _title(line: Decisions, held: Mapping[str, str], is_asked: bool) -> str:
    whose = "" if line.fork.by is ME else f" for {player_text(line.fork.by)}"
    when = listing(f"{name} is {text}" for name, text in held.items())
    where = "" if is_asked else ", in the positions that play meets"
    return f"The best option{whose}{f' when {when}' * bool(when)}{where}"


def _axes(clues: Mapping[str, ClueValues], costs: Floats) -> list[str]:
    """The two clues that together say most about the best option, and then the rest."""
    ranked = by_use(clues, costs)

    def muddle(pair: tuple[str, str]) -> float:
        cells = np.unique(
            clues[pair[0]].numbers + 1j * clues[pair[1]].numbers, return_inverse=True
        )[1]
        return float(np.min([np.bincount(cells, cost) for cost in costs.T], axis=0).sum())

    pairs = combinations([name for name in clues if name in ranked[:_MOST_AXES]], 2)
    x, y = min(pairs, key=muddle, default=(ranked[0], ranked[0]))
    return [x, y, *(name for name in ranked if name not in (x, y))]


def _is_usual(clue: ClueValues, visits: Floats) -> Mask:
    """A long thin end, such as pots that hardly any game reaches, would squeeze all the rest."""
    numbers, where = np.unique(clue.numbers, return_inverse=True)
    shares = np.bincount(where, visits) / visits.sum()
    is_inside = (shares.cumsum() > _RARE) & (shares[::-1].cumsum()[::-1] > _RARE)
    return np.asarray(is_inside[where] | (len(numbers) <= _FEW_VALUES))


def _cells(x: ClueValues, y: ClueValues, best: Any) -> dict[tuple[float, float], set[str]]:
    cells = defaultdict(set)
    for across, down, text in set(
        zip(x.numbers.tolist(), y.numbers.tolist(), best.tolist(), strict=True)
    ):
        cells[across, down].add(text)
    return cells


def _one(texts: set[str]) -> str:
    return min(texts) if len(texts) == 1 else "it depends"


def _label(clue: ClueValues, number: float) -> int | str:
    return int(number) if number.is_integer() and not clue.labels else clue.text(number)
