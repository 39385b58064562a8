"""`@ability` and `spend()`."""

import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, partial
from numbers import Real
from typing import Any, overload

from oddsmith.abilities.model.base_roll import FURTHEST
from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.report.figures import as_whole
from oddsmith.rules.mistakes import definition, placed
from oddsmith.rules.states import Placeholder
from oddsmith.rules.verbs import choose_as

Move = Callable[[], int]
Body = Callable[..., Any]

FACTS = ("me", "rivals", "track", "mover")

_KEEP, _SPEND = "keep the token", "spend a token"


@dataclass
class Purse:
    """One ability's tokens during one turn, and the facts that it may ask for."""

    owner: "Ability"
    spent: int = 0
    facts: Mapping[str, Any] = field(default_factory=dict)

    def run(self, function: Body, /, *values: Any, **named: Any) -> Any:
        """Call a function whose `spend()` draws on this purse."""
        outer = _purse.set(self)
        try:
            return function(*values, **named)
        finally:
            _purse.reset(outer)


_purse: ContextVar[Purse | None] = ContextVar("purse", default=None)


class _InPlay(partial[Any]):
    """A rule of no arguments that plays an ability. As a partial of the ability's function, it
    has that function's name and line in messages."""

    __signature__ = inspect.Signature()

    def __call__(self) -> Any:
        return self.args[0]()


@dataclass(frozen=True, eq=False, repr=False)
class Ability:
    """A function of `move`, the roll beneath it. `tokens` is None when it has no use for any.

    `settings` are given to the function. If the ability is `in_sheet`, its `readers` check
    and convert them, and name all that can be set, and `row` says where it is written.
    """

    function: Body
    name: str
    tokens: int | None = None
    outermost: bool = False
    settings: Mapping[str, object] = field(default_factory=dict)
    readers: Mapping[str, Callable[[object], object]] = field(default_factory=dict)
    on_rivals: bool = False
    in_sheet: bool = False
    row: str = ""

    def __call__(self, move: Move, *values: Any, **named: Any) -> Any:
        """Use the ability inside another, or inside an ordinary rule."""
        if self.tokens and (outer := _purse.get()):
            raise OddsmithError(
                f"{outer.owner.name} calls {self.name}, whose tokens then cannot be counted. Call"
                f" move() instead, and ask about the team {outer.owner.name}+{self.name}."
            )
        return Purse(self).run(self.function, move, *values, **{**self.settings, **named})

    def __repr__(self) -> str:
        return f"<ability {self.name}>"

    @property
    def parameters(self) -> list[str]:
        """What can be set or swept."""
        own = [parameter.name for parameter in _own_parameters(self.function)]
        names = [*self.readers] if self.in_sheet else own
        return names + ["tokens"] * (self.tokens is not None and "tokens" not in names)

    @property
    def values(self) -> dict[str, object]:
        """Each parameter that has a value, as written or as set."""
        own = _own_parameters(self.function)
        values = {p.name: p.default for p in own if p.default is not p.empty} | {**self.settings}
        return {key: values[key] for key in self.parameters if key in values} | (
            {} if self.tokens is None else {"tokens": self.tokens}
        )

    @cached_property
    def facts(self) -> frozenset[str]:
        """What it asks to be told: parameters with a fact's name, no default and no setting."""
        return frozenset(self._unset).intersection(FACTS)

    @property
    def shadowed_facts(self) -> list[str]:
        """Parameters called `me` or `rivals` that are told nothing, since they have defaults."""
        own = () if self.in_sheet else _own_parameters(self.function)
        names = (p.name for p in own if p.default is not p.empty and p.name not in self.settings)
        return [name for name in names if name in ("me", "rivals")]

    @cached_property
    def _unset(self) -> list[str]:
        own = _own_parameters(self.function)
        return [p.name for p in own if p.default is p.empty and p.name not in self.settings]

    def tuned(self, parameter: str, value: object) -> "Ability":
        if parameter not in self.parameters:
            raise unknown("parameter", parameter, self.parameters, self.name)
        if parameter == "tokens" and self.tokens is not None:
            return replace(self, tokens=as_whole(value, f"The tokens of {self.name}", 0))
        read = self.readers.get(parameter)
        return replace(self, settings={**self.settings, parameter: read(value) if read else value})

    def check_settings(self) -> None:
        for name in self._unset:
            if name == "mover" and not self.on_rivals:
                problem = f'{self.name} asks for mover, but only @ability(on="rivals") has one.'
            elif name in FACTS:
                continue
            else:
                near = "".join(f" Did you mean {f}?" for f in get_close_matches(name, FACTS, 1))
                setting = Option("settings", {f"{self.name}.{name}": 1})
                problem = (
                    f"{self.name} needs a value for {name}.{near} An ability can ask for me, rivals"
                    f" and track. Give any other parameter a default, or set it, as in {setting}."
                )
            raise OddsmithError(placed(problem, definition(self.function)))

    def as_rule(self, play: Callable[[], Any]) -> Callable[[], Any]:
        return _InPlay(self.function, play)

    def play(self, purse: Purse, move: Move) -> int:
        """The spaces moved. A `@state` call that the ability returns is played to its end."""
        spaces = self.begin(purse, move)
        while isinstance(spaces, Placeholder):
            spaces = self.resume(purse, spaces)
        return spaces

    def begin(self, purse: Purse, move: Move) -> int | Placeholder:
        """The spaces moved, or the `@state` call that will decide them."""
        facts = {name: purse.facts[name] for name in self.facts}
        return self._checked(purse.run(self.function, move, **self.settings, **facts))

    def resume(self, purse: Purse, call: Placeholder) -> int | Placeholder:
        spaces = purse.run(call.rule, *call.values)
        if spaces is not None and (call.scale, call.shift) != (1, 0):
            spaces = spaces * call.scale + call.shift
        return self._checked(spaces)

    def _checked(self, spaces: object) -> int | Placeholder:
        if (type(spaces) is int and abs(spaces) < FURTHEST) or type(spaces) is Placeholder:
            return spaces
        if spaces is None:
            problem = "returned None. Every path through it needs a return with the spaces moved."
        elif isinstance(spaces, Die):
            problem = "returned a die, not a number. Roll it: return roll(...)."
        elif callable(spaces):
            problem = "returned a function, not a number. Call it: return move()."
        elif not isinstance(spaces, Real):
            problem = f"returned {quoted(spaces)}. It must return the number of spaces moved."
        elif not spaces < FURTHEST or spaces <= -FURTHEST:
            problem = f"moves {quoted(spaces)} spaces, which is too far to count. Move less."
        elif spaces % 1:
            problem = f"moves {spaces} spaces, but a move is a whole number. Round it, or use //."
        else:
            return int(float(spaces))
        raise OddsmithError(f"{self.name} {problem}")


