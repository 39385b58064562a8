"""Each expression becomes a Python function of no arguments, since most are run many times."""

from difflib import get_close_matches
from functools import cache

from oddsmith.advice import Option
from oddsmith.any_dice import operators, tree
from oddsmith.any_dice.calls import OwnFunction, call, call_built_in, too_deep
from oddsmith.any_dice.infixes import Evaluate, Operand, Operation
from oddsmith.any_dice.library import LIBRARY
from oddsmith.any_dice.machine import ProgramMachine
from oddsmith.any_dice.scope import is_constant
from oddsmith.any_dice.tokens import Token, mistake, placed
from oddsmith.any_dice.values import (
    Handful,
    Numbers,
    Value,
    as_number,
    as_sequence,
    check_length,
)
from oddsmith.errors import OddsmithError

_CHECKED_AS_IT_GROWS = 100_000  # numbers; a shorter sequence is checked once it is whole


class Expressions:
    def __init__(self, machine: ProgramMachine) -> None:
        self.machine = machine
        self.functions: dict[str, OwnFunction] = {}

    def compile(self, node: tree.Expression) -> Evaluate:
        match node:
            case tree.Numeral(_, value):
                return lambda: value
            case tree.VariableUse(at):
                return self.variable(at)
            case tree.Prefix():
                return self.prefix(node)
            case tree.Infix(at, left, right):
                operands = self.operand(left), self.operand(right)
                return Operation(self.machine, at, *operands).compile()
            case tree.Braces():
                return cache(self.sequence(node)) if is_constant(node) else self.sequence(node)
        return self.invocation(node)

    def variable(self, at: Token) -> Evaluate:
        variables, name = self.machine.variables, at.text
        variables.setdefault(name, None)

        def look_up() -> Value:
            value = variables[name]
            if value is None:
                raise mistake(self.no_variable(name), at)
            return value

        return look_up

    def prefix(self, node: tree.Prefix) -> Evaluate:
        sign, operand, once = node.at.text, self.compile(node.operand), self.machine.once

        def apply() -> Value:
            value = operand()
            if sign == "#" and type(value) is tuple:
                return len(value)
            try:
                if type(value) is Handful:
                    return once(operators.prefix, sign, value)
                return operators.prefix(sign, value)
            except OddsmithError as error:
                raise placed(error, node.at) from None

        return apply

    def operand(self, node: tree.Expression) -> Operand:
        if isinstance(node, tree.Numeral):
            self.machine.variables[str(node.value)] = node.value
            return Operand(str(node.value), self.compile(node))
        return Operand(
            node.at.text if isinstance(node, tree.VariableUse) else "", self.compile(node)
        )

    def sequence(self, node: tree.Braces) -> Evaluate:
        elements = [self.element(element) for element in node.elements]

        def join() -> Numbers:
            numbers: list[int] = []
            try:
                for element in elements:
                    value = element()
                    numbers += value if type(value) is tuple else as_sequence(value)
                    if len(numbers) > _CHECKED_AS_IT_GROWS:
                        check_length(len(numbers))
                check_length(len(numbers))
            except OddsmithError as error:
                raise placed(error, node.at) from None
            return tuple(numbers)

        return join

    def element(self, node: tree.Element) -> Evaluate:
        first = self.compile(node.first)
        last, times = (self.compile(part) if part else None for part in (node.last, node.times))

        def numbers() -> Numbers:
            if last is None:
                found = as_sequence(first())
            else:
                low = as_number(first(), "The start of a range")
                high = as_number(last(), "The end of a range")
                check_length(high - low + 1)
                found = tuple(range(low, high + 1))
            if times is None:
                return found
            repeats = max(as_number(times(), "The number of repeats"), 0)
            check_length(len(found) * repeats)
            return found and found * repeats

        return numbers if last or times else first

    def invocation(self, node: tree.Invocation) -> Evaluate:
        machine, functions, built_in = self.machine, self.functions, LIBRARY.get(node.name)
        arguments = [self.compile(argument) for argument in node.arguments]

        def invoke() -> Value:
            values = [argument() for argument in arguments]
            machine.at = node.at
            if machine.depth >= machine.deepest and (built_in or node.name in functions):
                return too_deep(machine, node.name)
            try:
                if function := functions.get(node.name):
                    return call(machine, function, values)
                if built_in:
                    return call_built_in(machine, built_in, values)
            except OddsmithError as error:
                raise placed(error, node.at) from None
            raise mistake(self.no_function(node.name), node.at)

        return invoke

    def no_variable(self, name: str) -> str:
        if name == "D":
            return "D has no value. Write dice with a small d, as in 3d6."
        known = [other for other, value in self.machine.variables.items() if value is not None]
        for nearest in get_close_matches(name[:60], known, n=1):
            return f"{name} has no value. Did you mean {nearest}?"
        setting = Option("settings", {name: 3})
        return f"{name} has no value. Give it one first, as in {name}: 3, or use {setting}."

    def no_function(self, name: str) -> str:
        problem = f"There is no function [{name}], where each {tree.SLOT} is a value."
        for nearest in get_close_matches(name[:60], [*self.functions, *LIBRARY], n=1):
            return (
                f"{problem} Did you mean [{nearest}]? Your own must be defined before it is used."
            )
        return (
            f"{problem} Define it before it is used, as in function: double X {{ result: 2 * X }}."
        )
