"""Whether to merge a rule's loops, and what to do and say when that does not work."""

from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from inspect import isfunction
from types import MethodType
from typing import Any, NoReturn, TypeVar

from oddsmith.errors import LimitError, OddsmithError
from oddsmith.limits import ENDLESS_MOVES, RULE_STEPS, UNROLLED_STEPS, allow
from oddsmith.rules.loops.horizon import Survey
from oddsmith.rules.loops.outside import Outside
from oddsmith.rules.loops.reading.effects import ANY_LOOP, Effect, Effects
from oddsmith.rules.loops.reading.names import is_temporary
from oddsmith.rules.loops.reading.obstacles import CannotMergeError, cannot_merge, obstacle_in
from oddsmith.rules.loops.reading.scopes import FunctionScope
from oddsmith.rules.loops.rewriting import RewrittenRule, scope_of
from oddsmith.rules.mistakes import UnrolledError, definition, placed
from oddsmith.rules.replay import replaying
from oddsmith.rules.states import Call, Placeholder, Rule, body_of, first_call, parameters_of, state
from oddsmith.rules.watchdog import prints_diverted

Answer = TypeVar("Answer")

_STATES_TRIED = 20
_FIRST_PACE = 10_000  # moves
_NO_TEXT = (
    "Python has not kept the text of the rule, as happens at a >>> prompt or under %%time, or its"
    " file has changed since. Put it in a file, or in a notebook cell of its own."
)
_SEEN = (
    "a policy asks for seen, which is all that has happened so far. Ask for the rule's own"
    " variables instead."
)


def with_loops(job: Callable[[Call], Answer], start: Call, wanted: Collection[str] = ()) -> Answer:
    """Do a job with a rule, whose plain loops are merged unless they are short enough to unroll.

    `wanted` are the names that a policy or a look-up will ask for.
    """
    effects = Effects()
    scope = (
        FunctionScope.of(getattr(start.rule, "func", start.rule), {})
        if start.values
        else scope_of(start.rule)
    )
    if not scope:
        return _without_its_text(job, start)
    found = effects.of_scope(scope)
    if not found & (ANY_LOOP | Effect.HANDFUL) or Effect.SECRET in found:
        return job(start)
    with prints_diverted():
        if "seen" in wanted:
            return _unrolled(job, start, cannot_merge(_SEEN, definition(start.rule)))
        asked = set(wanted).difference(start.arguments)
        # A strategy reads far better by a loop's variables than by a long history.
        has_history = found & ANY_LOOP and Effect.CHOICE in found and not start.values
        steps = UNROLLED_STEPS.value // (100 if has_history else 1)
        if not asked & effects.loop_variables and unrolls(start, steps):
            if not start.values and Effect.LOOP_IN_A_STATE not in found:
                return job(start)
            with suppress(OddsmithError):  # a later state may have a longer loop
                return job(start)
        return _merged(job, start, scope, effects, wanted)


def unrolls(start: Call, steps: int) -> bool:
    """Whether the first few states have few enough paths to follow every one."""
    calls, paths = {start: None}, 0
    steps = min(max(steps, 1), RULE_STEPS.value)
    with suppress(OddsmithError, TypeError), allow(rule_steps=steps), replaying() as replay:
        for place in range(_STATES_TRIED):
            results = replay.trace(*list(calls)[place]).results
            calls |= {result.call: None for result in results if type(result) is Placeholder}
            if (paths := paths + len(results)) > steps or place + 1 == len(calls):
                break
        return True
    return False


def outside_of(start: Call) -> Outside:
    return Outside(
        [(start.name, start.rule), (start.name, body_of(start.rule)), *start.arguments.items()]
    )


def _merged(
    job: Callable[[Call], Answer],
    start: Call,
    scope: FunctionScope,
    effects: Effects,
    wanted: Collection[str],
) -> Answer:
    program = RewrittenRule(effects, outside_of(start), wanted)
    try:
        merged = _past_the_opening(_first_call(program, start, scope))
        survey = Survey(merged, program.merging.outside)
        _look(survey, _FIRST_PACE)
        if not survey.hidden:
            answer = _within_horizon(job, merged, program, survey)
            survey.check_outside()
            return answer
    except OddsmithError as error:
        if obstacle := obstacle_in(error):
            return _unrolled(job, start, obstacle)
        if program.obstacles and _may_be_a_loop(error):
            raise _because(program.obstacles[0], error) from None
        raise
    return job(start)


