"""Strategies played out on the game tree, in exact arithmetic.

This is the check on the solver, so it uses none of the solver's code. The best response is found by
backward induction over the player's situations.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from oddsmith.dice.die import Die, partial_die
from oddsmith.engine.linear import ONE, ZERO, to_fraction
from oddsmith.games.hidden.game import ChoiceNode, End, Game, Luck, Node, Situation, Strategy
from oddsmith.rules.forks import Player


@dataclass(frozen=True)
class Response:
    """A best response, and the result that it brings about.

    `worths` has, for each situation that the other player allows, the result to expect from each
    option when best play follows it.
    """

    value: fmpq
    strategy: Strategy
    worths: Mapping[Situation, Sequence[fmpq]]


class _Ledger:
    """The results that follow each option of one situation, weighted by how likely they are."""

    __slots__ = ("before", "totals", "weight")

    def __init__(self, options: int, before: "tuple[list[fmpq], int]") -> None:
        self.totals = [ZERO] * options
        self.weight = ZERO
        self.before = before


def best_response(game: Game, player: Player, against: Strategy) -> Response:
    """How the player does best when they know the other's strategy."""
    whole = [ZERO]
    ledgers = _tally(game.root, player, against, whole)
    pick = max if player is game.maximiser else min
    strategy, worths = {}, {}
    for situation, ledger in reversed(ledgers.items()):
        best = pick(ledger.totals)
        totals, option = ledger.before
        totals[option] += best
        strategy[situation] = situation.always(ledger.totals.index(best))
        worths[situation] = [total / ledger.weight for total in ledger.totals]
    return Response(whole[0], strategy, worths)


def _tally(
    root: Node, player: Player, against: Strategy, whole: list[fmpq]
) -> dict[Situation, _Ledger]:
    """Enter each result under the player's last choice before it."""
    ledgers: dict[Situation, _Ledger] = {}
    waiting = [(root, ONE, whole, 0)]
    while waiting:
        node, weight, totals, option = waiting.pop()
        if isinstance(node, End):
            totals[option] += weight * node.result
        elif isinstance(node, ChoiceNode) and node.situation.player is player:
            if node.situation not in ledgers:
                ledgers[node.situation] = _Ledger(len(node.children), (totals, option))
            ledger = ledgers[node.situation]
            ledger.weight += weight
            for branch, child in enumerate(node.children):
                if isinstance(child, End):
                    ledger.totals[branch] += weight * child.result
                else:
                    waiting.append((child, weight, ledger.totals, branch))
        else:
            waiting += [(child, w, totals, option) for child, w in onward(node, weight, against)]
    return ledgers


@dataclass(frozen=True)
class Playout:
    """The chance of each result, and of meeting each situation."""

    results: Mapping[End, fmpq]
    reach: Mapping[Situation, fmpq]
    tail: fmpq

    @property
    def value(self) -> fmpq:
        return sum((end.result * chance for end, chance in self.results.items()), ZERO)

    @property
    def die(self) -> Die:
        scale = (1 - self.tail) / sum(self.results.values(), ZERO)
        yes_or_no = all(type(end.outcome) is bool for end in self.results)
        chances: dict[int | Fraction, Fraction] = defaultdict(Fraction)
        for end, chance in self.results.items():
            chances[end.outcome if yes_or_no else +end.outcome] += to_fraction(chance * scale)
        return partial_die(chances, to_fraction(self.tail)) if self.tail else Die(chances)


def play_out(game: Game, mine: Strategy, theirs: Strategy) -> Playout:
    """What happens when two strategies meet."""
    both = {**mine, **theirs}
    results: dict[End, fmpq] = defaultdict(fmpq)
    reach: dict[Situation, fmpq] = defaultdict(fmpq)
    tail, waiting = ZERO, [(game.root, ONE)]
    while waiting:
        node, weight = waiting.pop()
        if isinstance(node, End):
            results[node] += weight
            continue
        if isinstance(node, ChoiceNode):
            reach[node.situation] += weight
        elif node.tail:
            tail += weight * node.tail
        waiting += onward(node, weight, both)
    return Playout(dict(results), dict(reach), tail)


def onward(node: Luck | ChoiceNode, weight: fmpq, strategy: Strategy) -> list[tuple[Node, fmpq]]:
    """The branches that can be taken, each with its share of the weight."""
    chances = node.chances if isinstance(node, Luck) else strategy[node.situation]
    return [(child, weight * p) for child, p in zip(node.children, chances, strict=True) if p]
