"""Avrae's rolls as Discord shows them: ``2d20kh1 (~~10~~, 18) + 5 = `23` ``."""

import re

from oddsmith.rolls.logs.log import TOTAL_ONLY, UNREADABLE, Log, die_of

KIND = "Avrae's rolls"

_DICE = r"(?<![a-zA-Z0-9])(\d{0,4})d(\d{1,8}|%)[a-z0-9<>]{0,60}"
_ROLLS = re.compile(rf"{_DICE}(?:\s\(([-\d\s,*~!>.\\]{{1,5000}})\))?")
_SIGN = re.compile(_DICE.encode() + rb"(?: |\xc2\xa0)\([-\d\s,*~!>.\\]{1,5000}\)")
_RESULT = re.compile(r"= `?-?\d|Result\W*:")
_FIRST_NUMBER = re.compile(r"[\s*~\\]*(\d{1,9})")
# A mention may have spaces in it. In a table of messages, the name is the cell before the dice.
_SPEAKER = re.compile(
    r"[*_ ]*(?:(<@!?\d+>)|@([^:*`(\n\U0001F3B2]{1,60}?)\s*(?:$|[:*\U0001F3B2]|Result|\d*d\d)"
    r"|([^:*`(]{1,60}?) (?:attacks|casts|makes|uses|rolls) "
    r"|(?:[^,;\t(]*[,;\t]\s*)*?([^\W\d][^,;\t(]{0,60})[,;\t]\s*\"?\d+d\d)"
)
_FEWEST_BARE = 3  # with no totals; fewer could be headings, as in `d20 (1), d20 (2)`


def recognises(data: bytes) -> bool:
    head = data[: 1 << 18]
    if b" (" not in head and b"\xa0(" not in head:
        return False
    signs = [sign for line in head.split(b"\n") if (sign := _SIGN.search(line))]
    counted = sum(bool(sign[1]) for sign in signs)
    return counted >= _FEWEST_BARE or (counted > 0 and (b"=" in head or b"Total" in head))


def read(text: str, log: Log) -> None:
    player = ""
    for number, line in enumerate(text.split("\n"), 1):
        if speaker := _SPEAKER.match(line[:300]):
            player = next(filter(None, speaker.groups())).strip()
        for count, sides, faces in _ROLLS.findall(line):
            if faces:
                _take(player, die_of(sides) or "tens", faces, f"line {number:,}", log)
            elif count and _RESULT.search(line):
                log.skip(TOTAL_ONLY, f"line {number:,}")


def _take(player: str, die: str, faces: str, place: str, log: Log) -> None:
    """In `2 -> 3` a minimum changed the result; the face rolled was 2."""
    for shown in faces.split(","):
        if face := _FIRST_NUMBER.match(shown):
            log.add(player, die, int(face[1]), place)
        else:
            log.skip(UNREADABLE, place)
