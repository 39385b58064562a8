"""Every error that Oddsmith raises. A message names the cause, the place and the fix."""

from collections.abc import Iterable
from typing import Self

from oddsmith.advice import Alternative, with_alternatives

_QUOTED_CHARACTERS = 60
_NAMES_LISTED = 30


class OddsmithError(Exception):
    """Something that the user can put right.

    `option` is the keyword at fault, and `alternatives` are readings to choose among.
    """

    def __init__(
        self, *args: object, option: str = "", alternatives: Iterable[Alternative] = ()
    ) -> None:
        super().__init__(*args)
        self.option = option
        self.alternatives = tuple(alternatives)

    @property
    def problem(self) -> str:
        """The message, without its alternatives or its caret."""
        return str(self.args[0]) if self.args else ""

    def saying(self, problem: str) -> Self:
        """The same error in other words, as when a caller adds where it happened."""
        error = type(self)(problem, *self.args[1:])
        vars(error).update(vars(self))
        return error

    def __str__(self) -> str:
        return with_alternatives(self.problem, self.alternatives)


class LimitError(OddsmithError):
    """The work asked for is past a limit. The message says how to raise it."""

    limit = ""  # the limit's name, if it has one


class TextError(OddsmithError):
    """A mistake at a known place in one line of text, shown with a caret beneath it."""

    def __init__(self, problem: str, text: str, start: int, end: int | None = None) -> None:
        super().__init__(problem, text, start, end)
        self.text = text
        self.start = start
        self.end = max(end or 0, start + 1)

    def __str__(self) -> str:
        first = max(0, self.start - _QUOTED_CHARACTERS // 2)
        last = first + _QUOTED_CHARACTERS
        before = ("..." if first else "") + self.text[first : self.start]
        marked = self.text[self.start : min(self.end, last)]
        after = self.text[self.end : last] + ("..." if last < len(self.text) else "")
        line = "".join(c if c.isprintable() else " " for c in before + marked + after)
        caret = " " * columns(before) + "^" * max(1, columns(marked))
        return f"{super().__str__()}\n\n    {line}\n    {caret}"


def columns(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def quoted(value: object) -> str:
    """A user's value as a message shows it: on one line, and cut short when it is long."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print very long integers
        return "a number too long to show"
    return text if len(text) <= _QUOTED_CHARACTERS else text[: _QUOTED_CHARACTERS - 3] + "..."


def will_not_load(job: str, package: str, error: ImportError, instead: str) -> BaseException:
    """What to raise when a compiled package fails to import."""
    if isinstance(error.__cause__, KeyboardInterrupt):
        return error.__cause__
    return OddsmithError(
        f"{job} needs {package}, which will not load here ({error}). Install it again,"
        f" or {instead}."
    )


def unknown(
    kind: str, name: object, known: Iterable[str], where: str = "", option: str = ""
) -> OddsmithError:
    """The error for a name that does not exist: it suggests the nearest and lists the rest."""
    from difflib import get_close_matches

    names = list(known)
    by_folded = {other.casefold(): other for other in names}
    message = f"There is no {kind} called {quoted(name)}{f' in {where}' if where else ''}."
    typed = name.casefold()[:_QUOTED_CHARACTERS] if isinstance(name, str) else ""
    for nearest in get_close_matches(typed, by_folded, n=1):
        message += f" Did you mean {quoted(by_folded[nearest])}?"
    if names:
        more = f" and {len(names) - _NAMES_LISTED:,} more" if len(names) > _NAMES_LISTED else ""
        message += f" The choices are: {', '.join(names[:_NAMES_LISTED])}{more}."
    return OddsmithError(message, option=option)
