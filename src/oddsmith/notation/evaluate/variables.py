"""Finds what the parts of a text have in common: its random variables, and what each depends on.

A named roll is one variable. A named pool is a family of them, one for each question about it.
"""

from collections.abc import Iterable, Iterator

from oddsmith.errors import TextError
from oddsmith.limits import NAMED_ROLLS
from oddsmith.notation.evaluate.pools import inner_pools
from oddsmith.notation.tree import (
    FunctionCall,
    Group,
    Let,
    Name,
    Node,
    children,
    has_dice,
    rolled_amounts,
    walk,
)

_ACROSS_BRACKETS = (
    "This asks about a pool from outside the brackets, together with something rolled inside them."
    " Name both outside, or both inside."
)


class RandomVariable:
    """`node` is a roll's definition, or else a question about the pools listed in `sides`.

    `needs` are the variables that it is made from. `amounts` are those among them that give the
    numbers in a question. Variables that share a `family` can be dependent with no need between
    them, because they look at the same dice.
    """

    def __init__(self, node: Node, place: int, sides: tuple[tuple[Node, ...], ...] = ()) -> None:
        self.node, self.place, self.sides = node, place, sides
        self.pools = [pool for side in sides for pool in side]
        self.family = [self]
        self.needs: tuple[RandomVariable, ...] = ()
        self.amounts: tuple[RandomVariable, ...] = ()
        self.is_named = True


class RandomVariables:
    """Nodes are told apart by identity, since the same text in two places is two rolls."""

    def __init__(self, tree: Node, text: str) -> None:
        self._text = text
        nodes = list(walk(tree))
        lets = (node for node in nodes if isinstance(node, Let))
        self._definitions = {d.name.place: d for let in lets for d in let.definitions}
        self._owners: dict[int, int] = {}  # for each named pool, the place of its definition
        self._as_pools: set[int] = set()  # the places of the names whose dice are looked at
        self._questions = {
            id(node): RandomVariable(node, node.span[0], tuple(map(self._pools, node.arguments)))
            for node in nodes
            if isinstance(node, FunctionCall) and _has_named_pool(node)
        }
        self._names = {
            place: RandomVariable(name, place, (self._pools(name),))
            if place in self._as_pools
            else RandomVariable(value, place)
            for place, (name, value, _) in self._definitions.items()
        }
        self._uses: dict[int, tuple[Node, tuple[RandomVariable, ...]]] = {}
        self._linked: set[RandomVariable] = set()
        every = [*self._names.values(), *self._questions.values()]
        self._join_families(every)
        for variable in every:
            self._link(variable)

    def at(self, node: Node) -> RandomVariable | None:
        """The variable that this node is, if it is one."""
        return self._names[node.place] if isinstance(node, Name) else self._questions.get(id(node))

    def used_by(self, node: Node) -> tuple[RandomVariable, ...]:
        """The variables in a node, apart from those that are named inside it."""
        if id(node) not in self._uses:  # the node is kept, so that its id stays its own
            self._uses[id(node)] = node, tuple(dict.fromkeys(self._find_uses(node)))
        return self._uses[id(node)][1]

    def _find_uses(self, node: Node) -> Iterable[RandomVariable]:
        if variable := self.at(node):
            self._link(variable)
            return [variable]
        if isinstance(node, Let):
            places = {definition.name.place for definition in node.definitions}
            return self._outside(self.used_by(node.body), places, set())
        if isinstance(node, Group) and node.times:
            self._check_repeat(node)
        return [variable for child in children(node) for variable in self.used_by(child)]

    def _link(self, variable: RandomVariable) -> None:
        if variable in self._linked:
            return
        self._linked.add(variable)
        if not variable.sides:
            variable.needs = self.used_by(variable.node)
            return
        if isinstance(variable.node, FunctionCall):
            amounts = rolled_amounts(variable.node.which)
            variable.amounts = tuple(RandomVariable(amount, variable.place) for amount in amounts)
        for amount in variable.amounts:
            amount.is_named = False
            self._link(amount)
        of_pools = (need for pool in variable.pools for need in self.used_by(pool))
        variable.needs = (*variable.amounts, *dict.fromkeys(of_pools))

    def _pools(self, node: Node, owner: int | None = None) -> tuple[Node, ...]:
        """The separately rolled pools that make up this one."""
        if isinstance(node, Name):
            self._as_pools.add(node.place)
            pool = self._definitions[node.place].pool
            assert pool
            return self._pools(pool, node.place)
        if _has_named_pool(node):
            found = tuple(pool for part in inner_pools(node) for pool in self._pools(part, owner))
            NAMED_ROLLS.check(len(found), "This pool")
            return found
        if owner is not None:
            self._owners[id(node)] = owner
        return (node,)

    def _join_families(self, variables: list[RandomVariable]) -> None:
        first: dict[int, RandomVariable] = {}
        for variable in variables:
            for pool in variable.pools:
                family = first.setdefault(id(pool), variable).family
                if family is not variable.family:
                    family += (joining := variable.family)
                    for member in joining:
                        member.family = family

    def _outside(
        self, uses: Iterable[RandomVariable], places: set[int], seen: set[RandomVariable]
    ) -> Iterator[RandomVariable]:
        """In place of the variables that are named at these places, those that they need."""
        for variable in uses:
            if variable in seen:
                continue
            seen.add(variable)
            owners = [self._owners[id(p)] for p in variable.pools if id(p) in self._owners]
            inside = [place in places for place in owners or [variable.place]]
            if all(inside) or not variable.is_named:
                yield from self._outside(variable.needs, places, seen)
                continue
            if any(inside) or self._needs_any(variable, places):
                raise self._across_brackets(variable)
            yield variable

    def _needs_any(self, variable: RandomVariable, places: set[int]) -> bool:
        owners = (self._owners.get(id(pool)) for pool in variable.pools)
        if variable.place in places or not places.isdisjoint(owners):
            return True
        is_written_here = not variable.is_named or variable in self._questions.values()
        return is_written_here and any(self._needs_any(need, places) for need in variable.needs)

    def _check_repeat(self, repeat: Group) -> None:
        start, end = repeat.span
        for variable in self.used_by(repeat.members[0]):
            places = (self._owners.get(id(pool), variable.place) for pool in variable.pools)
            rolls_amount = any(has_dice(amount.node) for amount in variable.amounts)
            if any(start <= place < end for place in places) or (
                rolls_amount and start <= variable.place < end
            ):
                raise self._across_brackets(variable)

    def _across_brackets(self, variable: RandomVariable) -> TextError:
        return TextError(_ACROSS_BRACKETS, self._text, variable.place)


def _has_named_pool(node: Node) -> bool:
    return any(isinstance(part, Name) or _has_named_pool(part) for part in inner_pools(node))
