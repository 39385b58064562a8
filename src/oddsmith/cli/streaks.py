"""`oddsmith streaks`."""

from collections.abc import Callable
from typing import Any

import click

from oddsmith.cli.options import (
    Command,
    Whole,
    analysis,
    check_option,
    percentile_option,
    set_option,
    wants_fractions,
)
from oddsmith.errors import OddsmithError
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


def changing_odds(command: Callable[..., Result]) -> Callable[..., Result]:
    """Adds the flags that say what each draw is given."""
    text = "Values that draws are given, such as rate=10%,50% or target=2d6+4."
    inputs = click.option("--input", "inputs", metavar="NAME=VALUES", multiple=True, help=text)
    in_turn = click.option("--in-turn", is_flag=True, help="Give them in turn, and not at random.")
    return inputs(in_turn(command))


@click.command("streaks", cls=Command)
@analysis
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@click.option("--run", type=Whole(), help="How many misses in a row make a run.")
@player_base
@click.option("--hit", metavar="ITEM", multiple=True, help="An item or a tier that is a hit.")
@click.option("--hits", type=Whole(), help="Count the tries needed for this many hits.")
@click.option("--price", metavar="AMOUNT", help="What each try costs, such as 160 or '160 gems'.")
@changing_odds
@click.option("--damage", metavar="ROLL", help="What each hit of a numbered deck deals.")
@click.option("--shortcut", is_flag=True, help="Show the usual rough count beside the true one.")
@set_option
@click.option(
    "--sweep",
    metavar="[RATES|NAME=RANGE]",
    multiple=True,
    is_flag=False,
    flag_value="10%..90%:10%",
    help="Repeat at other hit rates (5%..50%:5%; alone, 10% to 90%), or settings (hard=70..90).",
)
@percentile_option
@check_option(example="p_run=..10%")
def command(
    specs: tuple[str, ...],
    hit: tuple[str, ...],
    hits: int | None,
    sweep: tuple[str, ...],
    **options: Any,
) -> Result:
    """Forecast losing runs, or the tries and cost of a prize.

    \b
    A SPEC is one of these, a roll such as "d20>=11", a loot sheet, or your own as FILE.py:name:
      dice:50%                       independent draws
      deck:hits=10,misses=10,top=1   reshuffled when empty; top is optional
      cards:20,hit=11                numbered cards
      split:hits=15,misses=5,parts=2 small decks used in turn
      bag:I,O,T,S,Z,J,L              any items; say which hit with --hit
      loot:sword=1,shield=3          items by weight, independently
      prd:25%                        the chance grows with each miss
      pity:0.6%,soft=74,step=6%,hard=90[,featured=50%]
      breaker:50%,longest=4          a forced hit after that many misses
      entropy:25%                    a counter that hits at even gaps
      capped:50%,longest=9           as random as that cap allows

    \b
    Examples:
      oddsmith streaks dice:50% deck:hits=10,misses=10,top=1 --run 10
      oddsmith streaks dice:75% --run 6 --players 50000 --per-hour 200 --hours 30
      oddsmith streaks pity:0.6%,soft=74,step=6%,hard=90,featured=50% --hits 7 --price 160
      oddsmith streaks prd:30% entropy:30% --input rate=10%,50% --in-turn
      oddsmith streaks dice:50% prd:50% --run 8 --sweep 10%..90%:10%
    """
    from oddsmith.forecast.streaks import streaks

    if not hits and not any(options[name] for name in ("run", "price", "inputs", "damage")):
        raise OddsmithError(
            "Say what to forecast: --run 10 for losing runs, or --hits 1 for the tries to a hit."
        )
    sweeps = [text if "=" in text else f"rate={text}" for text in sweep]
    return streaks(
        *specs,
        hit=hit or None,
        hits=hits or 1,
        sweep=sweeps or None,
        exact=wants_fractions(),
        **options,
    )
