"""`@state`, and the placeholder that a call to a state gives instead of running it."""

import inspect
import sys
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial, wraps
from numbers import Real
from types import FunctionType
from typing import Any, NamedTuple, NoReturn, ParamSpec, TypeVar, cast

from oddsmith.advice import Analysis
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import WAITING_PARTS
from oddsmith.report.figures import as_fraction, figure
from oddsmith.rules.players import Figures

Rule = Callable[..., Any]
Exact = int | Fraction
Amount = TypeVar("Amount", bound=int | Fraction | float)
Arguments = ParamSpec("Arguments")

# The `Replay` that is running a rule, or None.
running: ContextVar[Any] = ContextVar("running", default=None)

_STAND_IN = """
def call{signature}:
    if _states_.running.get() is None:
        raise _states_.outside_error("A @state function")
    _new_ = _states_.Placeholder()
    _new_.rule = _rule_
    _new_.key = _new_.values = ({values})
    if not {type_chain}_int_:
        _new_.key += ({types})
    _new_.scale = 1
    _new_.shift = 0
    return _new_
"""

_UNKNOWN = "A call to a @state function has no value until the whole game is solved"
_SPLITS_FOR_EVER = (
    "In f(a) + f(b), neither part may lead back to the call that added them. Count the splits in an"
    " argument, and stop at a last one."
)
_SCALES_FOR_EVER = (
    "A part of f(a) + f(b) multiplies itself round a loop, as in 0.9 * f(...), so it has no end for"
    " the next part to follow. Solve each part by itself, and add their values."
)


class Call(NamedTuple):
    """A rule with every one of its arguments, in order: one state of a game."""

    rule: Rule
    values: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        return str(getattr(body_of(self.rule), "__name__", "rule"))

    @property
    def arguments(self) -> dict[str, Any]:
        """By name. A rule of our own making may say itself which of its values have names."""
        if (naming := getattr(self.rule, "_oddsmith_variables", None)) is not None:
            return dict(naming(self.values))
        names = parameters_of(self.rule) if self.values else ()
        return dict(zip(names, self.values, strict=False))

    def __str__(self) -> str:
        shown = (f"{name}={quoted(value)}" for name, value in self.arguments.items())
        return f"{self.name}({', '.join(shown)})"


