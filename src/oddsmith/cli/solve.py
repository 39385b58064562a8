"""`oddsmith solve`."""

from typing import Any

import click

from oddsmith.cli.options import Command, Whole, analysis, wants_fractions
from oddsmith.report.result import Result


@click.command("solve", cls=Command)
@analysis
@click.argument("rule", metavar="FILE:RULE")
@click.option("--set", "settings", metavar="ARG=VALUE", multiple=True, help="Set an argument.")
@click.option("--minimize", is_flag=True, help="Play for the lowest result, not the highest.")
@click.option("--at", metavar="ARG=VALUE", multiple=True, help="Look up the states that match.")
@click.option("--long-run", is_flag=True, help="Show the share of time spent in each state.")
@click.option("--explain", is_flag=True, help="Show the working.")
@click.option("--policy", metavar="POLICY", help="How ME chooses: an option, random or FILE:NAME.")
@click.option("--rival", metavar="POLICY", help="How the rival chooses, in the same forms.")
@click.option("--simulate", type=Whole(2), help="Play N games instead of solving.")
@click.option("--seed", type=Whole(0), help="Make a simulation repeatable.")
@click.option("--sweep", metavar="ARG=1..6", help="Solve for each setting of an argument.")
@click.option("--target", metavar="WORTH", help="With --sweep, find the setting nearest to this.")
@click.option("--workers", type=Whole(), help="Processes for a sweep. Default: every core.")
@click.option("--scheduler", metavar="ADDRESS", help="Do a sweep on this Dask cluster.")
def command(
    rule: str, settings: tuple[str, ...], at: tuple[str, ...], scheduler: str | None, **options: Any
) -> Result:
    """What a rule is worth, and how best to play it.

    RULE is a Python function in FILE that calls roll, chance, draw and choose. The file is code,
    and runs with your rights: solve only files that you trust.

    \b
    Examples:
      oddsmith solve rules.py:double_or_nothing --explain
      oddsmith solve rules.py:pig --set goal=20 --at me=10 --at you=15
      oddsmith solve rules.py:pig --set goal=20 --policy random
      oddsmith solve rules.py:round_the_board --long-run --plot board.svg
      oddsmith solve rules.py:double_or_nothing --sweep bonus=0..6 --target 6
    """
    from oddsmith.games.solve import solve
    from oddsmith.inputs.settings import parse_settings
    from oddsmith.parallel import dask_executor

    options["exact"] = wants_fractions()
    options["at"] = parse_settings(at, "at")
    with dask_executor(scheduler) as executor:
        answer: Result = solve(rule, parse_settings(settings), executor=executor, **options)
    return answer
