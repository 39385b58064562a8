"""`oddsmith plan`."""

from dataclasses import replace
from pathlib import Path

import click

from oddsmith.cli.fair import alpha_option, seed_option
from oddsmith.cli.options import Command, Whole, analysis, check_option, wants_fractions
from oddsmith.errors import OddsmithError
from oddsmith.report.files import write_whole
from oddsmith.report.model import Report
from oddsmith.report.result import Result, report_of


@click.command("plan", cls=Command)
@analysis
@click.argument("die")
@click.option(
    "--bias",
    metavar="FACExFACTOR",
    multiple=True,
    help="Such as 20x2 or 1-10x1.5. Can be repeated.",
)
@click.option("--rolls", type=Whole(), help="How many rolls you will make.")
@click.option("--power", metavar="P", help="How often the bias should be caught (80%).")
@alpha_option
@click.option("--sheet", is_flag=True, help="Print a tally sheet with the hand method on it.")
@click.option("--output", type=click.Path(), metavar="FILE", help="Save the sheet: .html or .txt.")
@check_option("power", "power=80%..")
@seed_option
def command(
    die: str,
    bias: tuple[str, ...],
    rolls: int | None,
    power: str | None,
    alpha: str,
    sheet: bool,
    output: str | None,
    seed: int,
) -> Result | Report:
    """Find how many rolls a test of a die needs.

    Give a bias to get the rolls that catch it, rolls to get the smallest bias that they catch, or
    both to get the chance of catching it. With neither, some usual biases are listed.

    \b
    Examples:
      oddsmith plan d20
      oddsmith plan d20 --bias 20x2 --power 90%
      oddsmith plan d20 --bias 1-10x1.2 --rolls 500
      oddsmith plan d6 --rolls 100 --plot power.svg
      oddsmith plan d20 --rolls 200 --sheet --output sheet.html
    """
    from oddsmith.fairness.plan import plan
    from oddsmith.fairness.report.tally_sheet import printable
    from oddsmith.fairness.tally_sheet import tally_sheet

    if not sheet:
        if output is not None:
            raise OddsmithError(
                "--output saves a tally sheet, so add --sheet. For a chart: --plot."
            )
        exact = wants_fractions()
        return plan(die, bias=bias, rolls=rolls, power=power, alpha=alpha, exact=exact, seed=seed)
    blank = tally_sheet(die, rolls=rolls, bias=bias, power=power, alpha=alpha, seed=seed)
    if output is None:
        return blank
    if (ending := Path(output).suffix.lower()) not in (".html", ".txt"):
        raise OddsmithError(f"Cannot save a sheet as {output}: the name must end in .html or .txt.")
    write_whole(output, printable(blank) if ending == ".html" else f"{blank}\n")
    saved = f"The tally sheet is in {output}. Open it and print it."
    return replace(report_of(blank), headline=saved, blocks=(), method="")