def state_key(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """What calls share when they are one state. `1`, `1.0` and `True` are equal, but not alike."""
    types = tuple(map(type, values))
    return values if types.count(int) == len(types) else values + types


class Placeholder:
    """`shift + scale * rule(*values)`, where the value of the call is not known yet.

    Millions are made, and it is quicker to set the fields from outside than in an `__init__`.
    """

    __slots__ = ("key", "rule", "scale", "shift", "values")
    __array_ufunc__ = None  # NumPy's numbers then leave the arithmetic to us

    rule: Rule
    values: tuple[Any, ...]
    key: tuple[Any, ...]  # `state_key(values)`
    scale: Exact
    shift: Exact | Figures

    def like(self, rule: Rule, scale: Exact, shift: Exact | Figures) -> "Placeholder":
        """Another with the same arguments."""
        new = Placeholder()
        new.rule = rule
        new.values = self.values
        new.key = self.key
        new.scale = scale
        new.shift = shift
        return new

    @property
    def call(self) -> Call:
        return Call(self.rule, self.values)

    def __add__(self, other: Any) -> "Placeholder":
        if type(other) is Placeholder:
            return _in_turn(self, other)
        amount = other if type(other) in (int, Figures) else _exact(other)
        return self.like(self.rule, self.scale, self.shift + amount)

    def __rsub__(self, other: Any) -> "Placeholder":
        amount = other if type(other) in (int, Figures) else _exact(other)
        return self.like(self.rule, -self.scale, amount - self.shift)

    def __mul__(self, other: Any) -> "Placeholder":
        factor = _exact(other)
        return self.like(self.rule, self.scale * factor, self.shift * factor)

    def __sub__(self, other: Any) -> "Placeholder":
        return self + -(other if type(other) in (Figures, Placeholder) else _exact(other))

    def __truediv__(self, other: Any) -> "Placeholder":
        if not (divisor := _exact(other)):
            raise ZeroDivisionError("division by zero")
        return self * Fraction(1, divisor)

    def __neg__(self) -> "Placeholder":
        return 0 - self

    def __pos__(self) -> "Placeholder":
        return self

    __radd__ = __add__
    __rmul__ = __mul__

    def _compared(self, *_: object) -> NoReturn:
        raise OddsmithError(
            f"{_UNKNOWN}, so it cannot be compared or tested. To take the better of two, write"
            " choose([a, b]) instead of max(a, b), or choose([a, b], by=RIVAL) for the worse."
            " If you need the result itself, take @state off that function."
        )

    def _misused(self, *_: object) -> NoReturn:
        raise OddsmithError(
            f"{_UNKNOWN}. It can only be returned, offered to choose(), added to another, or scaled"
            " and shifted by numbers, as in 1 + f(x) or 1 - f(y). Carry anything else in the"
            " arguments."
        )

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = _compared
    __hash__ = __abs__ = __int__ = __float__ = __index__ = __round__ = __iter__ = _misused
    __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _misused
    __pow__ = __rpow__ = __getitem__ = __and__ = __rand__ = __or__ = __ror__ = _misused

    def __repr__(self) -> str:
        return scaled_text(str(self.call), self.scale, self.shift)


class Part:
    """A rule that is played to its end, and then has `rest` added: the `f(a)` of `f(a) + f(b)`.

    Playing one part after the other gives the sum's distribution as well as its average.
    """

    def __init__(self, func: Rule, rest: Placeholder) -> None:
        self.func, self.rest = func, rest
        self.waiting: int = 1 + getattr(rest.rule, "waiting", 0)
        self._key = func, rest.rule, rest.key, rest.scale
        self._hash = hash(self._key)

    def __call__(self, *values: Any) -> Any:
        if (result := self.func(*values)) is None:
            return None
        if type(result) is Placeholder:
            if type(result.rule) is Part and self.waiting >= WAITING_PARTS.value:
                raise WAITING_PARTS.spent("This sum of calls", _SPLITS_FOR_EVER)
            if result.scale not in (0, 1, -1) and not 1e-12 < unsigned(self.rest.scale) < 1e12:
                raise OddsmithError(_SCALES_FOR_EVER)
        return result + self.rest

    def __eq__(self, other: object) -> bool:
        return type(other) is Part and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    def _oddsmith_variables(self, values: tuple[Any, ...]) -> dict[str, Any]:
        return Call(self.func, values).arguments | {"then": repr(self.rest)}


def _in_turn(first: Placeholder, second: Placeholder) -> Placeholder:
    """`a * f + b * g` is `a * (f + b/a * g)`, so that the choices in each serve the same player."""
    if not first.scale:
        return second + first.shift
    ratio = Fraction(second.scale, first.scale)
    rule: Any = first.rule
    rest = second.like(second.rule, ratio if ratio % 1 else int(ratio), 0)
    if type(rule) is Part:
        rule, rest = rule.func, _in_turn(rule.rest, rest)
    return first.like(Part(rule, rest), first.scale, first.shift + second.shift)


def scaled_text(name: str, scale: Exact, shift: Exact | Figures) -> str:
    """`f(2)`, `1 - f(2)` or `3 + 0.9 * f(2)`."""
    size = "" if scale in (1, -1) else f"{figure(unsigned(scale), 4)} * "
    if not shift:
        return f"{'-' if scale < 0 else ''}{size}{name}"
    first = shift if isinstance(shift, Figures) else figure(shift, 4)
    return f"{first} {'-' if scale < 0 else '+'} {size}{name}"


def state(rule: Callable[Arguments, Any]) -> Callable[Arguments, Any]:
    """Merge calls with the same arguments, so that a loop is solved instead of unrolled.

    A call gives a placeholder for its value, which can be returned, scaled or shifted.
    """
    if not inspect.isfunction(rule):
        raise OddsmithError("Write @state, with no brackets, on the line just above a def.")
    if is_state(rule):
        return rule
    parameters = inspect.signature(rule).parameters.values()
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
        raise OddsmithError(
            f"The @state function {rule.__name__} takes * or ** arguments. Name each argument,"
            " or pass one tuple."
        )
    ordered = _InOrder(rule) if any(p.kind is p.KEYWORD_ONLY for p in parameters) else rule
    call = wraps(rule)(_stand_in(ordered, list(parameters)))
    vars(call)["_oddsmith_state"] = (rule, ordered)
    return call


def _stand_in(rule: Rule, parameters: list[inspect.Parameter]) -> Rule:
    """A function with these parameters that gives a placeholder.

    It is compiled from text, as `dataclasses` does, so that Python itself binds the arguments.
    """
    bare = inspect.Signature([p.replace(default=p.empty, annotation=p.empty) for p in parameters])
    source = _STAND_IN.format(
        signature=bare,
        values="".join(f"{p.name}, " for p in parameters),
        types="".join(f"_type_({p.name}), " for p in parameters),
        type_chain="".join(f"_type_({p.name}) is " for p in parameters),
    )
    module = sys.modules[__name__]
    scope: dict[str, Any] = {"_rule_": rule, "_states_": module, "_type_": type, "_int_": int}
    exec(compile(source, f"{__file__} (@state)", "exec"), scope)
    call: FunctionType = scope["call"]
    defaults = [p for p in parameters if p.default is not p.empty]
    call.__defaults__ = tuple(p.default for p in defaults if p.kind is not p.KEYWORD_ONLY)
    call.__kwdefaults__ = {p.name: p.default for p in defaults if p.kind is p.KEYWORD_ONLY}
    return call


def is_state(rule: Rule) -> bool:
    """Whether this is a `@state` function itself, rather than a wrapper that copied its mark."""
    mark = getattr(rule, "_oddsmith_state", None)
    return inspect.isfunction(rule) and mark is not None and mark[0] is vars(rule)["__wrapped__"]


def first_call(rule: Rule, settings: dict[str, Any]) -> Call:
    """The call that starts a game. The settings must fit the rule's signature."""
    if is_state(rule):
        body, ordered = vars(rule)["_oddsmith_state"]
        parameters = inspect.signature(body).parameters.values()
        return Call(ordered, tuple(settings.get(p.name, p.default) for p in parameters))
    return Call(partial(rule, **settings) if settings or not isinstance(rule, Hashable) else rule)


def body_of(rule: Rule) -> Any:
    """The function that the user wrote, beneath any wrappers."""
    while isinstance(rule, partial | _InOrder | Part):
        rule = rule.func
    return inspect.unwrap(rule)


def unsigned(number: Amount) -> Amount:
    """`abs`, in a form that type checkers can follow for a union of number types."""
    return cast(Amount, abs(number))


def outside_error(what: str) -> OddsmithError:
    return OddsmithError(
        f"{what} works only inside a rule that is being solved. Put it in a function, and give"
        f" that to {Analysis('solve')}."
    )


class _InOrder:
    """A function with keyword-only parameters, made to take all of its arguments by position."""

    def __init__(self, func: Rule) -> None:
        self.func = func

    def __call__(self, *values: Any) -> Any:
        return self.func(**dict(zip(parameters_of(self.func), values, strict=True)))


@lru_cache(maxsize=256)
def parameters_of(rule: Rule) -> tuple[str, ...]:
    if type(rule) is Part:
        return parameters_of(rule.func)
    return tuple(inspect.signature(rule.func if isinstance(rule, _InOrder) else rule).parameters)


def _exact(number: Any) -> Exact:
    if isinstance(number, int | Fraction):
        return number
    if isinstance(number, Placeholder):
        raise OddsmithError(
            "Two calls to @state functions can be added, but not multiplied or divided. Make one"
            " call whose arguments describe both parts."
        )
    if not isinstance(number, Real | Decimal):
        raise OddsmithError(
            f"{_UNKNOWN}, so it can only be combined with a number, not with {quoted(number)}."
            " If that is a die, roll() it first."
        )
    return _as_typed(number)


_as_typed: Callable[[Any], Fraction] = lru_cache(maxsize=4096, typed=True)(as_fraction)
