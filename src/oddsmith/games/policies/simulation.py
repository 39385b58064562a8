"""A game's value estimated by playing it, with a 95% interval.

Results that are all 0 or 1 get Wilson's score interval, which stays honest near the ends.
Others get Student's t interval.
"""

import secrets
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import sqrt
from statistics import NormalDist
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.dice import Die
from oddsmith.dice.outcomes import all_numbers
from oddsmith.errors import LimitError, OddsmithError
from oddsmith.games import scoring
from oddsmith.games.distribution import Distribution
from oddsmith.games.listings import no_percentiles
from oddsmith.games.policies.arena import Arena
from oddsmith.games.policies.built_in import BEST
from oddsmith.games.policies.meetings import Meeting
from oddsmith.games.policies.sampling import NeedsSolving, Sampling
from oddsmith.games.policies.seats import Seats
from oddsmith.games.rivals import rivals_as_one
from oddsmith.games.view import View
from oddsmith.report.result import Result
from oddsmith.rules.states import Call

_UPPER = 0.975


@dataclass(frozen=True)
class Simulation(Result):
    """`solved` is the true value, when the game had to be solved for best play to be sampled.

    `value`, `error` and `interval` are None when the results are not numbers.
    """

    name: str
    policy_name: str | None
    rival_name: str | None
    value: float | None
    error: float | None
    interval: tuple[float, float] | None
    plays: int
    seed: int
    solved: Fraction | float | None
    distribution: Die
    notes: tuple[str, ...] = field(repr=False)
    view: View = field(repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)

    @property
    def percentiles(self) -> dict[str, Any]:
        return Distribution(self.distribution, exact=True).percentiles(self.view.percentiles)

    @property
    def figures(self) -> dict[Hashable, float]:
        """Where the results are words, such as the winner's name, the share of plays for each."""
        return {word: float(p) for word, p in scoring.chances_of_words(self.distribution).items()}

    @property
    def is_chance(self) -> bool:
        return self.distribution.weights.keys() == {0, 1}


@dataclass(frozen=True)
class FigureSimulation(Result):
    """Each figure has an average, a 95% interval and a distribution, from the same plays.

    `value`, `interval`, `solved` and `distribution` are the goal's, or None if there is none.
    """

    name: str
    policy_name: str | None
    figures: dict[Hashable, float]
    intervals: dict[Hashable, tuple[float, float]]
    solved_figures: dict[Hashable, Fraction | float] | None
    distributions: dict[Hashable, Die]
    goal: Hashable | None
    players: tuple[Hashable, ...]
    regret: float | None
    plays: int
    seed: int
    notes: tuple[str, ...] = field(repr=False)
    view: View = field(repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)

    @property
    def value(self) -> float | None:
        return self.figures.get(self.goal)

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.intervals.get(self.goal)

    @property
    def solved(self) -> Fraction | float | None:
        return (self.solved_figures or {}).get(self.goal)

    @property
    def distribution(self) -> Die | None:
        return self.distributions.get(self.goal)

    @property
    def error(self) -> float:
        """The goal's, or else the widest of any figure."""
        names = self.figures if self.goal is None else [self.goal]
        return max(_error(self.figures[name], self.intervals[name]) for name in names)

    @property
    def chances(self) -> tuple[Hashable, ...]:
        return tuple(
            name
            for name, die in self.distributions.items()
            if die.weights.keys() == {0, 1}
            or (name in self.players and all(x.numerator in (0, 1) for x in die.weights))
        )

    @property
    def figure_percentiles(self) -> dict[Hashable, dict[str, Any]]:
        listed = {name: Distribution(die, exact=True) for name, die in self.distributions.items()}
        return {name: each.percentiles(self.view.percentiles) for name, each in listed.items()}

    @property
    def percentiles(self) -> dict[str, Any]:
        lead = scoring.lead_figure(self.figures, self.players, self.goal)
        return self.figure_percentiles.get(lead, {})


