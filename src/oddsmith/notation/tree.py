"""The syntax tree: what a text means, with every trace of its dialect gone.

Nodes are named tuples, since a dataclass takes several times as long to define at start-up.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar, cast, get_args

from oddsmith.notation.modifiers import (
    SIGNS,
    Amount,
    Child,
    Modifier,
    Value,
    Which,
)

Span = tuple[int, int]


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


class Among(NamedTuple):
    """One total that is put to several conditions: `3 <= 2d6 <= 8`, `2d6 in [7, 11]`."""

    total: Child
    which: Which
    span: Span


class FunctionCall(NamedTuple):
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


Node = (
    Number | Word | DiceTerm | Group | Operations | Among | FunctionCall | If | Logic | Name | Let
)

# The functions that look at separate dice. `matches` and `rank` have no spelling of their own.
OF_POOLS = frozenset(
    ["count", "highest", "lowest", "largest_set", "longest_straight", "wins", "matches", "rank"]
)
_NODES = frozenset(get_args(Node))

Part = TypeVar("Part")


def amount_of(node: Node) -> Amount:
    return node.value if isinstance(node, Number) else node


def rolled_amounts(part: object) -> list[Node]:
    """The amounts still to be rolled in some modifiers or conditions, in order."""
    if not isinstance(part, tuple):
        return []
    if type(part) in _NODES:
        return [cast("Node", part)]
    found: list[Node] = []
    for inner in part:
        if inner and isinstance(inner, tuple):
            found += rolled_amounts(inner)
    return found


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
        case FunctionCall(_, arguments, which=which):
            return (*arguments, *rolled_amounts(which))
        case Among(total, which):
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
        case FunctionCall(function):
            return function == "not"
    return isinstance(node, Among | Logic)


_NO_AND_YES = Number(0), Number(1)


def simplest(value: Value) -> Value:
    return value.numerator if value.denominator == 1 else value
