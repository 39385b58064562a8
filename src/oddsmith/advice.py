"""Advice and doubts as data. Library code names an option, and each front door words it.

An option is named by its Python keyword. Put into a sentence, `Option("die", "d6")` reads
`die='d6'` in Python, `--die d6` on the command line, and as a control's label on the page. So such
a sentence must be written when it is needed, never as a module's constant.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Option:
    """A keyword of a library function, perhaps with a value. A switch has the value True."""

    name: str
    value: object = field(default=None, hash=False)  # it may be a list or a dict

    def __str__(self) -> str:
        return front_door().option(self)


@dataclass(frozen=True)
class Analysis:
    """Another question to ask, named by its library function, with the options to give it."""

    name: str
    options: tuple[Option, ...] = ()

    def __str__(self) -> str:
        return front_door().analysis(self)


@dataclass(frozen=True)
class Alternative:
    """Another way to read the input, and the options that choose it."""

    words: str
    options: tuple[Option, ...]

    def __str__(self) -> str:
        return f"{self.words}: {front_door().options(self.options)}"


@dataclass(frozen=True)
class Doubt:
    """A guess about the input that could change a figure, or a part of it that was passed over.

    `about` is the name of the result that it concerns, or empty for all of them.
    """

    words: str
    alternatives: tuple[Alternative, ...] = ()
    about: str = ""

    def __str__(self) -> str:
        return with_alternatives(self.words, self.alternatives)


def with_alternatives(words: str, alternatives: tuple[Alternative, ...]) -> str:
    return "\n".join([words, *(f"- {alternative}" for alternative in alternatives)])


# What a flag does for the output, Python does by a method of the result.
_METHODS = {
    "csv": ".records()",
    "json": "the result's fields",
    "full": "print(result.full())",
    "plot": ".plot(path)",
}


class FrontDoor:
    """How Python callers are advised. The command line and the page have subclasses."""

    def option(self, option: Option) -> str:
        if option.name in _METHODS:
            return _METHODS[option.name]
        return f"{option.name}=" + ("..." if option.value is None else repr(option.value))

    def options(self, options: tuple[Option, ...]) -> str:
        return ", ".join(map(self.option, options))

    def analysis(self, analysis: Analysis) -> str:
        given = f"..., {self.options(analysis.options)}" if analysis.options else ""
        return f"oddsmith.{analysis.name}({given})"

    def raise_limit(self, name: str, amount: int | str) -> str:
        """The end of the sentence "To raise the limit, ..."."""
        return f"work inside `with oddsmith.allow({name}={amount})`"


_PYTHON = FrontDoor()
_door: ContextVar[FrontDoor] = ContextVar("door", default=_PYTHON)


def front_door() -> FrontDoor:
    return _door.get()


@contextmanager
def worded_for(door: FrontDoor) -> Iterator[None]:
    token = _door.set(door)
    try:
        yield
    finally:
        _door.reset(token)
