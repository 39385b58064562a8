"""A policy written as a function. It is replayed like a rule, so it may roll dice to mix."""

import inspect
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple

from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.games.policies.built_in import GivenPolicy, Mix, Moment, branch_named
from oddsmith.report.figures import as_fraction
from oddsmith.report.words import listing
from oddsmith.rules.branches import identity
from oddsmith.rules.forks import Fork, Player, option_text, story
from oddsmith.rules.mistakes import definition, placed
from oddsmith.rules.replay import Replay
from oddsmith.rules.states import Call, Rule
from oddsmith.rules.trees import paths

_ANSWERS_KEPT = 200_000
_ANSWERS_WATCHED = 1_000  # for use of the random module, which is too slow to check for always
_OPTIONS_LISTED = 20
_REQUIRED = inspect.Parameter.empty


class _DictAnswer(NamedTuple):
    given: dict[Any, Any]


class _Asking(partial[Any]):
    """A replay reads a dict as figures. From a policy it is an option, or a mix of options."""

    def __call__(self, /, *_: Any, **__: Any) -> Any:
        answer = super().__call__()
        return _DictAnswer(answer) if type(answer) is dict else answer


class FunctionPolicy(GivenPolicy):
    """Gives the function whichever facts its parameters name, and nothing that is secret."""

    blind = False

    def __init__(self, function: Callable[..., Any], replay: Replay) -> None:
        self._function, self._replay = function, replay
        self._defaults = defaults_of(function)
        self._answers: dict[Any, Mix] = {}
        self.name = Call(function).name.replace("<lambda>", "the policy")
        self.reading = f"follows {self.name}"

    def mix(self, moment: Moment) -> Mix:
        self.asked = True
        values = self._values(moment)
        key = moment.fork, values
        try:
            return self._answers[key]
        except KeyError:
            if len(self._answers) >= _ANSWERS_KEPT:
                self._answers.clear()
            mix = self._answers[key] = self._ask(values, moment)
            return mix
        except (TypeError, OddsmithError):  # something that was seen cannot be hashed
            return self._ask(values, moment)

    def _values(self, moment: Moment) -> tuple[Any, ...]:
        player = {} if isinstance(moment.fork.by, Player) else {"player": moment.fork.by}
        facts = player | defaults_of(moment.call.rule) | moment.call.arguments
        facts |= {event.fork.label: event.result for event in moment.seen}
        facts |= {"options": moment.fork.options, "seen": tuple(e.result for e in moment.seen)}
        values = tuple(facts.get(name, default) for name, default in self._defaults.items())
        for name, value in zip(self._defaults, values, strict=True):
            if value is _REQUIRED:
                known = listing(fact for fact in facts if fact and facts[fact] is not _REQUIRED)
                problem = (
                    f"The policy asks for {name}, which the player does not know here. It can ask"
                    f" for {known}. If {name} is known only at other choices, write {name}=None."
                )
                raise self._mistake(problem, moment)
        return values

    def _ask(self, values: tuple[Any, ...], moment: Moment) -> Mix:
        asking = _Asking(self._function, **dict(zip(self._defaults, values, strict=True)))
        before = random.getstate() if len(self._answers) < _ANSWERS_WATCHED else None
        try:
            trace = self._replay.trace(asking)
        except OddsmithError as error:
            raise error.saying(f"{error.problem} {_where(moment)}") from error
        if before and random.getstate() != before:
            problem = "The policy is not deterministic. Mix with chance() or roll(), not random."
            raise self._mistake(problem, moment)
        if any(fork and fork.by is not None for fork in trace.shape):
            raise self._mistake("A policy must return its option, not call choose().", moment)
        chances: dict[int, Fraction] = defaultdict(Fraction)
        for chance, answer, _ in paths(trace):
            for branch, share in self._shares(answer, moment):
                chances[branch] += chance * share
        return Mix.of(chances)

    def _shares(self, answer: Any, moment: Moment) -> Iterator[tuple[int, Fraction]]:
        """An answer is an option, a die of options, or a mapping from options to weights."""
        answer = answer.given if isinstance(answer, _DictAnswer) else answer
        is_mix = isinstance(answer, Die | Mapping) and _branch(answer, moment.fork) is None
        if not is_mix:
            yield self._offered(answer, moment), Fraction(1)
            return
        given = answer.weights if isinstance(answer, Die) else answer
        try:
            weights = {option: as_fraction(given[option], "A weight") for option in given}
        except OddsmithError as error:
            raise self._mistake(str(error), moment) from None
        if not any(weights.values()) or min(weights.values()) < 0:
            problem = f"Weights must be 0 or more, and not all 0, unlike {quoted(answer)}."
            raise self._mistake(problem, moment)
        for option, weight in weights.items():
            if weight:
                yield self._offered(option, moment), weight / sum(weights.values())

    def _offered(self, option: Any, moment: Moment) -> int:
        if (branch := _branch(option, moment.fork)) is None:
            offered = ", ".join(map(option_text, moment.fork.options[:_OPTIONS_LISTED]))
            more = ", ..." * (len(moment.fork.options) > _OPTIONS_LISTED)
            problem = f"The policy gave {quoted(option)}, but the options are: {offered}{more}."
            raise self._mistake(problem, moment)
        return branch

    def _mistake(self, problem: str, moment: Moment) -> OddsmithError:
        return OddsmithError(f"{placed(problem, definition(self._function))}\n\n{_where(moment)}")


def _where(moment: Moment) -> str:
    path = f", after: {story(moment.seen)}" if moment.seen else ""
    return f"The policy was making the choice at {moment.fork.site}, in {moment.call}{path}."


def _branch(option: Any, fork: Fork) -> int | None:
    wanted = identity(option)
    for branch, offered in enumerate(fork.options):
        if identity(offered) == wanted:
            return branch
    return branch_named(option_text(option), fork)


@lru_cache(maxsize=256)
def defaults_of(function: Rule) -> dict[str, Any]:
    """The named parameters of a function, with their defaults."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise OddsmithError(f"Write the policy with def: {quoted(function)} will not do.") from None
    return {
        p.name: p.default for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    }
