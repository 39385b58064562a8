"""The syntax tree: what a text means, with every trace of its dialect gone.

Nodes are named tuples, since a dataclass takes several times as long to define at start-up.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, cast, get_args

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


MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

# A node inside a node. To spell out its type would make these tuples recursive, and checking such
# types takes mypy exponential time.
Child: TypeAlias = Any
# A number in a condition or a modifier. A node stands there until it has been rolled.
Amount: TypeAlias = Value | Child


class Condition(NamedTuple):
    """A face against a target, which is `highest` or `lowest` until the die is known.

    The sign `..` is a range, from the target `upto` another.
    """

    sign: str
    target: Amount | Literal["highest", "lowest"]
    upto: Amount = 0

    @property
    def number(self) -> Value:
        return settled(self.target)

    def holds(self, face: Value) -> bool:
        if self.sign == "parity":
            return face % 2 == self.number
        if self.sign == "..":
            return self.number <= face <= settled(self.upto)
        return SIGNS[self.sign](face, self.number)


class Which(NamedTuple):
    """Some dice: those that meet any condition (or `all_of` them), and so many from each end."""

    conditions: tuple[Condition, ...] = ()
    highest: Amount = 0
    lowest: Amount = 0
    all_of: bool = False

    @property
    def ends(self) -> tuple[int, int]:
        return int(settled(self.highest)), int(settled(self.lowest))

    @property
    def is_mixed(self) -> bool:
        """Whether it picks in several ways at once, as Avrae's `kh1kl1` does."""
        return sum(map(bool, self[:3])) > 1

    def matches(self, face: Value) -> bool:
        return (all if self.all_of else any)(c.holds(face) for c in self.conditions)

    def places(self, faces: Sequence[Value]) -> list[int]:
        """Which of these dice, as rolled. Of dice that tie, the first is taken."""
        every, (highest, lowest) = range(len(faces)), self.ends
        low = sorted(every, key=faces.__getitem__)[:lowest]
        high = sorted(every, key=lambda place: (-faces[place], place in low))[:highest]
        return sorted({*low, *high, *(place for place in every if self.matches(faces[place]))})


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
    bound: Amount = 0


class Shift(NamedTuple):
    """A bonus to every die."""

    by: Value


class Unique(NamedTuple):
    """A die that matches an earlier one is rolled again."""

    which: Which = Which()


class Counting(NamedTuple):
    """Dice count as 1, as -1 (`deduct`), against the total (`negate`), or as the number `to`."""

    which: Which
    kind: Literal["count", "deduct", "negate", "set"]
    of_failures: bool = False
    to: Amount = 0


Modifier = Keep | Reroll | Explode | Clamp | Shift | Unique | Counting


class Number(NamedTuple):
    value: Value


class Word(NamedTuple):
    """A result in words: `"miss"`."""

    text: str


class ListedDie(NamedTuple):
    """A die that is not numbered from 1 up: each face, with its weight."""

    name: str
    plural: str
    weights: Mapping[Value, int]


class DiceTerm(NamedTuple):
    number: Child
    sides: Child
    modifiers: tuple[Modifier, ...]
    span: Span

    @property
    def rolled_sides(self) -> "Node | None":
        """The sides, if they must be worked out first, as in `2d(d6)`."""
        return None if isinstance(self.sides, (Number, ListedDie)) else self.sides


class Group(NamedTuple):
    """The totals of its members or, when `pooled`, all of their dice.

    With `times`, its one member is rolled so many times over.
    """

    members: tuple[Child, ...]
    pooled: bool
    modifiers: tuple[Modifier, ...]
    span: Span
    times: Child = None


class Link(NamedTuple):
    operation: str
    operand: Child
    span: Span


class Operations(NamedTuple):
    """Operations from left to right. It is flat, so a long sum is not a deep tree."""

    first: Child
    links: tuple[Link, ...]


class Within(NamedTuple):
    """One total that is put to several conditions: `3 <= 2d6 <= 8`, `2d6 in [7, 11]`."""

    total: Child
    which: Which
    span: Span


class Function(NamedTuple):
    """`which` holds the condition of `count`, and the number of dice of `highest` and `lowest`.

    `size` is the fewest dice that make a set for `matches`, and the place from the top for `rank`.
    """

    function: str
    arguments: tuple[Child, ...]
    span: Span
    size: int = 0
    which: Which = Which()


class If(NamedTuple):
    condition: Child
    then: Child
    otherwise: Child
    span: Span


class Logic(NamedTuple):
    """Questions joined by `and`, or by `or`."""

    operation: str
    operands: tuple[Child, ...]
    span: Span


