"""The things that a simple rule can tell a player to do, and the option that each comes to.

Where the options have names, a tactic is one of them: `bank`. Where they are numbers or handfuls
of dice, it is something to aim for: `pick what makes pot highest`.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import floor, log10
from typing import Any, NamedTuple

import numpy as np

from oddsmith.engine.model import END, Floats, Ints, offsets, runs
from oddsmith.games.explore.endings import is_amount
from oddsmith.games.strategy.clues import clues_in, is_short
from oddsmith.games.strategy.decisions import TIE, Decisions
from oddsmith.report.figures import figure
from oddsmith.rules.forks import option_text
from oddsmith.rules.states import Placeholder

_MOST_NAMES, _MOST_MEASURES, _MOST_AIMS, _MOST_FACES = 8, 6, 3, 12
_ROUND_NUMBERS = (1, 2, 3, 5, 7)
_RUINOUS = 1e100  # the regret of an option that has no finite worth

_OF_AN_OPTION: dict[str, Callable[[Any], float]] = {
    "the choice": lambda x: float(x) if is_amount(x) and abs(x) < 1e15 else np.nan,
    "len({})": lambda x: len(x) if isinstance(x, tuple | list | frozenset) else np.nan,
    "sum({})": lambda x: sum(x) if type(x) is tuple and {*map(type, x)} <= {int} else np.nan,
}


class OptionTable:
    """Every option of some decisions, end to end. `regrets` is what each loses against the best."""

    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        values = decisions.values.seen_by(int(decisions.nodes[0]))
        board, nodes = values.board, decisions.nodes
        self.counts = board.first[nodes + 1] - board.first[nodes]
        self.starts = offsets(self.counts)[:-1]
        self.edges = runs(board.first[nodes], self.counts)
        pairs = [(float(payoff.scale), float(payoff.shift)) for payoff in board.payoffs]
        scale, self._gains = np.array(pairs)[board.payoff[self.edges]].T
        with np.errstate(all="ignore"):
            worths = self._gains + scale * values.floats[board.target[self.edges]]
            best = worths[self.starts + decisions.values.picks[nodes] - board.first[nodes]]
            self.regrets = np.nan_to_num(
                abs(worths - self._spread(best)), nan=_RUINOUS, posinf=_RUINOUS
            )
        self.are_best = self.regrets <= TIE * abs(self._spread(best))
        places, place_of = decisions.places()
        forks = list(dict.fromkeys(fork for fork, _ in places))
        numbers = {fork: number for number, fork in enumerate(forks)}
        self.offer_of = np.array([numbers[fork] for fork, _ in places])[place_of]
        self.listed = [option for fork in forks for option in fork.options]
        firsts = offsets(np.array([len(fork.options) for fork in forks]))
        self.listed_at = runs(firsts[self.offer_of], self.counts)

    @cached_property
    def acts(self) -> list[str]:
        """Each of the `listed` in words."""
        return list(map(act_text, self.listed))

    def highest(self, scores: Floats) -> Ints:
        """For each decision, the option with the top score. Of several, the worst is assumed."""
        regrets = self._at_the_top(scores)
        worst = np.flatnonzero(regrets == self._spread(np.maximum.reduceat(regrets, self.starts)))
        return worst[np.searchsorted(worst, self.starts)]

    def regret_by(self, scores: Floats) -> Floats:
        """What each decision loses by taking the `highest`."""
        return np.asarray(np.maximum.reduceat(self._at_the_top(scores), self.starts))

    def named(self, act: str) -> Floats:
        is_it: Floats = np.array([x == act for x in self.acts], float)[self.listed_at]
        return is_it

    def measures(self) -> dict[str, Floats]:
        """Numbers that tell options apart: of the option, or of the state that it leads to."""
        graph, label = self.decisions.values.graph, self.decisions.fork.label or "the choice"
        targets = graph.board.target[self.edges]
        states = graph.states_at(np.where(targets == END, 0, targets))
        is_direct, found = graph.roots[states] == targets, {}
        for name, clue in clues_in(graph, states).items() if is_direct.any() else ():
            if not clue.labels:
                found[name] = np.where(is_direct, clue.numbers, np.nan)
        for name, measure in _OF_AN_OPTION.items():
            own = label if name == "the choice" else name.format(label)
            found[own] = np.array(list(map(measure, self.listed)), float)[self.listed_at]
        return found | {"what you gain at once": self._gains}

    def kinds(self) -> Floats:
        """A number that decisions share when they have the same options, and the same best ones."""
        places = np.arange(len(self.edges)) - self._spread(self.starts)
        marks = np.random.default_rng(0).random(self.counts.max())[places] * self.are_best
        kinds: Floats = np.add.reduceat(marks, self.starts) + self.offer_of * self.counts.max()
        return kinds

    def varies(self, measure: Floats) -> bool:
        return bool((measure != self._spread(measure[self.starts])).any())

    def _at_the_top(self, scores: Floats) -> Floats:
        """The regret of each option that has its decision's top score, and -1 for the rest."""
        is_top = scores == self._spread(np.maximum.reduceat(scores, self.starts))
        return np.where(is_top, self.regrets, -1)

    def _spread(self, by_decision: Any) -> Any:
        return np.repeat(by_decision, self.counts)


