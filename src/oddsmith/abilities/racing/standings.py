"""What `race` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from oddsmith.abilities.model.board import Track
from oddsmith.inputs.checks import Check
from oddsmith.inputs.sweeps import SweepGrid
from oddsmith.report.result import Result, Results


class RaceTerms(NamedTuple):
    """What a report must say about the game that was raced.

    `races` is how many were sampled, or 0, and `too_large` names the limit if that was not asked.
    """

    track: Track
    base_name: str
    plays: tuple[tuple[str, str], ...]  # each team, and how it plays
    bluffers: tuple[str, ...] = ()
    retreats: bool = False
    notes: tuple[str, ...] = ()
    races: int = 0
    seed: int = 0
    too_large: str = ""


class Stance(NamedTuple):
    """How a team plays one turn, at some distance from the finish and from its rival."""

    team: str
    to_go: int
    rival_to_go: int
    mean: float
    spread: float
    p_nothing: float


class ChoiceMade(NamedTuple):
    """One choice of an ability, as it was made in many races, `per_race` times in each.

    `spaces` has, for each option, the mover's spaces on which it was the usual one.
    """

    team: str
    ability: str
    after: str
    per_race: float
    shares: dict[str, float]
    spaces: dict[str, list[int]]


@dataclass(frozen=True)
class Racer(Result):
    """`win` is the chance of winning from this `seat`, counted from 1, to within `error`.

    `by_seat` is its chance from each seat, with the teams in the same order round the table.
    """

    name: str
    seat: int
    win: float
    error: float
    by_seat: tuple[float, ...]
    play: str
    terms: RaceTerms = field(repr=False)

    @property
    def win_first(self) -> float:
        return self.by_seat[0]

    @property
    def win_last(self) -> float:
        return self.by_seat[-1]

    @property
    def seat_advantage(self) -> float:
        return self.win_first - self.win_last


@dataclass(frozen=True, kw_only=True)
class Checked:
    """`failures` says who is outside the band of any of the `checks`."""

    checks: tuple[Check, ...] = field(default=(), repr=False)
    failures: tuple[str, ...] = ()


@dataclass(frozen=True)
class Race(Results[Racer], Checked):
    """`length` is the chance that the race is won in each round, and `rounds` is its mean.

    `leader_loses` is the chance that the first team to reach halfway does not win. These come from
    `length_races` sampled races, if that is not 0.
    """

    rounds: float
    length: Mapping[int, float] = field(repr=False)
    leader_loses: float | None = None
    percentiles: Mapping[str, int | None] = field(default_factory=dict)
    length_races: int = field(default=0, repr=False)
    stances: tuple[Stance, ...] = field(default=(), repr=False)
    choices: tuple[ChoiceMade, ...] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Standing(Result):
    """`against` is the chance of beating each rival, averaged over seats; `win` is its mean."""

    name: str
    win: float
    error: float
    seat_advantage: float
    against: Mapping[str, float]
    terms: RaceTerms = field(repr=False)


@dataclass(frozen=True)
class Matrix(Results[Standing], Checked):
    """Every team against every other. `unsolved` has the reason for each race that is missing."""

    unsolved: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CastSetting(Result):
    """One combination of `settings`, and each team's `wins` under it, to within `error`.

    `changed` has the value as written of each parameter that differs. `gap` is the furthest that
    any team is from an even share, and `outside` names those who miss the target, if there is one.
    """

    name: str
    settings: Mapping[str, Any]
    changed: Mapping[str, Any]
    wins: Mapping[str, float]
    gap: float
    error: float
    outside: tuple[str, ...]
    terms: RaceTerms = field(repr=False)

    @property
    def changes(self) -> int:
        return len(self.changed)

    @property
    def win(self) -> float:
        """The first team's."""
        return next(iter(self.wins.values()))


@dataclass(frozen=True)
class Fit(Results[CastSetting], Checked):
    """With a `target`, the best settings, the best first. Without, every setting in order.

    `weighed` combinations of the `grid` took `races` races. `written` is the cast as it stands.
    """

    grid: SweepGrid = field(repr=False)
    target: Check | None = None
    written: CastSetting | None = field(default=None, repr=False)
    in_pairs: bool = True
    weighed: int = 0
    races: int = 0
    unsolved: Mapping[str, str] = field(default_factory=dict)
