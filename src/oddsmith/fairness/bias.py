"""A suspected bias, such as `20x2` or `1-10x1.5`, and the die that it describes."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from oddsmith.dice import Die
from oddsmith.dice.outcomes import Outcome, is_number, outcome_text
from oddsmith.errors import OddsmithError, quoted
from oddsmith.fairness.tails.experiment import Experiment, FaceKind
from oddsmith.report.figures import as_fraction, figure, percent
from oddsmith.rolls import face_of

_BIAS = re.compile(r"(.+)[x×*]([^x×*]+)", re.IGNORECASE | re.DOTALL)
_RANGE = re.compile(r"([-+]?\d{1,30})\s*(?:-|–|\.\.|to)\s*([-+]?\d{1,30})")


@dataclass(frozen=True)
class Bias:
    """Named faces get a multiple of their fair share, and the others share the rest."""

    name: str
    factors: Mapping[Hashable, Fraction]
    kinds: tuple[FaceKind, ...]

    @classmethod
    def of(cls, name: str, die: Die, factors: Mapping[Hashable, Fraction]) -> "Bias":
        fair = {face: Fraction(die.weights[face], die.total) for face in factors}
        taken, freed = sum(fair[face] * factors[face] for face in fair), sum(fair.values())
        if taken > 1 or (freed == 1 and taken != 1):
            raise OddsmithError(
                f"The bias {quoted(name)} gives its faces {percent(taken)} of the rolls. It must"
                " leave the rest of 100% to faces that it does not name, or make exactly 100%."
            )
        others = Fraction(1 - taken) / (1 - freed) if freed < 1 else Fraction(0)
        alike = Counter((weight, factors.get(face, others)) for face, weight in die.weights.items())
        shares = ((Fraction(w, die.total), factor, n) for (w, factor), n in alike.items())
        return cls(name, factors, tuple(FaceKind(p, p * factor, n) for p, factor, n in shares))

    @classmethod
    def on_one_face(cls, die: Die, factor: Fraction) -> "Bias":
        face = hardest_face(die)
        times = f"{'' if is_number(face) else ' '}x{figure(factor, 12).replace(',', '')}"
        return cls.of(outcome_text(face) + times, die, {face: factor})

    def rolled(self, rolls: int) -> Experiment:
        return Experiment(self.kinds, rolls)


def hardest_face(die: Die) -> Outcome:
    """The face on which a bias is hardest to catch: the rarest, and of those the highest."""
    return min(reversed(list(die.weights)), key=die.weights.__getitem__)


def parse_bias(texts: Sequence[str], die: Die) -> Bias:
    """All the texts together describe one die."""
    factors: dict[Hashable, Fraction] = {}
    for text in texts:
        if not isinstance(text, str) or not (match := _BIAS.fullmatch(text.strip())):
            raise OddsmithError(
                f"Write a bias as FACExFACTOR, not {quoted(text)}: 20x2 is a 20 that comes up"
                " twice its fair share, and 1-10x1.5 names a range of faces.",
                option="bias",
            )
        factor = as_fraction(match[2], f"The factor in the bias {quoted(text)}")
        if factor < 0:
            problem = f"The factor in the bias {quoted(text)} must be 0 or more."
            raise OddsmithError(problem, option="bias")
        for face in (face for part in match[1].split(",") for face in _faces(part, text, die)):
            if face in factors:
                raise OddsmithError(
                    f"The bias names the face {outcome_text(face)} twice. Give each one factor.",
                    option="bias",
                )
            factors[face] = factor
    return Bias.of(" ".join(text.strip() for text in texts), die, factors)


def _faces(part: str, text: str, die: Die) -> list[Hashable]:
    ends = _RANGE.fullmatch(part.strip())
    try:
        named = [face_of(end.strip(), die) for end in (ends.groups() if ends else [part])]
    except OddsmithError as error:
        raise OddsmithError(f"In the bias {quoted(text)}: {error}", option="bias") from None
    faces = list(die.weights)
    first, last = sorted(faces.index(named[end]) for end in (0, -1))
    return faces[first : last + 1]
