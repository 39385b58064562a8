"""What comes of two policies meeting, whatever the kind of game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from oddsmith.errors import OddsmithError
from oddsmith.games.distribution import Distribution
from oddsmith.games.hidden.decisions import Strategies
from oddsmith.games.policies.built_in import BEST, Mix, Policy
from oddsmith.rules.forks import ME, RIVAL, Event, Fork, Player, option_text
from oddsmith.rules.states import Call, Placeholder

Players = Mapping[Player, Policy]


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
class Score:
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
    """`best` is how the choices that the policies left open are made."""

    score: Score
    best: Callable[[Spot], Mix]
    distribution: Callable[[], Distribution | None]
    reply: Callable[[], Strategies] = Strategies


def reviewed(players: Players, contested: bool, *, sampled: bool = False) -> list[str]:
    """Notes on how the policies were read. One that can never be used is refused."""
    readings = [f"{player} {players[player].reading}." for player in Player]
    notes = [" ".join(readings[: 1 + contested])]
    for player, flag in ((ME, "--policy"), (RIVAL, "--rival")):
        policy = players[player]
        if policy.asked or policy is BEST:
            notes += policy.review(flag)
        elif sampled:
            notes.append(f"{player} had no choice to make, so {flag} made no difference.")
        else:
            raise OddsmithError(f"{player} never has a choice to make here, so leave out {flag}.")
    return notes
