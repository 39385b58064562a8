"""The kinds of value that a template's parameters take, as people type them in a cell."""

import re
from dataclasses import dataclass

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import BLUFF_CLAIMS
from oddsmith.report.figures import as_fraction, as_whole
from oddsmith.report.words import listing

_RANGE = re.compile(r"(-?\d{1,9})(?:(?:\.\.|-|–)(-?\d{1,9}))?")
_VICTIMS = ("leader", "last", "all", "choice")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-/. ]+[a-z]{3,}.*|[a-z]{3}[- ]\d+|\d\d?/\d\d?(/\d+)?")


@dataclass(frozen=True)
class Faces:
    """Some of the moves that a roll can give: ranges, or `even`, `odd` or `all`."""

    ranges: tuple[range, ...] = ()
    word: str = ""

    def __contains__(self, face: int) -> bool:
        if self.word:
            return self.word == "all" or face % 2 == (self.word == "odd")
        return any(face in span for span in self.ranges)


def read_spaces(value: object, what: str) -> int:
    try:
        number = as_fraction(value.replace("−", "-") if isinstance(value, str) else value)
    except OddsmithError:
        number = None
    if number is None or number.denominator != 1:
        raise OddsmithError(f"{what} must be a whole number, like 2 or -1, not {quoted(value)}.")
    return int(number)


def read_faces(value: object, what: str) -> Faces:
    listed = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    text = listed.casefold().strip()
    if (word := text.removesuffix("s")) in ("even", "odd", "all"):
        return Faces(word=word)
    joined = re.sub(r"(?<=\d)\s?(?:to|\.\.|–|- )\s?", "..", " ".join(text.split()))
    parts = re.sub(r"\b(?:and|or)\b|[,;&]", " ", joined).split()
    found = [_RANGE.fullmatch(part) for part in parts]
    ranges = tuple(range(int(m[1]), int(m[2] or m[1]) + 1) for m in found if m)
    if parts and len(ranges) == len(parts) and all(ranges):
        return Faces(ranges)
    hint = " A spreadsheet may have turned a range into a date." if _DATE.fullmatch(text) else ""
    raise OddsmithError(
        f"{what} must be written like 2 4 6, 1 to 3, even or odd, not {quoted(value)}.{hint}"
    )


def read_faces_or_choice(value: object, what: str) -> Faces | None:
    return None if str(value).casefold() == "choice" else read_faces(value, what)


def read_tokens(value: object, what: str) -> int | None:
    return None if str(value).casefold() == "unlimited" else as_whole(value, what, 0)


def read_claims(value: object, what: str) -> tuple[int, ...]:
    ranges = read_faces(value, what).ranges
    if not 0 < sum(map(len, ranges)) <= BLUFF_CLAIMS.value:
        most = f"at most {BLUFF_CLAIMS.value:,} numbers"
        raise OddsmithError(f"{what} must list {most}, like 1 to 6, not {quoted(value)}.")
    return tuple(sorted({claim for span in ranges for claim in span}))


def read_moment(value: object, what: str) -> str:
    if (word := str(value).casefold().removesuffix(" the roll")) not in ("before", "after"):
        raise OddsmithError(f"{what} must be before or after, not {quoted(value)}.")
    return word


def read_victim(value: object, what: str) -> str:
    if (word := str(value).casefold().removeprefix("the ")) not in _VICTIMS:
        raise OddsmithError(f"{what} must be {listing(_VICTIMS, 'or')}, not {quoted(value)}.")
    return word
