"""Which honest die a set of rolls is compared with: as it was typed, or named in a heading."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from oddsmith.dice import Die
from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import TESTED_FACES
from oddsmith.notation import odds
from oddsmith.report.words import listing
from oddsmith.rolls.cells import HEADS, TAILS, Face, FaceReader, plain

COMMON_SIDES = (2, 4, 6, 8, 10, 12, 20, 100)
SIZES = frozenset(map(str, COMMON_SIDES[1:]))  # as a cell would give them
TENS = tuple(range(0, 100, 10))

_NAMED = re.compile(r"(?<![^\W_])[1-9]?d(\d{1,3}|f|%)(?![^\W_])")
_MODIFIED = re.compile(r"[1-9]?d([2-9]|[1-9]\d{1,2})[-+]\d{1,2}")
_LISTED = re.compile(r"\d+(?:\s*[-,]\s*\d+){2,}")
_FROM_ZERO = re.compile(r"d(\d{1,4}) numbered from 0")


class Honest(NamedTuple):
    """The die that rolls would come from if all were well."""

    name: str
    die: Die

    def face(self, written: Face) -> Face | None:
        """The face that a written value stands for, if there is one: a d10's 0 is its 10."""
        faces: Mapping[Face, int] = self.die.weights
        if written in faces:
            return written
        if written == 0 and len(faces) in (10, 100) and list(faces) == _from_one(len(faces)):
            return len(faces)
        if written == 100 and tuple(faces) == TENS:
            return 0
        if set(faces) == {HEADS, TAILS}:
            return {1: HEADS, 0: TAILS, 2: TAILS}.get(written) if isinstance(written, int) else None
        if len(faces) == 2 and written in (HEADS, TAILS):
            return list(faces)[written == TAILS]
        return None


def honest_die(die: str | Die) -> Honest:
    """From a Die, notation, `coin`, `tens`, or faces listed as in `2-3-3-4-4-5`."""
    honest = Honest(_name_of(die), die) if isinstance(die, Die) else _from_text(die)
    if honest.die.tail:
        raise OddsmithError(
            f"{honest.name} has no last face, so it cannot be tested. Record each physical roll"
            " separately, and name the plain die."
        )
    if len(honest.die.weights) < 2:
        raise OddsmithError(f"{honest.name} has only one face, so there is nothing to test.")
    TESTED_FACES.check(len(honest.die.weights), f"Testing {honest.name}")
    return honest


def face_of(text: str, die: Die) -> Face:
    """One typed roll, such as `17`, `Nat20`, `+` or `H`."""
    honest = Honest(_name_of(die), die)
    written = FaceReader(tuple(die.weights)).face(text)
    if written is None or (face := honest.face(written)) is None:
        raise OddsmithError(f"{quoted(text)} is not a face of this die. {faces_in_words(die)}")
    return face


def faces_in_words(die: Die) -> str:
    faces = list(die.weights)
    shown = listing(faces) if len(faces) <= 4 else f"{faces[0]} to {faces[-1]}"
    return f"Its faces are {shown}."


def named_in(words: str) -> Honest | None:
    """The die that a heading or a file's name mentions, as in `black_d20`."""
    if _MODIFIED.fullmatch(formula := plain(words).replace(" ", "")):
        return honest_die(formula.removeprefix("1"))
    found = {match[0].removeprefix("1") for match in _NAMED.finditer(plain(words))}
    if len(found) != 1 or re.search(r"d0*[01]$", name := found.pop()):
        return None
    return honest_die(name.replace("f", "F"))


def _from_text(text: str) -> Honest:
    if not isinstance(text, str):
        raise OddsmithError(f"Name the die as text, such as 'd20', not {quoted(text)}.")
    name = text.strip()
    if plain(name) == "coin":
        return Honest("coin", Die([HEADS, TAILS]))
    if plain(name) == "tens":
        return Honest("tens", Die(TENS))
    if from_zero := _FROM_ZERO.fullmatch(name):
        return Honest(name, Die(range(int(from_zero[1]))))
    if _LISTED.fullmatch(name):
        return Honest(name, odds(f"d[{name.replace('-', ',')}]"))
    name = f"d{name}" if name.isdecimal() else name
    return Honest(name, odds(name))


def _name_of(die: Die) -> str:
    faces = list(die.weights)
    plain_die = faces == _from_one(len(faces)) and len(set(die.weights.values())) == 1
    return f"d{len(faces)}" if plain_die else f"die of {len(faces)} faces"


def _from_one(sides: int) -> list[int]:
    return list(range(1, sides + 1))
