"""Which variables a function changes, and which of its caller's it can see.

A call's result depends only on its arguments, its depth and the variables that it can see. Knowing
those, a call is worked out once, and recursion that would branch without end takes a step a level.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from oddsmith.any_dice import tree
from oddsmith.any_dice.tree import Expression, Statement
from oddsmith.dice.cost import afford


class Usage:
    """What a block does with variables. The functions that it defines are not looked into."""

    def __init__(self, body: list[Statement], parameters: Iterable[str] = ()) -> None:
        self.reads: set[str] = set()  # perhaps before the block has set them
        self.assignments: list[tree.Assign | tree.LoopOver] = []
        self.calls: dict[str, set[str]] = {}  # with the variables that are set at every such call
        self.definitions: list[tree.Define] = []
        self.expressions: list[Expression] = []
        self._follow(body, set(parameters))

    @property
    def changes(self) -> set[str]:
        return {node.at.text for node in self.assignments}

    def _follow(self, body: list[Statement], own: set[str]) -> set[str]:
        """Adds to `own` the variables that the block is sure to set."""
        for statement in body:
            afford("Reading this program", steps=len(own))
            match statement:
                case tree.Assign(at, value):
                    self._read(value, own)
                    self.assignments.append(statement)
                    own.add(at.text)
                case tree.LoopOver(at, values, inner):
                    self._read(values, own)
                    self.assignments.append(statement)
                    self._follow(inner, own | {at.text})
                case tree.Conditional(_, cases, otherwise):
                    for condition, _ in cases:
                        self._read(condition, own)
                    branches = [otherwise, *(inner for _, inner in cases)]
                    own |= set.intersection(*(self._follow(x, set(own)) for x in branches))
                case tree.Define():
                    self.definitions.append(statement)
                case _ if isinstance(statement.value, tree.Construct):
                    self._read(statement.value, own)
        return own

    def _read(self, expression: Expression, own: set[str]) -> None:
        self.expressions.append(expression)
        for node in parts(expression):
            if isinstance(node, tree.VariableUse) and node.at.text not in own:
                self.reads.add(node.at.text)
            elif isinstance(node, tree.Invocation):
                self.calls[node.name] = self.calls.get(node.name, own) & own


def outer_variables(program: Usage) -> dict[str, set[str]]:
    """For each function's name, what it or anything that it calls may read from outside it."""
    usages = [(node.name, Usage(node.body, node.parameters)) for node in program.definitions]
    callers = defaultdict(list)
    for name, usage in usages:
        for called, own in usage.calls.items():
            callers[called].append((name, own))
    seen: dict[str, set[str]] = {name: set() for name, _ in usages}
    waiting = [(name, usage.reads) for name, usage in usages]
    while waiting:
        name, reads = waiting.pop()
        if new := reads - seen[name]:
            afford("Reading this program", steps=10 * len(new) * len(callers[name]))
            seen[name] |= new
            waiting += [(caller, new - own) for caller, own in callers[name]]
    return seen


def is_constant(expression: Expression) -> bool:
    """Whether it is made of numbers alone, so that not even a setting can change it."""
    return not any(
        isinstance(node, tree.VariableUse | tree.Invocation) or node.at.text == "@"
        for node in parts(expression)
    )


def parts(expression: Expression) -> Iterator[Expression]:
    waiting = [expression]
    while waiting:
        yield (node := waiting.pop())
        match node:
            case tree.Prefix(_, operand):
                waiting.append(operand)
            case tree.Infix(_, left, right):
                waiting += [left, right]
            case tree.Invocation(_, _, arguments):
                waiting += arguments
            case tree.Braces(_, elements):
                waiting += [x for e in elements for x in (e.first, e.last, e.times) if x]
