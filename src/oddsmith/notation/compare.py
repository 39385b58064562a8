"""Several rolls answered side by side, each with how it was read: the `odds` command and page."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.notation.evaluate.exact import evaluate
from oddsmith.notation.notes import notes_on
from oddsmith.notation.parse.chat_lines import Parsed, parse
from oddsmith.notation.parse.dialects import Dialect, dialect_named
from oddsmith.notation.report.reading import reading
from oddsmith.notation.report.rolls import odds_report
from oddsmith.notation.tree import is_question
from oddsmith.report.model import Block, Report
from oddsmith.report.result import Result, Results


@dataclass(frozen=True)
class Answer(Result):
    """A `question` is a comparison, whose die shows 1 for yes and 0 for no."""

    name: str
    die: Die
    reading: str
    notes: tuple[str, ...]
    question: bool
    working: tuple[Block, ...]

    def _report(self) -> Report:
        return odds_report([self])


class Comparison(Results[Answer]):
    def _report(self) -> Report:
        return odds_report(self.items)


def compare(
    texts: Sequence[str], *, dialect: str | None = None, explain: bool = False
) -> Comparison:
    if not texts:
        raise OddsmithError("Give at least one roll, such as 2d6+3.")
    language = dialect_named(dialect)
    # All are read first, so that a slip in the last is not found after long work on the first.
    rolls = [parse(text, language) for text in texts]
    return Comparison(tuple(_answer(parsed, language, explain) for parsed in rolls))


def _answer(parsed: Parsed, dialect: Dialect, explain: bool) -> Answer:
    die = evaluate(parsed.tree, parsed.text)
    working: list[Block] = []
    if explain:
        from oddsmith.notation.report.explain import explanation

        working = explanation(parsed, die)
    words, notes = reading(parsed.tree), notes_on(parsed, dialect)
    return Answer(parsed.text, die, words, notes, is_question(parsed.tree), tuple(working))
