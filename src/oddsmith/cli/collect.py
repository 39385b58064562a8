"""`oddsmith collect`."""

from typing import Any

import click

from oddsmith.cli.options import (
    Command,
    Whole,
    analysis,
    check_option,
    percentile_option,
    set_option,
    sweep_option,
    wants_fractions,
)
from oddsmith.report.result import Result


@click.command("collect", cls=Command)
@analysis
@click.argument("loot", metavar="FILE|DICE|SPEC")
@click.option("--want", metavar="ITEM[=N]", multiple=True, help="An item, table or rarity to get.")
@click.option("--protect", is_flag=True, help="Pass over owned items while a table has others.")
@click.option("--rolls", type=Whole(), default=1, help="Rolls in each run.")
@click.option("--runs", type=Whole(), multiple=True, help="Give the chance of being done by then.")
@click.option("--players", type=Whole(), help="Say what the unluckiest of so many will need.")
@click.option("--price", metavar="AMOUNT", help="What each run costs.")
@percentile_option
@set_option
@sweep_option
@check_option("mean", "percentiles.90=..200")
@click.option("--table", metavar="NAME", help="The table to roll, if not the first; or all.")
@click.option("--column", metavar="NAME", help="The column of weights or chances.")
@click.option(
    "--as",
    "read_as",
    type=click.Choice(["weights", "percents", "fractions"]),
    help="What bare numbers are.",
)
@click.option(
    "--rarity",
    type=click.Choice(["each", "shared"]),
    help="Whether a rarity's figure is each item's, or shared among them.",
)
@click.option(
    "--independent/--one-row",
    default=None,
    help="Whether each row has a roll of its own, or a roll gives one row.",
)
@click.option("--simulate", type=Whole(2), help="Simulate N players instead of calculating.")
@click.option("--seed", type=Whole(0), default=0, help="Make a simulation repeatable.")
def command(loot: str, **options: Any) -> Result:
    """The runs that it takes to get a drop, or to finish a set.

    FILE is a loot sheet: a row for each item, with its weight or chance. It can have a rarity
    column, and a table column for tables that roll on each other.

    \b
    Examples:
      oddsmith collect chest.csv --players 100000
      oddsmith collect chest.csv --protect
      oddsmith collect boss.csv --want Crown=2 --runs 50
      oddsmith collect boss.csv --sweep Crown=1%..5%:1%
      oddsmith collect d20
    """
    from oddsmith.collection.collect import collect

    return collect(loot, exact=wants_fractions(), **options)
