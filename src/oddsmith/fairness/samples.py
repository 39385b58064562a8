"""What is put to the test: each die's counts, a box of dice, or a bare total."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, sqrt

from oddsmith.advice import Doubt, Option
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.fairness.order import Order
from oddsmith.fairness.settings import check_testable
from oddsmith.fairness.tails.experiment import Experiment, chi_square_of
from oddsmith.limits import TESTED_ROLLS
from oddsmith.report.figures import as_fraction, figure
from oddsmith.report.words import count_of
from oddsmith.rolls import Tally


@dataclass(frozen=True)
class DieSample:
    """`reached` is the chi-square that is tested: a typed total may have been rounded off it."""

    name: str
    die_name: str
    die: Die
    rolls: int
    chi_square: Fraction
    reached: Fraction
    counts: tuple[int, ...] | None = None
    order: Order | None = None

    @property
    def experiment(self) -> Experiment:
        return Experiment.honest(list(self.die.weights.values()), self.rolls)

    def extreme_counts(self) -> list[int]:
        """The lowest and highest count that the total leaves room for."""
        faces = len(self.die.weights)
        expected = self.rolls / faces
        gap = sqrt(max(self.chi_square, self.reached) * expected * (1 - 1 / faces)) + 1e-9
        low, high = min(ceil(expected - gap), floor(expected)), floor(expected + gap)
        return [max(0, low), min(self.rolls, max(high, ceil(expected)))]


def sample_of(tally: Tally) -> DieSample:
    if not (rolls := sum(tally.counts)):
        raise OddsmithError(f"{quoted(tally.name)} has no rolls to test: every count is 0.")
    TESTED_ROLLS.check(rolls, "This test")
    check_testable(tally.die_name, tally.die)
    size = chi_square_of(list(tally.die.weights.values()), tally.counts)
    name = tally.name or tally.die_name
    return DieSample(name, tally.die_name, tally.die, rolls, size, size, tally.counts, tally.order)


def pooled(tallies: Sequence[Tally]) -> Sequence[Tally]:
    """One tally for each kind of die. Order is dropped: a change of die would look like drift."""
    return [_box(box) for box in _boxes(tallies)]


def pooling_notes(tallies: Sequence[Tally]) -> list[str]:
    return [
        f"Pooled {len(box):,} records of a {box[0].die_name} as one box. This finds a fault that"
        " the dice share; faults that differ from die to die can cancel out."
        for box in _boxes(tallies)
        if len(box) > 1
    ] or ["There was nothing to pool: no two dice are of the same kind."]


def _boxes(tallies: Sequence[Tally]) -> list[list[Tally]]:
    boxes: dict[Die, list[Tally]] = {}
    for tally in tallies:
        boxes.setdefault(tally.die, []).append(tally)
    return list(boxes.values())


def _box(tallies: Sequence[Tally]) -> Tally:
    first, *others = tallies
    if not others:
        return first
    counts = tuple(map(sum, zip(*(tally.counts for tally in tallies), strict=True)))
    return Tally(f"{first.die_name} box", first.die, first.die_name, counts, None)


def sample_of_total(
    sse: object, rolls: int, name: str, die: Die
) -> tuple[DieSample, tuple[Doubt, ...]]:
    """The test for someone who kept only their SSE, and any doubt about it."""
    if len(set(die.weights.values())) > 1:
        raise OddsmithError(
            f"An SSE can be judged only when every face is equally likely, and those of"
            f" {quoted(name)} are not. Give the count of each face with {Option('counts')}.",
            option="sse",
        )
    total, faces = as_fraction(sse, str(Option("sse"))), len(die.weights)
    expected, spare = Fraction(rolls, faces), rolls % faces
    # Moving one roll to another face changes the SSE by an even amount.
    lowest, highest = spare * (1 - Fraction(spare, faces)), rolls * (rolls - expected)
    if total < 0 or not lowest - 1 < total < highest + 1:
        raise OddsmithError(
            f"{count_of(rolls, 'roll')} of a {name} give an SSE from {figure(lowest)} to"
            f" {figure(highest)}, not {quoted(sse)}. Subtract {figure(expected)} from each face's"
            " count (not from each roll), square, and add."
        )
    nearest = lowest + 2 * floor((total - lowest + 1) / 2)
    notes = []
    if abs(nearest - total) > Fraction(1, 2):
        notes.append(
            f"No {count_of(rolls, 'roll')} of a {name} give an SSE of exactly {figure(total)}, so"
            f" check the arithmetic. The p-value is for the nearest, {figure(nearest)}."
        )
    return DieSample(name, name, die, rolls, total / expected, nearest / expected), tuple(
        map(Doubt, notes)
    )
