"""A game as a tree in which each choice is tied to what the chooser knows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from flint import fmpq

from oddsmith.engine.linear import ONE, ZERO
from oddsmith.rules.forks import Event, Fork, Player


@dataclass(eq=False, slots=True)
class Memory:
    """All that one player has learnt so far: the latest event, and the memory before it."""

    latest: Event | None = None
    before: "Memory | None" = None
    later: dict[object, "Memory"] = field(default_factory=dict)

    @property
    def events(self) -> list[Event]:
        events, memory = [], self
        while memory.latest is not None and memory.before is not None:
            events.append(memory.latest)
            memory = memory.before
        return events[::-1]


@dataclass(eq=False, slots=True)
class Situation:
    """An information set: all the moments that a player cannot tell apart. `fork` is the first."""

    player: Player
    memory: Memory
    fork: Fork

    @property
    def options(self) -> tuple[object, ...]:
        return self.fork.options

    def always(self, option: int) -> list[fmpq]:
        mix = [ZERO] * len(self.options)
        mix[option] = ONE
        return mix


@dataclass(eq=False, slots=True)
class Luck:
    chances: Sequence[fmpq]
    children: list["Node"]
    tail: fmpq = ZERO  # the chance left out by a die or a loop that has no end


@dataclass(eq=False, slots=True)
class ChoiceNode:
    """A choice of two options or more. Children are in the order of the situation's options."""

    situation: Situation
    children: list["Node"]


@dataclass(eq=False, slots=True)
class End:
    """Equal results share one of these. `outcome` is the result as a die would show it."""

    result: fmpq
    outcome: int | Fraction


Node = Luck | ChoiceNode | End
Strategy = Mapping[Situation, Sequence[fmpq]]


@dataclass(frozen=True)
class Game:
    root: Node
    maximiser: Player  # the one who wants a high result

    def given(self, strategy: Strategy) -> "Game":
        """The game that is left when some choices are fixed, and so become luck."""
        top = [self.root]
        waiting = [top]
        while waiting:
            nodes = waiting.pop()
            for place, node in enumerate(nodes):
                if not isinstance(node, End):
                    nodes[place] = copy = _given(node, strategy)
                    waiting.append(copy.children)
        return Game(top[0], self.maximiser)


def _given(node: Luck | ChoiceNode, strategy: Strategy) -> Luck | ChoiceNode:
    if isinstance(node, Luck):
        return Luck(node.chances, list(node.children), node.tail)
    if node.situation not in strategy:
        return ChoiceNode(node.situation, list(node.children))
    mix = strategy[node.situation]
    taken = [option for option, chance in enumerate(mix) if chance]
    return Luck([mix[option] for option in taken], [node.children[option] for option in taken])
