import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from oddsmith.errors import OddsmithError
from oddsmith.web.store import WorkStore, Write
from tests.web.steps import SAMPLES


def test_a_write_over_another_windows_is_refused(tmp_path):
    store = WorkStore(tmp_path)
    store.exchange(0, [Write("a", 0, "first", {"n": 1})])
    reply = store.exchange(1, [Write("a", 0, "second", {"n": 2}), Write("b", 0, "second", {})])
    assert reply == {"revision": 2, "items": [["a", 1, {"n": 1}], ["b", 2, {}]], "refused": ["a"]}


def test_a_write_whose_reply_was_lost_can_be_made_again(tmp_path):
    for n in (1, 2):
        reply = WorkStore(tmp_path).exchange(0, [Write("a", 0, "mine", {"n": n})])
    assert (reply["refused"], reply["items"]) == ([], [["a", 2, {"n": 2}]])


def test_several_servers_lose_nothing(tmp_path):
    def count_up(writer):
        for turn in range(10):
            refused = True
            while refused:
                [(_, base, body)] = WorkStore(tmp_path).exchange(0, [])["items"] or [
                    ("", 0, {"n": 0})
                ]
                write = Write("a", base, f"{writer} {turn}", {"n": body["n"] + 1})
                refused = WorkStore(tmp_path).exchange(0, [write])["refused"]

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(count_up, range(3)))
    assert WorkStore(tmp_path).exchange(0, [])["items"] == [["a", 30, {"n": 30}]]


def test_what_was_removed_is_forgotten_after_a_month(tmp_path, monkeypatch):
    store = WorkStore(tmp_path)
    gone, used = store.add_file(b"1"), store.add_file(b"2")
    bodies = {"a": {"removed": True, "files": [gone]}, "b": {"files": [used]}}
    store.exchange(0, [Write(key, 0, "", body) for key, body in bodies.items()])
    store.tidy()
    assert store.file(gone) == b"1"
    monkeypatch.setattr("oddsmith.web.store._KEPT_AFTER_REMOVAL", -1)
    store.tidy()
    assert ([row[0] for row in store.exchange(0, [])["items"]], store.file(used)) == (["b"], b"2")
    with pytest.raises(OddsmithError, match="Choose it again"):
        store.file(gone)


def test_a_newer_or_damaged_store_is_refused_and_left_whole(tmp_path):
    store = WorkStore(tmp_path)
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, words in [(store.path.read_bytes(), "newer"), (b"my notes" * 99, "Move it aside")]:
        store.path.write_bytes(content)
        with pytest.raises(OddsmithError, match=words):
            store.exchange(0, [Write("a", 0, "", {})])
        assert store.path.read_bytes() == content


def test_a_store_of_version_1_still_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "work.sqlite")) as database:
        database.executescript((SAMPLES / "store-1.sql").read_text())
    bodies = [body for _, _, body in WorkStore(tmp_path).exchange(0, [])["items"]]
    [[_, key]] = next(body["files"] for body in bodies if body["kind"] == "record")
    assert WorkStore(tmp_path).file(key).startswith(b"face,")
