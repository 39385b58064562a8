"""The person's work, kept in their data folder so that it outlives the server and its port.

It is one SQLite file, which makes each write whole and lets several servers share it. The page
decides what an item holds. Here an item is an id, some JSON, and the revision that last wrote it.
"""

import hashlib
import json
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from oddsmith.errors import OddsmithError

VERSION = 1
_KEPT_AFTER_REMOVAL = 30 * 24 * 3600  # seconds
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS items (
    id TEXT PRIMARY KEY, revision INTEGER, edit TEXT, body TEXT, removed REAL
);
CREATE TABLE IF NOT EXISTS files (key TEXT PRIMARY KEY, data BLOB, added REAL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Write(NamedTuple):
    """`base` is the revision that the writer last saw. `edit` names a run of its writes, so that
    one whose reply was lost is not taken for someone else's."""

    id: str
    base: int
    edit: str
    body: dict[str, Any]


def data_folder() -> str:
    if chosen := os.environ.get("ODDSMITH_HOME"):
        return str(Path(chosen).absolute())
    home = Path.home()
    usual = {
        "win32": os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local",
        "darwin": home / "Library" / "Application Support",
    }.get(sys.platform) or os.environ.get("XDG_DATA_HOME")
    return str(Path(usual or home / ".local" / "share") / "oddsmith")


class WorkStore:
    def __init__(self, folder: str) -> None:
        self.path = Path(folder) / "work.sqlite"

    def exchange(self, since: int, writes: list[Write]) -> dict[str, Any]:
        """Makes each write whose item nobody else has changed, and gives what is newer than
        `since`. The writer merges an item that was `refused`, and tries again."""
        with self._opened(writing=bool(writes)) as database:
            [latest] = database.execute("SELECT coalesce(max(revision), 0) FROM items").fetchone()
            since, refused = 0 if since > latest else since, []
            for write in writes:
                find = "SELECT revision, edit FROM items WHERE id = ?"
                kept = database.execute(find, [write.id]).fetchone()
                if kept and kept[0] != write.base and kept[1] != write.edit:
                    since = min(since, kept[0] - 1)
                    refused.append(write.id)
                    continue
                latest += 1
                removed = time.time() if write.body.get("removed") else None
                row = write.id, latest, write.edit, json.dumps(write.body), removed
                database.execute("REPLACE INTO items VALUES (?, ?, ?, ?, ?)", row)
            newer = "SELECT id, revision, body FROM items WHERE revision > ? ORDER BY revision"
            items = [[*row[:2], json.loads(row[2])] for row in database.execute(newer, [since])]
        return {"revision": latest, "items": items, "refused": refused}

    def add_file(self, data: bytes) -> str:
        key = hashlib.sha256(data).hexdigest()
        with self._opened(writing=True) as database:
            database.execute("REPLACE INTO files VALUES (?, ?, ?)", (key, data, time.time()))
        return key

    def file(self, key: str, name: str = "That file") -> bytes:
        with self._opened() as database:
            if row := database.execute("SELECT data FROM files WHERE key = ?", [key]).fetchone():
                return bytes(row[0])
        raise OddsmithError(f"{name} is not on this computer. Choose it again.", option="sheet")

    def tidy(self) -> None:
        """Forgets what was removed a month ago. The newest item stays, to carry the revision."""
        long_ago = [time.time() - _KEPT_AFTER_REMOVAL]
        with self._opened(writing=True) as database:
            is_older = "revision < (SELECT max(revision) FROM items)"
            database.execute(f"DELETE FROM items WHERE removed < ? AND {is_older}", long_ago)
            is_unused = "NOT EXISTS (SELECT 1 FROM items WHERE instr(body, key))"
            database.execute(f"DELETE FROM files WHERE added < ? AND {is_unused}", long_ago)

    @contextmanager
    def _opened(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. A file that cannot be read is never written over."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, isolation_level=None)) as database:
                [version] = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise OddsmithError(
                        f"{self.path} was written by a newer Oddsmith. Upgrade to open it."
                    )
                if not version:
                    database.executescript(_TABLES)
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise OddsmithError(
                f"Cannot use {self.path}: {getattr(error, 'strerror', None) or error}. Move it"
                " aside, or set ODDSMITH_HOME to another folder."
            ) from None
