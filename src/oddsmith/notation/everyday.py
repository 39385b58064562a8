"""A short cut for the commonest shape of roll, `4d6kh3+2`, which is quicker to solve than to parse.

It gives the tree that the parser would, and leaves every mistake for the parser to explain.
"""

import re

from oddsmith.notation.parse.dialects import Dialect
from oddsmith.notation.tree import DiceTerm, Keep, Link, Node, Number, Operations, Which

_EVERYDAY = re.compile(
    r"(([0-9]{0,9})d([1-9][0-9]{0,8})(?:([kdp][hl]?)([0-9]{0,9}))?)(?:([-+])([0-9]{1,9}))?"
)


def everyday_roll(text: str, dialect: Dialect) -> Node | None:
    if not (match := _EVERYDAY.fullmatch(text)):
        return None
    term, number, sides, spelling, kept, sign, bonus = match.groups()
    rolled, modifiers = int(number or 1), []
    if spelling:
        keep, count = dialect.modifiers.get(spelling), int(kept or 1)
        if not isinstance(keep, Keep) or not any(keep.which) or count > rolled:
            return None
        modifiers = [
            Keep(Which((), count, 0) if keep.which.highest else Which((), 0, count), keep.drop)
        ]
    dice = DiceTerm(Number(rolled), Number(int(sides)), tuple(modifiers), (0, len(term)))
    if not sign:
        return dice
    return Operations(dice, (Link(sign, Number(int(bonus)), (len(term) + 1, len(text))),))
