"""`oddsmith fair`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from oddsmith.cli.options import Command, Whole, analysis, wants_fractions
from oddsmith.errors import OddsmithError
from oddsmith.report.model import Report
from oddsmith.report.result import Result, report_of
from oddsmith.report.terminal import paragraph, screen_of
from oddsmith.report.words import listing

alpha_option = click.option(
    "--alpha", default="5%", metavar="P", help="The risk of accusing an honest die (5%)."
)
seed_option = click.option(
    "--seed", type=Whole(0), default=0, help="The seed, where a chance has to be simulated."
)

_LIVE_FLAGS = ("die", "alpha", "tolerance", "seed")


@click.command("fair", cls=Command)
@analysis
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@click.option("--counts", metavar="A,B,...", help="How often each face came up, lowest first.")
@click.option(
    "--die",
    metavar="[NAME=]DIE",
    multiple=True,
    help="The honest die: d20, 2d6, 4dF, 2-3-3-4-4-5, coin. For one column: Red=d6.",
)
@click.option(
    "--column", metavar="NAME", multiple=True, help="Test only this column, sheet or die."
)
@click.option(
    "--ignore", metavar="NAME", multiple=True, help="Leave out this column, sheet or die."
)
@click.option("--faces", metavar="NAME", help="The column of a tally that lists the faces.")
@click.option(
    "--as",
    "read_as",
    metavar="[SHEET=]rolls|counts",
    multiple=True,
    help="What the numbers in FILE are.",
)
@click.option(
    "--by",
    metavar="NAME",
    multiple=True,
    help="What tells dice apart: a column's name, or player, column, row or nothing.",
)
@click.option("--pool", is_flag=True, help="Test dice of the same kind as one box.")
@click.option("--sse", metavar="TOTAL", help="The hand method's total, if that is all you kept.")
@click.option("--rolls", type=Whole(), help="How many rolls the --sse came from.")
@click.option("--live", is_flag=True, help="Type rolls as they land. FILE keeps them, and resumes.")
@alpha_option
@click.option(
    "--tolerance",
    default="10%",
    metavar="P",
    help="How far off its share a fair face may be (10%).",
)
@click.option("--explain", is_flag=True, help="Work the test by hand, line by line.")
@click.option("--check", is_flag=True, help="Exit with 1 if a die is biased, or may be untested.")
@seed_option
def command(files: tuple[str, ...], live: bool, check: bool, **options: Any) -> Report:
    """Test whether a die is honest.

    FILE is a list of rolls, a tally, a spreadsheet, a chat log, or a Foundry world's folder or zip;
    - is standard input. The verdict is fair, slightly biased, biased, or undecided: a pass on too
    few rolls to be proof. --full shows how each column was read.

    \b
    Examples:
      oddsmith fair rolls.csv
      oddsmith fair --counts 6,5,5,7,4,3 --explain
      oddsmith fair sums.txt --die 2d6
      oddsmith fair log.xlsx --column Natural --by Owner
      oddsmith fair --sse 48 --rolls 30 --die d6
      oddsmith fair --live red.txt --die d20
      my_game --dump-rolls | oddsmith fair - --die d20 --check
    """
    given = {name: value for name, value in options.items() if value not in (None, (), False)}
    answer: Result
    if live:
        answer = _live(files, given)
        verdicts: Iterable[Any] = [answer]
    else:
        from oddsmith.fairness.fair import fair

        verdicts = answer = fair(*files, **given, exact=wants_fractions())
    hiding = getattr(answer, "hiding", ())
    biased = [verdict.name for verdict in verdicts if verdict.verdict == "biased"]
    failures = [f"{listing(biased)} {'is' if len(biased) == 1 else 'are'} biased."] * bool(biased)
    failures += ["A die may have gone untested. Settle the doubt about it."] * bool(hiding)
    return replace(report_of(answer), failure=" ".join(failures) if check else "")


def _live(files: tuple[str, ...], given: dict[str, Any]) -> Result:
    from oddsmith.fairness.live.journal import Journal, unused_path
    from oddsmith.fairness.live.session import replies

    if others := [f"--{name.removeprefix('read_')}" for name in given if name not in _LIVE_FLAGS]:
        raise OddsmithError(f"--live takes rolls as you type them, so leave out {listing(others)}.")
    if len(files) > 1 or "-" in files or len(given.get("die", ())) > 1:
        raise OddsmithError("--live keeps one die's rolls in one file: --live red.txt --die d20.")
    path = Path(files[0]) if files else unused_path()
    [die] = given.get("die", [None])
    journal = Journal(path, die, alpha=given["alpha"], tolerance=given["tolerance"])
    for reply in replies(journal, _typed_lines()):
        print(paragraph(reply, screen_of(sys.stderr)), file=sys.stderr, flush=True)
    return journal.watch.verdict()


def _typed_lines() -> Iterator[str]:
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    while True:
        if sys.stdin.isatty():
            print("roll> ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            return
        yield line