class Name(NamedTuple):
    """A use of the roll whose definition starts at `place` in the text."""

    name: str
    place: int
    is_question: bool
    is_pool: bool


class Definition(NamedTuple):
    """`pool` is the value as separate dice, if it is nothing but dice added together."""

    name: Name
    value: Child
    pool: "Node | None"


class Let(NamedTuple):
    """Rolls that are made once, and what is worked out from them."""

    definitions: tuple[Definition, ...]
    body: Child


Node = Number | Word | DiceTerm | Group | Operations | Within | Function | If | Logic | Name | Let

# The functions that look at separate dice. `matches` and `rank` have no spelling of their own.
OF_POOLS = frozenset(
    ["count", "highest", "lowest", "largest_set", "longest_straight", "wins", "matches", "rank"]
)
_NODES = frozenset(get_args(Node))

Part = TypeVar("Part")


def settled(amount: object) -> Value:
    assert type(amount) is int or isinstance(amount, Fraction)
    return amount


def amount_of(node: Node) -> Amount:
    return node.value if isinstance(node, Number) else node


def rolled_amounts(part: object) -> list[Node]:
    """The amounts still to be rolled in some modifiers or conditions, in order."""
    if not isinstance(part, tuple):
        return []
    if type(part) in _NODES:
        return [cast("Node", part)]
    return [node for inner in part if isinstance(inner, tuple) for node in rolled_amounts(inner)]


def with_amounts(part: Part, values: Iterator[Value]) -> Part:
    """The same modifiers or conditions, with a value in place of each of `rolled_amounts`."""
    if not isinstance(part, tuple):
        return part
    if type(part) in _NODES:
        return cast("Part", next(values))
    make = getattr(type(part), "_make", tuple)
    return cast("Part", make([with_amounts(inner, values) for inner in part]))


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case DiceTerm(number, sides, modifiers):
            own = (number,) if isinstance(sides, ListedDie) else (number, sides)
            return (*own, *rolled_amounts(modifiers))
        case Operations(first, links):
            return (first, *(link.operand for link in links))
        case Group(members, _, modifiers, _, times):
            return (*filter(None, [times]), *members, *rolled_amounts(modifiers))
        case Function(_, arguments, which=which):
            return (*arguments, *rolled_amounts(which))
        case Within(total, which):
            return (total, *rolled_amounts(which))
        case If(condition, then, otherwise):
            return condition, then, otherwise
        case Logic(_, operands):
            return operands
        case Let(definitions, body):
            return (*(definition.value for definition in definitions), body)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all beneath it, in the order of the text."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))


def has_dice(node: Node) -> bool:
    """Whether dice are written here. Those of a name are written elsewhere."""
    return any(isinstance(part, DiceTerm) for part in walk(node))


def words_of(node: Node) -> tuple[str, ...]:
    """The words that it can give, in the order written."""
    values = {
        definition.name.place: definition.value
        for part in walk(node)
        if isinstance(part, Let)
        for definition in part.definitions
    }
    found: dict[str, None] = {}
    waiting = [node]
    while waiting:
        match waiting.pop():
            case Word(text):
                found[text] = None
            case If(_, then, otherwise):
                waiting += [otherwise, then]
            case Let(_, body):
                waiting.append(body)
            case Name(_, place) if place in values:
                waiting.append(values.pop(place))
    return tuple(found)


def is_question(node: Node) -> bool:
    """Whether it is a yes-or-no question, with 1 for yes and 0 for no."""
    match node:
        case Operations(_, links):
            return links[-1].operation in SIGNS
        case Let(_, body):
            return is_question(body)
        case Name():
            return node.is_question
        case If(_, then, otherwise):
            asked = [branch for branch in (then, otherwise) if branch not in _NO_AND_YES]
            return bool(asked) and all(map(is_question, asked))
        case Function(function):
            return function == "not"
    return isinstance(node, Within | Logic)


_NO_AND_YES = Number(0), Number(1)


def scores(modifiers: tuple[Modifier, ...]) -> list[Counting]:
    return [modifier for modifier in modifiers if isinstance(modifier, Counting)]


def worth(face: Value, scoring: list[Counting]) -> Value:
    """What one kept die adds to the total. A failure outranks a success."""
    value = face
    for score in scoring:
        if score.kind == "count":
            value = int(score.which.matches(face))
        elif score.kind == "set":
            value = settled(score.to) if score.which.matches(face) else value
        elif score.which.matches(face):
            return -1 if score.kind == "deduct" else -face
    return value


def simplest(value: Value) -> Value:
    return value.numerator if value.denominator == 1 else value
