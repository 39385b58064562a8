"""The numbers that a user may set, read and checked."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import TESTED_ROLLS
from oddsmith.report.figures import as_chance, as_whole
from oddsmith.rolls import honest_die

Typed = float | Fraction | str

_SMALLEST_ALPHA = Fraction(1, 10**100)
_SMALLEST_TOLERANCE = Fraction(1, 10**6)
_RAREST_FACE = 10**100


def alpha_of(alpha: object) -> Fraction:
    with _about("alpha") as option:
        if not _SMALLEST_ALPHA <= (risk := as_chance(alpha, option)) < 1:
            raise OddsmithError(
                f"{option} is the risk of accusing an honest die, so it must be at least 1e-100"
                f" and below 100%, such as 5% or 0.01, not {quoted(alpha)}."
            )
    return risk


def tolerance_of(tolerance: object) -> Fraction:
    with _about("tolerance") as option:
        if (share := as_chance(tolerance, option)) < _SMALLEST_TOLERANCE:
            raise OddsmithError(
                f"{option} must be at least 0.0001%, since no rolls can show a die to be perfect."
                f" Try 10% rather than {quoted(tolerance)}."
            )
    return share


def power_of(power: object) -> Fraction:
    with _about("power") as option:
        if not 0 < (chance := as_chance(power, option)) <= Fraction(999_999, 10**6):
            raise OddsmithError(
                f"{option} is the chance of catching the bias, and no test is certain to, so it"
                f" must be above 0 and at most 99.9999%, such as 80%, not {quoted(power)}."
            )
    return chance


def rolls_of(rolls: object) -> int:
    with _about("rolls") as option:
        TESTED_ROLLS.check(number := as_whole(rolls, option), "This test")
    return number


def seed_of(seed: object) -> int:
    with _about("seed") as option:
        return as_whole(seed, option, 0)


@contextmanager
def _about(keyword: str) -> Iterator[str]:
    """Gives the option's name for a message, and marks any error as being about it."""
    try:
        yield str(Option(keyword))
    except OddsmithError as error:
        error.option = keyword
        raise


def testable_die(die: str | Die) -> tuple[str, Die]:
    name, honest = honest_die(die)
    check_testable(name, honest)
    return name, honest


def check_testable(name: str, die: Die) -> None:
    if die.total > _RAREST_FACE * min(die.weights.values()):
        raise OddsmithError(
            f"{quoted(name)} has a result that comes up less than once in 10^100 rolls, which no"
            " rolls can test. Test the single dice that it is made of."
        )
