"""`oddsmith example`."""

from pathlib import Path

import click

from oddsmith.cli.options import Command
from oddsmith.command_line import shell_word
from oddsmith.report.cells import inert


@click.command("example", cls=Command)
@click.argument("folder", type=click.Path(), default=".")
def command(folder: str) -> None:
    """Copy out two casts and a board to start from.

    Writes villains and rivals, each as Python and as a spreadsheet, and board.csv, into FOLDER or
    here. The rivals see the race and touch each other. No file is ever overwritten.

    \b
    Examples:
      oddsmith example
      oddsmith example my-game
    """
    from oddsmith.abilities.examples import copy_examples

    places = copy_examples(folder)
    for path, written in places.items():
        click.echo(inert(f"Wrote {path}" if written else f"Kept {path}, which was already there"))
    typed = shell_word(str(Path(folder, "villains.csv")))
    click.echo(inert(f"Next, try: oddsmith balance {typed} --track 40"))
