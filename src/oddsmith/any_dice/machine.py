"""The state of a running program: its variables, settings, budget and doubts."""

from collections.abc import Callable, Hashable
from fractions import Fraction

from oddsmith.advice import Doubt
from oddsmith.any_dice.tokens import Token
from oddsmith.any_dice.values import Handful, Value
from oddsmith.limits import PROGRAM_STEPS

_REMEMBERED_WORDS = 4_000_000  # of memory; past this, what was remembered is forgotten
_LESS = "Try fewer dice, or pass a total (:n) where a function takes every roll (:s)."


class ProgramMachine:
    """One run of a program.

    Scope is dynamic, so there is one table of `variables`: a call saves those that it will change,
    and puts them back. A variable with no value is None. Numerals are there too, by their digits.
    """

    def __init__(self, earlier: "ProgramMachine | None" = None) -> None:
        """The runs of a sweep share their budget and their doubts."""
        self.variables: dict[str, Value | None] = {}
        self.lowest_first = False
        self.explode_depth = 2
        self.deepest = 10
        self.depth = 0
        self.reached = 0  # the greatest depth since the innermost call began
        self.heights: dict[Hashable, int] = {}  # how much depth each remembered call needs
        self._known: dict[Hashable, Value] = {}
        self.at: Token | None = None  # the call or operator that is being worked out
        self.rounded: bool = earlier.rounded if earlier else False
        self.steps_left: int = earlier.steps_left if earlier else PROGRAM_STEPS.value
        self._doubts: dict[str, tuple[Fraction, Token | None, str]] = (
            earlier._doubts if earlier else {}
        )
        self._words = 0

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            needed = PROGRAM_STEPS.value - self.steps_left
            if steps > PROGRAM_STEPS.value:
                PROGRAM_STEPS.check(needed, "This program", _LESS)
            raise PROGRAM_STEPS.spent("This program", _LESS)

    def once(self, work: Callable[..., Value], *given: Value | str) -> Value:
        """`work(*given)`, which is not done again for the same values."""
        key = (work, *given)
        found = self.recall(key)
        return self.remember(key, work(*given)) if found is None else found

    def recall(self, key: tuple[Hashable, ...]) -> Value | None:
        for part in key:
            if type(part) is tuple:
                self.spend(len(part) // 4)  # to hash it
        return self._known.get(key)

    def remember(self, key: tuple[Hashable, ...], value: Value) -> Value:
        words = 20
        for part in (*key, value):
            if isinstance(part, Handful):
                die, dice = part.die, part.number
                words += 50 + len(die.weights) * dice * (12 + die.bits * dice // 64)
            elif isinstance(part, tuple):
                words += len(part)
        self.spend(40)
        self._words += words
        if self._words > _REMEMBERED_WORDS:
            self.forget()
        self._known[key] = value
        return value

    def forget(self) -> None:
        """For when a setting or a function changes, and with it what a call would give."""
        self._known.clear()
        self.heights.clear()
        self._words = 0

    def doubt(self, topic: str, words: str, size: Fraction = Fraction(1)) -> None:
        """Of the doubts on one topic, the first of the largest is kept."""
        if topic not in self._doubts or size > self._doubts[topic][0]:
            self._doubts[topic] = size, self.at, words

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(
            Doubt(f"Line {at.line}: {words}" if at else words)
            for _, at, words in self._doubts.values()
        )
