"""`oddsmith export`: a randomizer as source code for a game."""

from pathlib import Path

import click

from oddsmith.cli.options import Command, limited
from oddsmith.cli.output import guard_inputs
from oddsmith.errors import OddsmithError
from oddsmith.report.files import write_whole


@click.command("export", cls=Command)
@click.argument("spec")
@click.option("--lang", metavar="LANGUAGE", help="c, csharp, js, gdscript or lua.")
@click.option("--name", metavar="NAME", help="The name of the class.  [default: Luck]")
@click.option("--namespace", metavar="NAME", help="Its namespace, such as Game.Combat.")
@click.option("--output", type=click.Path(), metavar="FILE", help="Write the source to a file.")
@limited
def command(
    spec: str, lang: str | None, name: str | None, namespace: str | None, output: str | None
) -> None:
    """Write a randomizer as source code for your game.

    SPEC is a built-in randomizer, or your own as FILE.py:name. You get one file with no
    dependencies, which has save, load and a self-test. With --output, the end of the file's name
    can stand in for --lang.

    \b
    Examples:
      oddsmith export deck:hits=10,misses=10,top=1 --lang c
      oddsmith export prd:25% --name Crits --namespace Game --output Crits.cs
      oddsmith export bag:I,O,T,S,Z,J,L,repeats=no --lang lua
      oddsmith export luck.py:aim_assist --lang gdscript
    """
    from oddsmith.randomizers.exports import SUFFIXES, export

    by_suffix = {suffix: language for language, suffix in SUFFIXES.items()}
    lang = lang or by_suffix.get(Path(output or "").suffix.lower())
    if lang is None:
        raise OddsmithError(f"Say which language you want: --lang {'|'.join(SUFFIXES)}.")
    if output is not None:
        guard_inputs(output, [spec])
    source = export(spec, lang, name=name, namespace=namespace)
    if output is None:
        # As bytes, since source code is UTF-8 whatever the console is.
        click.echo(source.encode(), nl=False)
    else:
        write_whole(output, source)
        click.echo(f"Wrote {output}.", err=True)
