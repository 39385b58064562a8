"""How each team makes its choices: to win, by a rule of thumb, or by a policy of the user's."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from oddsmith.abilities.cast.ability import Ability
from oddsmith.abilities.cast.loading import Cast, Team
from oddsmith.abilities.model.paths import Paths, shared_replay
from oddsmith.abilities.model.stacking import Facts
from oddsmith.abilities.model.turn import OptionTaken
from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.games.policies.built_in import GivenPolicy, Moment, named_policy
from oddsmith.games.policies.functions import FunctionPolicy
from oddsmith.report.words import listing
from oddsmith.rules import ME
from oddsmith.rules.forks import Event, Fork, option_text
from oddsmith.rules.loading import load, split_reference
from oddsmith.rules.states import Call

PlayGiven = str | Callable[..., Any] | Sequence[str] | Mapping[str, str | Callable[..., Any]] | None

AIMS = {
    "win": "to win",
    "fastest": "to finish soonest, ignoring the others",
    "greedy": "greedily, for the longest move this turn",
    "timid": "timidly, avoiding a short move above all",
}
_TOUCHES = ("shove", "swap")


@dataclass(frozen=True)
class Style:
    """A `policy` makes what choices it can: a function, or options by name. The `aim` makes the
    rest, and is empty for the race's usual one."""

    aim: str = ""
    policy: str | Callable[..., Any] | None = None
    offered: dict[str, None] = field(default_factory=dict, compare=False)  # options met so far

    @property
    def name(self) -> str:
        return self.aim if self.policy is None else option_text(self.policy)

    @cached_property
    def preferences(self) -> GivenPolicy | None:
        is_named = isinstance(self.policy, str)
        return named_policy(str(self.policy), Option("play")) if is_named else None

    def review(self) -> list[str]:
        """After play: the named options that never came up. If none did, it is refused."""
        try:
            return self.preferences.review(Option("play")) if self.preferences else []
        except OddsmithError:
            offered = [name for name in self.offered if not name.lstrip("-").isdecimal()]
            error = unknown("way to play", self.policy, [*AIMS, "random", *offered], option="play")
            own = f" For a policy of your own, give {Option('play', 'FILE.py:function')}."
            raise error.saying(error.problem + own) from None

    def __reduce__(self) -> tuple[object, ...]:
        return Style, (self.aim, self.policy)


@dataclass(frozen=True)
class Habit:
    """Rewrites an ability's paths: the style's policy turns choices into luck, and with `noted`,
    each option becomes an `OptionTaken`."""

    style: Style
    noted: bool = False

    def __call__(self, ability: Ability, paths: Paths, facts: Facts) -> Paths:
        if not callable(self.style.policy):
            return self._rewritten(ability, paths, facts, self.style.preferences)
        with shared_replay() as replay:
            return self._rewritten(ability, paths, facts, FunctionPolicy(self.style.policy, replay))

    def _rewritten(
        self, ability: Ability, paths: Paths, facts: Facts, policy: GivenPolicy | None
    ) -> Paths:
        # A list cannot be hashed, which keeps the policy from telling every position apart.
        known = {**facts, "rivals": list(facts["rivals"]), "ability": ability.name}

        def rewrite(fork: Fork, events: Sequence[Event], call: Call | None) -> Fork:
            if fork.by is None or fork.verb in _TOUCHES or len(fork.options) < 2:
                return fork
            seen = [event for event in events if event.fork.verb not in _TOUCHES]
            arguments = {} if call is None else call.arguments
            new = fork
            if policy and fork.by is ME:
                self.style.offered.update(dict.fromkeys(map(option_text, fork.options)))
                moment = Moment(
                    _call(ability, {**ability.values, **known, **arguments}), fork, seen
                )
                if mix := policy.mix(moment):
                    shares = dict(zip(mix.branches, mix.weights, strict=True))
                    weights = tuple(shares.get(at, 0) for at in range(len(fork.options)))
                    new = replace(fork, by=None, weights=weights)
            return _noted(new, ability.name, seen, arguments) if self.noted else new

        return paths.rewritten(rewrite)


def _noted(fork: Fork, ability: str, seen: Sequence[Event], arguments: Facts) -> Fork:
    numbers = tuple((name, int(value)) for name, value in arguments.items() if type(value) is int)
    rolls = [option_text(event.result) for event in seen if event.fork.by is None]
    taken = [option_text(event.result) for event in seen if event.fork.by is not None]
    options = list(map(option_text, fork.options))
    after = ", ".join([*[f"rolling {listing(rolls)}"] * bool(rolls), *taken])
    if all(type(option) is int for option in fork.options) and {*rolls} <= {*options}:
        after = ", ".join([f"offered {listing(sorted(fork.options), 'or')}", *taken])
    notes = (OptionTaken(ability, numbers, after, text, fork.verb == "spend") for text in options)
    return replace(fork, options=tuple(notes))


def _call(ability: Ability, facts: Facts) -> Call:
    """A policy reads facts as the arguments of a call."""
    names = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in facts]
    rule = ability.as_rule(lambda: None)
    vars(rule)["__signature__"] = inspect.Signature(names)
    return Call(rule, tuple(facts.values()))


def read_styles(given: PlayGiven, cast: Cast, lineup: Sequence[Team], seated: bool) -> list[Style]:
    """Each team's style, from `"random"`, `"bane=timid"`, a list of those, or a dict by team.

    In a `seated` race a team may be named by its seat, which tells two of one name apart.
    """
    chosen: dict[int | None, Style] = {}
    for team, policy in _pairs(given):
        style = _style(policy)
        for seat in [None] if team is None else _seats(team, cast, lineup, seated):
            if chosen.setdefault(seat, style) is not style:
                whose = "every team" if seat is None else "+".join(lineup[seat])
                problem = f"{Option('play')} is given twice for {whose}. Give it once."
                raise OddsmithError(problem, option="play")
    return [chosen.get(seat) or chosen.get(None) or Style() for seat in range(len(lineup))]


def _pairs(given: PlayGiven) -> Iterable[tuple[str | None, Any]]:
    if isinstance(given, Mapping):
        return [(str(team), policy) for team, policy in given.items()]
    several = given if isinstance(given, list | tuple) else [] if given is None else [given]
    parts = [text.partition("=") if isinstance(text, str) else ("", "", "") for text in several]
    pairs = zip(several, parts, strict=True)
    return [(team, how) if equals else (None, whole) for whole, (team, equals, how) in pairs]


def _seats(typed: str, cast: Cast, lineup: Sequence[Team], seated: bool) -> list[int]:
    if seated and typed.strip() in map(str, range(1, len(lineup) + 1)):
        return [int(typed) - 1]
    team = cast.team(typed)
    if seats := [seat for seat, other in enumerate(lineup) if other == team]:
        return seats
    raise unknown("team", typed, dict.fromkeys(map("+".join, lineup)), "this race", option="play")


def _style(policy: Any) -> Style:
    if callable(policy):
        return Style(policy=policy)
    if split_reference(text := str(policy).strip())[0].endswith(".py"):
        return Style(policy=load(text, "policy"))
    if (aim := {"best": "win"}.get(text.casefold(), text.casefold())) in AIMS:
        return Style(aim)
    if not text:
        forms = listing([*AIMS, "random", "an option's name", "FILE.py:function"], "or")
        raise OddsmithError(f"A way to play is {forms}, not {quoted(text)}.", option="play")
    return Style(policy=text)
