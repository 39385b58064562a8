"""Results with several figures, and the names of the players who each care for one of them."""

from collections.abc import Hashable, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Real
from typing import Any

from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import as_fraction

Exact = int | Fraction

PLAIN = "result"  # the figure that a bare number counts towards, in a game that has figures
WINNER = "winner"  # `figures(winner=who)` is `figures({who: 1})`
SEVERAL_RESULTS = (
    "For several numbers, name them: figures(points=7, bust=1). For a shared win, return"
    " figures({who: 1 / len(winners) for who in winners})."
)


class Figures(Mapping[Hashable, Exact]):
    """Exact amounts by name. They add name by name, and a name that is left out counts as 0."""

    __slots__ = ("_amounts", "_hash")
    __array_ufunc__ = None  # NumPy's numbers then leave the arithmetic to us

    def __init__(self, amounts: dict[Hashable, Exact]) -> None:
        self._amounts = amounts
        self._hash = hash(frozenset(amounts.items()))

    def __getitem__(self, name: Hashable) -> Exact:
        return self._amounts.get(name, 0)

    def __contains__(self, name: object) -> bool:
        return name in self._amounts

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._amounts)

    def __len__(self) -> int:
        return len(self._amounts)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self._amounts == other._amounts if type(other) is Figures else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return Figures, (self._amounts,)  # text hashes differently in another process

    def __add__(self, other: Any) -> "Figures":
        if type(other) is Figures:
            more = other._amounts
        elif is_number(other):
            more = {PLAIN: _amount(PLAIN, other)} if other else {}
        else:
            return NotImplemented
        return Figures(self._amounts | {name: self[name] + x for name, x in more.items()})

    def __mul__(self, other: Any) -> "Figures":
        if not is_number(other):
            return NotImplemented
        factor = other if type(other) is int else _amount(PLAIN, other)
        return Figures({name: amount * factor for name, amount in self._amounts.items()})

    def __truediv__(self, other: Any) -> "Figures":
        return self * Fraction(1, _amount(PLAIN, other)) if is_number(other) else NotImplemented

    def __neg__(self) -> "Figures":
        return self * -1

    def __sub__(self, other: Any) -> "Figures":
        return self.__add__(-other)

    def __rsub__(self, other: Any) -> "Figures":
        return (-self).__add__(other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __repr__(self) -> str:
        pairs = self._amounts.items()
        if all(isinstance(name, str) and name.isidentifier() for name in self):
            return f"figures({', '.join(f'{name}={amount}' for name, amount in pairs)})"
        return f"figures({{{', '.join(f'{name!r}: {amount}' for name, amount in pairs)}}})"


def figures(by_name: Mapping[Any, Any] | None = None, /, **named: Any) -> Figures:
    """A result with several figures: `figures(points=7, bust=1)` or `figures({who: 1})`.

    `winner=who` stands for `{who: 1}`. Figures add to each other and to a call to a `@state`
    function, and scale by numbers.
    """
    if by_name is not None:
        if not isinstance(by_name, Mapping):
            raise OddsmithError(
                "figures() takes names with numbers, as in figures(points=7) or figures({who: 1}),"
                f" not {quoted(by_name)}. For a list of scores, write"
                " figures(dict(enumerate(scores)))."
            )
        for name in by_name:
            if not is_name(name):
                raise OddsmithError(f"A figure is named by text or a number, not {quoted(name)}.")
            if name in named:
                raise OddsmithError(f"figures() was given {quoted(name)} twice. Give it once.")
        named = {**by_name, **named}
    if WINNER in named and is_name(who := named[WINNER]) and not isinstance(who, bool):
        return Figures({who: 1}) + figures({name: named[name] for name in named if name != WINNER})
    return Figures({name: x if type(x) is int else _amount(name, x) for name, x in named.items()})


def is_word(result: object) -> bool:
    return isinstance(result, str | Enum)


def is_name(name: object) -> bool:
    """Whether this can name a player or a figure."""
    return is_word(name) or (is_number(name) and name == name)


def is_number(value: object) -> bool:
    # NumPy's booleans are not registered as numbers, and importing NumPy to say so would be slow.
    return isinstance(value, int | Real | Decimal) or type(value).__name__ in ("bool", "bool_")


def _amount(name: Hashable, amount: Any) -> Exact:
    if not is_number(amount):
        raise OddsmithError(
            f"The figure {quoted(name)} must be a number, not {quoted(amount)}. To say who won,"
            " write winner=who. To count something along the way, add to the call: figures(turns=1)"
            " + play(...)."
        )
    if not isinstance(amount, Real | Decimal):
        return int(amount)
    exact = as_fraction(int(amount) if isinstance(amount, bool) else amount, f"The figure {name}")
    return exact.numerator if exact.denominator == 1 else exact
