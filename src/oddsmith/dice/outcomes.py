"""What a die or a card can show: how such values are stored, ordered, picked out and written."""

from collections.abc import Callable, Collection, Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeAlias

from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import as_fraction, plain_number
from oddsmith.report.result import Result

# Anything hashable. The arithmetic that is done on it is the user's to choose.
Outcome: TypeAlias = Any
Test: TypeAlias = Callable[[Outcome], object]

_WHOLE = frozenset({int, bool})
_NUMBERS = _WHOLE | {Fraction}
_STORED_AS_GIVEN = _WHOLE | {str, tuple}


def is_number(outcome: Outcome) -> bool:
    return type(outcome) in _NUMBERS


def all_numbers(outcomes: Iterable[Outcome]) -> bool:
    return _NUMBERS.issuperset(map(type, outcomes))


def all_whole(outcomes: Iterable[Outcome]) -> bool:
    return _WHOLE.issuperset(map(type, outcomes))


def as_outcome(value: object) -> Outcome:
    """The value as it is stored: a float is the decimal typed, and a whole number is an int."""
    if type(value) in _STORED_AS_GIVEN:
        return value
    if type(value) is Fraction:
        return value.numerator if value.denominator == 1 else value
    if getattr(value, "dtype", None) == "bool" and not getattr(value, "shape", ()):
        return bool(value)  # NumPy's own true and false, which are not numbers
    if isinstance(value, Real | Decimal) and not isinstance(value, int):
        number = int(value) if isinstance(value, Integral) else as_fraction(value, "An outcome")
        return number.numerator if number.denominator == 1 else number
    return value


def unhashable(value: object) -> OddsmithError:
    return OddsmithError(
        f"{quoted(value)} cannot be an outcome, because it can change. Use a number, text,"
        " a tuple or a frozenset."
    )


def ordered(outcomes: Collection[Outcome]) -> list[Outcome]:
    """Lowest first. Where types are mixed, numbers lead and the rest go by how they are written."""
    try:
        if not isinstance(next(iter(outcomes), None), frozenset):  # `<` on sets is not an order
            return sorted(outcomes)
    except TypeError:
        pass
    return sorted(outcomes, key=lambda x: (0, x) if is_number(x) else (1, outcome_text(x)))


def outcome_text(outcome: Outcome) -> str:
    """`7`, `3.5`, `1/3`, `yes`, `hit` or `(1, 2)`."""
    if isinstance(outcome, bool):
        return "yes" if outcome else "no"
    if is_number(outcome):
        return plain_number(outcome)
    if type(outcome) is tuple:
        return f"({', '.join(map(outcome_text, outcome))})"
    if isinstance(outcome, frozenset):
        return f"{{{', '.join(map(outcome_text, ordered(outcome)))}}}"
    return str(outcome)


class OneOf(frozenset[Outcome]):
    """A test for certain faces which, unlike a lambda, can be compared and pickled."""

    __slots__ = ()
    __call__ = frozenset.__contains__


def as_test(when: object, outcomes: Iterable[Outcome] = ()) -> Test:
    """Faces are picked out by a function, by any collection of them, or by naming one.

    A tuple can be a face itself. It is only that if some of the known `outcomes` are tuples.
    """
    if callable(when):
        return when
    if isinstance(when, range):
        return when.__contains__
    if isinstance(when, Result):
        raise OddsmithError(
            "Pick out faces with a face, a list or a function such as `lambda face: face > 3`,"
            " not with a die: that would be a separate roll."
        )
    faces: Iterable[object] = [when]
    if isinstance(when, tuple):
        faces = [when] if any(isinstance(x, tuple) for x in outcomes) else [when, *when]
    elif isinstance(when, Collection) and not isinstance(when, str | bytes):
        faces = when
    elif isinstance(when, Iterator):
        raise OddsmithError("Pick out faces with a list or a function, not with a generator.")
    try:
        return OneOf(map(as_outcome, faces))
    except TypeError:
        raise unhashable(when) from None
