"""`tune`: the least guessable randomizers that keep a rate and meet a goal."""

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.forecast.question import Amount, question_of
from oddsmith.forecast.results import Forecasts
from oddsmith.forecast.tuning.goal import Goal, share_of
from oddsmith.report.figures import as_chance, as_whole


def tune(
    rate: Amount,
    *,
    longest: Amount | None = None,
    frustrated: Amount | None = None,
    run: Amount | None = None,
    draws: Amount | None = None,
    players: Amount | None = None,
    per_hour: Amount | None = None,
    hours: Amount | None = None,
    exact: bool = False,
) -> Forecasts:
    """The best of each family that truly hits at `rate` and meets the goal, least guessable first.

    The goal is at most `longest` misses in a row, or at most `frustrated` players (a number of
    `players`, or a share such as "1%") meeting a run of `run` misses, or both. The other arguments
    are those of `streaks`.
    """
    from oddsmith.forecast.tuning.search import ranked

    chance = as_chance(rate, "The rate")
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
    question = question_of(length, draws, players, per_hour, hours, exact)
    base = None if players is None else question.players
    share = None if frustrated is None else share_of(frustrated, base)
    goal = Goal(chance, cap, share, question)
    forecasts, notes = ranked(goal)
    return Forecasts(forecasts, str(goal), notes)
