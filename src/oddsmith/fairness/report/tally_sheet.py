"""A tally sheet as text and as a page to print, with the hand method and its limit on it."""

from collections.abc import Iterator
from fractions import Fraction

from oddsmith.advice import Analysis, Option
from oddsmith.dice.outcomes import outcome_text
from oddsmith.fairness.power import chance_of_passing
from oddsmith.fairness.report.phrases import how_often, record_of, share_text
from oddsmith.fairness.tally_sheet import TallySheet, enough_rolls
from oddsmith.report.figures import figure, percent
from oddsmith.report.html import fragment, page
from oddsmith.report.model import Block, Bullets, Report, Table, Text, Verbatim
from oddsmith.report.words import count_of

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


def report(sheet: TallySheet) -> Report:
    return _with_grid(sheet, Verbatim("\n".join(_ruled(*_cells(sheet)))))


def printable(sheet: TallySheet) -> str:
    """A page that stands alone, for printing from a browser."""
    shown = _with_grid(sheet, Table("", *_cells(sheet)))
    return page(shown.headline, _PRINT_STYLE + fragment(shown, lambda picture: ""))


def _with_grid(sheet: TallySheet, grid: Block) -> Report:
    blanks = Text("Die: ____________________  Date: ____________")
    return Report(
        f"Tally sheet for {count_of(sheet.rolls, 'roll')} of a {sheet.die}",
        [blanks, grid, Bullets(list(_steps(sheet)), "By hand")],
        f"An honest die fails about {percent(sheet.alpha, 4)} of the time. For the exact"
        f" verdict, give your counts to: {Analysis('fair', (Option('counts'),))}",
        results=lambda: [record_of(sheet, "honest")],
    )


def _cells(sheet: TallySheet) -> tuple[list[str], list[list[str]]]:
    die = sheet.honest
    sums = ["Gap", "Gap x gap", *["/ expected"] * (sheet.sse_limit is None)]
    blanks = [""] * len(sums)
    rows = [
        [outcome_text(face), "", "", figure(Fraction(sheet.rolls * weight, die.total)), *blanks]
        for face, weight in die.weights.items()
    ]
    total = ["Total", "", f"{sheet.rolls:,}", f"{sheet.rolls:,}", "0", *blanks[1:]]
    return ["Face", "Tally", "Count", "Expected", *sums], [*rows, total]


def _steps(sheet: TallySheet) -> Iterator[str]:
    yield f"Roll exactly {count_of(sheet.rolls, 'time')}, making a mark beside each face rolled."
    yield "Count each face's marks. Its gap is that count less the expected count."
    if sheet.sse_limit is None:
        yield "Multiply each gap by itself, then divide by that face's expected count."
    else:
        yield "Multiply each gap by itsheet. The answer is never negative."
    limit = figure(sheet.sse_limit or sheet.chi_square_limit)
    yield f"Add up the last column. THE LIMIT IS {limit}: above it, the die is probably biased."
    yield f"At or under {limit} it passes, which is not proof that it is fair."
    if passing := chance_of_passing(sheet.honest, sheet.rolls, sheet.alpha):
        bias, chance = passing
        [factor] = bias.factors.values()
        share = share_text(float(factor))
        yield f"A die with a face that gets {share} passes {how_often(chance)}."
    if sheet.rolls < enough_rolls(sheet.honest):
        yield f"The limit is rough with fewer than {enough_rolls(sheet.honest):,} rolls."


def _ruled(headers: list[str], rows: list[list[str]]) -> Iterator[str]:
    """A grid in plain characters, with room to write in."""
    widths = [max(map(len, column)) for column in zip(headers, *rows, strict=True)]
    widths[1] = max(10, _TALLY_COLUMNS - 13 * (len(headers) - 6))
    rule = "+" + "+".join("-" * (width + 2) for width in widths) + "+"
    yield rule
    for row in [headers, *rows]:
        yield "| " + " | ".join(map(str.rjust, row, widths)) + " |"
        yield rule
