"""What a program is made of. Each node's `at` is the token that an error would point at."""

from dataclasses import dataclass
from typing import TypeAlias

from oddsmith.any_dice.tokens import Token

SLOT = "?"  # stands for each value in a function's name: "highest ? of ?"


@dataclass(eq=False)
class Construct:
    at: Token


@dataclass(eq=False)
class Numeral(Construct):
    value: int


class VariableUse(Construct):
    """Its name is its token's text."""


@dataclass(eq=False)
class Prefix(Construct):
    operand: "Expression"


@dataclass(eq=False)
class Infix(Construct):
    left: "Expression"
    right: "Expression"


@dataclass(eq=False)
class Element(Construct):
    """`first`, `first..last`, or either of them with `:times`."""

    first: "Expression"
    last: "Expression | None"
    times: "Expression | None"


@dataclass(eq=False)
class Braces(Construct):
    elements: list[Element]


@dataclass(eq=False)
class Invocation(Construct):
    name: str
    arguments: list["Expression"]


Expression: TypeAlias = Numeral | VariableUse | Prefix | Infix | Braces | Invocation


@dataclass(eq=False)
class Assign(Construct):
    value: Expression


@dataclass(eq=False)
class Show(Construct):
    """`output`."""

    value: Expression
    name: Token | None


@dataclass(eq=False)
class Configure(Construct):
    """`set`. Its `at` is the setting's name."""

    value: Expression | Token


@dataclass(eq=False)
class GiveResult(Construct):
    """`result:`."""

    value: Expression


@dataclass(eq=False)
class Conditional(Construct):
    """`if`, with each `else if` as a further case."""

    cases: list[tuple[Expression, list["Statement"]]]
    otherwise: list["Statement"]


@dataclass(eq=False)
class LoopOver(Construct):
    """Its `at` is the variable. `size` counts the body's tokens, as a measure of its work."""

    values: Expression
    body: list["Statement"]
    size: int


@dataclass(eq=False)
class Define(Construct):
    """`kinds` has a letter for each parameter: n, d, s, or ? for any."""

    name: str
    parameters: list[str]
    kinds: str
    body: list["Statement"]
    size: int


Statement: TypeAlias = Assign | Show | Configure | GiveResult | Conditional | LoopOver | Define
