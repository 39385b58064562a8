"""`oddsmith cards`."""

from typing import Any

import click

from oddsmith.cli.options import Command, Whole, analysis, check_option, set_option, sweep_option
from oddsmith.report.result import Result


@click.command("cards", cls=Command)
@analysis
@click.argument("kinds", metavar="KIND=N...", nargs=-1, required=True)
@click.option("--deck", type=Whole(), help="How many cards the whole deck has.")
@click.option("--draw", type=Whole(0), help="How many cards are drawn.")
@click.option(
    "--want",
    metavar="COND",
    multiple=True,
    help="What the hand must hold; repeat it for more. Left out: one of each kind.",
)
@set_option
@sweep_option
@click.option(
    "--percentile",
    metavar="N",
    multiple=True,
    help="Also give the cards to draw for a chance of N%.",
)
@check_option(usual_key="p", example="p=80%..")
def command(kinds: tuple[str, ...], **question: Any) -> Result:
    """The chance of drawing the cards that you want.

    Name each kind of card that matters, with how many the deck has. A condition compares kinds,
    sums of kinds and numbers, and can use "and" and "or". Put it in quotes. A kind, deck or
    draw can be swept.

    \b
    Examples:
      oddsmith cards lands=24 --deck 60 --draw 7 --want "2<=lands<=5"
      oddsmith cards aces=4 kings=4 --deck 52 --draw 5 --want "aces>=1" --want "kings>=1"
      oddsmith cards combo=4 tutors=3 --deck 40 --draw 5 --want "combo+tutors>=2"
      oddsmith cards lands --deck 60 --draw 7 --want "2<=lands<=4" --sweep lands=20..28
    """
    from oddsmith.dice.cards.odds import cards

    answer: Result = cards(kinds, **question)
    return answer
