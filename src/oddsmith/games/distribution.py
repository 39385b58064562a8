"""The distribution of the result under best play."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isfinite
from typing import Any

from oddsmith.dice import Die
from oddsmith.dice.die import partial_die
from oddsmith.dice.report import dice as reporting
from oddsmith.engine.linear import OverBudgetError
from oddsmith.errors import OddsmithError
from oddsmith.games.explore.endings import is_amount
from oddsmith.games.flow import Flow, flow_exactly, flow_in_floats
from oddsmith.games.worths import Values
from oddsmith.report.figures import Figure, Percent
from oddsmith.report.model import Block, Cell, Record, Table, Text
from oddsmith.rules.replay import Cut

_TOO_SKEWED = (
    "Most of the average comes from results that are very rare and very large, so the distribution"
    " is not summarised. --json lists it."
)


@dataclass(frozen=True)
class Distribution:
    """If it is not `exact`, the die's weights are floating-point chances, written as fractions."""

    die: Die
    exact: bool

    def records(self) -> list[Record]:
        records: list[Any] = reporting.distribution(self.die)
        return records if self.exact else [row | {"p": float(row["p"])} for row in records]

    @property
    def is_ruled_by_its_tail(self) -> bool:
        """Whether the results that were left out are large enough to decide the mean."""
        if not self.die.tail or not all(map(is_amount, self.die.weights)):
            return False
        with suppress(OddsmithError):
            return not isfinite(self.die.mean)
        return True

    def blocks(self, name: str) -> list[Block]:
        if self.is_ruled_by_its_tail:
            return [Text(_TOO_SKEWED, "warning")]
        blocks = reporting.blocks([(name, self.die)])
        return blocks if self.exact else list(map(_in_floats, blocks))


def distribution(values: Values) -> Distribution | None:
    """None if there are too many different results to list, or if gains go on for ever."""
    if len(values.restless):
        return None
    flow = Flow(values)
    chances, exact = None, False
    with suppress(OverBudgetError):
        if values.in_fractions and flow.has_few_tallies():
            chances, exact = flow_exactly(flow), values.exact
    with suppress(OverBudgetError, RuntimeError):  # SuperLU's, for a leak too slow for floats
        chances = chances or flow.from_the_value() or flow_in_floats(flow)
    if chances is None:
        return None
    tail = max(chances.pop(Cut, Fraction(0)), Fraction(values.tail))
    if not chances or tail >= 1:
        return None
    if not all(type(outcome) is bool for outcome in chances):
        chances = {int(x) if type(x) is bool else x: p for x, p in chances.items()}
    return Distribution(partial_die(chances, tail) if tail else Die(chances), exact)


def _in_floats(block: Block) -> Block:
    """A table that does not pass its fractions off as exact."""
    if not isinstance(block, Table):
        return block
    return replace(block, rows=[list(map(_float_cell, row)) for row in block.rows])


def _float_cell(cell: Cell) -> Cell:
    if isinstance(cell, Figure | Percent) and isinstance(cell.value, Fraction):
        return replace(cell, value=float(cell.value))
    return float(cell) if isinstance(cell, Fraction) else cell
