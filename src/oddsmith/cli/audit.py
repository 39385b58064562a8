"""`oddsmith audit`."""

import re
from dataclasses import replace
from typing import Any

import click

from oddsmith.cli.options import Command, analysis, set_option
from oddsmith.inputs.checks import read_checks
from oddsmith.report.model import Report
from oddsmith.report.result import report_of

_BAND = re.compile(r"[\w.]+=[^/\\\\]*\.\..*")


class ChecksEitherWay(Command):
    """`--check` alone is about the verdict. Before a band, it is the usual check."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [
            "--check-band" if word == "--check" and _BAND.fullmatch(following) else word
            for word, following in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(
            ctx, [word.replace("--check=", "--check-band=") for word in words]
        )


@click.command("audit", cls=ChecksEitherWay)
@analysis
@click.argument("file")
@click.argument("spec")
@click.option("--hit", metavar="RESULT", multiple=True, help="A result that counts as a hit.")
@click.option("--player", metavar="COLUMN", multiple=True, help="The column that names players.")
@click.option("--attempt", metavar="COLUMN", help="The column that counts each one's draws.")
@click.option("--time", metavar="COLUMN", help="A column that gives only their order.")
@click.option("--result", metavar="COLUMN", help="The column of results.")
@click.option(
    "--input", "inputs", metavar="NAME=COLUMN", multiple=True, help="The column of an input."
)
@click.option("--only", metavar="COLUMN=WORD", multiple=True, help="Read only the rows with this.")
@click.option("--sort", is_flag=True, help="Put each player's rows in order first.")
@click.option("--gaps", is_flag=True, help="Allow for draws that the log lacks.")
@click.option(
    "--alpha",
    metavar="CHANCE",
    default="5%",
    help="The chance of a false alarm to accept.  [default: 5%]",
)
@set_option
@click.option(
    "--check", is_flag=True, help="Exit with 1 unless the log is consistent. It also takes a band."
)
@click.option(
    "--check-band",
    "checks",
    multiple=True,
    hidden=True,
    callback=lambda _, __, texts: read_checks(texts),
)
def command(file: str, spec: str, hit: tuple[str, ...], check: bool, **options: Any) -> Report:
    """Test whether a game's log follows its design.

    FILE has a row for each draw, with the player, their attempt's number and the result; - is
    standard input. SPEC is a randomizer, as `streaks` takes one. The verdict is consistent,
    differs, or impossible when some draw could not have happened.

    \b
    Examples:
      oddsmith audit crits.csv prd:25%
      oddsmith audit pulls.csv pity:0.6%,soft=74,step=6%,hard=90 --hit 5-star
      oddsmith audit shots.csv luck.py:aim_assist --check --check could_miss=..2%
    """
    from oddsmith.forecast.audit.audit import audit

    found = audit(file, spec, hit=hit or None, **options)
    failed = check and found.verdict != "consistent"
    failure = f"{found.name} does not follow {found.design}." if failed else ""
    return replace(report_of(found), failure=failure)