@overload
def ability(function: Body, /) -> Ability: ...
@overload
def ability(
    *, tokens: int | None = None, outermost: bool = False, on: str = "me"
) -> Callable[[Body], Ability]: ...
def ability(
    function: Body | None = None,
    /,
    *,
    tokens: int | None = None,
    outermost: bool = False,
    on: str = "me",
) -> Ability | Callable[[Body], Ability]:
    """Mark a function as an ability: it takes `move`, the roll beneath it, and returns a move.

    `tokens` is how many times `spend()` can be true in a whole race. Nothing may go on top of an
    `outermost` ability in a team. With `on="rivals"` it acts on every rival's base roll, instead
    of its own team's move. Parameters called `me`, `rivals` and `track` are told where it stands,
    where the others do, and how long the race is.
    """
    if on not in ("me", "rivals"):
        raise OddsmithError(f'An ability is on="me" or on="rivals", not on={quoted(on)}.')
    count = None if tokens is None else as_whole(tokens, "An ability's number of tokens", 0)

    def mark(function: Body) -> Ability:
        if not inspect.isfunction(function):
            raise OddsmithError(
                "Write @ability, or @ability(tokens=2, outermost=True), on the line above a def."
                f" It was given {quoted(function)}."
            )
        try:
            inspect.signature(function).bind_partial(None)
        except TypeError:
            raise OddsmithError(
                f"An ability takes the roll beneath it: write def {function.__name__}(move)."
            ) from None
        return Ability(
            function, function.__name__, count, bool(outermost), on_rivals=on == "rivals"
        )

    return mark if function is None else mark(function)


def spend() -> bool:
    """The choice to use one of this ability's own tokens. It is false when none is left."""
    purse = purse_in_use("spend")
    if purse.owner.tokens is None:
        raise OddsmithError(
            f"{purse.owner.name} calls spend() but has no tokens. Give it some: @ability(tokens=2)."
        )
    if purse.spent == purse.owner.tokens or choose_as("spend", (_KEEP, _SPEND)) == _KEEP:
        return False
    purse.spent += 1
    return True


def purse_in_use(verb: str) -> Purse:
    if (purse := _purse.get()) is None:
        raise OddsmithError(
            f"{verb}() works only inside an ability. Put it in a function marked @ability."
        )
    return purse


def _own_parameters(function: Body) -> list[inspect.Parameter]:
    _, *rest = inspect.signature(function).parameters.values()
    return [p for p in rest if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
