"""The databases in data/ were written by Foundry's own library: see make_databases.js."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest

from oddsmith import LimitError, OddsmithError, allow
from oddsmith.rolls import Source, read_rolls

DATA = Path(__file__).parent / "data"
PLAYED = [n % 20 + 1 for n in range(20, 119)] + [1]
OLD_CHAT = b'{"_id": "a", "roll": {"dice": [{"faces": 20, "rolls": [{"roll": 7}]}]}}'


def rolled(*sources):
    [tally] = read_rolls(sources).tallies
    return (tally.order + 1).tolist()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Source("world.zip", data.getvalue())


@pytest.fixture
def world():
    """With another database, and the chat file that an update of Foundry leaves behind."""
    kinds = {"messages": "played", "actors": "older"}
    files = {
        f"w/data/{k}/{f.name}": f for k, name in kinds.items() for f in (DATA / name).iterdir()
    }
    others = {"w/world.json": b"{}", "w/data/messages.db": OLD_CHAT, "w/map.png": bytes(10**6)}
    return {name: file.read_bytes() for name, file in files.items()} | others


def test_a_world_as_a_folder(world, tmp_path):
    for name, content in world.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    for folder in ("", "w", "w/data", "w/data/messages"):
        assert rolled(tmp_path / folder) == PLAYED
    shutil.rmtree(tmp_path / "w/data/messages")
    assert rolled(tmp_path / "w") == [7]


def test_a_world_as_a_zip_of_which_only_the_chat_is_unpacked(world):
    with allow(file_bytes=100_000):
        assert rolled(zipped(world)) == PLAYED
    with allow(file_bytes=100_000), pytest.raises(LimitError, match="Unpacking"):
        rolled(zipped({"w/data/messages.db": OLD_CHAT * 10_000}))


def test_a_world_as_uploaded_files(world):
    assert (
        rolled(*(Source(name.replace("/", "\\"), data) for name, data in world.items())) == PLAYED
    )
    assert rolled(*(Source(f.name, f.read_bytes()) for f in (DATA / "played").iterdir())) == PLAYED


def test_a_folder_copied_over_an_older_copy(tmp_path):
    for copy in ("older", "newer"):
        shutil.copytree(DATA / copy, tmp_path, dirs_exist_ok=True)
    assert len(list(tmp_path.glob("*.ldb"))) > 1
    assert rolled(tmp_path) == [n % 20 + 1 for n in range(54, 65)]


def test_what_a_crash_leaves_behind(tmp_path):
    shutil.copytree(DATA / "played", tmp_path, dirs_exist_ok=True)
    (tmp_path / "000099.ldb").write_bytes(next(tmp_path.glob("*.ldb")).read_bytes()[:500])
    [journal] = tmp_path.glob("*.log")
    journal.write_bytes(journal.read_bytes()[:-100])
    assert rolled(tmp_path) == [*PLAYED[:-1], 20]


def test_worlds_that_cannot_be_read(world):
    table = next(name for name in world if "messages/" in name and name.endswith(".ldb"))
    for files, words in (
        (world | {table: world[table][100:]}, "is damaged"),
        ({name: data for name, data in world.items() if name != table}, "lacks its file"),
        (world | {"v/data/chat.db": OLD_CHAT}, "more than one world"),
        ({"w/data/messages.db": b""}, "is empty"),
        ({"holiday.jpg": b""}, "no Foundry chat"),
    ):
        with pytest.raises(OddsmithError, match=words):
            rolled(zipped(files))
