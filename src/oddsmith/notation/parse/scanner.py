"""A place in the text. Whether two things touch can matter, so there is no list of tokens."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from oddsmith.errors import LimitError, OddsmithError, TextError, quoted
from oddsmith.limits import DIGITS, NESTING
from oddsmith.notation.modifiers import Value
from oddsmith.notation.parse.dialects import Dialect
from oddsmith.notation.tree import Node, Span, simplest

# One character for one, so that a caret under the folded text is right for the original too.
_FOLDED = str.maketrans(
    {
        **{chr(code + 0xFEE0): chr(code).lower() for code in range(0x21, 0x7F)},
        **{letter: letter.lower() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
        **dict.fromkeys("−‐‑‒–—﹣", "-"),
        **dict.fromkeys("×✕✖·⋅∗", "*"),
        **dict.fromkeys("÷∕⁄", "/"),
        **dict.fromkeys("≧⩾", "≥"),
        **dict.fromkeys("≦⩽", "≤"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("\u200b\u2060\ufeff", " "),
    }
)
WORD = re.compile(r"[^\W\d]\w*")
_NO_LABEL = re.compile(r"\s*\[(?=.*[0-9])[-+*/<>=,.\s0-9d]+\]")
_SPACE = re.compile(r"\s")
_NUMBER = re.compile(r"[0-9]*\.[0-9]+|[0-9]+")
_SIGN = re.compile(r"[<>=!]=|[<>=≤≥≠]")
_SIGN_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_LABEL = re.compile(r"\s*(?:\[(?!\[)[^\]]*\]|&\{[^}]*\})")
# A line that names a roll, where neither it nor the next line shows that the roll goes on.
_NAMING_LINE = re.compile(
    r"""^(?!.*\b(?:if|then|else|elif|and|or|not|in)\s*$)"""
    r"""([ \t]*[^\W\d]\w*[ \t]*=(?![=<>])[^;#\n]*[\w)\]}"'!%][ \t\r]*)\n"""
    r"""(?=\s*(?!(?:then|else|elif|and|or|in)\b)[\w("'{])""",
    re.MULTILINE,
)


class AtSpan:
    """Gives a refusal from inside a `with` block its place in the text."""

    def __init__(self, text: str, span: Span) -> None:
        self.text = text
        self.span = span

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OddsmithError) and not isinstance(error, LimitError | TextError):
            raise TextError(error.problem, self.text, *self.span) from None


class TextParameter(NamedTuple):
    """A name that takes its value from outside the text. `default` is what the text gives it."""

    name: str
    span: Span
    given: bool
    default: Value | None = None


def folded(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLDED)


class Scanner:
    """Also gathers what is learnt about the text on the way."""

    def __init__(
        self,
        text: str,
        dialect: Dialect,
        given: Mapping[str, Node | None],
        blanks: Iterable[Span] = (),
    ) -> None:
        """`blanks` are parts of the text to read as spaces."""
        self.text = text
        self.dialect = dialect
        self.folded = folded(text)
        if "\n" in text:
            self.folded = _NAMING_LINE.sub(r"\1;", self.folded)
        for start, end in blanks:
            self.folded = self.folded[:start] + " " * (end - start) + self.folded[end:]
        self._spaces = {*map(re.Match.start, _SPACE.finditer(self.folded))}
        self._has_labels = "[" in self.folded or "&" in self.folded
        self.at = 0
        self.depth = 0
        self.faces_listed = 0
        self.free_words = False  # whether words after the roll are a comment
        self.given = {name.casefold(): (name, given[name]) for name in given}
        self.named: dict[str, Node] = {}  # by the text itself, and in scope here
        self.definitions = 0
        self.parameters: dict[str, TextParameter] = {}
        self.last_name = -1  # where the latest name was read
        self.unchecked = 0  # above 0, dice will never be rolled as read, and so may be impossible
        self.doubts: list[str] = []
        self.borrowed: list[str] = []  # what was read that the dialect's own tool lacks
        self.foreign_question = False  # a comparison was read that the tool has no way to ask
        self.colours = False  # a modifier was read as only colouring the dice

    def setting(self, name: str) -> Node | None:
        return self.given.get(name.casefold(), (name, None))[1]

    def typed(self, length: int) -> str:
        """The next so many characters, with their capitals."""
        return self.text[self.next : self.next + length]

    @property
    def next(self) -> int:
        """Where the next thing starts, past any spaces."""
        at = self.at
        while at in self._spaces:
            at += 1
        return at

    @property
    def touching(self) -> bool:
        return self.at not in self._spaces

    def sees(self, literal: str) -> bool:
        return self.folded.startswith(literal, self.next)

    def take(self, literal: str) -> bool:
        if found := self.folded.startswith(literal, start := self.next):
            self.at = start + len(literal)
        return found

    def peek(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.folded, self.next)
        return found[0] if found else ""

    def read(self, pattern: re.Pattern[str]) -> str:
        if not (found := pattern.match(self.folded, self.next)):
            return ""
        self.at = found.end()
        return found[0]

    def keyword(self, word: str) -> bool:
        if found := self.sees(word) and self.peek(WORD) == word:
            self.take(word)
        return found

    def number(self) -> Value | None:
        if not (found := _NUMBER.match(self.folded, self.next)):
            return None
        digits, self.at = found[0], found.end()
        if len(digits) > DIGITS.default:  # which is fixed
            DIGITS.check(len(digits), "A number in this roll")
        if "." in digits:
            return simplest(Fraction(digits))
        return int(digits)

    def signed_number(self) -> Value | None:
        start = self.at
        sign = -1 if self.take("-") else 1
        if (number := self.number()) is None:
            self.at = start
            return None
        return sign * number

    def sign(self) -> str:
        """A comparison, as the dialect means it."""
        written = self.read(_SIGN)
        sign = _SIGN_SPELLINGS.get(written, written)
        return self.dialect.signs.get(sign, sign)

    def borrow(self, spelling: str, own: Container[str]) -> None:
        if spelling not in own:
            self.borrowed.append(spelling)

    def skip_labels(self) -> None:
        while self._has_labels and (label := _LABEL.match(self.folded, self.at)):
            if _NO_LABEL.fullmatch(label[0]):
                self.doubts.append(
                    f"{quoted(label[0].strip())} was taken as a label, and left out."
                )
            self.at = label.end()

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > NESTING.value:
            raise NESTING.spent("This roll", "Remove some of its brackets or signs.")
        yield
        self.depth -= 1

    def error(self, problem: str, start: int | None = None, end: int | None = None) -> TextError:
        """A mistake in what was read from `start`, or else in what comes next."""
        if start is None:
            return TextError(problem, self.text, self.next, end)
        return TextError(problem, self.text, start, self.at if end is None else end)
