"""A game's value estimated by playing it, with a 95% interval.

Results that are all 0 or 1 get Wilson's score interval, which stays honest near the ends.
Others get Student's t interval.
"""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from statistics import NormalDist
from typing import Any

from oddsmith.dice import Die
from oddsmith.dice.outcomes import all_numbers
from oddsmith.errors import LimitError, OddsmithError
from oddsmith.games.policies.arena import Arena
from oddsmith.games.policies.built_in import BEST
from oddsmith.games.policies.meetings import Meeting, Players, reviewed
from oddsmith.games.policies.sampling import NeedsSolving, Sampling
from oddsmith.report.model import Report
from oddsmith.report.result import Result
from oddsmith.rules.forks import ME, RIVAL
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
    _notes: tuple[str, ...] = field(repr=False)

    def _report(self) -> Report:
        from oddsmith.games.report.policies import simulation_report

        return simulation_report(self, self._notes)


def simulation(
    call: Call, players: Players, plays: int, seed: int | None, *, name: str, minimize: bool
) -> Simulation:
    seed = secrets.randbelow(10**6) if seed is None else seed
    met = None
    try:
        sampling = Sampling(players, seed, None)
        counts = sampling.results(call, plays)
    except NeedsSolving:
        met = _solved(call, players, minimize)
        sampling = Sampling(players, seed, met.best)
        counts = sampling.results(call, plays)
    notes = reviewed(players, sampling.contested, sampled=True)
    mean, interval = _estimate(counts) if all_numbers(counts) else (None, None)
    given = {player: policy.name for player, policy in players.items() if policy is not BEST}
    return Simulation(
        name=name,
        policy_name=given.get(ME),
        rival_name=given.get(RIVAL),
        value=mean,
        error=None if mean is None or not interval else max(abs(end - mean) for end in interval),
        interval=interval,
        plays=plays,
        seed=seed,
        solved=met.score.value if met else None,
        distribution=Die(counts),
        _notes=tuple(notes) if given else (),
    )


def _solved(call: Call, players: Players, minimize: bool) -> Meeting:
    try:
        return Arena(call, minimize).meet(players)
    except LimitError as error:
        raise LimitError(
            "Best play can be sampled only once the game is solved. To sample without solving, say"
            " how everyone chooses: --policy random, and --rival random if there is a rival."
            f"\n\n{error}"
        ) from None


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
