"""What each player knows: what they have seen, what they chose, and which options they are offered.

Nothing else counts. A player does not learn that a secret roll was made, which die a result came
from, what the other player could have chosen, or which line of the rule is running.
"""

from collections.abc import Hashable, Iterable, Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

from flint import fmpq

from oddsmith.advice import Option
from oddsmith.engine.linear import ONE, to_fmpq
from oddsmith.errors import OddsmithError, quoted
from oddsmith.games.explore.endings import ending, is_amount
from oddsmith.games.hidden import game
from oddsmith.games.hidden.game import ChoiceNode, End, Game, Luck, Memory, Situation
from oddsmith.limits import BLUFF_OPTIONS
from oddsmith.rules.forks import ME, RIVAL, Event, Fork, Player
from oddsmith.rules.mistakes import mistake
from oddsmith.rules.replay import Cut, replaying
from oddsmith.rules.states import Call, Placeholder
from oddsmith.rules.trees import Node, flatten, paths

ACROSS_STATES = (
    "Hidden information cannot be carried across calls to @state functions. Take @state off, and"
    " give any loop a last round, so that the whole game is one tree. You can still simulate it,"
    " given a policy for each player, such as random."
)


def knows(player: Player, fork: Fork) -> bool:
    """Whether a player learns the way that a fork goes."""
    return fork.by is player or player not in fork.hidden_from


class Knowledge:
    """Sorts the choices of one rule's tree into situations, and makes the `game` of them."""

    def __init__(self, call: Call, root: Any, *, minimize: bool = False) -> None:
        self._call, self._root = call, root
        self._start = {ME: Memory(), RIVAL: Memory()}
        self._situations: dict[tuple[Memory, frozenset[int]], Situation] = {}
        self._options = 0
        self._numbers: dict[object, int] = {}
        self._labels: dict[Fork, tuple[int, ...]] = {}
        self._chances: dict[Fork, list[fmpq]] = {}
        self._ends: dict[tuple[type, int | Fraction], End] = {}
        self._opaque = False  # whether some option is an object that equals only itself
        self.game = Game(self._build(), RIVAL if minimize else ME)
        if self._opaque:
            self._check_options_last()

    def situation(self, events: Iterable[Event], fork: Fork) -> tuple[Situation, list[int]]:
        """The situation of a choice met in play, and the fork's branch for each of its options."""
        assert fork.by is not None
        memory = self._start[fork.by]
        for earlier, branch in events:
            memory = self._after(memory, fork.by, earlier, branch)
        situation = self._situation(memory, fork)
        return situation, self._branches(situation, fork)

    def _build(self) -> game.Node:
        top: list[game.Node] = []
        waiting = [(self._root, self._start[ME], self._start[RIVAL], top)]
        while waiting:
            node, mine, theirs, siblings = waiting.pop()
            if type(node) is not Node:
                siblings.append(self._result(node))
                continue
            fork = node.fork
            made, branches = self._node(fork, mine if fork.by is ME else theirs)
            if len(branches) > 1 or fork.tail:
                siblings.append(made)
                siblings = made.children
            for branch in reversed(branches):
                child = node.children[branch]
                if type(child) is Node:
                    i, r = (
                        self._after(mine, ME, fork, branch),
                        self._after(theirs, RIVAL, fork, branch),
                    )
                    waiting.append((child, i, r, siblings))
                else:
                    waiting.append((child, mine, theirs, siblings))
        return top[0]

    def _node(self, fork: Fork, memory: Memory) -> tuple[Luck | ChoiceNode, list[int]]:
        if fork.by is not None:
            situation = self._situation(memory, fork)
            return ChoiceNode(situation, []), self._branches(situation, fork)
        if fork not in self._chances:
            self._chances[fork] = [to_fmpq(chance) for chance in fork.chances]
        return Luck(self._chances[fork], [], to_fmpq(fork.tail)), list(range(len(fork.options)))

    def _situation(self, memory: Memory, fork: Fork) -> Situation:
        key = memory, frozenset(self._labels_of(fork))
        if key not in self._situations:
            assert fork.by is not None
            self._situations[key] = Situation(fork.by, memory, fork)
            self._options += len(fork.options)
            if self._options > BLUFF_OPTIONS.value:
                advice = (
                    "Use fewer rounds, options or faces, or sample given policies with"
                    f" {Option('simulate')}."
                )
                raise BLUFF_OPTIONS.spent("Listing every situation that a player can be in", advice)
        return self._situations[key]

    def _branches(self, situation: Situation, fork: Fork) -> list[int]:
        """The same options may be offered in another order, which tells the player nothing."""
        wanted, offered = self._labels_of(situation.fork), self._labels_of(fork)
        if wanted == offered:
            return list(range(len(offered)))
        return [offered.index(label) for label in wanted]

    def _after(self, memory: Memory, player: Player, fork: Fork, branch: int) -> Memory:
        if not knows(player, fork):
            return memory
        labels = self._labels_of(fork)
        lesson = frozenset(labels) if fork.by is player else fork.by, labels[branch]
        if (later := memory.later.get(lesson)) is None:
            later = memory.later[lesson] = Memory(Event(fork, branch), memory)
        return later

    def _labels_of(self, fork: Fork) -> tuple[int, ...]:
        """A number for each option, shared by equal options of other forks."""
        if (labels := self._labels.get(fork)) is None:
            numbers = self._numbers
            labels = tuple(numbers.setdefault(self._look(o), len(numbers)) for o in fork.options)
            self._labels[fork] = labels
        return labels

    def _look(self, value: Any) -> object:
        """What a player sees of an option: its type and its value."""
        kind = type(value)
        if kind is Placeholder:
            raise mistake(ACROSS_STATES, self._call, None)
        if isinstance(value, tuple | list):
            return kind, *map(self._look, value)
        if isinstance(value, set | frozenset | dict):
            parts = value.items() if isinstance(value, Mapping) else value
            return kind, frozenset(map(self._look, parts))
        if value is None or isinstance(value, int | str | Fraction | Enum):
            return kind, value
        self._opaque = True
        return kind, value if isinstance(value, Hashable) else repr(value)

    def _check_options_last(self) -> None:
        """An option made afresh on every run would look new each time, and give secrets away."""
        with replaying() as replay:
            again = replay.trace(*self._call, cut=True).shape
        for first, second in zip(flatten(self._root).shape, again, strict=False):
            if first and second and self._labels_of(first) != self._labels_of(second):
                problem = (
                    "These options are new objects on every run, so there is no telling which a"
                    " player has met before. Offer text, numbers or tuples, or make the objects"
                    " once, outside the rule."
                )
                raise mistake(problem, self._call, None, first.site)

    def _result(self, result: Any) -> game.Node:
        number = result
        if type(result) is not int:
            if result is Cut:
                return Luck((), [], ONE)
            number = self._number(result)
        if (key := (type(number), number)) not in self._ends:
            self._ends[key] = End(to_fmpq(number), number)
        return self._ends[key]

    def _number(self, result: Any) -> int | Fraction:
        if type(result) is Placeholder:
            raise self._mistake(ACROSS_STATES, result)
        try:
            payoff = ending(result)
        except OddsmithError as error:
            raise self._mistake(str(error), result) from None
        if not is_amount(result):
            problem = (
                f"The rule returned {quoted(result)}, but the players need a number to play for."
                " Return a score, or True for a win."
            )
            raise self._mistake(problem, result)
        number: int | Fraction = payoff.result
        return number

    def _mistake(self, problem: str, result: Any) -> OddsmithError:
        ends = paths(flatten(self._root))
        return mistake(problem, self._call, next(path for _, end, path in ends if end is result))
