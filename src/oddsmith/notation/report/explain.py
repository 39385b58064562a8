"""Chooses the working that suits a roll: its cases, the grid for two dice, and ways times value."""

from itertools import groupby
from math import gcd, lcm

from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.dice.outcomes import all_numbers, outcome_text
from oddsmith.dice.report.dice import short_name
from oddsmith.notation.evaluate.exact import evaluate
from oddsmith.notation.evaluate.pools import inner_pools
from oddsmith.notation.evaluate.roller import Roller
from oddsmith.notation.modifiers import Explode, Reroll, Unique, Value
from oddsmith.notation.report.working import GRID_SIDE, grid, ways_by_word, ways_times_value
from oddsmith.notation.tree import (
    DiceTerm,
    Group,
    Let,
    ListedDie,
    Name,
    Node,
    Number,
    is_question,
    walk,
)
from oddsmith.report.figures import Figure, Percent, percent
from oddsmith.report.model import Block, Cell, Table, Text

_MANY_DICE = 64  # even as coins, these have too many ways to write out
_MOST_CASES = 100
_LONGEST_TITLE = 60


def explanation(title: str, tree: Node, text: str, die: Die) -> list[Block]:
    name = title or (short_name(text) if len(text) <= _LONGEST_TITLE else "This roll")
    cases = _by_cases(tree, text, die)
    if die.tail:
        return cases or [Text(f"{name} can go on without end, so its ways cannot be written out.")]
    weights = _plainest_ways(tree, die)
    of_numbers = all_numbers(weights)
    working = (
        ways_times_value(weights, title=f"{name}: ways times value")
        if of_numbers
        else ways_by_word(weights, title=f"{name}: ways")
    )
    if not working:
        smaller = f"Try {Option('explain', True)} on a smaller roll."
        return cases or [Text(f"{name} has too many ways to write out. {smaller}")]
    if is_question(tree):
        yes, ways = f"{weights.get(1, 0):,}", f"{sum(weights.values()):,}"
        chance = f"{yes} / {ways} = {percent(die.chance(1))}"
        working = [Text(f"{name} holds in {yes} of {ways} equally likely ways: {chance}.")]
    return [*_two_dice_grid(name, tree, text), *cases, *([] if cases and of_numbers else working)]


def _by_cases(tree: Node, text: str, die: Die) -> list[Block]:
    """What follows from each value of the first named roll. Neighbours that agree share a row."""
    if not isinstance(tree, Let) or any(map(_looks_at_named_dice, walk(tree))):
        return []
    first, *others = tree.definitions
    roll = evaluate(first.value, text)
    if not all_numbers(roll.weights) or roll.tail or len(roll.weights) > _MOST_CASES:
        return []

    def result(value: Value) -> Die:
        fixed = first._replace(value=Number(value), pool=None)
        return evaluate(Let((fixed, *others), tree.body), text)

    cases = [([*values], then) for then, values in groupby(roll.weights, result)]
    name, asked = first.name.name, is_question(tree)
    shown = Percent if asked else Figure
    rows: list[list[Cell]] = []
    for values, then in cases:
        label = " to ".join(map(outcome_text, dict.fromkeys([values[0], values[-1]])))
        chance = roll.chance(values)
        if all_numbers(die.weights):
            rows.append([label, Percent(chance), shown(then.mean), shown(chance * then.mean)])
        else:
            rows.append([label, Percent(chance), *(Percent(then.chance(x)) for x in die.weights)])
    title = f"For each value of {name}"
    if not all_numbers(die.weights):
        headers = [name, "Chance", *(f"Then {outcome_text(x)}" for x in die.weights)]
        return [
            Table(
                title,
                headers,
                rows,
                "To get a result's chance, multiply by each row's chance and add.",
            )
        ]
    rows.append(["All", Percent(1), None, shown(die.mean)])
    then_header = "Then yes" if asked else "Then average"
    caption = "The last column is the two before it multiplied. Its total is the answer."
    return [Table(title, [name, "Chance", then_header, "Share"], rows, caption)]


def _looks_at_named_dice(node: Node) -> bool:
    return any(isinstance(pool, Name) for pool in inner_pools(node))


def _plainest_ways(tree: Node, die: Die) -> dict[Value, int]:
    """Out of every way that the dice can first land (36 for 2d6), or the least multiple of that."""
    landings = 1
    for term in walk(tree):
        if isinstance(term, DiceTerm) and isinstance(term.number, Number):
            landings *= _face_count(term.sides) ** min(int(term.number.value), _MANY_DICE)
    ways = lcm(landings, die.total // gcd(*die.weights.values()))
    return {value: count * ways // die.total for value, count in die.weights.items()}


def _two_dice_grid(name: str, tree: Node, text: str) -> list[Block]:
    dice = _two_dice(tree)
    if not dice:
        return []
    question = is_question(tree)

    def cell(*faces: Value) -> str:
        waiting = list(zip(dice, faces, strict=True))

        def draw(rolled: DiceTerm) -> Value:
            # By its place in the text, since a branch that is not taken leaves its die unrolled.
            at = next(at for at, (term, _) in enumerate(waiting) if term.span == rolled.span)
            return waiting.pop(at)[1]

        result = Roller(text, draw).roll(tree)
        return ("yes" if result else "no") if question else outcome_text(result)

    title = f"{name}: the first die down the side, the second along the top"
    return grid(_faces(dice[0].sides), _faces(dice[1].sides), cell, title=title)


def _two_dice(tree: Node) -> list[DiceTerm]:
    """The term of each die, if two small dice are all that is ever rolled."""
    dice: list[DiceTerm] = []
    for term in walk(tree):
        if isinstance(term, Group) and term.times:
            return []
        if isinstance(term, DiceTerm):
            again = any(isinstance(m, Reroll | Explode | Unique) for m in term.modifiers)
            number = term.number.value if isinstance(term.number, Number) else None
            if again or not _faces(term.sides) or number is None or number > 2:
                return []
            dice += [term] * int(number)
    return dice if len(dice) == 2 else []


def _face_count(sides: Node | ListedDie) -> int:
    """How many equally likely faces a die has. Sides that are rolled for count as 1."""
    if isinstance(sides, ListedDie):
        return sum(sides.weights.values())
    return int(sides.value) if isinstance(sides, Number) else 1


def _faces(sides: Node | ListedDie) -> list[Value]:
    if _face_count(sides) > GRID_SIDE:
        return []
    if isinstance(sides, ListedDie):
        return [face for face, weight in sides.weights.items() for _ in range(weight)]
    return list(range(1, int(sides.value) + 1)) if isinstance(sides, Number) else []
