"""Advice in the command line's terms: a keyword becomes a flag."""

import re
from collections.abc import Mapping

from oddsmith.advice import Analysis, FrontDoor, Option

# The flags that are not spelled like their keywords.
_FLAGS = {"inputs": "input", "partner": "with", "read_as": "as", "settings": "set"}
_NEEDS_NO_QUOTES = re.compile(r"[\w%+,./:=@-]+")


class CommandLine(FrontDoor):
    def option(self, option: Option) -> str:
        flag = "--" + _FLAGS.get(option.name, option.name).replace("_", "-")
        match option.value:
            case False if option.name == "independent":
                return "--one-row"
            case None | True:
                return flag
            case Mapping() as named:
                values = [f"{name}={value}" for name, value in named.items()]
            case list() | tuple() as several:
                values = list(map(str, several))
            case value:
                values = [str(value)]
        return " ".join(f"{flag} {shell_word(value)}" for value in values)

    def options(self, options: tuple[Option, ...]) -> str:
        return " ".join(map(self.option, options))

    def analysis(self, analysis: Analysis) -> str:
        return f"oddsmith {analysis.name} {self.options(analysis.options)}".rstrip()

    def raise_limit(self, name: str, amount: int | str) -> str:
        return f"pass --limit {name}={amount}"


def shell_word(text: str) -> str:
    """The text as one argument. Double quotes suit every shell, unless it would expand them."""
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    if not re.search(r'["$`\\!]', text):
        return f'"{text}"'
    return "'" + text.replace("'", "'\\''") + "'"
