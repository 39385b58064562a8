"""`oddsmith anydice`."""

import os
import re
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

    FILE holds the program's text. With - it is read from standard input.

    --set and --sweep replace the first value that the program gives a variable, such as TARGET: 15.

    \b
    Examples:
      oddsmith anydice attack.txt
      oddsmith anydice attack.txt --sweep TARGET=10..20 --plot attack.png
      echo "output [highest 3 of 4d6]" | oddsmith anydice -
    """
    from oddsmith.any_dice.program import anydice
    from oddsmith.sheets.source import load

    if re.search(r"output[ \d]|anydice\.com/", file) and not os.path.exists(file):  # noqa: PTH110
        raise OddsmithError(
            f"There is no file called {quoted(file)}. Save the program's text in a file and name"
            " that, or name - and paste the text."
        )
    return anydice(load(file), **options)
