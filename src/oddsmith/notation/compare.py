"""Rolls answered side by side or across a sweep, each with how it was read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.dice import Die
from oddsmith.dice.cost import one_budget
from oddsmith.errors import OddsmithError
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.inputs.sweeps import SweepGrid, read_sweeps, settings_name
from oddsmith.notation.evaluate.exact import evaluate
from oddsmith.notation.formulas import check_used
from oddsmith.notation.lines import UnsetParameterError, read
from oddsmith.notation.notes import remarks_on
from oddsmith.notation.parse.chat_lines import Parsed
from oddsmith.notation.ranks import ranked
from oddsmith.notation.report.reading import rank_name, reading
from oddsmith.notation.tree import is_question, words_of
from oddsmith.report.model import Block
from oddsmith.report.progress import progress
from oddsmith.report.result import Result, Results


@dataclass(frozen=True)
class RollOdds(Result):
    """A `question` is one of yes or no, whose die shows 1 or 0. `words` are those that the text
    can give, in the order written, and `rank` is a place in a pool, counted from the highest."""

    name: str
    text: str
    die: Die
    reading: str
    question: bool
    words: tuple[str, ...]
    settings: Mapping[str, Any]
    rank: int | None = None
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    working: tuple[Block, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Comparison(Results[RollOdds]):
    """`percentile` has those that were asked for, besides the usual ones."""

    sweep: SweepGrid = field(default_factory=lambda: SweepGrid({}))
    percentile: Mapping[str, Fraction] = field(default_factory=dict)


def compare(
    texts: str | Sequence[str],
    *,
    dialect: str | None = None,
    settings: Mapping[str, Any] | None = None,
    sweep: Any = None,
    percentile: Any = None,
    ranks: bool = False,
    explain: bool = False,
) -> Comparison:
    """The odds of each text, with its reading and any doubts about it.

    There is a result for each combination of a `sweep`, such as `"AC=10..20"` or a list of those.
    With `ranks` there is one for each place in a pool, the highest first.
    """
    texts = list(texts) if isinstance(texts, list | tuple) else [texts]  # type: ignore[list-item]
    if not texts:
        raise OddsmithError("Give at least one roll, such as 2d6+3.")
    fixed = dict(settings or {})
    grid, shares = read_sweeps(sweep, fixed), read_percentiles(percentile)
    if fixed or grid:
        check_used([*fixed, *grid.names], texts, dialect)
    jobs = [(text, swept) for text in texts for swept in grid.combinations()]
    # All are read first, so that a slip in the last is not found after long work on the first.
    readings = [_read(text, dialect, fixed, swept) for text, swept in jobs]
    answers: list[RollOdds] = []
    with one_budget() if grid else nullcontext(), progress("Working out", len(jobs)) as reached:
        for done, ((text, swept), parsed) in enumerate(zip(jobs, readings, strict=True)):
            label = text if len(texts) > 1 or not (grid or ranks) else ""
            try:
                for answer in _answers(parsed, dialect is not None, ranks, explain):
                    place = rank_name(answer.rank) if answer.rank else ""
                    name = " ".join(filter(None, [label, settings_name(swept), place]))
                    answers.append(replace(answer, name=name, text=text, settings=fixed | swept))
            except OddsmithError as error:
                raise _with_settings(error, swept) from None
            reached(done)
    # A doubt about a text holds for all of its results, and is said once.
    shared = (doubt for answer in answers for doubt in answer.doubts if len(answers) > len(texts))
    return Comparison(tuple(answers), grid, shares, doubts=tuple(shared))


def _read(text: str, dialect: str | None, fixed: dict[str, Any], swept: dict[str, Any]) -> Parsed:
    try:
        return read(text, dialect, fixed | swept)
    except UnsetParameterError as error:
        several = Option("sweep", f"{error.text[error.start : error.end]}=1..10")
        raise error.saying(f"{error.problem} To try several, use {several}.") from None
    except OddsmithError as error:
        raise _with_settings(error, swept) from None


def _with_settings(error: OddsmithError, swept: dict[str, Any]) -> OddsmithError:
    return error.saying(f"With {settings_name(swept)}: {error.problem}") if swept else error


def _answers(parsed: Parsed, chosen: bool, ranks: bool, explain: bool) -> Iterator[RollOdds]:
    text, words = parsed.text, reading(parsed.tree)
    doubts, notes = remarks_on(parsed, chosen)
    for place, tree in enumerate(ranked(parsed.tree) if ranks else [parsed.tree], 1):
        die, rank = evaluate(tree, text), place if ranks else None
        working: list[Block] = []
        if explain:
            from oddsmith.notation.report.explain import explanation

            working = explanation(f"The {rank_name(rank)}" if rank else "", tree, text, die)
        question = is_question(tree)
        yield RollOdds(
            text, text, die, words, question, words_of(tree), {}, rank, notes, doubts, (*working,)
        )
