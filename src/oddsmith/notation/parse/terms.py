"""Fills in the defaults of dice, and refuses those that could never be rolled."""

from collections.abc import Iterator
from math import floor
from typing import TypeVar, cast

from oddsmith.errors import OddsmithError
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
    settled,
)
from oddsmith.notation.tree import (
    Among,
    DiceTerm,
    FunctionCall,
    Group,
    ListedDie,
    Node,
    Number,
    rolled_amounts,
    with_amounts,
)
from oddsmith.report.figures import figure
from oddsmith.report.words import count_of

Term = TypeVar("Term", bound=DiceTerm | Group | FunctionCall | Among)

_TOTALS_OR_DICE = "Commas separate totals, as in {d8, d6}kh1; {2d4+d8}kh2 chooses among dice."


def checked_dice(dice: DiceTerm) -> DiceTerm:
    """Dice whose defaults are filled in. Anything still to be rolled leaves that for later."""
    if isinstance(dice.number, Number):
        check_number(dice.number.value)
    if isinstance(dice.sides, Number):
        if dice.sides.value == 0 and dice.number == Number(0):
            return dice._replace(sides=Number(1))  # 0d0 is how Roll20 users write "no dice"
        check_sides(dice.sides.value)
    if not dice.modifiers or dice.rolled_sides:
        return dice
    if all(isinstance(m, Keep) and not m.which.conditions for m in dice.modifiers):
        return dice
    faces = dice.sides.weights if isinstance(dice.sides, ListedDie) else (1, _sides(dice))
    ends = {"lowest": min(faces), "highest": max(faces)}
    dice = dice._replace(modifiers=tuple(_aimed(modifier, ends) for modifier in dice.modifiers))
    if isinstance(dice.modifiers[0], Unique):
        _check_unique(dice)
    _check_it_stops(dice)
    return dice


def rolled_inputs(node: Node) -> list[Node]:
    """What must be rolled before this term can be: the `d6` of `2d(d6)` or of `5d10cs>=(d6)`."""
    if isinstance(node, DiceTerm):
        first = [node.number] if _number_comes_first(node) else []
        return [*first, *filter(None, [node.rolled_sides]), *rolled_amounts(node.modifiers)]
    if isinstance(node, Group):
        return rolled_amounts(node.modifiers)
    return rolled_amounts(node.which) if isinstance(node, FunctionCall | Among) else []


def with_inputs(node: Term, values: Iterator[Value]) -> Term:
    """The term, given a value for each of its `rolled_inputs`."""
    return cast("Term", _with_inputs(node, values))


def _with_inputs(node: DiceTerm | Group | FunctionCall | Among, values: Iterator[Value]) -> Node:
    if isinstance(node, FunctionCall | Among):
        return node._replace(which=_whole_ends(with_amounts(node.which, values)))
    if isinstance(node, DiceTerm):
        if _number_comes_first(node):
            node = node._replace(number=Number(next(values)))
        if node.rolled_sides:
            node = node._replace(sides=Number(next(values)))
    node = node._replace(modifiers=with_amounts(node.modifiers, values))
    for modifier in node.modifiers:
        if isinstance(modifier, Keep | Reroll):
            _whole_ends(modifier.which)
    return checked_dice(node) if isinstance(node, DiceTerm) else node


def _number_comes_first(dice: DiceTerm) -> bool:
    """Other pools can hold a rolled number of dice."""
    return not isinstance(dice.number, Number) and Unique in map(type, dice.modifiers)


def _whole_ends(which: Which) -> Which:
    check_number(settled(which.highest))
    check_number(settled(which.lowest))
    return which


def _sides(dice: DiceTerm) -> int:
    assert isinstance(dice.sides, Number)
    return int(dice.sides.value)


def _check_unique(dice: DiceTerm) -> None:
    listed = dice.sides.weights if isinstance(dice.sides, ListedDie) else {}
    if len(set(listed.values())) > 1:
        raise OddsmithError("u needs a die whose faces are all different and equally likely.")
    faces = len(listed) or _sides(dice)
    if isinstance(dice.number, Number) and dice.number.value > faces:
        raise OddsmithError(
            f"{figure(dice.number.value)} dice cannot all differ, since this die has only"
            f" {count_of(faces, 'face')}. Roll fewer, or use a larger die."
        )


