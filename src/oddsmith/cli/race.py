"""`oddsmith race`."""

from typing import Any

import click

from oddsmith.cli.balance import game_options
from oddsmith.cli.options import Command, analysis
from oddsmith.report.result import Result


@click.command("race", cls=Command)
@analysis
@game_options
@click.option("--matrix", is_flag=True, help="Race the teams two at a time, in both seats.")
def command(cast: str, teams: tuple[str, ...], **options: Any) -> Result:
    """The chance that each team wins a race.

    Teams take turns in the order named, and the first to reach the end of the track wins. Two
    teams both play to win; three to six each play to finish soonest. With no teams named, every
    ability races every other.

    \b
    Examples:
      oddsmith race villains.py killer_croc bane --track 40
      oddsmith race villains.py firefly+falcone riddler+bane falcone --track 40
      oddsmith race villains.csv --track 40 --plot matrix.png
    """
    from oddsmith.abilities.race import race

    return race(cast, *teams, **options)
