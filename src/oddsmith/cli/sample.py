"""`oddsmith sample`."""

from typing import Any

import click

from oddsmith.cli.odds import TakesRolls, dialect_option, quoting_advice, unquoted
from oddsmith.cli.options import Whole, analysis, set_option
from oddsmith.errors import OddsmithError
from oddsmith.report.result import Result


@click.command("sample", cls=TakesRolls)
@analysis
@click.argument("words", metavar="TEXT", nargs=-1, required=True, type=unquoted)
@set_option
@dialect_option
@click.option("--times", type=Whole(), default=1, help="Roll this many times.")
@click.option("--seed", type=Whole(least=0), help="The same seed gives the same rolls.")
def command(words: tuple[str, ...], **options: Any) -> Result:
    """Roll it, and show the dice.

    TEXT is dice notation, as for odds. Dropped, rerolled and exploded dice are marked.

    \b
    Examples:
      oddsmith sample 4d6kh3 --times 6
      oddsmith sample "5d10cs>=8" --seed 42
    """
    from oddsmith.notation import sample

    if len(words) > 1:
        raise OddsmithError(f"sample takes one roll. {quoting_advice(words)}")
    return sample(words[0], **options)
