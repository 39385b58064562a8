"""The file of a live test: a line naming the die, then a roll a line, each on disk as it lands."""

import os
import re
from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import count
from pathlib import Path

from oddsmith.errors import OddsmithError
from oddsmith.fairness.live.watch import Watch
from oddsmith.fairness.settings import Typed
from oddsmith.report.figures import exact_text
from oddsmith.report.files import write_whole
from oddsmith.rolls import honest_die, load

_HEADING = re.compile(r"#\s*die:(.+)", re.IGNORECASE)


class Journal:
    """A watch that is kept in step with a file, which is resumed if it exists."""

    def __init__(self, path: Path, die: str | None, *, alpha: Typed, tolerance: Typed) -> None:
        self.path = path
        lines = self._read()
        heading = _HEADING.fullmatch(lines[0].strip()) if lines else None
        if lines and not heading:
            raise OddsmithError(
                f"{path} is not the file of a live test, so it has been left alone. Name a new"
                " file, or to carry on from a list of rolls, make its first line: # die: d20"
            )
        if not (name := heading[1].strip() if heading else die):
            raise OddsmithError("A live test must know the die before the first roll: --die d20.")
        self.watch = Watch(name, alpha=alpha, tolerance=tolerance)
        if die and honest_die(die)[1] != self.watch.die:
            raise OddsmithError(
                f"{path} holds rolls of a {name}, not a {die}. Leave out --die to carry on with"
                " it, or name a new file."
            )
        self.watch.add([self._face(line, n) for n, line in enumerate(lines, 1) if _is_roll(line)])
        self._lines = lines or [f"# die: {' '.join(name.split())}"]
        self._save(self._lines)

    def add(self, faces: Sequence[Hashable]) -> None:
        self.watch.check_room(len(faces))
        lines = [exact_text(f) if isinstance(f, Fraction) else str(f) for f in faces]
        try:
            with self.path.open("a", encoding="utf-8", newline="\n") as file:
                file.write("".join(f"{line}\n" for line in lines))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OddsmithError(
                f"Cannot add to {self.path}: {error.strerror}. The earlier rolls are safe; run the"
                " same command to carry on."
            ) from None
        self._lines += lines
        self.watch.add(list(faces))

    def undo(self) -> Hashable:
        face = self.watch.undo()
        last = next(n for n in reversed(range(len(self._lines))) if _is_roll(self._lines[n]))
        del self._lines[last]
        self._save(self._lines)
        return face

    def _read(self) -> list[str]:
        if not self.path.exists():
            return []
        try:
            return load(self.path).data.decode("utf-8-sig").strip().splitlines()
        except UnicodeDecodeError:
            return ["not text"]

    def _face(self, line: str, number: int) -> Hashable:
        try:
            return self.watch.face(line.strip())
        except OddsmithError as error:
            raise OddsmithError(f"{self.path}, line {number:,}: {error}") from None

    def _save(self, lines: Sequence[str]) -> None:
        write_whole(self.path, "".join(f"{line}\n" for line in lines))


def unused_path() -> Path:
    """A new file for a test that was given none, so that two dice are never mixed by accident."""
    paths = (Path(f"rolls-{number}.txt") for number in count(1))
    return next(path for path in paths if not path.exists())


def _is_roll(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")
