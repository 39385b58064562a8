"""The sequence form of a game.

A sequence is an option together with the player's own choices that lead to it; sequence 0 is the
empty one. A plan gives each sequence the chance that the player makes all of those choices.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from flint import fmpq

from oddsmith.engine.linear import ONE, ZERO
from oddsmith.games.hidden.game import ChoiceNode, Game, Luck, Node, Situation, Strategy
from oddsmith.rules.forks import ME

Plan = list[fmpq]


@dataclass
class Sequences:
    """One player's sequences. A situation comes after the one that leads to it."""

    count: int = 1
    parent: dict[Situation, int] = field(default_factory=dict)
    offered: dict[Situation, range] = field(default_factory=dict)

    def at(self, situation: Situation, parent: int) -> range:
        """The sequences of a situation's options, numbered when it is first met."""
        if situation not in self.offered:
            self.parent[situation] = parent
            self.offered[situation] = range(self.count, self.count + len(situation.options))
            self.count += len(situation.options)
        return self.offered[situation]

    def forks(self) -> list[tuple[int, range]]:
        """For each situation, the sequence that leads to it and those that leave it."""
        return list(zip(self.parent.values(), self.offered.values(), strict=True))

    def shallow_first(self) -> list[tuple[int, range]]:
        """The same, in order of how many of the player's choices come before."""
        depth = [0] * self.count
        for parent, options in self.forks():
            depth[options.start : options.stop] = [depth[parent] + 1] * len(options)
        return sorted(self.forks(), key=lambda fork: depth[fork[0]])

    def plan(self, weights: Sequence[fmpq]) -> Plan:
        """The plan nearest to weights of 0 or more that may not quite add up."""
        plan = [ONE] + [ZERO] * (self.count - 1)
        for parent, options in self.forks():
            if not (weight := plan[parent]):
                continue
            part = slice(options.start, options.stop)
            if sum(weights[part], ZERO) == weight:
                plan[part] = weights[part]
            else:
                plan[part] = [weight * share for share in _shares(weights, options)]
        return plan

    def strategy(self, plan: Plan) -> Strategy:
        """How often each option is taken, in the situations that the plan can lead to."""
        return {
            situation: tuple(_shares(plan, options))
            for situation, options in self.offered.items()
            if plan[self.parent[situation]]
        }


def _shares(weights: Sequence[fmpq], options: range) -> Iterator[fmpq]:
    taken = weights[options.start : options.stop]
    total = sum(taken, ZERO)
    return (weight / total if total else fmpq(1, len(taken)) for weight in taken)


@dataclass(frozen=True)
class Viewpoint:
    """The game as one player sees it: `gains[i][j]` is theirs when sequence i meets sequence j."""

    own: Sequences
    other: Sequences
    gains: dict[int, dict[int, fmpq]]

    @cached_property
    def scale(self) -> fmpq:
        """The size of the largest gain."""
        return (
            max((abs(g) for row in self.gains.values() for g in row.values()), default=ONE) or ONE
        )

    def opposite(self) -> "Viewpoint":
        gains: dict[int, dict[int, fmpq]] = defaultdict(dict)
        for own, row in self.gains.items():
            for other, gain in row.items():
                gains[other][own] = -gain
        return Viewpoint(self.other, self.own, dict(gains))

    def replies(self, plan: Plan) -> list[fmpq]:
        """What the plan gains after each of the other's sequences, if they go on at their best."""
        worths = [ZERO] * self.other.count
        for own, row in self.gains.items():
            if weight := plan[own]:
                for other, gain in row.items():
                    worths[other] += weight * gain
        for parent, options in reversed(self.other.forks()):
            if least := min(worths[options.start : options.stop]):
                worths[parent] += least
        return worths

    def guarantee(self, plan: Plan) -> fmpq:
        """What the plan gains at the least."""
        return self.replies(plan)[0]


def sides_of(game: Game) -> tuple[Viewpoint, Viewpoint]:
    """The sequence form, from ME's side and from RIVAL's."""
    mine, theirs = Sequences(), Sequences()
    gains: dict[int, dict[int, fmpq]] = defaultdict(dict)
    aim = ONE if game.maximiser is ME else -ONE
    waiting: list[tuple[Node, fmpq, int, int]] = [(game.root, aim, 0, 0)]
    while waiting:
        node, weight, i, j = waiting.pop()
        if isinstance(node, Luck):
            branches = zip(node.children[::-1], node.chances[::-1], strict=True)
            waiting += [(child, weight * chance, i, j) for child, chance in branches]
        elif isinstance(node, ChoiceNode) and node.situation.player is ME:
            moves = zip(node.children[::-1], mine.at(node.situation, i)[::-1], strict=True)
            waiting += [(child, weight, option, j) for child, option in moves]
        elif isinstance(node, ChoiceNode):
            moves = zip(node.children[::-1], theirs.at(node.situation, j)[::-1], strict=True)
            waiting += [(child, weight, i, option) for child, option in moves]
        elif node.result:
            row = gains[i]
            row[j] = row.get(j, ZERO) + weight * node.result
    side = Viewpoint(mine, theirs, dict(gains))
    return side, side.opposite()