def check_number(number: Value) -> None:
    if number < 0:
        raise OddsmithError(
            f"The number of dice here can be {figure(number)}, and must be 0 or more."
            " To stop it at 0, write (max(0, ...))d6."
        )
    if number.denominator != 1:
        raise OddsmithError(
            f"The number of dice here can be {figure(number)}, and must be whole."
            " Round it with floor(...) or ceil(...)."
        )


def check_sides(sides: Value) -> None:
    if sides < 1 or sides.denominator != 1:
        raise OddsmithError(
            f"A die cannot have {figure(sides)} sides. Give it a whole number, 1 or more, as in d6."
        )


def telling_faces(dice: DiceTerm) -> list[Value]:
    """Enough faces to stand for them all: each condition treats a face like one of these."""
    if isinstance(dice.sides, ListedDie):
        return list(dice.sides.weights)
    assert isinstance(dice.sides, Number)
    near = [1, dice.sides.value]
    for modifier in dice.modifiers:
        if not isinstance(modifier, Clamp | Shift):
            ends = (end for condition in modifier.which.conditions for end in condition[1:])
            near += [end for end in ends if not isinstance(end, str | tuple)]
    faces = {floor(target) + step for target in near for step in (-1, 0, 1)}
    return [face for face in faces if 1 <= face <= dice.sides.value]


def _aimed(modifier: Modifier, ends: dict[str, Value]) -> Modifier:
    if isinstance(modifier, Clamp | Shift) or not modifier.which.conditions:
        return modifier
    conditions = tuple(
        c._replace(target=ends[c.target]) if isinstance(c.target, str) else c
        for c in modifier.which.conditions
    )
    return modifier._replace(which=modifier.which._replace(conditions=conditions))


def _check_it_stops(dice: DiceTerm) -> None:
    endless = [
        modifier
        for modifier in dice.modifiers
        if isinstance(modifier, Reroll | Explode) and not modifier.once and modifier.most is None
    ]
    if not endless or rolled_amounts(dice.modifiers):
        return
    faces = telling_faces(dice)
    for modifier in endless:
        standing = [face for face in faces if not modifier.which.matches(face)]
        if not standing:
            action = "explodes" if isinstance(modifier, Explode) else "is rerolled"
            raise OddsmithError(
                f"This die {action} on every face that it can show, so it would never stop."
                " Leave at least one face out of the condition."
            )
        if isinstance(modifier, Reroll) and modifier.lasting:
            faces = standing


def check_size(pool: Node) -> Value | None:
    """Refuses to keep more than there are. Gives the most left, if the text alone says."""
    most: Value | None
    if isinstance(pool, DiceTerm):
        most = pool.number.value if isinstance(pool.number, Number) else None
    elif not isinstance(pool, Group):
        return None
    elif pool.times:
        most = pool.times.value if isinstance(pool.times, Number) else None
    else:
        sizes = [check_size(member) if pool.pooled else 1 for member in pool.members]
        most = None if None in sizes else sum(filter(None, sizes))
    for modifier in pool.modifiers:
        if most is None or (isinstance(modifier, Explode) and not modifier.compound):
            return None
        if isinstance(modifier, Keep | Reroll):
            if isinstance(modifier.which.highest, tuple) or isinstance(
                modifier.which.lowest, tuple
            ):
                return None
            most = _left_after(modifier, most, isinstance(pool, DiceTerm) or pool.pooled)
    return most


def _left_after(modifier: Keep | Reroll, most: Value, of_dice: bool) -> Value:
    which = modifier.which
    asked = max(which.ends)
    verb = "reroll" if isinstance(modifier, Reroll) else "drop" if modifier.drop else "keep"
    if asked > most:
        nouns = ("die", "dice") if of_dice else ("total", "totals")
        advice = f"Roll more, or {verb} fewer." if of_dice or most > 1 else _TOTALS_OR_DICE
        raise OddsmithError(
            f"Cannot {verb} {count_of(asked, *nouns)} out of only {figure(most)}:"
            f" that is more than were rolled. {advice}"
        )
    if verb == "reroll" or which.conditions or which.is_mixed:
        return most
    return asked if verb == "keep" else most - asked
