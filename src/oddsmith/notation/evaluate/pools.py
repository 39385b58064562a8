"""Dice with modifiers, and groups of them, as the engine's pools."""

from collections.abc import Callable, Iterator
from functools import reduce

from oddsmith.dice import Die, Pool
from oddsmith.dice.cost import afford
from oddsmith.notation.evaluate.exact import die_for, how_many, one_die
from oddsmith.notation.parse.terms import with_sides
from oddsmith.notation.tree import (
    Clamp,
    Counting,
    DiceTerm,
    Explode,
    Function,
    Group,
    Keep,
    Modifier,
    Node,
    Reroll,
    Shift,
    Value,
    Which,
    children,
    scores,
    worth,
)

_STEPS_PER_POOL = 500


def pool_answer(node: DiceTerm | Group | Function, text: str) -> Die:
    """The total of a pool, or a function of pools, over every way its dice can get their sides."""
    rolled = [die_for(sides, text) for sides in _rolled_sides(node)]
    if not rolled:
        return _answer(node, text)
    sizes = Die.joint(*rolled)
    faces = int(sum(map(sum, sizes.weights)))
    afford("Rolling for the sides", outcomes=faces, steps=_STEPS_PER_POOL * len(sizes.weights))
    return sizes.map(lambda sides: _answer(_given_sides(node, iter(sides)), text))


def _rolled_sides(node: Node) -> list[Node]:
    if isinstance(node, DiceTerm):
        return [sides] if (sides := node.rolled_sides) else []
    if isinstance(node, Group) and not node.pooled:
        return []
    return [sides for pool in children(node) for sides in _rolled_sides(pool)]


def _given_sides(node: Node, sides: Iterator[Value]) -> Node:
    match node:
        case DiceTerm() if node.rolled_sides:
            return with_sides(node, next(sides))
        case Group(members, pooled=True):
            return node._replace(members=tuple(_given_sides(pool, sides) for pool in members))
        case Function(_, pools):
            return node._replace(arguments=tuple(_given_sides(pool, sides) for pool in pools))
    return node


def _answer(node: Node, text: str) -> Die:
    if isinstance(node, Function) and node.function == "matches":
        pool = _pool(node.arguments[0], text)
        return pool.sweep(lambda sets, _, count: sets + (count >= node.size), 0)
    if isinstance(node, Function):
        rule: Callable[..., Die] = getattr(Pool, node.function)
        return rule(*[_pool(pool, text) for pool in node.arguments])
    assert isinstance(node, DiceTerm | Group)
    if scoring := scores(node.modifiers):
        return _scored(_pool(node, text), scoring)
    return _pool(node, text).sum()


def _scored(pool: Pool, scoring: list[Counting]) -> Die:
    if len(scoring) == 1 and scoring[0].kind == "count":
        return pool.count(scoring[0].which.matches)
    if [score.kind for score in scoring] == ["count", "deduct"]:
        return pool.count(lambda face: worth(face, scoring) > 0, failures=scoring[1].which.matches)
    return pool.map(lambda face: worth(face, scoring)).sum()


def _pool(node: Node, text: str) -> Pool:
    if isinstance(node, DiceTerm):
        pool = _with_lasting_rerolls(node).pool(how_many(node, text))
    else:
        assert isinstance(node, Group)
        part = _pool if node.pooled else die_for
        pool = Pool([part(member, text) for member in node.members])
    return reduce(_modified, node.modifiers, pool)


def _with_lasting_rerolls(dice: DiceTerm) -> Die:
    die = one_die(dice)
    for modifier in dice.modifiers:
        if isinstance(modifier, Reroll) and modifier.lasting:
            die = die.reroll(modifier.which.matches, once=modifier.once)
    return die


def _modified(pool: Pool, modifier: Modifier) -> Pool:
    match modifier:
        case Keep():
            return _kept(pool, *modifier)
        case Reroll(Which((), highest, lowest)):
            return pool.reroll_highest(highest) if highest else pool.reroll_lowest(lowest)
        case Reroll(which, once, most, lasting=False):
            return pool.reroll(which.matches, once=once, most=most)
        case Explode(which, once, most, compound, penetrate):
            return pool.explode(
                which.matches, once=once, most=most, compound=compound, penetrate=penetrate
            )
        case Clamp(side, bound):
            return pool.clamp(**{side: bound})
        case Shift(by):
            return pool.map(lambda face: face + by)
    return pool  # a lasting reroll is part of the die, and scores are applied together


def _kept(pool: Pool, which: Which, drop: bool) -> Pool:
    if which.conditions:
        return pool.drop(which.matches) if drop else pool.keep(which.matches)
    if which.highest:
        return pool.drop_highest(which.highest) if drop else pool.highest(which.highest)
    return pool.drop_lowest(which.lowest) if drop else pool.lowest(which.lowest)
