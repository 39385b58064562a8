"""What a text can do to its dice, and the conditions that pick them out."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

Value = int | Fraction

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
        return bool(self.conditions) + bool(self.highest) + bool(self.lowest) > 1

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


def settled(amount: object) -> Value:
    assert type(amount) is int or isinstance(amount, Fraction)
    return amount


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
