"""`tune`: the least guessable randomizers that keep a rate and meet a goal."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.input_mix import InputMix, mix_of
from oddsmith.forecast.question import Amount, question_of
from oddsmith.forecast.results import Forecasts
from oddsmith.forecast.tuning.goal import Goal, share_of
from oddsmith.report.figures import as_chance, as_whole, percent


def tune(
    rate: Amount | None = None,
    *,
    longest: Amount | None = None,
    frustrated: Amount | None = None,
    run: Amount | None = None,
    draws: Amount | None = None,
    players: Amount | None = None,
    per_hour: Amount | None = None,
    hours: Amount | None = None,
    inputs: Mapping[str, Any] | Iterable[str] | None = None,
    in_turn: bool = False,
    exact: bool = False,
) -> Forecasts:
    """The best of each family that truly hits at `rate` and meets the goal, least guessable first.

    The goal is at most `longest` misses in a row, or at most `frustrated` players (a number of
    `players`, or a share such as "1%") meeting a run of `run` misses, or both. With `inputs`, such
    as `{"rate": "10%,50%"}`, it must truly hit at each of those chances, and `rate` is not needed.
    The other arguments are those of `streaks`.
    """
    from oddsmith.forecast.tuning.search import ranked

    chance, mix = _rate_and_mix(rate, mix_of(inputs, in_turn))
    if longest is None and frustrated is None:
        raise OddsmithError(
            f"Say what to aim for: a cap such as {Option('longest', 5)}, or a budget such as"
            f" {Option('frustrated', '1%')} with {Option('run', 8)}.",
            option="longest",
        )
    cap = None if longest is None else as_whole(longest, "The longest run", least=0)
    if run is None and cap is None:
        raise OddsmithError(
            f"Say how many misses in a row frustrate a player, such as {Option('run', 8)}.",
            option="run",
        )
    length = (cap or 1) if run is None else run
    question = replace(question_of(length, draws, players, per_hour, hours, exact), mix=mix)
    base = None if players is None else question.players
    share = None if frustrated is None else share_of(frustrated, base)
    goal = Goal(chance, cap, share, question)
    forecasts, notes = ranked(goal)
    return Forecasts(forecasts, str(goal), notes, doubts=mix.doubts if mix else ())


def _rate_and_mix(rate: Amount | None, mix: InputMix | None) -> tuple[Fraction, InputMix | None]:
    if mix is None:
        if rate is None:
            changing = Option("inputs", {"rate": "10%,50%"})
            problem = f"Give the hit rate to keep, such as 75%, or for changing odds, {changing}."
            raise OddsmithError(problem, option="rate")
        return as_chance(rate, "The rate"), None
    if mix.shown is None or len(mix.values) > 1:
        problem = "The built-in randomizers take one input: rate=10%,50%, or target=8,14."
        raise OddsmithError(problem, option="inputs")
    mean: Fraction = mix.mean(mix.shown)
    doubts = list(mix.doubts)
    if "target" in mix.values:
        doubts.append(Doubt(f"A target was taken as the least roll that hits on a d{mix.die}."))
    if rate is not None and abs(as_chance(rate, "The rate") - mean) > Fraction(1, 200):
        words = f"The rate {rate} was passed over: the inputs decide, and average {percent(mean)}."
        doubts.append(Doubt(words))
    return mean, replace(mix, doubts=tuple(doubts))
