"""`anydice`: a program's text goes in, and its outputs come out."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from oddsmith.advice import Doubt, Option
from oddsmith.any_dice import tree
from oddsmith.any_dice.interpreter import run
from oddsmith.any_dice.machine import ProgramMachine
from oddsmith.any_dice.parser import parse_program, parse_value
from oddsmith.any_dice.scope import Usage, outer_variables
from oddsmith.any_dice.tokens import ProgramError
from oddsmith.dice.cost import one_budget
from oddsmith.dice.die import Die, die_of
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.inputs.percentiles import read_percentiles
from oddsmith.inputs.sweeps import SweepGrid, read_sweeps, settings_name
from oddsmith.limits import PROGRAM_OUTPUTS
from oddsmith.report.result import Result, Results
from oddsmith.sheets.source import Source, as_utf8

_STACK_FRAMES = 40_000
_ELSEWHERE = re.compile(r"\S*anydice\.com\S*|[^\s\"]+\.[a-z]{2,7}")  # a link, or a file's name


@dataclass(frozen=True)
class ProgramOutput(Result):
    """One `output`. Its `distribution` is None for AnyDice's empty die.

    In a sweep, `name` is the program's `label` for it followed by its `settings`.
    """

    name: str
    distribution: Die | None
    label: str
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class ProgramOutputs(Results[ProgramOutput]):
    """`rounded` says that some fractions grew too long to keep, and were cut to 120 places."""

    grid: SweepGrid
    percentiles: tuple[Fraction, ...]
    rounded: bool


def anydice(
    text: str | Source,
    *,
    settings: Mapping[str, Any] | None = None,
    sweep: Any = None,
    percentile: Any = None,
) -> ProgramOutputs:
    """Run an AnyDice program, for the exact distribution of each `output`.

    `settings` and `sweep` replace the first value that the program gives a variable.
    """
    if isinstance(text, Source):
        text = as_utf8(text)[0].decode(errors="replace")
    if not isinstance(text, str):
        raise OddsmithError(f'Give a program as text, such as "output 3d6", not {quoted(text)}.')
    if _ELSEWHERE.fullmatch(text.strip()[:300]):
        raise OddsmithError(f"{quoted(text.strip())} is where a program is. Give its text instead.")
    fixed = dict(settings or {})
    percentiles = tuple(100 * share for share in read_percentiles(percentile).values())
    grid = read_sweeps(sweep, fixed)
    outputs: list[ProgramOutput] = []
    machine = ProgramMachine()
    with _deep_stack(), one_budget():
        program = parse_program(text.replace("\r\n", "\n").replace("\r", "\n"))
        doubts = _check_names(program, [*fixed, *grid.names])
        for swept in grid.combinations():
            machine = ProgramMachine(machine)
            for label, die in run(_with_values(program, fixed | swept), machine):
                name = f"{label} ({settings_name(swept)})" if swept else label
                distribution = die_of(die) if die.weights else None
                outputs.append(ProgramOutput(name, distribution, label, fixed | swept))
            PROGRAM_OUTPUTS.check(len(outputs), "This sweep")
    if not outputs:
        raise OddsmithError("This program shows nothing. Add a line such as: output 3d6")
    doubts += machine.doubts
    return ProgramOutputs(tuple(outputs), grid, percentiles, machine.rounded, doubts=doubts)


def _check_names(program: list[tree.Statement], names: list[str]) -> tuple[Doubt, ...]:
    """A variable can be set if the program starts it outside every block, or never does."""
    if not names:
        return ()
    usage = Usage(program)
    started = {node.at.text for node in program if isinstance(node, tree.Assign)}
    open_ended = usage.reads.union(*outer_variables(usage).values()) - usage.changes
    doubts = []
    for name in names:
        places = [node.at for node in usage.assignments if node.at.text == name]
        if places and name not in started:
            raise OddsmithError(
                f"{name} gets its value from a loop or an if, on line {places[0].line}, so it"
                f" cannot be set. Start it on a line of its own, as in {name}: 3.",
                option="settings",
            )
        if name not in started | open_ended:
            known = sorted(started | open_ended)
            raise unknown("variable", name, known, "this program", option="settings")
        if len(places) > 1:
            first = next(x.at for x in program if isinstance(x, tree.Assign) and x.at.text == name)
            other = next(at for at in places if at is not first)
            doubts.append(
                Doubt(
                    f"Your value of {name} replaces the one on line {first.line}. The program"
                    f" still sets {name} itself on line {other.line}."
                )
            )
    return tuple(doubts)


def _with_values(program: list[tree.Statement], values: Mapping[str, Any]) -> list[tree.Statement]:
    waiting = {name: _expression_of(name, value) for name, value in values.items()}
    changed = [
        replace(node, value=waiting.pop(node.at.text))
        if isinstance(node, tree.Assign) and node.at.text in waiting
        else node
        for node in program
    ]
    first = [tree.Assign(value.at._replace(text=name), value) for name, value in waiting.items()]
    return [*first, *changed]


def _expression_of(name: str, value: object) -> tree.Expression:
    if isinstance(value, list | tuple | range) and all(isinstance(x, int) for x in value):
        value = "{" + ", ".join(f"{x:d}" for x in value) + "}"
    try:
        if isinstance(value, int | str):
            return parse_value(value if isinstance(value, str) else f"{value:d}")
    except (ProgramError, ValueError):
        pass
    raise OddsmithError(
        f"{name} cannot be {quoted(value)}. Give a whole number, dice such as 2d6, or a sequence,"
        f" as in {Option('settings', {name: [1, 2, 2]})}.",
        option="settings",
    )


@contextmanager
def _deep_stack() -> Iterator[None]:
    """Room for deep recursion. The interpreter's frames are all Python's, and so on the heap."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _STACK_FRAMES))
    try:
        yield
    except RecursionError:
        raise OddsmithError(
            'This program goes too deep. Set "maximum function depth" lower, or split its longest'
            " sum over several variables."
        ) from None
    finally:
        sys.setrecursionlimit(before)
