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
    villains, rivals, board = (
        shell_word(str(Path(folder, f"{name}.csv"))) for name in ("villains", "rivals", "board")
    )
    on_board = f"--track 40 --board {board} --explain"
    lines = [
        "To see when Bane takes the lower die, on a board of our own invention:",
        f"  oddsmith race {rivals} falcone bane {on_board}",
        "To see how a rival's rerolls change Falcone's gamble:",
        f"  oddsmith race {rivals} falcone bane+heckler {on_board} --set tokens=10",
        f"Next, try: oddsmith balance {villains} --track 40",
    ]
    click.echo("\n".join(map(inert, lines)))
