"""Works out a tree whose parts are independent: each sum, keep and count is the dice engine's."""

from collections.abc import Iterable
from itertools import groupby

from oddsmith.dice.cost import afford
from oddsmith.dice.die import Die, Pool, die_of, ways_of
from oddsmith.dice.distribution.ways import Ways, in_order, mixture
from oddsmith.notation.evaluate import pools
from oddsmith.notation.evaluate.operations import (
    Sure,
    apply,
    as_die,
    need_numbers,
    operate,
    simplified,
)
from oddsmith.notation.modifiers import Which, settled
from oddsmith.notation.parse.scanner import AtSpan
from oddsmith.notation.parse.terms import rolled_inputs
from oddsmith.notation.tree import (
    OF_POOLS,
    Among,
    DiceTerm,
    FunctionCall,
    Group,
    If,
    Logic,
    Node,
    Number,
    Operations,
    Span,
    Word,
)

_SHORT_SUM = 4
_SLOW_TO_MAKE = 1000  # sides; a sum of larger dice is costed before even one of them is made


class Evaluator:
    def __init__(self, text: str) -> None:
        self.text = text

    def die(self, node: Node) -> Die:
        return as_die(self.result(node))

    def numbers(self, node: Node) -> Die:
        need_numbers(result := self.result(node))
        return as_die(result)

    def result(self, node: Node) -> Sure | Die:
        if isinstance(node, Number | Word):
            return node[0]
        if isinstance(node, Operations):
            return self._operations(node)
        if isinstance(node, If):
            return self._if(node)
        if isinstance(node, Logic):
            return self._logic(node)
        assert isinstance(node, DiceTerm | Group | FunctionCall | Among)
        with AtSpan(self.text, node.span):
            if isinstance(node, DiceTerm) and not node.modifiers and not node.rolled_sides:
                return self._plain_sum(node)
            if isinstance(node, DiceTerm) and not rolled_inputs(node):
                return self._term(node)
            if isinstance(node, FunctionCall) and node.function not in OF_POOLS:
                return apply(node.function, [self.result(part) for part in node.arguments])
            return pools.over_inputs([node], self.numbers, lambda ready: self._term(ready[0]))

    def _term(self, node: Node) -> Sure | Die:
        """A term that has nothing left to roll first."""
        if isinstance(node, Among):
            need_numbers(total := self.result(node.total))
            return _within(total, node.which)
        if isinstance(node, FunctionCall):
            from oddsmith.notation.evaluate.questions import answer  # plain rolls start faster

            sides = [pools.pool(argument, self.numbers) for argument in node.arguments]
            return answer(node.function, sides, node.which, node.size)
        assert isinstance(node, DiceTerm | Group)
        return pools.total(node, self.numbers)

    def _plain_sum(self, dice: DiceTerm) -> Die:
        number = pools.how_many(dice.number, self.numbers)
        sides = int(dice.sides.value) if isinstance(dice.sides, Number) else 0
        if isinstance(number, int) and sides > _SLOW_TO_MAKE:
            afford(f"{number}d{sides}", outcomes=number * (sides - 1) + 1)
        die = pools.one_die(dice)
        return die if isinstance(number, int) and number == 1 else number @ die

    def _operations(self, node: Operations) -> Sure | Die:
        total = self.result(node.first)
        for adding, run in groupby(node.links, lambda link: link.operation in ("+", "-")):
            parts = [(link, self.result(link.operand)) for link in run]
            if adding and sum(isinstance(part, Die) for _, part in parts) > _SHORT_SUM:
                # A pool adds like dice all at once, where one at a time would take quadratic work.
                signed = [operate(0, link, part, self.text) for link, part in parts]
                parts = [(parts[0][0]._replace(operation="+"), Pool(map(as_die, signed)).sum())]
            for link, part in parts:
                total = operate(total, link, part, self.text)
        return total

    def _if(self, node: If) -> Sure | Die:
        """A branch that cannot be reached is never worked out, so it may be impossible."""
        holds = self._truth(node.condition, node.span)
        if not isinstance(holds, Die):
            return self.result(node.then if holds else node.otherwise)
        branches = node.otherwise, node.then
        return mixed([(self.result(branches[x]), w) for x, w in holds.weights.items()], holds.total)

    def _logic(self, node: Logic) -> Sure | Die:
        function, decisive = ("min", 0) if node.operation == "and" else ("max", 1)
        so_far: Sure | Die = 1 - decisive
        for operand in node.operands:
            so_far = apply(function, [so_far, self._truth(operand, node.span)])
            if not isinstance(so_far, Die) and so_far == decisive:
                break
        return so_far

    def _truth(self, node: Node, span: Span) -> Sure | Die:
        result = self.result(node)
        if not isinstance(result, Die | str):
            return int(result != 0)
        with AtSpan(self.text, span):
            need_numbers(result)
        return simplified(+as_die(result).differs(0))


def mixed(cases: Iterable[tuple[Sure | Die, int]], total: int) -> Sure | Die:
    """Each result with its weight out of `total`. Weight that is left over joins the tail."""
    sure: dict[Sure, int] = {}
    dice: dict[int, tuple[Ways, int]] = {}  # by identity, since many cases share one die
    for result, weight in cases:
        if isinstance(result, Die):
            ways = ways_of(result)
            dice[id(ways)] = ways, dice.get(id(ways), (ways, 0))[1] + weight
        else:
            sure[result] = sure.get(result, 0) + weight
    parts = list(dice.values())
    share = sum(sure.values())
    if share + sum(weight for _, weight in parts) < total:  # a tail tells rare results from usual
        parts += [(Ways({result: 1}, 1), weight) for result, weight in sure.items()]
    elif share:
        parts.append((Ways(in_order(sure), share), share))
    return simplified(die_of(mixture(parts, total)))


def _within(total: Sure | Die, which: Which) -> Sure | Die:
    if not isinstance(total, Die):
        return int(which.matches(settled(total)))
    # Clamping first folds an unbounded die's tail into a known answer.
    ends = [settled(end) for condition in which.conditions for end in condition[1:]]
    near = total.higher(min(ends) - 1).lower(max(ends) + 1)
    return near.map(lambda value: int(which.matches(value)))
