"""One turn of a team as a graph: rolls and choices that end in a move and some tokens spent.

Equal parts are stored once (hash-consing), so the graph is far smaller than the tree of paths.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from operator import itemgetter, le, mul
from typing import Any, NamedTuple, TypeVar

from oddsmith.dice import Die
from oddsmith.engine.backup import Backup, Pick, Roll
from oddsmith.limits import TURN_BRANCHES

# A choice is made by a team, counted from the mover in turn order, or in one of these ways.
AGAINST = -1  # by a rival, to the mover's harm
FIRST = -2  # by taking the first option that the tokens left allow


class Touch(NamedTuple):
    """A team is moved some spaces, and changes places with the `other`, which may be itself."""

    team: int
    spaces: int
    other: int


class OptionTaken(NamedTuple):
    """The note on an option's branch, kept only to explain play. `after` is what had been seen,
    and `numbers` are the whole arguments of the `@state` call that it was taken in."""

    ability: str
    numbers: tuple[tuple[str, int], ...]
    after: str
    option: str
    is_spending: bool
    owner: int = 0


Deed = Touch | int  # a number says which of several turns was played


class Landing(NamedTuple):
    """How a turn ends. `spent` has an entry for each member of the stack that has tokens."""

    move: int
    spent: tuple[int, ...] = ()
    deeds: tuple[Deed, ...] = ()

    @property
    def touches(self) -> list[Touch]:
        return [deed for deed in self.deeds if type(deed) is Touch]


Node = Landing | Roll | Pick
Exact = TypeVar("Exact", bound=Any)  # Python's fractions, or FLINT's

# Stands for a node that would take more tokens than the team has.
OVERSPENT = -1


@dataclass(frozen=True)
class Turn:
    """Children come before their parents, and the turn starts at the last node.

    The graph is that of a full purse. With fewer tokens, the landings that cost too much are
    barred, which leaves the player the option of declining. `tail` bounds the chance of a roll
    that an exploding die left out, and `exact` is whether the weights are the true ones.
    """

    nodes: tuple[Node, ...]
    tokens: tuple[int, ...] = ()
    tail: float = 0.0
    exact: bool = True

    @cached_property
    def landings(self) -> list[Landing]:
        ends = (node for node in self.nodes if isinstance(node, Landing))
        return sorted(ends, key=itemgetter(0, 1))

    @cached_property
    def backup(self) -> Backup:
        place = {node: at for at, node in enumerate(self.nodes) if isinstance(node, Landing)}
        return Backup(self.nodes, [place[landing] for landing in self.landings])

    @cached_property
    def has_choices(self) -> bool:
        return any(isinstance(node, Pick) for node in self.nodes)

    @cached_property
    def contested(self) -> bool:
        """Whether the rival has a say."""
        return any(isinstance(node, Pick) and node.by for node in self.nodes)

    @cached_property
    def touches(self) -> bool:
        """Whether it can move a rival."""
        return any(landing.touches for landing in self.landings)

    @cached_property
    def die(self) -> Die:
        """Its moves, played for the longest average and spending nothing."""
        ends = self.played(lambda end: None if any(end.spent) else Fraction(end.move), Fraction(1))
        chances: dict[int, Fraction] = defaultdict(Fraction)
        for end, chance in ends.items():
            chances[end.move] += chance
        return Die(dict(sorted(chances.items())))

    @property
    def paths(self) -> int:
        """How many ways through it there are."""
        counts: list[int] = []
        for node in self.nodes:
            counts.append(1 if isinstance(node, Landing) else sum(counts[c] for c in node.children))
        return counts[-1]

    @property
    def choices_in_a_row(self) -> int:
        """The most choices on any one way through it."""
        counts: list[int] = []
        for node in self.nodes:
            later = () if isinstance(node, Landing) else node.children
            counts.append(isinstance(node, Pick) + max((counts[c] for c in later), default=0))
        return counts[-1]

    def for_racing(self) -> "Turn":
        """The turn less the options that no racer takes: a shorter move for as many tokens.

        Only a whole team on a bare track may be cut so: an ability on top, a hazard or a rival
        that sees the lead can each make a shorter move the better one.
        """
        builder = Builder(racing=True)
        return replace(self, nodes=builder.reached_from(builder.copy(self, builder.add)))

    def from_node(self, node: int) -> "Turn":
        """The rest of the turn, once it has come to this node."""
        return replace(self, nodes=_reached_from(self.nodes, node))

    def played(self, worth: Callable[[Landing], Exact | None], one: Exact) -> dict[Landing, Exact]:
        """The exact chance of each landing when both sides choose well. None bars a landing."""
        values = self._values(worth)
        reach: dict[int, Any] = {len(self.nodes) - 1: one}
        ends = {}
        for index, node in reversed(list(enumerate(self.nodes))):
            if not (chance := reach.pop(index, None)):
                continue
            if isinstance(node, Landing):
                ends[node] = chance
            elif isinstance(node, Pick):
                taken = next(child for child in node.children if values[child] is values[index])
                reach[taken] = reach.get(taken, 0) + chance
            else:
                share = chance / sum(node.weights)
                for child, weight in zip(node.children, node.weights, strict=True):
                    reach[child] = reach.get(child, 0) + share * weight
        return ends

    def _values(self, worth: Callable[[Landing], Any]) -> list[Any]:
        """What each node is worth; None where a barred landing cannot be avoided."""
        values: list[Any] = []
        for node in self.nodes:
            if isinstance(node, Landing):
                values.append(worth(node))
                continue
            free = [value for child in node.children if (value := values[child]) is not None]
            if isinstance(node, Pick) and not node.by:
                values.append(max(free, default=None))
            elif len(free) < len(node.children):
                values.append(None)
            elif isinstance(node, Pick):
                values.append(min(free))
            else:
                values.append(sum(map(mul, free, node.weights)) / sum(node.weights))
        return values


class Builder:
    """Makes the nodes of a turn, from the landings up, and gives each its index."""

    def __init__(self, racing: bool = False) -> None:
        self._racing = racing
        self._nodes: list[Node] = []
        self._index: dict[Node, int] = {}
        self._branches_left = TURN_BRANCHES.value

    def add(self, node: Node) -> int:
        index = self._index.setdefault(node, len(self._nodes))
        if index == len(self._nodes):
            self._nodes.append(node)
            self._branches_left -= 1 if isinstance(node, Landing) else len(node.children)
            if self._branches_left < 0:
                raise TURN_BRANCHES.spent("One turn", "Use fewer or smaller dice.")
        return index

    def roll(self, children: Iterable[int], weights: Iterable[int]) -> int:
        ways: Counter[int] = Counter()
        for child, weight in zip(children, weights, strict=True):
            if weight:
                ways[child] += weight
        if OVERSPENT in ways:
            return OVERSPENT
        if len(ways) == 1:
            return next(iter(ways))
        merged = sorted(self._merged(ways).items())
        common = gcd(*(weight for _, weight in merged))
        return self.add(Roll(tuple(c for c, _ in merged), tuple(w // common for _, w in merged)))

    def noted(self, child: int, note: object) -> int:
        """A roll of one face, so that the chance of passing through it can be read off."""
        return child if child == OVERSPENT else self.add(Roll((child,), (1,), note))

    def pick(self, children: Iterable[int], by: int) -> int:
        """Options that come to the same are all kept, since each has its share of a tie."""
        options = tuple(child for child in children if child != OVERSPENT) or (OVERSPENT,)
        if self._racing:
            options = self._worth_taking(tuple(dict.fromkeys(options)), not by)
        return options[0] if len(set(options)) == 1 else self.add(Pick(options, by))

    def copy(self, turn: Turn, then: Callable[[Landing], int]) -> int:
        """Add a whole turn, carrying on at the node `then(landing)` wherever it would end."""
        new: list[int] = []
        for node in turn.nodes:
            if isinstance(node, Landing):
                new.append(then(node))
            elif isinstance(node, Roll) and node.note:
                new.append(self.noted(new[node.children[0]], node.note))
            elif isinstance(node, Roll):
                new.append(self.roll((new[child] for child in node.children), node.weights))
            else:
                new.append(self.pick((new[child] for child in node.children), node.by))
        return new[-1]

    def reached_from(self, root: int) -> tuple[Node, ...]:
        return _reached_from(self._nodes, root)

    def _merged(self, ways: Counter[int]) -> Counter[int]:
        """Fold in the rolls that follow this one and end the turn, so that two dice become one."""
        last_rolls = {
            child: node
            for child in ways
            if isinstance(node := self._nodes[child], Roll)
            and not node.note
            and all(isinstance(self._nodes[end], Landing) for end in node.children)
        }
        scale = lcm(*(sum(roll.weights) for roll in last_rolls.values()))
        merged = Counter({c: weight * scale for c, weight in ways.items() if c not in last_rolls})
        for child, roll in last_rolls.items():
            share = ways[child] * scale // sum(roll.weights)
            for end, weight in zip(roll.children, roll.weights, strict=True):
                merged[end] += share * weight
        return merged

    def _worth_taking(self, options: tuple[int, ...], mine: bool) -> tuple[int, ...]:
        ends = {o: node for o in options if isinstance(node := self._nodes[o], Landing)}
        best: dict[tuple[int, ...], Landing] = {}
        for end in sorted(ends.values(), reverse=not mine):
            best[end.spent] = end

        def beaten(end: Landing) -> bool:
            rest = (other for other in best.values() if other != end)
            return any(_as_good(other, end) if mine else _as_good(end, other) for other in rest)

        return tuple(o for o in options if o not in ends or not beaten(ends[o]))


def turn_of(die: Die, tail: float = 0.0, exact: bool = True) -> Turn:
    """The turn that only rolls this die, whose outcomes are whole numbers."""
    builder = Builder()
    landings = [builder.add(Landing(int(move))) for move in die.weights]
    nodes = builder.reached_from(builder.roll(landings, die.weights.values()))
    return Turn(nodes, tail=tail + float(die.tail), exact=exact and not die.tail)


def either(turns: Sequence[Turn]) -> Turn:
    """A choice among whole turns. Each landing's last deed is the number of its turn."""
    builder = Builder()
    roots = [
        builder.copy(turn, lambda end, n=number: builder.add(end._replace(deeds=(*end.deeds, n))))  # type: ignore[misc]
        for number, turn in enumerate(turns)
    ]
    tail, exact = max(turn.tail for turn in turns), all(turn.exact for turn in turns)
    return Turn(builder.reached_from(builder.pick(roots, 0)), turns[0].tokens, tail, exact)


def _reached_from(nodes: Sequence[Node], root: int) -> tuple[Node, ...]:
    """The nodes that the root leads to, numbered afresh."""
    wanted = {root}
    for index in range(root, -1, -1):
        if index in wanted and not isinstance(node := nodes[index], Landing):
            wanted.update(node.children)
    new = {old: place for place, old in enumerate(sorted(wanted))}
    return tuple(
        node
        if isinstance(node, Landing)
        else node._replace(children=tuple(new[child] for child in node.children))
        for node in map(nodes.__getitem__, new)
    )


def _as_good(one: Landing, other: Landing) -> bool:
    return one.move >= other.move and all(map(le, one.spent, other.spent))
