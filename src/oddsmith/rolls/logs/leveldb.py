"""The LevelDB folder in which Foundry 11 and later keep chat messages.

Only reading is needed, which is a small part of the format. CURRENT names a manifest, which says
which journals of recent writes (.log) and which sorted tables (.ldb, compressed with Snappy) are
live. Any other file is a leftover. For each key, the highest sequence number stands.
"""

from collections.abc import Callable, Iterator, Mapping

from oddsmith.errors import OddsmithError
from oddsmith.limits import FILE_BYTES

Files = Mapping[str, Callable[[], bytes]]  # each file's name, and how to get its content

_PAGE = 32768
_WHOLE, _FIRST, _LAST = 1, 2, 4  # kinds of journal fragment
_FOOTER = 48
_MAGIC = bytes.fromhex("57fb808b247547db")
# The fields of each kind of change in a manifest: n is a number, and s a string.
_LOG_NUMBER, _TABLE_GONE, _TABLE_ADDED, _EARLIER_LOG = 2, 6, 7, 9
_FIELDS = {1: "s", 2: "n", 3: "n", 4: "n", 5: "ns", 6: "nn", 7: "nnnss", 9: "n"}
_Write = tuple[bytes, int, bytes | None]  # key, sequence number, and value unless deleted


def messages_in(folder: str, files: Files) -> bytes:
    """The messages as lines of JSON."""
    newest: dict[bytes, tuple[int, bytes | None]] = {}
    size, name = 0, "CURRENT"

    def content() -> bytes:
        if name not in files:
            raise OddsmithError(
                f"{folder} lacks its file {name}. Close Foundry, and give the whole folder."
            )
        return files[name]()

    try:
        name = content().decode().strip()[:100]
        for name in _live_files(content(), files):
            for key, sequence, value in (_journal if name.endswith(".log") else _table)(content()):
                FILE_BYTES.check(size := size + len(value or b""), f"Reading {folder}")
                if key.startswith(b"!messages!") and sequence >= newest.get(key, (0, None))[0]:
                    newest[key] = (sequence, value)
    except (LookupError, ValueError):
        raise OddsmithError(
            f"{name} in {folder} is damaged. Close Foundry, and try again."
        ) from None
    return b"\n".join(value for _, value in newest.values() if value)


def _live_files(manifest: bytes, files: Files) -> list[str]:
    """The manifest is a journal of changes to the set of tables."""
    tables: set[tuple[int, int]] = set()  # each with its level, since a table may move down one
    logs: dict[int, int] = {}
    for record in map(_Cursor, _records(manifest)):
        while record:
            kind = record.varint()
            numbers = [record.field(field) for field in _FIELDS[kind]]
            if kind == _TABLE_ADDED:
                tables.add((numbers[0], numbers[1]))
            elif kind == _TABLE_GONE:
                tables.discard((numbers[0], numbers[1]))
            elif kind in (_LOG_NUMBER, _EARLIER_LOG):
                logs[kind] = numbers[0]
    first, stems = logs[_LOG_NUMBER], [f"{number:06}" for _, number in sorted(tables)]
    journals = {n: int(n[:-4]) for n in files if n.endswith(".log") and n[:-4].isdecimal()}
    return [stem + (".sst" if f"{stem}.sst" in files else ".ldb") for stem in stems] + [
        name for name, n in journals.items() if n >= first or n == logs.get(_EARLIER_LOG)
    ]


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

    def field(self, kind: str) -> int:
        """A number, or a string's length once it has been passed over."""
        return self.varint() if kind == "n" else len(self.take(self.varint()))


def _records(data: bytes) -> Iterator[bytes]:
    record = b""
    for start in range(0, len(data), _PAGE):
        page = _Cursor(data[start : start + _PAGE])
        while page.at + 7 <= len(page.data):
            _checksum, size, kind = page.take(4), page.number(2), page.number(1)
            if page.at + size > len(page.data) and start + _PAGE >= len(data):
                return  # a write that a crash cut short never happened
            record = (b"" if kind in (_WHOLE, _FIRST) else record) + page.take(size)
            if kind in (_WHOLE, _LAST):
                yield record


def _journal(data: bytes) -> Iterator[_Write]:
    for record in _records(data):
        yield from _batch(_Cursor(record))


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
    FILE_BYTES.check(size, "Unpacking a table of messages")
    while packed and len(out) <= size:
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
