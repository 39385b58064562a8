"""What one cell says: a face, several faces, a count, or something else."""

import re
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from unicodedata import normalize

from oddsmith.sheets.splitting import TALLY_MARKS

Face = Hashable
HEADS, TAILS = "heads", "tails"

_WORDS: dict[str, Face] = {"plus": 1, "minus": -1, "+": 1}
_WORDS |= dict.fromkeys(["h", "head", HEADS], HEADS) | dict.fromkeys(["t", "tail", TAILS], TAILS)
_WORDS |= {pips: face for face, pips in enumerate("⚀⚁⚂⚃⚄⚅", 1)}
_FATE_WORDS: dict[str, Face] = {"-": -1, "blank": 0, "o": 0, "_": 0}
_SPELT = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty"
)
_NUMBER_WORDS: dict[str, Face] = {
    word + ending: face for face, word in enumerate(_SPELT.split(), 1) for ending in ("", "s", "es")
} | {"twenties": 20}
_DASHES = str.maketrans("−–—", "---")
_NUMBER = r"[-+]?\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d{1,2})?"
_FACE = re.compile(rf"[*~']*(?:(?:nat|natural|face|side)[ .]?)?({_NUMBER})(?:'?s)?[*~!.):,;]*")
_ANNOTATED = re.compile(r"(?<=\d)!* *(?:\([^\d()]*\)|- [^\d]*|crit[a-z !]*|fumble!*)$")
_ACCOUNTANTS_MINUS = re.compile(r"\((\d{1,9})\)|(\d{1,9})-")
_COUNT = re.compile(rf"({_NUMBER})(?: ?(?:x|times?|rolls?))?(?: ?\([\d.,]+ ?%\))?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' ’_])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]0+)?")
_LIST = re.compile(r"[-+]?\d+(?:[\s,;|]+[-+]?\d+)+[,;]?")
_GAP = re.compile(r"n/?a|nan|none|null|unknown|cocked|[x?-]*")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}|\d{{1,2}}/\d{{1,2}}\b|\d{{1,2}}:\d\d\b"
    rf"|\d{{1,2}}\w*[- ]{_MONTH}\b|{_MONTH}[- ]\d"
)


@lru_cache(maxsize=1 << 12)
def plain(cell: str) -> str:
    """Lower case, with full-width digits, odd spaces and dashes made ordinary."""
    return normalize("NFKC", cell).translate(_DASHES).casefold().strip()


def is_gap(cell: str) -> bool:
    """Whether the cell says only that there is no roll to give."""
    return bool(_GAP.fullmatch(plain(cell)))


def is_date(cell: str) -> bool:
    return bool(_DATE.match(plain(cell)))


@lru_cache(maxsize=1 << 12)
def read_count(cell: str) -> int | Fraction | None:
    """A number, with its thousands grouped in any way, or tally marks. It may not be whole."""
    if cell.isascii() and cell.isdecimal() and len(cell) < 10:
        return int(cell)
    marks = "".join(cell.split())
    if marks and all(mark in TALLY_MARKS for mark in marks):
        return sum(TALLY_MARKS[mark] for mark in marks)
    text = plain(cell)
    if len(text) < 40 and (grouped := _THOUSANDS.fullmatch(text)):
        return int(re.split(r"\D", text.replace(grouped[1], ""))[0])
    count = _COUNT.fullmatch(re.sub(r",(0{1,2})$", r".\1", text))
    return _number(count[1]) if count else None


class FaceReader:
    """Reads cells as faces. `fate` makes a lone dash a minus, where otherwise it is a gap."""

    def __init__(self, known: tuple[Face, ...] = (), fate: bool = False) -> None:
        self.fate = fate or (-1 in known and len(known) == 3)
        self.words = _WORDS | (_FATE_WORDS if self.fate else {})
        self.words |= {plain(str(f)): f for f in known if not isinstance(f, int | Fraction)}
        self.faces = lru_cache(maxsize=1 << 14)(self._faces)

    def face(self, cell: str) -> Face | None:
        faces = self.faces(cell)
        return faces[0] if len(faces) == 1 else None

    def _faces(self, cell: str) -> tuple[Face, ...]:
        """Every face in the cell: `Nat20` has one, `3 4 5` and `HTT` have three, `n/a` has none."""
        text = plain(cell)
        if text.isdecimal() and len(text) < 10 and text not in self.words:
            return (int(text),)
        if is_date(text) and text not in self.words:
            return ()
        text = text[1:-1].strip() if text[:1] + text[-1:] == "[]" else text
        if (word := text.rstrip(":")) in self.words:
            return (self.words[word],)
        letters = "".join(text.split())
        if re.fullmatch("[ht]+|[⚀-⚅]+", letters) or (self.fate and re.fullmatch("[-+0]+", letters)):
            return tuple(self.words.get(letter, 0) for letter in letters)
        if owed := _ACCOUNTANTS_MINUS.fullmatch(text):
            return (-int(owed[1] or owed[2]),)
        if number := _FACE.fullmatch(re.sub(r"(?<=\d),0$", "", _ANNOTATED.sub("", text))):
            return (_number(number[1]),)
        if _LIST.fullmatch(text) and not re.search(r"\d{31}", text):
            return tuple(map(int, re.findall(r"[-+]?\d+", text)))
        return ()


def reader_for(cells: set[str], known: tuple[Face, ...]) -> FaceReader:
    """Dashes and words like `one` are faces only where the other cells show that they are."""
    words = {plain(cell).rstrip(":") for cell in cells if not cell.isdecimal()}
    fate = "plus" in words or any("+" in word and not word.strip("+-0 ") for word in words)
    reader = FaceReader(known, fate)
    if len({_NUMBER_WORDS[word] for word in words & _NUMBER_WORDS.keys()}) > 3:
        reader.words = _NUMBER_WORDS | reader.words
    return reader


def _number(text: str) -> int | Fraction:
    number = Fraction(text)
    return number.numerator if number.denominator == 1 else number
