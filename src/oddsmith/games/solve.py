"""`solve`: from a rule to the right solver for it."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter, signature
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.games.view import View
from oddsmith.inputs.percentiles import read_percentiles

if TYPE_CHECKING:
    from oddsmith.games.explore.graph import Graph
    from oddsmith.games.sweeps import Sweep, SweptGame
    from oddsmith.rules.states import Call, Rule


@dataclass(frozen=True)
class _GameQuestion:
    rule: "Rule"
    name: str
    settings: Mapping[str, Any]
    view: View
    play: dict[str, Any]  # given policies and simulation


def solve(
    rule: "Rule | str | PathLike[str]",
    settings: Mapping[str, Any] | None = None,
    *,
    goal: object = None,
    minimize: bool = False,
    exact: bool = False,
    percentile: Any = None,
    at: Mapping[str, Any] | None = None,
    long_run: bool = False,
    explain: bool = False,
    policy: Any = None,
    rival: Any = None,
    simulate: int | str | None = None,
    seed: int | None = None,
    sweep: "str | Iterable[Any] | None" = None,
    target: object = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Any:
    """What a rule is worth under best play, how to play it, and the distribution of its result.

    `rule` is a function or `"FILE.py:name"`, and `settings` are its arguments. `goal` is the
    figure to play for, if it has several. `exact` works harder for fractions. With `sweep`, such
    as `"bonus=1..6"` or a list of those, there is a result for each combination of settings.
    """
    function, name = _function(rule)
    if not isinstance(settings or {}, Mapping) or not isinstance(at or {}, Mapping):
        raise OddsmithError('Give arguments by name, as in solve(pig, {"goal": 20}).')
    shares = read_percentiles(percentile)
    view = View(dict(at or {}), long_run, explain, shares, exact, goal, minimize)
    play = {"policy": policy, "rival": rival, "simulate": simulate, "seed": seed}
    question = _GameQuestion(function, name, dict(settings or {}), view, play)
    if sweep not in (None, (), [], {}):
        return _sweep(question, sweep, target, workers, executor)
    if target is not None:
        example = Option("sweep", "bonus=1..6")
        problem = f"{Option('target')} needs settings to choose among. Add some, as in {example}."
        raise OddsmithError(problem, option="target")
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


def _answer(question: _GameQuestion) -> Any:
    from oddsmith.rules.loops import with_loops

    start, name, view = _start(question), question.name, question.view
    if all(given is None for given in question.play.values()):
        return with_loops(partial(_best_play, name, view), start, view.at)
    from oddsmith.games.policies.given import play

    given = next(key for key, value in question.play.items() if value is not None)
    _refuse_view(view, f"with {Option(given)}", "at", "long_run")
    if question.play["simulate"] is not None:
        _refuse_view(view, f"with {Option('simulate')}", "explain")
    return play(start, name, view, **question.play)


def _best_play(name: str, view: View, start: "Call") -> Any:
    from oddsmith.games import scoring
    from oddsmith.games.explore.graph import explore_game

    staged: list[Any] = []
    graph = explore_game(start, None, view.minimize, partial(_in_stages, name, view, set(), staged))
    if staged:
        return staged[0]
    if graph.secret is not None:
        return _with_secrets(name, view, graph)
    if scoring.has_figures(graph.board, view):
        from oddsmith.games.figure_solution import solved_for_figures

        _refuse_view(view, "for a game with figures or named players", "long_run")
        return solved_for_figures(name, graph, view)
    if view.goal is not None:
        raise scoring.no_figures(name)
    from oddsmith.games.solution import solved

    return solved(name, graph, view)


def _in_stages(
    name: str, view: View, tried: set[Any], answers: list[Any], graph: "Graph", is_refused: bool
) -> bool:
    from oddsmith.games.stages.attempt import in_stages

    if view.goal is None and (answer := in_stages(name, view, graph, tried, is_refused)):
        answers.append(answer)
    return bool(answers)


def _with_secrets(name: str, view: View, graph: "Graph") -> Any:
    from oddsmith.games.hidden.bluff import solve_hidden
    from oddsmith.games.hidden.knowledge import ACROSS_STATES
    from oddsmith.games.scoring import check_secrets, no_figures
    from oddsmith.rules.trees import grow

    assert graph.secret is not None
    check_secrets(graph.start, graph.secret)
    if graph.shape_of:
        raise graph.mistake(ACROSS_STATES, len(graph.shape_of))
    if view.goal is not None:
        raise no_figures(name)
    _refuse_view(view, "for a game with hidden information", "at", "long_run", "percentiles")
    root = grow(graph.secret)
    return solve_hidden(graph.start, root, name=name, minimize=view.minimize, explain=view.explain)


def _start(question: _GameQuestion) -> "Call":
    from oddsmith.rules.states import first_call

    name, settings = question.name, question.settings
    try:
        parameters = signature(question.rule).parameters.values()
    except ValueError:
        raise OddsmithError(f"{name} is not written in Python, so it is no rule.") from None
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    takes_any = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters)
    names = [parameter.name for parameter in named]
    if not takes_any and (strange := [setting for setting in settings if setting not in names]):
        raise unknown("argument", str(strange[0]), names, name, option="settings")
    if needed := [p.name for p in named if p.default is p.empty and p.name not in settings]:
        raise OddsmithError(
            f"{name} needs a value for its argument {needed[0]}. Give it a default, or pass"
            f" {Option('settings', {needed[0]: 'VALUE'})}.",
            option="settings",
        )
    return first_call(question.rule, dict(settings))


def _refuse_view(view: View, when: str, *fields: str) -> None:
    for field in fields:
        if getattr(view, field):
            option = field.removesuffix("s")
            problem = f"{Option(option)} cannot be used {when}. Leave it out."
            raise OddsmithError(problem, option=option)


def _sweep(
    question: _GameQuestion,
    sweep: Any,
    target: object,
    workers: int | None,
    executor: Executor | None,
) -> "Sweep":
    from oddsmith.games.sweeps import Sweep, aimed, read_target
    from oddsmith.inputs.sweeps import read_sweeps
    from oddsmith.parallel import Crew

    _refuse_view(question.view, f"with {Option('sweep')}", "at", "long_run", "explain")
    grid = read_sweeps(sweep, question.settings)
    combinations = grid.combinations()
    _start(replace(question, settings={**question.settings, **combinations[0]}))
    wanted = None if target is None else read_target(target)
    method = ""
    if (plays := question.play["simulate"]) is not None:
        seed = question.play["seed"] or 0
        question = replace(question, play={**question.play, "seed": seed})
        method = f"Simulated: {plays} plays of each setting, with seed {seed}."
    question = replace(question, view=replace(question.view, is_brief=True))
    crew = Crew(workers, executor, [question.rule])
    items = crew.map("Settings solved", partial(_swept, question), combinations)
    asked = tuple(question.view.percentiles)
    found = Sweep(tuple(items), question.name, grid, None, items[0].goal, asked, method)
    return aimed(found, *wanted) if wanted else found


def _swept(question: _GameQuestion, settings: dict[str, Any]) -> "SweptGame":
    from oddsmith.games.sweeps import swept_game
    from oddsmith.inputs.sweeps import settings_name

    try:
        answer = _answer(replace(question, settings={**question.settings, **settings}))
        return swept_game(settings, answer, bool(question.view.percentiles))
    except OddsmithError as error:
        raise error.saying(f"With {settings_name(settings)}: {error.problem}") from error
