"""`oddsmith race`."""

from typing import Any

import click

from oddsmith.cli.balance import game_options
from oddsmith.cli.options import Command, Whole, analysis
from oddsmith.report.result import Result


@click.command("race", cls=Command)
@analysis
@game_options
@click.option("--matrix", is_flag=True, help="Race the teams two at a time, in both seats.")
@click.option(
    "--play", metavar="[TEAM=]HOW", multiple=True,
    help="win, fastest, timid, greedy, random, an option's name, or FILE.py:function.",
)  # fmt: skip
@click.option("--simulate", type=Whole(2), help="Play N races instead of solving.")
@click.option("--seed", type=Whole(0), help="The seed of sampled races; 0 unless given.")
@click.option(
    "--target", metavar="LOW..HIGH", help="Find the fewest changes that give everybody these wins."
)
@click.option(
    "--check", metavar="KEY=LOW..HIGH", multiple=True,
    help="Exit with 1 if any team is outside a band, such as win=45%..55%.",
)  # fmt: skip
def command(cast: str, teams: tuple[str, ...], **options: Any) -> Result:
    """The chance that each team wins a race.

    Two to six teams take turns in the order named, and the first to reach the end of the track
    wins. With no teams named, every ability races every other. Teams play to win, except that three
    or more with no way to affect each other play to finish soonest. A race that is too large to
    solve is sampled.

    \b
    Examples:
      oddsmith race villains.py killer_croc bane --track 40
      oddsmith race villains.py firefly+falcone riddler+bane falcone --track 40
      oddsmith race villains.csv --track 40 --plot matrix.png
      oddsmith race rivals.csv bane heckler --track 40 --board board.csv --explain
      oddsmith race villains.csv falcone bane --track 40 --play falcone=timid
      oddsmith race villains.csv --track 40 --target 45%..55%
    """
    from oddsmith.abilities.race import race

    return race(cast, *teams, **options)
