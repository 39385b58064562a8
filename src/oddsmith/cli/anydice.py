"""`oddsmith anydice`."""

import os
from typing import Any

import click

from oddsmith.cli.options import (
    Command,
    analysis,
    check_option,
    percentile_option,
    set_option,
    sweep_option,
)
from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.result import Result


@click.command("anydice", cls=Command)
@analysis
@click.argument("file", type=click.Path(allow_dash=True, readable=False))
@set_option
@sweep_option
@percentile_option
@check_option("mean")
def command(file: str, **options: Any) -> Result:
    """Run an AnyDice program, for the exact odds of each output.

    FILE holds the program's text. With - it is read from standard input. A short program can
    stand in its place.

    --set and --sweep replace the first value that the program gives a variable, such as TARGET: 15.

    \b
    Examples:
      oddsmith anydice attack.txt
      oddsmith anydice attack.txt --sweep TARGET=10..20 --plot attack.png
      oddsmith anydice "output [highest 3 of 4d6]"
    """
    from oddsmith.any_dice.program import anydice
    from oddsmith.notation.any_dice_marks import looks_like_anydice
    from oddsmith.sheets.source import load

    if os.path.exists(file):  # noqa: PTH110  Path.exists raises if the text is too long for a name
        return anydice(load(file), **options)
    if "anydice.com/" in file:
        raise OddsmithError(
            f"{quoted(file)} is a link, and Oddsmith never goes online. Save the program's text in"
            " a file and name that, or name - and paste the text."
        )
    is_program = looks_like_anydice(file) and not file.lower().endswith(".txt")
    return anydice(file if is_program else load(file), **options)
