"""Whether the verdicts survive the other ways to read the rolls, and the slips among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from heapq import heapify, heapreplace
from typing import NamedTuple

from oddsmith.advice import Alternative, Doubt
from oddsmith.errors import OddsmithError
from oddsmith.fairness.holm import holm, rejects
from oddsmith.fairness.power import SKETCH_CELLS
from oddsmith.fairness.samples import sample_of
from oddsmith.fairness.tails.approximate import plain_curve
from oddsmith.fairness.tails.choice import Effort, tail
from oddsmith.report.words import capital, count_of
from oddsmith.rolls.entries import some_of
from oddsmith.rolls.reading import PLAUSIBLE, Choice, Reading, Rival, Tally
from oddsmith.rolls.table import without

Tallies = Sequence[Tally]

_NEAR = 1000  # a p-value from the curve that is within this factor of alpha is worked out properly
_DICE_WITH_SLIPS = 3


class Doubts(NamedTuple):
    """`hiding` are those of them behind which there may be a die that was not tested."""

    every: tuple[Doubt, ...]
    hiding: tuple[Doubt, ...]


def doubts_about(reading: Reading, alpha: Fraction, tested: Callable[[Tallies], Tallies]) -> Doubts:
    """Refuses if a plausible reading gives another verdict. `tested` pools dice, if they are."""
    test = _QuickTest(reading.tallies, alpha, tested)
    open_questions: dict[tuple[str, str], list[tuple[Choice, Alternative | None]]] = {}
    for rival in reading.rivals:
        choice, outcome = rival.choice, test.compare(rival.replaced, rival.instead)
        if outcome is None:
            continue
        ours, theirs = outcome
        named = len(reading.tallies) > 1 or len(rival.replaced) != 1 or len(rival.instead) > 1
        flips = bool(ours) != bool(theirs) or (len(ours) != len(theirs) and _same_dice(rival))
        other = choice.other and _finding(choice.other, theirs, named) if flips else choice.other
        if flips and choice.lead < PLAUSIBLE:
            raise OddsmithError(
                f"{choice.question} The verdict depends on it, so say which is right.",
                option=choice.taken.options[0].name,
                alternatives=map(
                    _capital, filter(None, [_finding(choice.taken, ours, named), other])
                ),
            )
        if flips or (choice.lead < PLAUSIBLE and other):
            key = choice.question, choice.taken.words
            choice = replace(choice, hides_die=choice.hides_die or (flips and bool(theirs)))
            open_questions.setdefault(key, []).append((choice, other))
    every, hiding = [], [*reading.unread]
    for (question, taken), answers in open_questions.items():
        others = tuple(_capital(other) for _, other in answers if other)
        hides = any(choice.hides_die for choice, _ in answers)
        confirm = (_capital(answers[0][0].taken),) * hides
        every.append(Doubt(f"{question} The answer assumes that {taken}.", others + confirm))
        hiding += every[-1:] * hides
    return Doubts((*reading.unread, *every, *_slips(test), *reading.doubts), tuple(hiding))


@dataclass
class _QuickTest:
    """The test with little effort spent on it: enough to see whether a verdict would change."""

    tallies: Tallies
    alpha: Fraction
    tested: Callable[[Tallies], Tallies]
    _p_values: dict[object, float] = field(default_factory=dict)

    def compare(self, replaced: Tallies, instead: Tallies) -> tuple[list[str], list[str]] | None:
        """Among the dice that differ, those that fail now and those that would. None if none do."""
        ours = self.tested(self.tallies)
        theirs = self.tested([*without(self.tallies, replaced), *instead])
        gone, new = without(ours, theirs), without(theirs, ours)
        return (self._failing(ours, gone), self._failing(theirs, new)) if gone or new else None

    def _failing(self, every: Tallies, asked: Tallies) -> list[str]:
        adjusted = holm([self._p_value(tally, len(every)) for tally in every]) if asked else []
        failed = {t.record for t, p in zip(every, adjusted, strict=False) if rejects(p, self.alpha)}
        return [tally.name for tally in asked if tally.record in failed]

    def _p_value(self, tally: Tally, dice: int) -> float:
        if tally.record not in self._p_values:
            sample = sample_of(tally)
            chance = plain_curve(sample.experiment, sample.reached)
            sparse = sample.rolls * sample.experiment.rarest < 5
            if chance < 4 * self.alpha and (sparse or chance > self.alpha / dice / _NEAR):
                chance = float(tail(sample.experiment, sample.reached, Effort(SKETCH_CELLS)).chance)
            self._p_values[tally.record] = chance
        return self._p_values[tally.record]


def _same_dice(rival: Rival) -> bool:
    """Whether both readings have the same dice, so that each can be compared with itself."""
    return len(rival.replaced) == len(rival.instead) > 1


def _finding(answer: Alternative, failing: list[str], named: bool) -> Alternative:
    names = some_of(failing, 3) if named else "it"
    found = f"{names} {'fail' if failing[1:] else 'fails'} the test"
    return replace(answer, words=f"{answer.words}, and {found}") if failing else answer


def _capital(answer: Alternative) -> Alternative:
    return replace(answer, words=capital(answer.words))


def _slips(test: _QuickTest) -> Iterator[Doubt]:
    slipped = [tally for tally in test.tallies if tally.slips]
    matters = [tally.name for tally in slipped if _could_matter(test, tally)]
    if len(slipped) > _DICE_WITH_SLIPS:
        places = "; ".join(f"{t.name}, {t.slip_places}" for t in slipped[: _DICE_WITH_SLIPS - 1])
        effect = f"the verdict on {some_of(matters)}" if matters else "no verdict"
        yield Doubt(
            f"Left out {sum(t.slips for t in slipped):,} entries that are no face, among"
            f" {len(slipped):,} dice ({places}; and so on). They could change {effect}."
        )
        return
    for tally in slipped:
        they = "It" if tally.slips == 1 else "They"
        effect = "could change the verdict, so check" if tally.name in matters else ""
        yield Doubt(
            f"Left out {count_of(tally.slips, 'entry', 'entries')} that a {tally.die_name} cannot"
            f" show{f', from {tally.name}' * (len(test.tallies) > 1)}: {tally.slip_places}."
            + (f" {they} {effect} what was rolled." if effect else "")
            + (" Whatever was rolled, the verdict stands." if not effect else ""),
            about=tally.name if test.tested(test.tallies) is test.tallies else "",
        )


def _could_matter(test: _QuickTest, tally: Tally) -> bool:
    """Whether the slips, all on one face or evening out the rest, would change the verdict."""
    weights = list(tally.die.weights.values())
    pairs = list(zip(tally.counts, weights, strict=True))
    worst = max(
        range(len(pairs)), key=lambda at: Fraction(2 * pairs[at][0] + tally.slips, pairs[at][1])
    )
    heaped = [count + tally.slips * (at == worst) for at, count in enumerate(tally.counts)]
    evened, step = list(tally.counts), 1 + tally.slips // 1000
    costs = [(Fraction(2 * count + step, weight), at) for at, (count, weight) in enumerate(pairs)]
    heapify(costs)
    for _ in range(tally.slips // step):
        at = costs[0][1]
        evened[at] += step
        heapreplace(costs, (Fraction(2 * evened[at] + step, weights[at]), at))
    outcomes = (test.compare([tally], [replace(tally, counts=tuple(c))]) for c in (heaped, evened))
    return any(found and bool(found[0]) != bool(found[1]) for found in outcomes)
