"""Fantasy Grounds' chatlog.html: `<font ...>Wren: [ADV] [DROPPED 4]</font> [g20+3 = 12]`.

Only totals are logged, so a face is known where one die was rolled, or was kept from two.
"""

import re
from html import unescape

from oddsmith.rolls.logs.log import TOTAL_ONLY, Log, die_of

KIND = "a Fantasy Grounds chat log"

_SIGN = re.compile(rb"</font> \[[^\]\n]{1,200} = -?\d+\]|<b>(Session|Chat log) started at")
_ROLL = re.compile(r"\[([^\[\]=]{1,200}) = (-?\d{1,9})\]\s*(?:<br ?/?>)?\s*$")
_TAG = re.compile(r"<[^<>]*>")
# A letter other than d gives the colour that the die was drawn in.
_DIE = re.compile(r"(\d{0,4})[dgrbpy](\d{1,4}|F)")
_TERM = re.compile(r"([-+]?)([^-+]+)")
_DROPPED = re.compile(r"\[DROPPED (\d{1,4})\]")
_CHANGED = re.compile(r"\[(ADV|DIS|MAX|REROLL\w*|RELIABLE|MIN\w*)\b", re.IGNORECASE)


def recognises(data: bytes) -> bool:
    return b"<font" in data[:4000] and bool(_SIGN.search(data, 0, 1 << 20))


def read(text: str, log: Log) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        if (roll := _ROLL.search(line)) and _DIE.search(roll[1]):
            said = unescape(_TAG.sub("", line[: roll.start()]))
            player, place = (
                said.partition(":")[0].strip() if ":" in said else "",
                f"line {number:,}",
            )
            if found := _faces(roll[1].replace(" ", ""), int(roll[2]), said):
                for face in found[1]:
                    log.add(player, found[0], face, place)
            else:
                log.skip(TOTAL_ONLY, place)


def _faces(formula: str, total: int, said: str) -> tuple[str, list[int]] | None:
    """The die and its faces, if the total gives them away whatever they were."""
    dice: list[str] = []
    for sign, term in _TERM.findall(formula):
        if term.isdecimal() and len(term) < 9:
            total -= int(sign + term)
        elif sign != "-" and (die := _DIE.fullmatch(term)):
            dice += [die_of(die[2]) or "dF"] * int(die[1] or 1)
        else:
            return None
    dropped = [int(face) for face in _DROPPED.findall(said)]
    changes = {change.upper() for change in _CHANGED.findall(said)}
    if len(dropped) == 1 and len(set(dice)) == 1 and len(dice) <= 2 and changes <= {"ADV", "DIS"}:
        # The order in which they fell is lost, and kept-then-dropped would look like a pattern.
        return dice[0], [total, *dropped][:: 1 if (total + dropped[0]) % 2 else -1]
    plain = len(dice) == 1 and not dropped and changes in (set(), {"ADV", "DIS"})
    return (dice[0], [total]) if plain else None
