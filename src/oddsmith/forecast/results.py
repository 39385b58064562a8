"""What `streaks` and `tune` give back."""

from dataclasses import dataclass, field

from oddsmith.forecast.chain.counts import Chance, CountDistribution
from oddsmith.forecast.question import StreakQuestion
from oddsmith.report.result import Result, Results

NEARLY_ALL = 0.999  # past this chance of a run, only the number of runs tells randomizers apart


@dataclass(frozen=True)
class Lucky:
    """Runs of hits, measured as runs of misses are."""

    longest: int | None
    p_run: Chance
    expected_runs: Chance


@dataclass(frozen=True, kw_only=True)
class Forecast(Result):
    """How one randomizer will feel. A Fraction is exact; a float is within `error` of its size.

    `longest` is None when there is no limit. The fields from `lucky` on are None when they were
    not asked for, do not apply, or would take too long, and in that last case a note says so.
    """

    name: str
    run: int
    draws: int
    players: int
    rate: Chance
    shown_rate: Chance | None
    longest: int | None
    p_run: Chance
    expected_runs: Chance
    population_runs: Chance
    players_affected: Chance
    predictability: Chance
    surprise: float
    state_bits: int
    error: float
    lucky: Lucky | None = None
    shortcut_runs: Chance | None = None
    hits: int | None = None
    longest_run: CountDistribution | None = field(default=None, repr=False)
    wait: CountDistribution | None = field(default=None, repr=False)
    tries: CountDistribution | None = field(default=None, repr=False)
    population: CountDistribution | None = field(default=None, repr=False)
    affected: CountDistribution | None = field(default=None, repr=False)
    sweep: tuple["Forecast", ...] | None = field(default=None, repr=False)
    _question: StreakQuestion = field(repr=False)
    _description: str = field(repr=False)
    _notes: tuple[str, ...] = field(default=(), repr=False)

    @property
    def _possible(self) -> bool:
        """Whether a run can happen at all. A float of 0 is a chance too small to hold."""
        return isinstance(self.p_run, float) or self.p_run > 0

    @property
    def _certain(self) -> bool:
        """A float of 1 may fall short by too little to hold."""
        return not isinstance(self.p_run, float) and self.p_run == 1


@dataclass(frozen=True)
class Forecasts(Results[Forecast]):
    """Forecasts side by side. Those from `tune` have a goal, and the least guessable is first."""

    _goal: str = field(default="", repr=False)
    _notes: tuple[str, ...] = field(default=(), repr=False)
