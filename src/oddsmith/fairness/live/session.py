"""The conversation of a live test: each typed line in, one reply out."""

import re
from collections.abc import Hashable, Iterable, Iterator

from oddsmith.dice.outcomes import outcome_text
from oddsmith.errors import OddsmithError
from oddsmith.fairness.live.journal import Journal
from oddsmith.fairness.live.watch import Watch
from oddsmith.fairness.report.live import status
from oddsmith.report.words import count_of

_UNDO, _QUIT = ("u", "undo"), ("q", "quit", "exit", "done", "stop")
_HELP = "Type a roll, or several, and press Enter. u takes back the last roll, and q finishes."


def replies(journal: Journal, lines: Iterable[str]) -> Iterator[str]:
    """A greeting, and then a reply to each line until the user finishes."""
    watch = journal.watch
    resumed = f"Carrying on from {count_of(len(watch), 'roll')}" if len(watch) else "Saving rolls"
    yield f"{resumed} of a {watch.name} in {journal.path}. {_HELP}"
    for line in map(str.strip, lines):
        if line.casefold() in _QUIT:
            break
        if line:
            yield _reply(journal, line)
    journal.refresh()


def _reply(journal: Journal, line: str) -> str:
    watch, expected = journal.watch, len(journal.watch)
    if line.casefold() in _UNDO:
        if (face := journal.undo()) is None:
            return "There is no roll to take back."
        done, expected = f"Took back {outcome_text(face)}. ", expected - 1
    else:
        try:
            faces = _faces(watch, line)
        except OddsmithError as error:
            return f"{error} Nothing on that line was recorded. {_HELP}"
        journal.add(faces)
        done, expected = "", expected + len(faces)
    shared = "The file was also changed elsewhere, and all of it counts. " * (
        len(watch) != expected
    )
    return f"{done}{shared}{status(watch.verdict())}"


def _faces(watch: Watch, line: str) -> list[Hashable]:
    words = re.findall(r"(?:nat(?:ural)?\s+)?[^\s,;]+", line, re.IGNORECASE)
    return [watch.face(word) for word in words]
