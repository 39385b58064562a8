"""What is asked about each randomizer, checked once for `streaks` and `tune` alike."""

from dataclasses import dataclass
from fractions import Fraction

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted
from oddsmith.forecast.chain.counts import PERCENTILES, Percentiles
from oddsmith.forecast.input_mix import InputMix
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.inputs.prices import Price
from oddsmith.limits import FORECAST_DRAWS, PLAYER_BASE
from oddsmith.report.figures import as_fraction, as_whole, figure
from oddsmith.report.words import count_of

Amount = int | float | Fraction | str

USUAL_DRAWS = 1000


@dataclass(frozen=True)
class StreakQuestion:
    """`run` is 0 when the question is not about runs. `reading` says how the draws were arrived at,
    if they were not given outright."""

    run: int
    draws: int
    players: int
    exact: bool = False
    reading: str = ""
    draws_given: bool = True
    mix: InputMix | None = None
    percentiles: Percentiles = PERCENTILES
    hits: int = 1
    price: Price | None = None
    damage: str | None = None
    shortcut: bool = False

    @property
    def about_tries(self) -> bool:
        return self.hits > 1 or self.price is not None or not (self.run or self.mix or self.damage)

    @property
    def run_words(self) -> str:
        return "a miss" if self.run == 1 else f"a run of {self.run:,} or more misses"

    @property
    def draw_words(self) -> str:
        return count_of(self.draws, "draw")


def question_of(
    run: Amount | None,
    draws: Amount | None,
    players: Amount | None,
    per_hour: Amount | None,
    hours: Amount | None,
    exact: bool,
) -> StreakQuestion:
    length = 0 if run is None else as_whole(run, "The length of a run")
    FORECAST_DRAWS.check(length, "This run")
    people = 1 if players is None else as_whole(players, "The number of players")
    PLAYER_BASE.check(people, "This forecast")
    if per_hour is None and hours is None:
        count = USUAL_DRAWS if draws is None else as_whole(draws, "The number of draws")
        FORECAST_DRAWS.check(count, "This forecast")
        return StreakQuestion(length, count, people, exact, draws_given=draws is not None)
    if draws is not None:
        timed = f"{Option('per_hour')} with {Option('hours')}"
        raise OddsmithError(f"Give {Option('draws')}, or {timed}, but not both.", option="draws")
    count, reading = _draws_in(per_hour, hours)
    return StreakQuestion(length, count, people, exact, reading)


def percentiles_of(asked: object) -> Percentiles:
    percents = (100 * share for share in read_percentiles(asked, PERCENTILES).values())
    return tuple(int(n) if n.denominator == 1 else float(n) for n in percents)


def _draws_in(per_hour: Amount | None, hours: Amount | None) -> tuple[int, str]:
    if per_hour is None or hours is None:
        raise OddsmithError(
            f"{Option('per_hour')} and {Option('hours')} go together: a player's draws are one"
            " times the other.",
            option="hours" if hours is None else "per_hour",
        )
    pace, time = _positive(per_hour, "Draws an hour"), _positive(hours, "Hours played")
    count = int(pace * time)
    FORECAST_DRAWS.check(count, "This forecast")
    sum_words = f"{count_of(pace, 'draw')} an hour for {count_of(time, 'hour')}"
    if not count:
        raise OddsmithError(f"{sum_words} is less than one draw. Raise either.", option="hours")
    rounded = "" if count == pace * time else f", rounded down from {figure(pace * time)}"
    return count, f"{sum_words} is {count_of(count, 'draw')} a player{rounded}."


def amount_of(given: Amount, what: str) -> Fraction:
    """Any number, which may be typed with commas if it is whole."""
    try:
        return Fraction(as_whole(given, what))
    except OddsmithError:
        return as_fraction(given, what)


def _positive(given: Amount, what: str) -> Fraction:
    if (amount := amount_of(given, what)) <= 0:
        raise OddsmithError(f"{what} must be more than 0, not {quoted(given)}.")
    return amount
