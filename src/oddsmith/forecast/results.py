"""What `streaks` and `tune` give back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from oddsmith.advice import Doubt
from oddsmith.forecast.chain.counts import Chance, CountDistribution
from oddsmith.forecast.damage import DeckTotal
from oddsmith.forecast.question import StreakQuestion
from oddsmith.inputs.sweeps import SweepGrid
from oddsmith.report.result import Result, Results

HONEST = 1e-4  # a true rate is this near to the one shown, since a draw's rate is rounded


@dataclass(frozen=True)
class TryCost:
    """The tries times the price. A figure is None where the tries' is."""

    price: Fraction
    mean: Chance | None
    percentiles: Mapping[float, Fraction | None]

    @classmethod
    def of(cls, tries: CountDistribution, price: Fraction) -> "TryCost":
        costs = {share: None if n is None else price * n for share, n in tries.percentiles.items()}
        return cls(price, None if tries.mean is None else price * tries.mean, costs)


@dataclass(frozen=True)
class Lucky:
    """Runs of hits, measured as runs of misses are."""

    longest: int | None
    p_run: Chance
    expected_runs: Chance


@dataclass(frozen=True)
class InputRate:
    """The true rate of the draws that are given these inputs, and the chance that they show."""

    values: Mapping[str, Any]
    share: Fraction
    shown: Fraction | None
    rate: Chance


@dataclass(frozen=True, kw_only=True)
class Forecast(Result):
    """How one randomizer will feel. A Fraction is exact; a float is within `error` of its size.

    `longest` is None when there is no limit. The other fields are None when they were not asked
    for, do not apply, or would take too long, and in that last case a note says so. `runs_met` is
    the distribution of the runs in all, even for one player, which the shortcut is drawn against.
    """

    name: str
    run: int | None
    draws: int
    players: int
    rate: Chance
    shown_rate: Chance | None
    longest: int | None
    p_run: Chance | None = None
    expected_runs: Chance | None = None
    population_runs: Chance | None = None
    players_affected: Chance | None = None
    predictability: Chance
    surprise: float
    state_bits: int
    error: float
    lucky: Lucky | None = None
    shortcut_runs: Chance | None = None
    hits: int | None = None
    p_in_time: Chance | None = None
    unluckiest: int | None = None
    longest_run: CountDistribution | None = field(default=None, repr=False)
    wait: CountDistribution | None = field(default=None, repr=False)
    tries: CountDistribution | None = field(default=None, repr=False)
    population: CountDistribution | None = field(default=None, repr=False)
    affected: CountDistribution | None = field(default=None, repr=False)
    sweep: tuple["Forecast", ...] | None = field(default=None, repr=False)
    cost: TryCost | None = field(default=None, repr=False)
    inputs: tuple[InputRate, ...] | None = field(default=None, repr=False)
    damage: DeckTotal | None = field(default=None, repr=False)
    card_total: DeckTotal | None = field(default=None, repr=False)
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)
    question: StreakQuestion = field(repr=False)
    description: str = field(repr=False)
    runs_met: CountDistribution | None = field(default=None, repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Forecasts(Results[Forecast]):
    """Forecasts side by side. Those from `tune` have a `goal`, and the least guessable is first.

    In a `grid` of settings, each of the `swept` randomizers has a forecast for every combination.
    """

    goal: str = field(default="", repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    grid: SweepGrid = field(default_factory=lambda: SweepGrid({}), repr=False, hash=False)
    swept: tuple[str, ...] = field(default=(), repr=False)
