"""The distribution of the result under best play."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, isfinite
from typing import Any

import numpy as np

from oddsmith.advice import Option
from oddsmith.dice import Die
from oddsmith.dice.die import partial_die
from oddsmith.dice.outcomes import all_numbers, as_outcome
from oddsmith.dice.report import dice as reporting
from oddsmith.engine.linear import Budget, OverBudgetError
from oddsmith.engine.model import Floats, to_float
from oddsmith.engine.play.flow import LEFT_OUT, Flow, flow_exactly, flow_in_floats
from oddsmith.engine.play.samples import sampled_results
from oddsmith.engine.play.transform import smooth_percentiles
from oddsmith.errors import OddsmithError
from oddsmith.games.explore.endings import is_amount, is_text
from oddsmith.games.worths import Values
from oddsmith.inputs.percentiles import percentile_of, read_percentiles
from oddsmith.limits import SOLVER_STEPS
from oddsmith.report.figures import Figure, Percent
from oddsmith.report.model import Block, Cell, More, Record, Table, Text
from oddsmith.rules.replay import Cut

_SAMPLED_PLAYS = 20_000


@dataclass(frozen=True)
class Distribution:
    """If it is not `exact`, the die's weights are floating-point chances, written as fractions."""

    die: Die
    exact: bool

    def records(self) -> list[Record]:
        weights, total = self.die.weights, self.die.total
        if not self.exact and all(type(outcome) is int for outcome in weights):
            return [{"outcome": x, "p": weight / total} for x, weight in weights.items()]
        records: list[Any] = reporting.distribution(self.die)
        return records if self.exact else [row | {"p": float(row["p"])} for row in records]

    def percentiles(self, asked: Mapping[str, Fraction]) -> dict[str, Any]:
        """The usual ones and those asked for, if results are numbers. One in the tail is None."""
        weights, total = self.die.weights, self.die.total
        if not all_numbers(weights):
            return {}
        # A chance that is one half in fractions may be a hair short of it in floats.
        slack = 0 if self.exact else Fraction(1, 10**12)
        return {
            key: percentile_of(weights.items(), ceil((share - slack) * total))
            for key, share in with_usual(asked).items()
        }

    @property
    def is_yes_or_no(self) -> bool:
        return self.die.weights.keys() == {0, 1}

    @property
    def yes(self) -> str:
        """What a result that is yes or no calls the yes."""
        return "true" if any(type(outcome) is bool for outcome in self.die.weights) else "1"

    @property
    def is_ruled_by_its_tail(self) -> bool:
        """Whether the results that were left out are large enough to decide the mean."""
        if not self.die.tail or not all(map(is_amount, self.die.weights)):
            return False
        with suppress(OddsmithError):
            return not isfinite(self.die.mean)
        return True

    def blocks(self, name: str, shares: Mapping[str, Fraction] | None = None) -> list[Block]:
        if self.is_ruled_by_its_tail:
            skewed = (
                "Most of the average comes from results that are very rare and very large, so the"
                f" distribution is not summarised. {Option('json', True)} lists it."
            )
            return [Text(skewed, "warning")]
        blocks = reporting.blocks([(name, self.die)], shares=with_usual(shares or {}))
        return blocks if self.exact else list(map(_in_floats, blocks))


def with_usual(asked: Mapping[str, Fraction]) -> dict[str, Fraction]:
    return read_percentiles([100 * share for share in asked.values()], (5, 25, 50, 75, 95))


def distribution(values: Values, exact: bool = False) -> Distribution | None:
    """None if there are too many different results to list, or if gains go on for ever.

    Fractions are tried only briefly unless they are asked for with `exact`.
    """
    if len(values.restless):
        return None
    # Playing on for ever is worth 0, but where results are not numbers it has no result.
    flow = Flow(values.play, Cut if any(map(is_text, values.board.payoffs)) else 0)
    chances: dict[Any, Any] | None = None
    steps, two = SOLVER_STEPS.value, flow.from_the_value(values.value, values.error)
    with suppress(OverBudgetError):
        if values.in_fractions and flow.has_few_tallies():
            chances = two or flow_exactly(flow, Budget(steps / (5 if exact else 100)))
    is_exact = bool(chances) and values.exact
    with suppress(OverBudgetError, RuntimeError):  # SuperLU's, for a leak too slow for floats
        chances = (
            chances
            or two
            or flow_in_floats(flow, to_float(values.value), steps / (10 if exact else 30))
        )
    if chances is None:
        return None
    tail = max(chances.pop(Cut, 0), values.tail) + chances.pop(LEFT_OUT, 0)
    if not chances or tail >= 1:
        return None
    if not all(type(outcome) is bool for outcome in chances):
        chances = {int(x) if type(x) is bool else x: p for x, p in chances.items()}
    return Distribution(_die(chances, Fraction(tail)), is_exact)


def _die(chances: dict[Any, Any], tail: Fraction) -> Die:
    if all(type(p) is float for p in chances.values()):
        # Whole weights, and a tail that is whole too, are many times quicker than fractions.
        ratios = [p.as_integer_ratio() for p in chances.values()]
        unit = max(tail.denominator, *(bottom for _, bottom in ratios))
        chances = {
            x: top * (unit // bottom) for x, (top, bottom) in zip(chances, ratios, strict=True)
        }
        missing = ceil(tail * unit)
        tail = Fraction(missing, missing + sum(chances.values()))
    return partial_die(chances, tail) if tail else Die(chances)


def estimated_percentiles(values: Values, asked: Mapping[str, Fraction]) -> dict[str, Any]:
    """To three digits, for results that are too many to list. Empty if even that cannot be done."""
    if any(map(is_text, values.board.payoffs)) or 0 in values.drift:
        return {}
    results = sampled_results(values.play, _SAMPLED_PLAYS, SOLVER_STEPS.value / 15)
    if results is not None:
        return percentiles_among(results, asked)
    points = [*map(float, asked.values())]
    return _rounded(asked, smooth_percentiles(values.play, to_float(values.value), points) or [])


def percentiles_among(results: Floats, asked: Mapping[str, Fraction]) -> dict[str, Any]:
    """The usual ones and those asked for, of a sample."""
    shares = with_usual(asked)
    points = [*map(float, shares.values())]
    return _rounded(shares, np.quantile(results, points, method="inverted_cdf").tolist())


def _rounded(keys: Iterable[str], found: Iterable[float]) -> dict[str, Any]:
    return {key: as_outcome(float(f"{x:.3g}")) for key, x in zip(keys, found, strict=False)}


def _in_floats(block: Block) -> Block:
    """A table that does not pass its fractions off as exact."""
    if isinstance(block, More):
        return More(list(map(_in_floats, block.blocks)), list(map(_in_floats, block.instead)))
    if not isinstance(block, Table):
        return block
    return replace(block, rows=[list(map(_float_cell, row)) for row in block.rows])


def _float_cell(cell: Cell) -> Cell:
    if isinstance(cell, Figure | Percent) and isinstance(cell.value, Fraction):
        return replace(cell, value=float(cell.value))
    return float(cell) if isinstance(cell, Fraction) else cell
