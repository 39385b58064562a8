"""Works out a tree with named rolls, by recursive conditioning (Darwiche, 2001).

Where two parts of a node share a variable X, the law of total probability separates them:

    P(node = y) = the sum over x of P(X = x) P(node = y | X = x)

That is done at the smallest node that needs it, and each part is remembered by the values that it
depends on. So names that have nothing to do with each other are never multiplied out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from oddsmith.dice.cost import afford
from oddsmith.dice.die import Die, Pool, ways_of
from oddsmith.dice.distribution.ways import Ways
from oddsmith.limits import DICE_STEPS
from oddsmith.notation.evaluate import pools
from oddsmith.notation.evaluate.independent import Evaluator, mixed
from oddsmith.notation.evaluate.operations import Sure, as_die, need_numbers
from oddsmith.notation.evaluate.questions import PoolQuestion, alone, together
from oddsmith.notation.evaluate.variables import RandomVariable, RandomVariables
from oddsmith.notation.modifiers import settled
from oddsmith.notation.parse.scanner import AtSpan
from oddsmith.notation.parse.terms import with_inputs
from oddsmith.notation.tree import (
    FunctionCall,
    Group,
    If,
    Let,
    Link,
    Node,
    Number,
    Operations,
    Word,
    children,
    has_dice,
    walk,
)

Answers = tuple[Sure, ...]

_STEPS_PER_NODE = 25
_JOB = "Trying each value of these names"
_FEWER = "Use fewer names together, or name a total rather than its parts."


class _UnlistedError(Exception):
    """This case lies in the tail of a pool that can go on for ever."""


class NamedEvaluator(Evaluator):
    def __init__(self, text: str, tree: Node) -> None:
        super().__init__(text)
        self._variables = RandomVariables(tree, text)
        self._known: dict[RandomVariable, Sure] = {}
        self._results: dict[object, Sure | Die] = {}
        self._tables: dict[object, dict[Answers, Ways]] = {}
        self._surveys: dict[int, tuple[Node, int, bool, tuple[RandomVariable, ...]]] = {}
        self._made: dict[object, Node] = {}

    def result(self, node: Node, cases: int = 1) -> Sure | Die:
        """`cases` is how many of them this same node has been split into so far."""
        if isinstance(node, Number | Word):
            return node[0]
        if (variable := self._variables.at(node)) in self._known:
            return self._known[variable]
        _, _, rolls, context = self._survey(node)
        is_open = not all(map(self._known.__contains__, self._variables.used_by(node)))
        if not (is_open or rolls):
            return self._independent(node)
        key = id(node), *map(self._known.get, context)
        if key not in self._results:
            self._results[key] = self._open(node, cases) if is_open else self._independent(node)
        return self._results[key]

    def _independent(self, node: Node) -> Sure | Die:
        return self.result(node.body) if isinstance(node, Let) else super().result(node)

    def _open(self, node: Node, cases: int) -> Sure | Die:
        if variable := self._variables.at(node):
            if not variable.sides:
                return self.result(variable.node)
            if all(map(self._known.__contains__, variable.needs)) and not self._facts(variable):
                question = self._question(variable)
                return self._ask([variable], lambda dice: alone(question, dice))
            return self._by_cases(node, variable, cases)
        if isinstance(node, Operations) and (regrouped := self._regrouped(node)):
            return self.result(regrouped)
        if not isinstance(node, Let) and (shared := self._shared(node)):
            return self._by_cases(node, shared, cases)
        return self._independent(node)

    def _survey(self, node: Node) -> tuple[Node, int, bool, tuple[RandomVariable, ...]]:
        """The node (kept, so that its id stays its own), its size, whether it rolls anything of its
        own, and every variable whose value could change its result."""
        if id(node) not in self._surveys:
            context: dict[RandomVariable, None] = {}
            waiting = list(self._variables.used_by(node))
            while waiting:
                if (variable := waiting.pop()) not in context:
                    context[variable] = None
                    waiting += [*variable.needs, *variable.family]
            self._surveys[id(node)] = node, len([*walk(node)]), has_dice(node), tuple(context)
        return self._surveys[id(node)]

    def _unknown(
        self, uses: Iterable[RandomVariable], avoid: RandomVariable | None = None
    ) -> list[RandomVariable]:
        """These variables and all that they are made from, as far as they have no value yet."""
        found: dict[RandomVariable, None] = {}
        waiting = list(uses)
        while waiting:
            variable = waiting.pop()
            if variable not in found and variable not in self._known and variable is not avoid:
                found[variable] = None
                waiting += variable.needs
        return list(found)

    def _families(self, nodes: Iterable[Node]) -> dict[int, RandomVariable]:
        uses = (variable for node in nodes for variable in self._variables.used_by(node))
        return {id(variable.family): variable for variable in self._unknown(uses)}

    def _shared(self, node: Node) -> RandomVariable | None:
        """The latest variable that ties two of the node's parts together."""
        seen: set[int] = set()
        shared: list[RandomVariable] = []
        for part in _parts(node):
            families = self._families(part)
            shared += [variable for family, variable in families.items() if family in seen]
            seen.update(families)
        return max(shared, key=lambda variable: variable.place, default=None)

    def _regrouped(self, node: Operations) -> Node | None:
        """`a + b + a*a` as `(a + a*a) + b`, so that each bracket is split by its own names."""
        first, links = node
        run = len([*takewhile(_is_sum, reversed(links))])
        if 0 < run < len(links) or (not run and any(map(_is_sum, links))):
            cut = -(run or 1)  # a sum gets a node of its own
            inner = Operations(first, links[:cut])
            return self._made.setdefault(id(node), Operations(inner, links[cut:]))
        if not run:
            return None
        terms = [Link("+", first, links[0].span), *links]
        groups: list[tuple[set[int], list[int]]] = []
        for at, term in enumerate(terms):
            families, members = set(self._families([term.operand])), [at]
            for group in [group for group in groups if group[0] & families] if families else ():
                groups.remove(group)
                families, members = families | group[0], group[1] + members
            groups.append((families, members))
        if len(groups) in (1, len(terms)):
            return None
        key = id(node), *(tuple(members) for _, members in groups)
        if key not in self._made:
            parts = [[terms[at] for at in members] for _, members in groups]
            sums = [Link("+", _sum(own), own[0].span) if own[1:] else own[0] for own in parts]
            self._made[key] = _sum(sums)
        return self._made[key]

    def _by_cases(self, node: Node, shared: RandomVariable, cases: int) -> Sure | Die:
        variables, ways = self._next_to_roll(shared, self._variables.used_by(node))
        steps = len(ways.weights) * self._survey(node)[1] * _STEPS_PER_NODE
        DICE_STEPS.check(cases * steps, _JOB, _FEWER)
        afford(_JOB, steps=steps, advice=_FEWER)
        results = []
        try:
            for answers, weight in ways.weights.items():
                self._known.update(zip(variables, answers, strict=True))
                with suppress(_UnlistedError):
                    results.append((self.result(node, cases * len(ways.weights)), weight))
        finally:
            for variable in variables:
                self._known.pop(variable, None)
        if not results:
            raise _UnlistedError
        return mixed(results, ways.total)

    def _next_to_roll(
        self, wanted: RandomVariable, uses: Sequence[RandomVariable]
    ) -> tuple[list[RandomVariable], Ways]:
        """The variable, or one that must come before it, with the chance of each value."""
        before = self._unknown(wanted.needs)
        if not wanted.sides:
            # Whatever reaches the node only through this variable can be summed out of it.
            elsewhere = {id(variable.family) for variable in self._unknown(uses, avoid=wanted)}
            before = [variable for variable in before if id(variable.family) in elsewhere]
        if before:
            return self._next_to_roll(before[0], uses)
        if not wanted.sides:
            ways = ways_of(self.die(wanted.node))
            return [wanted], Ways({(x,): weight for x, weight in ways.weights.items()}, ways.total)
        ready = [
            variable
            for variable in self._unknown(uses)
            if variable.family is wanted.family and not self._unknown(variable.needs)
        ]
        return ready, self._jointly(ready)

    def _facts(self, variable: RandomVariable) -> list[RandomVariable]:
        return [other for other in variable.family if other in self._known]

    def _question(self, variable: RandomVariable) -> PoolQuestion:
        sides = tuple(tuple(map(id, side)) for side in variable.sides)
        if not isinstance(node := variable.node, FunctionCall):
            return PoolQuestion("total", sides)
        with AtSpan(self.text, node.span):
            for amount in variable.amounts:
                need_numbers(self._known[amount])
            node = with_inputs(node, (settled(self._known[amount]) for amount in variable.amounts))
        return PoolQuestion(node.function, sides, node.which, node.size)

    def _jointly(self, variables: list[RandomVariable]) -> Ways:
        """The answers to these questions, given the answers so far about the same dice."""
        earlier = self._facts(variables[0])
        facts = {self._question(variable): self._known[variable] for variable in earlier}
        asked = list(map(self._question, variables))
        questions = list(dict.fromkeys([*facts, *asked]))
        every = [*earlier, *variables]
        inputs = (need for v in every for p in v.pools for need in self._variables.used_by(p))
        key = tuple(facts), tuple(asked), *map(self._known.get, inputs)
        if key not in self._tables:
            joint = ways_of(self._ask(every, lambda dice: together(questions, dice)))
            self._tables[key] = _given(joint, len(facts), list(map(questions.index, asked)))
        if (ways := self._tables[key].get(tuple(facts.values()))) is None:
            raise _UnlistedError
        return ways

    def _ask(
        self, variables: list[RandomVariable], answer: Callable[[dict[int, Pool]], Die]
    ) -> Die:
        nodes = {id(pool): pool for variable in variables for pool in variable.pools}

        def of_ready(ready: Sequence[Node]) -> Die:
            dice = (pools.pool(node, self.numbers) for node in ready)
            return answer(dict(zip(nodes, dice, strict=True)))

        with AtSpan(self.text, (variables[0].place, variables[0].place + 1)):
            return as_die(pools.over_inputs(list(nodes.values()), self.numbers, of_ready))


def _given(joint: Ways, facts: int, places: list[int]) -> dict[Answers, Ways]:
    """For each list of the first answers, the conditional distribution of those at these places."""
    tables: dict[Answers, dict[Answers, int]] = {}
    for answers, weight in joint.weights.items():
        tables.setdefault(answers[:facts], {})[tuple([answers[at] for at in places])] = weight
    missing = joint.missing
    return {known: Ways(own, sum(own.values()) + missing) for known, own in tables.items()}


def _parts(node: Node) -> Iterator[Sequence[Node]]:
    """What the node takes to be independent. Branches are one part, since only one is rolled."""
    if isinstance(node, If):
        yield from ([node.condition], [node.then, node.otherwise])
        return
    inner = set(map(id, pools.inner_pools(node)))
    for child in children(node):
        yield from _parts(child) if id(child) in inner else [[child]]
    if isinstance(node, Group) and node.times:
        yield node.members


def _is_sum(link: Link) -> bool:
    return link.operation in ("+", "-")


def _sum(terms: list[Link]) -> Operations:
    first, *rest = terms
    if first.operation == "-":
        first = first._replace(operand=FunctionCall("negative", (first.operand,), first.span))
    return Operations(first.operand, tuple(rest))
