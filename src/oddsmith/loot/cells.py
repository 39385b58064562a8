"""What a cell of a loot sheet says: a weight, a chance, some faces of a die, or an amount."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from oddsmith.errors import OddsmithError, quoted
from oddsmith.limits import LOOT_COPIES
from oddsmith.loot.tables import Amount, exactly
from oddsmith.notation import odds
from oddsmith.report.figures import as_fraction
from oddsmith.sheets.splitting import Row

_NOTHING = re.compile(
    r"\(?(?:nothing|none|empty|n/a|no (?:drop|item|loot|reward|prize)s?)[.!)]?|[-–—]"
)
_REMARK = re.compile(r"([^()]+?) ?\(([^()]+)\)")  # "Rare (1/128)", "5 (noted)"
_CERTAIN = {"always", "guaranteed", "certain"}
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[,' _’]\d{3})+(?![\d,])")
_ONE_IN = re.compile(r"\s*(?:in|out of|:)\s*")
_FOOTNOTE = re.compile(r"(?: ?(?:[*†]|\[[^\[\]]{1,9}\]))+$")
_SPAN = re.compile(r"(\d{1,9})(?:\s*(?:[-–—]|to|\.\.)\s*(\d{1,9}))?")
_DICE = re.compile(r"\d*d\d+(?:\s*[-+*x]\s*\d+)?")


class Share(NamedTuple):
    """A row's figure. One that is `marked`, as `5%` and `1/20` are, can only be a chance."""

    number: Fraction
    marked: bool


def folded(text: str) -> str:
    """Text as it is compared: with case, width and spacing put aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_nothing(item: str) -> bool:
    return bool(_NOTHING.fullmatch(folded(item)))


def read_share(cell: str, decimal_comma: bool = False) -> Share | None:
    """`20`, `12,5%`, `1/128`, `1 in 5,000`, `1:72` or `always`. None if it is no such thing."""
    text = _FOOTNOTE.sub("", folded(cell).lstrip("~≈'").replace("−", "-").replace("\u2044", "/"))
    if parts := _REMARK.fullmatch(text):
        is_word = parts[1].replace(" ", "").isalpha()
        if not is_word and not read_share(parts[2], decimal_comma):
            return None  # a condition, such as "5% (hard mode)"
        share = read_share(parts[2 if is_word else 1], decimal_comma)
        return share if share and share.marked else None
    if text in _CERTAIN:
        return Share(Fraction(1), True)
    if not decimal_comma and not text.endswith("%"):
        text = _GROUPED.sub(lambda grouped: re.sub(r"\D", "", grouped[0]), text)
    text = _ONE_IN.sub("/", text).replace(",", ".")
    try:
        return Share(as_fraction(text), "%" in text or "/" in text)
    except OddsmithError:
        return None


def read_faces(cell: str) -> range | None:
    """`7`, `01-20` or `96-00`, as printed beside a die."""
    if not (span := _SPAN.fullmatch(folded(cell))):
        return None
    low, high = (
        int(end) or 10 ** len(end) * (len(end) > 1) for end in (span[1], span[2] or span[1])
    )
    return range(low, high + 1) or None


def is_figure(cell: str) -> bool:
    return bool(read_share(cell) or read_faces(cell))


def cell_at(row: Row | None, at: int) -> str:
    return row.cells[at] if row is not None and at < len(row.cells) else ""


def is_dice(text: str) -> bool:
    return folded(text) == "d%" or bool(_DICE.fullmatch(folded(text)))


def chances_of(dice: str) -> dict[int, Fraction]:
    die = odds(folded(dice).replace("x", "*"))
    return {int(face): Fraction(weight, die.total) for face, weight in die.weights.items()}


def read_amount(cell: str) -> Amount:
    """`3`, `x3`, `1-3` with each as likely, or dice such as `2d4`."""
    text = _GROUPED.sub(lambda grouped: re.sub(r"\D", "", grouped[0]), folded(cell))
    text = re.sub(
        r"\.0+$", "", (parts[1] if (parts := _REMARK.fullmatch(text)) else text).strip("x× ")
    )
    if is_dice(text) and min(amount := chances_of(text)) >= 0:
        return amount
    if not (span := _SPAN.fullmatch(text)) or int(span[1]) > int(span[2] or span[1]):
        raise OddsmithError(f"{quoted(cell)} is no amount. Write it like 3, 1-3 or 2d4.")
    numbers = range(int(span[1]), int(span[2] or span[1]) + 1)
    LOOT_COPIES.check(len(numbers), f"The amount {quoted(cell)}")
    return (
        exactly(numbers[0])
        if len(numbers) == 1
        else dict.fromkeys(numbers, Fraction(1, len(numbers)))
    )
