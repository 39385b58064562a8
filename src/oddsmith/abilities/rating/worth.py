"""What `balance` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, sqrt
from typing import Any, Literal, NamedTuple

from oddsmith.abilities.model.board import Track
from oddsmith.abilities.racing.standings import Checked, ChoiceMade
from oddsmith.dice import Die
from oddsmith.inputs.sweeps import SweepGrid
from oddsmith.report.result import Result, Results

Amount = Fraction | float


class BalanceTerms(NamedTuple):
    """What every figure is measured against. A move of `big` or more is a big one."""

    track: Track
    base: Die
    base_name: str
    big: int
    rivals: int = 1  # the plain racers against whom wins are counted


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

    One that is rated `by_wins` depends on the board or the rivals. Its figures are averaged over
    races against plain rivals, of which it takes the share `win`, and `like_bonus` is the flat
    bonus that would win as often. If it has no turns of its own, `turns` are that bonus's.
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
    settings: Mapping[str, Any] = field(default_factory=dict)
    percentiles: Mapping[str, Any] = field(default_factory=dict)
    by_wins: bool = False
    win: float | None = None
    win_error: float = 0.0
    win_against_target: float | None = None
    team: tuple[str, ...] = field(kw_only=True, repr=False)
    terms: BalanceTerms = field(kw_only=True, repr=False)
    # The members that bluff, and whether each is dull.
    bluffs: tuple[tuple[str, bool], ...] = field(default=(), repr=False)
    # For each move, the best chance of going at least that far, however it is played.
    reach: tuple[tuple[int, float], ...] = field(default=(), repr=False)
    # When explained: one turn solved as a rule, or the choices that it makes in races.
    working: Result | tuple[ChoiceMade, ...] | None = field(default=None, repr=False)

    @property
    def spread(self) -> float:
        """The standard deviation of a move."""
        return sqrt(self.variance)

    @property
    def strength(self) -> Amount:
        """The average move of the flat bonus that it is like."""
        return self.terms.base.mean + self.like_bonus if self.by_wins else self.mean

    @property
    def rank(self) -> float:
        """Less is stronger."""
        return round(float(self.turns) if self.win is None else -self.win, 9)


class Target(NamedTuple):
    """`team` is the one to match, if the target is not a number."""

    mean: Amount
    words: str
    team: tuple[str, ...] = ()


@dataclass(frozen=True)
class Balance(Results[Worth], Checked):
    """Abilities in the cast's order, teams from the strongest down, or the settings of a sweep.

    `unsolved` has the reason for each team or setting that is missing. `nearest` has, for each
    ability swept, the setting closest to the `target`. `readings` say how a sheet's rows were read.
    """

    unsolved: Mapping[str, str] = field(default_factory=dict)
    findings: tuple[str, ...] = ()
    nearest: tuple[Worth, ...] = ()
    view: Literal["cast", "teams", "sweep"] = field(default="cast", repr=False)
    partner: str = field(default="", repr=False)
    grid: SweepGrid = field(default_factory=lambda: SweepGrid({}), repr=False)
    target: Target | None = field(default=None, repr=False)
    readings: Mapping[str, str] = field(default_factory=dict, repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)


def usual_big(base: Die) -> int:
    """The least move that counts as big, unless another is asked for."""
    return max(1, ceil(2 * base.mean))
