"""`oddsmith cards`."""

import click

from oddsmith.cli.options import Command, Whole, analysis
from oddsmith.report.result import Result


@click.command("cards", cls=Command)
@analysis
@click.argument("kinds", metavar="KIND=N...", nargs=-1, required=True)
@click.option("--deck", type=Whole(), required=True, help="How many cards the whole deck has.")
@click.option("--draw", type=Whole(0), required=True, help="How many cards are drawn.")
@click.option(
    "--want",
    metavar="COND",
    multiple=True,
    help="What the hand must hold; repeat it for more. Left out: one of each kind.",
)
def command(kinds: tuple[str, ...], deck: int, draw: int, want: tuple[str, ...]) -> Result:
    """The chance of drawing the cards that you want.

    Name each kind of card that matters, with how many the deck has. A condition compares kinds,
    sums of kinds and numbers, and can use "and" and "or". Put it in quotes.

    \b
    Examples:
      oddsmith cards lands=24 --deck 60 --draw 7 --want "2<=lands<=5"
      oddsmith cards aces=4 kings=4 --deck 52 --draw 5 --want "aces>=1" --want "kings>=1"
      oddsmith cards combo=4 tutors=3 --deck 40 --draw 5 --want "combo+tutors>=2"
    """
    from oddsmith.dice.cards.odds import cards

    return cards(kinds, deck=deck, draw=draw, want=want)
