"""The `oddsmith` command: finds the subcommand, and turns every failure into one message."""

import errno
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from oddsmith import __version__
from oddsmith.advice import worded_for
from oddsmith.command_line import CommandLine
from oddsmith.errors import OddsmithError, unknown

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

# Each is the `command` of the module of its name, imported only when it is run.
SECTIONS = {
    "What is it worth?": ("odds", "sample", "cards", "anydice", "solve", "balance", "race"),
    "How will it feel?": ("streaks", "tune", "collect", "export"),
    "Is it honest?": ("fair", "plan", "audit"),
    "Where do I start?": ("serve", "example"),
}
COMMANDS = [name for names in SECTIONS.values() for name in names]


@contextmanager
def _minding_the_pipe() -> Iterator[None]:
    """Click would end a closed pipe with status 1, which here means that a check failed."""
    try:
        yield
    except OSError as error:
        if _is_closed_pipe(error):
            raise click.exceptions.Exit(CLOSED_PIPE) from None
        raise
    except EOFError as error:  # Click would take it for Ctrl-C, and say nothing
        raise OddsmithError(f"A file or the input ended too soon ({error}). Check it.") from None


def _is_closed_pipe(error: OSError) -> bool:
    as_on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or as_on_windows


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _minding_the_pipe():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _minding_the_pipe():
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return _load(cmd_name)
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        raise unknown("command", cmd_name, COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for question, names in SECTIONS.items():
            formatter.write_paragraph()
            formatter.write_text(question)
            with formatter.indentation():
                formatter.write_dl([(f"{n:8}", _load(n).get_short_help_str(70)) for n in names])


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"oddsmith.cli.{name}").command
    return command


@click.group("oddsmith", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="oddsmith")
def oddsmith() -> None:
    """Exact answers about chance in games.

    \b
    Examples:
      oddsmith odds 4d6kh3 3d6
      oddsmith streaks dice:50% --run 10
      oddsmith fair --counts 6,5,5,7,4,3
      oddsmith serve
    """


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status."""
    from oddsmith.cli.output import complain

    with worded_for(CommandLine()):
        try:
            status = oddsmith.main(arguments or ["--help"], "oddsmith", standalone_mode=False)
            sys.stdout.flush()
        except (OddsmithError, click.ClickException, MemoryError, OSError) as error:
            if isinstance(error, OSError) and _is_closed_pipe(error):
                return CLOSED_PIPE
            complain(_message(error))
            return BAD_INPUT
        except (click.Abort, KeyboardInterrupt):
            return INTERRUPTED
        except ImportError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):  # Ctrl-C as compiled code loaded
                return INTERRUPTED
            raise
    return status if isinstance(status, int) else 0


def _message(error: Exception) -> str:
    match error:
        case click.ClickException():
            return _misuse(error)
        case MemoryError():
            return "This needs more memory than the computer can give. Ask a smaller question."
        case OSError(filename=None):
            return f"Cannot finish the answer: {error.strerror or error}. Check where it is going."
        case OSError():
            return f"Cannot use {error.filename}: {error.strerror}. Check that file and its disk."
    return str(error)


def _misuse(error: click.ClickException) -> str:
    """Click's own message, with what a missing flag means and where to find examples."""
    words = error.format_message()
    if isinstance(error, click.MissingParameter) and isinstance(error.param, click.Option):
        words += f" {error.param.help}"
    if context := getattr(error, "ctx", None):
        words += f"\nFor examples, run: {context.command_path} --help"
    return words


def main() -> None:
    # Our matrices are small, and waking BLAS's threads for each costs more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # a game's graph is millions of objects, and none is garbage
    # A stream that the shell has closed is None. Writing to a read-only stand-in fails cleanly.
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_RDONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python flushes once more as it exits, and would complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # or Python spends 0.4 s tidying Numba away as it exits
    sys.exit(status)
