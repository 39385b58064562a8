"""A verdict that stays valid however often one looks, for rolls entered as they land."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import exp, log
from numbers import Number

import numpy as np

from oddsmith.advice import Analysis
from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.fairness.intervals import FaceCount, chances_of, faces_of, questions, shares_of
from oddsmith.fairness.live.evidence import face_ranges, log_evidence
from oddsmith.fairness.settings import Typed, alpha_of, testable_die, tolerance_of
from oddsmith.fairness.tails.choice import SMALLEST
from oddsmith.fairness.verdicts import Word, notation_of, word_for
from oddsmith.limits import LIVE_COUNTS
from oddsmith.report.result import Result
from oddsmith.rolls import face_of, faces_in_words

_COUNTS_AT_ONCE = 50_000
_CHARTED_ROLLS = 400


@dataclass(frozen=True)
class Live(Result):
    """The verdict so far. `p_value` is one over the most that the evidence has ever been."""

    name: str
    die: str
    rolls: int
    counts: tuple[int, ...]
    evidence: float
    evidence_needed: float
    p_value: float
    verdict: Word
    caught_at: int | None  # the roll on which the evidence was first enough
    alpha: Fraction
    tolerance: Fraction
    least_share: float
    most_share: float
    faces: tuple[FaceCount, ...] = field(repr=False)
    history: tuple[tuple[int, float], ...] = field(repr=False)  # (rolls, evidence), thinned

    @property
    def notation(self) -> str | None:
        """The die as it has rolled, as text, if its faces are numbers."""
        return notation_of(self.faces)


class Watch:
    """One die's rolls so far, with the evidence after each, so that a roll can be taken back."""

    def __init__(self, die: str | Die, *, alpha: Typed = 0.05, tolerance: Typed = 0.1) -> None:
        self.name, self.die = testable_die(die)
        self._alpha, self._tolerance = alpha_of(alpha), tolerance_of(tolerance)
        self._chances = chances_of(self.die)
        self._places = {face: place for place, face in enumerate(self.die.weights)}
        self.restart([])

    def restart(self, faces: list[Hashable]) -> None:
        self._counts = np.zeros(len(self._places))
        self._faces: list[Hashable] = []
        self._logs = [0.0]
        self.add(faces)

    def __len__(self) -> int:
        return len(self._faces)

    def face(self, roll: object) -> Hashable:
        """The face that a roll names, whether it is given as a face or as typed text."""
        if isinstance(roll, Hashable) and roll in self._places:
            return roll
        if isinstance(roll, str | Number):
            return face_of(str(roll), self.die)
        raise OddsmithError(f"{quoted(roll)} is not a face of this die. {faces_in_words(self.die)}")

    def check_room(self, more: int) -> None:
        needed = (len(self) + more) * len(self._places)
        advice = f"Test the finished rolls with {Analysis('fair')}."
        LIVE_COUNTS.check(needed, "Watching so many rolls", advice)

    def add(self, faces: list[Hashable]) -> None:
        self.check_room(len(faces))
        at_once = max(1, _COUNTS_AT_ONCE // len(self._places))
        for start in range(0, len(faces), at_once):
            places = np.array([self._places[face] for face in faces[start : start + at_once]])
            counts = self._counts + np.cumsum(places[:, None] == np.arange(len(self._places)), 0)
            self._logs += log_evidence(self._chances, counts).tolist()
            self._counts = counts[-1]
        self._faces += faces

    def undo(self) -> Hashable:
        if not self._faces:
            raise OddsmithError("There is no roll to take back.")
        self._counts[self._places[self._faces[-1]]] -= 1
        self._logs.pop()
        return self._faces.pop()

    def verdict(self) -> Live:
        counts = tuple(map(int, self._counts))
        risk = float(self._alpha) / questions(len(counts))
        faces = faces_of(self.die, counts, face_ranges(self._chances, self._counts, risk))
        shares, logs = shares_of(faces), np.array(self._logs)
        enough = np.flatnonzero(logs >= -log(self._alpha))
        charted = {*range(0, len(logs), 1 + len(logs) // _CHARTED_ROLLS), len(self), *enough[:1]}
        return Live(
            name=self.name,
            die=self.name,
            rolls=len(self),
            counts=counts,
            evidence=_from_log(logs[-1]),
            evidence_needed=float(1 / self._alpha),
            p_value=_from_log(-logs.max()),
            verdict=word_for(bool(len(enough)), shares, self._tolerance),
            caught_at=int(enough[0]) if len(enough) else None,
            alpha=self._alpha,
            tolerance=self._tolerance,
            least_share=shares[0],
            most_share=shares[1],
            faces=faces,
            history=tuple((int(rolls), _from_log(logs[rolls])) for rolls in sorted(charted)),
        )


def live(
    die: str | Die, rolls: Iterable[object] = (), *, alpha: Typed = 0.05, tolerance: Typed = 0.1
) -> Live:
    """The verdict on the rolls so far. It may be asked for after every roll."""
    watch = Watch(die, alpha=alpha, tolerance=tolerance)
    watch.add([watch.face(roll) for roll in rolls])
    return watch.verdict()


def _from_log(amount: float) -> float:
    return min(1 / SMALLEST, max(SMALLEST, exp(min(amount, 709))))
