"""Builds groups of dice or of totals, and finds the separate dice in a sum."""

from collections.abc import Iterator
from itertools import takewhile

from oddsmith.errors import OddsmithError
from oddsmith.notation.modifiers import (
    Counting,
    Explode,
    Keep,
    Modifier,
    Reroll,
    Shift,
    Unique,
    Value,
    scores,
)
from oddsmith.notation.parse.terms import checked_dice
from oddsmith.notation.tree import DiceTerm, Group, Link, Name, Node, Number, Operations, Span, walk

_NOT_A_POOL = "can hold only dice that are added together, as in {2d4+d8}"


def group_of_totals(
    members: list[Node], modifiers: tuple[Modifier, ...], span: Span, times: Node | None = None
) -> Group:
    return _checked_group(Group(tuple(members), False, modifiers, span, times))


def group_of_dice(member: Node, modifiers: tuple[Modifier, ...], span: Span) -> Node:
    """`{2d4+d8+1}`. As in Roll20, a bonus goes to each die of a count, or else to the total."""
    if not modifiers:
        return member
    pools, bonus = _pools_and_bonus(member)
    if any(isinstance(pool, Name) for pool in pools):
        raise OddsmithError(
            "A named pool takes no modifiers. Ask about its dice with count(p >= 5),"
            " highest(p, 2) or lowest(p)."
        )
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
    link = Link("+" if bonus > 0 else "-", Number(max(bonus, -bonus)), span)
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


def as_pool(node: Node, span: Span) -> Node | None:
    """The separate dice of a sum, if it has nothing else."""
    pools, bonus = _pools_and_bonus(node)
    if not pools or bonus:
        return None
    return pools[0] if len(pools) == 1 else Group(tuple(pools), True, (), span)


def pool_argument(node: Node, function: str, span: Span) -> Node:
    if not (pool := as_pool(node, span)):
        raise OddsmithError(
            f"{function} looks at separate dice, so it takes a pool such as 5d6, 5d6kh3 or"
            " {2d4+d8}, and not a number, a total or a count."
        )
    return pool


def _checked_group(group: Group) -> Group:
    for modifier in group.modifiers:
        if isinstance(modifier, Reroll | Explode | Unique):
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
        elif operation == "+" and _is_pool(term):
            pools.append(term)
        else:
            return [], 0
    return pools, bonus


def _is_pool(term: Node) -> bool:
    if isinstance(term, Name):
        return term.is_pool
    return isinstance(term, DiceTerm | Group) and not scores(term.modifiers)


def _terms(node: Node) -> Iterator[tuple[str, Node]]:
    if not isinstance(node, Operations):
        yield "+", node
        return
    yield from _terms(node.first)
    for link in node.links:
        yield from _terms(link.operand) if link.operation == "+" else [link[:2]]


def _is_several(node: Node) -> bool:
    return isinstance(node, DiceTerm) and node.number != Number(1) and not scores(node.modifiers)
