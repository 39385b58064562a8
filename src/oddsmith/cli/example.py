"""`oddsmith example`."""

import os
import shlex

import click

from oddsmith.cli.options import Command
from oddsmith.report.cells import inert


@click.command("example", cls=Command)
@click.argument("folder", type=click.Path(), default=".")
def command(folder: str) -> None:
    """Copy out a cast of five abilities to start from.

    Writes villains.py, and the same cast as the spreadsheet villains.csv, into FOLDER or here. A
    file that is already there is left as it is.

    \b
    Examples:
      oddsmith example
      oddsmith example my-game
    """
    from oddsmith.abilities.examples import copy_examples

    places = copy_examples(folder)
    for path, written in places.items():
        click.echo(inert(f"Wrote {path}" if written else f"Kept {path}, which was already there"))
    last = str(list(places)[-1])
    typed = shlex.quote(last) if os.name == "posix" else f'"{last}"'
    click.echo(inert(f"Next, try: oddsmith balance {typed} --track 40"))
