"""What comes of two policies meeting, whatever the kind of game."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from oddsmith.games.distribution import Distribution
from oddsmith.games.figure_solution import FigureSolution
from oddsmith.games.policies.built_in import Mix
from oddsmith.games.worths import Values
from oddsmith.rules.forks import Event, Fork, Player, option_text
from oddsmith.rules.states import Call, Placeholder

if TYPE_CHECKING:
    from oddsmith.games.hidden.decisions import Strategies


class Spot(NamedTuple):
    """A place in a game that is being played.

    `swapped` says that the rival is the ME of this call. `path` is the branches taken within the
    call, as the solver saw them: a policy's choice counts only among the options that it mixes.
    """

    call: Call
    swapped: bool
    path: tuple[int, ...]
    events: Sequence[Event]
    fork: Fork


@dataclass(frozen=True)
class MeetingScore:
    """The figures of a meeting, which can be kept when the solved game is let go."""

    value: Fraction | float
    error: float
    tail: float
    paths: int  # how much work it took
    rival_forks: Sequence[Fork]
    swaps: bool = False  # whether the players take turns at being ME

    @property
    def contested(self) -> bool:
        return bool(self.rival_forks)

    @property
    def rival_options(self) -> list[str]:
        """The options that could be named as a fixed reply."""
        options = (option for fork in self.rival_forks for option in fork.options)
        return [*dict.fromkeys(option_text(o) for o in options if type(o) is not Placeholder)]


class Meeting(NamedTuple):
    """`best` is how the choices that the policies left open are made.

    A game with nothing hidden has `values`, and one with several figures has `figures` as well.
    One with secrets has a `distribution` and a `reply` instead.
    """

    score: MeetingScore
    best: Callable[[Spot], Mix]
    values: Values | None = None
    figures: FigureSolution | None = None
    distribution: Callable[[], Distribution] | None = None
    reply: "Callable[[], Strategies] | None" = None


def chooser(fork: Fork, swapped: bool) -> Hashable:
    """Who really makes a choice. Named players are never swapped."""
    who: Hashable = fork.by.other if swapped and isinstance(fork.by, Player) else fork.by
    return who
