"""AnyDice's three kinds of value: a number, a sequence of numbers, and a handful of equal dice."""

from collections import Counter
from collections.abc import Iterator
from math import comb
from typing import TypeAlias

from oddsmith.dice.cost import afford
from oddsmith.dice.distribution import sums
from oddsmith.dice.distribution.ways import Ways, constant
from oddsmith.errors import OddsmithError
from oddsmith.limits import DIGITS, SEQUENCE_LENGTH

Numbers: TypeAlias = tuple[int, ...]

TOO_LARGE: int = 10**DIGITS.default
_SHORT = 32  # work on a sequence no longer than this is covered by its statement's own steps


class Handful:
    """`number` dice that are all `die`. `sides` is kept where the program said it, as in 3d6.

    Two handfuls are equal only if they are one object, which makes them quick to look up.
    """

    __slots__ = ("_total", "die", "number", "sides")

    def __init__(self, die: Ways, number: int = 1, sides: int | None = None) -> None:
        if die.weights and max(-die.first, die.last) * number >= TOO_LARGE:
            raise too_large()
        self.die = die
        self.number = number
        self.sides = sides
        self._total = die if number == 1 or not die.weights else None

    @property
    def total(self) -> Ways:
        if self._total is None:
            self._total = sums.repeat(self.die, self.number)
        return self._total

    @property
    def kinds_of_roll(self) -> int:
        """How many rolls differ once they are sorted."""
        faces = len(self.die.weights)
        afford("Listing these rolls", steps=min(faces, self.number) ** 2 // 100)
        return comb(faces + self.number - 1, self.number) if faces else 0

    def rolls(self, lowest_first: bool) -> Iterator[tuple[Numbers, int]]:
        """Each sorted roll, with its weight: n! times the product of w^k / k! over its faces."""
        check_length(self.number)
        faces = sorted(self.die.weights.items(), reverse=not lowest_first and self.number > 1)

        waiting: list[tuple[Numbers, int, int]] = [((), 1, 0)]  # the first dice, and the next face
        last = len(faces) - 1
        while waiting:
            roll, ways, at = waiting.pop()
            (face, weight), left = faces[at], self.number - len(roll)
            yield roll + (face,) * left, ways * weight**left
            if at < last:
                waiting.append((roll, ways, at + 1))
                for same in range(1, left):
                    more = comb(left, same) * weight**same
                    waiting.append((roll + (face,) * same, ways * more, at + 1))


Value: TypeAlias = int | Numbers | Handful

EMPTY = Handful(Ways({}, 1), 0)


def as_number(value: Value, what: str = "This") -> int:
    """A sequence counts as its sum."""
    if isinstance(value, int):
        return value
    if isinstance(value, Handful):
        raise OddsmithError(
            f"{what} must be a number, but it is dice, which are all their results at once. Pass"
            " the dice to a function whose parameter is marked :n, and it runs for each result."
        )
    total = sum(read(value))
    if not -TOO_LARGE < total < TOO_LARGE:
        raise too_large()
    return total


def as_sequence(value: Value) -> Numbers:
    """Dice give each total that they can roll, once."""
    if isinstance(value, int):
        return (value,)
    return value if isinstance(value, tuple) else read(tuple(value.total.weights))


def as_total(value: Value) -> Ways:
    return value.total if isinstance(value, Handful) else constant(as_number(value))


def as_faces(value: Value) -> Ways:
    """The die that `output` shows: each number of a sequence is a face."""
    if not isinstance(value, tuple):
        return as_total(value)
    afford("Making this die", steps=4 * len(value))
    return Ways(dict(sorted(Counter(value).items())), len(value) or 1)


def as_text(value: Value) -> str:
    """What `[NAME]` becomes in an output's name."""
    if isinstance(value, int):
        return str(value)
    if isinstance(value, tuple):
        return "{?}" if value else "{}"
    if not value.die.weights:
        return "d{}"
    number = "" if value.number == 1 else value.number
    return f"{number}d{'{?}' if value.sides is None else value.sides}"


def read(sequence: Numbers) -> Numbers:
    """The sequence, once the work of going through it is paid for."""
    if len(sequence) > _SHORT:
        afford("Going through this sequence", steps=len(sequence), advice="Try a shorter one.")
    return sequence


def check_length(length: int) -> None:
    if length > _SHORT:
        SEQUENCE_LENGTH.check(length, "This sequence")
        afford("Making this sequence", steps=8 * length, advice="Try a shorter one.")


def too_large() -> OddsmithError:
    return OddsmithError(f"This gives a number of over {DIGITS.value} digits. Use smaller numbers.")
