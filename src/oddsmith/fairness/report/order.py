"""What the order of the rolls shows, apart from the verdict."""

from collections.abc import Iterator, Sequence

from oddsmith.fairness.order import FEWEST_ROLLS, Pattern
from oddsmith.fairness.report.phrases import p_figure, p_text
from oddsmith.fairness.verdicts import Verdict
from oddsmith.report.figures import Figure
from oddsmith.report.model import Block, Bullets, Cell, More, Table, Text
from oddsmith.report.words import count_of, listing

_TITLE = "The order of the rolls (apart from the verdict)"
_CAUSES = "Look at how the rolls were made or written down; the verdict assumes no such pattern."

# What each test measures, and what it means when that is too high or too low.
_TESTS = {
    "repeats": ("Same face twice running", "faces repeat too often", "faces repeat too seldom"),
    "serial": (
        "Correlation with the next roll",
        "high rolls follow high ones and low follow low",
        "high and low rolls take turns",
    ),
    "pairs": ("Which face follows which (chi-square)", "one roll steers the next", ""),
    "trend": (
        "Correlation with time",
        "the rolls rise as time goes on",
        "the rolls fall with time",
    ),
    "drift": ("Change between stretches (chi-square)", "the faces' shares change over time", ""),
}


def order_blocks(verdict: Verdict) -> Iterator[Block]:
    if verdict.order is None:
        return
    if not verdict.order:
        needs = f"{FEWEST_ROLLS} rolls or more, spread over the faces"
        yield More([Text(f"The order of the rolls was not tested: that needs {needs}.", "quiet")])
        return
    rows = [_row(pattern) for pattern in verdict.order]
    caption = "These p-values are approximate, and raised to allow for the number of tests."
    yield More([Table(_TITLE, ["Test", "Seen", "If shuffled", "p-value", ""], rows, caption)])
    if found := _found(verdict.order):
        yield Text(f"The order does not look random: {found}. {_CAUSES}", "warning")
    else:
        yield Text("There is no sign of repeats, of one roll steering the next, or of drift.")


def order_of_many(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    tested = [verdict for verdict in verdicts if verdict.order]
    found = [f"{v.name}: {words}." for v in tested if (words := _found(v.order or ()))]
    if found:
        others = [f"And {len(found) - 2:,} more dice."] * (len(found) > 2)
        brief = Bullets([*found[:2], *others, _CAUSES], _TITLE)
        yield More([Bullets([*found, _CAUSES], _TITLE)], [brief]) if others else brief
    elif tested:
        dice = count_of(len(tested), "die", "dice")
        clear = f"No sign of repeats, of one roll steering the next, or of drift, in {dice} tested."
        yield More([Bullets([clear], _TITLE)])


def _row(pattern: Pattern) -> list[Cell]:
    places = 3 if pattern.test in ("serial", "trend") else 1
    amounts = (Figure(round(amount, places), places) for amount in (pattern.seen, pattern.expected))
    flag = "pattern" if pattern.found else ""
    return [_TESTS[pattern.test][0], *amounts, p_figure(pattern.p_adjusted), flag]


def _found(patterns: Sequence[Pattern]) -> str:
    return listing(
        f"{_meaning(pattern)} ({p_text(pattern.p_adjusted)})"
        for pattern in patterns
        if pattern.found
    )


def _meaning(pattern: Pattern) -> str:
    _, too_high, too_low = _TESTS[pattern.test]
    return too_low if too_low and pattern.seen < pattern.expected else too_high
