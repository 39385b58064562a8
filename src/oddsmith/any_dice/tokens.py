"""A program's text as tokens, and errors that point at one."""

import re
from typing import NamedTuple

from oddsmith.errors import LimitError, OddsmithError, TextError, quoted

_TOKEN = re.compile(
    r"""(?P<space>[\s\u200b\ufeff]+|\\[^\\]*\\)
    |(?P<number>[0-9]+)
    |(?P<variable>[A-Z_]+)
    |(?P<word>[a-z][a-z_]*)
    |(?P<string>"[^"]*")
    |(?P<sign>\.\.|[<>!]=|[-+*/^@\#!&|=<>(){}\[\],:?])""",
    re.VERBOSE,
)
_STRAYS = {
    "\\": "This comment is never closed. End it with another backslash.",
    '"': 'This text is never closed. End it with another ".',
    "'\u201c\u201d\u2018\u2019": 'Put a name in straight double quotes: named "attack".',
    ".": "AnyDice has only whole numbers. For 1.5 times X write X * 3 / 2; a range is {1..6}.",
    "%": "AnyDice has no %. A percentile die is d100, and a remainder is A - A / B * B.",
    ";": "Statements need nothing between them. Take out the semicolon.",
    "\u2212\u2013\u2014": "This is a long dash. Write a minus as -.",
}


class Token(NamedTuple):
    """`kind` is number, variable, word, string, sign or end. `start` is its place in `source`."""

    kind: str
    text: str
    start: int
    source: str

    @property
    def line(self) -> int:
        return self.source.count("\n", 0, self.start) + 1


class ProgramError(TextError):
    """A mistake in an AnyDice program. `text` is the line that has it, and `line` its number."""

    line = 0


def tokens_of(source: str) -> list[Token]:
    tokens, at = [], 0
    while at < len(source):
        if not (found := _TOKEN.match(source, at)):
            stray = source[at]
            usual = f"{quoted(stray)} means nothing here. A comment goes \\ between backslashes \\."
            problem = next((advice for marks, advice in _STRAYS.items() if stray in marks), usual)
            raise mistake(problem, Token("sign", stray, at, source))
        if found.lastgroup != "space":
            tokens.append(Token(str(found.lastgroup), found[0], at, source))
        at = found.end()
    end = tokens[-1].start + len(tokens[-1].text) if tokens else 0
    return [*tokens, Token("end", "", end, source)]


def mistake(problem: str, at: Token) -> ProgramError:
    first = at.source.rfind("\n", 0, at.start) + 1
    text, column = at.source[first:].partition("\n")[0], at.start - first
    error = ProgramError(f"Line {at.line}: {problem}", text, column, column + len(at.text))
    error.line = at.line
    return error


def placed(error: OddsmithError, at: Token) -> OddsmithError:
    """The error with its place in the program, unless it has one already."""
    if hasattr(error, "line"):
        return error
    if not isinstance(error, LimitError):
        return mistake(error.problem, at)
    refusal = error.saying(f"Line {at.line}: {error.problem}")
    vars(refusal)["line"] = at.line
    return refusal
