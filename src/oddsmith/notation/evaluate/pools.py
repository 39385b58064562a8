"""Dice with modifiers, and groups of them, as the engine's pools."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from oddsmith.dice.cost import afford
from oddsmith.dice.die import Die, Pool, d, pool_of
from oddsmith.dice.pools.modifiers import Cards, Picking, Recipe, most_dice
from oddsmith.dice.pools.recipes import modified, recipe_of
from oddsmith.notation.evaluate.operations import Sure
from oddsmith.notation.modifiers import (
    Clamp,
    Explode,
    Keep,
    Modifier,
    Reroll,
    Shift,
    Unique,
    Value,
    Which,
    scores,
    settled,
    worth,
)
from oddsmith.notation.parse.terms import check_number, rolled_inputs, with_inputs
from oddsmith.notation.tree import (
    OF_POOLS,
    Among,
    DiceTerm,
    FunctionCall,
    Group,
    ListedDie,
    Node,
    Number,
)

Roll = Callable[[Node], Die]  # gives the distribution of a part that must be a number

_STEPS_PER_POOL = 500


def over_inputs(
    nodes: Sequence[Node], roll: Roll, answer: Callable[[Sequence[Node]], Sure | Die]
) -> Sure | Die:
    """The answer for these terms, over every way that their sides and conditions can be rolled."""
    rolled = [roll(part) for node in nodes for part in _inputs(node)]
    if not rolled:
        return answer(nodes)
    cases = Die.joint(*rolled)
    faces = int(sum(abs(value) for values in cases.weights for value in values))
    afford("Rolling for the sides", outcomes=faces, steps=_STEPS_PER_POOL * len(cases.weights))

    def given(values: tuple[Value, ...]) -> Sure | Die:
        each = iter(values)
        return answer([_given(node, each) for node in nodes])

    return cases.map(given)


def inner_pools(node: Node) -> tuple[Node, ...]:
    """The parts of a term whose separate dice it looks at."""
    if isinstance(node, FunctionCall) and node.function in OF_POOLS:
        return node.arguments
    return node.members if isinstance(node, Group) and node.pooled else ()


def _inputs(node: Node) -> list[Node]:
    return [*(part for pool in inner_pools(node) for part in _inputs(pool)), *rolled_inputs(node)]


def _given(node: Node, values: Iterator[Value]) -> Node:
    if pools := tuple(_given(pool, values) for pool in inner_pools(node)):
        assert isinstance(node, FunctionCall | Group)
        node = (
            node._replace(arguments=pools)
            if isinstance(node, FunctionCall)
            else node._replace(members=pools)
        )
    assert isinstance(node, DiceTerm | Group | FunctionCall | Among)
    return with_inputs(node, values)


def total(node: DiceTerm | Group, roll: Roll) -> Die:
    dice, scoring = pool(node, roll), scores(node.modifiers)
    if not scoring:
        return dice.sum()
    if len(scoring) == 1 and scoring[0].kind == "count":
        return dice.count(scoring[0].which.matches)
    if [score.kind for score in scoring] == ["count", "deduct"]:
        return dice.count(lambda face: worth(face, scoring) > 0, failures=scoring[1].which.matches)
    return dice.map(lambda face: worth(face, scoring)).sum()


def pool(node: Node, roll: Roll) -> Pool:
    if isinstance(node, DiceTerm):
        dice = _thrown(node, how_many(node.number, roll))
    elif not isinstance(node, Group):
        raise TypeError(node)
    elif node.times:
        dice = roll(node.members[0]).pool(how_many(node.times, roll))
    elif node.pooled:
        dice = Pool([pool(member, roll) for member in node.members])
    else:
        dice = Pool(map(roll, node.members))
    return reduce(_modified, node.modifiers, dice)


def one_die(dice: DiceTerm) -> Die:
    if isinstance(dice.sides, Number):
        return d(int(dice.sides.value))
    assert isinstance(dice.sides, ListedDie)
    return Die(dice.sides.weights)


def how_many(number: Node, roll: Roll) -> int | Die:
    if isinstance(number, Number):
        return int(number.value)
    die = roll(number)
    for outcome in die.weights:
        check_number(outcome)
    return die


def up_to(count: int, dice: Pool) -> int:
    """So many dice, or all that there can be."""
    return int(min(count, most_dice(recipe_of(dice))))


def _thrown(dice: DiceTerm, number: int | Die) -> Pool:
    die = one_die(dice)
    for modifier in dice.modifiers:
        if isinstance(modifier, Unique):  # rerolling matches is drawing without replacement
            assert isinstance(number, int)
            return pool_of(Recipe((Cards(tuple((face, 1) for face in die.weights), number),)))
        if isinstance(modifier, Reroll) and modifier.lasting:
            die = die.reroll(modifier.which.matches, once=modifier.once)
    return die.pool(number)


def _modified(dice: Pool, modifier: Modifier) -> Pool:
    match modifier:
        case Keep():
            return _kept(dice, *modifier)
        case Reroll(which) if which.is_mixed:
            return modified(dice, Picking(which.places, "reroll"))
        case Reroll(Which(()) as which):
            count = up_to(max(which.ends), dice)
            return dice.reroll_highest(count) if which.highest else dice.reroll_lowest(count)
        case Reroll(which, once, most, lasting=False):
            return dice.reroll(which.matches, once=once, most=most)
        case Explode(which, once, most, compound, penetrate):
            return dice.explode(
                which.matches, once=once, most=most, compound=compound, penetrate=penetrate
            )
        case Clamp(side, bound):
            return dice.clamp(**{side: settled(bound)})
        case Shift(by):
            return dice.map(lambda face: face + by)
    return dice  # the rest are part of the throw, or are scores, which are applied together


def _kept(dice: Pool, which: Which, drop: bool) -> Pool:
    if which.is_mixed:
        return modified(dice, Picking(which.places, "drop" if drop else "keep"))
    if which.conditions:
        return dice.drop(which.matches) if drop else dice.keep(which.matches)
    count = up_to(max(which.ends), dice)
    if which.highest:
        return dice.drop_highest(count) if drop else dice.highest(count)
    return dice.drop_lowest(count) if drop else dice.lowest(count)
