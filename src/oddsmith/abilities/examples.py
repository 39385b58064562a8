"""The casts and the board that ship with Oddsmith, for users to copy and change."""

from importlib.resources import files
from os import PathLike
from os.path import lexists
from pathlib import Path

from oddsmith.errors import OddsmithError
from oddsmith.report.files import write_whole

EXAMPLES = ("villains.py", "villains.csv", "rivals.py", "rivals.csv", "board.csv")


def example_text(name: str) -> str:
    return (files("oddsmith.abilities") / "bundled" / name).read_text(encoding="utf-8")


def copy_examples(folder: str | PathLike[str]) -> dict[Path, bool]:
    """Each example's place in the folder, and whether it was written: nothing is overwritten."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OddsmithError(
            f"Cannot make the folder {folder}: {error.strerror}. Name a folder you can write to."
        ) from None
    places = {Path(folder, name): not lexists(Path(folder, name)) for name in EXAMPLES}
    for path, is_free in places.items():
        if is_free:
            write_whole(path, example_text(path.name))
    return places
