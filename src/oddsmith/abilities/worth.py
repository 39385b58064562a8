"""What `balance` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import TYPE_CHECKING, Literal, NamedTuple

from oddsmith.dice import Die
from oddsmith.report.result import Result, Results

if TYPE_CHECKING:
    from oddsmith.report.model import Report

Amount = Fraction | float


class Terms(NamedTuple):
    """What every figure is measured against. A move of `big` or more is a big one."""

    track: int
    base: Die
    base_name: str
    big: int


@dataclass(frozen=True)
class TokenTurn:
    """A turn in which a token is spent. `max` is the furthest that any way of playing it goes."""

    mean: float
    p_nothing: float
    max: int
    distribution: Die
    per_race: float


@dataclass(frozen=True)
class Worth(Result):
    """One ability or team. `turns` is within `error` of the truth.

    Without tokens, the figures of a turn are those of playing for the longest average move. With
    tokens they are averaged over the turns of a race played to finish soonest, and are floats.
    """

    name: str
    mean: Amount
    variance: Amount
    like_bonus: Amount
    turns: Amount
    error: float
    p_nothing: Amount
    p_big: Amount
    distribution: Die = field(repr=False)
    tail: float = 0.0
    tokens: int = 0
    token_turn: TokenTurn | None = None
    policy: tuple[str, ...] = ()
    synergy: Amount | None = None
    setting: object = None
    flags: tuple[str, ...] = ()
    _team: tuple[str, ...] = field(kw_only=True, repr=False)
    _terms: Terms = field(kw_only=True, repr=False)
    # The members that bluff, and whether each is dull.
    _bluffs: tuple[tuple[str, bool], ...] = field(kw_only=True, repr=False)
    # For each move, the best chance of going at least that far, however it is played.
    _reach: tuple[tuple[int, float], ...] = field(kw_only=True, repr=False)

    @property
    def spread(self) -> float:
        """The standard deviation of a move."""
        return sqrt(self.variance)

    def _report(self) -> "Report":
        return Balance((self,))._report()


class Target(NamedTuple):
    mean: Amount
    words: str


@dataclass(frozen=True)
class Balance(Results[Worth]):
    """Abilities in the cast's order, teams from the fastest down, or the settings of a sweep.

    `unsolved` has the reason for each team or setting that is missing. `nearest` has, for each
    ability swept, the setting closest to the target. `failures` says who is outside the band.
    """

    unsolved: Mapping[str, str] = field(default_factory=dict)
    findings: tuple[str, ...] = ()
    nearest: tuple[Worth, ...] = ()
    failures: tuple[str, ...] = ()
    _view: Literal["cast", "teams", "sweep"] = field(default="cast", repr=False)
    _subject: str = field(default="", repr=False)  # the partner, or the parameter swept
    _target: Target | None = field(default=None, repr=False)
    _bands: tuple[str, ...] = field(default=(), repr=False)
    _readings: Mapping[str, str] = field(default_factory=dict, repr=False)
    _notes: tuple[str, ...] = field(default=(), repr=False)

    def _report(self) -> "Report":
        from oddsmith.abilities.report.balance import report

        return report(self)
