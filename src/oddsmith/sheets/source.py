"""A file's bytes, from a path, standard input or an upload, and their text in any encoding."""

import codecs
import json
import re
import sys
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path, PurePath
from typing import Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import FILE_BYTES

_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
_SAMPLE = 1 << 16
_WIDEST_GAP = 200
_BLOCK = 1 << 20
_NOT_IN_TEXT = bytes([*range(9), *range(14, 26)])
_LEGACY = ["cp1252", "cp1250", "cp1251", "cp1253", "koi8_r", "cp932", "gb18030", "cp949", "big5"]


@dataclass(frozen=True)
class Source:
    """`name` is only ever shown: nothing opens it."""

    name: str
    data: bytes = field(repr=False)

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem


Location = str | PathLike[str] | Source


def load(location: Location) -> Source:
    """The content of a file. `-` is standard input."""
    if isinstance(location, Source):
        return location
    if not isinstance(location, str | PathLike):
        raise OddsmithError(f"A file's name was expected, not {quoted(location)}.")
    name = "standard input" if location == "-" else str(location)
    try:
        return Source(name, _content(location, name))
    except FileNotFoundError:
        raise OddsmithError(f"There is no file called {name}. Check the name and folder.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise OddsmithError(
            f"Cannot read {name}: {cause}. Name a file that you can open."
        ) from None


def _content(location: str | PathLike[str], name: str) -> bytes:
    job = f"Reading {name}"
    if location != "-" and Path(location).is_file():
        FILE_BYTES.check(Path(location).stat().st_size, job)
        return Path(location).read_bytes()
    blocks: list[bytes] = []
    stream = sys.stdin.buffer if location == "-" else Path(location).open("rb")  # noqa: SIM115
    with stream:
        while block := stream.read(_BLOCK):
            if len(blocks) * _BLOCK + len(block) > FILE_BYTES.value:
                raise FILE_BYTES.spent(job)
            blocks.append(block)
    return b"".join(blocks)


def as_utf8(source: Source) -> tuple[bytes, str]:
    """The text as UTF-8 with Unix line ends, and the name of any other encoding that it was in."""
    data = source.data
    encoding = _wide_encoding(data)
    if encoding:
        data = data.decode(encoding, "replace").encode()
    sample = data[:_SAMPLE]
    strange = len(sample) - len(sample.translate(None, _NOT_IN_TEXT))
    if strange > max(2, len(sample) // 25):
        raise OddsmithError(
            f"{source.name} is not text or a spreadsheet. Save it as CSV, plain text, xlsx or ods."
        )
    if not data.isascii() and not _is_utf8(data):
        encoding = _legacy_encoding(data)
        data = data.decode(encoding, "replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b" " * _WIDEST_GAP in data:  # patterns that search for words would crawl through these
        data = re.sub(b" {%d,}" % _WIDEST_GAP, b"  ", data)
    return data.replace(b"\0", b"").removesuffix(b"\x1a"), encoding


def _wide_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero beside each digit.
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    for encoding, high, low in (("UTF-16LE", odd, even), ("UTF-16BE", even, odd)):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 20:
            return encoding
    return ""


def _is_utf8(data: bytes) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _BLOCK):
            decoder.decode(data[start : start + _BLOCK], final=start + _BLOCK >= len(data))
    except UnicodeDecodeError:
        return False
    return True


def _legacy_encoding(data: bytes) -> str:
    """Accents scattered among plain letters are Western; runs of high bytes need a detector."""
    lines = [line for line in data[: 16 * _SAMPLE].splitlines() if not line.isascii()]
    sample = b"\n".join(dict.fromkeys(lines))[:_SAMPLE]
    high = bytes(byte > 127 for byte in sample)
    if b"\1\1\1" not in high:
        old_mac = b"\r" in data and b"\n" not in data
        return "mac_roman" if old_mac and min(filter(lambda b: b > 127, sample)) < 160 else "cp1252"
    from charset_normalizer import from_bytes

    guess = from_bytes(sample, cp_isolation=_LEGACY).best()
    return guess.encoding if guess else "cp1252"


def parsed(text: object) -> Any:
    """What JSON text holds, or None. Logs keep JSON both as itself and as text inside JSON."""
    if not isinstance(text, str):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
