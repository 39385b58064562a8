"""A call to the library, and the command that makes the same call. One is made from the other,
so the command that the page shows cannot drift from its answer."""

from collections.abc import Callable
from inspect import signature
from typing import Any, NamedTuple

from oddsmith.advice import Option
from oddsmith.command_line import CommandLine, shell_word
from oddsmith.errors import OddsmithError
from oddsmith.sheets.source import Source
from oddsmith.web.form import Form
from oddsmith.web.layout import Answer, shown


class Given(NamedTuple):
    """A value that a command spells differently: as `words`, or not at all if they are None.

    With `text`, the words name a file that the page offers beside the command.
    """

    value: Any
    words: Any
    text: str | None = None


ONE_WORKER = Given(1, None)  # one question should not take every core


class LibraryCall:
    """Options that are None, False or empty are left out."""

    def __init__(
        self, form: Form, function: Callable[..., Any], /, *arguments: Any, **options: Any
    ) -> None:
        self._form, self._function = form, function
        self._arguments = list(map(_given, arguments))
        self._options = {name: _given(value) for name, value in options.items() if _is_set(value)}

    def run(self) -> Any:
        options = {name: given.value for name, given in self._options.items()}
        if self._form.ticked("exact") and "exact" in signature(self._function).parameters:
            options["exact"] = True
        return self._function(*(given.value for given in self._arguments), **options)

    def answer(self, result: Any = None) -> Answer:
        return shown(self.run() if result is None else result, self._form) | self.command()

    def command(self, name: str = "") -> Answer:
        words = ["oddsmith", name or self._form.view]
        for given in self._arguments:
            several = given.words if isinstance(given.words, list) else [given.words]
            words += [shell_word(str(word)) for word in several if word is not None]
        flags = [Option(key, x.words) for key, x in self._options.items() if x.words is not None]
        flags += [Option("exact", True)] * self._form.ticked("exact")
        every = [*self._arguments, *self._options.values()]
        files = [{"filename": x.words, "text": x.text} for x in every if x.text is not None]
        line = " ".join([*words, CommandLine().options(tuple(flags))]).rstrip()
        return {"command": {"line": line, "files": files}}


def pasted(text: str, filename: str) -> Given:
    return Given(Source(filename, text.encode(errors="replace")), filename, text)


def sheets_of(form: Form, field: str, filename: str) -> list[Given]:
    """The uploaded files, or else the pasted text. A folder's files are named once, by it."""
    if not (uploads := form.uploads()):
        if form.text(field) is None:
            problem = "There is nothing to read yet. Paste some cells, or choose a file."
            raise OddsmithError(problem, option="sheet")
        return [pasted(form.fields[field], filename)]
    tops = [source.name.partition("/")[0] for source in uploads]
    return [
        Given(source, None if top in tops[:at] else "./" * top.startswith("-") + top)
        for at, (source, top) in enumerate(zip(uploads, tops, strict=True))
    ]


def one_sheet(form: Form, filename: str) -> Given:
    sheet, *others = sheets_of(form, "sheet", filename)
    if others:
        raise OddsmithError("This reads one file at a time. Choose one.", option="sheet")
    return sheet


def _given(value: Any) -> Given:
    return value if isinstance(value, Given) else Given(value, value)


def _is_set(value: Any) -> bool:
    return value is not None and value is not False and value != [] and value != {}
