"""Makes a function's node from its arguments, and refuses arguments that it cannot take."""

from oddsmith.errors import OddsmithError
from oddsmith.notation.evaluate.operations import constant
from oddsmith.notation.modifiers import MIRRORED, SIGNS, Condition, Which
from oddsmith.notation.parse.groups import as_pool, pool_argument
from oddsmith.notation.parse.terms import check_number
from oddsmith.notation.tree import (
    OF_POOLS,
    Among,
    FunctionCall,
    Logic,
    Name,
    Node,
    Number,
    Operations,
    Span,
    amount_of,
    has_dice,
    walk,
)

_EXAMPLES = {
    "wins": "wins(3d6, 2d6)",
    "min": "min(d8, d6+1)",
    "max": "max(d8, d6+1)",
    "count": "count(5d10 >= 8)",
    "highest": "highest(4d6, 3)",
    "lowest": "lowest(4d6, 3)",
    "repeat": "repeat(6, 4d6kh3)",
}
_TAKES = {
    "wins": ((2,), "two rolls"),
    "count": ((1,), "a pool and what its dice must show"),
    "highest": ((1, 2), "a pool, and perhaps a number of dice"),
    "lowest": ((1, 2), "a pool, and perhaps a number of dice"),
    "repeat": ((2,), "a number and a roll"),
}


def example(function: str) -> str:
    return _EXAMPLES.get(function, f"{function}({'5d6' if function in OF_POOLS else 'd6/2'})")


def check_arguments(function: str, count: int) -> None:
    counts, words = _TAKES.get(function, ((1,), "one roll"))
    if function not in ("min", "max"):
        if count not in counts:
            raise OddsmithError(f"{function} takes {words}, as in {example(function)}.")
    elif count < 2:
        raise OddsmithError(
            f"{function} needs two or more rolls, as in {example(function)}. For the highest or"
            " lowest of some dice, write 3d6kh1 or 3d6kl1, or for a named pool highest(p)."
        )


def call(function: str, arguments: list[Node], span: Span) -> FunctionCall:
    which = Which()
    if function == "count":
        pool, which = _tested(arguments[0], span)
        arguments = [pool]
    elif function in ("highest", "lowest"):
        count = amount_of(_number_of_dice(function, arguments[1:]))
        which = Which(highest=count) if function == "highest" else Which(lowest=count)
        arguments = arguments[:1]
    if function in OF_POOLS:
        arguments = [pool_argument(argument, function, span) for argument in arguments]
    return FunctionCall(function, tuple(arguments), span, which=which)


def checked_repeat(times: Node, roll: Node) -> Node:
    """The number of times."""
    names = [part.name for part in walk(roll) if isinstance(part, Name)]
    if names and not has_dice(roll):
        raise OddsmithError(
            f"{names[0]} is rolled only once, so every repeat would be the same. Put the roll"
            " itself inside the brackets, with any names that it needs: repeat(2, r = d20; r + r)."
        )
    if isinstance(roll, Number) and has_dice(times):
        raise OddsmithError(f"repeat takes the number first, as in {example('repeat')}.")
    if isinstance(times := constant(times), Number):
        check_number(times.value)
    return times


def _number_of_dice(function: str, given: list[Node]) -> Node:
    count = constant(given[0]) if given else Number(1)
    if isinstance(count, Number):
        check_number(count.value)
    elif has_dice(count) or (isinstance(count, Name) and count.is_pool):
        of_totals = "max" if function == "highest" else "min"
        raise OddsmithError(
            f"After its pool, {function} takes a number of dice. To choose between two totals,"
            f" write {of_totals}(a, b); to choose among the dice of both, {function}(a + b)."
        )
    return count


def _tested(question: Node, span: Span) -> tuple[Node, Which]:
    """`p >= 5` as the pool and the condition on each die. With no condition, every die counts."""
    match question:
        case Among(pool, which):
            return pool, which
        case Operations(first, (*earlier, last)) if last.operation in SIGNS:
            pool = Operations(first, tuple(earlier)) if earlier else first
            sign, target = last.operation, last.operand
            if not as_pool(pool, span):
                pool, sign, target = target, MIRRORED[sign], pool
            return pool, Which((Condition(sign, amount_of(constant(target))),))
        case Logic(operation, operands):
            pools, tests = zip(*(_tested(operand, span) for operand in operands), strict=True)
            all_of = operation == "and"
            fit = all(len(t.conditions) == 1 or t.all_of == all_of for t in tests)
            if not fit or any(not isinstance(p, Name) or p != pools[0] for p in pools):
                raise OddsmithError(
                    "count tests the dice of one pool, as in count(p in [1, 5..6])."
                )
            return pools[0], Which(sum((t.conditions for t in tests), ()), all_of=all_of)
    return question, Which(all_of=True)
