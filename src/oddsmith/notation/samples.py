"""`sample`: roll a text for real, and show the dice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random, SystemRandom
from typing import Any

from oddsmith.advice import Doubt
from oddsmith.dice.distribution.sampling import Sampler
from oddsmith.limits import DIGITS, SAMPLE_STEPS
from oddsmith.notation.evaluate.roller import FEWER_ROLLS, Draw, Roller
from oddsmith.notation.formulas import check_used
from oddsmith.notation.lines import read
from oddsmith.notation.modifiers import Value
from oddsmith.notation.notes import remarks_on
from oddsmith.notation.parse.chat_lines import Parsed
from oddsmith.notation.report.reading import reading
from oddsmith.notation.tree import DiceTerm, Group, ListedDie, Number, is_question, walk
from oddsmith.report.figures import as_whole
from oddsmith.report.progress import progress
from oddsmith.report.result import Result


@dataclass(frozen=True, slots=True)
class Thrown:
    """One die: every face that it showed, what it came to, and what happened to it."""

    die: str
    faces: tuple[int | Fraction, ...]
    value: int | Fraction
    marks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SampledRoll:
    """`shown` is the text with the dice written in: `4d6kh3 [6, 5, (2), 3]`."""

    total: int | Fraction | str
    shown: str
    dice: tuple[Thrown, ...]


@dataclass(frozen=True)
class SampledRolls(Result):
    name: str
    reading: str
    seed: int
    rolls: tuple[SampledRoll, ...]
    notes: tuple[str, ...]
    question: bool = field(repr=False)
    marks: frozenset[str] = field(repr=False)  # all that happened to any die or total
    settings: Mapping[str, Any] = field(repr=False)
    doubts: tuple[Doubt, ...] = field(default=(), repr=False)

    @property
    def totals(self) -> tuple[int | Fraction | str, ...]:
        return tuple(roll.total for roll in self.rolls)


def sample(
    text: str,
    *,
    dialect: str | None = None,
    seed: int | None = None,
    times: int = 1,
    settings: Mapping[str, Any] | None = None,
) -> SampledRolls:
    """Roll dice notation, showing every die. The same seed gives the same rolls."""
    parsed = read(text, dialect, settings)
    if settings:
        check_used(settings, [text], dialect)
    times = as_whole(times, "The number of times to roll")
    seed = SystemRandom().randrange(10**9) if seed is None else as_whole(seed, "A seed", least=0)
    if seed >= 10**DIGITS.value:
        raise DIGITS.spent("The seed")
    SAMPLE_STEPS.check(times * _least_steps(parsed), "This sample", FEWER_ROLLS)
    roller = Roller(parsed.text, _seeded(seed))
    rolls, marks = [], set[str]()
    with progress("Rolling", times) as reached:
        for done in range(times):
            total = roller.roll(parsed.tree)
            rolls.append(SampledRoll(total, _shown(parsed.text, roller), _thrown(roller)))
            marks.update(mark for _, dice in roller.terms for die in dice for mark in die.marks)
            reached(done)
    doubts, notes = remarks_on(parsed, dialect is not None)
    return SampledRolls(
        text,
        reading(parsed.tree),
        seed,
        tuple(rolls),
        notes,
        is_question(parsed.tree),
        frozenset(marks),
        dict(settings or {}),
        doubts,
    )


def _least_steps(parsed: Parsed) -> int:
    """What one roll costs before any die is rerolled or explodes. Its text is kept too."""
    numbers = [node.number for node in walk(parsed.tree) if isinstance(node, DiceTerm)]
    dice = sum(int(number.value) for number in numbers if isinstance(number, Number))
    return 1 + dice + len(parsed.text) // 4


def _seeded(seed: int) -> Draw:
    generator = Random(seed)
    samplers: dict[str, Sampler] = {}

    def draw(dice: DiceTerm) -> Value:
        if isinstance(die := dice.sides, Number):
            return 1 + generator.randrange(int(die.value))
        assert isinstance(die, ListedDie)
        if die.name not in samplers:
            samplers[die.name] = Sampler(die.weights)
        face: Value = samplers[die.name].pick(generator)
        return face

    return draw


def _shown(text: str, roller: Roller) -> str:
    pieces, done = [], 0
    for term, dice in sorted(roller.terms, key=lambda pair: pair[0].span[1]):
        # A pool's dice are shown where they were rolled, and plain totals need no second look.
        if isinstance(term, DiceTerm) or term.times or (term.modifiers and not term.pooled):
            end = term.span[1]
            label = " =" if isinstance(term, Group) and term.times else ""
            pieces += [text[done:end], f"{label} [{', '.join(map(str, dice))}]"]
            done = end
    return "".join([*pieces, text[done:]]).strip()


def _thrown(roller: Roller) -> tuple[Thrown, ...]:
    return tuple(
        Thrown(_die_name(term), tuple(die.faces), die.value, die.marks)
        for term, dice in roller.terms
        if not isinstance(term, Group)
        for die in dice
    )


def _die_name(dice: DiceTerm) -> str:
    assert isinstance(dice.sides, Number | ListedDie)
    return dice.sides.name if isinstance(dice.sides, ListedDie) else f"d{dice.sides.value}"
