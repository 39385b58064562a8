"""The price of a try, as it is typed."""

import re
from dataclasses import dataclass
from fractions import Fraction

from oddsmith.errors import OddsmithError, quoted
from oddsmith.report.figures import as_fraction, figure

_WHOLE_FROM = 1000
_PRICE = re.compile(
    r"([^\d\s.+-]{0,4})\s*(\d{1,3}(?:,\d{3})+(?:\.\d+)?|[\d./]+)\s*([^\d%,.]{0,30})"
)


@dataclass(frozen=True)
class Price:
    """An amount, with any sign before it and any unit after it."""

    amount: Fraction
    sign: str = ""
    unit: str = ""

    def words(self, cost: Fraction | float) -> str:
        cost = round(cost) if cost >= _WHOLE_FROM else cost
        money = self.sign and 1 <= cost < _WHOLE_FROM and round(100 * cost) % 100
        return f"{self.sign}{f'{float(cost):,.2f}' if money else figure(cost)} {self.unit}".rstrip()


def price_of(given: object) -> Price:
    """From `160`, `"160 gems"` or `"$2.50"`."""
    typed = _PRICE.fullmatch(given.strip()) if isinstance(given, str) else None
    sign, number, unit = typed.groups() if typed else ("", given, "")
    try:
        amount = as_fraction(str(number).replace(",", "") if typed else number)
    except OddsmithError:
        amount = Fraction(-1)
    if not 0 <= amount < 10**15 or "%" in quoted(given):
        problem = f"Write the price of a try like 160, 160 gems or $2.50, not {quoted(given)}."
        raise OddsmithError(problem, option="price")
    return Price(amount, sign, unit)
