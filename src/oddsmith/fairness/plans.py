"""The results of `plan`."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from oddsmith.fairness.bias import Bias
from oddsmith.fairness.tails.choice import Method
from oddsmith.report.result import Result, Results

Question = Literal["power", "rolls", "bias", "table"]


@dataclass(frozen=True)
class Plan(Result):
    """How a test of so many rolls fares against one bias, which is its `name`."""

    name: str
    die: str
    rolls: int
    size: Fraction | float  # the chance of accusing an honest die
    power: Fraction | float  # the chance of catching the biased one
    error: float
    exact: bool
    method: Method
    seed: int | None
    alpha: Fraction
    factor: Fraction | None  # None when the faces have different factors
    smallest: bool  # whether this is the smallest bias that the rolls can catch
    chi_square: Fraction  # if every face came up exactly as often as the bias says
    chi_square_average: Fraction  # with luck added
    chi_square_limit: float
    sse: Fraction | None
    sse_average: Fraction | None
    sse_limit: float | None
    curve: tuple[tuple[int, float], ...] = field(repr=False)  # (rolls, power)
    bias: Bias = field(repr=False, compare=False)


@dataclass(frozen=True)
class Plans(Results[Plan]):
    question: Question = field(repr=False)
    wanted: Fraction = field(repr=False)
    notes: tuple[str, ...] = ()
