"""The places where a rule can go more than one way: a roll, or a choice."""

import linecache
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from oddsmith.dice.outcomes import outcome_text
from oddsmith.errors import quoted
from oddsmith.rules.syntax import End, variable_given

_HOME = str(Path(__file__).parent.parent / "_")[:-1]  # every file of ours starts with this
_RULE_FILES: set[str] = set()


def holds_rules(file: str) -> None:
    """Have one of our own files quoted in policies and errors, as a user's file is."""
    _RULE_FILES.add(file)


def is_ours(file: str) -> bool:
    """Whether code in this file is machinery, which a fork or a mistake is never placed in."""
    return file.startswith(_HOME) and file not in _RULE_FILES


class Player(Enum):
    """`ME` wants the result high, and `RIVAL` wants it low."""

    ME = "ME"
    RIVAL = "RIVAL"

    # Enum's own hash is written in Python, and slow.
    __hash__ = object.__hash__

    @property
    def other(self) -> "Player":
        return RIVAL if self is ME else ME

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


ME, RIVAL = Player.ME, Player.RIVAL


class Site(NamedTuple):
    """A line of the user's code."""

    file: str
    line: int

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.line).strip()

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(eq=False, slots=True)
class Fork:
    """A roll, chance, draw or choice. Forks that are alike at one place are usually one object."""

    verb: str  # "roll", "chance", "draw", "choose", or a chooser's own tag such as "spend"
    options: tuple[Any, ...]  # the outcomes, cards or options, a branch each
    site: Site
    hidden_from: frozenset[Player]
    source: Any  # what the rule passed, to tell whether it passes the same again
    answers: Sequence[Any]  # what a branch gives the rule; for a choice, a place among the offered
    by: Any = None  # ME, RIVAL or a player's name, which may be 0; None for luck
    weights: tuple[int, ...] = ()
    tail: Fraction = Fraction(0)  # the chance that an unbounded die shows none of the options
    end: End = (None, None)  # of the call at `site` that led to it
    given_label: str = ""
    total: int = field(init=False)  # of the weights

    def __post_init__(self) -> None:
        self.total = sum(self.weights)

    def offering(self, options: tuple[Any, ...], places: Sequence[int]) -> "Fork":
        """The same choice, among as many other options."""
        return Fork(
            self.verb, options, self.site, self.hidden_from, self.source, places, self.by,
            self.weights, self.tail, self.end, self.given_label,
        )  # fmt: skip

    @property
    def label(self) -> str:
        """What the rule calls its result, such as `first` in `first = roll(d(6))`. May be empty."""
        return self.given_label or variable_given(self.site.file, self.end)

    @property
    def chances(self) -> list[Fraction]:
        """The chance of each branch, given that one of them happens."""
        return [Fraction(weight, self.total) for weight in self.weights]


class Event(NamedTuple):
    """The way that one fork went."""

    fork: Fork
    branch: int

    @property
    def result(self) -> Any:
        return self.fork.options[self.branch]

    def __str__(self) -> str:
        fork, result = self.fork, option_text(self.result)
        if fork.by is not None:
            return f"chose {result}" if fork.by is ME else f"{player_text(fork.by)} chose {result}"
        if fork.verb == "chance":
            return f"chance({quoted(fork.source)}) was {self.result}"
        return f"{'drew' if fork.verb == 'draw' else 'rolled'} {result}"


def option_text(option: object) -> str:
    """An outcome or an option as a sentence shows it."""
    if isinstance(option, Enum):
        return option.name
    if callable(option) and hasattr(option, "__name__"):
        return str(option.__name__)
    return outcome_text(option)


def player_text(player: object) -> str:
    """`Ada`, `player 2` or `the rival`."""
    if player is RIVAL:
        return "the rival"
    return option_text(player) if isinstance(player, str | Enum) else f"player {player}"


def story(events: Iterable[Event], most: int = 12) -> str:
    """`rolled 3, chose push, rolled 1`, with the middle of a long path left out."""
    steps = list(events)
    if len(steps) <= most:
        return ", ".join(map(str, steps))
    half = most // 2
    return f"{story(steps[:half])}, ({len(steps) - 2 * half:,} more), {story(steps[-half:])}"
