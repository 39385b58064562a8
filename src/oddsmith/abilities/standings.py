"""What `race` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from oddsmith.report.result import Result, Results

if TYPE_CHECKING:
    from oddsmith.report.model import Report


class Setting(NamedTuple):
    """What a report must say about the game that was raced."""

    track: int
    base_name: str
    bluffers: tuple[str, ...]
    retreats: bool
    notes: tuple[str, ...]


class Stance(NamedTuple):
    """How a team plays one turn, at some distance from the finish and from its rival."""

    team: str
    to_go: int
    rival_to_go: int
    mean: float
    spread: float
    p_nothing: float


@dataclass(frozen=True)
class Racer(Result):
    """`win` is the chance of winning from this `seat`, counted from 1, to within `error`.

    `win_first` and `win_last` are the chance had this team gone first, or last.
    """

    name: str
    seat: int
    win: float
    error: float
    win_first: float
    win_last: float
    _setting: Setting = field(kw_only=True, repr=False)

    @property
    def seat_advantage(self) -> float:
        return self.win_first - self.win_last

    def _report(self) -> "Report":
        from oddsmith.abilities.report.races import racer_report

        return racer_report(self)


@dataclass(frozen=True)
class Race(Results[Racer]):
    """`length` is the chance that the race is won in each round, and `rounds` is its mean."""

    rounds: float
    length: Mapping[int, float] = field(repr=False)
    _stances: tuple[Stance, ...] = field(default=(), repr=False)

    def _report(self) -> "Report":
        from oddsmith.abilities.report.races import race_report

        return race_report(self)


@dataclass(frozen=True)
class Standing(Result):
    """`against` is the chance of beating each rival, averaged over seats; `win` is its mean."""

    name: str
    win: float
    error: float
    seat_advantage: float
    against: Mapping[str, float]
    _setting: Setting = field(kw_only=True, repr=False)

    def _report(self) -> "Report":
        return Matrix((self,))._report()


@dataclass(frozen=True)
class Matrix(Results[Standing]):
    """Every team against every other. `unsolved` has the reason for each race that is missing."""

    unsolved: Mapping[str, str] = field(default_factory=dict)

    def _report(self) -> "Report":
        from oddsmith.abilities.report.races import matrix_report

        return matrix_report(self)
