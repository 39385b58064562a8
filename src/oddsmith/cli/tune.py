"""`oddsmith tune`."""

from typing import Any

import click

from oddsmith.cli.options import Command, Whole, analysis, check_option, wants_fractions
from oddsmith.cli.streaks import changing_odds, player_base
from oddsmith.report.result import Result


@click.command("tune", cls=Command)
@analysis
@click.argument("rate", required=False)
@click.option("--longest", type=Whole(least=0), help="The most misses in a row to allow.")
@click.option(
    "--frustrated",
    metavar="N|SHARE",
    help="The most players who may meet a run: a number of --players, or a share such as 1%.",
)
@click.option("--run", type=Whole(), help="Misses in a row that make a run. [default: --longest]")
@player_base
@changing_odds
@check_option(example="predictability=..70%")
def command(rate: str | None, **options: Any) -> Result:
    """Find a kinder randomizer with the same hit rate.

    Give a cap on misses in a row, a budget of frustrated players, or both. The randomizers that
    qualify are ranked, the hardest to guess first. With --input, they must truly hit at each chance
    shown, and RATE can be left out.

    \b
    Examples:
      oddsmith tune 50% --longest 5
      oddsmith tune 75% --run 6 --frustrated 1%
      oddsmith tune 50% --run 10 --frustrated 500 --players 100000 --draws 5000
      oddsmith tune --input rate=10%,50% --longest 20
    """
    from oddsmith.forecast.tuning.tune import tune

    return tune(rate, exact=wants_fractions(), **options)
