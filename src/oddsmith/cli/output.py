"""Where things are printed: results to stdout; notes and errors to stderr."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import click

from oddsmith.errors import OddsmithError
from oddsmith.report.model import Report
from oddsmith.report.terminal import paragraph, render, screen_of

Form = Literal["text", "json", "csv"]

FAILED_CHECK = 1

_ENDLESS_WORD = re.compile(r"(?<!\S)(\S{60})\S{400,}")  # longer than any real path


def show(
    report: Report,
    form: Form = "text",
    exact: bool = False,
    plot: str | None = None,
    full: bool = False,
) -> None:
    """Print a report. All of it is made first, so that a refusal leaves stdout empty."""
    if form == "text":
        text = render(report, screen_of(sys.stdout), exact, full) + "\n"
    else:
        from oddsmith.report.data import csv_text, json_text

        text = json_text(report, exact) + "\n" if form == "json" else csv_text(report, exact)
    for doubt in report.doubts if form != "text" else ():
        _aside("Doubt:", str(doubt), "warning")
    for words in report.notes:
        note(words)
    if form == "csv":
        print_file(text)
    else:
        sys.stdout.write(text)
    sys.stdout.flush()
    if report.failure:
        _aside("Check failed:", report.failure, "error")
    if plot is not None:  # last, so that a chart that cannot be drawn does not lose the answer
        from oddsmith.report.images import save_plot

        save_plot(report, plot, exact, full)
    if report.failure:
        raise click.exceptions.Exit(FAILED_CHECK)


def print_file(text: str) -> None:
    """Print a file's content: as UTF-8 when redirected, whatever the console's encoding."""
    if not sys.stdout.isatty() and hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.write(text)


def note(words: str) -> None:
    _aside("Note:", words, "quiet")


def complain(words: str) -> None:
    _aside("Error:", _ENDLESS_WORD.sub(r"\1...", words), "error")


def _aside(label: str, words: str, style: str) -> None:
    screen = screen_of(sys.stderr)
    text = paragraph(f"{label} {words}", screen)
    with suppress(OSError):  # there is nowhere left to say so
        print(screen.paint(label, style) + text.removeprefix(label), file=sys.stderr)


def guard_inputs(output: str | os.PathLike[str], inputs: Iterable[object]) -> None:
    """Refuse to write over a file that is named among the inputs, alone or as FILE:NAME."""
    for given in inputs:
        if isinstance(given, list | tuple):
            guard_inputs(output, given)
        elif isinstance(given, str | os.PathLike):
            name = str(given)
            if any(_same_file(output, path) for path in (name, name.rpartition(":")[0])):
                raise OddsmithError(f"{output} is an input, and would be lost. Name another file.")


def _same_file(output: str | os.PathLike[str], path: str) -> bool:
    with suppress(OSError, ValueError):
        if os.path.realpath(output) == os.path.realpath(path):
            return True  # though it may not exist yet, as with a new live tally
        source = os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path)  # noqa: PTH116
        return os.path.samestat(os.stat(output), source)  # noqa: PTH116
    return False
