"""Finding the chat of a Foundry world, in its folder, a zip of it, or its uploaded files."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from oddsmith.errors import OddsmithError
from oddsmith.limits import FILE_BYTES
from oddsmith.report.words import listing
from oddsmith.rolls.logs.leveldb import Files, messages_in
from oddsmith.sheets.source import Location, Source, load

_OLDER = ("messages.db", "chat.db")  # before versions 11 and 0.8
_IN_WORKBOOKS = {"[Content_Types].xml", "mimetype", "content.xml"}
_FOLDERS = ("", "messages/", "data/", "data/messages/", "*/data/", "*/data/messages/")


def gathered(locations: Sequence[Location]) -> list[Source]:
    """The files to read. A world's files become one, which is its chat."""
    uploads = {_posix(given.name): given for given in locations if isinstance(given, Source)}
    if len(uploads) == len(locations) > 1 and any(map(_marks_a_world, uploads)):
        name = PurePosixPath(next(iter(uploads))).parts[0] if "/" in min(uploads) else "The upload"
        return [_chat(name, {path: partial(_content, file) for path, file in uploads.items()})]
    return list(map(_opened, locations))


def _opened(location: Location) -> Source:
    if isinstance(location, str | os.PathLike) and location != "-" and os.path.isdir(location):  # noqa: PTH112
        folder = Path(location)
        paths = (path for below in _FOLDERS for path in folder.glob(f"{below}*"))
        files = {path.relative_to(folder).as_posix(): partial(_content, path) for path in paths}
        return _chat(str(folder), files)
    source = load(location)
    return _unzipped(source) if source.data.startswith(b"PK\x03\x04") else source


def _unzipped(source: Source) -> Source:
    """Only the chat is unpacked, so maps and music count for nothing. A workbook is left alone."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return source
    if _IN_WORKBOOKS & set(archive.namelist()):
        return source
    unpacked = 0

    def content(part: zipfile.ZipInfo) -> bytes:
        nonlocal unpacked
        FILE_BYTES.check(unpacked := unpacked + part.file_size, f"Unpacking {source.name}")
        try:
            with archive.open(part) as file:
                return file.read(part.file_size)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError):
            raise OddsmithError(
                f"{source.name} is damaged or has a password. Zip the world's folder again."
            ) from None

    parts = archive.infolist()
    return _chat(source.name, {_posix(part.filename): partial(content, part) for part in parts})


def _chat(name: str, files: Files) -> Source:
    chats = list(_chats(files))
    if not chats:
        raise OddsmithError(
            f"{name} is a folder or a zip with no Foundry chat in it. Give a world's folder or its"
            " data/messages, or name the files of rolls themselves."
        )
    if len(chats) > 1:
        worlds = listing(chat.partition("/data/")[0] for chat in chats[:5])
        raise OddsmithError(f"{name} holds more than one world ({worlds}). Give one of them.")
    chat = PurePosixPath(chats[0])
    if chat.name in _OLDER:
        data = files[chats[0]]()
    else:
        beside = (path for path in files if PurePosixPath(path).parent == chat.parent)
        data = messages_in(name, {PurePosixPath(path).name: files[path] for path in beside})
    if not data.strip():
        raise OddsmithError(f"The chat of {name} is empty. Was it cleared?")
    return Source(name, data)


def _chats(files: Files) -> Iterator[str]:
    """For each world, the file that its newest form of chat starts from."""
    newest: dict[PurePosixPath, str] = {}
    paths = [PurePosixPath(path) for path in files if not path.startswith("__MACOSX/")]
    for name in reversed(_OLDER):
        newest |= {path.parent: str(path) for path in paths if path.name == name}
    databases = [path for path in paths if path.name == "CURRENT"]
    # A database that is given by itself may have been renamed.
    alone = [path for path in databases if len(path.parts) <= 2] if len(databases) == 1 else []
    for path in [path for path in databases if path.parent.name == "messages"] or alone:
        newest[path.parent.parent] = str(path)
    yield from newest.values()


def _marks_a_world(path: str) -> bool:
    name = PurePosixPath(path).name
    return name in ("CURRENT", "world.json") or (name in _OLDER and "/" in path)


def _posix(name: str) -> str:
    return str(PurePosixPath(name.replace("\\", "/")))


def _content(location: Location) -> bytes:
    return load(location).data
