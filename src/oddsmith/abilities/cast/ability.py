"""`@ability` and `spend()`."""

import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, overload

from oddsmith.abilities.model.base_roll import FURTHEST
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted, unknown
from oddsmith.report.figures import as_whole
from oddsmith.rules.states import Placeholder
from oddsmith.rules.verbs import choose_as

Move = Callable[[], int]
Body = Callable[..., Any]

_KEEP, _SPEND = "keep the token", "spend a token"


@dataclass
class Purse:
    """One ability's tokens during one turn."""

    owner: "Ability"
    spent: int = 0

    def run(self, function: Body, /, *values: Any, **named: Any) -> Any:
        """Call a function whose `spend()` draws on this purse."""
        outer = _purse.set(self)
        try:
            return function(*values, **named)
        finally:
            _purse.reset(outer)


_purse: ContextVar[Purse | None] = ContextVar("purse", default=None)


@dataclass(frozen=True, eq=False, repr=False)
class Ability:
    """A function of `move`, the roll beneath it. `tokens` is None when it has no use for any.

    `settings` are given to the function. A template's `readers` check and convert them.
    """

    function: Body
    name: str
    tokens: int | None = None
    outermost: bool = False
    settings: Mapping[str, object] = field(default_factory=dict)
    readers: Mapping[str, Callable[[object], object]] = field(default_factory=dict)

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
        names = [parameter.name for parameter in _own_parameters(self.function)]
        return names + ["tokens"] * (self.tokens is not None and "tokens" not in names)

    def tuned(self, parameter: str, value: object) -> "Ability":
        if parameter not in self.parameters:
            raise unknown("parameter", parameter, self.parameters, self.name)
        if parameter == "tokens" and self.tokens is not None:
            return replace(self, tokens=as_whole(value, f"The tokens of {self.name}", 0))
        read = self.readers.get(parameter)
        return replace(self, settings={**self.settings, parameter: read(value) if read else value})

    def check_settings(self) -> None:
        for parameter in _own_parameters(self.function):
            if parameter.default is parameter.empty and parameter.name not in self.settings:
                raise OddsmithError(
                    f"{self.name} needs a value for {parameter.name}. Give it a default, or pass"
                    f" --set {self.name}.{parameter.name}=VALUE."
                )

    def lend_name(self, rule: Callable[[], Any]) -> Callable[[], Any]:
        """Make messages about a rule that plays this ability give the ability's name and line."""
        vars(rule).update(__wrapped__=self.function, __signature__=inspect.Signature())
        return rule

    def play(self, purse: Purse, move: Move) -> int:
        """The spaces moved. A `@state` call that the ability returns is played to its end."""
        spaces = self.begin(purse, move)
        while isinstance(spaces, Placeholder):
            spaces = self.resume(purse, spaces)
        return spaces

    def begin(self, purse: Purse, move: Move) -> int | Placeholder:
        """The spaces moved, or the `@state` call that will decide them."""
        return self._checked(purse.run(self.function, move, **self.settings))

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
def ability(*, tokens: int | None = None, outermost: bool = False) -> Callable[[Body], Ability]: ...
def ability(
    function: Body | None = None, /, *, tokens: int | None = None, outermost: bool = False
) -> Ability | Callable[[Body], Ability]:
    """Mark a function as an ability: it takes `move`, the roll beneath it, and returns a move.

    `tokens` is how many times `spend()` can be true in a whole race. Nothing may go on top of an
    `outermost` ability in a team.
    """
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
        return Ability(function, function.__name__, count, bool(outermost))

    return mark if function is None else mark(function)


def spend() -> bool:
    """The choice to use one of this ability's own tokens. It is false when none is left."""
    if (purse := _purse.get()) is None:
        raise OddsmithError(
            "spend() works only inside an ability. Put it in a function marked @ability(tokens=2)."
        )
    if purse.owner.tokens is None:
        raise OddsmithError(
            f"{purse.owner.name} calls spend() but has no tokens. Give it some: @ability(tokens=2)."
        )
    if purse.spent == purse.owner.tokens or choose_as("spend", (_KEEP, _SPEND)) == _KEEP:
        return False
    purse.spent += 1
    return True


def _own_parameters(function: Body) -> list[inspect.Parameter]:
    _, *rest = inspect.signature(function).parameters.values()
    return [p for p in rest if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
