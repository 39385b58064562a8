"""The LevelDB folder in which Foundry 11 and later keep chat messages.

Only reading is needed, which is a small part of the format: a journal of recent writes (.log) and
sorted tables (.ldb), compressed with Snappy. For each key, the highest sequence number stands.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from oddsmith.errors import OddsmithError
from oddsmith.limits import FILE_BYTES
from oddsmith.sheets.source import Location, Source, load

_PAGE = 32768
_WHOLE, _LAST = 1, 4  # kinds of journal fragment that end a record
_FOOTER = 48
_MAGIC = bytes.fromhex("57fb808b247547db")
_Write = tuple[bytes, int, bytes | None]  # key, sequence number, and value unless deleted


def is_database(location: Location) -> bool:
    return isinstance(location, str | os.PathLike) and os.path.isdir(location)  # noqa: PTH112


def messages_in(location: Location) -> Source:
    """The messages as lines of JSON, from the database's folder or from its world's."""
    given = Path(str(location))
    folders = [
        f for f in (given / "data/messages", given / "messages", given) if (f / "CURRENT").exists()
    ]
    if not folders:
        raise OddsmithError(
            f"{given} is a folder. Name the files in it, or a Foundry world's data/messages folder."
        )
    newest: dict[bytes, tuple[int, bytes | None]] = {}
    size = 0
    for key, sequence, value in _writes(folders[0]):
        size += len(value or b"")
        FILE_BYTES.check(size, f"Reading {given}")
        if key.startswith(b"!messages!") and sequence >= newest.get(key, (0, None))[0]:
            newest[key] = (sequence, value)
    return Source(str(given), b"\n".join(value for _, value in newest.values() if value))


def _writes(folder: Path) -> Iterator[_Write]:
    for file in sorted(folder.glob("[0-9]*")):
        try:
            if file.suffix == ".log":
                yield from _journal(load(file).data)
            elif file.suffix in (".ldb", ".sst"):
                yield from _table(load(file).data)
        except (IndexError, ValueError):
            raise OddsmithError(f"{file} is damaged. Close Foundry, and try again.") from None


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def __bool__(self) -> bool:
        return self.at < len(self.data)

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise IndexError
        return self.data[self.at - size : self.at]

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def varint(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.number(1)
            value |= (byte & 127) << shift
            if byte < 128:
                return value
        raise ValueError


def _journal(data: bytes) -> Iterator[_Write]:
    record = b""
    for start in range(0, len(data), _PAGE):
        page = _Cursor(data[start : start + _PAGE])
        while page.at + 7 <= len(page.data):
            _checksum, size, kind = page.take(4), page.number(2), page.number(1)
            if page.at + size > len(page.data) and start + _PAGE >= len(data):
                return  # a write that a crash cut short never happened
            record += page.take(size)
            if kind in (_WHOLE, _LAST):
                yield from _batch(_Cursor(record))
                record = b""


def _batch(batch: _Cursor) -> Iterator[_Write]:
    first, count = batch.number(8), batch.number(4)
    for sequence in range(first, first + count):
        stored, key = batch.number(1), batch.take(batch.varint())
        yield key, sequence, batch.take(batch.varint()) if stored else None


def _table(data: bytes) -> Iterator[_Write]:
    if not data.endswith(_MAGIC):
        raise ValueError
    footer = _Cursor(data[-_FOOTER:])
    _filters = footer.varint(), footer.varint()
    for _, handle in _block(data, footer):
        for key, value in _block(data, _Cursor(handle)):
            sequence, stored = divmod(int.from_bytes(key[-8:], "little"), 256)
            yield key[:-8], sequence, value if stored else None


def _block(data: bytes, handle: _Cursor) -> Iterator[tuple[bytes, bytes]]:
    """Each key is stored as how much it shares with the one before, and the rest."""
    start, size = handle.varint(), handle.varint()
    block = data[start : start + size]
    if data[start + size]:
        block = _unsnapped(_Cursor(block))
    restarts = int.from_bytes(block[-4:], "little")
    entries, key = _Cursor(block[: -4 * (restarts + 1)]), b""
    while entries:
        shared, own, length = entries.varint(), entries.varint(), entries.varint()
        key = key[:shared] + entries.take(own)
        yield key, entries.take(length)


def _unsnapped(packed: _Cursor) -> bytes:
    """Snappy alternates literal bytes with copies of what has been unpacked already."""
    size, out = packed.varint(), bytearray()
    while packed:
        rest, kind = divmod(packed.number(1), 4)
        if kind == 0:
            out += packed.take(1 + (rest if rest < 60 else packed.number(rest - 59)))
            continue
        length = 4 + rest % 8 if kind == 1 else 1 + rest
        back = rest // 8 * 256 + packed.number(1) if kind == 1 else packed.number(2 * kind - 2)
        if not 0 < back <= len(out):
            raise ValueError
        source = out[len(out) - back : len(out) - back + length]
        out += (source * (length // len(source) + 1))[:length]
    if len(out) != size:
        raise ValueError
    return bytes(out)
