"""What `audit` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from oddsmith.advice import Doubt
from oddsmith.report.result import Result


@dataclass(frozen=True)
class RateCheck:
    """How often an outcome came in one group of draws, against how often it should have.

    `p_value` allows for every other group that was tested. An error in the rate of less than
    `could_miss` would pass unnoticed more than 1 time in 5.
    """

    topic: str
    where: str
    outcome: str
    draws: int
    designed: float
    seen: float
    p_value: float
    could_miss: float


@dataclass(frozen=True)
class ImpossibleDraw:
    """The first in the file. `allowed` has what could have come, with its chance if known."""

    place: str
    player: str
    draw: int
    result: str
    state: str
    allowed: Mapping[str, float | None]
    players: int  # how many have such a draw


@dataclass(frozen=True, kw_only=True)
class Audit(Result):
    """`findings` are the groups of draws whose rate is off, the surest first.

    `overall` and `states` have every outcome in all draws and in each state, off or not.
    `unvisited` names the states that the log never reaches, or is None if there are too many.
    """

    name: str
    design: str
    verdict: Literal["consistent", "differs", "impossible"]
    draws: int
    players: int
    tested: int
    p_value: float
    alpha: float
    could_miss: float
    impossible: ImpossibleDraw | None
    findings: tuple[RateCheck, ...] = field(repr=False)
    overall: tuple[RateCheck, ...] = field(repr=False)
    states: tuple[RateCheck, ...] = field(repr=False)
    unvisited: tuple[str, ...] | None = field(repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)