class Tactic(NamedTuple):
    words: str
    scores: Callable[[OptionTable, dict[str, Floats]], Floats]  # given the options' measures
    aim: str = ""  # the measure that it mainly goes by, if it is not a named option
    otherwise: str = ""  # what to do when a named option is not on offer


def act_text(option: Any) -> str:
    if isinstance(option, str):
        return f"choose {option}" if option.istitle() else option  # a name, or else a verb
    return f"{'go to' if type(option) is Placeholder else 'choose'} {option_text(option)}"


def named_tactics(options: OptionTable, weights: Floats) -> list[Tactic]:
    """One for each option, if they are few."""
    acts = list(dict.fromkeys(options.acts))
    if len(acts) > _MOST_NAMES or not all(map(is_short, acts)):
        return []
    offers = {act: options.named(act) for act in acts}
    always = [act for act in acts if offers[act].sum() == len(options.counts)]
    tactics = []
    for act in acts:
        is_best = np.add.reduceat(offers[act] * options.are_best, options.starts)
        costs = {x: cost(options, offers[x], weights * is_best) for x in always if x != act}
        otherwise = min(costs, key=costs.__getitem__, default="")
        tactics.append(Tactic(act, partial(_by_name, act, otherwise), otherwise=otherwise))
    return tactics


def _by_name(act: str, otherwise: str, options: OptionTable, _: object) -> Floats:
    return 2 * options.named(act) + options.named(otherwise)


def aims(options: OptionTable, measures: dict[str, Floats], weights: Floats) -> list[Tactic]:
    """The best things to make highest or lowest: alone, or traded against a second."""
    share = np.repeat(weights, options.counts)
    usable = {
        name: np.nan_to_num(measure)
        for name, measure in measures.items()
        if share[np.isnan(measure)].sum() < 0.01 * share.sum()
    }
    usable = {name: measure for name, measure in usable.items() if options.varies(measure)}

    def costs(tactic: Tactic) -> Floats:
        return weights * options.regret_by(tactic.scores(options, measures))

    alone = [(name, sign) for name in list(usable)[:_MOST_MEASURES] for sign in (1, -1)]
    alone.sort(key=lambda aim: costs(_aim(*aim)).sum())
    tried = [_aim(*aim) for aim in alone] + [x for aim in alone[:1] for x in _trades(*aim, usable)]
    tried += _handfuls(options)
    table = np.array(list(map(costs, tried)))
    # The best plain one, and then each time the one that does most where the others do badly.
    kept = [0][: len(tried)]
    while 0 < len(kept) < min(_MOST_AIMS, len(tried)):
        kept.append(int(np.minimum(table, table[kept].min(axis=0)).sum(axis=1).argmin()))
    kept += [int(table.sum(axis=1).argmin())] if tried else []
    return [tried[at] for at in dict.fromkeys(kept)]


def _handfuls(options: OptionTable) -> list[Tactic]:
    """Where an option is some of the dice, or none of them: the usual ways to say which."""
    offered = options.listed
    if not all(type(x) is tuple and {*map(type, x)} <= {int} for x in offered) or () not in offered:
        return []
    faces = sorted({face for option in offered for face in option})
    if len(faces) > _MOST_FACES:
        return []
    wanted = {f"every {face}": {face} for face in faces}
    for at in range(1, len(faces) - 1):
        wanted[f"all that are {faces[at]} or more"] = {*faces[at:]}
        wanted[f"all that are {faces[at]} or less"] = {*faces[: at + 1]}
    scores: dict[str, Callable[[Any], float]] = {
        "the largest group that are alike": lambda x: len(x) if len({*x}) < 2 else -1,
        "one of each": lambda x: len(x) if len({*x}) == len(x) else -1,
    }
    scores |= {words: partial(_count_of_only, only) for words, only in wanted.items()}
    return [Tactic(f"pick {words}", partial(_by_score, score)) for words, score in scores.items()]


def _count_of_only(faces: set[int], option: tuple[int, ...]) -> int:
    return len(option) if faces.issuperset(option) else -1


def _by_score(score: Callable[[Any], float], options: OptionTable, _: object) -> Floats:
    scores: Floats = np.array(list(map(score, options.listed)), float)[options.listed_at]
    return scores


def _trades(name: str, sign: int, measures: dict[str, Floats]) -> Iterator[Tactic]:
    for other in [each for each in measures if each != name][:_MOST_MEASURES]:
        size = floor(log10(np.ptp(measures[name]) / np.ptp(measures[other])))
        rates = [n * 10.0**power for power in range(size - 2, size + 1) for n in _ROUND_NUMBERS]
        yield from (_aim(name, sign, other, way * rate) for rate in rates for way in (1, -1))


def _aim(name: str, sign: int, other: str = "", rate: float = 0) -> Tactic:
    def scores(options: OptionTable, measures: dict[str, Floats]) -> Floats:
        missing = np.full(len(options.edges), np.nan)
        total = measures.get(name, missing) + (rate * measures.get(other, missing) if other else 0)
        return np.where(np.isnan(total), -np.inf, sign * total)

    times = "" if abs(rate) == 1 else f"{figure(abs(rate), 4)} x "
    aim = f"{name} {'+' if rate > 0 else '-'} {times}{other}" if other else name
    return Tactic(f"pick what makes {aim} {'highest' if sign > 0 else 'lowest'}", scores, name)


def cost(options: OptionTable, scores: Floats, weights: Floats) -> float:
    return float(weights @ options.regret_by(scores))