def simulation(
    call: Call, seats: Seats, plays: int, seed: int | None, name: str, view: View
) -> Simulation | FigureSimulation:
    seed = secrets.randbelow(10**6) if seed is None else seed
    met = None
    try:
        sampling = Sampling(seats, seed, None)
        counts = sampling.results(call, plays, view)
    except NeedsSolving:
        met = _solved(call, seats, name, view)
        sampling = Sampling(seats, seed, met.best)
        counts = sampling.results(call, plays, view)
    notes = tuple(seats.reviewed(sampled=True)) if seats.given or seats.by_name else ()
    if sampling.has_figures:
        solved = met.figures if met else None
        players = tuple(
            scoring.in_order((), [*(solved.players if solved else ()), *sampling.players])
        )
        paid = [*(solved.figures if solved else ()), *(name for each in counts for name in each)]
        names = scoring.in_order(paid, players)
        tallies = {name: _tally(counts, name) for name in names}
        estimates = {name: _estimate(tally) for name, tally in tallies.items()}
        return FigureSimulation(
            name=name,
            policy_name=seats.name if seats.given else None,
            figures={name: mean for name, (mean, _) in estimates.items()},
            intervals={name: interval for name, (_, interval) in estimates.items()},
            solved_figures=solved.figures if solved else None,
            distributions={name: Die(tally) for name, tally in tallies.items()},
            goal=scoring.goal_among(names, view.goal),
            players=players,
            regret=solved.regret if solved else None,
            plays=plays,
            seed=seed,
            notes=notes,
            view=view,
            doubts=solved.doubts if solved else sampling.doubts,
        )
    if view.goal is not None:
        raise scoring.no_figures(name)
    mean, interval = _estimate(counts) if all_numbers(counts) else (None, None)
    if mean is None and view.percentiles:
        raise no_percentiles("The results are not numbers")
    return Simulation(
        name=name,
        policy_name=None if seats.mine is BEST else seats.mine.name,
        rival_name=None if seats.theirs is BEST else seats.theirs.name,
        value=mean,
        error=None if mean is None or not interval else _error(mean, interval),
        interval=interval,
        plays=plays,
        seed=seed,
        solved=met.score.value if met else None,
        distribution=Die(counts),
        notes=notes,
        view=view,
        doubts=rivals_as_one(met.values.graph) if met and met.values else (),
    )


def _solved(call: Call, seats: Seats, name: str, view: View) -> Meeting:
    try:
        return Arena(call, name, replace(view, percentiles={})).meet(seats)
    except LimitError as error:
        raise error.saying(
            "Best play can be sampled only once the game is solved. To sample without solving, say"
            f" how everyone chooses: {Option('policy', 'random')}, and {Option('rival', 'random')}"
            f" if there is a RIVAL.\n\n{error.problem}"
        ) from None


def _tally(counts: Counter[Any], name: Hashable) -> Counter[Any]:
    tally: Counter[Any] = Counter()
    for figures, count in counts.items():
        tally[figures[name]] += count
    return tally


def _error(mean: float, interval: tuple[float, float]) -> float:
    return max(abs(end - mean) for end in interval)


def _estimate(counts: Counter[Any]) -> tuple[float, tuple[float, float]]:
    plays = counts.total()
    mean = Fraction(sum(result * count for result, count in counts.items()), plays)
    if counts.keys() <= {0, 1}:
        return float(mean), _wilson(float(mean), plays)
    from scipy.special import stdtrit

    squares = sum(result**2 * count for result, count in counts.items()) - plays * mean**2
    try:
        margin = float(stdtrit(plays - 1, _UPPER)) * sqrt(squares / (plays - 1) / plays)
        return float(mean), (float(mean) - margin, float(mean) + margin)
    except OverflowError:
        raise OddsmithError("The results are too large to average. Scale them down.") from None


def _wilson(share: float, plays: int) -> tuple[float, float]:
    pull = NormalDist().inv_cdf(_UPPER) ** 2 / plays
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return centre - margin if share else 0.0, centre + margin if share < 1 else 1.0
