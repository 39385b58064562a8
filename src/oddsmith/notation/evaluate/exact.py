"""Syntax tree to Die. Every sum, keep and count is one of the dice engine's own operations."""

from collections.abc import Callable
from functools import cache
from itertools import groupby

from oddsmith.dice import Die, d
from oddsmith.dice.cost import afford, one_budget
from oddsmith.notation.evaluate.operations import FUNCTIONS, operate
from oddsmith.notation.parse.chat_lines import parse
from oddsmith.notation.parse.dialects import dialect_named
from oddsmith.notation.parse.scanner import AtSpan
from oddsmith.notation.tree import (
    Condition,
    DiceTerm,
    Function,
    Group,
    ListedDie,
    Node,
    Number,
    Operations,
    Within,
)

_SHORT_SUM = 4
_SLOW_TO_MAKE = 1000  # sides; a sum of larger dice is costed before even one of them is made


def odds(text: str, *, dialect: str | None = None) -> Die:
    """The exact distribution of a roll such as `"4d6kh3"`. A comparison gives 0 or 1.

    `dialect` reads the text as `"roll20"`, `"foundry"` or `"avrae"` would.
    """
    return evaluate(parse(text, dialect_named(dialect)).tree, text)


def evaluate(tree: Node, text: str) -> Die:
    with one_budget():
        return die_for(tree, text)


def die_for(node: Node, text: str) -> Die:
    if isinstance(node, Number):
        return Die([node.value])
    if isinstance(node, Operations):
        return _chain(node, text)
    if isinstance(node, Within):
        return _within(die_for(node.total, text), node.conditions)
    with AtSpan(text, node.span):
        if isinstance(node, DiceTerm) and not node.modifiers and not node.rolled_sides:
            return _plain_sum(node, text)
        if isinstance(node, Function) and node.function in FUNCTIONS:
            return FUNCTIONS[node.function](*[die_for(part, text) for part in node.arguments])
        return _pool_answer()(node, text)


@cache
def _pool_answer() -> Callable[[DiceTerm | Group | Function, str], Die]:
    """Loaded on first use, since a plain roll starts faster without the engine for pools."""
    from oddsmith.notation.evaluate.pools import pool_answer

    return pool_answer


def one_die(dice: DiceTerm) -> Die:
    if isinstance(dice.sides, Number):
        return d(int(dice.sides.value))
    assert isinstance(dice.sides, ListedDie)
    return Die(dice.sides.weights)


def how_many(dice: DiceTerm, text: str) -> int | Die:
    if isinstance(dice.number, Number):
        return int(dice.number.value)
    from oddsmith.notation.parse.terms import check_number  # a plain roll starts faster without

    number = die_for(dice.number, text)
    for outcome in number.weights:
        check_number(outcome)
    return number


def _plain_sum(dice: DiceTerm, text: str) -> Die:
    number = how_many(dice, text)
    sides = int(dice.sides.value) if isinstance(dice.sides, Number) else 0
    if isinstance(number, int) and sides > _SLOW_TO_MAKE:
        afford(f"{number}d{sides}", outcomes=number * (sides - 1) + 1)
    die = one_die(dice)
    return die if isinstance(number, int) and number == 1 else number @ die


def _chain(chain: Operations, text: str) -> Die:
    die = die_for(chain.first, text)
    for adding, run in groupby(chain.links, lambda link: link.operation in ("+", "-")):
        links = list(run)
        if adding and len(links) > _SHORT_SUM:
            parts = [(link.operation, die_for(link.operand, text)) for link in links]
            die = _long_sum([die, *(part if sign == "+" else -part for sign, part in parts)])
        else:
            for link in links:
                die = operate(die, link, die_for(link.operand, text), text)
    return die


def _long_sum(dice: list[Die]) -> Die:
    """A pool adds like dice all at once, where one at a time would take quadratic work."""
    from oddsmith.dice import Pool

    return Pool(dice).sum()


def _within(total: Die, conditions: tuple[Condition, Condition]) -> Die:
    # Clamping first folds an unbounded die's tail into a known answer.
    low, high = sorted(condition.number for condition in conditions)
    near = total.higher(low - 1).lower(high + 1)
    return near.map(lambda value: int(all(condition.holds(value) for condition in conditions)))
