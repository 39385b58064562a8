"""What an exported file needs from a language, beyond the syntax of the mechanism itself."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from oddsmith.errors import OddsmithError, quoted
from oddsmith.randomizers.exports.translation import Syntax

_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,59}")
_LINE = 88


class Language(Syntax):
    lang: str  # as `export` takes it; its template has the same name
    title: str
    keywords: str
    parameter = "{}"  # one input of a draw
    after_self = "{}"  # an argument of a private method
    first_index = 0  # of the words in a save
    to_word = "words[{at}] = {field}"
    from_word = "{field} = words[{at}]"
    # Declarations: of one word of state or of several, and of a constant or of a table.
    scalar_field: str
    array_field: str
    scalar: str
    table: str
    table_end: str
    # The types of a table, in a language that has to say.
    types: ClassVar[dict[type, str]] = {int: "", str: ""}

    def __init__(self, name: str, namespace: str) -> None:
        self.name = self._identifier(name, "name")
        parts = re.split(r"\.|::", namespace) if isinstance(namespace, str) else [namespace]
        self.namespace = [self._identifier(part, "namespace") for part in parts if namespace]

    @abstractmethod
    def escaped(self, character: str) -> str:
        """A character inside double quotes, in a form that can mean nothing else."""

    def values(self) -> dict[str, str]:
        """What the template calls things."""
        return {"name": self.name, "namespace": ".".join(self.namespace)}

    def listed(self, arguments: Sequence[str]) -> str:
        """As they follow anything that every call takes first."""
        return ", ".join(arguments)

    def text(self, text: str) -> str:
        """A string literal."""
        spelt = (
            c if re.fullmatch(r"[A-Za-z0-9 _+.,:;!()'-]", c) else self.escaped(c) for c in text
        )
        return f'"{"".join(spelt)}"'

    def definition(self, name: str, value: int | Sequence[int] | Sequence[str | int]) -> str:
        """A constant, or a table over as many lines as it needs."""
        if isinstance(value, int):
            return self.scalar.format(name=self.constant(name), value=value)
        kind = str if any(isinstance(entry, str) for entry in value) else int
        entries = [self.entry(entry, kind) for entry in value]
        opening = self.table.format(name=self.constant(name), type=self.types[kind])
        if len(line := opening + ", ".join(entries) + self.table_end) <= _LINE:
            return line
        rows = [""]
        for entry in entries:
            if rows[-1] and len(rows[-1]) + len(entry) > _LINE - 4:
                rows.append("")
            rows[-1] += f"{entry}, "
        body = [self.indent + row.rstrip() for row in rows]
        return "\n".join([opening.rstrip(), *body, self.table_end])

    def entry(self, value: str | int, kind: type) -> str:
        """A typed language cannot mix numbers with text, so there they become text too."""
        as_text = isinstance(value, str) or (kind is str and self.types[str])
        return self.text(str(value)) if as_text else str(value)

    def _identifier(self, given: object, what: str) -> str:
        if not isinstance(given, str) or not _IDENTIFIER.fullmatch(given):
            example = "CritLuck" if what == "name" else "Game or Game.Combat"
            raise OddsmithError(
                f"The {what} cannot be {quoted(given)}. Start with a letter and use up to 60"
                f" letters, digits and underscores, as in {example}."
            )
        if given in self.keywords.split():
            raise OddsmithError(f"{given} is reserved in {self.title}. Choose another {what}.")
        return given


def method_name(name: str) -> str:
    """The template's own `draw` counts the draw, and then calls the mechanism's."""
    return "decide" if name == "draw" else name


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def camel_case(name: str) -> str:
    return name[:1] + pascal_case(name)[1:]


def utf16_escapes(character: str) -> str:
    units = character.encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)


def indexed(name: str, index: str | None) -> str:
    return name if index is None else f"{name}[{index}]"
