"""`oddsmith streaks`."""

from collections.abc import Callable
from typing import Any

import click

from oddsmith.cli.options import Command, Whole, analysis, wants_fractions
from oddsmith.report.result import Result


def player_base(command: Callable[..., Result]) -> Callable[..., Result]:
    """Adds the flags that say who plays and how much."""
    flags = [
        click.option("--draws", type=Whole(), help="Draws that each player makes. [default: 1000]"),
        click.option("--players", type=Whole(), help="How many people play."),
        click.option("--per-hour", metavar="N", help="Draws in an hour, in place of --draws."),
        click.option("--hours", metavar="N", help="Hours that each plays, with --per-hour."),
    ]
    for flag in reversed(flags):
        command = flag(command)
    return command


@click.command("streaks", cls=Command)
@analysis
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@click.option("--run", type=Whole(), required=True, help="How many misses in a row make a run.")
@player_base
@click.option("--hit", metavar="ITEM", multiple=True, help="An item of a bag that is a hit.")
@click.option("--hits", type=Whole(), default=1, help="Count the tries needed for this many hits.")
@click.option("--shortcut", is_flag=True, help="Show the usual rough count beside the true one.")
@click.option(
    "--sweep",
    metavar="[RATES]",
    is_flag=False,
    flag_value="10%..90%:10%",
    help="Repeat at other hit rates: 5%..50%:5%, or 25%,50%. Alone, it is 10% to 90%.",
)
def command(specs: tuple[str, ...], hit: tuple[str, ...], **options: Any) -> Result:
    """Forecast how often players will meet a losing run.

    \b
    A SPEC is one of these, or your own as FILE.py:name:
      dice:50%                       independent draws
      deck:hits=10,misses=10,top=1   reshuffled when empty; top is optional
      cards:20,hit=11                numbered cards
      split:hits=15,misses=5,parts=2 small decks used in turn
      bag:I,O,T,S,Z,J,L              any items; say which hit with --hit
      prd:25%                        the chance grows with each miss
      pity:0.6%,soft=74,step=6%,hard=90
      breaker:50%,longest=4          a forced hit after that many misses
      entropy:25%                    a counter that hits at even gaps
      capped:50%,longest=9           as random as that cap allows

    \b
    Examples:
      oddsmith streaks dice:50% deck:hits=10,misses=10,top=1 --run 10
      oddsmith streaks dice:75% --run 6 --players 50000 --per-hour 200 --hours 30
      oddsmith streaks pity:0.6%,soft=74,step=6%,hard=90 --run 80 --hits 7
      oddsmith streaks dice:50% prd:50% --run 8 --sweep 10%..90%:10%
    """
    from oddsmith.forecast.streaks import streaks

    return streaks(*specs, hit=hit or None, exact=wants_fractions(), **options)
