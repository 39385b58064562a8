"""`oddsmith solve`."""

from typing import Any

import click

from oddsmith.cli.options import (
    Command,
    Whole,
    analysis,
    check_option,
    percentile_option,
    set_option,
    sweep_option,
    wants_fractions,
)
from oddsmith.report.result import Result


@click.command("solve", cls=Command)
@analysis
@click.argument("rule", metavar="FILE:RULE")
@set_option
@click.option("--goal", metavar="FIGURE", help="The figure to play for, if there are several.")
@click.option("--minimize", is_flag=True, help="Play for the lowest result, not the highest.")
@click.option("--at", metavar="ARG=VALUE", multiple=True, help="Look up the states that match.")
@click.option("--long-run", is_flag=True, help="Show the share of time spent in each state.")
@click.option("--explain", is_flag=True, help="Show the working.")
@click.option(
    "--policy", metavar="[PLAYER=]POLICY", multiple=True,
    help="How to choose: an option, random or FILE:NAME. Repeat it to name each player's.",
)  # fmt: skip
@click.option("--rival", metavar="POLICY", help="How the rival chooses, in the same forms.")
@click.option("--simulate", type=Whole(2), help="Play N games instead of solving.")
@click.option("--seed", type=Whole(0), help="Make a simulation repeatable.")
@sweep_option
@click.option(
    "--target", metavar="[FIGURE=]WORTH", help="With --sweep, find the setting nearest to this."
)
@percentile_option
@check_option("value", "value=4..5 or figures.bust=0..20%")
@click.option("--workers", type=Whole(), help="Processes for a sweep. Default: every core.")
@click.option("--scheduler", metavar="ADDRESS", help="Do a sweep on this Dask cluster.")
def command(rule: str, at: tuple[str, ...], scheduler: str | None, **options: Any) -> Result:
    """What a rule is worth, and how best to play it.

    RULE is a Python function in FILE that calls roll, chance, draw and choose. The file is code,
    and runs with your rights: solve only files that you trust.

    \b
    Examples:
      oddsmith solve rules.py:double_or_nothing --explain
      oddsmith solve rules.py:pig --set goal=20 --at me=10 --at you=15
      oddsmith solve rules.py:pig --set goal=20 --policy random
      oddsmith solve rules.py:truel --policy Ada=random
      oddsmith solve rules.py:brew --goal points --percentile 90
      oddsmith solve rules.py:round_the_board --long-run --plot board.svg
      oddsmith solve rules.py:double_or_nothing --sweep bonus=0..6 --target 6
    """
    from oddsmith.games.solve import solve
    from oddsmith.inputs.settings import parse_settings
    from oddsmith.parallel import dask_executor

    options["exact"] = wants_fractions()
    options["policy"] = list(options["policy"]) or None
    options["at"] = parse_settings(at, "at")
    with dask_executor(scheduler) as executor:
        answer: Result = solve(rule, executor=executor, **options)
    return answer