def _look(survey: Survey, pace: int) -> None:
    """A mistake in the rule is left for the job to meet, since it can say what led there."""
    try:
        survey.go_on(pace)
    except (OddsmithError, TypeError) as error:
        if obstacle := obstacle_in(error):
            raise obstacle from None


def _within_horizon(
    job: Callable[[Call], Answer], start: Call, program: RewrittenRule, survey: Survey
) -> Answer:
    if not survey.has_faded:
        try:
            return job(start)
        except LimitError as refusal:
            _look(survey, ENDLESS_MOVES.value // 10)
            if not survey.has_faded:
                raise refusal.saying(f"{refusal.problem}{_in_the_way(program, survey)}") from None
    if survey.is_growing:
        problem = (
            "This loop can go on for ever, and its result grows so fast that the average may have"
            " no finite value. Give the loop a last round, or cap the result, as in"
            " min(result, 1000)."
        )
        raise OddsmithError(placed(problem, definition(start.rule)))
    program.merging.horizon = survey.followed
    return job(start)


def _in_the_way(program: RewrittenRule, survey: Survey) -> str:
    """Which of a loop's variables has taken the most values, and where it is read."""
    seen: dict[tuple[Rule, str], set[Any]] = defaultdict(set)
    for rule, values in survey.calls.values():
        if rule in program.merging.readers:
            for name, value in zip(parameters_of(rule), values, strict=True):
                if not is_temporary(name):
                    seen[rule, name].add(value)
    if not seen:
        return ""
    rule, name = max(seen, key=lambda key: len(seen[key]))
    problem = (
        f"The variable most in the way of merging the loop is {name}: this line needs it, so each"
        f" of its values is a state. Cap it, or keep less in it. A number that is only added to and"
        " returned costs nothing."
    )
    return f"\n\n{placed(problem, program.merging.readers[rule][name])}"


def _first_call(program: RewrittenRule, start: Call, scope: FunctionScope) -> Call:
    if start.values:
        return first_call(state(program.of_state(scope.function)), start.arguments)
    rule, function = start.rule, program.rewritten(scope)
    if isinstance(inner := rule.func if isinstance(rule, partial) else rule, MethodType):
        function = MethodType(function, inner.__self__)
    return Call(
        partial(function, *rule.args, **rule.keywords) if isinstance(rule, partial) else function
    )


def _past_the_opening(start: Call) -> Call:
    """Lines that only set the variables up need not be a state of their own."""

    def no_forks(*_: object) -> NoReturn:
        raise OddsmithError

    with suppress(OddsmithError), replaying() as replay:
        match replay.play(*start, no_forks):
            case Placeholder(scale=1, shift=0) as first if not start.values:
                return first.call
    return start


def _unrolled(job: Callable[[Call], Answer], start: Call, obstacle: CannotMergeError) -> Answer:
    try:
        return job(start)
    except OddsmithError as error:
        raise (_because(obstacle, error) if _may_be_a_loop(error) else error) from error.__cause__


def _without_its_text(job: Callable[[Call], Answer], start: Call) -> Answer:
    try:
        return job(start)
    except OddsmithError as error:
        if isinstance(error.__cause__, UnrolledError) and isfunction(body_of(start.rule)):
            raise _because(cannot_merge(_NO_TEXT, None), error) from error.__cause__
        raise


def _may_be_a_loop(error: OddsmithError) -> bool:
    """Whether it came from us, and not from an exception in the user's code."""
    return error.__cause__ is None or isinstance(error.__cause__, OddsmithError)


def _because(obstacle: CannotMergeError, error: OddsmithError) -> OddsmithError:
    return error.saying(
        f"{obstacle}\n\nFollowing it round by round did not work either. {error.problem}"
    )
