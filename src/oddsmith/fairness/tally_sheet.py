"""A tally sheet to print: how many rolls to make, and the limit for the hand method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil

from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError
from oddsmith.fairness.plan import plan
from oddsmith.fairness.settings import Typed, alpha_of, rolls_of, testable_die
from oddsmith.fairness.verdicts import sse_limit, table_limit
from oddsmith.report.result import Result

_ROLLS_A_FACE = 5  # the fewest for which the printed limit can be trusted


@dataclass(frozen=True)
class TallySheet(Result):
    name: str
    die: str
    rolls: int
    alpha: Fraction
    chi_square_limit: float
    sse_limit: float | None
    honest: Die = field(repr=False)


def tally_sheet(
    die: str | Die,
    *,
    rolls: int | str | None = None,
    bias: str | Sequence[str] = (),
    power: Typed | None = None,
    alpha: Typed = 0.05,
    seed: int = 0,
) -> TallySheet:
    """A sheet for `rolls`, else for the rolls that `plan` gives for `bias`, else for the fewest
    that the hand method needs."""
    name, honest = testable_die(die)
    if bias or power is not None:
        if rolls is not None or not bias:
            raise OddsmithError(
                f"Size a sheet with {Option('rolls')}, or with {Option('bias')} (and"
                f" {Option('power')}), not both.",
                option="rolls",
            )
        rolls = plan(die, bias=bias, power=power, alpha=alpha, seed=seed)[0].rolls
    number, risk = rolls_of(enough_rolls(honest) if rolls is None else rolls), alpha_of(alpha)
    limits = table_limit(len(honest.weights), risk), sse_limit(honest, number, risk)
    return TallySheet(name, name, number, risk, *limits, honest)


def enough_rolls(die: Die) -> int:
    return ceil(Fraction(_ROLLS_A_FACE * die.total, min(die.weights.values())))
