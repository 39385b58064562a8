"""A pool's places, from its highest die down to its lowest: the order statistics."""

from collections.abc import Mapping
from math import inf

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError
from oddsmith.limits import RANKS
from oddsmith.notation.modifiers import Explode, Keep
from oddsmith.notation.parse.groups import as_pool
from oddsmith.notation.tree import (
    Definition,
    DiceTerm,
    FunctionCall,
    Group,
    Let,
    Name,
    Node,
    Number,
    rolled_amounts,
)


def ranked(tree: Node, named: Mapping[int, Definition] = {}) -> list[Node]:
    """A tree for each place."""
    if isinstance(tree, Let):
        inside = {**named, **{definition.name.place: definition for definition in tree.definitions}}
        return [tree._replace(body=body) for body in ranked(tree.body, inside)]
    pool = as_pool(tree, (0, 1))
    if not pool or not (size := _size(pool, named)):
        raise OddsmithError(
            f"{Option('ranks', True)} needs a pool that always has the same number of dice or"
            " totals, such as 5d6, 4d6!kh3 or repeat(6, 4d6kh3), with nothing added to it.",
            option="ranks",
        )
    RANKS.check(size, "This pool")
    return [FunctionCall("rank", (pool,), (0, 1), place) for place in range(1, size + 1)]


def _size(pool: Node | None, named: Mapping[int, Definition]) -> int | None:
    """The number of dice, if it never varies."""
    if isinstance(pool, Name):
        return _size(named[pool.place].pool, named)
    assert isinstance(pool, DiceTerm | Group)
    number = pool.number if isinstance(pool, DiceTerm) else pool.times
    if isinstance(pool, Group) and not number:
        sizes = [_size(member, named) if pool.pooled else 1 for member in pool.members]
        number = None if None in sizes else Number(sum(filter(None, sizes)))
    if not isinstance(number, Number) or rolled_amounts(pool.modifiers):
        return None
    least = int(number.value)
    most: float = least
    for modifier in pool.modifiers:
        if isinstance(modifier, Explode) and not modifier.compound:
            most = inf
        elif isinstance(modifier, Keep):
            count = sum(modifier.which.ends)
            if modifier.which.conditions:
                least = 0
            elif modifier.drop:
                least, most = max(least - count, 0), max(most - count, 0)
            else:
                least, most = min(least, count), min(most, count)
    return least if least == most else None
