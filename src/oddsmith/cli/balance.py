"""`oddsmith balance`, and the flags that it shares with `race`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from oddsmith.cli.odds import dialect_option
from oddsmith.cli.options import (
    Command,
    Whole,
    analysis,
    percentile_option,
    set_option,
    sweep_option,
    wants_fractions,
)
from oddsmith.report.result import Result


def game_options(command: Callable[..., Result]) -> Callable[..., Result]:
    """The cast, the track and who does the work. The command is given the library's keywords."""

    @click.argument("cast", metavar="FILE", type=click.Path())
    @click.argument("teams", metavar="[TEAM]...", nargs=-1)
    @click.option("--track", type=Whole(), required=True, help="The spaces from start to finish.")
    @click.option("--base", metavar="DICE", default="d6", help="The usual roll; d6 unless given.")
    @dialect_option
    @click.option(
        "--board",
        type=click.Path(),
        metavar="FILE",
        help="A sheet of special spaces: space,effect.",
    )
    @click.option(
        "--landing", metavar="EFFECT", help="On landing on a rival: 'back 1', or 'rival back 2'."
    )
    @set_option
    @sweep_option
    @percentile_option
    @click.option("--explain", is_flag=True, help="Show the choices that each ability makes.")
    @click.option(
        "--workers", type=Whole(), help="The most processes to use; all cores if not given."
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
    @wraps(command)
    def run(scheduler: str | None, **arguments: Any) -> Result:
        from oddsmith.parallel import dask_executor

        with dask_executor(scheduler) as executor:
            return command(executor=executor, **arguments)

    return run


@click.command("balance", cls=Command)
@analysis
@game_options
@click.option(
    "--with", "partner", metavar="NAME", help="Every team of two that holds this ability."
)
@click.option("--pairs", is_flag=True, help="Every team of two.")
@click.option(
    "--big", type=Whole(), help="The least big move; twice the usual average if not given."
)
@click.option("--rivals", type=Whole(), help="Count wins against this many plain rivals.")
@click.option(
    "--target", metavar="WORTH", help="Find the setting nearest to 4.5, +1 or an ability."
)
@click.option(
    "--check", metavar="BAND", multiple=True,
    help="Exit 1 if any is outside a band: 4..5 for the mean, or turns=8..10.",
)  # fmt: skip
def command(cast: str, teams: tuple[str, ...], **options: Any) -> Result:
    """What each ability of a cast is worth, alone or in teams.

    FILE is a Python file of @ability functions, or a spreadsheet with a row for each ability. The
    team a+b is a on top of b. An ability that looks at the board or its rivals is rated by its
    wins. For a cast to start from, run: oddsmith example

    \b
    Examples:
      oddsmith balance villains.csv --track 40
      oddsmith balance villains.py --track 40 --with firefly
      oddsmith balance villains.py --track 40 --pairs --plot teams.png
      oddsmith balance villains.py --track 40 --sweep bonus=1..6 --target +1
      oddsmith balance villains.py --track 40 --check 4..5.5
      oddsmith balance villains.py falcone --track 40 --explain
      oddsmith balance rivals.csv --track 40 --board board.csv --rivals 3
    """
    from oddsmith.abilities.balance import balance

    return balance(cast, *teams, exact=wants_fractions(), **options)
