"""An operator between two values, as a Python function.

Nearly all of a long program's time is spent here, on whole numbers. So each operator tries those
first, and reads a plain variable or numeral from the table without calling anything.
"""

from collections.abc import Callable
from itertools import repeat
from typing import NamedTuple

from oddsmith.any_dice import operators
from oddsmith.any_dice.machine import ProgramMachine
from oddsmith.any_dice.operators import ARITHMETIC, COMPARISONS
from oddsmith.any_dice.tokens import Token, placed
from oddsmith.any_dice.values import TOO_LARGE, Handful, Value, as_total, read
from oddsmith.errors import OddsmithError

Evaluate = Callable[[], Value]


class Operand(NamedTuple):
    """`name` is its key among the machine's variables, or empty if it must be worked out."""

    name: str
    evaluate: Evaluate


class Operation:
    def __init__(self, machine: ProgramMachine, at: Token, left: Operand, right: Operand) -> None:
        self.machine = machine
        self.at = at
        self.left = left
        self.right = right

    def compile(self) -> Evaluate:
        if self.at.text in ("d", "^"):
            return lambda: self.in_general(self.left.evaluate(), self.right.evaluate())
        if self.at.text == "@":
            return self.selection()
        return self.comparison() if self.at.text in COMPARISONS else self.calculation()

    def comparison(self) -> Evaluate:
        variables, holds = self.machine.variables, COMPARISONS[self.at.text]
        (first, left), (second, right) = self.left, self.right

        def compare() -> Value:
            a = variables[first] if first else left()
            b = variables[second] if second else right()
            if type(b) is int:
                if type(a) is int:
                    return 1 if holds(a, b) else 0
                if type(a) is tuple:
                    return read(a).count(b) if equal else sum(map(holds, read(a), repeat(b)))
            elif type(a) is int and type(b) is tuple:
                return read(b).count(a) if equal else sum(map(holds, repeat(a), read(b)))
            return self.in_general(a, b)

        equal = self.at.text == "="
        return compare

    def calculation(self) -> Evaluate:
        variables, work = self.machine.variables, ARITHMETIC[self.at.text]
        (first, left), (second, right) = self.left, self.right
        takes_zero, least = self.at.text != "/", -TOO_LARGE

        def calculate() -> Value:
            a = variables[first] if first else left()
            b = variables[second] if second else right()
            if type(a) is not int or type(b) is not int:
                a = sum(read(a)) if type(a) is tuple else a
                b = sum(read(b)) if type(b) is tuple else b
                if type(a) is not int or type(b) is not int:
                    return self.in_general(a, b)
            if (takes_zero or b) and least < (number := work(a, b)) < TOO_LARGE:
                return number
            return self.in_general(a, b)

        return calculate

    def selection(self) -> Evaluate:
        variables = self.machine.variables
        (first, left), (second, right) = self.left, self.right

        def select() -> Value:
            a = variables[first] if first else left()
            b = variables[second] if second else right()
            if type(a) is int and type(b) is tuple:
                return b[a - 1] if 0 < a <= len(b) else 0
            if type(a) is int and type(b) is int:
                return operators.digit(a, b, self.machine.lowest_first)
            return self.in_general(a, b)

        return select

    def in_general(self, a: Value | None, b: Value | None) -> Value:
        """A variable with no value is looked up again, for its error."""
        a = self.left.evaluate() if a is None else a
        b = self.right.evaluate() if b is None else b
        machine, sign = self.machine, self.at.text
        try:
            if sign == "d":
                return machine.once(operators.dice, a, b)
            if sign == "@" and type(b) is Handful:
                return machine.once(operators.select, a, b, machine.lowest_first)
            if sign == "@":
                return operators.select(a, b, machine.lowest_first)
            if sign == "/" and 0 in as_total(b).weights:
                machine.at = self.at
                machine.doubt("zero", "this can divide by zero, which is taken to give 0.")
            if type(a) is Handful or type(b) is Handful:
                if sign == "-" and operators.is_passed_through(sign, a, b):
                    machine.at = self.at
                    machine.doubt(
                        "empty", "dice taken from the empty die were added, not subtracted."
                    )
                return machine.once(operators.infix, sign, a, b)
            return operators.infix(sign, a, b)
        except OddsmithError as error:
            raise placed(error, self.at) from None
