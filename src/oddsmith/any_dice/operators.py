"""What each operator does to numbers, sequences and dice."""

import operator
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import repeat

from oddsmith.any_dice.values import (
    EMPTY,
    TOO_LARGE,
    Handful,
    Numbers,
    Value,
    as_faces,
    as_number,
    as_sequence,
    as_total,
    read,
    too_large,
)
from oddsmith.dice.cost import afford, effort
from oddsmith.dice.die import d, die_of, ways_of
from oddsmith.dice.distribution import arithmetic, comparisons, sums
from oddsmith.dice.distribution.ways import Ways, constant, mixture
from oddsmith.errors import OddsmithError

OnNumbers = Callable[[int, int], int]


def _divide(a: int, b: int) -> int:
    """Rounds towards zero."""
    if not b:
        return 0
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _power(base: int, exponent: int) -> int:
    if exponent < 0 and not base:
        raise OddsmithError("0 has no negative powers. Keep the power at 0 or more.")
    if abs(base) < 2:
        return int(base ** (exponent and 2 - exponent % 2))
    if exponent * (abs(base).bit_length() - 1) > TOO_LARGE.bit_length():
        raise too_large()
    return int(base**exponent) if exponent >= 0 else 0


ARITHMETIC: dict[str, OnNumbers] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "&": lambda a, b: 1 if a and b else 0,
    "|": lambda a, b: 1 if a or b else 0,
}
COMPARISONS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_PASS_OVER_EMPTY = ("+", "-", "|")  # with any other operator, the empty die empties the result


def prefix(sign: str, value: Value) -> Value:
    if sign == "+":
        return value
    if sign == "#":
        if isinstance(value, Handful):
            return value.number
        return len(str(abs(value)) if isinstance(value, int) else value)
    if isinstance(value, Handful):
        return Handful(_negated(value.die), value.number) if sign == "-" else infix("=", value, 0)
    return -as_number(value) if sign == "-" else int(not as_number(value))


def infix(sign: str, left: Value, right: Value) -> Value:
    """Arithmetic, logic and comparisons."""
    if isinstance(left, Handful) or isinstance(right, Handful):
        if is_passed_through(sign, left, right):
            return right
        return _on_dice(sign, as_total(left), as_total(right))
    if sign in ARITHMETIC:
        number = ARITHMETIC[sign](as_number(left), as_number(right))
        if not -TOO_LARGE < number < TOO_LARGE:
            raise too_large()
        return number
    holds = COMPARISONS[sign]
    if isinstance(left, int):
        return sum(map(holds, repeat(left), read(as_sequence(right))))
    if isinstance(right, int):
        return sum(map(holds, read(left), repeat(right)))
    return int(holds(read(left), right))


def is_passed_through(sign: str, left: Value, right: Value) -> bool:
    """Several dice that are added to the empty die, or even taken from it, stay as they are."""
    is_empty = isinstance(left, Handful) and not left.die.weights
    return is_empty and sign in ("+", "-") and isinstance(right, Handful) and right.number > 1


def _on_dice(sign: str, left: Ways, right: Ways) -> Handful:
    if not (left.weights and right.weights):
        if sign not in _PASS_OVER_EMPTY or not (left.weights or right.weights):
            return EMPTY
        left, right = (side if side.weights else constant(0) for side in (left, right))
    if sign == "+":
        return Handful(arithmetic.add(left, right))
    if sign == "-":
        return Handful(arithmetic.add(left, _negated(right)))
    if sign in ARITHMETIC:
        return Handful(_each_pair(ARITHMETIC[sign], left, right))
    if sign in ("=", "!="):
        truths = comparisons.equal(left, right, wanted=sign == "=")
    else:
        low, high = (left, right) if "<" in sign else (right, left)
        truths = comparisons.below(low, high, or_equal="=" in sign)
    return Handful(Ways({int(x): weight for x, weight in truths.weights.items()}, truths.total))


