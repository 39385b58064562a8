"""What a browser sent. It is only ever plain values: never a path to open, never code to run.

A field is text, a switch, a list or a table of values. Where a list is expected, text with an
entry on each line will do.
"""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.report.figures import as_chance, as_whole
from oddsmith.sheets.source import Source
from oddsmith.web.controls import CONTROLS

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+ ?%?")


@dataclass(frozen=True)
class Form:
    """`served` is the file named on the command line, and `home` the folder of kept work. No
    request can change either.

    A question puts in `offers` what the page's controls need, such as a roll's parameters. Those
    are sent even if it is then refused.
    """

    view: str
    fields: dict[str, Any]
    served: str | None = None
    home: str = ""
    offers: dict[str, Any] = field(default_factory=dict)

    def label(self, name: str) -> str:
        return f'"{CONTROLS.get(self.view, {}).get(name, name)}"'

    def text(self, name: str) -> str | None:
        """A field's text, or None if it is blank."""
        return text_of(self.fields.get(name), name) or None

    def needed(self, name: str) -> str:
        if text := self.text(name):
            return text
        raise self.missing(name)

    def missing(self, name: str) -> OddsmithError:
        return OddsmithError(f"Fill in {self.label(name)}.", option=name)

    def lines(self, name: str) -> list[str]:
        given = self.fields.get(name)
        entries = given if isinstance(given, list) else text_of(given, name).split("\n")
        return [text for entry in entries if (text := text_of(entry, name))]

    def listed(self, name: str) -> list[str]:
        """As `lines`, but in text a comma also parts one name from the next."""
        if isinstance(self.fields.get(name), list):
            return self.lines(name)
        parts = (part.strip() for line in self.lines(name) for part in line.split(","))
        return [part for part in parts if part]

    def rows(self, name: str, width: int, needed: int | None = None) -> list[list[str]]:
        return rows_of(self.fields.get(name), name, width, needed)

    def named(self, name: str) -> dict[str, Any]:
        return named_of(self.fields.get(name), name)

    def ticked(self, name: str) -> bool:
        return bool(self.fields.get(name))

    def number(self, name: str) -> str | None:
        return plain_number(self.text(name) or "") or None

    def chance(self, name: str) -> str | None:
        if (text := self.number(name)) is not None:
            with blaming(name):
                as_chance(text, self.label(name))
        return text

    def whole(self, name: str, least: int = 1) -> int | None:
        with blaming(name):
            text = self.text(name)
            return None if text is None else as_whole(text, self.label(name), least)

    def count(self, name: str, least: int = 1) -> int:
        """As `whole`, for a field that may not be blank."""
        if (number := self.whole(name, least)) is None:
            raise self.missing(name)
        return number

    def uploads(self) -> list[Source]:
        """The files that were sent with the question, or sent before it and kept."""
        if (upload := self.text("upload")) is not None:
            try:
                data = base64.b64decode(upload, validate=True)
            except ValueError:
                raise OddsmithError("The file did not arrive whole. Choose it again.") from None
            return [Source(self.text("filename") or "the file", data)]
        if not (files := self.rows("files", 2)):
            return []
        from oddsmith.web.store import WorkStore

        return [Source(name, WorkStore(self.home).file(key, name)) for name, key in files]


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Marks this box for an error that names none. A path such as `kinds.1.0` is a box in a row."""
    try:
        yield
    except OddsmithError as error:
        error.option = error.option or path
        raise


def plain_number(text: str) -> str:
    """`1,000` as 1000, and `12,5%` as 12.5%. Anything else is left for its reader to judge."""
    if _THOUSANDS.fullmatch(text):
        return text.replace(",", "")
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def text_of(given: object, path: str) -> str:
    if not isinstance(given, str | None):
        raise _misshapen(path, "text")
    return (given or "").strip()


def named_of(given: object, path: str) -> dict[str, Any]:
    if given and not isinstance(given, dict):
        raise _misshapen(path, "an object")
    return given if isinstance(given, dict) else {}


def list_of(given: object, path: str) -> list[Any]:
    if given and not isinstance(given, list):
        raise _misshapen(path, "a list")
    return given if isinstance(given, list) else []


def rows_of(given: object, path: str, width: int, needed: int | None = None) -> list[list[str]]:
    """The rows that are not blank. Each must have its first `needed` cells, or else all of them."""
    rows = []
    for at, row in enumerate(list_of(given, path)):
        cells = [text_of(cell, path) for cell in [*list_of(row, path), *[""] * width][:width]]
        if any(cells) and "" in cells[:needed]:
            problem = "A row is only partly filled in. Finish it, or remove it."
            raise OddsmithError(problem, option=f"{path}.{at}.{cells.index('')}")
        if any(cells):
            rows.append(cells)
    return rows


def _misshapen(path: str, shape: str) -> OddsmithError:
    return OddsmithError(f"A request must be a JSON object, in which {path} is {shape}.")
