"""A tally sheet to print, with the hand method and its limit on it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil

from oddsmith.dice import Die
from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.power import chance_of_passing
from oddsmith.fairness.report.phrases import how_often, record_of, share_text
from oddsmith.fairness.settings import Typed, alpha_of, rolls_of, testable_die
from oddsmith.fairness.verdicts import sse_limit, table_limit
from oddsmith.report.figures import figure, percent
from oddsmith.report.html import fragment, page
from oddsmith.report.model import Block, Bullets, Report, Table, Text, Verbatim
from oddsmith.report.result import Result
from oddsmith.report.words import count_of

_ROLLS_A_FACE = 5  # the fewest for which the printed limit can be trusted
_TALLY_COLUMNS = 26
_PRINT_STYLE = """<style>
body { font-size: 10.5pt; }
.oddsmith table { width: 100%; }
.oddsmith table th, .oddsmith table td { border: 1px solid #444; height: 1.5em; padding: 0 .5em; }
.oddsmith thead th:nth-child(2) { width: 45%; }
.oddsmith .scroll { overflow: visible; }
tr { break-inside: avoid; }
@page { margin: 12mm; }
@media print { body { margin: 0; } }
</style>"""


@dataclass(frozen=True)
class TallySheet(Result):
    name: str
    die: str
    rolls: int
    alpha: Fraction
    chi_square_limit: float
    sse_limit: float | None
    _honest: Die = field(repr=False)

    def html(self) -> str:
        """A page that stands alone, for printing from a browser."""
        report = self._with_grid(Table("", *self._cells()))
        return page(report.headline, _PRINT_STYLE + fragment(report, lambda picture: ""))

    def _report(self) -> Report:
        return self._with_grid(Verbatim("\n".join(_ruled(*self._cells()))))

    def _with_grid(self, grid: Block) -> Report:
        report = Report(
            f"Tally sheet for {count_of(self.rolls, 'roll')} of a {self.die}",
            [Text("Die: ____________________  Date: ____________"), grid],
            f"An honest die fails about {percent(self.alpha, 4)} of the time. For the exact"
            " verdict, give your counts to: oddsmith fair --counts",
            results=lambda: [record_of(self)],
        )
        return replace(report, blocks=[*report.blocks, Bullets(list(self._steps()), "By hand")])

    def _cells(self) -> tuple[list[str], list[list[str]]]:
        die = self._honest
        sums = ["Gap", "Gap x gap", *["/ expected"] * (self.sse_limit is None)]
        blanks = [""] * len(sums)
        rows = [
            [outcome_text(face), "", "", figure(Fraction(self.rolls * weight, die.total)), *blanks]
            for face, weight in die.weights.items()
        ]
        total = ["Total", "", f"{self.rolls:,}", f"{self.rolls:,}", "0", *blanks[1:]]
        return ["Face", "Tally", "Count", "Expected", *sums], [*rows, total]

    def _steps(self) -> Iterator[str]:
        yield f"Roll exactly {count_of(self.rolls, 'time')}, making a mark beside each face rolled."
        yield "Count each face's marks. Its gap is that count less the expected count."
        if self.sse_limit is None:
            yield "Multiply each gap by itself, then divide by that face's expected count."
        else:
            yield "Multiply each gap by itself. The answer is never negative."
        limit = figure(self.sse_limit or self.chi_square_limit)
        yield f"Add up the last column. THE LIMIT IS {limit}: above it, the die is probably biased."
        yield f"At or under {limit} it passes, which is not proof that it is fair."
        if passing := chance_of_passing(self._honest, self.rolls, self.alpha):
            bias, chance = passing
            [factor] = bias.factors.values()
            share = share_text(float(factor))
            yield f"A die with a face that gets {share} passes {how_often(chance)}."
        if self.rolls < _enough_rolls(self._honest):
            yield f"The limit is rough with fewer than {_enough_rolls(self._honest):,} rolls."


def tally_sheet(
    die: str | Die, *, rolls: int | str | None = None, alpha: Typed = 0.05
) -> TallySheet:
    """A sheet for so many rolls, or for the fewest that the hand method needs."""
    name, honest = testable_die(die)
    number, risk = rolls_of(_enough_rolls(honest) if rolls is None else rolls), alpha_of(alpha)
    limits = table_limit(len(honest.weights), risk), sse_limit(honest, number, risk)
    return TallySheet(name, name, number, risk, *limits, honest)


def _enough_rolls(die: Die) -> int:
    return ceil(Fraction(_ROLLS_A_FACE * die.total, min(die.weights.values())))


def _ruled(headers: list[str], rows: list[list[str]]) -> Iterator[str]:
    """A grid in plain characters, with room to write in."""
    widths = [max(map(len, column)) for column in zip(headers, *rows, strict=True)]
    widths[1] = max(10, _TALLY_COLUMNS - 13 * (len(headers) - 6))
    rule = "+" + "+".join("-" * (width + 2) for width in widths) + "+"
    yield rule
    for row in [headers, *rows]:
        yield "| " + " | ".join(map(str.rjust, row, widths)) + " |"
        yield rule