def _each_pair(operation: OnNumbers, left: Ways, right: Ways) -> Ways:
    """Products coincide so often that the outcomes are counted as they come, not beforehand."""
    job, others = "Combining these dice", list(right.weights.items())
    afford(job, steps=2 * len(left.weights) * len(others) * effort(left.bits, right.bits))
    found: dict[int, int] = {}
    for a, ways in left.weights.items():
        for b, more in others:
            outcome = operation(a, b)
            found[outcome] = found.get(outcome, 0) + ways * more
        if len(found) > 10_000:
            afford(job, outcomes=len(found), bits=left.bits + right.bits)
    return Ways({x: found[x] for x in sorted(found)}, left.total * right.total)


def dice(number: Value, faces: Value) -> Handful:
    """The `d` operator. A negative number of dice or of sides changes the sign of the roll.

    No dice at all are one die that always shows 0.
    """
    if isinstance(faces, Handful) and not isinstance(number, Handful) and as_number(number) == 1:
        return faces
    sides = faces if isinstance(faces, int) else None
    die = as_faces(faces) if sides is None else _numbered(sides)
    if isinstance(faces, Handful) and faces.number == 1:
        sides = faces.sides
    if not die.weights:
        return EMPTY
    if isinstance(number, Handful):
        return Handful(_rolled_number(number.total, die)) if number.die.weights else EMPTY
    if not (count := as_number(number)):
        return Handful(constant(0))
    return Handful(_negated(die), -count) if count < 0 else Handful(die, count, sides)


def _numbered(sides: int) -> Ways:
    if not sides:
        return constant(0)
    return ways_of(d(sides)) if sides > 0 else _negated(ways_of(d(-sides)))


def _negated(die: Ways) -> Ways:
    afford("Changing the sign", steps=len(die.weights))
    return Ways({-face: weight for face, weight in reversed(die.weights.items())}, die.total)


def _rolled_number(counts: Ways, die: Ways) -> Ways:
    if counts.first >= 0:
        return sums.repeat_rolled(die, counts)
    cases = [
        (sums.repeat(_negated(die) if count < 0 else die, abs(count)), weight)
        for count, weight in counts.weights.items()
    ]
    return mixture(cases, counts.total)


def select(positions: Value, source: Value, lowest_first: bool) -> Value:
    """The `@` operator: the sum of what is at these positions, which count from 1."""
    if isinstance(positions, Handful):
        as_number(positions, "A position")
    wanted = read(as_sequence(positions))
    if isinstance(source, Handful):
        return ranked_total(source, wanted, lowest_first)
    if isinstance(source, int):
        return sum([digit(at, source, lowest_first) for at in wanted])
    size = len(source)
    return sum([source[at - 1] for at in wanted if 0 < at <= size])


@lru_cache(maxsize=1024)  # programs pack several results in one number, and unpack it for each roll
def digit(position: int, number: int, lowest_first: bool) -> int:
    """The digits of a negative number are negative."""
    digits = str(abs(number))
    if not 0 < position <= len(digits):
        return 0
    found = int(digits[-position if lowest_first else position - 1])
    return -found if number < 0 else found


def ranked_total(handful: Handful, positions: Numbers, lowest_first: bool = False) -> Handful:
    """The sum of the dice at these positions once they are sorted. A position may be repeated."""
    if not handful.die.weights:
        return EMPTY
    size = handful.number
    ranks = Counter(size + 1 - at if lowest_first else at for at in positions if 0 < at <= size)
    if not ranks:
        return Handful(constant(0))
    first, last = min(ranks), max(ranks)
    if not ranks.total() == len(ranks) == last - first + 1:
        return Handful(_scattered_total(handful, ranks))
    if len(ranks) == size:
        return Handful(handful.total)
    pool = die_of(handful.die).pool(size)
    if first == 1 or last == size:
        kept = pool.highest(last) if first == 1 else pool.lowest(len(ranks))
    else:
        kept = pool.highest(last).lowest(len(ranks))
    return Handful(ways_of(kept.sum()))


def _scattered_total(handful: Handful, ranks: Counter[int]) -> Ways:
    """Goes down the faces, carrying how many dice have been seen and the total so far."""

    def step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        seen, total = state
        times = sum([ranks[rank] for rank in range(seen + 1, seen + count + 1) if rank in ranks])
        return seen + count, total + face * times

    pool = die_of(handful.die).pool(handful.number).highest(max(ranks))
    return ways_of(pool.sweep(step, (0, 0), finish=operator.itemgetter(1)))
