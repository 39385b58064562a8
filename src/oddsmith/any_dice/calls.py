"""Calling a function. Given dice where it wants a number or a sequence, it runs for every roll."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from math import gcd, prod

from oddsmith.any_dice.alike_faces import FaceTest, merged
from oddsmith.any_dice.library import BuiltIn
from oddsmith.any_dice.machine import ProgramMachine
from oddsmith.any_dice.tokens import Token
from oddsmith.any_dice.values import EMPTY, Handful, Value, as_number, as_total
from oddsmith.dice.cost import afford, effort
from oddsmith.dice.distribution.ways import Ways, mixture
from oddsmith.limits import CALL_DEPTH
from oddsmith.report.progress import progress

Choices = Iterable[tuple[Value, int]]  # the values that a parameter takes, with their weights

_CALL_STEPS = 15
_LONGEST_BITS = 16_000  # a function that calls itself twice doubles its fractions at each level
_ROUNDED_BITS = 400
_SHOWN_FROM = 100_000  # rolls, for a progress bar


@dataclass(eq=False)
class OwnFunction:
    """A program's own function. It can see the variables in `outer`, and sets those in `own`.

    It may both see and set those in `carried`. `tests` are by the position of their parameter.
    """

    at: Token
    name: str
    parameters: list[str]
    kinds: str
    body: Callable[[], Value | None]
    size: int
    outer: list[str]
    own: list[str]
    carried: list[str]
    tests: dict[int, list[FaceTest]]


def call_built_in(machine: ProgramMachine, function: BuiltIn, arguments: list[Value]) -> Value:
    kinds, body = function
    if Handful not in map(type, arguments):
        return body(machine, *map(_converted, kinds, arguments))
    key = (body, *arguments)
    if (found := machine.recall(key)) is not None:
        return found
    given = list(map(_converted, kinds, arguments))
    result = _for_every_roll(machine, kinds, given, lambda: body(machine, *given), _CALL_STEPS)
    return machine.remember(key, result)


def call(machine: ProgramMachine, function: OwnFunction, arguments: list[Value]) -> Value:
    """A result is used again at any depth that has room for it, or else only at the same depth."""
    key = (function, *arguments, *map(machine.variables.get, function.outer))
    depth, before = machine.depth, machine.reached
    height = machine.heights.get(key, machine.deepest)
    result = machine.recall(key if depth + height < machine.deepest else (depth, *key))
    if result is None:
        machine.depth = machine.reached = depth + 1
        if machine.depth > CALL_DEPTH.default:
            raise CALL_DEPTH.spent("This function", 'Set "maximum function depth" lower.')
        result = _work_out(machine, function, arguments)
        machine.depth, height = depth, machine.reached - depth
        if machine.reached < machine.deepest:
            machine.remember(key, result)
            machine.heights[key] = height
        else:
            machine.remember((depth, *key), result)
    machine.reached = max(before, depth + height)
    return result


def _work_out(machine: ProgramMachine, function: OwnFunction, arguments: list[Value]) -> Value:
    variables, body = machine.variables, function.body
    parameters = list(enumerate(function.parameters))
    given = list(map(_converted, function.kinds, arguments))
    outside = {name: variables.get(name) for name in function.own}
    carried = [name for name in function.carried if outside[name] is not None]

    def run() -> Value | None:
        """As in AnyDice, only the parameters are set afresh for each roll."""
        for name in carried:
            if variables[name] != outside[name]:
                _doubt_carrying(machine, function, name)
        for at, name in parameters:
            variables[name] = given[at]
        return body()

    if function.tests:
        _merge_faces(machine, function, given)
    result = _for_every_roll(machine, function.kinds, given, run, function.size)
    variables.update(outside)
    if type(result) is tuple and ("n", tuple) in zip(
        function.kinds, map(type, arguments), strict=True
    ):
        return as_number(result)  # as it would be had dice been given for the number
    return result


def too_deep(machine: ProgramMachine, name: str) -> Value:
    machine.doubt(
        "depth",
        f"as in AnyDice, calls go at most {machine.deepest} deep, so a deeper call of [{name}] gave"
        " the empty die, and what it would have added is left out. To go further, give it more"
        f' depth: set "maximum function depth" to {2 * machine.deepest + 10}.',
    )
    return EMPTY


def _doubt_carrying(machine: ProgramMachine, function: OwnFunction, name: str) -> None:
    machine.at = function.at
    machine.doubt(
        f"carried {name}",
        f"as in AnyDice, what [{function.name}] does to {name} for one roll of its dice is still"
        f" there for the next, which is seldom meant. To start afresh, make {name} a parameter.",
    )


def _converted(kind: str, value: Value) -> Value:
    if kind == "?" or isinstance(value, Handful):
        return value
    if kind == "n":
        return value if isinstance(value, int) else as_number(value)
    if kind == "d":
        return Handful(as_total(value))
    return (value,) if isinstance(value, int) else value


def _rolled(kinds: str, given: list[Value]) -> dict[int, Handful]:
    return {at: x for at, x in enumerate(given) if isinstance(x, Handful) and kinds[at] in "ns"}


def _merge_faces(machine: ProgramMachine, function: OwnFunction, given: list[Value]) -> None:
    rolled = _rolled(function.kinds, given)
    varying = {function.parameters[at] for at in rolled}
    machine.variables.update(zip(function.parameters, given, strict=True))
    for at, tests in function.tests.items():
        if at in rolled and not any(test.reads & varying for test in tests):
            given[at] = merged(rolled[at], tests)


def _for_every_roll(
    machine: ProgramMachine,
    kinds: str,
    given: list[Value],
    run: Callable[[], Value | None],
    size: int,
) -> Value:
    """`run` reads its arguments from `given`, where each roll is put in turn."""
    if not (rolled := _rolled(kinds, given)):
        machine.spend(size + _CALL_STEPS)
        result = run()
        return EMPTY if result is None else result
    counts = [
        x.kinds_of_roll if kinds[at] == "s" else len(x.total.weights) for at, x in rolled.items()
    ]
    if not (rolls := prod(counts)):
        return EMPTY
    bits = sum(x.die.bits * x.number for x in rolled.values())
    longest = max((x.number for at, x in rolled.items() if kinds[at] == "s"), default=0)
    machine.spend(rolls * (size // 2 + _CALL_STEPS + longest // 4 + effort(bits, bits)))
    if len(counts) > 1:  # they are gone through many times, and so are kept
        afford("Listing these rolls", outcomes=sum(counts), bits=bits + 64 * longest)
    choices: dict[int, Choices] = {
        at: x.rolls(machine.lowest_first) if kinds[at] == "s" else x.total.weights.items()
        for at, x in rolled.items()
    }
    weights = _each_roll(given, choices)
    if rolls < _SHOWN_FROM:
        return _mixed(machine, _tallied(run, weights))
    with progress("Trying every roll", rolls) as reached:
        return _mixed(machine, _tallied(run, _counted(weights, reached)))


def _each_roll(given: list[Value], choices: dict[int, Choices]) -> Iterator[int]:
    """Puts each roll in `given`, and yields its weight. The first parameter changes fastest."""
    first, *others = choices
    fastest = list(choices[first]) if others else choices[first]
    others.reverse()
    for picks in product(*(choices[at] for at in others)):
        shared = 1
        for at, (value, ways) in zip(others, picks, strict=True):
            given[at] = value
            shared *= ways
        for given[first], ways in fastest:
            yield shared * ways


def _counted(weights: Iterator[int], reached: Callable[[int], None]) -> Iterator[int]:
    for done, weight in enumerate(weights):
        if not done % 1024:
            reached(done)
        yield weight


def _tallied(run: Callable[[], Value | None], weights: Iterator[int]) -> dict[object, int]:
    """The weight of each result. A sequence counts as its sum."""
    results: dict[object, int] = {}
    for weight in weights:
        result = run()
        if type(result) is tuple:
            result = as_number(result)
        results[result] = results.get(result, 0) + weight
    return results


def _mixed(machine: ProgramMachine, results: dict[object, int]) -> Handful:
    """The rolls that gave the empty die, or nothing, are left out. The rest share their chance."""
    afford("Gathering these results", outcomes=len(results))
    numbers = {x: results[x] for x in sorted(x for x in results if isinstance(x, int))}
    cases = [(x.total, w) for x, w in results.items() if isinstance(x, Handful) and x.die.weights]
    if share := sum(numbers.values()):
        cases.append((Ways(numbers, share), share))
    if not cases:
        return EMPTY
    die = mixture(cases, sum(weight for _, weight in cases))
    if die.bits > _LONGEST_BITS:
        machine.rounded = True
        weights = {x: (w << _ROUNDED_BITS) // die.total or 1 for x, w in die.weights.items()}
    else:
        common = gcd(*die.weights.values())
        weights = {x: weight // common for x, weight in die.weights.items()}
    return Handful(Ways(weights, sum(weights.values())))
