"""`oddsmith odds`."""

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
from oddsmith.errors import OddsmithError, TextError, quoted
from oddsmith.report.result import Result

_NEGATIVE_ROLL = re.compile(r"-(?!-|(?!d[fc])[a-z]*$)", re.IGNORECASE)  # -d4 and -dF, not -h

dialect_option = click.option(
    "--dialect",
    metavar="NAME",
    shell_complete=lambda ctx, param, typed: _dialects_starting(typed),
    help="Read the text as roll20, foundry or avrae would.",
)


class TakesRolls(Command):
    """A command whose arguments may start with a minus, as `-d4+10` does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = (param for param in self.params if isinstance(param, click.Option))
        take_values = {name for flag in flags if not flag.is_flag for name in flag.opts}
        # Click would take them for flags, but not with a space in front, which is stripped later.
        disguised = [
            f" {word}" if _NEGATIVE_ROLL.match(word) and before not in take_values else word
            for before, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, disguised)


def unquoted(word: str) -> str:
    """A roll without the single quotes that the Windows prompt passes on."""
    return (
        word[1:-1]
        if len(word) > 1 and word[0] == word[-1] == "'" and "'" not in word[1:-1]
        else word.strip()
    )


def quoting_advice(words: tuple[str, ...]) -> str:
    return f"If this is one roll with spaces, put it in quotes: {quoted(' '.join(words))}."


def _is_one_roll(words: tuple[str, ...], dialect: str | None) -> bool:
    from oddsmith.notation.lines import draft

    try:
        draft(" ".join(words), dialect)
    except OddsmithError:
        return False
    return True


def _dialects_starting(typed: str) -> list[str]:
    from oddsmith.notation.parse.dialects import DIALECTS

    return [name for name in DIALECTS if name.startswith(typed)]


@click.command("odds", cls=TakesRolls)
@analysis
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=unquoted)
@set_option
@sweep_option
@click.option("--ranks", is_flag=True, help="Give each place in a pool, from the highest down.")
@percentile_option
@check_option(usual_key="mean")
@dialect_option
@click.option("--explain", is_flag=True, help="Show the working for a small roll.")
def command(texts: tuple[str, ...], dialect: str | None, **options: Any) -> Result:
    """The exact odds of a roll, or of several side by side.

    TEXT is dice notation. Put it in quotes if it has spaces or any of < > * ; ( ) { } [ ], and
    in single quotes if it has a ! or a "word".

    \b
    Notation:
      3d6+2    add up three d6, and 2    2d6 >= 7    the chance of 7 or more
      4d6kh3   keep the highest three    2d20kl1     keep the lowest
      2d6ro1   reroll 1s, once           d6!         roll again on a 6, and add
      2d6min3  count 1s and 2s as 3      5d10cs>=8   count the 8s, 9s and 10s
      d[0,1,1] a die with these faces    {d8,d6}kh1  the better of two rolls

    \b
    Names and choices:
      r = d20; ...           name one roll, to use as often as you like
      p = 8d6; ...           then count(p >= 5), highest(p, 2), lowest(p)
      if A then B else C     with and, or, not; a result may be a "word"
      repeat(6, 4d6kh3)      six separate totals, as a pool
      AC, Nd10cs>=T          parameters, for --set and --sweep

    \b
    Examples:
      oddsmith odds 4d6kh3 3d6
      oddsmith odds "2d20kh1+5 >= 15"
      oddsmith odds "r = d20; if r = 20 then 4d6 else if r >= 9 then 2d6 else 0"
      oddsmith odds "Nd10cs>=T >= 3" --sweep N=1..10 --sweep T=6..9
      oddsmith odds "repeat(6, 4d6kh3)" --ranks
      oddsmith odds "5d10>7" --dialect roll20
      oddsmith odds 2d6kh1 --explain
    """
    from oddsmith.notation.compare import compare

    try:
        return compare(texts, dialect=dialect, **options)
    except TextError as error:
        if len(texts) == 1 or not _is_one_roll(texts, dialect):
            raise
        raise error.saying(f"{error.problem} {quoting_advice(texts)}") from None
