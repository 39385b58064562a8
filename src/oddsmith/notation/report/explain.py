"""Chooses the working that suits a roll: the grid for two dice, then ways times value."""

from math import gcd, lcm

from oddsmith.dice import Die
from oddsmith.dice.outcomes import outcome_text
from oddsmith.notation.evaluate.roller import Roller
from oddsmith.notation.parse.chat_lines import Parsed
from oddsmith.notation.report.working import GRID_SIDE, grid, ways_times_value
from oddsmith.notation.tree import (
    DiceTerm,
    Explode,
    ListedDie,
    Node,
    Number,
    Reroll,
    Value,
    is_question,
    walk,
)
from oddsmith.report.figures import percent
from oddsmith.report.model import Block, Text

_MANY_DICE = 64  # even as coins, these have too many ways to write out


def explanation(parsed: Parsed, die: Die) -> list[Block]:
    name = parsed.text.strip()
    if die.tail:
        return [Text(f"{name} can go on without end, so its ways cannot be written out.")]
    weights = _plainest_ways(parsed.tree, die)
    working = ways_times_value(weights, title=f"{name}: ways times value")
    if not working:
        return [Text(f"{name} has too many ways to write out. Try --explain on a smaller roll.")]
    if is_question(parsed.tree):
        yes, ways = f"{weights.get(1, 0):,}", f"{sum(weights.values()):,}"
        chance = f"{yes} / {ways} = {percent(die.chance(1))}"
        working = [Text(f"{name} holds in {yes} of {ways} equally likely ways: {chance}.")]
    return [*_two_dice_grid(parsed), *working]


def _plainest_ways(tree: Node, die: Die) -> dict[Value, int]:
    """Out of every way that the dice can first land (36 for 2d6), or the least multiple of that."""
    landings = 1
    for term in walk(tree):
        if isinstance(term, DiceTerm) and isinstance(term.number, Number):
            landings *= _face_count(term.sides) ** min(int(term.number.value), _MANY_DICE)
    ways = lcm(landings, die.total // gcd(*die.weights.values()))
    return {value: count * ways // die.total for value, count in die.weights.items()}


def _two_dice_grid(parsed: Parsed) -> list[Block]:
    dice = _two_dice(parsed.tree)
    if not dice:
        return []
    question = is_question(parsed.tree)

    def cell(*faces: Value) -> str:
        each = iter(faces)
        result = Roller(parsed.text, lambda die: next(each)).roll(parsed.tree)
        return ("yes" if result else "no") if question else outcome_text(result)

    title = f"{parsed.text.strip()}: the first die down the side, the second along the top"
    return grid(dice[0], dice[1], cell, title=title)


def _two_dice(tree: Node) -> list[list[Value]]:
    """The equally likely faces of each die, if two small dice are all that is ever rolled."""
    dice: list[list[Value]] = []
    for term in walk(tree):
        if isinstance(term, DiceTerm):
            again = any(isinstance(modifier, Reroll | Explode) for modifier in term.modifiers)
            faces = _faces(term.sides)
            if again or not faces or not isinstance(term.number, Number) or term.number.value > 2:
                return []
            dice += [faces] * int(term.number.value)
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
