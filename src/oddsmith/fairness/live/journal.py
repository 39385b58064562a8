"""The file of a live test: a line naming the die, then a roll a line, each on disk as it lands.

Several tests may share a file. Each change is made under a lock, to the file as it then stands, and
no roll ever moves: one that is taken back is cut off the end, or overwritten with spaces.
"""

import os
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.fairness.live.watch import Watch
from oddsmith.fairness.settings import Typed
from oddsmith.report.figures import exact_text
from oddsmith.rolls import honest_die, load

_HEADING = re.compile(rb"(?:\xef\xbb\xbf)?\s*#[ \t]*die:([^\r\n]+)", re.IGNORECASE)
_BLANK = b" \t\r\n" + BOM_UTF8
_LOCKED_BYTE = 1 << 30  # past the rolls, since a lock on Windows also keeps readers out


class _Written(NamedTuple):
    """A roll's line, and the byte at which it starts."""

    start: int
    text: bytes


class Journal:
    """A watch that is kept in step with a file, which is resumed if it exists."""

    def __init__(self, path: Path, die: str | None, *, alpha: Typed, tolerance: Typed) -> None:
        self.path = path
        self._data = load(path).data if path.exists() else b""
        if not (name := self._die_named(self._data) or die):
            raise OddsmithError(
                f"A live test must know the die before the first roll: {Option('die', 'd20')}.",
                option="die",
            )
        self.watch = Watch(name, alpha=alpha, tolerance=tolerance)
        self._check_die(name, die or name)
        self._replay(self._data)
        self._undoable = [roll for _, roll in _rolls_in(self._data)]
        self.refresh()

    def add(self, faces: Sequence[Hashable]) -> None:
        with self._opened() as file:
            self.watch.check_room(len(faces))
            lines = [(exact_text(f) if isinstance(f, Fraction) else str(f)).encode() for f in faces]
            start = len(self._data)
            self._append(file, b"".join(line + b"\n" for line in lines))
        for line in lines:
            self._undoable.append(_Written(start, line))
            start += len(line) + 1
        self.watch.add(list(faces))

    def undo(self) -> Hashable | None:
        """Takes back the last roll that was typed here or resumed from, if it is still there."""
        with self._opened() as file:
            roll = self._undoable.pop() if self._undoable else None
            if roll is None or roll not in (standing for _, standing in _rolls_in(self._data)):
                return None
            before, after = self._data[: roll.start], self._data[roll.start + len(roll.text) :]
            if after.strip():
                file.seek(roll.start)
                file.write(blank := b" " * len(roll.text))
                self._replay(before + blank + after)
            else:
                file.truncate(roll.start)
                self._data = before
                self.watch.undo()
        return self.watch.face(roll.text.decode().strip())

    def refresh(self) -> None:
        """Takes in what has been written to the file from elsewhere."""
        with self._opened():
            pass

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        """The file, locked and ready for a new line, with the watch brought up to date."""
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
        try:
            with os.fdopen(os.open(self.path, flags, 0o666), "r+b") as file, _locked(file):
                if not (data := file.read()).strip(_BLANK):  # new, or deleted during the test
                    heading = f"# die: {' '.join(self.watch.name.split())}\n".encode()
                    file.seek(0)
                    file.write(data := self._data if self._data.strip(_BLANK) else heading)
                    file.truncate()
                if data != self._data:
                    self._check_die(self._die_named(data), self.watch.name)
                    self._replay(data)
                if not data.endswith(b"\n"):
                    self._append(file, b"\n")
                yield file
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise OddsmithError(
                f"Cannot write to {self.path}: {error.strerror}. Any earlier rolls are safe; run"
                " the same command to carry on."
            ) from None

    def _append(self, file: BinaryIO, lines: bytes) -> None:
        file.seek(len(self._data))
        file.write(lines)
        self._data += lines

    def _replay(self, data: bytes) -> None:
        faces = [self._face(roll.text, number) for number, roll in _rolls_in(data)]
        self.watch.restart(faces)
        self._data = data

    def _die_named(self, data: bytes) -> str:
        if heading := _HEADING.match(data):
            return heading[1].decode(errors="replace").strip()
        if data.strip(_BLANK):
            raise OddsmithError(
                f"{self.path} is not the file of a live test, so it has been left alone. Name a new"
                " file, or to carry on from a list of rolls, make its first line: # die: d20"
            )
        return ""

    def _check_die(self, held: str, wanted: str) -> None:
        if honest_die(held).die != honest_die(wanted).die:
            raise OddsmithError(
                f"{self.path} holds rolls of a {held}, not a {wanted}. Leave out {Option('die')}"
                " to carry on with it, or name a new file.",
                option="die",
            )

    def _face(self, line: bytes, number: int) -> Hashable:
        try:
            return self.watch.face(line.decode(errors="replace").strip())
        except OddsmithError as error:
            raise error.saying(f"{self.path}, line {number:,}: {error.problem}") from None


def unused_path() -> Path:
    """A new file for a test that was given none, so that two dice are never mixed by accident."""
    paths = (Path(f"rolls-{number}.txt") for number in count(1))
    return next(path for path in paths if not path.exists())


def _rolls_in(data: bytes) -> Iterator[tuple[int, _Written]]:
    """Each roll, with the number of its line."""
    start = 0
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        if line.removeprefix(BOM_UTF8).strip()[:1] not in (b"", b"#"):
            yield number, _Written(start, line.rstrip(b"\r\n"))
        start += len(line)


@contextmanager
def _locked(file: BinaryIO) -> Iterator[None]:
    """Waits for any other test to finish its change. Closing the file frees the lock."""
    if sys.platform == "win32":
        import msvcrt

        def lock(mode: int) -> None:
            os.lseek(file.fileno(), _LOCKED_BYTE, os.SEEK_SET)
            msvcrt.locking(file.fileno(), mode, 1)
            os.lseek(file.fileno(), 0, os.SEEK_SET)

        lock(msvcrt.LK_LOCK)
        try:
            yield
        finally:
            file.flush()
            lock(msvcrt.LK_UNLCK)
    else:
        import fcntl

        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
