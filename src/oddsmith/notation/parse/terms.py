"""Builds dice and groups from their parts, and refuses those that could never be rolled."""

from collections.abc import Iterator
from itertools import takewhile
from math import floor

from oddsmith.errors import OddsmithError
from oddsmith.notation.tree import (
    Clamp,
    Counting,
    DiceTerm,
    Explode,
    Group,
    Keep,
    Link,
    ListedDie,
    Modifier,
    Node,
    Number,
    Operations,
    Reroll,
    Shift,
    Span,
    Value,
    scores,
    walk,
)
from oddsmith.report.figures import figure
from oddsmith.report.words import count_of

_TOTALS_OR_DICE = "Commas separate totals, as in {d8, d6}kh1; {2d4+d8}kh2 chooses among dice."
_NOT_A_POOL = "can hold only dice that are added together, as in {2d4+d8}"


def checked_dice(dice: DiceTerm) -> DiceTerm:
    """Dice whose defaults are filled in. Sides that are still to be rolled leave that for later."""
    if isinstance(dice.number, Number):
        check_number(dice.number.value)
    if isinstance(dice.sides, Number):
        if dice.sides.value == 0 and dice.number == Number(0):
            return dice._replace(sides=Number(1))  # 0d0 is how Roll20 users write "no dice"
        check_sides(dice.sides.value)
    if not dice.modifiers:
        return dice
    _check_size(dice)
    if not isinstance(dice.sides, Number | ListedDie):
        return dice
    faces = dice.sides.weights if isinstance(dice.sides, ListedDie) else (1, dice.sides.value)
    ends = {"lowest": min(faces), "highest": max(faces)}
    dice = dice._replace(modifiers=tuple(_aimed(modifier, ends) for modifier in dice.modifiers))
    _check_it_stops(dice)
    return dice


def with_sides(dice: DiceTerm, sides: Value) -> DiceTerm:
    """Dice such as `2d(d6)`, once their sides have been rolled."""
    return checked_dice(dice._replace(sides=Number(sides)))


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
            near += [c.target for c in modifier.which.conditions if not isinstance(c.target, str)]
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
    faces = telling_faces(dice) if endless else []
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


def _check_size(pool: Node) -> Value | None:
    """Refuses to keep more than there are. Gives the most left, if the text alone says."""
    assert isinstance(pool, DiceTerm | Group)
    most: Value | None
    if isinstance(pool, DiceTerm):
        most = pool.number.value if isinstance(pool.number, Number) else None
    else:
        sizes = [_check_size(member) if pool.pooled else 1 for member in pool.members]
        most = None if None in sizes else sum(filter(None, sizes))
    for modifier in pool.modifiers:
        if most is None or (isinstance(modifier, Explode) and not modifier.compound):
            return None
        if isinstance(modifier, Keep | Reroll):
            most = _left_after(modifier, most, isinstance(pool, DiceTerm) or pool.pooled)
    return most


def _left_after(modifier: Keep | Reroll, most: Value, of_dice: bool) -> Value:
    which = modifier.which
    asked = max(which.highest, which.lowest)
    verb = "reroll" if isinstance(modifier, Reroll) else "drop" if modifier.drop else "keep"
    if asked > most:
        nouns = ("die", "dice") if of_dice else ("total", "totals")
        advice = f"Roll more, or {verb} fewer." if of_dice or most > 1 else _TOTALS_OR_DICE
        raise OddsmithError(
            f"Cannot {verb} {count_of(asked, *nouns)} out of only {figure(most)}:"
            f" that is more than were rolled. {advice}"
        )
    if verb == "reroll" or which.conditions:
        return most
    return asked if verb == "keep" else most - asked


def group_of_totals(members: list[Node], modifiers: tuple[Modifier, ...], span: Span) -> Group:
    return _checked_group(Group(tuple(members), False, modifiers, span))


def group_of_dice(member: Node, modifiers: tuple[Modifier, ...], span: Span) -> Node:
    """`{2d4+d8+1}`. As in Roll20, a bonus goes to each die of a count, or else to the total."""
    if not modifiers:
        return member
    pools, bonus = _pools_and_bonus(member)
    if not pools:
        if any(isinstance(m, Keep) for m in modifiers) or any(map(_is_several, walk(member))):
            raise OddsmithError(
                f"Braces with no comma {_NOT_A_POOL}. To choose between totals, separate them"
                " with commas; to test one total, leave a space before the comparison."
            )
        return group_of_totals([member], modifiers, span)
    pools, modifiers = _handed_to_dice(pools, modifiers)
    if bonus and scores(modifiers):
        modifiers, bonus = (Shift(bonus), *modifiers), 0
    group = _checked_group(Group(tuple(pools), True, modifiers, span))
    link = Link("+" if bonus > 0 else "-", Number(abs(bonus)), span)
    return Operations(group, (link,)) if bonus else group


def _handed_to_dice(
    pools: list[Node], modifiers: tuple[Modifier, ...]
) -> tuple[list[Node], tuple[Modifier, ...]]:
    """`{2d4+d8}!kh2` as `{2d4!+d8!}kh2`: only the dice know what to roll again."""
    handed = tuple(takewhile(_rolls_each_die_alone, modifiers))
    plain = [pool for pool in pools if isinstance(pool, DiceTerm) and not pool.modifiers]
    if not handed or len(plain) < len(pools):
        return pools, modifiers
    dice: list[Node] = [checked_dice(pool._replace(modifiers=handed)) for pool in plain]
    return dice, modifiers[len(handed) :]


def _rolls_each_die_alone(modifier: Modifier) -> bool:
    if not isinstance(modifier, Reroll | Explode):
        return False
    return bool(modifier.which.conditions) and modifier.most is None


def pool_argument(node: Node, function: str, span: Span) -> Node:
    pools, bonus = _pools_and_bonus(node)
    if not pools or bonus:
        raise OddsmithError(
            f"{function} looks at separate dice, so it takes a pool such as 5d6, 5d6kh3 or"
            " {2d4+d8}, and not a number, a total or a count."
        )
    return pools[0] if len(pools) == 1 else Group(tuple(pools), True, (), span)


def _checked_group(group: Group) -> Group:
    _check_size(group)
    for modifier in group.modifiers:
        if isinstance(modifier, Reroll | Explode):
            raise OddsmithError(
                "Put this group's reroll or explosion on the dice inside, as in {d8!, d6!}kh1."
            )
        conditions = modifier.which.conditions if isinstance(modifier, Counting) else ()
        if any(isinstance(condition.target, str) for condition in conditions):
            raise OddsmithError("A count of a group needs a condition, as in {d8, d6}cs>=4.")
    return group


def _pools_and_bonus(node: Node) -> tuple[list[Node], Value]:
    """A sum, split into its dice and its plain numbers. Anything else has no pools."""
    pools: list[Node] = []
    bonus: Value = 0
    for operation, term in _terms(node):
        if isinstance(term, Number) and operation in ("+", "-"):
            bonus += term.value if operation == "+" else -term.value
        elif operation == "+" and isinstance(term, DiceTerm | Group) and not scores(term.modifiers):
            pools.append(term)
        else:
            return [], 0
    return pools, bonus


def _terms(node: Node) -> Iterator[tuple[str, Node]]:
    if not isinstance(node, Operations):
        yield "+", node
        return
    yield from _terms(node.first)
    for link in node.links:
        yield from _terms(link.operand) if link.operation == "+" else [link[:2]]


def _is_several(node: Node) -> bool:
    return isinstance(node, DiceTerm) and node.number != Number(1) and not scores(node.modifiers)
