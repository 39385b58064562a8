"""The syntax tree: what a text means, with every trace of its dialect gone.

Nodes are named tuples, since a dataclass takes several times as long to define at start-up.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

Value = int | Fraction
Span = tuple[int, int]

SIGNS: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Condition(NamedTuple):
    """A face against a target, which is `highest` or `lowest` until the die is known."""

    sign: str
    target: Value | Literal["highest", "lowest"]

    @property
    def number(self) -> Value:
        assert not isinstance(self.target, str)
        return self.target

    def holds(self, face: Value) -> bool:
        if self.sign == "parity":
            return face % 2 == self.number
        return SIGNS[self.sign](face, self.number)


class Which(NamedTuple):
    """The dice that a modifier acts on: any that meets a condition, or some from one end."""

    conditions: tuple[Condition, ...] = ()
    highest: int = 0
    lowest: int = 0

    def matches(self, face: Value) -> bool:
        return any(condition.holds(face) for condition in self.conditions)

    def places(self, faces: Sequence[Value]) -> list[int]:
        """Which of these dice, as rolled. Of dice that tie, the first is taken."""
        every = range(len(faces))
        if self.conditions:
            return [place for place in every if self.matches(faces[place])]
        ranked = sorted(every, key=faces.__getitem__, reverse=bool(self.highest))
        return sorted(ranked[: self.highest or self.lowest])


class Keep(NamedTuple):
    which: Which
    drop: bool = False


class Reroll(NamedTuple):
    """`most` caps the rerolls of the whole pool. A `lasting` reroll covers later rolls too."""

    which: Which
    once: bool = False
    most: int | None = None
    lasting: bool = False


class Explode(NamedTuple):
    """`most` caps the extra dice of the whole pool."""

    which: Which
    once: bool = False
    most: int | None = None
    compound: bool = False
    penetrate: bool = False


class Clamp(NamedTuple):
    side: Literal["low", "high"]
    bound: Value = 0


class Shift(NamedTuple):
    """A bonus to every die."""

    by: Value


class Counting(NamedTuple):
    """Dice are counted, or count as -1 (`deduct`), or count against the total (`negate`)."""

    which: Which
    kind: Literal["count", "deduct", "negate"]
    of_failures: bool = False


Modifier = Keep | Reroll | Explode | Clamp | Shift | Counting


class Number(NamedTuple):
    value: Value


class ListedDie(NamedTuple):
    """A die that is not numbered from 1 up: each face, with its weight."""

    name: str
    plural: str
    weights: Mapping[Value, int]


class DiceTerm(NamedTuple):
    number: "Node"
    sides: "Node | ListedDie"
    modifiers: tuple[Modifier, ...]
    span: Span

    @property
    def rolled_sides(self) -> "Node | None":
        """The sides, if they must be worked out first, as in `2d(d6)`."""
        return None if isinstance(self.sides, (Number, ListedDie)) else self.sides


class Group(NamedTuple):
    """The totals of its members or, when `pooled`, all of their dice."""

    members: tuple["Node", ...]
    pooled: bool
    modifiers: tuple[Modifier, ...]
    span: Span


class Link(NamedTuple):
    operation: str
    operand: "Node"
    span: Span


class Operations(NamedTuple):
    """Operations from left to right. It is flat, so a long sum is not a deep tree."""

    first: "Node"
    links: tuple[Link, ...]


class Within(NamedTuple):
    """One total that must meet two conditions: `3 <= 2d6 <= 8`."""

    total: "Node"
    conditions: tuple[Condition, Condition]


class Function(NamedTuple):
    """`size` belongs to the function `matches`: the fewest dice that make a set."""

    function: str
    arguments: tuple["Node", ...]
    span: Span
    size: int = 0


Node = Number | DiceTerm | Group | Operations | Within | Function


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case DiceTerm(number, sides):
            return (number,) if isinstance(sides, ListedDie) else (number, sides)
        case Group(members) | Function(_, members):
            return members
        case Operations(first, links):
            return (first, *(link.operand for link in links))
        case Within(total):
            return (total,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all beneath it, in the order of the text."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))


def is_question(node: Node) -> bool:
    """Whether the whole text is a comparison, with 1 for yes and 0 for no."""
    if isinstance(node, Operations):
        return node.links[-1].operation in SIGNS
    return isinstance(node, Within)


def scores(modifiers: tuple[Modifier, ...]) -> list[Counting]:
    return [modifier for modifier in modifiers if isinstance(modifier, Counting)]


def worth(face: Value, scoring: list[Counting]) -> Value:
    """What one kept die adds to the total. A failure outranks a success."""
    value = face
    for score in scoring:
        if score.kind == "count":
            value = int(score.which.matches(face))
        elif score.which.matches(face):
            return -1 if score.kind == "deduct" else -face
    return value


def simplest(value: Value) -> Value:
    return value.numerator if value.denominator == 1 else value
