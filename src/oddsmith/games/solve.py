"""`solve`: from a rule to the right solver for it."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter, signature
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.report.figures import as_fraction

if TYPE_CHECKING:
    from oddsmith.games.sweeps import Setting, Sweep
    from oddsmith.rules.states import Call, Rule


@dataclass(frozen=True)
class _Question:
    rule: "Rule"
    name: str
    settings: Mapping[str, Any]
    minimize: bool
    exact: bool
    view: dict[str, Any]  # what a report of a game with no secrets should show
    play: dict[str, Any]  # given policies and simulation


def solve(
    rule: "Rule | str | PathLike[str]",
    settings: Mapping[str, Any] | None = None,
    *,
    minimize: bool = False,
    exact: bool = False,
    at: Mapping[str, Any] | None = None,
    long_run: bool = False,
    explain: bool = False,
    policy: Any = None,
    rival: Any = None,
    simulate: int | str | None = None,
    seed: int | None = None,
    sweep: str | tuple[str, Iterable[Any]] | None = None,
    target: object = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Any:
    """What a rule is worth under best play, how to play it, and the distribution of its result.

    `rule` is a function or `"FILE.py:name"`, and `settings` are its arguments. `exact` works
    harder for fractions. With `sweep`, such as `"bonus=1..6"`, there is a value for each setting.
    """
    function, name = _function(rule)
    if not isinstance(settings or {}, Mapping) or not isinstance(at or {}, Mapping):
        raise OddsmithError('Give arguments by name, as in solve(pig, {"goal": 20}).')
    view = {"at": dict(at or {}), "long_run": long_run, "explain": explain}
    play = {"policy": policy, "rival": rival, "simulate": simulate, "seed": seed}
    question = _Question(function, name, dict(settings or {}), minimize, exact, view, play)
    if sweep is not None:
        return _sweep(question, sweep, target, workers, executor)
    if target is not None:
        raise OddsmithError("--target needs settings to choose among. Add --sweep NAME=1..6.")
    return _answer(question)


def _function(rule: object) -> tuple["Rule", str]:
    from oddsmith.rules.loading import load
    from oddsmith.rules.states import Call

    function = load(fspath(rule)) if isinstance(rule, str | PathLike) else rule
    if not callable(function):
        raise OddsmithError(
            f'solve() takes a function or "FILE.py:name", not {quoted(rule)}. Pass the function'
            " itself, without calling it."
        )
    return function, Call(function).name


def _answer(question: _Question) -> Any:
    from oddsmith.games.explore.graph import explore_game
    from oddsmith.rules.trees import grow

    start, name, minimize = _start(question), question.name, question.minimize
    if any(given is not None for given in question.play.values()):
        from oddsmith.games.policies import play

        _refuse_view(question, "with --policy, --rival or --simulate")
        return play(start, name=name, minimize=minimize, **question.play)
    graph = explore_game(start, minimize=minimize)
    if graph.secret is None:
        from oddsmith.games.solution import View, solved

        return solved(name, graph, View(**question.view, exact=question.exact))
    from oddsmith.games.hidden import solve_hidden
    from oddsmith.games.hidden.knowledge import ACROSS_STATES

    if graph.shape_of:
        raise graph.mistake(ACROSS_STATES, len(graph.shape_of))
    _refuse_view(question, "for a game with hidden information", but="explain")
    explain = question.view["explain"]
    return solve_hidden(start, grow(graph.secret), name=name, minimize=minimize, explain=explain)


def _start(question: _Question) -> "Call":
    from oddsmith.rules.states import first_call

    try:
        parameters = signature(question.rule).parameters.values()
    except ValueError:
        raise OddsmithError(
            f"{question.name} is not written in Python, so it is no rule."
        ) from None
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if not any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters):
        for setting in question.settings.keys() - {parameter.name for parameter in named}:
            raise unknown("argument", str(setting), (p.name for p in named), question.name)
    for needed in (
        p.name for p in named if p.default is p.empty and p.name not in question.settings
    ):
        raise OddsmithError(
            f"{question.name} needs a value for its argument {needed}. Pass --set {needed}=VALUE"
            f' (in Python: solve(rule, {{"{needed}": ...}})), or give it a default.'
        )
    return first_call(question.rule, dict(question.settings))


def _refuse_view(question: _Question, when: str, but: str = "") -> None:
    for name, asked in question.view.items():
        if asked and name != but:
            raise OddsmithError(f"--{name.replace('_', '-')} cannot be used {when}. Leave it out.")


def _sweep(
    question: _Question, sweep: Any, target: object, workers: int | None, executor: Executor | None
) -> "Sweep":
    from oddsmith.games.sweeps import Sweep
    from oddsmith.inputs.sweeps import read_sweeps
    from oddsmith.parallel import Crew

    _refuse_view(question, "with --sweep")
    [(parameter, settings)] = read_sweeps([sweep]).values.items()
    if parameter in question.settings:
        raise OddsmithError(f"{parameter} is given to both --set and --sweep. Choose one.")
    _start(replace(question, settings={**question.settings, parameter: settings[0]}))
    wanted = None if target is None else as_fraction(target, "The target")
    method = ""
    if (plays := question.play["simulate"]) is not None:
        seed = question.play["seed"] or 0
        question = replace(question, play={**question.play, "seed": seed})
        method = f"Simulated: {plays} plays of each setting, with seed {seed}."
    crew = Crew(workers, executor, [question.rule])
    items = crew.map("Settings solved", partial(_setting, question, parameter), settings)
    return Sweep(tuple(items), question.name, parameter, wanted, method=method)


def _setting(question: _Question, parameter: str, setting: object) -> "Setting":
    from oddsmith.games.sweeps import Setting, setting_name

    name = setting_name(parameter, setting)
    try:
        answer = _answer(replace(question, settings={**question.settings, parameter: setting}))
    except OddsmithError as error:
        kind = type(error) if len(error.args) == 1 else OddsmithError
        raise kind(f"With {name}: {error}") from error
    if answer.value is None:
        raise OddsmithError(f"With {name}, the results are not numbers, so they have no average.")
    return Setting(name, setting, answer.value, answer.error)
